"""The start of each random program over the models. Both CPython and the evaluator run it."""

import abc
import argparse
import collections
import collections.abc
import contextlib
import contextvars
import copy
import dataclasses
import datetime
import decimal
import enum
import functools
import hmac
import itertools
import json
import math
import operator
import pathlib
import re
import socket
import threading
import time
import types
import typing
import unittest.mock
import urllib.parse
from collections import Counter, OrderedDict, UserDict, defaultdict, deque
from datetime import date, timedelta
from decimal import Decimal

PLAIN = (type(None), bool, int, float, str, bytes)


def show(value, depth=3):
    """The value as a literal, with what tells its class."""
    if isinstance(value, PLAIN) and not isinstance(value, enum.Enum):
        return "nan" if value != value else repr(value) if isinstance(value, float) else value
    if depth == 0:
        return "..."
    if value is NotImplemented:
        return "NotImplemented"
    if isinstance(value, enum.Enum):
        return "member", show(value.value), any(value is each for each in NAMED)
    if isinstance(value, Decimal):
        return "Decimal", [value == each for each in (0, 1, Decimal("0.1"))], repr(float(value))
    if isinstance(value, timedelta):
        return type(value).__name__, value.days, value.seconds, value.microseconds
    if isinstance(value, (date, datetime.time)):
        return type(value).__name__, value.isoformat()
    if isinstance(value, collections.abc.Mapping):
        name = type(value).__name__ if isinstance(value, (dict, UserDict, Table)) else "proxy"
        return name, [(show(key), show(value[key], depth - 1)) for key in value]
    if isinstance(value, (set, frozenset)):
        return "set", [each in value for each in (0, 1, 2, 3, "a", "b")], len(value)
    if isinstance(value, collections.abc.Iterable):
        items = [show(item, depth - 1) for _, item in zip(range(7), value)]
        return type(value).__name__ if isinstance(value, (list, tuple, deque)) else "items", items
    if isinstance(value, (types.SimpleNamespace, Box, Record, Keyed, Frozen)):
        return type(value).__name__, [(k, show(v, depth - 1)) for k, v in vars(value).items()]
    return "callable" if callable(value) else "object"


def attempt(function, *positional, **named):
    try:
        return function(*positional, **named)
    except Exception as error:
        return type(error).__name__


def echo(*positional, **named):
    """Gives its arguments."""
    return positional, named


echo.tag = 1


def is_small(number):
    return number < 2


def noting(log, items):
    for item in items:
        log.append(item)
        yield item


class Box:
    def __init__(self, item):
        self.item = item

    def get(self, *more):
        return self.item, more

    def close(self):
        self.item = "closed"


class Job(Box):
    def __call__(self):
        return self.item


class Copied(Box):
    def __copy__(self):
        return Box("shallow")

    def __deepcopy__(self, memo):
        return Box(copy.deepcopy(self.item, memo))


class Reduced(Box):
    def __reduce__(self):
        return Box, ("reduced",)


class Namesakes:
    class Counter(Box):
        def copy(self):
            return "its own"


class Unequal:
    def __eq__(self, other):
        return False


def ordered_by(name, compare):
    class Ranked(Box):
        def __eq__(self, other):
            return self.item == other.item if isinstance(other, Box) else NotImplemented

    def method(self, other):
        return compare(self.item, other.item) if isinstance(other, Box) else NotImplemented

    setattr(Ranked, name, method)
    return functools.total_ordering(Ranked)


class Table(collections.abc.Mapping):
    def __init__(self, data=()):
        self.data = dict(data)

    def __getitem__(self, key):
        return self.data[key]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


class OpenTable(Table, collections.abc.MutableMapping):
    def __setitem__(self, key, value):
        self.data[key] = value

    def __delitem__(self, key):
        del self.data[key]


class Row(collections.abc.Sequence):
    def __init__(self, data):
        self.data = list(data)

    def __getitem__(self, at):
        return self.data[at]

    def __len__(self):
        return len(self.data)


class OpenRow(Row, collections.abc.MutableSequence):
    def __setitem__(self, at, value):
        self.data[at] = value

    def __delitem__(self, at):
        del self.data[at]

    def insert(self, at, value):
        self.data.insert(at, value)


class Bag(collections.abc.Set):
    def __init__(self, items):
        self.data = list(dict.fromkeys(list(items)))

    def __contains__(self, item):
        return item in self.data

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


