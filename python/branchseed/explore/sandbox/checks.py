"""Proposes assertions about a value. The writer keeps those that hold in every run."""

import ast
import collections
import contextlib
import dataclasses
import enum
import inspect
import io
import logging
import math
import os
import pathlib
import re
import types
from collections.abc import Iterable, Mapping, Sized
from typing import Any
from unittest import mock

from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Check
from branchseed.explore.sandbox.spelling import SCALARS, Speller, is_name, is_standard
from branchseed.generation.cases import Code, display_source, literal

# What a process hands out, and so depends on the tests that have run before.
ADDRESS = re.compile(
    r"(?:\bat|@) 0x[0-9a-fA-F]+|<\w*Mock\b|\bid=\\?'\d{6}"
    r"|(?:\bDummy|Executor|Process|\bTask|\bThread|Worker)-\d"
)
_DULL = re.compile(r" (None|False|''|\[\]|\{\}|\(\)|set\(\)|0)$")
_REMEMBERING = re.compile("(?i)cache|memo|lazy|reify")
_DEPTH = 2
_FEW = 3  # The keys of a larger dict are not listed.
_OUTCOMES = (("click.testing", "Result"), ("typer.testing", "Result"))
_LISTED = ("deque", "dict_items", "dict_keys", "dict_values")
_TABLES = collections.Counter, collections.OrderedDict, collections.defaultdict
_EXACT, _ORDERLESS, _SHAPE, _TYPE = range(4)


