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
        # By its last part alone: a namespace package's spec would look for its parent.
        spec = importlib.machinery.PathFinder.find_spec(parts[count - 1], folders)
    if spec is None:
        raise ExploreError("there is no such module; run from the folder that holds it")
    if not spec.origin or not spec.origin.endswith(".py"):
        standard = getattr(spec.loader_state, "filename", None)  # Frozen modules have one.
        if not standard:
            raise ExploreError("it has no Python source; name a module that is a .py file")
        return str(standard)
    return os.path.abspath(spec.origin)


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
