"""Finds the module state that a test can set back by its name, so that it needs no new import."""

import operator
import re
import sys
import types
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from branchseed import _native
from branchseed.explore import limits
from branchseed.explore.conditions import Reset
from branchseed.explore.sandbox.checks import plain_source
from branchseed.explore.sandbox.spelling import is_name

_MUTABLE = (dict, list, set)
_CONTAINERS = frozenset(("dict", "list", "set", "deque", "defaultdict", "OrderedDict", "Counter"))
_GLOBAL = re.compile(r"(?m)^[ \t]+global (\w+(?:, \w+)*)\s*(?:#|$)")
_UNSHARED = 2  # The owner's reference, and that of the call which counts them.
_DEPTH = 2


@dataclass(frozen=True, slots=True)
class _Slot:
    owner: Any
    name: str
    value: Any
    copy: Any
    reset: Reset


class Resets:
    """The attributes that hold a short literal, in modules and in their classes and objects.

    Make it before anything else holds their values: a container with a second name is left out,
    since a new one under the first would part the two.
    """

    def __init__(self, modules: list[types.ModuleType]) -> None:
        self._modules = {module.__name__ for module in modules}
        self._seen: set[int] = set()
        named = (each for each in modules if _is_reached_by_name(each))
        self._slots = [slot for each in named for slot in self._within(each, each.__name__, 0)]

    def awaited(self, module: types.ModuleType, source: str) -> frozenset[Reset] | None:
        """For what other tests may change: its empty containers, context variables and globals.

        None if one of them has no reset.
        """
        names = {name for found in _GLOBAL.findall(source) for name in found.split(", ")}
        names.update(
            name
            for name, value in vars(module).items()
            if type(value).__name__ in _CONTAINERS and not value and name[:2] != "__"
        )
        variables = (n for n, value in vars(module).items() if type(value) is ContextVar)
        names.update(name for name in variables if f"{name}.set(" in source)
        found = frozenset(s.reset for s in self._slots if s.owner is module and s.name in names)
        return found if len(found) == len(names) <= limits.RESETS else None

    def restore(self) -> frozenset[Reset]:
        """Those that have changed, which are then as the import left them."""
        found = set()
        for slot in self._slots:
            is_kept = slot.copy is None or _is_same(slot.value, slot.copy)
            if not is_kept:
                slot.value.clear()
                (slot.value.extend if type(slot.value) is list else slot.value.update)(slot.copy)
            if not is_kept or vars(slot.owner).get(slot.name, self) is not slot.value:
                setattr(slot.owner, slot.name, slot.value)
                found.add(slot.reset)
        return frozenset(found)

    def _within(self, owner: Any, path: str, depth: int) -> Iterator[_Slot]:
        fields = vars(owner)
        for name in [each for each in fields if is_name(each) and not each.endswith("__")]:
            is_alone = sys.getrefcount(fields[name]) <= _UNSHARED
            value = fields[name]
            is_mutable = type(value) in _MUTABLE
            if (text := plain_source(value)) is not None:
                if _may_be_written(name, text) and (is_alone or not is_mutable):
                    copy = value.copy() if is_mutable else None
                    yield _Slot(owner, name, value, copy, Reset(f"{path}.{name}", text))
            elif depth < _DEPTH and id(value) not in self._seen and self._is_plain(value):
                self._seen.add(id(value))
                yield from self._within(value, f"{path}.{name}", depth + 1)

    def _is_plain(self, value: object) -> bool:
        """Whether it is a class or an object of the project's, whose fields are simply set."""
        kind: Any = type(value)
        cls = value if issubclass(kind, type) else kind
        is_simple = any(kind.__setattr__ is each.__setattr__ for each in (object, type))
        is_own = type.__getattribute__(cls, "__dict__").get("__module__") in self._modules
        return is_own and is_simple and bool(kind.__dictoffset__)


def _may_be_written(name: str, text: str) -> bool:
    """Any text but a plain word could be a path of this machine, or a secret."""
    texts = text.split("'")[1::2]
    is_plain = all(re.fullmatch(r"[A-Za-z_ -]{0,16}", each) for each in texts) and '"' not in text
    is_secret = any(texts) and _native.is_secret(name, "".join(texts))
    return len(text) <= limits.RESET_LENGTH and is_plain and not is_secret


def _is_same(now: Any, before: Any) -> bool:
    if type(now) is dict:
        now, before = [*now, *now.values()], [*before, *before.values()]
    return len(now) == len(before) and all(map(operator.is_, now, before))


def _is_reached_by_name(module: types.ModuleType) -> bool:
    """Not if its package has a function of the same name, which pytest would find instead."""
    package, _, name = module.__name__.rpartition(".")
    holder = sys.modules.get(package)
    if holder is None:
        return sys.modules.get(name) is module
    return vars(holder).get(name) is module and _is_reached_by_name(holder)
