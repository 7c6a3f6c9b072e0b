"""Notices when a case has changed what modules hold: the project's own, or another library's."""

import array
import builtins
import collections
import contextlib
import contextvars
import gc
import importlib
import io
import logging
import operator
import random
import re
import sqlite3
import sys
import threading
import types
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from branchseed.explore import limits
from branchseed.explore.sandbox.spelling import is_standard

_CACHES = frozenset(("__builtins__", "__annotations__", "__loader__", "__spec__", "_abc_impl"))
_ANNOTATIONS = vars(type)["__annotations__"]
_SANDBOX = "branchseed.explore."
# These describe a model's fields, and cache what they work out.
_SCHEMAS = ("django.db.models.fields", "django.db.models.manager", "django.db.models.options")
_WITH_EFFECTS = frozenset(("antigravity", "this"))
_WARNED = "__warningregistry__"
_SIZED = (dict, list, set, collections.deque)
_FIXED: tuple[type, ...] = (tuple, frozenset, types.MethodType, classmethod, staticmethod, property)
_FIXED += (types.MappingProxyType, types.BuiltinFunctionType, types.MethodWrapperType)
_PASSED_BY: tuple[type, ...] = (types.CodeType, logging.Logger, logging.Handler)
_PASSED_BY += (types.GetSetDescriptorType, types.MemberDescriptorType, threading.Thread)
_PASSED_BY += (weakref.WeakKeyDictionary,)  # Its entries are notes on objects, and go with them.
_SCALARS = frozenset((types.NoneType, bool, int, float, complex, str, bytes))
# Python changes these by itself, or a written test puts them back.
_EXEMPT = {
    "inspect": "modulesbyfile",
    "linecache": "cache",
    "sys": "argv displayhook excepthook lazy_modules meta_path modules path path_hooks "
    "path_importer_cache stderr stdin stdout",
    "tempfile": "tempdir",
    "time": "altzone daylight timezone tzname",
    "warnings": "filters onceregistry",
}


def _position(iterator: Any) -> object:
    frame = getattr(iterator, "gi_frame", None)
    if frame:
        return frame.f_lasti
    parts = iterator.__reduce__()[1:]
    flat = (x for part in parts for x in (part if type(part) is tuple else (part,)))
    return [each for each in flat if type(each) in _SCALARS]


def _database(connection: sqlite3.Connection) -> object:
    version = connection.execute("pragma schema_version").fetchone()[0]
    return version, connection.total_changes, connection.in_transaction


def _held_by_thread(local: threading.local) -> object:
    """An empty container is what the next use would make anyway."""
    fields = vars(local).items()
    return [(name, id(each)) for name, each in fields if type(each) not in _SIZED or each]


# How to read state that is held in C, where the collector does not see it.
_PROBES: tuple[tuple[Any, Callable[[Any], object]], ...] = (
    (random.Random, random.Random.getstate),
    (bytearray | array.array, bytes),
    (io.StringIO | io.BytesIO, lambda stream: (stream.tell(), stream.getvalue())),
    (io.IOBase, lambda stream: stream.tell()),
    (sqlite3.Connection, _database),
    (contextvars.ContextVar, lambda variable: id(variable.get(None))),
    (type(threading.Lock()), repr),
    (type(threading.RLock()), repr),
)


def _probe_for(kind: type) -> Callable[[Any], object] | None:
    for wanted, probe in _PROBES:
        if issubclass(kind, wanted):
            return probe
    if kind.__module__ in ("builtins", "itertools") and hasattr(kind, "__next__"):
        return repr if kind.__name__ in ("count", "repeat") else _position
    if (kind.__module__, kind.__name__) == ("numpy", "ndarray"):
        return lambda values: hash(values.tobytes())
    return None


def _read(probe: Callable[[Any], object], value: object) -> object:
    try:
        return probe(value)
    except Exception as error:
        return type(error)


