"""Does what the engine's scheduler says: asks for seeds goal by goal, and hands out the next."""

import collections
import contextlib
import math
import re
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from branchseed._native import Scheduler, Task, UsageError
from branchseed.generation.supply import Served, Supply
from branchseed.generation.targets import Goal, Target
from branchseed.results import Branch

C = TypeVar("C")  # The generator's own form of a test case.

SEEDS_PER_REQUEST = 2
STARTS_PER_REQUEST = 3
OTHER_ENTRIES = 2
CRASHES_PER_FUNCTION = 4
REQUESTS_IN_VAIN = 1  # Per function and other entry.
MISSES_IN_A_ROW = 4  # Per function, before only reached branches are asked for.
QUICK_REQUESTS = 5  # Per goal.
THOROUGH_REQUESTS = 2  # Per goal, each after a quick one that did not help.
CHOICE = 32  # Likely seeds at hand, of which that runs first which takes most goals.

_MOCK = re.compile(r"(?<![.\w])mock\.(?=\w*Mock\()")  # The engine would look for a package `mock`.
_WITHIN_A_STATEMENT = ("assert", "boolop", "conditional", "filter")


@dataclass(slots=True)
class _Inquiry(Generic[C]):
    target: Target[Any]
    waiting: list[tuple[Served, str, C]] = field(default_factory=list)
    """The seeds that are still to run."""


