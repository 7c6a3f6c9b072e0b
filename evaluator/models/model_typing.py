"""typing's functions that make something."""

from collections import namedtuple
from typing import Any

from _evaluator import unsaid


def NamedTuple(typename: str, fields: Any, /) -> Any:
    return namedtuple(typename, [name for name, _ in fields])


def NewType(name: str, base: Any) -> Any:
    def same(value: Any, /) -> Any:
        return value

    same.__name__ = same.__qualname__ = name
    same.__module__ = unsaid()
    same.__supertype__ = base
    return same
