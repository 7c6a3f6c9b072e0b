"""The calls that `trace` has recorded, as plain data; pools/log.h has their format."""

from __future__ import annotations

import enum
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import Any


@dataclass(frozen=True, slots=True)
class Name:
    """A module, or a class, a function or a constant in it."""

    module: str
    path: str


@dataclass(frozen=True, slots=True)
class Items:
    """A built-in container. A dict's parts are its keys and values in turn."""

    kind: str
    parts: tuple[Recorded, ...]


@dataclass(frozen=True, slots=True)
class Applied:
    """What a function of the standard library gives for these arguments."""

    function: Name
    arguments: tuple[Recorded, ...]


@dataclass(frozen=True, slots=True)
class Instance:
    classes: tuple[Name, ...]
    """Its own, and then some bases."""
    made: dict[str, Recorded]
    """What its constructor was given, if that was seen."""
    fields: dict[str, Recorded]
    base: Recorded = ...
    """The built-in value that its class extends."""


Scalar = bool | int | float | str | bytes | None
Recorded = Scalar | Name | Items | Applied | Instance | EllipsisType
"""An ellipsis stands for what is unknown."""


@dataclass(frozen=True, slots=True)
class RecordedCall:
    branch: str
    """The id of one that it led to."""
    function: Name
    arguments: dict[str, Recorded]


class _Tag(enum.IntEnum):
    BIG_INT = 1
    BYTE_ARRAY = 2
    RANGE = 8
    PATTERN = 9
    PART = 10
    NAME = 11
    OBJECT = 12
    RECORD = 13


_CONTAINERS = {3: "tuple", 4: "list", 5: "set", 6: "frozenset", 7: "dict", 13: "dict"}
_FUNCTIONS = {
    _Tag.BYTE_ARRAY: Name("builtins", "bytearray"),
    _Tag.RANGE: Name("builtins", "range"),
    _Tag.PATTERN: Name("re", "compile"),
}
_HEXADECIMAL = re.compile(r"-?[0-9a-f]+")


class CallReader:
    """Paths in the project and in temporary folders become relative, since a test has its own."""

    def __init__(self) -> None:
        temporary = re.escape(tempfile.gettempdir()) + r"/(pytest-of-[^/]+/[^/]+/)?[\w.-]+"
        folders = (re.escape(os.getcwd()), temporary, re.escape(os.path.expanduser("~")))
        self._local = re.compile(rf"(?<![\w.])(?:{'|'.join(f for f in folders if f != '/')})\b(/?)")

    def call(self, branch: str, module: str, function: str, parts: Sequence[Any]) -> RecordedCall:
        arguments = by_name(Items("dict", tuple(map(self._value, parts))))
        return RecordedCall(branch, Name(module, function), arguments)

    def _value(self, data: Any) -> Recorded:
        match data:
            case str():
                return self._local.sub(lambda found: "" if found[found.re.groups] else ".", data)
            case bool() | int() | float() | bytes() | None:
                return data
            case _Tag.BIG_INT, str(digits) if _HEXADECIMAL.fullmatch(digits):
                return int(digits, 16)
            case _Tag.PART, whole:
                return self._value(whole)
            case _Tag.NAME, str(module), str(path):
                return Name(module, path)
            case _Tag.OBJECT, _, (_, (_, *classes), made, fields, base):
                if isinstance(base, tuple) and base[0] == _Tag.RECORD:
                    fields, base = base, ()
                names = tuple(n for n in map(self._value, classes) if isinstance(n, Name))
                named = by_name(self._value(made)), by_name(self._value(fields))
                return Instance(names, *named, self._value(base))
            case tag, *parts if tag in _FUNCTIONS:
                return Applied(_FUNCTIONS[tag], tuple(map(self._value, parts)))
            case tag, *parts if tag in _CONTAINERS:
                items = Items(_CONTAINERS[tag], tuple(map(self._value, parts)))
                is_environment = items.kind == "dict" and {"PATH", "HOME"} <= by_name(items).keys()
                return Items("dict", ()) if is_environment else items
        return ...


def by_name(value: Recorded) -> dict[str, Recorded]:
    """The entries of a dict whose keys are text."""
    parts = value.parts if isinstance(value, Items) and value.kind == "dict" else ()
    pairs = zip(parts[::2], parts[1::2], strict=False)
    return {key: item for key, item in pairs if isinstance(key, str)}
