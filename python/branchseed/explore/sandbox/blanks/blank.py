"""The value that the code gets for a blank, and the cell that remembers what has become of it.

A blank is a `str` underneath, so that native code takes it for text. Anything else that the code
does with it goes to its cell, which then becomes text, a number, a container or an object.
"""

from __future__ import annotations

import builtins
import collections.abc as abc
import dis
import math
import numbers
import operator
import os
import pathlib
import re
import sys
import types
from collections.abc import Callable
from typing import Any, ClassVar

from branchseed.explore import limits
from branchseed.explore.sandbox.blanks.lines import UNKNOWN
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.spelling import SCALARS, class_key, is_standard
from branchseed.explore.wishes import EMPTY, Kind, Pin, Want
from branchseed.generation.cases import Const, Node

is_instance = builtins.isinstance  # The name itself is replaced during a run.

_TEXT_NAMES = re.compile(
    r"(^|_)(line|out|err|stdout|stderr|output|text|content|string|msg|message|name|path|url|uri"
    r"|word|version|prefix|suffix|filename|source|src|dest|pattern|s)$"
)
_NUMBER_NAMES = re.compile(r"(^|_)(rc|returncode|errno|status_code|count|size|port|timeout|pid)$")
_ZERO_NAMES = re.compile(r"(^|_)(rc|returncode|errno)$")
_TYPES: dict[str, type] = {
    each.__name__: each for each in (str, int, float, bool, list, tuple, set, dict, bytes)
}
_ABSTRACT: dict[Any, str] = {
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), "dict"),
    **dict.fromkeys((abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection), "list"),
    **dict.fromkeys((abc.Set, abc.MutableSet), "set"),
    **dict.fromkeys((numbers.Number, numbers.Real, numbers.Integral), "int"),
    abc.Callable: "callable",
}
_OWN = frozenset(("__class__", "__deepcopy__", "__copy__", "__fspath__", "__reduce_ex__"))
_CHOICES = 8  # Of the keys of a table in which a blank is looked up.


class Form:
    """What a blank has become. Each class says which kinds it serves."""

    by_kind: ClassVar[dict[str, Callable[[Cell, str], Form]]] = {}
    python: type = object

    def __init_subclass__(cls, kinds: str = "") -> None:
        Form.by_kind.update(dict.fromkeys(kinds.split(), cls))

    def __init__(self, cell: Cell, kind: str) -> None:
        self.cell, self.take, self.path = cell, cell.take, cell.path

    def node(self) -> Node:
        raise NotImplementedError

    def plain(self) -> Any:
        """A real value that is like it, for native code."""
        return self.cell.value

    def truth(self) -> bool:
        return True

    def equals(self, other: Any) -> bool:
        return bool(self.plain() == plain(other))

    def attribute(self, name: str) -> Any:
        if hasattr(self.python, name):
            return getattr(self.plain(), name)
        error = AttributeError(f"'{self.python.__name__}' object has no attribute '{name}'")
        if not name.startswith("__"):
            self.take.fail(self.path, Kind(_owner_of(name)), error)
        raise error

    def special(self, name: str, *arguments: Any) -> Any:
        """A special method, by its name without the underscores."""
        if own := getattr(self, f"on_{name}", None):
            return own(*arguments)
        if method := getattr(self.plain(), f"__{name}__", None):
            return method(*map(plain, arguments))
        if name.lstrip("r") in _ARITHMETIC or name in _ORDERS:
            return NotImplemented
        wanted = _KINDS.get(name, "object")
        return self.take.fail(self.path, Kind(wanted), TypeError(f"it has no __{name}__"))


class Fixed(Form):
    """A value that is no blank any more."""

    def __init__(self, cell: Cell, spelt: Callable[[], Node], value: Any) -> None:
        super().__init__(cell, "")
        self._spelt = spelt
        cell.value = value

    def node(self) -> Node:
        return self._spelt()


