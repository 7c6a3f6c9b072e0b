"""Names for classes and functions that are valid in the namespace of the module under test."""

import builtins
import functools
import itertools
import keyword
import sys
import types

from branchseed.generation.cases import Code

SCALARS = (types.NoneType, bool, int, float, complex, str, bytes)
UNSPELT = "__module_under_test__"
"""In an import, it stands for a name that no `import` can hold, such as `actions.assert`."""
_MODULE_ATTRIBUTES = frozenset(("__builtins__", "__doc__", "__file__", "__name__", "__spec__"))


def class_key(cls: type) -> str:
    module = cls.__module__
    return cls.__qualname__ if module == "builtins" else f"{module}.{cls.__qualname__}"


def is_name(text: object) -> bool:
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


def is_standard(value: object) -> bool:
    return str(getattr(value, "__module__", "")).partition(".")[0] in sys.stdlib_module_names


class Speller:
    def __init__(self, module: types.ModuleType) -> None:
        self._module = module
        self.namespace = {
            name: value
            for name, value in vars(module).items()
            if is_name(name) and name not in _MODULE_ATTRIBUTES
        }
        self._names: dict[int, list[str]] = {}
        for name, value in self.namespace.items():
            if not name.endswith("__") or type(value) is types.FunctionType:
                self._names.setdefault(id(value), []).append(name)

    def spell(self, value: object) -> Code | None:
        path = getattr(value, "__qualname__", "")
        if names := self._names.get(id(value)):
            return Code(path if path in names else names[0])
        home = str(getattr(value, "__module__", ""))
        packages = itertools.accumulate(home.split("."), lambda outer, name: f"{outer}.{name}")
        for module in (home.lstrip("_") if "." not in home else "", *packages):  # `io`, not `_io`.
            if _resolve(sys.modules.get(module), path) is value:
                return self.dotted(module, path)
        return None

    def name_of(self, value: object) -> str:
        """Of a global, or nothing."""
        return self._names.get(id(value), [""])[0]

    def built_in(self, name: str) -> Code:
        return self.dotted("builtins", name)

    def dotted(self, module: str, path: str) -> Code:
        """A member of a module that is already imported."""
        first, root = path.partition(".")[0], module.partition(".")[0]
        home = sys.modules[module]
        shadow = self.namespace.get(first, getattr(builtins, first, None))
        if shadow is getattr(home, first) or home is self._module:
            return Code(path)
        if names := self._names.get(id(home)):
            return Code(f"{names[0]}.{path}")
        package = sys.modules[root]
        reachable = module == root or _resolve(package, module.partition(".")[2]) is home
        if reachable and self.namespace.get(root, package) is package:
            return Code(f"{module}.{path}", (f"import {module}",))
        if shadow is None:
            return Code(path, (f"from {module} import {first}",))
        return Code(f"{root}_{path}", (f"from {module} import {first} as {root}_{first}",))

    def imports(self) -> dict[str, str]:
        """A test file takes classes, and the standard library's names, from their own modules."""
        return {name: self._import(name, value) for name, value in self.namespace.items()}

    def _import(self, name: str, value: object) -> str:
        kind = type(value)
        if kind is types.ModuleType:
            home = vars(value).get("__name__", "")
            if "." not in home and sys.modules.get(home) is value:
                return f"import {home}" if home == name else f"import {home} as {name}"
            package, _, last = home.rpartition(".")
            is_held = getattr(sys.modules.get(package), last, None) is value
            if last == name and is_held and all(map(is_name, package.split("."))):
                return f"from {package} import {name}"
        elif issubclass(kind, type | types.FunctionType) and is_standard(value):
            home = value.__module__.lstrip("_")
            if getattr(sys.modules.get(home), name, None) is value:
                return f"from {home} import {name}"
        elif issubclass(kind, type):
            home = str(getattr(value, "__module__", ""))
            is_public = all(is_name(part) and part[0] != "_" for part in home.split("."))
            if is_public and getattr(sys.modules.get(home), name, None) is value:
                return f"from {home} import {name}"
        is_spelt = all(map(is_name, self._module.__name__.split(".")))
        return f"from {self._module.__name__ if is_spelt else UNSPELT} import {name}"


def _resolve(start: object, path: str) -> object:
    try:
        return functools.reduce(getattr, path.split("."), start)
    except Exception:
        return None