class Checker:
    def __init__(
        self, speller: Speller, local_texts: Iterable[str], versions: Iterable[str] = ()
    ) -> None:
        self.named: dict[str, object] = {}
        """The objects of the case that is running."""
        self._speller = speller
        self._versions = list(versions)
        self._local_texts = [each for each in local_texts if each not in ("/", "/usr")]

    def checks(self, name: str, value: Any) -> list[Check]:
        found = [self._type(name, value, _TYPE)]
        if _is_table(value) and (parts := self._parts(name, value, 0)):
            found += parts
        elif (
            exact := self._exact(name, value)
            or self._identical(name, value)
            or self._rebuilt(name, value)
        ):
            found.append(exact)
        elif type(value) in SCALARS:
            found += self._start(name, value)
        elif type(value) in _TABLES and (text := self.literal(dict(value))):
            found.append(Check(f"{name} == {text}"))
        else:
            parts = self._parts(name, value, 0) + self._properties(name, value)
            is_builtin = type(value) in (list, tuple, dict, set, frozenset)
            is_builtin |= (type(value).__module__, type(value).__name__) in _OUTCOMES
            found += [self._type(name, value, _EXACT)] * (not is_builtin)
            told = self._text(name, value) + parts or self._shown(name, value)
            found += told or self._parts(name, value, 0, private=True)
        if type(value) is list and {type(item) for item in value} == {str}:
            found += self._equal("sorted", name, sorted(value), _ORDERLESS)
        if type(value) is dict and len(value) <= limits.ASSERTED_ATTRIBUTES:
            found += self._equal("set", name, set(value), _ORDERLESS) if value else ()
        return found + self._length(name, value, _SHAPE)

    def state(self, name: str, value: Any) -> list[Check]:
        """All that can be said of it, private fields included."""
        if _is_table(value) and (parts := self._parts(name, value, 0)):
            return parts
        if exact := self._exact(name, value):
            return [exact]
        return self._text(name, value) + self._parts(name, value, 0, private=True)

    def _parts(self, name: str, value: Any, depth: int, *, private: bool = False) -> list[Check]:
        """Those that say most come first."""
        kind = type(value)
        found: list[Check] = []
        if (kind.__module__, kind.__name__) == ("numpy", "ndarray"):
            return list(filter(None, [self._exact(f"{name}.tolist()", value.tolist())]))
        if (kind.__module__, kind.__name__) in _OUTCOMES:
            parts = [(f"{name}.{each}", getattr(value, each)) for each in ("exit_code", "output")]
        elif issubclass(kind, dict):
            if 0 < dict.__len__(value) <= _FEW:
                found += self._equal("set", name, set(dict.keys(value)), _EXACT)
            found += (
                () if found or dict.__len__(value) > _FEW else self._length(name, value, _EXACT)
            )
            keys = ((self.literal(key), item) for key, item in dict.items(value))
            parts = [(f"{name}[{key}]", item) for key, item in keys if key][: limits.PROPOSED_PARTS]
            fields = [] if is_standard(kind) else public_fields(value, private=private)
            parts += ((f"{name}.{field}", item) for field, item in fields)
        elif issubclass(kind, list | tuple) and not hasattr(kind, "_fields"):
            found += self._length(name, value, _EXACT) if kind is list else ()
            items = (list if issubclass(kind, list) else tuple).__iter__(value)
            parts = [(f"{name}[{i}]", item) for i, item in zip(range(3), items, strict=False)]
        elif kind is re.Match:
            parts = [(f"{name}.group()", value.group())]
        elif kind in (io.StringIO, io.BytesIO):
            way, held = ("closed", True) if value.closed else ("getvalue()", value.getvalue())
            parts = [(f"{name}.{way}", held)]
        elif issubclass(kind, mock.NonCallableMock | logging.Logger):
            parts = []
        else:
            fields = public_fields(value, private=private and not is_standard(kind))
            parts = [(f"{name}.{field}", item) for field, item in fields]
        inner = []
        for part, item in parts:
            if (
                depth < _DEPTH
                and _is_table(item)
                and (entries := self._parts(part, item, depth + 1))
            ):
                inner += entries
            elif exact := self._exact(part, item) or self._identical(part, item):
                found.append(exact)
            elif _is_value(item) and (equal := self._rebuilt(part, item)):
                found.append(equal)
            elif type(item) in SCALARS:
                inner += self._start(part, item)
            elif depth < _DEPTH and _holds_data(item) and len(inner) < limits.PROPOSED_PARTS:
                deeper = self._parts(part, item, depth + 1) or self._shown(part, item)
                is_item = part.endswith("]") and not (deeper and is_standard(type(item)))
                is_made = part.startswith("result") and deeper and not is_standard(type(item))
                inner += [self._type(part, item, _EXACT)] * bool(is_item or is_made) + deeper
        return (found + inner)[: limits.PROPOSED_PARTS]

    def _identical(self, name: str, value: Any) -> Check | None:
        """Where it is a sentinel, one of the case's objects, or a list or a tuple of those."""
        names = {id(each): own for own, each in self.named.items() if plain_source(each) is None}
        if id(value) in names:
            return Check(f"{name} is {names[id(value)]}")
        if type(value) in (list, tuple) and value and all(id(each) in names for each in value):
            items = [names[id(each)] for each in value]
            return Check(f"{name} == {display_source(type(value).__name__, items)}")
        if (own := self._speller.name_of(value)) and _is_sentinel(value):
            return Check(f"{name} is {own}")
        return None

    def _rebuilt(self, name: str, value: Any) -> Check | None:
        """Where its `repr` is a call of its class that makes an equal one."""
        kind: Any = type(value)
        is_plain = kind.__eq__ is object.__eq__ or kind.__module__ == "builtins"
        if is_plain or issubclass(kind, mock.NonCallableMock):
            return None
        with contextlib.suppress(Exception):
            cls, text = self._speller.spell(kind), repr(value)
            call: Any = ast.parse(text, mode="eval").body
            given = [ast.literal_eval(each) for each in call.args]
            named = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
            text = re.sub(r"^Decimal\('(-?\d+)'\)$", r"Decimal(\1)", text)
            is_fit = cls and self.literal(text) and self.literal([given, named])
            if cls and is_fit and (kind(*given, **named) == value) is True:
                return Check(f"{name} == {cls.text}({text.partition('(')[2]}", cls.needs)
        return None

    def _text(self, name: str, value: Any) -> list[Check]:
        """Of an object of the project's that has a `__str__`."""
        own = inspect.getattr_static(type(value), "__str__", None)
        is_own = type(own) is types.FunctionType and not is_standard(type(value))
        return self._shown(name, value) if is_own else []

    def _properties(self, name: str, value: Any) -> list[Check]:
        found = []
        kind = type(value)
        is_foreign = is_standard(kind) or (kind.__module__, kind.__name__) in _OUTCOMES
        for field, member in (pair for cls in type(value).__mro__ for pair in vars(cls).items()):
            if type(member) is property and field[0] != "_" and not is_foreign:
                with contextlib.suppress(Exception), _without_mocks():
                    found.append(self._exact(f"{name}.{field}", getattr(value, field)))
        return list(dict.fromkeys(filter(None, found)))

    def _start(self, name: str, value: Any) -> list[Check]:
        """Of a text that is too long to be spelt, or that shows an address."""
        if type(value) is str and len(parts := ADDRESS.split(value)) > 1:
            # Python's own words for an object inside it are not the project's.
            ends = re.sub(r"(?s)(?<=.)<.*", "", parts[0]), parts[-1].partition(">")[2]
            told = zip(("startswith", "endswith"), ends, strict=True)
            texts = ((way, self.literal(end)) for way, end in told if re.search(r"\w\w", end))
            return [Check(f"{name}.{way}({text})") for way, text in texts if text]
        text = value.decode("latin-1") if type(value) is bytes else value
        length = len(self.cut(text, limits.MESSAGE_LENGTH)) if type(text) is str else 0
        start = self.literal(value[:length]) if length else None
        return (
            [Check(f"{name}.startswith({start})"), *self._length(name, value, 0)] if start else []
        )

    def _exact(self, name: str, value: Any) -> Check | None:
        if value is None or type(value) is bool or value is NotImplemented:
            return Check(f"{name} is {value}")
        if type(value) is float and math.isnan(value):
            isnan = self._speller.dotted("math", "isnan")
            return Check(f"{isnan.text}({name})", isnan.needs)
        if isinstance(value, enum.Enum) and is_name(value.name):
            owner = self._speller.spell(type(value))
            return Check(f"{name} is {owner.text}.{value.name}", owner.needs) if owner else None
        if type(value).__name__ in _LISTED and is_standard(type(value)):
            return next(iter(self._equal("list", name, list(value), _EXACT)), None)
        if path := self._own_path(value):
            return Check(f"{name} == {path.text}", path.needs)
        text = self.literal(value)
        if text and _is_rounded(value):
            text = f"pytest.approx({text})"
        if text is None and issubclass(type(value), type) and (cls := self._speller.spell(value)):
            return Check(f"{name} is {cls.text}", cls.needs)
        return Check(f"{name} == {text}") if text else None

    def _own_path(self, value: Any) -> Code | None:
        """For one in the test's own folder or home, which are elsewhere in each run."""
        is_path = issubclass(type(value), pathlib.Path)
        text = str(value) if is_path or type(value) is str else ""
        if not text.startswith("/") or self.is_stable(text):
            return None
        for start, mark in ((os.getcwd(), ""), (os.path.expanduser("~"), "~/")):
            rest = text.removeprefix(f"{start}/")
            if rest != text and (spelt := self.literal(mark + rest)):
                if is_path:
                    maker = self._speller.dotted("pathlib", "Path")
                    call = f"{maker.text}({spelt}).{'expanduser' if mark else 'absolute'}()"
                else:
                    maker = self._speller.dotted("os", "path")
                    call = f"{maker.text}.{'expanduser' if mark else 'abspath'}({spelt})"
                return Code(call, maker.needs)
        return None

    def _shown(self, name: str, value: Any) -> list[Check]:
        is_opaque = issubclass(type(value), mock.NonCallableMock | logging.Logger)
        if type(value) in (list, tuple, dict) or is_opaque:
            return []
        if (entries := _entries_of(value)) is not None:
            return self._equal("dict", name, entries, _EXACT) or self._parts(name, entries, 0)
        if is_standard(type(value)) and callable(value):
            own = getattr(value, "__name__", "<")
            return [Check(f"{name}.__name__ == {own!r}")] * is_name(own)
        for function in (str, repr):
            method = f"__{function.__name__}__"
            if getattr(type(value), method) is not getattr(object, method):
                with contextlib.suppress(Exception), _without_mocks():
                    return self._equal(function.__name__, name, function(value), _EXACT)
        return []

    def _length(self, name: str, value: Any, tier: int) -> list[Check]:
        sized = type(value) in (str, bytes, list, tuple, dict, set, frozenset)
        if not sized or (type(value) is str and not self.is_stable(value)):
            return []
        return self._equal("len", name, len(value), tier)

    def _equal(self, function: str, name: str, expected: object, tier: int) -> list[Check]:
        call, text = self._speller.built_in(function), self.literal(expected)
        return [Check(f"{call.text}({name}) == {text}", call.needs, tier)] if text else []

    def _type(self, name: str, value: object, tier: int) -> Check:
        cls = self._speller.spell(type(value))
        if cls is None:
            call = self._speller.built_in("type")
            text = f"{call.text}({name}).__name__ == {type(value).__name__!r}"
            return Check(text, call.needs, tier)
        call = self._speller.built_in("isinstance")
        return Check(f"{call.text}({name}, {cls.text})", call.needs + cls.needs, tier)

    def literal(self, value: object) -> str | None:
        text = plain_source(value)
        return (
            text if text and len(text) <= limits.LITERAL_LENGTH and self.is_stable(text) else None
        )

    def cut(self, text: str, length: int) -> str:
        """Its start, which ends before a local text and not in it: half of one passes as stable."""
        across = (
            text.find(each, max(length - len(each) + 1, 0), length + len(each) - 1)
            for each in (*self._local_texts, *self._versions)
        )
        first = min((place for place in across if place >= 0), default=length)
        return text[:length] if first == length else self.cut(text, first)

    def stable_start(self, text: str, length: int) -> str:
        """Its first words, as far as they hold on any machine and day."""
        while not self.is_stable(start := self.cut(text, length)) or (
            start and text[len(start) : len(start) + 1].strip()
        ):
            length = max(start.rfind(" "), 0)
        return start

    def is_stable(self, text: str) -> bool:
        is_dated = any(each in text for each in self._versions)
        return not is_dated and not self.is_local(text) and not ADDRESS.search(text)

    def is_local(self, text: str) -> bool:
        return any(each in text for each in self._local_texts)