class _Referents:
    """What some objects refer to. The old values stay alive, so no address is used twice."""

    def __init__(self, objects: list[object]) -> None:
        self._objects = objects
        self._before = gc.get_referents(*objects)

    def changed(self) -> bool:
        now = gc.get_referents(*self._objects)
        return len(now) != len(self._before) or not all(map(operator.is_, now, self._before))


class OwnState:
    """All that the project's modules reach. Unless `thorough`, only what is nearest the first."""

    def __init__(self, modules: list[types.ModuleType], *, thorough: bool) -> None:
        self._names = {module.__name__ for module in modules}
        self._thorough = thorough
        self._sizes: list[tuple[Callable[[Any], object], object, object]] = []
        self._classes: dict[int, type] = {}
        """By the address of their namespaces."""
        watched: list[object] = []
        for module in modules:
            vars(module).setdefault(_WARNED, {})
        foreign = (each for each in list(sys.modules.values()) if each not in modules)
        seen = {id(getattr(each, "__dict__", None)) for each in foreign}
        seen |= {id(sys.modules), id(sys.stdin), id(sys.stdout), id(sys.stderr)}
        seen.add(id(getattr(random.seed, "__self__", None)))  # Each case seeds it.
        pending = collections.deque[object](modules if thorough else modules[:1])
        most = limits.STATE_OBJECTS_CHECKED if thorough else limits.STATE_OBJECTS
        while pending and len(watched) < most:
            value = pending.popleft()
            if type(value) not in _SCALARS and id(value) not in seen:
                seen.add(id(value))
                pending.extend(self._visit(value, watched))
        self._referents = _Referents(watched)
        plain: list[Any] = [] if thorough else [e for e in watched if type(e) in (dict, list, set)]
        self._copies = [(each, each.copy(), _Referents([each])) for each in plain]

    def restore(self) -> bool:
        """Whether all that it watches is as before. Only plain containers are put back."""
        with contextlib.suppress(Exception):  # A key's hash is the user's code.
            for value, copy, referents in self._copies:
                if referents.changed():
                    self._put_back(value, copy)
        return not self.changed()

    def changed(self) -> bool:
        return self._referents.changed() or any(
            _read(probe, value) != before for probe, value, before in self._sizes
        )

    def _put_back(self, value: Any, copy: Any) -> None:
        if type(value) is not dict:
            value.clear()
            (value.extend if type(value) is list else value.update)(copy)
            return
        # The interpreter must hear of a change to a class.
        cls = self._classes.get(id(value))
        for key in value.keys() - copy.keys():
            type.__delattr__(cls, key) if cls else value.pop(key)
        for key, item in copy.items():
            if value.get(key, self) is not item:
                type.__setattr__(cls, key, item) if cls else value.update({key: item})

    def _visit(self, value: Any, watched: list[object]) -> Iterable[object]:
        """A subclass's own methods are code under test, so they are passed by."""
        kind = type(value)
        if issubclass(kind, _PASSED_BY):
            return ()
        if "lru_cache" in kind.__name__ and (not self._thorough or is_standard(value)):
            return ()
        if kind is threading.local:
            self._sizes.append((_held_by_thread, value, _held_by_thread(value)))
            return list(vars(value).values())
        if str((value if kind is types.FunctionType else kind).__module__).startswith(_SANDBOX):
            return ()  # Such as the clock, in a default argument.
        if str(kind.__module__).startswith(_SCHEMAS) and not issubclass(kind, type):
            return ()
        if issubclass(kind, types.ModuleType):
            return [vars(value)] if vars(value).get("__name__") in self._names else ()
        if issubclass(kind, type):
            is_own = type.__getattribute__(value, "__dict__").get("__module__") in self._names
            if not is_own:
                return ()
            with contextlib.suppress(Exception):
                _ANNOTATIONS.__get__(value)  # The first reading adds it to the class.
            self._classes[id(namespace := _namespace(value))] = value
            return [namespace]
        if kind is types.FunctionType:
            attributes = vars(value) if self._thorough else vars(value) or None
            return value.__defaults__, value.__kwdefaults__, value.__closure__, attributes
        if issubclass(kind, _FIXED):
            return gc.get_referents(value)
        if probe := _probe_for(kind):
            self._sizes.append((probe, value, _read(probe, value)))
        if issubclass(kind, sqlite3.Connection):
            return ()  # Reading it adds to its list of cursors.
        base: Any = next((each for each in _SIZED if issubclass(kind, each)), None)
        is_namespace = kind is dict and _WARNED in value
        large = base and not is_namespace and base.__len__(value) > limits.STATE_ITEMS
        if large and not self._thorough:
            self._sizes.append((base.__len__, value, base.__len__(value)))
            return ()
        with contextlib.suppress(AttributeError, TypeError):
            object.__getattribute__(value, "__dict__")  # Making it later would look like a change.
        watched.append(value)
        if kind is dict:
            skipped = _CACHES | {_WARNED}
            return [v for k, v in value.items() if type(k) is not str or k not in skipped]
        return gc.get_referents(value)


