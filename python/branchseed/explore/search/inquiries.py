"""Asks the engine for seeds goal by goal, and decides which to run next, for any generator."""

import collections
import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from branchseed.engine import Engine
from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Goal
from branchseed.explore.search.targets import Target
from branchseed.results import Branch, Seed

C = TypeVar("C")  # The generator's own form of a test case.

_LIKELY = 0.55
_WITHIN_A_STATEMENT = ("assert", "boolop", "conditional", "filter")


@dataclass(slots=True)
class _Inquiry(Generic[C]):
    """What has been asked for one goal, and the seeds that are still to run."""

    target: Target[Any]
    waiting: list[tuple[Seed, str, C]] = field(default_factory=list)
    requests: int = 0
    thorough: int = 0
    """Those of the requests that were not quick."""
    is_settled: bool = False
    """Whether the last request was one of them."""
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


class Inquiries(Generic[C]):
    """`build` gives a seed's text and test case, or None if the generator cannot run it.

    `may_call` says whether a test may call a function, given by its qualified name. While the
    search takes more than `pace` seconds for an execution, thorough requests get half of the clock.
    """

    def __init__(
        self,
        engine: Engine,
        targets: Iterable[Target[Any]],
        build: Callable[[Branch, Seed], tuple[str, C] | None],
        may_call: Callable[[str], bool] = lambda _: True,
        pace: float = math.inf,
    ) -> None:
        self._engine = engine
        self._build = build
        self._may_call = may_call
        self._executions = 0
        self._seen: set[str] = set()
        self._running: tuple[_Inquiry[C], Seed] | None = None
        self._tallies: dict[tuple[str, int], _Tally] = collections.defaultdict(_Tally)
        self._misses: collections.Counter[tuple[str, bool]] = collections.Counter()
        """Requests in vain in a row, by function and by whether they were quick."""
        self._pace = pace
        self._started = self._resting_until = time.monotonic()
        self._in_vain: collections.Counter[tuple[str, str]] = collections.Counter()
        reachable = (target for target in targets if target.branch.function != "<module>")
        self._inquiries: dict[Goal, _Inquiry[C]] = {
            target.goal: _Inquiry(target) for target in sorted(reachable, key=_urgency)
        }

    def next(self, rival: float) -> C | None:
        """A test that is likely to take its goal, or more likely than `rival`."""
        self._running = None
        for inquiry in self._candidates(rival):
            seed, text, case = inquiry.waiting.pop(0)
            inquiry.failures += 1
            self._engine.tried(inquiry.target.goal[0], seed, inquiry.target.goal[1])
            if text not in self._seen:
                self._seen.add(text)
                self._running = inquiry, seed
                return case
        return None

    def rest(self) -> None:
        """The executions from here on are not of the test that `next` gave last."""
        self._running = None

    def learn(self, text: str, new: Collection[Goal]) -> None:
        """Hears of every execution, aimed or not, and the goals that it was the first to cover."""
        self._executions += 1
        self._seen.add(text)
        for goal in new:
            if self._inquiries.pop(goal, None):
                self._engine.covered(*goal)
        if self._running:
            inquiry, seed = self._running
            for tally in self._tallies_of(inquiry, seed):
                tally.trials += 1
                tally.hits += inquiry.target.goal in new

    def _candidates(self, rival: float) -> Iterator[_Inquiry[C]]:
        """Goals are asked for as late as can be: most are covered on the way to another."""
        rounds = (self._is_new, True), (self._has_news, True), (self._is_hard, False)
        for is_due, quick in rounds:
            for inquiry in list(self._inquiries.values()):
                if is_due(inquiry):
                    self._ask(inquiry, quick)
                while self._chance(inquiry) >= _LIKELY:
                    yield inquiry
        while best := max(self._inquiries.values(), key=self._chance, default=None):
            if self._chance(best) <= rival:
                return
            yield best

    def _chance(self, inquiry: _Inquiry[C]) -> float:
        """Of the goal's next seed: its score, corrected by how such seeds have done nearby."""
        if not inquiry.waiting:
            return 0.0
        seed = inquiry.waiting[0][0]
        in_module, in_function = self._tallies_of(inquiry, seed)
        chance = in_function.rate(in_module.rate(seed.score, 6), 2)
        return chance / math.pow(1 + inquiry.failures, 0.5 if seed.checked else 1.5)

    def _tallies_of(self, inquiry: _Inquiry[C], seed: Seed) -> tuple[_Tally, _Tally]:
        grade = -1 if seed.checked else int(min(seed.score, 0.5) * 4)
        return self._tallies["", grade], self._tallies[inquiry.target.branch.function, grade]

    def _is_new(self, inquiry: _Inquiry[C]) -> bool:
        """Most goals yield to a quick request, so all get one before any gets more."""
        return not inquiry.requests and not self._is_lost(inquiry.target, quick=True)

    def _is_hard(self, inquiry: _Inquiry[C]) -> bool:
        if inquiry.is_settled or inquiry.thorough >= limits.THOROUGH_REQUESTS:
            return False
        if self._chance(inquiry) >= _LIKELY:
            return False
        return not self._is_lost(inquiry.target, quick=False) and not self._is_resting()

    def _is_resting(self) -> bool:
        on_time = self._started + (self._executions + 1) * self._pace
        return on_time < time.monotonic() < self._resting_until

    def _is_lost(self, target: Target[Any], quick: bool) -> bool:
        """Where the solver keeps failing from afar, it climbs from branches that tests reach."""
        failing = self._misses[target.branch.function, quick] >= limits.MISSES_IN_A_ROW
        return failing and not target.visits and target.depth > 0

    def _has_news(self, inquiry: _Inquiry[C]) -> bool:
        """Asking again is of use only with a nearer test, or more recorded values."""
        target, quick = inquiry.target, inquiry.requests - inquiry.thorough
        if not inquiry.requests or quick >= limits.QUICK_REQUESTS:
            return False
        first_visit = target.visits and not inquiry.visits
        records = target.branch.pool in ("dynamic", "both") and target.visits > 4 * inquiry.visits
        news = target.improvements > inquiry.improvements or records
        rested = self._executions - inquiry.asked_at >= 4**quick
        return bool(first_visit or (news and rested))

    def _ask(self, inquiry: _Inquiry[C], quick: bool) -> None:
        target, started = inquiry.target, time.monotonic()
        inquiry.requests += 1
        inquiry.thorough += not quick
        inquiry.is_settled = not quick
        inquiry.asked_at = self._executions
        inquiry.improvements, inquiry.visits = target.improvements, target.visits
        starts = [test.text for _, test in target.nearest[: limits.STARTS_PER_REQUEST]]
        function = target.branch.function
        if self._may_call(function):
            cases = self._request(target, None, starts, quick)
            cases = cases or ([] if quick else self._from_other_entries(target))
        else:
            cases = self._from_callers(target, starts, quick)
        self._misses[function, quick] = 0 if cases else self._misses[function, quick] + 1
        fresh = [entry for entry in cases if entry[1] not in self._seen]
        waiting = sorted(fresh + inquiry.waiting, key=lambda entry: -entry[0].score)
        inquiry.waiting = waiting[: limits.SEEDS_PER_REQUEST]
        if not quick:
            self._resting_until = 2 * time.monotonic() - started

    def _from_other_entries(self, target: Target[Any]) -> list[tuple[Seed, str, C]]:
        """They seldom help where the goal's own function did not, so an entry gets few tries."""
        function = target.branch.function
        for entry in self._other_entries(target)[: limits.OTHER_ENTRIES]:
            if self._in_vain[function, entry] < limits.REQUESTS_IN_VAIN:
                if cases := self._request(target, entry, [], quick=True):
                    return cases
                self._in_vain[function, entry] += 1
        return []

    def _from_callers(
        self, target: Target[Any], starts: list[str], quick: bool
    ) -> list[tuple[Seed, str, C]]:
        """They are the only way in, so each goal gets its turn, with those that failed least."""
        function = target.branch.function
        entries = self._other_entries(target)
        entries.sort(key=lambda entry: self._in_vain[function, entry])
        for entry in entries[: limits.OTHER_ENTRIES]:
            if cases := self._request(target, entry, starts, quick):
                return cases
            self._in_vain[function, entry] += 1
        return []

    def _other_entries(self, target: Target[Any]) -> list[str]:
        entries = self._engine.entries(target.goal[0])
        return [e for e in entries if e != target.branch.function and self._may_call(e)]

    def _request(
        self, target: Target[Any], entry: str | None, starts: list[str], quick: bool
    ) -> list[tuple[Seed, str, C]]:
        k = limits.SEEDS_PER_REQUEST
        seeds = self._engine.seeds(*target.goal, k, entry, starts=starts, quick=quick)
        return [(seed, *built) for seed in seeds if (built := self._build(target.branch, seed))]


def _urgency(target: Target[Any]) -> tuple[bool, bool, int]:
    """Goals that open statements, public before private, and deep before shallow.

    The way to each covers some of those that come later.
    """
    name = target.branch.function.rpartition(".")[2]
    private = name.startswith("_") and not name.endswith("__")
    return target.branch.kind in _WITHIN_A_STATEMENT, private, -target.depth