def is_dull(check: Check) -> bool:
    """Whether it expects what a field most often holds before anything has happened."""
    return bool(_DULL.search(check.text))


def _without_mocks() -> contextlib.AbstractContextManager[object]:
    """A look at an object must not add to a mock's calls, or use up its replies."""
    return mock.patch.object(mock.CallableMixin, "__call__", None)


def _entries_of(value: Any) -> dict[Any, Any] | None:
    """Of a small mapping of any class."""
    with contextlib.suppress(Exception):
        if issubclass(type(value), Mapping) and len(value) <= limits.ITEMS:
            return dict(value)
    return None


def _holds_data(value: Any) -> bool:
    return not callable(value) or (not is_standard(type(value)) and bool(public_fields(value)))


def _is_sentinel(value: Any) -> bool:
    kind = type(value)
    is_plain = kind is object or not (is_standard(kind) or callable(value))
    return is_plain and not public_fields(value, private=True) and not issubclass(kind, Sized)


def _is_value(value: Any) -> bool:
    """A namespace is told field by field, so that a change to one is no change to the others."""
    return is_standard(type(value)) and not type(value).__name__.endswith("Namespace")


def _is_table(value: Any) -> bool:
    """Most of a long one is beside any one test's point."""
    is_long = type(value) is dict and len(value) > limits.ASSERTED_ATTRIBUTES
    return is_long and all(type(key) is str for key in value)


