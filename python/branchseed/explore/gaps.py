"""The engine's modules and jumps, as features/gaps/gaps.h describes them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from branchseed import _native
from branchseed.engine import Engine
from branchseed.explore.places import within
from branchseed.explore.session import MODULE_NAME, import_path
from branchseed.generation.modules import file_of
from branchseed.generation.targets import Goal

Lines = tuple[int, int]
"""The first and the last."""


@dataclass(frozen=True, slots=True)
class Module:
    file: str
    name: str
    root: str
    is_test: bool


@dataclass(frozen=True, slots=True)
class Jump:
    file: str
    function: str
    kind: str
    text: str
    outcome: bool
    header: Lines
    guarded: Lines
    goals: tuple[Goal, ...]
    is_branch: bool
    taken: bool
    stale: bool

    @property
    def place(self) -> str:
        return f"{os.path.relpath(self.file)}:{self.header[0]}"

    @property
    def event(self) -> str:
        """What happens when it is taken."""
        words = {"for": ("ends", "loops"), "case": ("does not match", "matches")}
        words["except"] = ("", "catches")
        return words.get(self.kind, ("is false", "is true"))[self.outcome]


def modules(engine: Engine, folders: Sequence[str]) -> list[Module]:
    """Named as a test would import them, with these folders on its path."""
    path = import_path("", folders)
    roots = sorted({*path, str(engine.source_folder)}, key=len, reverse=True)
    return [_importable(Module(*each), path, roots) for each in _native.modules(engine._native)]


def _importable(module: Module, path: Sequence[str], roots: Sequence[str]) -> Module:
    """The engine goes by `__init__.py` files, which a namespace package lacks."""
    if module.root in path or _is_found(module, path):
        return module
    for root in (each for each in roots if within(module.root, [each])):
        folders = Path(module.root).relative_to(root).parts
        longer = replace(module, name=".".join((*folders, module.name)), root=root)
        if folders[:1] != ("src",) and _is_found(longer, path):
            return longer
    return module


def _is_found(module: Module, path: Sequence[str]) -> bool:
    is_name = bool(MODULE_NAME.fullmatch(module.name))
    return is_name and os.path.realpath(file_of(module.name, path)) == os.path.realpath(module.file)


def jumps(engine: Engine, file: str) -> list[Jump]:
    return [Jump(file, *fields) for fields in _native.jumps(engine._native, file)]
