"""typing's functions that make something."""

from collections import namedtuple
from typing import Any


def NamedTuple(typename: str, fields: Any) -> Any:
    return namedtuple(typename, [name for name, _ in fields])


def NewType(name: str, base: Any) -> Any:
    return lambda value: value
