"""The goals that are not covered, each with the tests that came nearest."""

import bisect
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from branchseed.results import Branch

Goal = tuple[str, bool]
"""A branch's id and an outcome."""

POPULATION = 4  # Tests for each goal.


class Attempt(Protocol):
    @property
    def text(self) -> str:
        """In the form of the engine's `starts`."""

    @property
    def raises(self) -> bool: ...


T = TypeVar("T", bound=Attempt)


@dataclass(slots=True)
class Target(Generic[T]):
    """A goal that is not covered."""

    goal: Goal
    branch: Branch
    depth: int
    """How many branches precede it in its function."""
    nearest: list[tuple[float, T]] = field(default_factory=list)
    """By fitness: below 1 a branch distance, from 1 on an approach level plus a distance."""
    distance: float = math.inf
    improvements: int = 0
    visits: int = 0
    """Tests that reached its branch."""
    attempts: int = 0
    """Mutations aimed at it since it last came nearer."""

    def offer(self, fitness: float, test: T) -> bool:
        """Whether the test is nearer than all before it. An equal one goes first, as drift."""
        nearer = not self.nearest or fitness < self.nearest[0][0]
        if len(self.nearest) == POPULATION and fitness > self.nearest[-1][0]:
            return False
        place = bisect.bisect_left(self.nearest, fitness, key=lambda entry: entry[0])
        while place < len(self.nearest) and self.nearest[place][0] == fitness:
            rival = self.nearest[place][1]
            if (test.raises, len(test.text)) <= (rival.raises, len(rival.text) * 1.25):
                break
            place += 1
        self.nearest.insert(place, (fitness, test))
        del self.nearest[POPULATION:]
        if nearer:
            self.improvements += 1
            self.attempts //= 2
        return nearer


class Targets(dict[Goal, Target[T]]):
    """One for each goal of the branches. Its user deletes those that are covered."""

    def __init__(self, branches: Iterable[Branch]) -> None:
        self._function: dict[str, str] = {}
        self._branches: dict[str, list[Branch]] = {}
        for branch in branches:
            self._function[branch.id] = branch.function
            siblings = self._branches.setdefault(branch.function, [])
            for outcome in branch.outcomes:
                self[branch.id, outcome] = Target((branch.id, outcome), branch, len(siblings))
            siblings.append(branch)

    def open_functions(self, branches: Iterable[str]) -> list[str]:
        """Of the branches with these ids, as far as they have a goal left."""
        names = dict.fromkeys(self._function[each] for each in branches if each in self._function)
        return [
            name
            for name in names
            if any((b.id, True) in self or (b.id, False) in self for b in self._branches[name])
        ]

    def preceding(self, target: Target[T]) -> list[Branch]:
        """The branches before it in its function."""
        return self._branches[target.branch.function][: target.depth]

    def approach(self, function: str, test: T, distances: dict[Goal, float]) -> None:
        """A branch that was not reached is judged by the last before it that was."""
        level, turn = 0, 1.0
        for branch in self._branches[function]:
            goals = ((branch.id, True), (branch.id, False))
            reached = goals[0] in distances or goals[1] in distances
            if reached:
                level = 0
                turn = _normalised(max(distances.get(goal, math.inf) for goal in goals))
            else:
                level += 1
            for goal in goals:
                if (target := self.get(goal)) is None:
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
