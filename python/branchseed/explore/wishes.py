"""What a run with blanks asks of the next, as plain data.

A blank is an input that has no value yet. It takes its type and its parts from what the code does
with it, and each condition that it meets becomes a wish: the change that would turn that condition.
Every blank has a path, which says how it was reached, and a pin fixes the blank at a path.
"""

import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from branchseed.generation.cases import Argument, Call, Case, Const

BLANK = "_blank"
MOMENT = "moment"
"""The path of the pin for the date and time."""
LATER = "later"
"""That of the seconds which pass before the last step."""
REAL_BYTES = "bytes of "
"""Before a file's path: it is read from disk, since native code takes no blank for bytes."""
THROWN = "thrown"
"""That of the exception which is raised inside the context manager that the last step gives."""


@dataclass(frozen=True, slots=True)
class Kind:
    """A pin that leaves the value open: a built-in type's name, a class's key, or nothing."""

    name: str = ""
    is_real: bool = False
    """Whether the class itself is called, where otherwise a mock stands in."""


EMPTY = Kind("empty")
"""Whatever it turns out to be, it is false."""

Pin = Kind | str | bytes | bool | int | float | None
Pins = dict[str, Pin]


class Want(enum.IntEnum):
    """The most pressing first."""

    REPAIR = enum.auto()
    """The run could not go on without it."""
    OPERAND = enum.auto()
    """A value that the blank was compared with."""
    SHAPE = enum.auto()
    """Another type, length, truth, presence or ending."""
    STATE = enum.auto()
    """A blank in the place of a field."""
    PATCH = enum.auto()
    """A blank in the place of a setting, or of another package's function."""


class Wish(NamedTuple):
    want: Want
    line: int
    """Where the module under test was."""
    key: str
    """The same for the same wish in any run."""
    pins: tuple[tuple[str, Pin], ...]
    is_direct: bool = True
    """Whether that line itself made it, and not code that it called."""


@dataclass(slots=True)
class Filled:
    """What came of a case with blanks."""

    case: Case
    """The same with values, and with the surroundings that it read."""
    pins: Pins
    wishes: list[Wish] = field(default_factory=list)
    """In the order of the run."""
    uses: int = 0
    """How often the code has used a blank."""


def blank(path: str, name: str, kind: str = "", value: str | None = None) -> Call:
    """`kind` may end in the kinds of its items, as in "list str". `value` is a text to start as."""
    given = (Const(each) for each in (path, name, kind, value))
    return Call(BLANK, tuple(Argument("", each) for each in given), kind="blank")


def field_pin(way: str) -> str:
    """The path at which a pin opens a field, such as `subject.cache.size`."""
    return f"field {way}"
