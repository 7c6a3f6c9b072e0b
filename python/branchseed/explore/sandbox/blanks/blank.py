"""The value that the code gets for a blank.

It is a `str` underneath, so that native code takes it for text. Anything else that the code does
with it goes to its cell.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from branchseed.explore.sandbox.blanks.kinds import (
    ARITHMETIC,
    KINDS,
    ORDERS,
)
from branchseed.explore.sandbox.blanks.lines import UNKNOWN

if TYPE_CHECKING:
    from branchseed.explore.sandbox.blanks.cell import Cell

_OWN = frozenset(("__class__", "__deepcopy__", "__copy__", "__fspath__", "__reduce_ex__"))


class Blank(str):
    __slots__ = ("cell",)

    latest: ClassVar[type] = str
    """What the blank is whose type the code has last tested."""

    def __new__(cls, *arguments: Any) -> Any:
        """For code that goes on to make another of that type, as in `type(items)(changed)`."""
        return cls.latest(*arguments)

    def __getattribute__(self, name: str) -> Any:
        if name in _OWN:
            return object.__getattribute__(self, name)
        return _cell(self).attribute(name)

    def __setattr__(self, name: str, value: Any) -> None:
        _cell(self).special("setattr", name, value)

    def __delattr__(self, name: str) -> None:
        _cell(self).special("setattr", name, UNKNOWN)

    def __bool__(self) -> bool:
        return _cell(self).truth()

    def __eq__(self, other: object) -> bool:
        return _cell(self).equals(other)

    def __ne__(self, other: object) -> bool:
        return not _cell(self).equals(other)

    def __hash__(self) -> int:
        return _cell(self).hash()

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return _cell(self).special("call", arguments, keywords)

    def __str__(self) -> str:
        """pathlib interns its parts, which no subclass allows."""
        cell = _cell(self)
        is_exact = cell.take.is_over or "pathlib" in cell.take.caller().f_code.co_filename
        is_text = cell.form is None or cell.form.python is str
        return self if is_text and not is_exact else shown(self, str)

    def __repr__(self) -> str:
        return shown(self, repr)

    def __format__(self, form: str) -> str:
        if form[-1:] in tuple("dfgexX%"):
            _cell(self).become("int")
        return shown(self, lambda value: format(value, form))

    def __reduce_ex__(self, _: object) -> Any:
        return str, (shown(self, str),)

    def __deepcopy__(self, _: object) -> Blank:
        return self

    def __copy__(self) -> Blank:
        return self


def _forwarding(name: str) -> Callable[..., Any]:
    return lambda self, *arguments: _cell(self).special(name, *arguments)


for _name in (
    *(ARITHMETIC | ORDERS | KINDS.keys() | {f"r{each}" for each in ARITHMETIC}),
    *("enter", "exit", "aenter", "aexit", "aiter", "next"),
):
    setattr(Blank, f"__{_name}__", _forwarding(_name))


def _cell(value: Blank) -> Cell:
    cell: Cell = object.__getattribute__(value, "cell")
    return cell


def cell_of(value: object) -> Cell | None:
    return _cell(value) if type(value) is Blank else None


def plain(value: Any) -> Any:
    """What a blank is for now. Any other value is itself."""
    cell = cell_of(value)
    return value if cell is None else cell.form.plain() if cell.form else cell.text


def shown(value: Blank, show: Callable[[Any], str]) -> str:
    real = plain(value)
    return show(_cell(value).text if real is value else real)
