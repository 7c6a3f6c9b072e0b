from snares import patched
from snares.patched import TABLE

setattr(patched, "BY_PLUGIN", 5)
TABLE[0] = "plugin"
