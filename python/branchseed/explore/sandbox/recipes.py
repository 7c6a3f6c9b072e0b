"""How to make the standard library's common values, whose signatures do not say."""

import collections
import datetime
import decimal
import fractions
import io
import pathlib
import re
import sys
import uuid
from collections.abc import Iterator

from branchseed.explore.catalog import Hint, Parameter
from branchseed.generation.cases import Const


def _given(name: str, hint: Hint) -> Parameter:
    return Parameter(name, hint, passing="position", annotated=True)


def _between(name: str, low: int, high: int, *, required: bool = True) -> Parameter:
    return Parameter(name, Hint("range", bounds=(low, high)), required, annotated=True)


def _one_of(name: str, *values: object) -> Parameter:
    return _given(name, Hint("choice", choices=tuple(map(Const, values))))


_TEXT = _given("text", Hint("str"))
_DATE = (_between("year", 1950, 2050), _between("month", 1, 12), _between("day", 1, 28))
_TIME = (
    _between("hour", 0, 23, required=False),
    _between("minute", 0, 59, required=False),
    _between("second", 0, 59, required=False),
    _between("microsecond", 0, 999_999, required=False),
    Parameter("tzinfo", Hint("datetime.timezone"), required=False, annotated=True),
)
_SPAN = tuple(
    Parameter(unit, Hint("int"), required=False, passing="keyword", annotated=True)
    for unit in ("days", "seconds", "microseconds")
)
_ENDS = (_between("start", -2, 3), _between("stop", -2, 8))

# One plain value of a class: the module and the name of its maker, and that one's arguments.
EXAMPLES: dict[type, tuple[str, str, tuple[object, ...]]] = {
    datetime.date: ("datetime", "date", (2025, 3, 14)),
    datetime.datetime: ("datetime", "datetime", (2025, 3, 14, 9, 30)),
    datetime.timedelta: ("datetime", "timedelta", (1,)),
    decimal.Decimal: ("decimal", "Decimal", ("1.5",)),
    pathlib.Path: ("pathlib", "Path", ("data.txt",)),
    pathlib.PurePath: ("pathlib", "Path", ("data.txt",)),
    re.Pattern: ("re", "compile", ("a",)),
    uuid.UUID: ("uuid", "UUID", ("0123456789abcdef" * 2,)),
}

# A class, the function that makes one, and that function's parameters.
_RECIPES: tuple[tuple[type, str, tuple[Parameter, ...]], ...] = (
    (io.StringIO, "io.StringIO", (_TEXT,)),
    (io.BytesIO, "io.BytesIO", (_given("data", Hint("bytes")),)),
    (datetime.date, "datetime.date", _DATE),
    (datetime.datetime, "datetime.datetime", _DATE + _TIME),
    (datetime.time, "datetime.time", _TIME),
    (datetime.timedelta, "datetime.timedelta", _SPAN),
    (datetime.timezone, "datetime.timezone", (_given("offset", Hint("datetime.timedelta")),)),
    (decimal.Decimal, "decimal.Decimal", (_given("number", Hint("int")),)),
    (decimal.Decimal, "decimal.Decimal", (_one_of("digits", "0.5", "-2.25", "NaN"),)),
    (
        fractions.Fraction,
        "fractions.Fraction",
        (_given("numerator", Hint("int")), _between("denominator", 1, 12)),
    ),
    (pathlib.Path, "pathlib.Path", (_TEXT,)),
    (re.Pattern, "re.compile", (_TEXT,)),
    (re.Match, "re.match", (_one_of("pattern", "(?s)(.*)", "(?s)(.?)(.?)(.*)"), _TEXT)),
    (uuid.UUID, "uuid.UUID", (_one_of("digits", "0" * 32, "0123456789abcdef" * 2),)),
    (collections.deque, "collections.deque", (_given("items", Hint("list")),)),
    (collections.OrderedDict, "collections.OrderedDict", (_given("items", Hint("dict")),)),
    (range, "builtins.range", _ENDS),
    (slice, "builtins.slice", _ENDS),
    (ValueError, "builtins.ValueError", (_TEXT,)),
)

_NUMBER = Hint("union", (Hint("int"), Hint("float")))
_SIDE = Hint("range", bounds=(0, 5))
_SHAPES = (Hint("tuple", (_SIDE,) * count, fixed=True) for count in (1, 2, 2, 3))
_ROWS = (Hint("list", (Hint("tuple", (_NUMBER,) * count, fixed=True),)) for count in (2, 3))
# The same for another package's class, which counts only if the module has loaded that package.
_FOREIGN = (
    (
        "ndarray",
        "numpy.array",
        (_given("items", Hint("union", (Hint("list", (_NUMBER,)), *_ROWS))),),
    ),
    (
        "ndarray",
        "numpy.full",
        (_given("shape", Hint("union", (*_SHAPES,))), _given("fill", _NUMBER)),
    ),
)


def recipes() -> Iterator[tuple[type, str, tuple[Parameter, ...]]]:
    yield from _RECIPES
    for name, maker, parameters in _FOREIGN:
        if package := sys.modules.get(maker.partition(".")[0]):
            yield getattr(package, name), maker, parameters
