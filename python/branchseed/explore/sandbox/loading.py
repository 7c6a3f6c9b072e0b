"""Finds and imports the module under test."""

import ast
import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
import traceback
import types
from collections.abc import Callable, Mapping
from pathlib import Path

from branchseed import UsageError
from branchseed.explore import limits
from branchseed.explore.errors import ExploreError
from branchseed.explore.places import within
from branchseed.explore.project import DJANGO_SETTINGS, Prelude
from branchseed.explore.sandbox.protocol import Failure

_WORD = re.compile(r"[a-z][\w.-]{0,30}")
_MISSING_FIELD = re.compile(r"(?im)^(\w+)\n +field required")


def run_prelude(prelude: Prelude) -> None:
    """As under pytest, a conftest.py's outermost folder joins the import path."""
    if prelude.django_settings:
        os.environ[DJANGO_SETTINGS] = prelude.django_settings
    for file in map(Path, prelude.conftests):
        root = next(each for each in file.parents if not (each / "__init__.py").exists())
        sys.path.insert(0, str(root))
        sys.modules.pop("conftest", None)
        importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
    if prelude.django_settings:
        importlib.import_module("django").setup()


def load(module: str) -> types.ModuleType:
    importlib.import_module(module)
    loaded = sys.modules[module]
    if not isinstance(loaded, types.ModuleType):
        raise ExploreError("it replaces itself with an object that is not a module")
    return loaded


def failure_of(error: BaseException, is_own: Callable[[str], bool]) -> Failure:
    if isinstance(error, ExploreError | UsageError):
        return Failure(str(error).rstrip("."))
    kind, message = type(error).__name__, str(error)[: limits.TEXT_LENGTH]
    frames = [
        (frame.f_code, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_own(frame.f_code.co_filename)
    ]
    lines = tuple(line for code, line in frames if code.co_name == "<module>")
    constants = (each for code, _ in frames[::-1] for each in code.co_consts)
    flat = (x for c in constants for x in (c if isinstance(c, tuple | frozenset) else (c,)))
    words = dict.fromkeys(x for x in flat if isinstance(x, str) and _WORD.fullmatch(x))
    # Pydantic's settings copy the whole environment, and then name the fields that they lack.
    missing = tuple(name.upper() for name in _MISSING_FIELD.findall(message))
    summary = f"{kind}: {message}".splitlines()[0].rstrip(".: ")
    literals = tuple(words)[: limits.TRIED_LITERALS]
    where = f" at {_shown(frames[-1][0].co_filename)}:{frames[-1][1]}" if frames else ""
    return Failure(f"it raised {summary}{where}", kind, lines, message, missing, literals)


def _shown(file: str) -> str:
    """From the nearest folder of the import path."""
    paths = (os.path.relpath(file, each) for each in sys.path if within(file, [each]))
    return min(paths, key=len, default=file)


def alter_literals(literals: Mapping[str, frozenset[str]]) -> None:
    """From now on these files load with other values, so that no assertion can rest on theirs."""
    get_code = importlib.machinery.SourceFileLoader.get_code

    def altered(loader: importlib.machinery.SourceFileLoader, name: str) -> types.CodeType | None:
        if not literals.get(loader.path):
            return get_code(loader, name)
        tree = ast.parse(loader.get_data(loader.path))
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and node.value in literals[loader.path]:
                node.value = f"x{str(node.value)[::-1]}"
        return compile(tree, loader.path, "exec", dont_inherit=True)

    if literals:
        importlib.machinery.SourceFileLoader.get_code = altered  # type: ignore[method-assign,assignment]