class Number(Form, kinds="int float bool"):
    def __init__(self, cell: Cell, kind: str) -> None:
        super().__init__(cell, kind)
        self.python = _TYPES[kind]
        usual = 0 if cell.is_empty or _ZERO_NAMES.search(cell.name) else 1
        usual = 200 if usual and cell.name.endswith("status_code") else usual
        is_pinned = type(cell.pin) in (int, float)
        self._value: Any = cell.pin if is_pinned else self.python(usual)
        if cell.bounds and not is_pinned:
            self._value = sum(cell.bounds) / 2

    def node(self) -> Node:
        return Const(self._value)

    def plain(self) -> Any:
        return self._value

    def truth(self) -> bool:
        self.take.wish(Want.SHAPE, "truth", (self.path, self.python(not self._value)))
        return bool(self._value)

    def equals(self, other: Any) -> bool:
        other = plain(other)
        if type(other) in (int, float):
            self._wish("==", other + (other == self._value))
        elif type(other) in SCALARS:
            self.take.wish(Want.OPERAND, f"== {other!r}", (self.path, other))
        return bool(self._value == other)

    def special(self, name: str, *arguments: Any) -> Any:
        others = [number_of(each) for each in arguments]
        if name in _ORDERS and type(others[0]) in (int, float):
            holds = getattr(operator, name)(self._value, others[0])
            step = 1 if type(others[0]) is int and not self.cell.bounds else 0.25
            edges = (others[0], others[0] + step, others[0] - step)
            turned = (each for each in edges if getattr(operator, name)(each, others[0]) != holds)
            self._wish(name, next(turned, others[0]))
            return holds
        for constant, frame in self.take.constants():
            self._approach(constant, frame)
        self.take.origins[self._value].append(self._approach)
        if name in _ARITHMETIC:
            return getattr(operator, f"__{name}__")(self._value, *others)
        if name[1:] in _ARITHMETIC:
            return getattr(operator, f"__{name[1:]}__")(*others, self._value)
        if name == "index" and self.python is float:
            self.take.fail(self.path, Kind("int"), TypeError("it is no integer"))
        return super().special(name, *others)

    def _approach(self, number: Any, at: types.FrameType | None) -> None:
        for edge in (0, 1, -1) if type(number) in (int, float) else ():
            self._wish("near", number + edge, at)

    def _wish(self, label: str, value: float, at: types.FrameType | None = None) -> None:
        if abs(value) < math.inf:
            low, high = self.cell.bounds or (value, value)
            pin = self.path, min(max(value, low), high)
            self.take.wish(Want.OPERAND, f"{label} {value}", pin, at=at)


