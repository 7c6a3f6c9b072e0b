"""`--pool branch`: asks the engine for seeds goal by goal, and decides which to run next."""

import ast
import collections
import contextlib
import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from branchseed.engine import Engine
from branchseed.explore import limits
from branchseed.explore.cases import Case, Const, Node
from branchseed.explore.catalog import Catalog
from branchseed.explore.parsing import Parser
from branchseed.explore.sandbox.protocol import Goal, Result
from branchseed.explore.search.archive import Archive, Objective, Target
from branchseed.explore.search.experience import filled_slots
from branchseed.explore.search.pools import Constants, Pool
from branchseed.results import Branch, Seed

_LIKELY = 0.55
_PER_BRANCH = 32
_WITHIN_A_STATEMENT = ("assert", "boolop", "conditional", "filter")


@dataclass(slots=True)
class _Inquiry:
    """What has been asked for one goal, and the seeds that are still to run."""

    target: Target
    waiting: list[tuple[Seed, Case]] = field(default_factory=list)
    requests: int = 0
    asked_at: int = 0
    improvements: int = 0
    visits: int = 0
    failures: int = 0
    """Seeds that were handed out. The inquiry ends with the first that takes the goal."""


@dataclass(slots=True)
class _Tally:
    hits: int = 0
    trials: int = 0

    def rate(self, prior: float, weight: int) -> float:
        return (self.hits + prior * weight) / (self.trials + weight)


