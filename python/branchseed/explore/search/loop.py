"""The search: many goals at once, each with its nearest tests, within a budget of executions."""

import collections
import math
import random
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from branchseed.explore import limits
from branchseed.explore.catalog import Action, Catalog, Class
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive, Objective, Target, Test
from branchseed.explore.search.builder import Builder
from branchseed.explore.search.experience import Experience, words
from branchseed.explore.search.flaws import (
    ACCIDENT,
    ILL_FORMED,
    STAND_IN,
    flaws_of,
    is_vouched_for,
    replaces_a_class,
)
from branchseed.explore.search.grafts import Stocks
from branchseed.explore.search.hurry import Hurry
from branchseed.explore.search.improvising import Improviser
from branchseed.explore.search.mutator import Mutator
from branchseed.explore.search.pools import Pool
from branchseed.explore.search.probes import Probes
from branchseed.explore.search.sketches import Sketcher
from branchseed.explore.wishes import Pins
from branchseed.generation.cases import Call, Case, source
from branchseed.generation.scripts import Script, script_of

_BARREN = 0.002  # A yield that a hundred runs in vain leave.


@dataclass(slots=True)
class _Record:
    """How calling one action has gone."""

    action: Action
    targets: list[Target]
    """The goals in its own lines."""
    tries: int = 0
    """New tests for it since the last that covered something."""
    entered: bool = False
    returned: bool = False
    repairs: int = 0
    lost: int = 0
    """Tests that hung, crashed or were refused."""