def _is_rounded(value: Any) -> bool:
    """Whether it is a float that another platform may round differently, or numbers with one."""
    items = (
        value.values()
        if type(value) is dict
        else value
        if type(value) in (list, tuple)
        else [value]
    )
    floats = [each for each in items if type(each) is float]
    is_flat = all(type(each) in (int, float) for each in items)
    return is_flat and any(math.isfinite(each) and not each.is_integer() for each in floats)


def plain_source(value: Any, depth: int = 0) -> str | None:
    """Source that is equal to the value, if it is small and of built-in types alone."""
    kind: type = dict if depth and type(value) in _TABLES else type(value)
    if kind in (float, complex) and value != value:
        return None
    if kind in (str, bytes) and len(value) > limits.TEXT_LENGTH:
        return None
    if kind in SCALARS:
        return literal(value)
    if kind not in (list, tuple, set, frozenset, dict):
        return None
    if depth > limits.NESTING or len(value) > limits.LITERAL_LENGTH // 3:
        return None
    parts = [part for pair in value.items() for part in pair] if kind is dict else value
    items = [plain_source(part, depth + 1) or "" for part in parts]
    if not all(items) or (depth and kind is frozenset):
        return None
    if kind in (set, frozenset):
        return display_source("set", sorted(items))
    return display_source(kind.__name__, items)


def public_fields(value: Any, *, private: bool = False) -> list[tuple[str, object]]:
    """Stored attributes only: no property and no `__getattr__` runs."""
    kind = type(value)
    if issubclass(kind, type | types.ModuleType | types.FunctionType):
        return []
    try:
        fields = dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        fields = {}
    if issubclass(kind, tuple):
        fields |= zip(getattr(kind, "_fields", ()), tuple.__iter__(value), strict=False)
    elif dataclasses.is_dataclass(kind) or hasattr(kind, "__slots__"):
        for base in kind.__mro__:
            for name, slot in vars(base).items():
                if type(slot) is types.MemberDescriptorType:
                    try:
                        fields[name] = slot.__get__(value)
                    except AttributeError:
                        continue
    hidden = "__" if private else "_"
    shown = ((n, item) for n, item in fields.items() if is_name(n) and not n.startswith(hidden))
    return [(name, item) for name, item in shown if not _is_remembered(kind, name)]


def _is_remembered(kind: type, name: str) -> bool:
    """Whether the field only keeps what a property has worked out."""
    member = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
    return bool(_REMEMBERING.search(type(member).__name__)) and hasattr(type(member), "__get__")
