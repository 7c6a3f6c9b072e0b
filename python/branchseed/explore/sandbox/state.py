"""Notices when a test has changed the module's state, so that the next starts from a new fork."""

import collections
import operator
import sys
import types
from collections.abc import Collection
from typing import Any

from branchseed.explore import limits

_CONTAINERS = (dict, list, set, collections.deque, bytearray, types.MappingProxyType)
_CACHES = frozenset(("__builtins__", "__warningregistry__", "__annotations__", "_abc_impl"))


class Snapshot:
    """Shallow copies of the containers nearest to the module's namespace."""

    def __init__(self, module: types.ModuleType) -> None:
        self._package = module.__name__.partition(".")[0]
        self._copies: list[tuple[Collection[Any], int, tuple[object, ...]]] = []
        seen: set[int] = set()
        pending: collections.deque[tuple[object, int]] = collections.deque([(vars(module), 0)])
        while pending and len(self._copies) < limits.STATE_OBJECTS:
            value, depth = pending.popleft()
            if id(value) in seen or depth > limits.STATE_DEPTH:
                continue
            seen.add(id(value))
            pending.extend((part, depth + 1) for part in self._visit(value))

    def changed(self) -> bool:
        return any(
            len(view) != size or not all(map(operator.is_, view, items))
            for view, size, items in self._copies
        )

    def _visit(self, value: Any) -> list[object]:
        kind = type(value)
        if kind is types.FunctionType:
            return [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        if kind is tuple:
            return list(value[: limits.STATE_ITEMS])
        if issubclass(kind, type):
            return self._copy(vars(value)) if self._is_ours(value) else []
        if issubclass(kind, dict) or kind in _CONTAINERS:
            return self._copy(value)
        if kind.__module__.partition(".")[0] in sys.stdlib_module_names:
            return []
        try:
            return self._copy(object.__getattribute__(value, "__dict__"))
        except AttributeError:
            return []

    def _copy(self, container: Any) -> list[object]:
        view, parts = container, container
        if isinstance(container, dict | types.MappingProxyType):
            # A subclass's own methods are code under test, so they are passed by.
            mapping: Any = dict if isinstance(container, dict) else types.MappingProxyType
            view = mapping.values(container)
            parts = [
                value
                for key, value in mapping.items(container)
                if type(key) is not str or key not in _CACHES
            ]
        small = len(view) <= limits.STATE_ITEMS
        self._copies.append((view, len(view), tuple(view) if small else ()))
        return list(parts) if small or not self._copies[1:] else []

    def _is_ours(self, cls: type) -> bool:
        return str(cls.__module__).partition(".")[0] == self._package
