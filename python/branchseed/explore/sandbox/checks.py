"""Proposes assertions about a value. The writer keeps those that hold in every run."""

import dataclasses
import enum
import math
import re
import types
from collections.abc import Iterable
from typing import Any

from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Check
from branchseed.explore.sandbox.spelling import SCALARS, Speller, is_name, is_standard
from branchseed.generation.cases import display_source, literal

ADDRESS = re.compile(r"\bat 0x[0-9a-fA-F]+")
_EXACT, _ORDERLESS, _SHAPE, _TYPE = range(4)


class Checker:
    def __init__(self, speller: Speller, local_texts: Iterable[str]) -> None:
        self._speller = speller
        self._local_texts = [each for each in local_texts if each not in ("/", "/usr")]

    def checks(self, name: str, value: Any) -> list[Check]:
        found = [self._type(name, value, _TYPE)]
        if exact := self._exact(name, value):
            found.append(exact)
        elif isinstance(value, list | tuple) and not hasattr(value, "_fields"):
            found += self._length(name, value, _EXACT)
            for index, item in enumerate(value[:2]):
                part = f"{name}[{index}]"
                found.append(self._exact(part, item) or self._type(part, item, _EXACT))
        elif type(value) not in (*SCALARS, dict, set, frozenset):
            found += [self._type(name, value, _EXACT), *self._state(name, value)]
        if type(value) is list and {type(item) for item in value} == {str}:
            found += self._equal("sorted", name, sorted(value), _ORDERLESS)
        return found + self._length(name, value, _SHAPE)

    def fields(self, name: str, value: Any) -> list[Check]:
        found = (self._exact(f"{name}.{field}", item) for field, item in public_fields(value))
        return [check for check in found if check]

    def _exact(self, name: str, value: Any) -> Check | None:
        if value is None or type(value) is bool or value is NotImplemented:
            return Check(f"{name} is {value}")
        if type(value) is float and math.isnan(value):
            isnan = self._speller.dotted("math", "isnan")
            return Check(f"{isnan.text}({name})", isnan.needs)
        if isinstance(value, enum.Enum) and is_name(value.name):
            owner = self._speller.spell(type(value))
            return Check(f"{name} is {owner.text}.{value.name}", owner.needs) if owner else None
        text = self._literal(value)
        return Check(f"{name} == {text}") if text else None

    def _state(self, name: str, value: Any) -> list[Check]:
        """Plain attributes come first, since reading them runs none of the code under test."""
        telling = sorted(self.fields(name, value), key=lambda check: check.text.endswith(" None"))
        if telling:
            return telling[: limits.ASSERTED_ATTRIBUTES]
        if is_standard(type(value)) and callable(value):
            return []
        for function in (str, repr):
            method = f"__{function.__name__}__"
            if getattr(type(value), method) is not getattr(object, method):
                try:
                    return self._equal(function.__name__, name, function(value), _EXACT)
                except Exception:
                    continue
        return []

    def _length(self, name: str, value: Any, tier: int) -> list[Check]:
        sized = type(value) in (str, bytes, list, tuple, dict, set, frozenset)
        if not sized or (type(value) is str and not self.is_stable(value)):
            return []
        return self._equal("len", name, len(value), tier)

    def _equal(self, function: str, name: str, expected: object, tier: int) -> list[Check]:
        call, text = self._speller.built_in(function), self._literal(expected)
        return [Check(f"{call.text}({name}) == {text}", call.needs, tier)] if text else []

    def _type(self, name: str, value: object, tier: int) -> Check:
        cls = self._speller.spell(type(value))
        if cls is None:
            call = self._speller.built_in("type")
            text = f"{call.text}({name}).__name__ == {type(value).__name__!r}"
            return Check(text, call.needs, tier)
        call = self._speller.built_in("isinstance")
        return Check(f"{call.text}({name}, {cls.text})", call.needs + cls.needs, tier)

    def _literal(self, value: object) -> str | None:
        text = plain_source(value)
        return (
            text if text and len(text) <= limits.LITERAL_LENGTH and self.is_stable(text) else None
        )

    def is_stable(self, text: str) -> bool:
        return not self.is_local(text) and not ADDRESS.search(text)

    def is_local(self, text: str) -> bool:
        return any(each in text for each in self._local_texts)


def plain_source(value: Any, depth: int = 0) -> str | None:
    """Source that is equal to the value, if it is small and of built-in types alone."""
    kind = type(value)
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


def public_fields(value: Any) -> list[tuple[str, object]]:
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
    return [(name, item) for name, item in fields.items() if is_name(name) and name[0] != "_"]
