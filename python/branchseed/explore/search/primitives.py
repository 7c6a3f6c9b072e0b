"""Draws and changes numbers, text and bytes, with the constants of whichever pool is in use."""

import math
import random
import string
from collections.abc import Callable

from branchseed.explore import limits

_TEXTS = ("", "a", "b", "abc", "A", "0", "1", "42", "1.5", " ", "a b", "Abc Def", "a\nb", "é")
_INTEGERS = (0, 1, 1, 2, 3, -1, 5, 10, 100)
_FLOATS = (0.0, 1.0, 0.5, -1.5, 2.5, 1e-9, 1e12, math.inf, -math.inf, math.nan)
_ALPHABETS = (
    string.ascii_lowercase,
    string.digits,
    string.ascii_letters + string.digits,
    string.punctuation + " \t\n",
    string.ascii_lowercase + string.digits + string.punctuation + "   ",
)
_CODE_POINTS = ((0, 0x20), (0x7F, 0x100), (0x100, 0x800), (0x800, 0xD800), (0x10000, 0x1FFFF))
_SEEDED = 0.6
_LARGEST_STEP = 1e18

Draw = Callable[[str], object]
"""A constant of the type with that name, or None if the pool has none."""


class Primitives:
    def __init__(self, rng: random.Random, draw: Draw) -> None:
        self._rng = rng
        self._draw = draw
        self.plain = False
        self.distance = math.inf
        """Of the goal that is aimed at: a number may be just that far from taking it."""

    def make(self, kind: str) -> object:
        makers: dict[str, Callable[[], object]] = {
            "bool": lambda: self._rng.random() < 0.5,
            "int": self.integer,
            "float": self._real,
            "complex": lambda: complex(self._rng.choice(_INTEGERS), 1),
            "str": self.text,
            "bytes": self._bytes,
            "NoneType": lambda: None,
        }
        return makers[kind]()

    def change(self, value: object) -> object:
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float):
            return self._change_number(value)
        if isinstance(value, str):
            return self._change_text(value, self._piece)
        if isinstance(value, bytes):
            return _encode(self._change_text(value.decode("latin-1"), self._bytes_piece))
        return self.make(type(value).__name__)

    def integer(self) -> int:
        rng = self._rng
        if rng.random() < _SEEDED and isinstance(seed := self._draw("int"), int):
            return seed + rng.choice((0, 0, 0, 1, -1))
        if rng.random() < 0.6:
            return rng.choice(_INTEGERS)
        return rng.choice((1, 1, 1, -1)) * rng.getrandbits(rng.choice((4, 6, 8, 12, 20, 32)))

    def text(self) -> str:
        return self._compose(self._piece)

    def _real(self) -> float:
        rng = self._rng
        if rng.random() < _SEEDED and isinstance(seed := self._draw("float"), float):
            return seed
        if rng.random() < 0.4:
            return rng.choice(_FLOATS)
        whole = self.integer()
        return (whole if abs(whole) < _LARGEST_STEP else 0) + rng.choice((0.0, 0.5, 0.25))

    def _bytes(self) -> bytes:
        return _encode(self._compose(self._bytes_piece))

    def _compose(self, piece: Callable[[], str]) -> str:
        count = 1 if self.plain else self._rng.choice((1, 1, 1, 1, 2, 2, 3, 3, 4, 6))
        return "".join(piece() for _ in range(count))[: limits.TEXT_LENGTH]

    def _piece(self) -> str:
        rng = self._rng
        if rng.random() < _SEEDED:
            if rng.random() < 0.1 and isinstance(number := self._draw("int"), int):
                return str(number) if abs(number) < _LARGEST_STEP else hex(number)
            if isinstance(seed := self._draw("str"), str):
                # Of two, the shorter is more often a token and less often a message.
                other = self._draw("str") if rng.random() < 0.5 else None
                return min(seed, other, key=len) if isinstance(other, str) else seed
        if rng.random() < 0.4:
            return rng.choice(_TEXTS)
        if rng.random() < 0.3:
            return self._character()
        return "".join(rng.choices(rng.choice(_ALPHABETS), k=rng.choice((1, 2, 2, 3, 4, 8))))

    def _bytes_piece(self) -> str:
        if self._rng.random() < _SEEDED and isinstance(seed := self._draw("bytes"), bytes):
            return seed.decode("latin-1")
        if self._rng.random() < 0.25:
            return self._rng.randbytes(self._rng.randint(1, 4)).decode("latin-1")
        return self._piece()

    def _character(self) -> str:
        if self._rng.random() < 0.15:
            return chr(self._rng.randrange(*self._rng.choice(_CODE_POINTS)))
        return self._rng.choice(self._rng.choice(_ALPHABETS))

    def _change_number(self, value: float) -> object:
        rng = self._rng
        if not abs(value) < _LARGEST_STEP or rng.random() < 0.25:
            return self.make(type(value).__name__)
        steps = [1, 1, rng.randint(2, 20), abs(value), abs(value) / 2, 2 * abs(value)]
        steps.append(abs(value) * rng.randint(2, 60))
        if self.distance < _LARGEST_STEP:
            steps += [self.distance] * 3 + [self.distance + 1]
            steps += self.distance / 2, self.distance / rng.randint(2, 10)  # It may be scaled.
        step = rng.choice(steps) * rng.choice((1, -1))
        return value + (round(step) if isinstance(value, int) else step * rng.choice((1, 1, 0.5)))

    def _change_text(self, text: str, piece: Callable[[], str]) -> str:
        rng = self._rng
        start = rng.choice((0, len(text), len(text), *[rng.randint(0, len(text))] * 4))
        end = min(len(text), start + rng.choice((1, 1, 2, 3, len(text))))
        before, part, after = text[:start], text[start:end], text[end:]
        edits: list[tuple[float, Callable[[], str]]] = [
            (6, lambda: before + piece() + part + after),
            (4, lambda: before + piece() + after),
            (2, lambda: before + self._character() + part + after),
            (2, lambda: before + self._character() + text[start + 1 :]),
            (2, lambda: before + after if part else text[:-1]),
            (2, lambda: self._compose(piece)),
            (1, lambda: text + piece() + text),
            (1, lambda: before + self._nudged(text[start : start + 1]) + text[start + 1 :]),
            (0.5, rng.choice((text.upper, text.lower, text.title))),
            (0.5, lambda: self._enclosed(text, piece())),
            (1, lambda: before + self._stretched(part or text[-1:] or "a", text) + after),
        ]
        (edit,) = rng.choices([edit for _, edit in edits], [weight for weight, _ in edits])
        return edit()[: limits.TEXT_LENGTH]

    def _nudged(self, character: str) -> str:
        step = int(self.distance) if 1 <= self.distance < 0x80 and self._rng.random() < 0.5 else 1
        point = ord(character or "a") + self._rng.choice((step, -step))
        return chr(point) if 0 <= point < 0xD800 else "a"

    def _enclosed(self, text: str, opening: str) -> str:
        return opening + text + opening[::-1].translate(str.maketrans("([{<", ")]}>"))

    def _stretched(self, part: str, whole: str) -> str:
        """Repeated a few times, or until the whole has a length that the code may ask for."""
        lengths = [
            len(part) * self._rng.randint(2, 5),
            abs(self.integer()) - len(whole) + len(part),
        ]
        if self.distance < limits.TEXT_LENGTH:
            lengths.append(len(part) + int(self.distance))
        length = min(max(self._rng.choice(lengths), 1), limits.TEXT_LENGTH)
        return (part * length)[:length]


def _encode(text: str) -> bytes:
    try:
        return text.encode("latin-1")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")
