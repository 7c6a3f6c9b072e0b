"""Goals in helpers, behind callers, and on the state of objects."""

import functools
import sys
from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple, Optional, SupportsInt

from . import limits

if TYPE_CHECKING:
    from .limits import Glaze

Point = namedtuple("Point", "x y")


class Span(NamedTuple):
    start: int
    end: int = 0


@dataclass(frozen=True)
class Address:
    country: str
    code: str = ""


@dataclass
class Order:
    address: Address
    lines: list[int] = field(default_factory=list)

    def is_export(self):
        if self.address.country == "NZ" and len(self.lines) > 1:  # goal
            return "found"


def dispatch(request: str):
    method, _, path = request.partition(" ")
    return limits.route(path) if method == "GET" else None


def _innermost(number):
    if number == 50:  # goal from outermost
        return "found"


def _middle(text):
    return _innermost(int(text) * 2)


def outermost(line: str):
    return _middle(line.split("=")[1])


def imported_predicate(name: str):
    if limits.is_reserved(name):  # goal
        return "found"


def _is_port(text):
    if not text.isdigit():
        return False
    if int(text) < 1024:
        return False
    return True


def constant_predicate(text: str):
    if _is_port(text):  # goal
        return "found"


def _depth(tree):
    return 1 + _depth(tree["child"]) if "child" in tree else 0


def recursive(tree: dict):
    if _depth(tree) == 2:  # goal
        return "found"


def takes_record(order: Order):
    if order.address.code.startswith("90"):  # goal
        return "found"


def takes_tuple(span: Span):
    if span.end - span.start == 17:  # goal
        return "found"


def takes_untyped(point):
    if point.x == 3 and point.y < -2:  # goal
        return "found"


def takes_anything(options):
    if options.verbosity > 2 and options.colour == "never":  # goal
        return "found"


def takes_optional(address: Optional["Address"] = None):
    if address is not None and address.country == "PE":  # goal
        return "found"


def takes_list(addresses: list[Address]):
    for address in addresses:
        if address.code == "77":  # goal
            return "found"


def only_for_checkers(glaze: "Glaze"):
    if glaze.value == "wood-ash":  # goal
        return "found"


def class_pattern(shape):
    match shape:
        case Span(start=4, end=end) if end > 9:  # goal
            return "found"


def overdue(wait: timedelta):
    if wait.days > 365:  # goal
        return "found"


def leap_day(day: date):
    if day.month == 2 and day.day == 29:  # goal
        return "found"


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **options):
        return function(*arguments, **options)

    return wrapper


@functools.lru_cache
def _folded(key):
    return key.casefold()


@logged
def decorated(key: str, version: int = 1):
    if _folded(key) == "k" and version == 9:  # goal
        return "found"


def outer(limit: int):
    def inner(value):
        if value > limit > 70:  # goal
            return "found"

    return inner(99)


def factory(prefix: str):
    def made(text: str):
        if prefix and text == prefix + "!":  # goal
            return "found"

    return made


class Kiln:
    def __init__(self, name, *, fuel="gas"):
        if not name:
            raise ValueError("a kiln needs a name")
        self.name = name
        self._fuel = fuel.lower()
        self._lit = False
        self._pots = []
        self._target = 0

    def light(self):
        self._lit = True

    def load(self, pot):
        if self._lit:
            raise RuntimeError("too hot")
        self._pots.append(pot)

    @property
    def target(self):
        return self._target

    @target.setter
    def target(self, degrees):
        self._target = degrees

    @property
    def smoky(self):
        if self._fuel == "wood":  # goal
            return "found"

    def is_lit(self):
        if self._lit:  # goal
            return "found"

    def is_full(self):
        if len(self._pots) >= 3:  # goal
            return "found"

    def holds(self, pot):
        if pot in self._pots and pot == "jug":  # goal
            return "found"

    def is_hot(self):
        if self._target > 1200:  # goal
            return "found"

    def __eq__(self, other):
        if isinstance(other, Kiln) and other.name != self.name:  # goal
            return "found"

    __hash__ = None

    @classmethod
    def parse(cls, text):
        if text.startswith("kiln:"):  # goal
            return "found"

    @staticmethod
    def convert(degrees):
        if degrees < -273:  # goal
            return "found"

    def __hidden(self, code):
        if code == 12:  # goal
            return "found"


class Shape(ABC):
    @abstractmethod
    def sides(self): ...

    def describe(self):
        if self.sides() == 6:  # goal
            return "found"


class Polygon(Shape):
    def __init__(self, corners: list):
        super().__init__()
        self.corners = corners

    def sides(self):
        return len(self.corners)


class Headers(dict):
    def length(self):
        if int(self.get("length", "0")) > 10:  # goal
            return "found"


class Settings:
    def __init__(self):
        self.colour = None
        self.paths = []


def takes_unconfigured(settings: Settings):
    if settings.colour == "red" and len(settings.paths) == 1:  # goal
        return "found"


class Ring:
    def __init__(self):
        self._root = self
        self._next = self

    def link(self):
        root = self._root
        self._size = 1
        root._next = Ring()

    def is_linked(self):
        root = self._root
        if root._next is not root:  # goal
            return "found"

    def is_itself(self, other):
        if other is self:  # goal
            return "found"


def _stage(letter):
    if not letter:
        return None
    return "early" if letter in "ab" else "late"


class Release:
    def __init__(self, text: str):
        number, _, letter = text.partition("-")
        self._number = int(number)
        self._stage = _stage(letter)

    def is_late(self, accepted: Optional[SupportsInt] = None):
        if self._stage == "late" and accepted:  # goal
            return "found"


def sealed(cls):
    class Sealed(cls):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)

    return Sealed


@sealed
class Label:
    def __init__(self, text):
        self._text = text

    def is_long(self):
        if len(self._text) > 8:  # goal
            return "found"


def duck_typed(source):
    if isinstance(source, Iterable):
        return None
    if hasattr(source, "keys"):  # goal
        return "found"


def first_character(source=None):
    stream = sys.stdin if source is None else source
    if stream.read(1) == "#":  # goal
        return "found"
