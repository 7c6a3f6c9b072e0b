"""The best test for all that is covered, and the nearest tests for each goal that is not."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Ending, Raised, Result
from branchseed.explore.search.experience import Slot
from branchseed.explore.search.flaws import ACCIDENT, ILL_FORMED, STAND_IN, replaces_a_class
from branchseed.generation import targets
from branchseed.generation.cases import Case
from branchseed.generation.targets import Goal
from branchseed.results import Branch

Objective = Goal | int
"""A goal, a line, or below zero an edge: a comparison's outcome that holds by one at most.

Lines keep tests for code without branches, and for getting past a call.
"""

_ORDER = re.compile(r"[^<>-]\s*[<>]=?\s*[^<>]")
_FAR = 1e15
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
        self.findings: dict[tuple[str, str], Test] = {}
        ordered = (each for each in branches if _ORDER.search(each.text))
        goals = ((each.id, outcome) for each in ordered for outcome in (True, False))
        self._edges = {goal: -number for number, goal in enumerate(goals, 1)}
        self.sound: list[Test] = []
        """All that have ended well."""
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

    def objectives(self, result: Result) -> list[Objective]:
        edges = (
            number
            for (branch, outcome), distance in result.distances.items()
            if 0 < distance <= 1 and (number := self._edges.get((branch, outcome)))
        )
        return [*result.covered, *sorted(result.lines), *edges]

    def add(self, test: Test, result: Result) -> list[Objective]:
        """What the test is the first to cover. An ill-formed one leaves its goals open."""
        new: list[Objective] = []
        is_sound = test.flaws < ILL_FORMED
        for objective in self.objectives(result):
            holder = self.best.get(objective)
            if holder is None or (is_sound and holder.flaws >= ILL_FORMED):
                new.append(objective)
            if is_sound and not isinstance(objective, int):
                self._take(objective, test)
            if holder is None or test.cost < holder.cost:
                self.best[objective] = test
        if test.flaws < ACCIDENT:
            self.sound.append(test)
        if new:
            self.pioneers.append(test)
        for function in self.targets.open_functions(branch for branch, _ in result.distances):
            self.targets.approach(function, test, result.distances)
        return new

    def gaps(self, result: Result) -> dict[int, float]:
        """For each edge that no test has met, how far the run was from it."""
        found = (
            (self._edges.get(goal), distance - 1) for goal, distance in result.distances.items()
        )
        return {e: gap for e, gap in found if e and 1 <= gap < _FAR and e not in self.best}

    def is_progress(self, new: Sequence[Objective]) -> bool:
        """With wanted goals, only what is new in a function that has one left."""
        branches = (each[0] for each in new if not isinstance(each, int))
        return bool(self.targets.open_functions(branches) if self.is_focused else new)

    def note_finding(self, test: Test) -> None:
        """Of the sound calls that end in the same accident, the shortest is kept."""
        assert test.raised
        key = test.raised.site
        if key not in self.findings or test.cost < self.findings[key].cost:
            self.findings[key] = test

    def _take(self, goal: Goal, test: Test) -> None:
        if goal in self.targets:
            self._makeshifts[goal] = self.targets[goal]
            self.targets[goal].nearest.clear()
            self.targets[goal].offer(_MAKESHIFT, test)
            self.targets[goal].attempts = 0
            self._close(goal)
        if goal not in self._makeshifts and not self.is_focused:
            return
        minds_stand_ins = self.is_focused or replaces_a_class(test.case)
        is_cut_short = test.raised and test.raised.ending is not Ending.MEANT
        if not is_cut_short and test.flaws < (STAND_IN if minds_stand_ins else ACCIDENT):
            for each in self._groups.get(goal, [goal]):
                self._makeshifts.pop(each, None)

    def makeshifts(self) -> list[Target]:
        """Goals that only a badly flawed test covers, while they have tries left."""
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
