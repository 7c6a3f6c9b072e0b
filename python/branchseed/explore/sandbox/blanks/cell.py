"""What has become of a blank so far. Its first use that only one type allows settles its form."""

from __future__ import annotations

import dis
import types
from collections.abc import Callable
from typing import Any, ClassVar

from branchseed.explore import limits
from branchseed.explore.sandbox.blanks.blank import Blank, cell_of, plain
from branchseed.explore.sandbox.blanks.kinds import (
    ARITHMETIC,
    KINDS,
    NUMBER_NAMES,
    ORDERS,
    TYPES,
    class_named,
    flattened,
    is_flag_name,
    is_subclass,
    is_text_name,
    kind_for,
    owner_of,
)
from branchseed.explore.sandbox.blanks.lines import UNKNOWN
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.spelling import SCALARS, class_key, is_standard
from branchseed.explore.wishes import EMPTY, Kind, Pin, Want
from branchseed.generation.cases import Const, Node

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
            self.take.fail(self.path, Kind(owner_of(name)), error)
        raise error

    def special(self, name: str, *arguments: Any) -> Any:
        """A special method, by its name without the underscores."""
        if own := getattr(self, f"on_{name}", None):
            return own(*arguments)
        if method := getattr(self.plain(), f"__{name}__", None):
            return method(*map(plain, arguments))
        if name.lstrip("r") in ARITHMETIC or name in ORDERS:
            return NotImplemented
        wanted = KINDS.get(name, "object")
        return self.take.fail(self.path, Kind(wanted), TypeError(f"it has no __{name}__"))


class Fixed(Form):
    """A value that is no blank any more."""

    def __init__(self, cell: Cell, spelt: Callable[[], Node], value: Any) -> None:
        super().__init__(cell, "")
        self._spelt = spelt
        cell.value = value

    def node(self) -> Node:
        return self._spelt()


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
        self.is_hashed = False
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

    def node(self) -> Node:
        if self.form:
            return self.form.node()
        if self.members or self._sized or (str in self._excluded and not self.is_tested):
            if self.is_given or (is_text_name(self.name) and str not in self._excluded):
                return self.become("str").node()
            if self.members or self._sized or list not in self._excluded:
                return self.become("dict" if list in self._excluded else "list").node()
            return self.become("int" if int not in self._excluded else "object").node()
        if NUMBER_NAMES.search(self.name) and not self.is_given:
            return self.become("int").node()
        is_flag = self.is_tested and not self.is_given and not is_text_name(self.name)
        if self.is_empty:
            return Const(False if is_flag and is_flag_name(self.name) else None)
        return Const(True if is_flag and is_flag_name(self.name) else self.text)

    def truth(self) -> bool:
        self.is_tested = True
        if self.form is None and NUMBER_NAMES.search(self.name) and not self.is_given:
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
            if kind not in TYPES:
                self.take.wish(Want.OPERAND, f"== {kind}", *same_as(self.take, self.path, model))
                return False
            self.become(kind)
        assert self.form
        return self.form.equals(other)

    def hash(self) -> int:
        """The line most often names the table in which it is looked up."""
        frame = self.take.user()
        self.is_hashed |= frame is not None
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
            kind = owner_of(name) if is_called else "object"
            if name in ("copy", "clear") and is_called:
                return lambda: self.value
            if kind != "object" and TYPES[kind] in self._excluded:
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
        if name.lstrip("r") in ARITHMETIC or name in ORDERS or name == "rshift":
            kind = kind_for(type(first))
            return "str" if self.is_given else kind if kind in TYPES else "int"
        return "str" if self.is_given and name in ("int", "float") else KINDS.get(name, "object")

    def has(self, key: Any, *, usually: bool) -> bool:
        path = f"{self.path}/{key!r}?"
        is_there = bool(self.take.pins.get(path, usually)) and not self.is_empty
        if not usually or self.take.catches(KeyError):
            filled: list[tuple[str, Pin]] = [(self.path, Kind())] if self.is_empty else []
            asker = self.take.user() or self.take.behind()
            self.take.wish(Want.SHAPE, f"has {key!r}", (path, not is_there), *filled, at=asker)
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
        options = flattened(classes)
        if self.form is None and object not in options and self._is_text_among(options):
            self.become("str")
        actual = self.cls or (self.form.python if self.form else object)
        Blank.latest = actual
        holds = any(is_subclass(actual, each) for each in options)
        if holds:
            others = (k for k in ("str", "int", "list") if not is_subclass(TYPES[k], classes))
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


def same_as(take: Take, path: str, value: object) -> list[tuple[str, Pin]]:
    """The pin for an enum member or another constant with a name, if there is one."""
    name = getattr(value, "_name_", None) if hasattr(type(value), "__members__") else None
    return (
        [(path, Kind(f"{class_key(type(value))}", is_real=True)), (f"{path}!", name)]
        if name
        else []
    )


def unpacked(take: Take) -> int:
    """How many names the caller is assigning from an iterable, if that is what it does."""
    frame = take.caller()
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return {"UNPACK_SEQUENCE": argument, "UNPACK_EX": argument + 1}.get(dis.opname[operation], 0)