class Cell:
    def __init__(
        self,
        take: Take,
        path: str,
        name: str,
        kind: str = "",
        text: str | None = None,
        bounds: tuple[float, float] | None = None,
        like: Cell | None = None,
    ) -> None:
        """`text` is one that it has been given. With `like`, it starts as that one did."""
        self.take, self.path, self.name = take, path, name.strip("_").lower()
        self.spelt_name = name
        self.form: Form | None = None
        self.pin = pin = take.pins.get(path, UNKNOWN)
        self.is_empty = pin == EMPTY
        self.members: dict[Any, bool] = {}
        """What `in` has been asked about, before it was known what this is."""
        self.bounds = bounds
        self.is_word = False
        """Whether it is a name out of few, to which nothing can be added."""
        self.cls: type | None = None
        self.is_tested = self._sized = False
        self._excluded: tuple[type, ...] = ()
        self.kind, _, self.inner = kind.partition(" ")
        if type(pin) is Kind and pin.name and not self.is_empty:
            self.kind = pin.name
        elif type(pin) in (int, float):
            self.kind = type(pin).__name__
        elif type(pin) is str and self.kind not in ("str", "bytes"):
            self.kind = ""
        self.is_given = text is not None or type(pin) is str
        text = pin if type(pin) is str else "" if self.is_empty else text
        usual = like.text if like and not like.is_given else ""
        self.text: str = (usual or take.text_for(self.name)) if text is None else text
        self.value: Any = str.__new__(Blank, self.text)
        object.__setattr__(self.value, "cell", self)
        if pin is None or type(pin) in (bool, bytes) or path.count("/") > limits.BLANK_DEPTH:
            fixed = pin if pin is None or type(pin) in (bool, bytes) else None
            self.form = Fixed(self, lambda: Const(fixed), fixed)
        elif "." in self.kind:
            self.cls = class_named(self.kind)
            self.become("real" if type(pin) is Kind and pin.is_real else "object")
        elif self.kind in Form.by_kind:
            self.become(self.kind)

    def child(self, step: str, name: str, kind: str = "", text: str | None = None) -> Cell:
        cell = Cell(self.take, f"{self.path}/{step}", name, kind, text)
        cell.note_identities()
        return cell

    def note_identities(self, frame: types.FrameType | None = None) -> None:
        """`is` cannot be overheard, so any such test on the line may be about this blank."""
        for _, value in self.take.line(frame).identities:
            self.take.wish(Want.SHAPE, f"{self.name} is {value}", (self.path, value), at=frame)

    def become(self, kind: str) -> Form:
        if self.form is None:
            self.form = Form.by_kind[kind](self, kind)
        return self.form

    @property
    def is_used(self) -> bool:
        return bool(self.form or self.is_tested or self.members or self._sized)

    def node(self) -> Node:
        if self.form:
            return self.form.node()
        if self.members or self._sized or (str in self._excluded and not self.is_tested):
            if self.is_given or (is_text_name(self.name) and str not in self._excluded):
                return self.become("str").node()
            if self.members or self._sized or list not in self._excluded:
                return self.become("dict" if list in self._excluded else "list").node()
            return self.become("int" if int not in self._excluded else "object").node()
        if _NUMBER_NAMES.search(self.name) and not self.is_given:
            return self.become("int").node()
        is_flag = self.is_tested and not self.is_given and not is_text_name(self.name)
        if self.is_empty:
            return Const(False if is_flag and _is_flag_name(self.name) else None)
        return Const(True if is_flag and _is_flag_name(self.name) else self.text)

    def truth(self) -> bool:
        self.is_tested = True
        if self.form is None and _NUMBER_NAMES.search(self.name) and not self.is_given:
            self.become("int")
        if self.form:
            return self.form.truth()
        self.take.wish(Want.SHAPE, f"{self.name}?", (self.path, EMPTY if self.text else Kind()))
        return bool(self.text)

    def equals(self, other: Any) -> bool:
        peer = cell_of(other)
        if peer is self:
            return True
        if self.form is None:
            model = plain(other) if peer is None or peer.form else ""
            if model is None or type(model) is bool:
                self.take.wish(Want.OPERAND, f"== {model}", (self.path, model))
                return False
            kind = kind_for(type(model))
            if kind not in _TYPES:
                self.take.wish(Want.OPERAND, f"== {kind}", *same_as(self.take, self.path, model))
                return False
            self.become(kind)
        assert self.form
        return self.form.equals(other)

    def hash(self) -> int:
        """The line most often names the table in which it is looked up."""
        frame = self.take.user()
        if frame and (self.form is None or self.form.python in (str, int)):
            line = self.take.line(frame)
            named = (
                self.take.value(frame, c[: -1 if call else None] or c)
                for c, call in line.chains.items()
            )
            tables = [each for each in named if type(each) in (dict, set, frozenset)]
            keys = [key for table in tables for key in sorted(table, key=repr)[:_CHOICES]]
            for key in (*keys, *line.keys):
                if type(key) in (str, int) and self.form:
                    self.form.equals(key)
                elif type(key) in (str, int):
                    self.take.wish(Want.OPERAND, f"== {key!r}", (self.path, key))
        is_scalar = self.form and self.form.python in SCALARS
        return hash(self.form.plain() if self.form and is_scalar else self.text)

    def attribute(self, name: str) -> Any:
        if self.form is None:
            if name in ("__subclasses__", "__mro__", "__bases__"):
                self.take.fail(self.path, Kind("type"), AttributeError(name))
            if name.startswith("__") and name != "__name__":
                return object.__getattribute__(self.value, name) if name != "__dict__" else {}
            frame = self.take.user()
            is_called = frame is None or name in self.take.line(frame).called
            kind = _owner_of(name) if is_called else "object"
            if name in ("copy", "clear") and is_called:
                return lambda: self.value
            if kind != "object" and _TYPES[kind] in self._excluded:
                kind = "object"
            self.become(kind)
        assert self.form
        return self.form.attribute(name)

    def special(self, name: str, *arguments: Any) -> Any:
        self.take.user()
        if self.form is None:
            first = plain(arguments[0]) if arguments else None
            is_text = self.is_given or (is_text_name(self.name) and str not in self._excluded)
            if name == "contains" and not is_text and type(first) in SCALARS:
                self.members[first] = self.has(first, usually=False)
                return self.members[first]
            if name == "len" and not is_text:
                self._sized = True
                return self.count()
            self.become(self._kind_for(name, first, is_text))
        assert self.form
        return self.form.special(name, *arguments)

    def _kind_for(self, name: str, first: Any, is_text: bool) -> str:
        if name in ("getitem", "setitem", "delitem") and type(first) not in (int, slice):
            return "dict"
        if name in ("getitem", "iter", "len", "contains"):
            is_text &= name != "iter" or self.is_given
            other = Kind("list" if is_text else "dict" if name == "iter" else "str")
            if name != "iter" or not unpacked(self.take):
                self.take.wish(Want.STATE, f"{name} {other.name}", (self.path, other))
                return "str" if is_text else "list"
            return "tuple"
        if name.lstrip("r") in _ARITHMETIC or name in _ORDERS or name == "rshift":
            kind = kind_for(type(first))
            return "str" if self.is_given else kind if kind in _TYPES else "int"
        return "str" if self.is_given and name in ("int", "float") else _KINDS.get(name, "object")

    def has(self, key: Any, *, usually: bool) -> bool:
        path = f"{self.path}/{key!r}?"
        is_there = bool(self.take.pins.get(path, usually)) and not self.is_empty
        if not usually or self.take.catches(KeyError):
            filled: list[tuple[str, Pin]] = [(self.path, Kind())] if self.is_empty else []
            self.take.wish(Want.SHAPE, f"has {key!r}", (path, not is_there), *filled)
        return is_there

    def count(self, usual: int = 1) -> int:
        """Of its items. The line's numbers may be what that is compared with."""
        path, line = f"{self.path}#", self.take.line()
        pin = self.take.pins.get(path, usual)
        count = 0 if self.is_empty or type(pin) is not int else pin
        numbers = (n for n in line.constants if type(n) is int and "len" in line.called)
        for wanted in sorted({n + edge for n in numbers for edge in (-1, 0, 1)}):
            if 0 <= wanted <= limits.BLANK_ITEMS:
                self.take.wish(Want.OPERAND, f"{wanted} of {self.name}", (path, wanted))
        for wanted, label in ((0, "none"), (count + 1, "more")):
            if wanted != count and wanted <= limits.BLANK_ITEMS:
                self.take.wish(Want.SHAPE, f"{label} of {self.name}", (path, wanted))
        return count

    def is_a(self, classes: Any) -> bool:
        options = _flat(classes)
        if self.form is None and (object in options or self._is_text_among(options)):
            self.become("str") if object not in options else None
        actual = self.cls or (self.form.python if self.form else object)
        holds = any(_is_subclass(actual, each) for each in options)
        if holds:
            others = (k for k in ("str", "int", "list") if not _is_subclass(_TYPES[k], classes))
            self.take.wish(Want.SHAPE, "another type", (self.path, Kind(next(others, "object"))))
        elif self.form is None:
            self._excluded += options
        for cls in options if not holds else ():
            kind = kind_for(cls)
            if kind in ("bool", "bytes", "NoneType"):
                value = {"bool": True, "bytes": self.text.encode(errors="replace")}.get(kind)
                self.take.wish(Want.SHAPE, f"is {kind}", (self.path, value))  # type: ignore[arg-type]
            elif "." not in kind:
                self.take.wish(Want.SHAPE, f"is {kind}", (self.path, Kind(kind)))
            elif self.take.speller.spell(cls):
                self.take.wish(Want.SHAPE, f"is {kind}", (self.path, Kind(kind, is_real=True)))
                if not is_standard(cls):
                    self.take.wish(Want.STATE, f"like {kind}", (self.path, Kind(kind)))
        return holds

    def _is_text_among(self, options: tuple[type, ...]) -> bool:
        return str in options and str not in self._excluded and not self.members


