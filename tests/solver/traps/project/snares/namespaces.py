import importlib
import sys

ITEM = UPDATED = BY_VARS = BY_LOCALS = BY_SETATTR = BY_DICT = BY_HELPER = BY_IMPORT = 1
BY_EXEC = BY_GET = 1

globals()["ITEM"] = 2
globals().update(UPDATED=3)
vars()["BY_VARS"] = 4
locals().update({"BY_LOCALS": 5})
setattr(sys.modules[__name__], "BY_SETATTR", 6)
sys.modules[__name__].__dict__["BY_DICT"] = 7
importlib.import_module(__name__).BY_IMPORT = 8
exec("BY_EXEC = 9")
sys.modules.get(__name__).BY_GET = 11


def define(name, value):
    globals()[name] = value


define("BY_HELPER", 12)
for colour in ("RED", "GREEN"):
    define(colour, len(colour))


class Sizes:
    SMALL = 1
    locals()["SMALL"] = 2


def followed(n: int):
    if n == ITEM:  # sure
        return 1
    if n == UPDATED:  # sure
        return 2
    if n == BY_VARS or n == BY_LOCALS or n == BY_SETATTR or n == BY_DICT:  # sure
        return 3
    return 4 if n == BY_IMPORT or n == BY_HELPER else 5  # sure


def generated(n: int):
    return 1 if n == GREEN else 0  # sure


def by_exec(n: int):
    return 1 if n == BY_EXEC else 0


def by_get(n: int):
    return 1 if n == BY_GET else 0


def by_class_body(n: int):
    return 1 if n == Sizes.SMALL else 0


def while_running(n: int):
    define("ITEM", 30)
    return 1 if n == ITEM else 0
