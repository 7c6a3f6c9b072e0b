"""Whether a value is of an annotated type."""

import typing
from collections.abc import Callable, Collection, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union

from hypothesis import strategies as st

from branchseed.hypothesis import choices

_ALSO_ACCEPTED: dict[object, tuple[type, ...]] = {float: (int,), complex: (int, float)}


def conforms(value: Any, hint: Any) -> bool:
    """What cannot be checked, such as a type variable or a protocol, passes."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (Union, UnionType):
        return any(conforms(value, part) for part in parts)
    if origin is Literal:
        return any(type(value) is type(part) and value == part for part in parts)
    # Constraints and registered strategies are the user's own, so the value must be seen in them.
    has_constraints = origin is Annotated and not all(isinstance(p, str) for p in parts[1:])
    if has_constraints or choices.is_registered(hint):
        return choices.find(st.from_type(hint), value).choices is not None
    if origin is Annotated:
        return conforms(value, parts[0])
    for alias in ("__supertype__", "__value__"):  # NewType, and the `type` statement.
        if hasattr(hint, alias):
            return conforms(value, getattr(hint, alias))
    if typing.is_typeddict(hint):
        return _fits_record(value, hint)
    kind = NoneType if hint is None else origin or hint
    try:
        if not isinstance(value, (kind, *_ALSO_ACCEPTED.get(kind, ()))):
            return False
    except TypeError:
        return True
    return not parts or kind is Callable or _items_conform(value, kind, parts)


def _items_conform(value: Any, kind: Any, parts: tuple[Any, ...]) -> bool:
    if kind is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(conforms, value, parts))
    if isinstance(value, Mapping) and len(parts) == 2:
        return all(conforms(k, parts[0]) and conforms(v, parts[1]) for k, v in value.items())
    return not isinstance(value, Collection) or all(conforms(item, parts[0]) for item in value)


def _fits_record(value: Any, record: Any) -> bool:
    if not isinstance(value, dict) or not record.__required_keys__ <= value.keys():
        return False
    fields = typing.get_type_hints(record)
    return all(key in fields and conforms(item, fields[key]) for key, item in value.items())