class Blank(str):
    __slots__ = ("cell",)

    def __new__(cls, value: Any = "") -> Any:
        """For code that makes another of the same type, as in `type(items)(changed)`."""
        return list(value) if is_instance(value, abc.Iterator) else value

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


_ARITHMETIC = frozenset("add sub mul truediv floordiv mod pow and or xor lshift rshift".split())
_ORDERS = frozenset(("lt", "le", "gt", "ge"))
_KINDS = {
    **dict.fromkeys(("int", "index", "neg", "abs", "round"), "int"),
    **dict.fromkeys(("iter", "len", "contains", "reversed", "getitem"), "list"),
    **dict.fromkeys(("setitem", "delitem"), "dict"),
    "float": "float",
}
_METHODS = {
    "dict": frozenset(("get", "items", "keys", "values", "setdefault", "pop", "update")),
    "list": frozenset(("append", "extend", "sort", "reverse")),
    "str": frozenset(name for name in dir(str) if name[0] != "_") - {"count"} | {"decode"},
    "set": frozenset(("union", "difference", "intersection", "issubset", "issuperset")),
}


def _owner_of(method: str) -> str:
    return next((kind for kind, names in _METHODS.items() if method in names), "object")


def _forwarding(name: str) -> Callable[..., Any]:
    return lambda self, *arguments: _cell(self).special(name, *arguments)


