from snares import patched

patched.BY_PACKAGE = 8
