"""One run with blanks: its pins, the wishes that it makes, and which of the user's lines asks."""

import collections
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from branchseed.explore import limits, made_up
from branchseed.explore.sandbox.blanks.lines import UNKNOWN, Chain, Line, Lines, named, stored
from branchseed.explore.sandbox.hints import HintReader
from branchseed.explore.sandbox.spelling import Speller
from branchseed.explore.wishes import Pin, Pins, Want, Wish

_OURS = os.path.dirname(__file__)
PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(_OURS)))
_MACHINERY = frozenset(("importlib", "inspect", "linecache", "pkgutil", "tokenize", "traceback"))
_NOWHERE = Line()
_RAISABLE = Exception, KeyboardInterrupt
_NEAR = 3
_DEEPEST = 40


class Endless(BaseException):
    """The code keeps asking for more, as a loop does that waits for a change."""


class Take:
    def __init__(
        self,
        pins: Pins,
        lines: Lines,
        is_own: Callable[[str], bool],
        speller: Speller,
        hints: HintReader,
    ) -> None:
        self.pins = dict(pins)
        self.lines, self.is_own, self.speller, self.hints = lines, is_own, speller, hints
        self.is_over = False
        self.first_line = 0
        """The first of the module under test that has run."""
        self.ahead: tuple[types.FrameType | None, int] = None, 0
        """A frame for which wishes are made, and the line that it is about to run."""
        self.member: Callable[[Any, str], Any] = stored
        """Reads an attribute without running the user's code."""
        self.provide: Callable[[str], None] = lambda _: None
        """Sees to it that there is a file of that name."""
        self.origins: dict[object, list[Callable[[Any, Any], None]]] = collections.defaultdict(list)
        """By a plain value that has left a blank, how a frame can wish for another."""
        self.copied: list[str] = []
        """The paths of the blanks of which native code has made a real dict."""
        self._wishes: dict[str, list[Wish]] = {}
        self._order: list[Wish] = []
        self.uses = 0
        self._counts = collections.Counter[str]()

    def wishes(self) -> list[Wish]:
        """Of each that was made several times, the first and the last."""
        kept = {id(each) for same in self._wishes.values() for each in (same[0], same[-1])}
        made = [each for each in self._order if id(each) in kept][-limits.WISHES :]
        return [each if each.line else each._replace(line=self.first_line) for each in made]

    def user(self) -> types.FrameType | None:
        """The frame that uses a blank, if it is the project's."""
        self.uses += 1
        if self.uses > limits.USES_OF_BLANKS and not self.is_over:
            raise Endless
        frame = self.caller()
        return frame if self.is_own(frame.f_code.co_filename) else None

    def caller(self) -> types.FrameType:
        """Each reading of a frame's code would go through the guard."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame = frame.f_back
        return frame

    def behind(self) -> types.FrameType | None:
        """The project's frame for which a library works, unless it works for Python or for us."""
        if self.is_over:
            return None
        for frame in outwards(self.caller()):
            file = frame.f_code.co_filename
            if self.is_own(file):
                return None if frame.f_code.co_name == "<module>" else frame
            module = str(frame.f_globals.get("__name__")).partition(".")[0]
            if module in _MACHINERY or file.startswith((PACKAGE, "<frozen importlib")):
                break
        return None

    def line(self, frame: types.FrameType | None = None) -> Line:
        frame = frame or self.user()
        return self.lines.at(frame) if frame else _NOWHERE

    def wish(
        self, want: Want, label: str, *pins: tuple[str, Pin], at: types.FrameType | None = None
    ) -> None:
        """It is dropped if a library makes it and `at` names no frame of the project."""
        frame = at or self.user() or (self.behind() if want is Want.REPAIR else None)
        if frame:
            self.offer(want, label, *pins, at=frame)

    def offer(
        self, want: Want, label: str, *pins: tuple[str, Pin], at: types.FrameType | None
    ) -> None:
        """A wish that counts even if no code of the project has run yet."""
        if self.is_over or all(_is_same(self.pins.get(p, UNKNOWN), v) for p, v in pins):
            return
        frame = at or self.caller()
        own = next(self._watched(frame), None)
        key = f"{frame.f_code.co_name}:{self._number(frame)} {label}"
        wish = Wish(want, self._number(own) if own else 0, key, pins, own is frame or not at)
        self._wishes.setdefault(key, []).append(wish)
        self._order.append(wish)

    def _watched(self, frame: types.FrameType) -> Iterator[types.FrameType]:
        """The frames of the module under test, from this one outwards."""
        file = self.lines.file
        likely = (
            each for each in outwards(frame) if each.f_globals.get("__package__") != __package__
        )
        return (each for each in likely if each.f_code.co_filename == file)

    def _number(self, frame: types.FrameType) -> int:
        return self.ahead[1] if frame is self.ahead[0] else frame.f_lineno

    def fail(self, path: str, pin: Pin, error: Exception) -> NoReturn:
        """A blank has become something that cannot do what the code asks now."""
        self.wish(Want.REPAIR, f"be {pin!r}", (path, pin))
        raise error

    def ordinal(self, what: str) -> int:
        """How often it has been counted before."""
        self._counts[what] += 1
        return self._counts[what] - 1

    def site(self, what: str, frame: types.FrameType | None) -> str:
        """A path for something that has no better name than the place where it is first used."""
        place = f"{what} {frame.f_code.co_name}:{frame.f_lineno}" if frame else what
        return f"{place}#{self.ordinal(place)}"

    def text_for(self, name: str) -> str:
        """One that suits the name, and that no other blank has."""
        text = made_up.text(name)
        count = self.ordinal(f"text {text}")
        return made_up.another(text, count) if count else text

    def value(self, frame: types.FrameType, chain: Chain) -> Any:
        value = named(frame, chain[0])
        for name in chain[1:]:
            value = value if value is UNKNOWN else self.member(value, name)
        return value

    def constants(self) -> Iterator[tuple[Any, types.FrameType]]:
        """Of the line that is running, and of the conditions that wait for its result."""
        own = list(self._watched(self.caller()))
        for frame in own[:_NEAR]:
            line = self.lines.at(frame)
            if frame is own[0] or line.is_condition:
                yield from ((each, frame) for each in line.constants)

    def caught(self) -> list[type[BaseException]]:
        """What the module under test would catch here."""
        own = self._watched(self.caller())
        return list({error: None for f in own for error in self.handled(f, self.lines.at(f))})

    def handled(self, frame: types.FrameType, line: Line) -> dict[type[BaseException], int]:
        """What the function would catch on that line, each with the line of its handler."""
        if not line.handlers:
            return {}
        found = ((self.value(frame, chain), number) for chain, number in line.handlers.items())
        classes = (each for each in found if issubclass(type(each[0]), type))
        return {cls: number for cls, number in classes if issubclass(cls, _RAISABLE)}

    def catches(self, error: type[Exception]) -> bool:
        """By a handler that is more particular than one for any exception."""
        return any(each is not Exception and issubclass(error, each) for each in self.caught())


def outwards(frame: types.FrameType | None, most: int = _DEEPEST) -> Iterator[types.FrameType]:
    for _ in range(most):
        if frame is None:
            return
        yield frame
        frame = frame.f_back


def _is_same(one: object, other: object) -> bool:
    return type(one) is type(other) and one == other
