"""Relates recorded names and values to live ones.

Names from the store are only looked up, in packages that the module under test has loaded or in the
standard library.
"""

import contextlib
import importlib
import sys
from typing import Any

from branchseed import _native
from branchseed.explore.sandbox.spelling import is_name
from branchseed.generation.recorded import Applied, Instance, Items, Name, Recorded

MISSING: Any = object()


def is_test_code(module: str) -> bool:
    path = module.replace(".", "/")
    return module == "__main__" or _native.is_test_path(path) or _native.is_test_path(f"{path}.py")


def resolve(name: Name) -> Any:
    """MISSING if a written test could not import it."""
    modules, path = name.module.split("."), name.path.split(".") if name.path else []
    is_known = modules[0] in sys.modules or modules[0] in sys.stdlib_module_names
    if not all(map(is_name, modules + path)) or "__main__" in modules:
        return MISSING
    if not is_known or is_test_code(name.module):
        return MISSING
    try:
        value: Any = importlib.import_module(name.module)
        for part in path:
            value = getattr(value, part)
    except Exception:
        return MISSING
    return value


def stored_fields(value: object) -> dict[str, Any]:
    fields = {}
    with contextlib.suppress(AttributeError):
        fields.update(object.__getattribute__(value, "__dict__"))
    for name in (slot for cls in type(value).__mro__ for slot in vars(cls).get("__slots__", ())):
        with contextlib.suppress(AttributeError):
            fields[name] = object.__getattribute__(value, name)
    return fields


def is_same(recorded: Recorded, value: Any, depth: int = 0) -> bool:
    """As far as the record tells."""
    match recorded:
        case Name():
            return resolve(recorded) is value
        case Items(kind, parts):
            if type(value).__name__ != kind:
                return False
            items = [x for pair in value.items() for x in pair] if kind == "dict" else list(value)
            pairs = zip(parts, items, strict=False)
            alike = kind.endswith("set") or all(is_same(a, b, depth) for a, b in pairs)
            return len(parts) == len(items) and alike
        case Applied():
            return value is not None
        case Instance(classes, _, fields, base):
            if not classes or classes[0].path != type(value).__qualname__:
                return False
            own = stored_fields(value) if depth < 1 else {}
            agreeing = (
                is_same(item, own[key], depth + 1) for key, item in fields.items() if key in own
            )
            return all(agreeing) and (
                not isinstance(base, Items) or bool(base.parts) == bool(value)
            )
    return recorded is ... or (type(recorded) is type(value) and recorded == value)