for _name in (
    *(_ARITHMETIC | _ORDERS | _KINDS.keys() | {f"r{each}" for each in _ARITHMETIC}),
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


def number_of(value: Any) -> Any:
    cell = cell_of(value)
    return cell.become("int").plain() if cell else value


def shown(value: Blank, show: Callable[[Any], str]) -> str:
    real = plain(value)
    return show(_cell(value).text if real is value else real)


def kind_for(cls: type) -> str:
    """A kind of blank that is an instance of the class."""
    if cls is type:
        return "type"
    if cls is os.PathLike:
        return class_key(pathlib.Path)
    if cls.__module__ == "builtins" and cls.__name__ not in (*_TYPES, "NoneType"):
        return f"builtins.{cls.__name__}"
    return _ABSTRACT.get(cls) or class_key(cls)


def class_named(key: str) -> type | None:
    module, path = key, []
    while module and module not in sys.modules:
        module, _, name = module.rpartition(".")
        path.insert(0, name)
    value: Any = sys.modules.get(module)
    for name in path:
        value = getattr(value, name, None)
    return value if is_instance(value, type) else None


def same_as(take: Take, path: str, value: object) -> list[tuple[str, Pin]]:
    """The pin for an enum member or another constant with a name, if there is one."""
    name = getattr(value, "_name_", None) if hasattr(type(value), "__members__") else None
    return (
        [(path, Kind(f"{class_key(type(value))}", is_real=True)), (f"{path}!", name)]
        if name
        else []
    )


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAMES.search(name))


def _is_flag_name(name: str) -> bool:
    """What is only ever tested may still have been passed on, so its name must say so."""
    return not re.search(r"(^|_)(dir|file|key|id|user|host|value|result|data|type|item)$", name)


def unpacked(take: Take) -> int:
    """How many names the caller is assigning from an iterable, if that is what it does."""
    frame = take.caller()
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return {"UNPACK_SEQUENCE": argument, "UNPACK_EX": argument + 1}.get(dis.opname[operation], 0)


def _flat(classes: Any) -> tuple[type, ...]:
    if type(classes) in (tuple, types.UnionType):
        return tuple(c for each in getattr(classes, "__args__", classes) for c in _flat(each))
    origin = getattr(classes, "__origin__", classes)
    return (origin,) if is_instance(origin, type) else ()


def _is_subclass(cls: type, classes: Any) -> bool:
    try:
        return issubclass(cls, classes)
    except TypeError:  # A protocol with attributes.
        return cls is classes
