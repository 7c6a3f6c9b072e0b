"""Pynguin's uncovered goals as the engine's, each with the statements that came nearest."""

import collections
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pynguin.ga.coveragegoals import BranchGoal
from pynguin.instrumentation.tracer import ExecutionTrace

from branchseed.generation.targets import Goal, Targets
from branchseed.pynguin.predicates import Link
from branchseed.pynguin.steps import Step
from branchseed.results import Branch

Outcome = tuple[int, bool]
"""A goal of Pynguin's: a predicate and its value."""


@dataclass(frozen=True, slots=True)
class Start:
    text: str
    raises: bool


class Progress:
    def __init__(
        self, branches: list[Branch], links: Mapping[int, list[Link]], goals: Iterable[BranchGoal]
    ) -> None:
        self._links = links
        self.uncovered: set[Outcome] = {(goal.predicate_id, goal.value) for goal in goals}
        # A chain, a pattern or a `while` test has several predicates, and is done when all are.
        self._awaited: dict[Goal, set[Outcome]] = collections.defaultdict(set)
        for outcome in self.uncovered:
            for goal in self._goals(outcome):
                self._awaited[goal].add(outcome)
        self.targets = Targets[Start](branches)
        for goal in self.targets.keys() - self._awaited.keys():
            del self.targets[goal]

    def cover(self, trace: ExecutionTrace) -> tuple[list[Outcome], list[Goal]]:
        """The goals that an execution is the first to cover: Pynguin's, and the engine's."""
        distances = {True: trace.true_distances, False: trace.false_distances}
        new = sorted(each for each in self.uncovered if distances[each[1]].get(each[0]) == 0)
        self.uncovered.difference_update(new)
        done = []
        for outcome in new:
            for goal in self._goals(outcome):
                self._awaited[goal].discard(outcome)
                if not self._awaited[goal] and goal in self.targets:
                    del self.targets[goal]
                    done.append(goal)
        return new, done

    def concerns(self, step: Step) -> list[str]:
        """The functions with uncovered goals in which the step did something."""
        links = (link for number in step.distances for link in self._links.get(number, ()))
        return self.targets.open_functions(link.site.probe.id for link in links)

    def offer(self, start: Start, step: Step, functions: list[str]) -> None:
        distances: dict[Goal, float] = {}
        for number, pair in step.distances.items():
            for value, distance in zip((True, False), pair, strict=True):
                for goal in self._goals((number, value)):
                    distances[goal] = min(distances.get(goal, math.inf), distance)
        for name in functions:
            self.targets.approach(name, start, distances)

    def _goals(self, outcome: Outcome) -> list[Goal]:
        number, value = outcome
        return [goal for link in self._links.get(number, ()) for goal in link.goals(value)]