class OpenBag(Bag, collections.abc.MutableSet):
    def add(self, item):
        if item not in self.data:
            self.data.append(item)

    def discard(self, item):
        if item in self.data:
            self.data.remove(item)


class Countdown(collections.abc.Iterator):
    def __init__(self, left):
        self.left = left

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


class Doubling(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, [value, value])


class Filling(UserDict):
    def __missing__(self, key):
        return "missing"


class Queue(deque):
    def append(self, item):
        super().append([item])


class Day(date):
    def __new__(cls, year, month, day):
        return super().__new__(cls, year, month, min(day, 28))


class Moment(datetime.datetime):
    def __init__(self, *parts):
        self.parts = parts


class Mode(enum.Flag):
    A = 1
    B = 2
    C = 8


class Mixed(enum.Flag):
    NONE = 0
    A = 1
    B = 2
    BOTH = 3


class Right(enum.IntFlag):
    R = 4
    W = 2


class Level(enum.IntEnum):
    LOW = 1


NAMED = (Mode.A, Mode.B, Mode.C, Mixed.NONE, Mixed.BOTH, Right.R, Right.W, Level.LOW)

Point = collections.namedtuple("Point", "x y", defaults=[0])


class Pair(typing.NamedTuple):
    x: int
    y: int = 5


@dataclasses.dataclass(order=True)
class Record:
    x: int
    y: list = dataclasses.field(default_factory=list)
    z: int = dataclasses.field(default=3, init=False, compare=False)


@dataclasses.dataclass(kw_only=True)
class Keyed:
    x: int = 0
    y: int = 1


@dataclasses.dataclass(frozen=True)
class Frozen:
    x: int
    y: int = dataclasses.field(default=1, kw_only=True)


@dataclasses.dataclass(slots=True)
class Slim:
    x: int


def refusal(owner, name):
    try:
        setattr(owner, name, 1)
    except Exception as error:
        return error


def shape(*defined):
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): ...

        @abc.abstractproperty
        def name(self): ...

    class Square(Shape):
        if "area" in defined:
            area = echo
        if "name" in defined:
            name = "square"

    return Square()


def managing(log, turns, caught):
    log.append("in")
    for turn in range(turns):
        try:
            yield turn
        except caught:
            log.append("caught")
    log.append("out")


def within(manager, error=None):
    with manager as entered:
        if error is not None:
            raise error
        return show(entered)
    return "suppressed"


def calls(decorate, arguments):
    """Which of the calls share a result."""
    function = decorate(lambda *positional, **named: [positional, named])
    results = [function(*each) for each in arguments]
    return results, [[one is other for one in results] for other in results]


def copied(copier, value):
    """A copy, and whether it shares its parts."""
    one, other = copier([value, value])
    made = copier(value)
    return made, one is other, one is value, made == value


def parsed(variant, words):
    """The namespace as a list, or None where the parser exits."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-n", "--count", type=int, default="1")
    parser.add_argument("--by", choices=["road", "rail"], required=variant == 5)
    parser.add_argument("--tag", action="append")
    parser.add_argument("-v", action="count")
    parser.add_argument("--more", nargs=["*", "+", "?"][variant % 3])
    volume = parser.add_mutually_exclusive_group()
    volume.add_argument("--quiet", action="store_false", dest="noisy")
    volume.add_argument("--loud", action="store_const", const=11)
    if variant < 0:
        load = parser.add_subparsers(dest="command", required=variant == -2).add_parser("load")
        load.add_argument("file")
        load.set_defaults(is_loading=True)
    else:
        parser.add_argument("first", nargs=[None, "?", "*", "+"][variant % 4])
        if variant > 1:
            parser.add_argument("last", type=int)
    try:
        return sorted(vars(parser.parse_args(words)).items())
    except SystemExit:
        return None


def attrs_record(attrs, field):
    @attrs.define
    class Holder:
        _item: int = field
        item = property(lambda self: self._item)

    return Holder


def dispatching():
    @functools.singledispatch
    def sort(value):
        return "other"

    @sort.register
    def _(value: bool):
        return "bool"

    @sort.register(int)
    @sort.register(float)
    def _(value):
        return "number"

    sort.register(collections.abc.Mapping, lambda value: "mapping")
    sort.register(Box, lambda value: "box")
    return sort


class Dispatching:
    @functools.singledispatchmethod
    def sort(self, value):
        return "other"

    @sort.register
    def _(self, value: str):
        return "text"