class Search:
    def __init__(
        self,
        catalog: Catalog,
        archive: Archive,
        pool: Pool,
        run: Callable[[Script], Result],
        rng: random.Random,
        admits: Callable[[Case], bool] = lambda _: True,
        recorded: Sequence[Case] = (),
        fill: Callable[[Case, Pins], Result] | None = None,
    ) -> None:
        """`fill` runs a case with blanks."""
        self.executions = 0
        self.gives_up = False
        """Whether it ends once it has long gained nothing. With wanted goals it always does."""
        self.hurry = Hurry()
        self.wasted = 0
        """Executions for which there would have been time, but for cases that hung."""
        self.lost: collections.Counter[str] = collections.Counter()
        """Tests that could not be used, by reason."""
        self.errors: list[str] = []
        """Faults of our own, each of which cost one turn."""
        self._last_gain = 0
        self._catalog = catalog
        self._archive = archive
        self._pool = pool
        self._run = run
        self._admits = admits
        self._rng = rng
        self._experience = Experience()
        self._stocks = Stocks(recorded)
        for parameter, value in catalog.recorded:
            self._experience.inherit(parameter, value)
        self._builder = Builder(catalog, self._experience, pool, rng)
        self._mutator = Mutator(catalog, self._builder, rng)
        self._improviser = fill and Improviser(
            catalog,
            archive,
            Sketcher(catalog, self._builder, rng),
            fill,
            rng,
            uses_operands=pool.puts_operands_back,
        )
        self._probes = Probes(archive, catalog)
        self._filled: Case | None = None
        """The values that a run with blanks has come to, which run next."""
        self._yield_of_blanks = 0.4
        self._cost_of_blanks = 0.0
        """Of late, in uses of blanks. That stands for time, and is the same on every machine."""
        self._seen: set[str] = set()
        self._doomed: set[str] = set()
        self._records: dict[str, _Record] = {}
        self._sharing: collections.Counter[object] = collections.Counter()
        """How many actions have the same code, as the constructors of subclasses do."""
        self._uncalled: list[_Record] = []
        self._broken: collections.deque[Test] = collections.deque()
        self._yield = 0.4
        """How often a test that was no seed has lately covered a goal."""
        for action in catalog.actions.values():
            self._register(action)
        self._uncalled.sort(key=lambda record: (not record.action.private, len(record.targets)))

    def step(self) -> bool:
        """Runs one test. False if nothing is left to gain, or nothing new to try."""
        while (self._records or self._stocks.waiting) and not self._is_complete():
            try:
                return self._turn()
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                self.errors.append(f"{type(error).__name__} in {place.name}: {error}")
                if len(self.errors) >= limits.INTERNAL_ERRORS or isinstance(error, ExploreError):
                    return False
        # What is left of the budget goes to the edges, and to a few calls that may show a bug.
        kinds = () if self._archive.is_focused else (self._probes.edgeward, self._probes.emptied)
        return any(self._probe(cases()) for cases in kinds)

    @property
    def _is_hasty(self) -> bool:
        return self.gives_up or self._archive.is_focused

    def _probe(self, cases: Iterable[Case]) -> bool:
        """Runs the first that is worth it."""
        for case in cases:
            if self._is_worth_running(case, script := script_of(case)) and self._admits(case):
                self._pool.rest()
                self._execute(case, script)
                return True
        return False

    def _turn(self) -> bool:
        if self._confirm() or self._probe(self._probes.answered()):
            return True
        for _ in range(limits.DUPLICATES_IN_A_ROW):
            is_recorded = bool(self._stocks.waiting)
            seed = self._stocks.waiting.popleft() if is_recorded else self._seed()
            if not seed and (self._improvise() or self._probe(self._probes.edgeward())):
                return True
            case = seed or self._propose()
            if case and not seed and self.hurry.skips(case, self.executions):
                continue
            script = script_of(case) if case else None
            if case and script and self._is_worth_running(case, script) and self._admits(case):
                test, gained = self._execute(case, script)
                if not seed:
                    self._yield += (gained - self._yield) * 0.1
                elif test and is_recorded:
                    self._stocks.add(test)
                elif test and (test.flaws >= STAND_IN or not gained):
                    self._pool.rest()
                    self._stocks.graft(test)
                return True
        return False

    def _seed(self) -> Case | None:
        is_hurried = bool(self._improviser and self._improviser.is_eager)
        return self._pool.case(max(self._yield, self._yield_of_blanks), is_hurried=is_hurried)

    def _improvise(self) -> bool:
        """Blanks and mutation share the executions by their recent gains. Blanks cost more."""
        if self._improviser is None:
            return False
        usual = 0.006 if self._archive.is_focused else 0.01
        share = (self._yield_of_blanks + usual) / (self._yield_of_blanks + self._yield + 0.02)
        share = 0.05 if self._improviser.is_stale else min(max(share, 0.15), 0.9)
        share = max(share, 0.7) if self._improviser.is_eager else share
        share /= 1 + self._cost_of_blanks * (self._yield_of_blanks < _BARREN)
        ran = self._improviser.step() if self._rng.random() < share else None
        if ran:
            self.executions += 1
            self.wasted += limits.HANG_COST * (ran[0].has_timed_out and self._is_hasty)
            self._filled = ran[1]
            cost = ran[0].filled.uses / limits.COSTLY_USES if ran[0].filled else 0
            self._cost_of_blanks += (cost - self._cost_of_blanks) * 0.1
            self._yield_of_blanks *= 0.95
            self._pool.learn("", Result(), [])
        return bool(ran)

    def _confirm(self) -> bool:
        case, self._filled = self._filled, None
        if case is None or not self._is_worth_running(case, script := script_of(case)):
            return False
        self._pool.rest()
        self._yield_of_blanks += 0.05 * self._execute(case, script)[1]
        return True

    def _is_worth_running(self, case: Case, script: Script) -> bool:
        """Not if it has run, nor if it begins with or holds something that is known to raise."""
        if script.text in self._seen or len(script.text) > limits.CASE_LENGTH:
            return False
        if not case.is_whole():
            return False
        if case.surroundings:
            return True
        beginnings = ("\n".join(script.lines[:count]) for count in range(2, len(script.lines)))
        calls = (source(node) for node in case.nodes() if isinstance(node, Call))
        return self._doomed.isdisjoint(beginnings) and self._doomed.isdisjoint(calls)

    def _is_complete(self) -> bool:
        if self._filled or self._probes.has_answers:
            return False
        if self._probes.has_begun_to_empty:
            return True
        idle = self.executions + self.wasted - self._last_gain - limits.PATIENCE
        if self._archive.is_focused:
            is_stuck = idle > limits.PATIENCE_PER_GOAL * len(self._archive.targets)
            return is_stuck or not (self._archive.targets or self._archive.makeshifts())
        if self.gives_up and idle > limits.PATIENCE_PER_EXECUTION * self._last_gain:
            return True
        is_eager = self._improviser and self._improviser.is_eager
        return not (self._archive.targets or self._archive.makeshifts() or is_eager) and all(
            record.returned or record.tries >= limits.CALLS_WITHOUT_SUCCESS
            for record in self._records.values()
        )

    def _register(self, action: Action) -> None:
        if action.spans:
            targets = [
                target
                for target in self._archive.targets.values()
                if any(first <= target.branch.line <= last for first, last in action.spans)
            ]
            self._records[action.key] = _Record(action, targets)
            self._sharing[action.spans] += 1
            self._uncalled.append(self._records[action.key])
            if self._improviser:
                self._improviser.register(action)

    def _propose(self) -> Case | None:
        self._aim(None)
        if self._broken and self._rng.random() < 0.5:
            return self._repair(self._broken.popleft())
        makeshifts = self._archive.makeshifts()
        if makeshifts and (not self._archive.targets or self._rng.random() < 0.2):
            return self._approach(self._rng.choice(makeshifts))
        return self._first_call() or self._vary()

    def _aim(self, target: Target | None) -> None:
        self._pool.aim(target)
        self._builder.primitives.distance = target.distance if target else math.inf
        self._builder.focus = words(target.branch.text if target else "")
        self._mutator.condition = ""
        if target and self._archive.is_focused:
            # What keeps a branch from being reached is among those before it.
            siblings = self._archive.targets.preceding(target)
            is_held = siblings and self._rng.random() < (0.15 if target.visits else 0.6)
            place = max(self._rng.randrange(len(siblings)) for _ in range(3)) if is_held else 0
            self._mutator.condition = (siblings[place] if is_held else target.branch).text
            self._builder.focus = words(self._mutator.condition)

    def _repair(self, test: Test) -> Case:
        self._builder.focus = words(test.raised.statement if test.raised else "")
        return self._mutator.repair(test.case, test.blamed)

    def _first_call(self) -> Case | None:
        """Everything gets called once. Until there are branches to gain, that is all there is."""
        while self._uncalled:
            record = self._uncalled[-1]
            patience = 0.95 if self._archive.is_focused else 0.75
            if not record.targets and self._archive.targets and self._rng.random() < patience:
                return None
            self._uncalled.pop()
            if not record.entered and (case := self._new_case(record, plain=True)):
                return case
        return None

    def _vary(self) -> Case | None:
        rng, pioneers = self._rng, self._archive.pioneers
        choice = rng.random()
        if choice < 0.55 and (target := self._choose_target()):
            return self._approach(target)
        if choice < 0.67 and pioneers:
            return self._mutator.mutate(rng.choice(pioneers).case)
        records = list(self._records.values())
        (record,) = rng.choices(records, [self._appeal(record) for record in records])
        if pioneers and rng.random() < 0.3:
            for test in rng.choices(pioneers, k=4):
                if not test.raises and (case := self._mutator.redirect(test.case, record.action)):
                    record.tries += 1
                    return case
        return self._new_case(record, plain=False)

    def _approach(self, target: Target) -> Case:
        rng, nearest = self._rng, target.nearest
        target.attempts += 1
        self._aim(target)
        parent = nearest[min(rng.randrange(len(nearest)), rng.randrange(len(nearest)))][1]
        is_short = not target.visits or target.goal in parent.covers
        if parent.raised and parent.raised.mistyped and is_short and rng.random() < 0.7:
            return self._repair(parent)
        if self._mutator.condition and parent.raised and is_short and rng.random() < 0.6:
            self._mutator.condition = parent.raised.statement.strip()
        return self._mutator.mutate(parent.case)

    def _new_case(self, record: _Record, *, plain: bool) -> Case | None:
        record.tries += 1
        if missed := self._missed(record):
            self._aim(self._rng.choice(missed))
        return self._builder.case(record.action, plain=plain)

    def _missed(self, record: _Record) -> list[Target]:
        record.targets = [each for each in record.targets if each.goal in self._archive.targets]
        return record.targets

    def _appeal(self, record: _Record) -> float:
        """One with nothing left of its own may still lead to the goals of its helpers."""
        promise = (0.1 if record.returned else 0.5) * (0.2 if self._archive.is_focused else 1)
        worth = math.sqrt(len(self._missed(record))) + promise
        worth /= self._sharing[record.action.spans]
        if record.action.private:
            worth *= 0.6
        return worth / (1 + record.tries / 6) / (1 + record.lost) ** 2

    def _choose_target(self) -> Target | None:
        """Goals whose branch has been reached come first, and those that resist get fewer turns."""
        targets = [target for target in self._archive.targets.values() if target.nearest]
        weights = [(1.0 if each.visits else 0.15) / (1 + each.attempts / 4) for each in targets]
        return self._rng.choices(targets, weights)[0] if targets else None

    def _execute(self, case: Case, script: Script) -> tuple[Test | None, bool]:
        """The test unless it is unfit, and whether it has covered a goal."""
        self._seen.add(script.text)
        covered = self._archive.covered
        self.executions += 1
        with self.hurry.timing(case):
            result = self._run(script)
        called = [node.action for node in case.statements if isinstance(node, Call)]
        if result.unfit:
            if result.has_timed_out and self._is_hasty:
                self.wasted += limits.HANG_COST
            self.lost[result.unfit] += 1
            if self._improviser:
                self._improviser.adopt(case, result)
            if called and called[-1] in self._records:
                self._records[called[-1]].lost += 1
            self._pool.learn(script.text, result, [])
            return None, False
        self._adopt(result.found)
        text, raised = script.text, result.raised
        if raised:
            case = case.up_to(raised.line)
            text = script_of(case).text
            if raised.line not in result.consumed:  # The call itself did not fail.
                self._doomed.add(text)
        covers = frozenset(self._archive.objectives(result))
        blamed = self._experience.learn(case, result, not covers <= self._archive.best.keys())
        test = Test(
            case, text, covers, raised, tuple(blamed), flaws_of(case, raised, self._catalog)
        )
        new = self._archive.add(test, result)
        if ACCIDENT <= test.flaws < ILL_FORMED and is_vouched_for(case, self._catalog):
            self._archive.note_finding(test)
        record = self._records.get(called[-1]) if called else None
        if new:
            self._probes.note(test, result)
        if new and case.surroundings:
            self._stocks.add(test)
        if self._archive.is_progress(new) or self._archive.covered > covered:
            self._last_gain = self.executions + self.wasted
        if new and record:
            record.tries = 0
        # An accident that cut a new path short, or that keeps a callable from ever returning.
        accident = raised and raised.mistyped and not raised.deliberate
        is_near = any(goal in self._archive.targets for goal in result.covered)
        if self._improviser and test.flaws < STAND_IN:
            self._improviser.follow(case, result)
        if self._improviser and raised and accident and is_near:
            self._improviser.mend(case, raised)
        if accident and record and (new or not record.returned) and record.repairs < limits.REPAIRS:
            record.repairs += 1
            self._broken.append(test)
        # The engine may still know a sound call, or one with real objects.
        is_final = test.flaws < ILL_FORMED and not replaces_a_class(case)
        self._pool.learn(test.text, result, [o for o in new if is_final or isinstance(o, int)])
        self._note_calls(called, result, new)
        return test, self._archive.covered > covered

    def _note_calls(self, called: list[str], result: Result, new: list[Objective]) -> None:
        for key in called[: result.raised.line if result.raised else None]:
            if key in self._records:
                self._records[key].returned = True
        if lines := [objective for objective in new if isinstance(objective, int)]:
            for record in self._uncalled:
                spans = record.action.spans
                record.entered |= any(low <= line <= high for low, high in spans for line in lines)

    def _adopt(self, found: list[Action | Class]) -> None:
        for item in found:
            if self._catalog.adopt(item) and isinstance(item, Action):
                self._builder.index(item)
                self._register(item)