class Inquiries(Generic[C]):
    """`build` gives a seed's text and test case, or None if the generator cannot run it.

    `may_call` says whether a test may call a function, given by its qualified name. While the
    search takes more than `pace` seconds for an execution, thorough requests get half of the clock.
    """

    def __init__(
        self,
        supply: Supply,
        targets: Iterable[Target[Any]],
        build: Callable[[Branch, Served], tuple[str, C] | None],
        may_call: Callable[[str], bool] = lambda _: True,
        pace: float = math.inf,
    ) -> None:
        self._supply = supply
        self._build = build
        self._may_call = may_call
        self._executions = 0
        self._seen: set[str] = set()
        self._is_running = False
        self._pace = pace
        self._started = self._resting_until = time.monotonic()
        self._in_vain: collections.Counter[tuple[str, str]] = collections.Counter()
        ordered = sorted((t for t in targets if t.branch.function != "<module>"), key=_urgency)
        self._inquiries = [_Inquiry[C](target) for target in ordered]
        self._open = {target.goal: number for number, target in enumerate(ordered)}
        self._scheduler = Scheduler(MISSES_IN_A_ROW, QUICK_REQUESTS, THOROUGH_REQUESTS, CHOICE)
        self._unprovoked = {t.branch.function: t.branch for t in ordered}
        self._ran: dict[str, list[str]] = collections.defaultdict(list)
        """The seeds that were handed out, by function."""
        self._crashing: list[tuple[str, C]] = []
        functions: dict[str, int] = {}
        for target in ordered:
            function = functions.setdefault(target.branch.function, len(functions))
            records = target.branch.pool in ("dynamic", "both")
            self._scheduler.add(function, target.depth == 0, records)

    def next(self, rival: float, *, is_hurried: bool = False) -> C | None:
        """A test that is likely to take its goal, or more likely than `rival`.

        A hurried generator has cheaper things to try than a thorough request.
        """
        self._is_running = False
        for number in self._open.values():
            target = self._inquiries[number].target
            self._scheduler.approached(number, target.visits, target.improvements)
        while task := self._scheduler.next(rival, not (is_hurried or self._is_resting())):
            if task[0] is not Task.RUN:
                self._ask(*task)
                continue
            inquiry = self._inquiries[task[1]]
            served, text, case = inquiry.waiting.pop(0)
            seed = served.seed
            self._supply.engine.tried(inquiry.target.goal[0], seed, inquiry.target.goal[1])
            if text not in self._seen:
                self._seen.add(text)
                self._is_running = True
                self._ran[inquiry.target.branch.function].append("\n".join(seed.steps))
                return case
        return None

    def next_crash(self) -> C | None:
        """A test that is likely to crash a function whose goals are all covered."""
        self._is_running = False
        busy = {self._inquiries[number].target.branch.function for number in self._open.values()}
        due = [function for function in self._unprovoked if function not in busy]
        while self._crashing or due:
            if not self._crashing:
                self._provoke(self._unprovoked.pop(due.pop(0)))
                continue
            text, case = self._crashing.pop(0)
            if text not in self._seen:
                self._seen.add(text)
                return case
        return None

    def _provoke(self, branch: Branch) -> None:
        if not self._may_call(branch.function):
            return
        name = f"{self._supply.engine.source_folder / branch.file}:{branch.function}"
        with contextlib.suppress(UsageError):  # The branch is in a class's body.
            found = self._supply.crashes(name, CRASHES_PER_FUNCTION, self._ran[branch.function])
            self._crashing = [built for each in found if (built := self._build(branch, each))]

    def rest(self) -> None:
        """The executions from here on are not of the test that `next` gave last."""
        self._is_running = False

    def learn(self, text: str, new: Collection[Goal]) -> None:
        """Hears of every execution, aimed or not, and the goals that it was the first to cover."""
        self._executions += 1
        self._seen.add(text)
        covered = [goal for goal in new if goal in self._open]
        for goal in covered:
            self._supply.engine.covered(*goal)
        self._scheduler.executed([self._open.pop(goal) for goal in covered], self._is_running)

    def _is_resting(self) -> bool:
        on_time = self._started + (self._executions + 1) * self._pace
        return on_time < time.monotonic() < self._resting_until

    def _ask(self, task: Task, number: int) -> None:
        inquiry, started = self._inquiries[number], time.monotonic()
        cases = []
        try:
            cases = self._cases_for(inquiry.target, task is Task.QUICK)
        finally:  # A request that fails is not to be made for ever.
            fresh = [entry for entry in cases if entry[1] not in self._seen]
            waiting = sorted(fresh + inquiry.waiting, key=lambda entry: -entry[0].seed.score)
            inquiry.waiting = waiting[:SEEDS_PER_REQUEST]
            prospects = [self._prospect(each, inquiry.target) for each, _, _ in inquiry.waiting]
            self._scheduler.answered(task, number, bool(cases), prospects)
        if task is Task.THOROUGH:
            self._resting_until = 2 * time.monotonic() - started

    def _prospect(self, served: Served, target: Target[Any]) -> tuple[float, bool, list[int]]:
        others = (self._open.get(each) for each in served.outcomes if each != target.goal)
        return served.seed.score, served.seed.checked, [e for e in others if e is not None]

    def _cases_for(self, target: Target[Any], quick: bool) -> list[tuple[Served, str, C]]:
        function = target.branch.function
        nearest = target.nearest[:STARTS_PER_REQUEST]
        starts = [_MOCK.sub("unittest.mock.", test.text) for _, test in nearest]
        if not self._may_call(function):
            # Its callers are the only way in, so each gets its turn, those that failed least first.
            entries = sorted(self._other_entries(target), key=lambda e: self._in_vain[function, e])
            return self._from_first_of(entries[:OTHER_ENTRIES], target, starts, quick)
        if (cases := self._request(target, "", starts, quick)) or quick:
            return cases
        # They seldom help where the goal's own function did not, so an entry gets few tries.
        entries = self._other_entries(target)[:OTHER_ENTRIES]
        entries = [entry for entry in entries if self._in_vain[function, entry] < REQUESTS_IN_VAIN]
        return self._from_first_of(entries, target, [], quick=True)

    def _from_first_of(
        self, entries: list[str], target: Target[Any], starts: list[str], quick: bool
    ) -> list[tuple[Served, str, C]]:
        for entry in entries:
            if cases := self._request(target, entry, starts, quick):
                return cases
            self._in_vain[target.branch.function, entry] += 1
        return []

    def _other_entries(self, target: Target[Any]) -> list[str]:
        entries = self._supply.engine.entries(target.goal[0])
        return [e for e in entries if e != target.branch.function and self._may_call(e)]

    def _request(
        self, target: Target[Any], entry: str, starts: list[str], quick: bool
    ) -> list[tuple[Served, str, C]]:
        found = self._supply.seeds(target.goal, SEEDS_PER_REQUEST, entry, starts, quick)
        return [(each, *built) for each in found if (built := self._build(target.branch, each))]


def _urgency(target: Target[Any]) -> tuple[bool, bool, int]:
    """Goals that open statements, public before private, and deep before shallow.

    The way to each covers some of those that come later.
    """
    name = target.branch.function.rpartition(".")[2]
    private = name.startswith("_") and not name.endswith("__")
    return target.branch.kind in _WITHIN_A_STATEMENT, private, -target.depth