class BranchPool(Pool):
    def __init__(
        self, engine: Engine, archive: Archive, catalog: Catalog, rng: random.Random
    ) -> None:
        self._engine = engine
        self._archive = archive
        self._catalog = catalog
        self._rng = rng
        self._executions = 0
        self._seen: set[str] = set()
        self._running: tuple[_Inquiry, Seed] | None = None
        self._tallies: dict[tuple[str, int], _Tally] = collections.defaultdict(_Tally)
        self._misses: collections.Counter[str] = collections.Counter()
        self._in_vain: collections.Counter[tuple[str, str]] = collections.Counter()
        self._aimed: Target | None = None
        # The seeds' values also serve mutation: by branch, by function, and all together.
        self._constants: dict[str, Constants] = {"": Constants(limits.DYNAMIC_CONSTANTS)}
        reachable = (t for t in archive.targets.values() if t.branch.function != "<module>")
        self._inquiries = {t.goal: _Inquiry(t) for t in sorted(reachable, key=_urgency)}
        for branch in {target.branch: None for target in archive.targets.values()}:
            self._keep_values(branch, _literals(branch.text))

    def aim(self, target: Target | None) -> None:
        self._aimed = target

    def constant(self, kind: str) -> Node | None:
        scopes = [self._aimed.branch.id, self._aimed.branch.function] if self._aimed else []
        for scope in scopes:
            nodes = self._constants[scope].of(kind) if scope in self._constants else []
            if nodes and self._rng.random() < 0.4:
                return self._rng.choice(nodes)
        nodes = self._constants[""].of(kind)
        return self._rng.choice(nodes) if nodes else None

    def case(self, rival: float) -> Case | None:
        self._running = None
        for inquiry in self._candidates(rival):
            seed, case = inquiry.waiting.pop(0)
            inquiry.failures += 1
            self._engine.tried(inquiry.target.goal[0], seed, inquiry.target.goal[1])
            if (text := case.script().text) not in self._seen:
                self._seen.add(text)
                self._running = inquiry, seed
                return case
        return None

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        self._executions += 1
        self._seen.add(text)
        if result.records and not result.unfit:
            self._engine.observe(result.records, text)
        for goal in new:
            if not isinstance(goal, int) and goal in self._inquiries:
                del self._inquiries[goal]
                self._engine.covered(*goal)
        if self._running:
            inquiry, seed = self._running
            for tally in self._tallies_of(inquiry, seed):
                tally.trials += 1
                tally.hits += inquiry.target.goal in new

    def _candidates(self, rival: float) -> Iterator[_Inquiry]:
        """Goals are asked for as late as can be: most are covered on the way to another."""
        for again in (False, True):
            for inquiry in list(self._inquiries.values()):
                if again == bool(inquiry.requests) and self._is_due(inquiry):
                    self._ask(inquiry)
                while self._chance(inquiry) >= _LIKELY:
                    yield inquiry
        while best := max(self._inquiries.values(), key=self._chance, default=None):
            if self._chance(best) <= rival:
                return
            yield best

    def _chance(self, inquiry: _Inquiry) -> float:
        """Of the goal's next seed: its score, corrected by how such seeds have done nearby."""
        if not inquiry.waiting:
            return 0.0
        seed = inquiry.waiting[0][0]
        in_module, in_function = self._tallies_of(inquiry, seed)
        chance = in_function.rate(in_module.rate(seed.score, 6), 2)
        return chance / math.pow(1 + inquiry.failures, 0.5 if seed.checked else 1.5)

    def _tallies_of(self, inquiry: _Inquiry, seed: Seed) -> tuple[_Tally, _Tally]:
        grade = -1 if seed.checked else int(min(seed.score, 0.5) * 4)
        return self._tallies["", grade], self._tallies[inquiry.target.branch.function, grade]

    def _is_due(self, inquiry: _Inquiry) -> bool:
        """Asking again is of use only with news: a nearer test, or more recorded values."""
        target = inquiry.target
        if not inquiry.requests:
            # Where the solver keeps failing from afar, it climbs from branches that tests reach.
            lost = self._misses[target.branch.function] >= limits.MISSES_IN_A_ROW
            return not lost or target.visits > 0 or target.depth == 0
        if inquiry.requests >= limits.REQUESTS_PER_GOAL:
            return False
        first_visit = target.visits and not inquiry.visits
        records = target.branch.pool in ("dynamic", "both") and target.visits > 4 * inquiry.visits
        news = target.improvements > inquiry.improvements or records
        rested = self._executions - inquiry.asked_at >= 4**inquiry.requests
        return bool(first_visit or (news and rested))

    def _ask(self, inquiry: _Inquiry) -> None:
        target = inquiry.target
        inquiry.requests += 1
        inquiry.asked_at = self._executions
        inquiry.improvements, inquiry.visits = target.improvements, target.visits
        starts = [test.text for _, test in target.nearest[: limits.STARTS_PER_REQUEST]]
        seeds = self._request(target.goal, None, starts)
        seeds = seeds or self._from_other_entries(target)
        function = target.branch.function
        self._misses[function] = 0 if seeds else self._misses[function] + 1
        fresh = []
        for seed in seeds:
            with contextlib.suppress(SyntaxError, ValueError):
                parser = Parser(self._catalog, seed.imports)
                case = parser.case([*seed.setup, seed.call])
                if case.script().text not in self._seen:
                    fresh.append((seed, case))
                inputs = [node for each in case.statements for _, node in filled_slots(each)]
                self._keep_values(target.branch, [*inputs, parser.expression(seed.value or "None")])
        waiting = sorted(fresh + inquiry.waiting, key=lambda entry: -entry[0].score)
        inquiry.waiting = waiting[: limits.SEEDS_PER_REQUEST]

    def _from_other_entries(self, target: Target) -> list[Seed]:
        """A request in vain is the most costly kind, so an entry gets few of them."""
        function = target.branch.function
        others = [entry for entry in self._engine.entries(target.goal[0]) if entry != function]
        for entry in others[: limits.OTHER_ENTRIES]:
            if self._in_vain[function, entry] < limits.REQUESTS_IN_VAIN:
                if seeds := self._request(target.goal, entry, []):
                    return seeds
                self._in_vain[function, entry] += 1
        return []

    def _request(self, goal: Goal, entry: str | None, starts: list[str]) -> list[Seed]:
        branch, outcome = goal
        return self._engine.seeds(branch, outcome, limits.SEEDS_PER_REQUEST, entry, starts=starts)

    def _keep_values(self, branch: Branch, values: Iterable[Node]) -> None:
        for node in values:
            for scope in (branch.id, branch.function, ""):
                if scope not in self._constants:
                    self._constants[scope] = Constants(_PER_BRANCH)
                self._constants[scope].add(node)


def _literals(condition: str) -> list[Node]:
    """They serve mutation even where the solver finds no input."""
    try:
        nodes = ast.walk(ast.parse(f"({condition})"))
    except (SyntaxError, ValueError):
        return []  # A pattern, or text that was cut short.
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [Const(value) for value in values if value is not ...]


def _urgency(target: Target) -> tuple[bool, bool, int]:
    """Goals that open statements, public before private, and deep before shallow.

    The way to each covers some of those that come later.
    """
    name = target.branch.function.rpartition(".")[2]
    private = name.startswith("_") and not name.endswith("__")
    return target.branch.kind in _WITHIN_A_STATEMENT, private, -target.depth
