"""Which file a module's name stands for, found without importing anything."""

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Sequence

from branchseed import UsageError


def locate(module: str) -> str:
    """The module's file, found before any of its package runs, so that its import is watched."""
    parts = module.split(".")
    spec = importlib.util.find_spec(parts[0])
    local = importlib.machinery.PathFinder.find_spec(parts[0], sys.path[:1])
    if spec and local and local.origin and local.origin != spec.origin != "frozen":
        raise UsageError(f"Python's own {parts[0]} hides it; rename it or put it in a package")
    for count in range(2, len(parts) + 1):
        folders = list(spec.submodule_search_locations or ()) if spec else []
        spec = _find_inside(folders, parts[:count]) if spec else None
    if spec is None:
        raise UsageError("there is no such module; run from the folder that holds it")
    if not spec.origin or not spec.origin.endswith(".py"):
        standard = getattr(spec.loader_state, "filename", None)  # Frozen modules have one.
        if not standard:
            raise UsageError("it has no Python source; name a module that is a .py file")
        return str(standard)
    return os.path.abspath(spec.origin)


def _find_inside(folders: list[str], parts: list[str]) -> importlib.machinery.ModuleSpec | None:
    """An editable install may have its own finder, for a package that no folder holds."""
    for finder in sys.meta_path:
        # By its last part alone: a namespace package's spec would look for its parent.
        name = parts[-1] if finder is importlib.machinery.PathFinder else ".".join(parts)
        if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, folders)):
            return spec
    return None


def file_of(module: str, import_path: Sequence[str]) -> str:
    """Empty if there is none, which its import will then explain."""
    usual, sys.path = sys.path, list(import_path)
    try:
        return locate(module)
    except ValueError:
        return ""
    finally:
        sys.path = usual
