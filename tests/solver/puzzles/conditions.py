"""A parameter against something that the source fixes."""

import math
import re
import string

from . import exports
from . import limits as config
from .exports import *  # noqa: F403
from .limits import REGIONS, SUFFIXES, Access, Defaults, Glaze, Heat, Mode

SERIAL = re.compile(r"(?i)\A[a-f]{2}(?:-[0-9]{3}){2,}\Z")
NOTHING = object()


def exact_bytes(blob: bytes):
    if blob == b"\x00\xffkey":  # goal
        return "found"


def exact_float(ratio: float):
    if ratio == 1e-7:  # goal
        return "found"


def huge(number: int):
    if number == 2**80 - 1:  # goal
        return "found"


def at_most(size: int):
    if size > -40:  # goal false
        return None
    return "found"


def not_a_number(reading: float):
    if reading != reading:  # goal
        return "found"


def neither_side(reading: float):
    if not reading < 3 and not reading >= 3:  # goal
        return "found"


def infinite(reading: float):
    if math.isinf(reading) and reading < 0:  # goal
        return "found"


def text_order(name: str):
    if "mm" < name < "mo":  # goal
        return "found"


def version_tuple(version: tuple):
    if (3, 7) <= version < (3, 9):  # goal
        return "found"


def sliced(code: str):
    if code[2:5] == "abc" and code[-1] == "!" and code[0] == "<":  # goal
        return "found"


def stepped(code: str):
    if code[::2] == "ace":  # goal
        return "found"


def holds_member(flags: list):
    if "--force" in flags and "--dry" not in flags and len(flags) == 3:  # goal
        return "found"


def has_key(options: dict):
    if "depth" in options and options["depth"] > 12:  # goal
        return "found"


def in_range(port: int):
    if port in range(8000, 9000, 7):  # goal
        return "found"


def outside_range(port: int):
    if port in range(1024):  # goal false
        return None
    return "found"


def all_affixes(name: str):
    if (
        name.startswith(("a-", "b-"))
        and name.endswith(SUFFIXES)
        and "x1" in name
        and len(name) == 20
    ):  # goal
        return "found"


def counted(line: str):
    if line.count("::") == 3:  # goal
        return "found"


def indexed(line: str):
    if "@" in line and line.index("@") == 6:  # goal
        return "found"


def from_the_right(line: str):
    if line.rfind(".") > line.find("/") > 0:  # goal
        return "found"


def classes(word: str):
    if word[:2].isupper() and word[2:].isdigit() and len(word) == 5:  # goal
        return "found"


def blank(word: str):
    if word and word.isspace():  # goal
        return "found"


def not_ascii(word: str):
    if not word.isascii():  # goal
        return "found"


def punctuation(mark: str):
    if len(mark) == 1 and mark in string.punctuation:  # goal
        return "found"


def given(limit=None):
    if limit is not None and limit > 64:  # goal
        return "found"


def sentinel(value=NOTHING):
    if value is NOTHING:  # goal false
        return None
    return "found"


def is_false(flag=True):
    if flag is False:  # goal
        return "found"


def empty_but_given(items=None):
    if items is not None and not items:  # goal
        return "found"


def one_of_types(value):
    if isinstance(value, str):
        return None
    if isinstance(value, (set, frozenset)) and len(value) == 2:  # goal
        return "found"


def exact_type(value):
    if type(value) is float:  # goal
        return "found"


def is_callable(hook):
    if callable(hook):  # goal
        return "found"


def has_method(source):
    if hasattr(source, "readline"):  # goal
        return "found"


def fits(serial: str):
    if SERIAL.match(serial):  # goal
        return "found"


def does_not_fit(name: str):
    if re.fullmatch(r"\w*", name) is None:  # goal
        return "found"


def searched(text: str):
    if text.startswith("log ") and re.search(r"\berr(or)?=\d+$", text):  # goal
        return "found"


def starred_import(banner: str):
    if banner == BANNER:  # noqa: F405  # goal
        return "found"


def renamed_export(size: int):
    if size == exports.TOP - 1:  # goal
        return "found"


def class_constant(label: str, tries: int):
    if label == Defaults.LABEL and tries > config.Defaults.RETRIES:  # goal
        return "found"


def filled_later(region: str):
    if region in REGIONS and REGIONS[region] == 3:  # goal
        return "found"


def member(glaze: Glaze):
    if glaze in (Glaze.CELADON, Glaze.ASH):  # goal
        return "found"


def member_value(text: str):
    if text == Glaze.ASH.value:  # goal
        return "found"


def member_name(glaze: Glaze):
    if glaze.name == "ASH":  # goal
        return "found"


def by_value(degrees: int):
    if Heat(degrees) is Heat.HIGH:  # goal
        return "found"


def flag_set(access: int):
    if access & Access.WRITE:  # goal
        return "found"


def literal_type(mode: Mode):
    if mode != "draft":  # goal
        return "found"


def mapping_pattern(event: dict):
    match event:
        case {"type": "key", "code": int(code), **rest} if code > 100 and not rest:  # goal
            return "found"


def star_pattern(words: list):
    match words:
        case []:
            return None
        case ["copy", *sources, "to", _] if len(sources) == 2:  # goal
            return "found"


def value_pattern(level):
    match level:
        case None | 0:
            return None
        case -1 | Heat.LOW:  # goal
            return "found"


def asserted(width: int):
    assert width % 8 == 0 and width > 60  # goal
    return "found"


def looping(count: int):
    while count > 5000:  # goal
        return "found"


def filtered(names: list):
    return "found" if [name for name in names if name == "zed"] else None  # goal


def value_or(label: str):
    return (label == "given" and "found") or None  # goal


def keyword_only(*, verbose=False, level=0):
    if verbose and level == 3:  # goal
        return "found"


async def awaited(token: str):
    if token == "ready":  # goal
        return "found"


def produced(text: str):
    for character in text:
        if character == "%":  # goal
            yield "found"


def combined_flag(sides: config.Side):
    if config.Side.TOP in sides:  # goal
        return "found"


def integer_flag(access: Access):
    if Access.WRITE in access:  # goal
        return "found"


RELEASES = [f"{year}.{month}" for year in range(2010, 2030) for month in (4, 10)]
RETIRED = frozenset(RELEASES[:33])
PORTS = {8000 + 7 * number: "open" for number in range(300)}


def member_of_one_table_only(release: str):
    if release not in RELEASES:
        raise ValueError(release)
    if release not in RETIRED:  # goal
        return "found"


def member_with_a_property(port: int):
    if port in PORTS and str(port) == str(port)[::-1] and port > 9000:  # goal
        return "found"


class Badge:
    def __init__(self, level: int):
        self.level = level


class Share:
    def __init__(self, parts: int):
        self.size = 100 // parts


class Basket(dict):
    pass


def object_as_key(doors: dict[Badge, str]):
    for badge in doors:
        if badge.level == 5:  # goal
            return "found"


def member_whose_constructor_may_raise(shares: set[Share]):
    if shares:  # goal
        return "found"


def key_that_cannot_be_hashed(counts: dict[Basket, int]):
    if len(counts) == 1:  # goal
        return "found"
