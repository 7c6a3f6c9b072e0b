"""copy."""

from enum import Enum
from typing import Any

from _evaluator import defines, identity, is_a, own_attributes, put_attribute, sort_of, unknown

_ATOMS = ("NoneType", "bool", "int", "float", "str", "bytes", "range", "type", "function")
_SHARED = (*_ATOMS, "external", "re.Pattern", "re.Match")
_HOOKS = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs_ex__")
_MAPPINGS = ("<OrderedDict>", "<defaultdict>")
_BUILT_IN = (int, float, str, bytes, bytearray, tuple, list, set, frozenset, dict, BaseException)


def _is_ordinary(value: Any) -> bool:
    """Whether it is an instance that takes no part in its own copying."""
    return sort_of(value).startswith("<") and not any(defines(value, hook) for hook in _HOOKS)


def _rebuilt(value: Any, part: Any, memo: dict[Any, Any]) -> Any:
    if not _is_ordinary(value):
        return unknown(value)
    kind = type(value)
    if defines(value, "_fields") and is_a(value, tuple):
        made = kind.__new__(kind, *[part(item) for item in value])
    elif sort_of(value) in _MAPPINGS:
        made = kind()
    elif is_a(value, _BUILT_IN) or defines(value, "__getnewargs__") or _is_hooked(value):
        return unknown(value)
    else:
        made = object.__new__(kind)
    memo[identity(value)] = made
    for name, item in own_attributes(value).items():
        put_attribute(made, name, part(item))
    if sort_of(value) in _MAPPINGS:
        for key, item in value.items():
            made[part(key)] = part(item)
    return made


def _is_hooked(value: Any) -> bool:
    """Whether copying would run methods of its class, on an instance that is still empty."""
    if defines(value, "__new__"):
        return sort_of(value) not in ("<date>", "<datetime>", "<time>", "<timedelta>", "<deque>")
    return defines(value, "__getattr__") or defines(value, "__getattribute__")


def copy(x: Any) -> Any:
    sort = sort_of(x)
    if sort in (*_SHARED, "tuple", "frozenset", "slice"):
        return x
    if type(x) in (dict, list, set, bytearray):
        return x.copy()
    if defines(x, "__copy__"):
        return x.__copy__()
    if sort == "<Counter>":
        return x.copy()
    return x if is_a(x, Enum) else _rebuilt(x, lambda item: item, {})


def _deep(x: Any, memo: dict[Any, Any]) -> Any:
    def part(item: Any) -> Any:
        return deepcopy(item, memo)

    kind = type(x)
    if kind is list:
        memo[identity(x)] = items = []
        for item in x:
            items.append(part(item))
        return items
    if kind is dict:
        memo[identity(x)] = entries = {}
        for key, item in x.items():
            entries[part(key)] = part(item)
        return entries
    if kind in (tuple, set, frozenset, bytearray):
        return kind([part(item) for item in x])
    if defines(x, "__deepcopy__"):
        return x.__deepcopy__(memo)
    if sort_of(x) == "<Counter>":
        return kind(part(dict(x)))
    return x if is_a(x, Enum) else _rebuilt(x, part, memo)


def deepcopy(x: Any, memo: Any = None) -> Any:
    if sort_of(x) in _SHARED:
        return x
    if memo is None:
        memo = {}
    key = identity(x)
    if key is None:
        return _deep(x, memo)
    if key not in memo:
        memo.setdefault(None, []).append(x)  # No later object may get its address.
        memo[key] = _deep(x, memo)
    return memo[key]
