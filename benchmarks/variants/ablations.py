"""`--pool branch` with one part taken out. The search around the pool stays as it is."""

import collections
import itertools
import random
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive, Objective, Target
from branchseed.explore.search.experience import filled_slots
from branchseed.explore.search.pools import Constants, Pool, is_echo
from branchseed.explore.search.seeding import BranchPool, BranchValues
from branchseed.explore.variant import Parts, Variant
from branchseed.generation import inquiries
from branchseed.generation.cases import Case, Const, Node
from branchseed.generation.scripts import script_of
from branchseed.generation.supply import Served, Supply
from branchseed.generation.targets import Goal
from variants import recorded

_WAITING = 16  # Substitutions for each goal.
_FIRST_REFILL = 100  # Executions. Each later one comes after four times as many.


class Static(BranchPool):
    """The engine is told of no recorded operand, and no blank gets one."""

    puts_operands_back = False

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        super().learn(text, replace(result, records=b""), new)


class _Operands(BranchValues):
    """Keeps what each branch records, with the filter of the global pool."""

    def __init__(self, supply: Supply, archive: Archive, catalog: Catalog, rng: random.Random):
        super().__init__(rng)
        self._targets = archive.targets
        self._branches = {target.branch.id: target.branch for target in self._targets.values()}

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        for branch, outcome, operands in recorded.observations(result.records):
            if branch in self._branches:
                values = [value for operand in operands for value in operand]
                news = (Const(value) for value in values if new or not is_echo(value, text))
                self.keep_values(self._branches[branch], news)
                self._observed((branch, not outcome), operands, text)

    def _observed(self, other: Goal, operands: list[list[recorded.Scalar]], text: str) -> None:
        """`other` is the outcome that these operands did not give."""


class PerBranchConstants(_Operands):
    """Each branch's static and dynamic pool, as bare values: none is worked back to an input."""

    def __init__(self, supply: Supply, archive: Archive, catalog: Catalog, rng: random.Random):
        super().__init__(supply, archive, catalog, rng)
        for branch in self._branches.values():
            self.keep_values(branch, supply.static_pool(branch.id))


class Dynamic(_Operands):
    """Only what runs record, at every comparison, put back into the arguments that hold it."""

    puts_operands_back = True

    def __init__(self, supply: Supply, archive: Archive, catalog: Catalog, rng: random.Random):
        super().__init__(supply, archive, catalog, rng)
        self._waiting: dict[Goal, list[Case]] = {}
        self._offered: set[str] = set()
        self._turns: collections.Counter[Goal] = collections.Counter()
        self._running = False
        self._yield = 1.0
        """How often a substitution has lately covered a goal."""

    def case(self, rival: float, *, is_hurried: bool = False) -> Case | None:
        goals = [goal for goal, cases in self._waiting.items() if cases and goal in self._targets]
        # As with the engine's seeds, one that is doubtful must beat what mutation achieves.
        goal = min(goals, key=self._turns.__getitem__, default=None)
        self._running = bool(goal) and (not self._turns[goal] or self._yield > rival)
        if not self._running:
            return None
        self._turns[goal] += 1
        return self._waiting[goal].pop(0)

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        if self._running:
            self._yield += (any(not isinstance(each, int) for each in new) - self._yield) * 0.1
        super().learn(text, result, new)

    def _observed(self, other: Goal, operands: list[list[recorded.Scalar]], text: str) -> None:
        nearest = self._targets[other].nearest if other in self._targets else ()
        for test in (test for _, test in nearest if test.text == text):
            waiting = self._waiting.setdefault(other, [])
            room = _WAITING - len(waiting)
            for case in itertools.islice(recorded.substitutions(test.case, operands), room):
                if script_of(case).text not in self._offered:
                    self._offered.add(script_of(case).text)
                    waiting.append(case)


class Poured(Pool):
    """The engine's seeds for every goal, in one pool that knows nothing of goals.

    Whole calls stay whole: each runs once, in random order, before anything else. Their values are
    drawn uniformly. Goals with newly recorded operands are solved again from time to time.
    """

    def __init__(self, supply: Supply, archive: Archive, catalog: Catalog, rng: random.Random):
        self._supply, self._engine = supply, supply.engine
        self._targets, self._catalog, self._rng = archive.targets, catalog, rng
        self._calls: list[Case] = []
        self._poured: set[str] = set()
        self._values = Constants(limits.DYNAMIC_CONSTANTS)
        self._in_vain: set[tuple[str, str]] = set()
        self._executions, self._refill = 0, _FIRST_REFILL
        self._recording: set[str] = set()
        for target in self._targets.values():
            self._pour_values(supply.static_pool(target.branch.id))
            self._solve(target)

    def constant(self, kind: str) -> Node | None:
        nodes = self._values.of(kind)
        return self._rng.choice(nodes) if nodes else None

    def case(self, rival: float, *, is_hurried: bool = False) -> Case | None:
        return self._calls.pop(self._rng.randrange(len(self._calls))) if self._calls else None

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        if result.records and not result.unfit:
            self._engine.observe(result.records, text)
            self._recording.update(branch for branch, *_ in recorded.observations(result.records))
        self._executions += 1
        if self._executions == self._refill:
            self._refill *= 4
            for target in self._targets.values():
                if target.branch.id in self._recording:
                    self._solve(target)
            self._recording.clear()

    def _solve(self, target: Target) -> None:
        branch, outcome = target.goal
        function = target.branch.function
        if function == "<module>":
            return
        others = [entry for entry in self._engine.entries(branch) if entry != function]
        for entry in ("", *others[: inquiries.OTHER_ENTRIES]):
            if (function, entry) not in self._in_vain:
                seeds = self._supply.seeds(target.goal, inquiries.SEEDS_PER_REQUEST, entry)
                for served in seeds:
                    self._engine.tried(branch, served.seed, outcome)
                    self._pour(served)
                if seeds:
                    return
                if entry:
                    self._in_vain.add((function, entry))

    def _pour(self, served: Served) -> None:
        case = self._catalog.recognise(served.case)
        if script_of(case).text not in self._poured:
            self._poured.add(script_of(case).text)
            self._calls.append(case)
        self._pour_values([node for each in case.statements for _, node in filled_slots(each)])
        self._pour_values([self._catalog.recognise_node(served.operand, {})])

    def _pour_values(self, nodes: list[Node]) -> None:
        for node in nodes:
            self._values.add(node)


POOLS = {"static": Static, "dynamic": Dynamic, "constants": PerBranchConstants, "poured": Poured}


class Ablation(Variant):
    def __init__(self, name: str) -> None:
        self._pool = POOLS[name]
        self.every_comparison = self._pool is Dynamic

    def pool(self, name: str, file: str, parts: Parts) -> Pool:
        return self._pool(parts.supply, parts.archive, parts.catalog, parts.rng)


class Unrecorded(Variant):
    uses_recordings = False
