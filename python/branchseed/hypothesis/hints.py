"""Whether a value is of an annotated type."""

import inspect
import sys
import typing
from collections import namedtuple
from collections.abc import Callable, Collection, Mapping
from types import MemberDescriptorType, NoneType, UnionType
from typing import Annotated, Any, Literal, Union

from branchseed.hypothesis import choices, records
from branchseed.hypothesis.inference import strategy_for

_ALSO_ACCEPTED: dict[object, tuple[type, ...]] = {float: (int,), complex: (int, float)}
_ABSENT = object()
_SLOTS = MemberDescriptorType, type(vars(namedtuple("Row", "item"))["item"])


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
        return choices.find(strategy_for(hint), value).choices is not None
    if origin is Annotated:
        return conforms(value, parts[0])
    for alias in ("__supertype__", "__value__"):  # NewType, and the `type` statement.
        if hasattr(hint, alias):
            return conforms(value, getattr(hint, alias))
    if records.is_typed_dict(origin or hint):
        return _fits_record(value, hint)
    kind = NoneType if hint is None else origin or hint
    try:
        if not isinstance(value, (kind, *_ALSO_ACCEPTED.get(kind, ()))):
            return False
    except TypeError:
        return True
    if type(value).__module__.partition(".")[0] not in sys.stdlib_module_names:
        own = hint if type(value) is kind else type(value)
        if not records.passes_validators(value) or not _attributes_conform(value, own):
            return False
    return not parts or kind is Callable or _items_conform(value, kind, parts)


def _attributes_conform(value: Any, hint: Any) -> bool:
    """An attribute that is only named like a parameter of `__init__` may hold something else."""
    kind = type(value)
    declared = {} if records.is_model(kind) else records.declared_types(hint)
    for name, wanted in (records.declared_types(hint, kind.__init__) | declared).items():
        held = inspect.getattr_static(value, name, _ABSENT)
        if isinstance(held, _SLOTS):
            held = getattr(value, name, _ABSENT)
        if held is _ABSENT or held is inspect.getattr_static(kind, name, _ABSENT):
            continue
        is_meant = name in declared or (isinstance(held, dict) and records.is_typed_dict(wanted))
        if is_meant and not conforms(held, wanted):
            return False
    return True


def _items_conform(value: Any, kind: Any, parts: tuple[Any, ...]) -> bool:
    if kind is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(conforms, value, parts))
    if isinstance(value, Mapping) and len(parts) == 2:
        return all(conforms(k, parts[0]) and conforms(v, parts[1]) for k, v in value.items())
    return not isinstance(value, Collection) or all(conforms(item, parts[0]) for item in value)


def _fits_record(value: Any, record: Any) -> bool:
    required, optional = records.keys_of(record)
    fields = required | optional
    if not isinstance(value, dict) or not required.keys() <= value.keys():
        return False
    return all(key in fields and conforms(item, fields[key]) for key, item in value.items())
