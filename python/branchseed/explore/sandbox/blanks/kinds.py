"""What a name, a method, an operator or a class says about the kind of a blank."""

from __future__ import annotations

import builtins
import collections.abc as abc
import numbers
import os
import pathlib
import re
import sys
import types
from typing import Any

from branchseed.explore.sandbox.spelling import class_key

is_instance = builtins.isinstance  # The name itself is replaced during a run.
_TEXT_NAMES = re.compile(
    r"(^|_)(line|out|err|stdout|stderr|output|text|content|string|msg|message|name|path|url|uri"
    r"|word|version|prefix|suffix|filename|source|src|dest|pattern|s)$"
)
NUMBER_NAMES = re.compile(r"(^|_)(rc|returncode|errno|status_code|count|size|port|timeout|pid)$")
ZERO_NAMES = re.compile(r"(^|_)(rc|returncode|errno)$")
TYPES: dict[str, type] = {
    each.__name__: each for each in (str, int, float, bool, list, tuple, set, dict, bytes)
}
_ABSTRACT: dict[Any, str] = {
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), "dict"),
    **dict.fromkeys((abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection), "list"),
    **dict.fromkeys((abc.Set, abc.MutableSet), "set"),
    **dict.fromkeys((numbers.Number, numbers.Real, numbers.Integral), "int"),
    abc.Callable: "callable",
}
ARITHMETIC = frozenset(
    [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "and",
        "or",
        "xor",
        "lshift",
        "rshift",
    ]
)
ORDERS = frozenset(("lt", "le", "gt", "ge"))
KINDS = {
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


def owner_of(method: str) -> str:
    return next((kind for kind, names in _METHODS.items() if method in names), "object")


def kind_for(cls: type) -> str:
    """A kind of blank that is an instance of the class."""
    if cls is type:
        return "type"
    if cls is os.PathLike:
        return class_key(pathlib.Path)
    if cls.__module__ == "builtins" and cls.__name__ not in (*TYPES, "NoneType"):
        return f"builtins.{cls.__name__}"
    return _ABSTRACT.get(cls) or class_key(cls)


def kind_of_error(caught: type) -> str:
    """A test raises something more particular than what catches all."""
    return kind_for(RuntimeError if caught is Exception else caught)


def class_named(key: str) -> type | None:
    module = key
    path: list[str] = []
    while module and module not in sys.modules:
        module, _, name = module.rpartition(".")
        path.insert(0, name)
    value: Any = sys.modules.get(module)
    for name in path:
        value = getattr(value, name, None)
    return value if is_instance(value, type) else None


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAMES.search(name))


def is_flag_name(name: str) -> bool:
    """What is only ever tested may still have been passed on, so its name must say so."""
    return not re.search(r"(^|_)(dir|file|key|id|user|host|value|result|data|type|item)$", name)


def flattened(classes: Any) -> tuple[type, ...]:
    if type(classes) in (tuple, types.UnionType):
        return tuple(c for each in getattr(classes, "__args__", classes) for c in flattened(each))
    origin = getattr(classes, "__origin__", classes)
    return (origin,) if is_instance(origin, type) else ()


def is_subclass(cls: type, classes: Any) -> bool:
    try:
        return issubclass(cls, classes)
    except TypeError:  # A protocol with attributes.
        return cls is classes
