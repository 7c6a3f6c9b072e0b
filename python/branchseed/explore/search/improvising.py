"""The search with blanks. Each wish is granted once, and then those near a goal that is left."""

import bisect
import collections
import heapq
import itertools
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from branchseed.explore import limits
from branchseed.explore.catalog import Action, Catalog, Hint
from branchseed.explore.sandbox.protocol import Raised, Result
from branchseed.explore.search.archive import Archive, Target
from branchseed.explore.search.experience import outcome_of, words
from branchseed.explore.search.flaws import ACCIDENT
from branchseed.explore.search.sketches import Option, Sketcher
from branchseed.explore.wishes import REAL_BYTES, Pins, Want, Wish
from branchseed.generation import targets
from branchseed.generation.cases import Call, Case
from branchseed.generation.targets import Goal

# A wish's rank: the lowest is granted first.
_RANKS = {Want.REPAIR: 0.0, Want.OPERAND: 1.0, Want.SHAPE: 1.2, Want.STATE: 2.0, Want.PATCH: 3.0}
_IN_OPEN_FUNCTION, _ELSEWHERE, _INDIRECT = 1.0, 3.0, 2.0
_NEW_SKETCH, _AFTER_ACCIDENT = 1.5, 1.4
_URGENT, _WORTHLESS = 2.5, 5.5
_PLATFORM = re.compile(r"\bplatform\b|\bos\.name\b")
_SUSPECTS = 4  # The last wishes before an accident.


