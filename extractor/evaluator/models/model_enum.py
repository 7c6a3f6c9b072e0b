"""enum.Flag, and the shortcut by which the standard library makes http.HTTPStatus and the like."""

from typing import Any

from _evaluator import likely, to_enum


def _simple_enum(base: Any, **_options: Any) -> Any:
    return lambda cls: to_enum(cls, base)


class Flag:
    """Members that combine. A combination is a new object each time, and so only a likely one."""

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int) or value < 0 or value & ~sum([each.value for each in cls]):
            return None
        combined = object.__new__(cls)
        combined.value = value
        return likely(combined)

    def __contains__(self, other: Any) -> bool:
        return other.value & self.value == other.value

    def __or__(self, other: Any) -> Any:
        return type(self)(self.value | other.value)

    def __and__(self, other: Any) -> Any:
        return type(self)(self.value & other.value)

    def __xor__(self, other: Any) -> Any:
        return type(self)(self.value ^ other.value)

    def __bool__(self) -> bool:
        return self.value != 0


class IntFlag(int, Flag):
    """Its `&` and `^` give plain ints, which compare and test as the members would."""

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        combined = int.__new__(cls, value)
        combined.value = value
        return likely(combined)

    def __or__(self, other: Any) -> Any:
        return type(self)(self.value | int(other))

    def __and__(self, other: Any) -> Any:
        return self.value & other

    def __xor__(self, other: Any) -> Any:
        return self.value ^ other
