"""A blank that has become an object: a real one of some class, or a mock with scripted results."""

import argparse
import contextlib
import enum
import functools
import inspect
import typing
from typing import Any

from branchseed.explore import limits
from branchseed.explore.sandbox.blanks.blank import cell_of, plain, shown
from branchseed.explore.sandbox.blanks.cell import Cell, Fixed, Form
from branchseed.explore.sandbox.blanks.kinds import is_instance, kind_for, kind_of_error
from branchseed.explore.sandbox.blanks.lines import UNKNOWN, stored
from branchseed.explore.sandbox.blanks.take import Endless, outwards
from branchseed.explore.sandbox.recipes import EXAMPLES
from branchseed.explore.sandbox.spelling import class_key, is_name
from branchseed.explore.wishes import EMPTY, Kind, Want
from branchseed.generation.cases import (
    ABSENT,
    Argument,
    Call,
    Code,
    Const,
    Display,
    Node,
    mock_of,
    needs_of,
    source,
)

_PROTOCOLS = {"contains": "bool", "len": "int", "enter": "object", "aenter": "object"}
_WITH_NO_RESULT = ("exit", "aexit", "setitem", "delitem")
_REPEATS = 2  # Then a link such as `parent`, or a call in a loop, gives None.
_GETTERS = ("get", "read", "load", "fetch", "find", "to", "as")
_SETTINGS = ("", "config", "option", "param", "setting", "value", "var")
_WITH_DEFAULT = 2  # Arguments of a look-up.


class Real(Form, kinds="real"):
    """The class is called with blanks. If that fails, a mock stands in."""

    def __new__(cls, cell: Cell, kind: str) -> Any:
        with contextlib.suppress(Exception):
            return Fixed(cell, *instance(cell, cell.cls))
        return Thing(cell, "object")


def instance(cell: Cell, cls: Any) -> tuple[Any, Any]:
    """How it will be spelt, and the value."""
    take, key = cell.take, class_key(cls)
    if cls in EXAMPLES:
        module, path, arguments = EXAMPLES[cls]
        value = getattr(__import__(module), path)(*arguments)
        maker = take.speller.dotted(module, path)
        given = tuple(Argument("", Const(each)) for each in arguments)
        return lambda: Call(maker.text, given, kind=key, needs=maker.needs), value
    name = take.speller.spell(cls)
    if name is None:
        raise TypeError(key)
    if issubclass(cls, enum.Enum):
        member = str(take.pins.get(f"{cell.path}!") or next(iter(cls.__members__)))
        return lambda: Code(f"{name.text}.{member}", name.needs, key), cls[member]
    required = [each for each in take.hints.constructor(cls) if each.required]
    cells = [cell.child(each.name, each.name, _plain_kind(each.hint.kind)) for each in required]
    if issubclass(cls, Exception) and not cells:
        cells = [cell.child("message", "message", "str", "failed")]
        own = (frame.f_code for frame in outwards(take.caller()))
        if cls is OSError and any(
            "errno" in c.co_names and take.is_own(c.co_filename) for c in own
        ):
            cells.insert(0, cell.child("number", "number", "int"))
    by_name = [each.passing == "keyword" for each in required] or [False] * len(cells)
    pairs = list(zip(cells, by_name, strict=True))
    value = cls(
        *(each.value for each, is_named in pairs if not is_named),
        **{each.path.rpartition("/")[2]: each.value for each, is_named in pairs if is_named},
    )

    def spelt() -> Node:
        given = (Argument(c.path.rpartition("/")[2], c.node(), is_named) for c, is_named in pairs)
        return Call(name.text, tuple(given), kind=key, needs=name.needs)

    return spelt, value


class Class(Form, kinds="type"):
    """One that the test defines. Pins give it a subclass, and it finds its attributes by use."""

    python = type

    def __init__(self, cell: Cell, kind: str) -> None:
        super().__init__(cell, kind)
        self._fields: dict[str, dict[str, Cell]] = {"Sample": {}}
        self.take.offer(Want.SHAPE, f"subclass {self.path}", (f"{self.path}!", True), at=None)
        if f"{self.path}!" in self.take.pins:
            self._fields["SubSample"] = {}

        def lacking(cls: type, name: str) -> Any:
            if name.startswith("_") or self.take.user() is None:
                raise AttributeError(name)
            own, step = self._fields[cls.__name__], f"{cls.__name__}/{name}"
            return (own.get(name) or own.setdefault(name, cell.child(step, name))).value

        maker = type("Open", (type,), {"__getattr__": lacking})
        cell.value = maker("Sample", (), {})
        self._subclasses = [maker(name, (cell.value,), {}) for name in list(self._fields)[1:]]

    def node(self) -> Node:
        needs: list[str] = []
        for name, fields in self._fields.items():
            values = {field: cell.node() for field, cell in fields.items()}
            body = "".join(f"\n    {field} = {source(v)}" for field, v in values.items()) or " pass"
            needs += *needs_of(values.values()), f"class {name}{'(Sample)' * bool(needs)}:{body}"
        return Code("Sample", tuple(needs), "type")


