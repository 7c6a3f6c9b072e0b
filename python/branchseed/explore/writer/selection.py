"""Chooses few tests that together cover what the search did, and notice the most faults."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import TypeVar

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.search.archive import Archive, Objective, Test
from branchseed.explore.search.flaws import (
    ACCIDENT,
    ILL_FORMED,
    defies_annotations,
    flaws_of,
    replaces_a_class,
)
from branchseed.explore.writer.assertions import shows_something
from branchseed.explore.writer.faults import Alarm, Faults
from branchseed.explore.writer.polishing import Polisher
from branchseed.explore.writer.richer import richer_cases, with_history
from branchseed.explore.writer.trials import Trials
from branchseed.generation.cases import (
    Call,
    Case,
    Node,
)
from branchseed.generation.scripts import Script, script_of
from branchseed.generation.targets import Goal

_T = TypeVar("_T")


def select(tests: list[Test]) -> list[Test]:
    """A cover by the soundest and shortest. A test that takes much at once is about nothing."""
    chosen: list[Test] = []
    covered: set[Objective] = set()
    for test in sorted(tests, key=lambda test: (_grade(test), len(test.text), -len(test.covers))):
        if not test.covers <= covered:
            chosen.append(test)
            covered |= test.covers
    return _without_redundant(chosen[::-1])


def _without_redundant(tests: list[Test]) -> list[Test]:
    """The earlier ones go first."""
    holders = collections.Counter(objective for test in tests for objective in test.covers)
    kept = []
    for test in tests:
        if all(holders[objective] > 1 for objective in test.covers):
            holders.subtract(test.covers)
        else:
            kept.append(test)
    return kept


@dataclass(frozen=True, slots=True)
class Choice:
    case: Case
    script: Script
    goals: dict[Goal, int]
    """Those that it takes, each with how many tests do, and first those that few do."""
    is_finding: bool
    alarms: Sequence[Alarm]
    taken: frozenset[Goal]
    """Every outcome of its run."""
    is_aimed: bool


@dataclass(slots=True, eq=False)
class _Chosen:
    test: Test
    script: Script
    alarms: list[Alarm] = field(default_factory=list)
    """For each mutant that it is the one to notice."""


class Selection:
    def __init__(
        self,
        archive: Archive,
        catalog: Catalog,
        sandbox: Sandbox,
        constants: Set[object],
        is_late: Callable[[], bool],
    ) -> None:
        self._archive, self._catalog = archive, catalog
        self._trials, self._is_late = Trials(sandbox), is_late
        self._found = archive.prizes(archive.best)
        self._polisher = Polisher(archive, catalog, self._trials, constants, is_late)
        self._faults = Faults(sandbox.loaded.file, self._trials, is_late)
        self._lines = {branch.id: (branch.line, branch.column) for branch in archive.branches}
        self._holders = collections.Counter[Objective]()
        self._chosen: list[_Chosen] = []
        self._watchful = collections.Counter[str]()
        """By callable, how many of its tests have been added for a mutant."""

    def choices(self) -> list[Choice]:
        best = {t.text: t for t in self._archive.best.values() if t.flaws < ILL_FORMED}.values()
        tests = select([self._prized(test) for test in best])
        tests = select([*tests, *(part for test in tests for part in self._parts(test))])
        tests = _without_redundant(list(self._single_minded(tests)))
        self._holders.update(each for test in tests for each in test.covers)
        for test in tests:
            self._holders.subtract(test.covers)
            if needed := {objective for objective in test.covers if not self._holders[objective]}:
                self._add(
                    _Chosen(*self._polisher.polished(self._more_telling(test, needed), needed))
                )
        self._strengthen()
        told = {each.test.raised.site for each in self._chosen if each.test.raised}
        findings = [test for key, test in self._archive.findings.items() if key not in told]
        for test in () if self._archive.is_focused else findings[: limits.FINDINGS]:
            self._chosen.append(_Chosen(*self._polisher.polished(test, set())))
        return list(map(self._choice, self._chosen))

    def _single_minded(self, tests: list[Test]) -> Iterator[Test]:
        """A test that is needed for unrelated things becomes one test for each.

        It is shrunk for the last of them in the source, and then anew for what that has lost.
        """
        holders = collections.Counter(each for test in tests for each in test.covers)
        for test in tests:
            holders.subtract(test.covers)
            for later in reversed(range(limits.PURPOSES)):
                if needed := {each for each in test.covers if not holders[each]}:
                    aim = {max(needed, key=self._position)} if later else needed
                    part = self._polisher.shrunk(test, aim)
                    holders.update(part.covers)
                    yield part

    def _position(self, objective: Objective) -> tuple[int, object]:
        """An edge, which is negative, comes before all else."""
        if isinstance(objective, int):
            return objective, ()
        return self._lines.get(objective[0], (0, 0))[0], objective

    def _choice(self, chosen: _Chosen) -> Choice:
        test, taken = chosen.test, frozenset(self._trials.observed(chosen.script).covered)
        is_finding = test.flaws >= ACCIDENT
        about = self._goals(chosen), is_finding, chosen.alarms, taken, self._archive.is_focused
        return Choice(test.case, chosen.script, *about)

    def _more_telling(self, test: Test, needed: set[Objective]) -> Test:
        """For one whose call neither gives nor does anything, another that covers as much."""

        def is_telling(each: Test) -> bool:
            script = script_of(each.case)
            return shows_something(script, self._trials.checks(script))

        if test.raises or self._is_late() or is_telling(test):
            return test
        most = 2 * len(test.text) + limits.LINE_LENGTH
        short = (t for t in self._no_worse(test, test.case.action) if len(t.text) <= most)
        others = [t for t in short if needed <= self._prized(t).covers]
        variants = self._after_others(test, needed), self._richer(test, needed)
        found = filter(
            is_telling, itertools.chain(*variants, _spread(others, limits.TELLING_TESTS))
        )
        return self._prized(next(found, test))

    def _after_others(self, test: Test, needed: set[Objective]) -> Iterator[Test]:
        """There is nothing to clear, close or get in an object that has only just been made."""
        others = (each.case for each in self._no_worse(test))
        return self._variants(test, with_history(test.case, others), needed)

    def _no_worse(self, test: Test, action: str | None = None) -> list[Test]:
        """The search's tests that return, the shortest first; of that callable, or of any."""
        alike = (t for t in self._archive.sound if action in (None, t.case.action))
        sound = (t for t in alike if not t.raises and _grade(t) <= _grade(test))
        return sorted(sound, key=lambda each: len(each.text))

    def _prized(self, test: Test) -> Test:
        return replace(test, covers=self._archive.prizes(_earned(test)))

    def _add(self, chosen: _Chosen) -> None:
        """Polishing can make two tests the same."""
        if all(each.script != chosen.script for each in self._chosen):
            self._chosen.append(chosen)
            self._holders.update(chosen.test.covers)

    def _strengthen(self) -> None:
        """Each test meets the negation of its own condition, and each other mutant meets a few.

        Where only some goals are wanted, no test is added, so the other mutants are left.
        """
        faults, noticed = self._faults, set()
        negations = {n: e.lines for n, e in enumerate(faults.mutants) if e.is_negation}
        for chosen in [each for each in self._chosen if each.test.flaws < ACCIDENT]:
            lines = [self._lines[branch][0] for branch, _ in self._goals(chosen)]
            own = next((n for n, span in negations.items() if lines and lines[0] in span), None)
            if own is not None and not faults.is_spent:
                is_told = self._notices(chosen, own) or self._enlist(own, instead_of=chosen)
                noticed |= {own} if is_told else set()
        most = len(self._chosen) * (1 + limits.STRONGER_TESTS)
        for number in range(0 if self._archive.is_focused else len(faults.mutants)):
            if number not in noticed and not faults.is_spent:
                sound = (each for each in self._chosen if each.test.flaws < ACCIDENT)
                near = [each for each in sound if faults.reaches(each.script, number)]
                near.sort(key=lambda each: each.test.raises)
                is_told = any(self._notices(e, number) for e in _spread(near, limits.MUTANT_TESTS))
                if near and not is_told and len(self._chosen) < most:
                    self._enlist(number)

    def _notices(self, chosen: _Chosen, number: int) -> bool:
        alarm = self._faults.alarm(chosen.script, number)
        chosen.alarms += [] if alarm is None else [alarm]
        return alarm is not None

    def _enlist(self, number: int, instead_of: _Chosen | None = None) -> bool:
        """A test that notices the mutant, and is no worse than one that it replaces."""
        faults, start = self._faults, self._faults.mutants[number].start
        old = instead_of.test if instead_of else None
        needed = {each for each in (old.covers if old else ()) if self._holders[each] == 1}
        worst = _grade(old) if old else limits.STRONGER_FLAWS
        near = (t for t in self._archive.sound if start in t.covers)
        fit = [t for t in near if _grade(t) <= worst and needed <= self._prized(t).covers]
        fit = [test for test in fit if not defies_annotations(test.case, self._catalog)]
        fit.sort(key=lambda test: len(test.text))

        def holds(script: Script) -> bool:
            return faults.alarm(script, number) is not None

        spread = _spread(fit, limits.MUTANT_TESTS) if old else self._varied(fit)
        for test in itertools.chain(self._richer(old, needed) if old else (), spread):
            is_same_end = old is None or test.raises <= old.raises
            if is_same_end and not faults.is_spent and holds(script_of(test.case)):
                chosen = _Chosen(*self._polisher.polished(self._prized(test), needed, holds))
                twin = next((e for e in self._chosen if e.script == chosen.script), None)
                if twin:
                    return self._notices(twin, number)
                if not self._polisher.is_odd(chosen.test) and self._notices(chosen, number):
                    if instead_of:
                        self._chosen.remove(instead_of)
                        self._holders.subtract(instead_of.test.covers)
                    self._add(chosen)
                    self._watchful[test.case.action] += 1
                    return True
        return False

    def _richer(self, test: Test, needed: set[Objective]) -> Iterator[Test]:
        """For where the search has had no reason to give more than its branch needs."""
        chosen = (e.test for e in self._chosen if e.test is not test and not e.test.raises)
        siblings = [each for each in chosen if each.case.action == test.case.action]
        siblings += _spread(self._no_worse(test, test.case.action), limits.TELLING_TESTS)
        cases = richer_cases(test.case, (each.case for each in siblings), self._catalog)
        return self._variants(test, cases, needed)

    def _variants(
        self, test: Test, cases: Iterable[Case], needed: set[Objective]
    ) -> Iterator[Test]:
        for case in itertools.islice(cases, limits.RICHER_TESTS):
            if not self._faults.is_spent and (found := self._polisher.varied(test, case, needed)):
                yield found

    def _varied(self, tests: list[Test]) -> list[Test]:
        """Of each callable in turn, since a fault in a helper shows through only some of them."""
        alike = collections.defaultdict(list)
        for test in tests:
            alike[test.case.action].append(test)
        share = max(limits.OTHER_MUTANT_TESTS // max(len(alike), 1), 1)
        order = sorted(alike, key=lambda action: -self._watchful[action])
        spread = (_spread(alike[e], max(share, 3 * bool(self._watchful[e]))) for e in order)
        return [test for each in spread for test in each][: limits.OTHER_MUTANT_TESTS]

    def _parts(self, test: Test) -> Iterator[Test]:
        """Each step as a test of its own, since only the last is asserted."""
        case = test.case
        for step in case.steps if len(_calls(case)) > 1 and not self._is_late() else ():
            part = replace(case, steps=(step,))
            if isinstance(step, Call) and step.form != "set" and step.action:
                result = self._trials.result(script := script_of(part))
                covers = self._archive.prizes(self._archive.objectives(result)) & self._found
                flaws = flaws_of(part, result.raised, self._catalog)
                is_whole = not result.raised or result.raised.line == len(script.lines) - 1
                if is_whole and not result.unfit and flaws < ACCIDENT:
                    yield Test(part, script.text, covers, result.raised, (), flaws)

    def _goals(self, chosen: _Chosen) -> dict[Goal, int]:
        """Any of a group of goals earns its prize, so only a run tells which one it takes."""
        lines, test = self._lines, chosen.test
        taken = set(self._trials.observed(chosen.script).covered)
        prizes = {goal: self._archive.prizes([goal]) & test.covers for goal in sorted(taken)}
        holders = {goal: self._holders[prize] for goal in prizes for prize in prizes[goal]}
        # Where it has taken both outcomes, the rarer one says more, or else the true one.
        commonest_first = sorted(holders, key=lambda goal: (-holders[goal], goal[1]))
        goals = [*{branch: each for branch, each in commonest_first if branch in lines}.items()]
        goals.sort(key=lambda goal: lines[goal[0]], reverse=True)
        keys = [getattr(each, "action", "") for each in test.case.nodes()]
        last = test.case.action

        def is_within(goal: Goal, actions: Iterable[str]) -> bool:
            known = (self._catalog.actions[key] for key in actions if key in self._catalog.actions)
            return any(low <= lines[goal[0]][0] <= high for e in known for low, high in e.spans)

        # What only its set-up takes says nothing about its call.
        is_made = any(key != last and key in self._catalog.actions for key in keys)
        before = test.case.up_to(len(test.case.statements) - 2) if test.case.steps[1:] else None
        earlier = self._trials.result(script_of(before)).covered if before else []
        goals = [
            goal
            for goal in goals
            if is_within(goal, [last])
            or not (
                goal in earlier
                or is_within(goal, keys)
                or (is_made and holders[goal] > limits.REASONS)
            )
        ]

        def rank(goal: Goal) -> tuple[bool, int, bool]:
            is_own = is_within(goal, [last])
            return not is_own or holders[goal] > 2, holders[goal], not goal[1]

        return {goal: holders[goal] for goal in sorted(goals, key=rank)}


def _spread(items: list[_T], most: int) -> list[_T]:
    """Evenly, from the first to the last."""
    count = min(len(items), most)
    return [items[index * (len(items) - 1) // max(count - 1, 1)] for index in range(count)]


def _calls(case: Case) -> list[Node]:
    return [each for each in case.steps if getattr(each, "form", "") != "set"]


def _grade(test: Test) -> int:
    """To raise on purpose is no flaw here, and to do several things is one."""
    return max(test.flaws, 1) + 2 * (len(_calls(test.case)) > 1)


def _earned(test: Test) -> Iterable[Objective]:
    """An edge is not worth a mock in the place of a class of the project's."""
    is_double = replaces_a_class(test.case)
    return (each for each in test.covers if not (is_double and isinstance(each, int) and each < 0))
