"""copy."""

from typing import Any

from _evaluator import own_attributes, put_attribute, unknown

_ATOMS = (type(None), bool, int, float, str, bytes, frozenset, range, type)


def _same(value: Any) -> Any:
    return value


def _copied(value: Any, part: Any) -> Any:
    kind = type(value)
    if kind in _ATOMS or callable(value):
        return value
    if kind is dict:
        return {key: part(item) for key, item in value.items()}
    if kind in (list, tuple, set):
        return kind([part(item) for item in value])
    if isinstance(value, (*_ATOMS, dict, list, tuple, set)) or hasattr(kind, "__getstate__"):
        return unknown(value)
    made = object.__new__(kind)
    for name, item in own_attributes(value).items():
        put_attribute(made, name, part(item))
    return made


def copy(x: Any) -> Any:
    if type(x) in (dict, list, set):
        return x.copy()
    return x.__copy__() if hasattr(x, "__copy__") else _copied(x, _same)


def deepcopy(x: Any, memo: Any = None) -> Any:
    return x.__deepcopy__({}) if hasattr(x, "__deepcopy__") else _copied(x, deepcopy)
