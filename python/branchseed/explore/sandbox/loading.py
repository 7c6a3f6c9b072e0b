"""Finds and imports the module under test."""

import importlib
import importlib.machinery
import importlib.util
import os
import sys
import types

from branchseed.explore.errors import ExploreError


def locate(module: str) -> str:
    """The module's file, found before any of its package runs, so that its import is watched."""
    parts = module.split(".")
    spec = importlib.util.find_spec(parts[0])
    local = importlib.machinery.PathFinder.find_spec(parts[0], sys.path[:1])
    if spec and local and local.origin and local.origin != spec.origin != "frozen":
        raise ExploreError(f"Python's own {parts[0]} hides it; rename it or put it in a package")
    for count in range(2, len(parts) + 1):
        folders = list(spec.submodule_search_locations or ()) if spec else []
        spec = _find_inside(folders, parts[:count]) if spec else None
    if spec is None:
        raise ExploreError("there is no such module; run from the folder that holds it")
    if not spec.origin or not spec.origin.endswith(".py"):
        standard = getattr(spec.loader_state, "filename", None)  # Frozen modules have one.
        if not standard:
            raise ExploreError("it has no Python source; name a module that is a .py file")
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


def load(module: str) -> types.ModuleType:
    try:
        importlib.import_module(module)
    except BaseException as error:
        summary = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(".: ")
        raise ExploreError(f"it raised {summary}") from None
    loaded = sys.modules[module]
    if not isinstance(loaded, types.ModuleType):
        raise ExploreError("it replaces itself with an object that is not a module")
    return loaded