class ForeignState:
    """The public names and tables of the other modules and classes that the project uses."""

    def __init__(self, modules: list[types.ModuleType], source: str) -> None:
        self._source = source
        names = {module.__name__ for module in modules}
        used: dict[int, Any] = {id(builtins): builtins, id(sys): sys}
        tables: dict[int, object] = {}
        for value in (value for module in modules for value in list(vars(module).values())):
            is_module, is_class = type(value) is types.ModuleType, issubclass(type(value), type)
            home = value.__name__ if is_module else value.__module__ if is_class else None
            if home and home not in names:
                used[id(value)] = value
        for name in set(re.findall(r"(?m)^[ \t]+import ([\w.]+)", source)) - names:
            if name in sys.stdlib_module_names - _WITH_EFFECTS:
                with contextlib.suppress(ImportError):
                    importlib.import_module(name)  # Else a case would be the first to.
            if inner := sys.modules.get(name):
                used[id(inner)] = inner
        ours = {id(v) for module in modules for v in vars(module).values() if type(v) in _SIZED}
        for name, other in list(sys.modules.items()):
            # As by `from lib import TABLE`.
            if name not in names and type(other) is types.ModuleType:
                tables |= {id(v): v for _, v in _public(other) if id(v) in ours}
        if mimetypes := sys.modules.get("mimetypes"):
            mimetypes.guess_type("")  # It fills its public tables on first use.
        for owner in list(used.values()):
            used.update({id(v): v for _, v in _public(owner) if issubclass(type(v), type)})
        self._values = [(owner, dict(_public(owner))) for owner in used.values()]
        for _, values in self._values:
            tables.update({id(v): v for v in values.values() if type(v) in _SIZED})
        self._tables = _Referents(list(tables.values()))
        self._owners = _Referents([_namespace(owner) for owner, _ in self._values])

    def changed(self) -> bool:
        return self._tables.changed() or (self._owners.changed() and any(self._rebound()))

    def _rebound(self) -> Iterator[bool]:
        """A name that the module's source never says is the library's own business."""
        for owner, before in self._values:
            now = dict(_public(owner))
            for name in now.keys() | before.keys():
                yield now.get(name, self) is not before.get(name, self) and name in self._source


def _namespace(owner: object) -> object:
    namespace = vars(owner)
    return namespace if type(namespace) is dict else gc.get_referents(namespace)[0]


def _public(owner: Any) -> Iterator[tuple[str, object]]:
    exempt = _EXEMPT.get(getattr(owner, "__name__", ""), "").split()
    for name, value in list(vars(owner).items()):
        is_public = type(name) is str and not name.startswith("_") and name not in exempt
        if is_public and type(value) is not types.ModuleType:
            yield name, value
