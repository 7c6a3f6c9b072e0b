"""The engine's modules and jumps, as features/gaps/gaps.h describes them."""

import os
from dataclasses import dataclass

from branchseed import _native
from branchseed.engine import Engine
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
    taken: bool
    stale: bool

    @property
    def is_branch(self) -> bool:
        """For coverage.py, a handler is only a line."""
        return self.kind != "except"

    @property
    def place(self) -> str:
        return f"{os.path.relpath(self.file)}:{self.header[0]}"

    @property
    def event(self) -> str:
        """What happens when it is taken."""
        words = {"for": ("ends", "loops"), "case": ("does not match", "matches")}
        words["except"] = ("", "catches")
        return words.get(self.kind, ("is false", "is true"))[self.outcome]


def modules(engine: Engine) -> list[Module]:
    return [Module(*fields) for fields in _native.modules(engine._native)]


def jumps(engine: Engine, file: str) -> list[Jump]:
    return [Jump(file, *fields) for fields in _native.jumps(engine._native, file)]