@dataclass(slots=True, eq=False)
class _Sketch:
    case: Case
    lost: int = 0
    """Runs that hung or crashed."""
    tried: set[frozenset[object]] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Take:
    sketch: _Sketch
    pins: Pins
    wishes: list[Wish] = field(default_factory=list)
    raised: Raised | None = None
    after: tuple[object, Wish] | None = None
    """The accident that it is meant to get past, and by which wish."""

    @property
    def raises(self) -> bool:
        return bool(self.raised and not self.raised.deliberate)

    @property
    def text(self) -> str:
        """Only its length counts: of two that are equally near, the simpler is kept."""
        return "." * (4 + sum(1 + len(str(pin)) // 20 for pin in self.pins.values()))


class Improviser:
    """Without `uses_operands` a blank gets its shape from the code, and no value."""

    def __init__(
        self,
        catalog: Catalog,
        archive: Archive,
        sketcher: Sketcher,
        fill: Callable[[Case, Pins], Result],
        rng: random.Random,
        *,
        uses_operands: bool,
    ) -> None:
        self._catalog, self._archive, self._sketcher = catalog, archive, sketcher
        self._fill, self._rng, self._uses_operands = fill, rng, uses_operands
        self._targets = targets.Targets[_Take](archive.branches)
        self._queue: list[tuple[float, int, _Take | Action, Wish | None]] = []
        self._numbers = itertools.count()
        self._wishers: dict[str, list[_Sketch]] = collections.defaultdict(list)
        self._standing: Pins = {}
        """The patches without which the sandbox refuses a run, and the files that must be real."""
        self._starters: dict[object, Pins] = {}
        """By a sketch's first object, the pins with which it has been built."""
        self._accidents = collections.Counter[object]()
        self._remedies: dict[object, Wish] = {}
        self._idle = 0
        """Runs since the last that took a new course."""
        self._claims = collections.Counter[object]()
        self._courses: set[int] = set()
        self._sketched: set[str] = set()
        self._followed: set[object] = set()
        self._lifted: set[str] = set()
        self._actions: list[Action] = []
        branches = sorted((each.line, each.function) for each in archive.branches)
        self._branch_lines = [line for line, _ in branches]
        self._functions = [function for _, function in branches]
        self._open_lines: set[int] = set()
        # These are no goals, but a patch can still lead a test there.
        exempt = [each for each in archive.branches if len(each.outcomes) < 2]
        tests = [each for each in exempt if _PLATFORM.search(each.text)]
        inside = {each.function for each in tests if not archive.is_focused} - {"<module>"}
        self._exempt = {each.line for each in exempt if each.function in inside}
        self._open_functions: set[str] = set()
        self._theirs: dict[Goal, Target] = {}
        self._covered = -1, 0
        self._follow_archive()

    def register(self, action: Action) -> None:
        self._actions.append(action)
        self._push(action, None)

    def adopt(self, case: Case, result: Result) -> None:
        """A test that would cover something if its surroundings were arranged."""
        news = [goal for goal in result.covered if self._claims[goal] < limits.CLAIMS - 1]
        if news := [goal for goal in news if goal not in self._archive.best]:
            self._claims.update(news)
            self._enqueue(_NEW_SKETCH, _Take(_Sketch(self._sketcher.lifted(case)), {}))

    def follow(self, case: Case, result: Result) -> None:
        """A test that gives a callable object, which may hold a function that has not run yet."""
        maker = self._catalog.actions.get(case.action)
        call = self._catalog.member(result.gave, "__call__", "call")
        if maker and call and maker is not call and (made := outcome_of(case, result)):
            lines = {n for low, high in maker.spans for n in range(low, high + 1)}
            course = maker.key, frozenset(lines & result.lines)
            if course not in self._followed and not lines.isdisjoint(self._open_lines):
                self._followed.add(course)
                if sketch := self._sketcher.sketch(call, made, is_first=True):
                    self._enqueue(_NEW_SKETCH, _Take(_Sketch(sketch), {}))

    def mend(self, case: Case, raised: Raised) -> None:
        """A test that takes a goal, and then fails on a value of the wrong type."""
        self._accidents[raised.site] += 1
        if self._accidents[raised.site] <= limits.CLAIMS:
            for sketch in itertools.islice(self._sketcher.opened(case, raised.message), _SUSPECTS):
                self._enqueue(_AFTER_ACCIDENT, _Take(_Sketch(sketch), {}))

    @property
    def is_eager(self) -> bool:
        """Whether it has a wish that is likely to take a goal."""
        self._settle()
        return bool(self._queue) and self._queue[0][0] < _URGENT

    @property
    def is_stale(self) -> bool:
        return not self._queue and self._idle > limits.IDLE_TAKES

    def step(self) -> tuple[Result, Case | None] | None:
        """Runs a case with blanks, if it has one. Gives its values if they are worth a run."""
        for _ in range(limits.DUPLICATES_IN_A_ROW // 10):
            take = self._next()
            key = frozenset((p, repr(v)) for p, v in take.pins.items()) if take else None
            if take and key not in take.sketch.tried and take.sketch.lost < limits.LOST_TAKES:
                take.sketch.tried.add(key or frozenset())
                return self._run(take)
        return None

    def _next(self) -> _Take | None:
        self._follow_archive()
        if self.is_eager or (self._queue and self._rng.random() < 0.5):
            _, _, start, wish = heapq.heappop(self._queue)
            if isinstance(start, Action):
                is_first = start.key not in self._sketched
                self._sketched.add(start.key)
                if is_first and any(_takes_objects(each.hint) for each in start.parameters):
                    self._push(start, None)  # For stand-ins in the place of real objects.
                return self._new(start, is_first=is_first)
            return _granted(start, wish) if wish else start
        return self._aimed()

    def _new(self, action: Action, *, is_first: bool) -> _Take | None:
        case = self._sketcher.sketch(action, is_first=is_first)
        return _Take(_Sketch(case), dict(self._starters.get(case.subject, {}))) if case else None

    def _aimed(self) -> _Take | None:
        rng, open_ = self._rng, list(self._targets.values())
        if not open_:
            return None
        weights = [(1.0 if each.visits else 0.3) / (1 + each.attempts / 6) for each in open_]
        (target,) = rng.choices(open_, weights)
        target.attempts += 1
        theirs = self._theirs[target.goal]
        theirs.attempts += target.goal not in self._archive.targets
        if not target.nearest or rng.random() < (
            0.3 if theirs.visits and not target.visits else 0.08
        ):
            return self._restart(theirs)
        place = min(rng.randrange(len(target.nearest)) for _ in range(2))
        take = target.nearest[place][1]
        if not take.wishes:
            return None
        names = words(target.branch.text)
        line = target.branch.line
        if take.raised and target.distance == 0:  # It is taken, and now the call must finish.
            names, line = words(take.raised.statement), take.wishes[-1].line
        weights = [_bearing(each, line, names) for each in take.wishes]
        if take.raises:
            boost = 10 if target.distance == 0 else 3
            weights[-_SUSPECTS:] = (each + boost for each in weights[-_SUSPECTS:])
        for wish in rng.choices(take.wishes, weights, k=rng.choice((1, 1, 1, 2))):
            take = _granted(take, wish)
        return take

    def _restart(self, target: Target) -> _Take | None:
        """From a test with values that has come near, or else from another sketch."""
        for _, test in target.nearest[:2]:
            if test.text not in self._lifted:
                self._lifted.add(test.text)
                return _Take(_Sketch(self._sketcher.lifted(test.case)), {})
        line = target.branch.line
        own = [a for a in self._actions if any(low <= line <= high for low, high in a.spans)]
        return self._new(self._rng.choice(own), is_first=False) if own else None

    def _run(self, take: _Take) -> tuple[Result, Case | None]:
        case, options = self._sketcher.expanded(take.sketch.case, take.pins)
        result = self._fill(case, self._standing | take.pins)
        if (filled := result.filled) is None:
            take.sketch.lost += 1
            return result, None
        wishes = [w for w in filled.wishes if self._uses_operands or w.want is not Want.OPERAND]
        pins = {p: v for p, v in filled.pins.items() if p in take.pins or p not in self._standing}
        ran = _Take(
            take.sketch, pins, self._optional(case, options, result) + wishes, result.raised
        )
        self._idle += 1
        is_further = not result.unfit and not result.lines <= self._archive.best.keys()
        if take.after and is_further and take.after[0] != _accident(result.raised):
            self._remedies.setdefault(*take.after)
        self._note(ran, result)
        if result.unfit:
            return result, None
        # Else the nearest would gather pins that do nothing.
        course = hash((frozenset(result.distances.items()), result.lines, _accident(result.raised)))
        if course not in self._courses:
            self._courses.add(course)
            self._idle = 0
            for function in self._targets.open_functions(branch for branch, _ in result.distances):
                self._targets.approach(function, ran, result.distances)
        return result, self._catalog.recognise(filled.case) if self._is_news(ran, result) else None

    def _optional(self, case: Case, options: list[Option], result: Result) -> list[Wish]:
        """An argument is wished for again by each condition that names it."""
        last = case.steps[-1]
        action = self._catalog.actions.get(last.action) if isinstance(last, Call) else None
        start = action.spans[0][0] if action and action.spans else 0
        missed = [self._targets[goal].branch for goal in result.distances if goal in self._targets]
        wishes: list[Wish] = []
        for want, name, pin in options:
            lines = {branch.line for branch in missed if name in words(branch.text)}
            wishes += (Wish(want, n, f"{n} {pin[0]}", (pin,)) for n in (start, *sorted(lines)))
        return wishes

    def _note(self, take: _Take, result: Result) -> None:
        raised, subject = take.raised, take.sketch.case.subject
        is_built = not result.unfit and (raised is None or raised.line > 0)
        if subject is not None:
            self._sketcher.note(subject, is_built=is_built)
        if subject is not None and is_built:
            own = {path: pin for path, pin in take.pins.items() if path.startswith("subject/")}
            self._starters.setdefault(subject, own)
        for wish in reversed(take.wishes):
            if wish.want is Want.REPAIR:
                lasting = "patch " if result.unfit else REAL_BYTES
                self._standing.update(each for each in wish.pins if each[0].startswith(lasting))
            if self._is_new(wish, take):
                self._wishers[wish.key].append(take.sketch)
                self._push(take, wish)
        if raised and (take.raises or not result.covered) and not result.unfit:
            accident = _accident(raised), raised.statement
            self._accidents[accident] += 1
            if (remedy := self._remedies.get(accident[0])) and self._accidents[accident] < 20:
                self._enqueue(_AFTER_ACCIDENT - 0.2, _granted(take, remedy))
            if self._accidents[accident] <= limits.REPAIRS_OF_TAKES:
                self._repair(take, raised, self._accidents[accident])

    def _is_new(self, wish: Wish, take: _Take) -> bool:
        """What has not helped in one sketch may help in another."""
        wishers = self._wishers[wish.key]
        if wish.want is Want.REPAIR or not wishers:
            return len(wishers) < limits.REPAIRS
        is_apt = wish.is_direct and wish.line in self._open_lines and not take.raises
        return is_apt and len(wishers) < limits.CLAIMS and take.sketch not in wishers

    def _repair(self, take: _Take, raised: Raised, count: int) -> None:
        names = words(raised.statement) | words(raised.message)
        latest = list({wish.key: wish for wish in take.wishes}.values())[::-1]
        named = [w for w in latest if not names.isdisjoint(words(w.key.partition(" ")[2]))]
        # What a blank has made up unasked may be just what the code refuses.
        fewer = [wish for wish in latest if " none of " in wish.key]
        for place, wish in enumerate(dict.fromkeys(named[:3] + latest[:_SUSPECTS] + fewer[:2])):
            rank = _AFTER_ACCIDENT + 0.2 * place + 0.6 * (count - 1)
            self._enqueue(rank, replace(_granted(take, wish), after=(_accident(raised), wish)))

    def _enqueue(self, rank: float, take: _Take) -> None:
        heapq.heappush(self._queue, (rank, -next(self._numbers), take, None))

    def _is_news(self, take: _Take, result: Result) -> bool:
        """Whether it covers something first, or covers it without the accident of the best test."""
        best = self._archive.best
        news = [
            each
            for each in (*result.covered, *result.lines)
            if each not in best
            or (not take.raises and (each in self._theirs or best[each].flaws >= ACCIDENT))
            if self._claims[each, take.raises] < limits.CLAIMS
        ]
        self._claims.update((each, take.raises) for each in news)
        return bool(news)

    def _push(self, start: _Take | Action, wish: Wish | None) -> None:
        heapq.heappush(self._queue, (self._rank(start, wish), -next(self._numbers), start, wish))

    def _settle(self) -> None:
        """The first of the queue gets the rank that it has now."""
        self._follow_archive()
        while self._queue:
            rank, number, start, wish = self._queue[0]
            now = self._rank(start, wish) if wish or isinstance(start, Action) else rank
            if now >= _WORTHLESS:
                heapq.heappop(self._queue)
            elif now > rank:
                heapq.heapreplace(self._queue, (now, number, start, wish))
            else:
                return

    def _rank(self, start: _Take | Action, wish: Wish | None) -> float:
        if wish is None:
            spans = start.spans if isinstance(start, Action) else ()
            has_goals = any(low <= n <= high for low, high in spans for n in self._open_lines)
            is_late = isinstance(start, Action) and (start.private or start.key in self._sketched)
            return _NEW_SKETCH + 0.8 * is_late + (0 if has_goals else _ELSEWHERE)
        rank = _RANKS[wish.want] + _INDIRECT * (not wish.is_direct and wish.want is not Want.REPAIR)
        if wish.line in self._open_lines:
            return min(rank, _NEW_SKETCH) if wish.line in self._exempt else rank
        place = bisect.bisect_left(self._branch_lines, wish.line)
        is_open = not self._open_functions.isdisjoint(
            self._functions[max(place - 1, 0) : place + 1]
        )
        return rank + (_IN_OPEN_FUNCTION if is_open else _ELSEWHERE)

    def _follow_archive(self) -> None:
        makeshifts = self._archive.makeshifts()
        if self._covered != (state := (self._archive.covered, len(makeshifts))):
            self._covered = state
            self._theirs = {each.goal: each for each in makeshifts} | self._archive.targets
            for goal in self._targets.keys() - self._theirs.keys():
                del self._targets[goal]
            branches = [target.branch for target in self._targets.values()]
            self._open_lines = {n for b in branches for n in range(b.line, b.end_line + 1)}
            self._open_lines |= self._exempt
            self._open_functions = {branch.function for branch in branches}


def _takes_objects(hint: Hint) -> bool:
    return "." in hint.kind or (hint.kind == "union" and any(map(_takes_objects, hint.parts)))


def _accident(raised: Raised | None) -> object:
    return raised and (raised.name, raised.message[:60])


def _granted(take: _Take, wish: Wish) -> _Take:
    return _Take(take.sketch, take.pins | dict(wish.pins))


def _bearing(wish: Wish, line: int, names: frozenset[str]) -> float:
    """How likely it is to matter for a condition on that line."""
    gap = line - wish.line
    weight = 10.0 if gap == 0 else 0.1 + (2 / (1 + gap / 6) if gap > 0 else 0)
    weight += 3 * (not names.isdisjoint(words(wish.key.partition(" ")[2])))
    return weight * (1 if wish.is_direct else 0.3) * (0.4 if wish.want is Want.PATCH else 1)
