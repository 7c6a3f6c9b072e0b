"""The best test for all that is covered, and the nearest tests for each goal that is not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from branchseed.explore.sandbox.protocol import Raised, Result
from branchseed.explore.search.experience import Slot
from branchseed.generation import targets
from branchseed.generation.cases import Case
from branchseed.generation.targets import Goal
from branchseed.results import Branch

Objective = Goal | int
"""A goal, or a line: lines keep tests for code without branches, and for getting past a call."""

ACCIDENT = 8
"""The flaw of ending in an exception that the module did not raise itself. It outweighs all."""


@dataclass(frozen=True, slots=True)
class Test:
    case: Case
    text: str
    covers: frozenset[Objective]
    raised: Raised | None
    blamed: tuple[Slot, ...]
    """For a type error."""
    flaws: int
    """How little it is like a test that a person would write."""

    @property
    def raises(self) -> bool:
        return self.raised is not None

    @property
    def cost(self) -> tuple[int, int]:
        return self.flaws, len(self.text)


Target = targets.Target[Test]


class Archive:
    def __init__(self, branches: Sequence[Branch], imported: Iterable[Goal]) -> None:
        self.best: dict[Objective, Test] = {}
        self.pioneers: list[Test] = []
        """The tests that were the first to cover something."""
        self.targets = targets.Targets[Test](branches)
        self.total = len(self.targets)
        for goal in imported:
            self.targets.pop(goal, None)

    @property
    def covered(self) -> int:
        return self.total - len(self.targets)

    def add(self, test: Test, result: Result) -> list[Objective]:
        """What the test is the first to cover."""
        new: list[Objective] = []
        objectives: list[Objective] = [*result.covered, *sorted(result.lines)]
        for objective in objectives:
            holder = self.best.get(objective)
            if holder is None:
                new.append(objective)
                if not isinstance(objective, int):
                    self.targets.pop(objective, None)
            if holder is None or test.cost < holder.cost:
                self.best[objective] = test
        if new:
            self.pioneers.append(test)
        for function in self.targets.open_functions(branch for branch, _ in result.distances):
            self.targets.approach(function, test, result.distances)
        return new
