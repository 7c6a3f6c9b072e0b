import snares.plugin
from snares import patched


def by_plugin(n: int):
    return 1 if n == patched.BY_PLUGIN else 0


def in_table(n: int):
    return 1 if n in patched.TABLE else 0
