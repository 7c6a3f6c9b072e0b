"""enum.Flag, and the shortcut by which the standard library makes http.HTTPStatus and the like."""

import enum
from collections.abc import Callable
from typing import Any

from _evaluator import is_a, lacks, likely, plain, put_attribute, to_enum, traced_as, unknown


def _simple_enum(base: Any, **_options: Any) -> Any:
    return lambda cls: to_enum(cls, base)


def _combination(cls: Any, value: int, make: Callable[[], Any]) -> Any:
    """The one object for a value that has no name."""
    if plain(value) not in cls._model_combinations:
        cls._model_combinations[plain(value)] = make()
    combined = cls._model_combinations[plain(value)]
    put_attribute(combined, "value", value)
    put_attribute(combined, "_value_", value)
    return combined


def _bits(cls: Any) -> tuple[int, int]:
    """The bits that have a name to themselves, and all that any member has."""
    single = every = 0
    for member in cls.__members__.values():
        every |= member._value_
        if member._value_ & (member._value_ - 1) == 0:
            single |= member._value_
    return single, every


def _of_flags(compute: Callable[[int, int], int]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        kind = type(plain(self))
        return kind(compute(self._value_, other._value_)) if is_a(other, kind) else NotImplemented

    return method


def _of_integers(compute: Callable[[int, int], int]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if not is_a(other, int):
            return NotImplemented
        kind = type(plain(self))
        if is_a(other, (enum.Enum, bool)) and not is_a(other, kind):
            unknown()
        number = compute(int(self), int(other))
        return traced_as(kind(plain(number)), number)

    return method


# Only a named member has a name in every version, and Python 3.10 cannot list a member's bits.
@lacks("name _name_ __iter__ __len__ __rand__ __ror__ __rxor__")
class Flag(enum.Enum):
    def __init_subclass__(cls, **options: Any) -> None:
        cls._model_combinations = likely({}) if options else {}

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        single, every = _bits(cls)
        if value < 0 or single != every:
            unknown()
        if value & ~every and plain(value) not in cls._model_combinations:
            return None
        return _combination(cls, int(value), lambda: object.__new__(cls))

    def __contains__(self, other: Any) -> bool:
        if not is_a(other, type(plain(self))):
            raise TypeError("not a flag of this kind")
        return other._value_ & self._value_ == other._value_

    __or__ = _of_flags(lambda a, b: a | b)
    __and__ = _of_flags(lambda a, b: a & b)
    __xor__ = _of_flags(lambda a, b: a ^ b)

    def __invert__(self) -> Any:
        single, every = _bits(type(plain(self)))
        opposite = type(plain(self))(every & ~self._value_)
        return opposite if single == every else likely(opposite)

    def __bool__(self) -> bool:
        return self._value_ != 0


class IntFlag(int, Flag):
    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        number = int(value)
        combined = _combination(cls, number, lambda: int.__new__(cls, plain(number)))
        # From Python 3.11, a negative value becomes a positive one.
        return traced_as(likely(combined) if plain(number) < 0 else combined, number)

    __or__ = __ror__ = _of_integers(lambda a, b: a | b)
    __and__ = __rand__ = _of_integers(lambda a, b: a & b)
    __xor__ = __rxor__ = _of_integers(lambda a, b: a ^ b)

    def __invert__(self) -> Any:
        return likely(Flag.__invert__(self))

    def __bool__(self) -> bool:
        return int(self) != 0
