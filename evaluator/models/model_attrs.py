"""attrs, as dataclasses. An assignment to a field that converts or validates is not followed."""

from types import SimpleNamespace
from typing import Any

import attrs as real
from _evaluator import is_known, likely, record_fields, sort_of, to_dataclass, unsaid


def define(cls: Any = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda later: define(later, **options)
    made = to_dataclass(cls, strips_underscores=True, **options)
    if options.get("slots", True) and is_known(made):
        made.__slots__ = [name for name, _, _ in record_fields(made)]
    return likely(made)


def frozen(cls: Any = None, /, **options: Any) -> Any:
    return define(cls, frozen=True, **options)


def s(cls: Any = None, /, **options: Any) -> Any:
    older = {"auto_attribs": False, "slots": False, "order": options.get("eq", True)}
    return define(cls, **{**older, **options})


def _dataclass(cls: Any = None, /, **options: Any) -> Any:
    return s(cls, auto_attribs=True, **options)


mutable, attrs, dataclass = define, s, _dataclass


def Factory(factory: Any, takes_self: Any = False) -> Any:
    return real.field(factory=unsaid() if takes_self else factory)


def _validate(validator: Any, instance: Any, name: str, value: Any) -> None:
    if sort_of(validator) in ("list", "tuple"):
        for each in validator:
            _validate(each, instance, name, value)
    else:
        validator(instance, SimpleNamespace(name=name), value)
