from enum import Enum, Flag, IntEnum, IntFlag, auto
from typing import Final, Literal

PRODUCT = "kiln"
BANNER = f"{PRODUCT}/{2 + 2}.%02d" % 7
CEILING: Final = 3 << 20
REGIONS = {"north": 1}
REGIONS["far-south"] = 2
REGIONS.update(offshore=3)
del REGIONS["north"]
SUFFIXES = tuple("." + name for name in "tar zst".split())
Mode = Literal["draft", "final"]


class Glaze(Enum):
    CLEAR = auto()
    CELADON = auto()
    ASH = "wood-ash"


class Heat(IntEnum):
    LOW = 900
    HIGH = 1280


class Access(IntFlag):
    READ = 1
    WRITE = 2


class Side(Flag):
    LEFT = auto()
    TOP = auto()


class Defaults:
    RETRIES = 7
    LABEL = PRODUCT.upper() + "!"


def is_reserved(name):
    return name.strip("_").lower() in ("admin", "system")


def route(path):
    if path.split("/")[-1] == "metrics":  # goal from puzzles.across:dispatch
        return "found"
    return None