class Thing(Form, kinds="object callable"):
    def __init__(self, cell: Cell, kind: str) -> None:
        super().__init__(cell, kind)
        self.python = cell.cls or (type(plain) if kind == "callable" else object)
        self.fields: dict[str, Cell] = {}
        self.gives = cell.inner
        """The kind of its results."""
        self._stored: dict[str, Any] = {}
        self._absent: set[str] = set()
        self._results: list[Cell | None] = []
        self._failures: dict[int, Any] = {}
        self._answers: dict[str, tuple[str, Cell | None]] = {}
        self._keys: list[str | None] = []
        """For each call, the text that it has looked up, if that is all that it does."""
        self._is_awaited = False

    @property
    def is_used(self) -> bool:
        return bool(self._results or self.fields)

    @property
    def is_called(self) -> bool:
        return bool(self._results)

    def node(self) -> Node:
        fields = [(name, cell.node()) for name, cell in self.fields.items()]
        kinds = (type(cell.form) is Thing and cell.form.is_called for cell in self.fields.values())
        has_magic = any(name.startswith("__") and name != "__name__" for name in self.fields)
        is_data = self._absent or (fields and not any(kinds))
        is_data = is_data and not self.cell.is_hashed  # A namespace cannot be a key.
        is_options = self.cell.cls is argparse.Namespace
        if is_options or (is_data and not (self.is_called or has_magic or self.cell.cls)):
            home = ("argparse", "Namespace") if is_options else ("types", "SimpleNamespace")
            maker = self.take.speller.dotted(*home)
            given = tuple(Argument(name, value, keyword=True) for name, value in fields)
            return Call(maker.text, given, kind="namespace", needs=maker.needs)
        if self.cell.cls and (spec := self.take.speller.spell(self.cell.cls)):
            fields.insert(0, ("spec", spec))
        if self.cell.is_hashed:
            fields += ((name, ABSENT) for name in sorted(self._absent))
        cls = "AsyncMock" if self._is_awaited else "MagicMock" if has_magic else "Mock"
        return mock_of(fields + self._script(), cls)

    def truth(self) -> bool:
        self.take.wish(Want.SHAPE, f"no {self.cell.name}", (self.path, None))
        return not self.cell.is_empty

    def equals(self, other: Any) -> bool:
        return other is self.cell.value

    def known(self, name: str) -> Any:
        return self._stored.get(name, self.fields[name].value if name in self.fields else UNKNOWN)

    def has(self, name: str) -> bool:
        """For `hasattr`, and `getattr` with a default."""
        if name not in self.fields and name not in self._stored:
            is_declared = bool(self.cell.cls and hasattr(self.cell.cls, name))
            if not is_declared and (name in self._absent or not self.cell.has(name, usually=False)):
                self._absent.add(name)
                return False
        return True

    def attribute(self, name: str) -> Any:
        if (value := self.known(name)) is not UNKNOWN:
            return value
        is_special = name.startswith("__") and name.endswith("__") and name != "__name__"
        if name in self._absent or name in self._stored or is_special or not is_name(name):
            raise AttributeError(f"'{self.python.__name__}' object has no attribute '{name}'")
        if self.take.catches(AttributeError):
            self.take.wish(Want.SHAPE, f"no {name}", (f"{self.path}/{name!r}?", False))
        if self.take.pins.get(f"{self.path}/{name!r}?") is False:
            self._absent.add(name)
            return self.attribute(name)
        if self.path.split("/").count(name) >= _REPEATS:
            self.take.pins.setdefault(f"{self.path}/{name}", None)
        self.fields[name] = self.cell.child(name, name, self._declared(name))
        return self.fields[name].value

    def special(self, name: str, *arguments: Any) -> Any:
        if name == "setattr":
            self._stored[arguments[0]] = arguments[1]
            return None
        if name == "call":
            return self._call(*arguments)
        if name in ("lt", "le", "gt", "ge", "int", "index", "float") or name.endswith(_OPERATORS):
            self.take.fail(self.path, Kind("int"), TypeError(f"it has no __{name}__"))
        if name in ("aenter", "aexit"):
            return _ready(self._protocol(name, arguments))
        if name == "aiter":
            return _stream(self._protocol(name, arguments))
        result = self._protocol(name, arguments)
        return iter(result) if name == "iter" else len(result) if name == "len" else result

    def _protocol(self, name: str, arguments: tuple[Any, ...]) -> Any:
        if name in _WITH_NO_RESULT:
            return False
        special = f"__{name}__"
        if special not in self.fields:
            gives = "list" if name.endswith(("iter", "len")) else _PROTOCOLS.get(name, "")
            self.fields[special] = self.cell.child(special, self.cell.name, f"callable {gives}")
        method = self.fields[special].value
        return method(*arguments) if cell_of(method) else None

    def _call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """The same question gets the same answer, unless a loop keeps asking it."""
        take, frame = self.take, self.take.user()
        if len(self._results) > limits.REPLIES and not take.is_over:
            raise Endless
        place = f"{frame.f_code.co_name}:{frame.f_lineno}" if frame else ""
        turn = take.ordinal(f"{self.path} {place}")
        path = f"{self.path}/{place}#{turn}"
        is_lookup = 0 < len(arguments) <= _WITH_DEFAULT and not keywords
        is_lookup &= self.cell.name.partition("_")[0] in _GETTERS
        key = arguments[0] if is_lookup and type(arguments[0]) is str else None
        self._keys.append(key)
        question = repr([_glimpse(each) for each in (*arguments, *keywords.values())])
        line = take.line(frame)
        self._is_awaited |= self.cell.spelt_name in line.awaited
        for error in take.caught():
            take.wish(Want.SHAPE, f"raises {error}", (f"{path}!", Kind(kind_of_error(error))))
        for failing in (p for p in (f"{path}!", f"{self.path}!") if type(take.pins.get(p)) is Kind):
            holder = Cell(take, failing, "error", "")
            if type(holder.form) is Thing and holder.cls:
                self._failures[len(self._results)], error = instance(holder, holder.cls)
                self._results.append(None)
                raise error
        asked_at, cell = self._answers.get(question, (place, None))
        if asked_at == place and self.cell.spelt_name not in line.discarded:
            if turn >= _REPEATS + (question not in self._answers) * limits.BLANK_ITEMS:
                take.pins.setdefault(path, EMPTY)
            name = line.targets[0] if len(line.targets) == 1 else self._result_name(key)
            cell = Cell(take, path, name, self.gives, bounds=self.cell.bounds, like=cell)
            cell.note_identities()
            self._answers[question] = place, cell
        self._results.append(cell)
        result = cell.value if cell else None
        return _ready(result) if self._is_awaited else result

    def _result_name(self, key: str | None) -> str:
        verb, _, rest = self.cell.name.partition("_")
        if key and key.isidentifier() and rest.rpartition("_")[2] in _SETTINGS:
            return key
        return rest if verb in _GETTERS and rest else self.cell.name

    def _script(self) -> list[tuple[str, Node]]:
        if not self._results:
            return []
        given = [each.node() if each else None for each in self._results]
        for index, spelt in self._failures.items():
            given[index] = spelt()
        distinct = list(dict.fromkeys(each for each in given if each))
        if len(self._failures) == len(given) and len(distinct) == 1:
            return [("side_effect", distinct[0])]
        table = dict(zip(self._keys, given, strict=False))
        is_table = None not in table and list(map(table.get, self._keys)) == given and all(given)
        if is_table and len(distinct) > 1 and not self._failures:
            entries = (part for key, each in table.items() for part in (Const(key), each) if part)
            return [("side_effect", Call("get", (), Display("dict", tuple(entries)), "get"))]
        if len(distinct) > 1 or self._failures:
            return [("side_effect", Display("list", tuple(each or Const(None) for each in given)))]
        is_method = "/" in self.path and "#" not in self.path.rpartition("/")[2]
        return [("return_value", (*distinct, Const(None))[0])] if distinct or not is_method else []

    def _declared(self, name: str) -> str:
        """The kind of an attribute, if the class says."""
        cls = self.cell.cls
        member = stored(cls, name) if cls else UNKNOWN
        member = member.fget if is_instance(member, property) else member
        with contextlib.suppress(Exception):
            if inspect.isfunction(member):
                gives = _plain_kind(self.take.hints.returned(member).kind)
                is_property = is_instance(stored(cls, name), property)
                return gives if is_property else f"callable {gives}"
            if cls and name in (declared := _fields_of(cls)):
                return _plain_kind(kind_for(typing.get_origin(declared[name]) or declared[name]))
        return ""


_OPERATORS = ("add", "sub", "mul", "div", "mod", "pow", "and", "or", "shift", "neg", "abs", "round")


@functools.cache
def _fields_of(cls: type) -> dict[str, Any]:
    with contextlib.suppress(Exception):
        return typing.get_type_hints(cls)
    return {}


async def _ready(value: Any) -> Any:
    return value


async def _stream(items: Any) -> Any:
    for item in items:
        yield item


def _plain_kind(kind: str) -> str:
    return kind if kind in Form.by_kind else ""


def _glimpse(value: Any) -> str:
    if cell_of(value):
        return shown(value, repr) if type(plain(value)) is str else str(id(value))
    if type(value) in (list, tuple):
        return repr([_glimpse(each) for each in value])
    return (
        repr(value) if type(value) in (str, int, bool, bytes) or value is None else str(id(value))
    )
