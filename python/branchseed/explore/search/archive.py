"""The best test for all that is covered, and the nearest tests for each goal that is not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Raised, Result
from branchseed.explore.search.experience import Slot
from branchseed.explore.search.flaws import STAND_IN
from branchseed.generation import targets
from branchseed.generation.cases import Case
from branchseed.generation.targets import Goal
from branchseed.results import Branch

Objective = Goal | int
"""A goal, or a line: lines keep tests for code without branches, and for getting past a call."""

_MAKESHIFT = 1.0  # As a fitness: behind every test that has reached the branch.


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


Wanted = Sequence[Sequence[Goal]]
"""Groups of goals, where one of each is enough."""


class Archive:
    """With `wanted`, the other goals and the lines are only steps on the way."""

    def __init__(
        self, branches: Sequence[Branch], imported: Iterable[Goal], wanted: Wanted | None = None
    ) -> None:
        self.branches = branches
        self.is_focused = wanted is not None
        self._groups = {goal: group for group in wanted or () for goal in group}
        self._makeshifts: dict[Goal, Target] = {}
        self.best: dict[Objective, Test] = {}
        self.pioneers: list[Test] = []
        """The tests that were the first to cover something."""
        self.targets = targets.Targets[Test](branches)
        if self.is_focused:
            for goal in self.targets.keys() - self._groups.keys():
                del self.targets[goal]
        self.total = len(self.targets)
        for goal in imported:
            self._close(goal)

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
                    if objective in self._groups and objective in self.targets:
                        self._makeshifts[objective] = self.targets[objective]
                        self.targets[objective].offer(_MAKESHIFT, test)
                        self.targets[objective].attempts = 0
                    self._close(objective)
            if test.flaws < STAND_IN and not isinstance(objective, int):
                for goal in self._groups.get(objective, ()):
                    self._makeshifts.pop(goal, None)
            if holder is None or test.cost < holder.cost:
                self.best[objective] = test
        if new:
            self.pioneers.append(test)
        for function in self.targets.open_functions(branch for branch, _ in result.distances):
            self.targets.approach(function, test, result.distances)
        return new

    def makeshifts(self) -> list[Target]:
        """Wanted goals that only a badly flawed test covers, while they have tries left."""
        return [each for each in self._makeshifts.values() if each.attempts < limits.BETTER_TRIES]

    def prizes(self, covers: Iterable[Objective]) -> frozenset[Objective]:
        """Those that are worth a written test. The first goal of a group stands for all."""
        if not self.is_focused:
            return frozenset(covers)
        goals = (each for each in covers if not isinstance(each, int))
        return frozenset(self._groups[goal][0] for goal in goals if goal in self._groups)

    def _close(self, goal: Goal) -> None:
        for each in self._groups.get(goal, [goal]):
            self.targets.pop(each, None)
