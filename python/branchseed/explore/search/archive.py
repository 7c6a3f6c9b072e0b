"""The best test for all that is covered, and the nearest tests for each goal that is not."""

import bisect
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from branchseed.explore import limits
from branchseed.explore.cases import Case
from branchseed.explore.sandbox.protocol import Goal, Raised, Result
from branchseed.explore.search.experience import Slot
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


@dataclass(slots=True)
class Target:
    """A goal that is not covered."""

    goal: Goal
    branch: Branch
    depth: int
    """How many branches precede it in its function."""
    nearest: list[tuple[float, Test]] = field(default_factory=list)
    """By fitness: below 1 a branch distance, from 1 on an approach level plus a distance."""
    distance: float = math.inf
    improvements: int = 0
    visits: int = 0
    """Tests that reached its branch."""
    attempts: int = 0
    """Mutations aimed at it since it last came nearer."""

    def offer(self, fitness: float, test: Test) -> bool:
        """Whether the test is nearer than all before it. An equal one goes first, as drift."""
        nearer = not self.nearest or fitness < self.nearest[0][0]
        if len(self.nearest) == limits.POPULATION and fitness > self.nearest[-1][0]:
            return False
        place = bisect.bisect_left(self.nearest, fitness, key=lambda entry: entry[0])
        while place < len(self.nearest) and self.nearest[place][0] == fitness:
            rival = self.nearest[place][1]
            if (test.raises, len(test.text)) <= (rival.raises, len(rival.text) * 1.25):
                break
            place += 1
        self.nearest.insert(place, (fitness, test))
        del self.nearest[limits.POPULATION :]
        if nearer:
            self.improvements += 1
            self.attempts //= 2
        return nearer


def outcomes(branch: Branch) -> tuple[bool, ...]:
    """Those that are goals: `while True` and `case _` cannot be false."""
    certain = branch.text in ("True", "1") or (branch.kind, branch.text) == ("case", "_")
    return (True,) if certain else (True, False)


class Archive:
    def __init__(self, branches: Sequence[Branch], imported: Iterable[Goal]) -> None:
        self.best: dict[Objective, Test] = {}
        self.pioneers: list[Test] = []
        """The tests that were the first to cover something."""
        self.targets: dict[Goal, Target] = {}
        self._function = {branch.id: branch.function for branch in branches}
        self._branches: dict[str, list[Branch]] = {}
        for branch in branches:
            siblings = self._branches.setdefault(branch.function, [])
            for outcome in outcomes(branch):
                goal = (branch.id, outcome)
                self.targets[goal] = Target(goal, branch, len(siblings))
            siblings.append(branch)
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
        for function in dict.fromkeys(self._function.get(branch) for branch, _ in result.distances):
            if function is not None:
                self._approach(self._branches[function], test, result.distances)
        return new

    def _approach(self, branches: list[Branch], test: Test, distances: dict[Goal, float]) -> None:
        """A branch that was not reached is judged by the last before it that was."""
        level, turn = 0, 1.0
        for branch in branches:
            goals = ((branch.id, True), (branch.id, False))
            reached = goals[0] in distances or goals[1] in distances
            if reached:
                level = 0
                turn = _normalised(max(distances.get(goal, math.inf) for goal in goals))
            else:
                level += 1
            for goal in goals:
                if (target := self.targets.get(goal)) is None:
                    continue
                if not reached:
                    target.offer(level + turn, test)
                    continue
                target.visits += 1
                distance = distances.get(goal, math.inf)
                if target.offer(_normalised(distance), test):
                    target.distance = distance


def _normalised(distance: float) -> float:
    """Into [0, 1), by the logarithm, so that large distances still differ."""
    size = math.log1p(distance) if distance < math.inf else 1e3
    return size / (size + 1)
