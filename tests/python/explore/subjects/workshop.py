"""One of each thing that has to be called in its own way. No branch needs a seed."""

from __future__ import annotations

import abc
import contextlib
import dataclasses
import enum
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TextIO

if TYPE_CHECKING:
    import datetime as dt


class Finish(enum.Enum):
    MATT = 1
    GLOSS = 2


@dataclasses.dataclass
class Plank:
    length: int
    finish: Finish = Finish.MATT

    @classmethod
    def offcut(cls, sanded: bool = False):
        return cls(1) if sanded else cls(2)

    @property
    def shiny(self):
        if self.finish is Finish.GLOSS:
            return "yes"
        return "no"

    def __add__(self, other):
        if isinstance(other, Plank):
            return Plank(self.length + other.length)
        return NotImplemented


class Size(NamedTuple):
    width: int
    height: int


class Label(str):
    def __new__(cls, text: str, loud: bool = False):
        return super().__new__(cls, text.upper() if loud else text)


class Tool(abc.ABC):
    @abc.abstractmethod
    def use(self): ...

    def describe(self, briefly: bool):
        return "tool" if briefly else "a tool"


class Shelf:
    def __init__(self):
        self._planks = []

    def add(self, plank: Plank):
        self._planks.append(plank)

    def is_full(self):
        if len(self._planks) >= 2:
            return "full"
        return "room"


class Ticket:
    def __init__(self):
        self.urgent = False


def schedule(ticket: Ticket):
    return "now" if ticket.urgent is True else "soon"


def is_square(size: Size):
    return "square" if size.width == size.height else "oblong"


def first_line(stream: TextIO):
    return "text" if stream.readline() else "empty"


def apply(operation: Callable[[int], bool]):
    return "kept" if operation(1) else "dropped"


def is_weekend(day: dt.date):
    return "rest" if day.weekday() >= 5 else "work"


def cuts(count: int):
    for number in range(min(count, 3)):
        yield number * 2


async def deliver(express: bool):
    return "today" if express else "later"


async def deliveries(twice: bool):
    yield "one"
    if twice:
        yield "two"


@contextlib.contextmanager
def clamped(tight: bool):
    yield "tight" if tight else "loose"


def make_marker():
    def mark(twice: bool):
        return "xx" if twice else "x"

    return mark


@functools.cache
def _hidden(flag: bool):
    return "on" if flag else "off"


def shout(words):
    return words.upper()


def depth(drawer):
    return "deep" if drawer.centimetres else "flat"


def order(count: int):
    if count < 0:
        raise ValueError("count is negative (too low)")
    return count
