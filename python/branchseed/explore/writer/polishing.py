"""Makes a test as small and as plain as it can be, for what it is needed for."""

import functools
import itertools
from collections.abc import Callable, Iterator, Set
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.conditions import Use
from branchseed.explore.sandbox.protocol import About, Check
from branchseed.explore.search.archive import Archive, Objective, Test
from branchseed.explore.search.builder import FUNCTIONS
from branchseed.explore.search.flaws import (
    ACCIDENT,
    STAND_IN,
    flaws_of,
)
from branchseed.explore.writer.arguments import labelled, respelt
from branchseed.explore.writer.assertions import is_idle, shows_something
from branchseed.explore.writer.fillers import Fillers
from branchseed.explore.writer.genuine import Genuine, with_bare_siblings
from branchseed.explore.writer.hoisting import with_changed_named, with_collaborator_named
from branchseed.explore.writer.nones import count_nones, with_fewer_nones
from branchseed.explore.writer.operators import with_operators
from branchseed.explore.writer.plausible import Plainer
from branchseed.explore.writer.richer import told_apart, with_contents, with_other_inputs
from branchseed.explore.writer.smaller import barer_cases, smaller_cases
from branchseed.explore.writer.staging import (
    with_echoes,
    with_files_arranged,
    with_mock_replies,
    with_streams,
)
from branchseed.explore.writer.stand_ins import (
    as_mock,
    with_fewer_absent,
    with_fewer_fields,
    with_flags_set,
    with_mock_callbacks,
    with_real_failures,
)
from branchseed.explore.writer.trials import Trials
from branchseed.generation.cases import (
    Argument,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    mapped,
    mock_of,
    source,
    substituted,
    with_child,
)
from branchseed.generation.scripts import Script, script_of

_Variants = Callable[[Case], Iterator[Case]]
_LEAD = 24
_PASSIVE = About.UNCHANGED, About.ABSENCE, About.QUESTION
_UNUSABLE = Code("type('Unusable', (), dict.fromkeys(['__eq__', '__bool__', '__repr__']))()")


class Polisher:
    """Its runs are outside the budget, so it takes no variant that covers anything new.

    `constants` are the module's own, which need no plainer value.
    """

    def __init__(
        self,
        archive: Archive,
        catalog: Catalog,
        trials: Trials,
        constants: Set[object],
        is_late: Callable[[], bool],
    ) -> None:
        self._archive, self._catalog = archive, catalog
        self._run, self._checks, self._is_late = trials.result, trials.checks, is_late
        self._observed = trials.observed
        self._found = archive.prizes(archive.best)
        self._plainer = Plainer(catalog, constants)
        self._fillers = Fillers(catalog)
        self._genuine = Genuine(catalog, archive.sound)
        self._holds: Callable[[Script], bool] = bool

    def polished(
        self, test: Test, needed: set[Objective], holds: Callable[[Script], bool] = bool
    ) -> tuple[Test, Script]:
        """It still covers what is `needed`, and `holds` is still true of it."""
        self._holds = holds
        if not (test.raised or self._is_late()) and self._shows_something(script_of(test.case)):
            self._holds = lambda script: self._shows_something(script) and holds(script)
        test = self.shrunk(test, needed)
        ways = functools.partial(respelt, catalog=self._catalog), as_mock
        test = self._improve(test, needed, lambda case: (mapped(case, way) for way in ways))
        test = self._with_genuine_objects(test, needed)  # What has fewer fields fits more classes.
        test = self._with_lighter_objects(test, needed)
        test = self._improve(test, needed, self._plainer.cases, effort=3, retries=False)
        test = self._improve(test, needed, barer_cases)
        test = self._with_traceable_values(test, needed)
        test = self._with_contents(test, needed)
        test = self._with_telling_input(test, needed)
        test = self._with_same_outcome(test, needed, with_mock_callbacks)
        test = self._without_idle_parts(test, needed)
        test = self._improve(test, needed, with_echoes)
        plainer = functools.partial(self._fillers.plainer, raises=bool(test.raised))
        test = self._with_same_outcome(test, needed, plainer)
        test = self._improve(test, needed, told_apart)
        test = self._with_same_outcome(test, needed, self._fillers.familiar)
        self._fillers.note(test.case)
        test = self._with_own_stream(test, needed)
        test = self._with_bystanders(test, needed)
        test = self._improve(test, needed, with_fewer_absent)
        test = self._without_idle_fields(test, needed)
        flagged = functools.partial(with_flags_set, catalog=self._catalog)
        test = self._with_same_outcome(test, needed, flagged)
        test = self._with_real_failure(test, needed)
        if not self._is_late():
            named = with_changed_named(test.case, self._catalog, self._checks)
            test = replace(test, case=with_collaborator_named(named, self._checks))
        label = functools.partial(labelled, catalog=self._catalog)
        test = self._improve(test, needed, lambda case: iter([mapped(case, label)]))
        script = script_of(test.case)
        self._holds = bool  # No mutant is worth a call of a special method.
        natural = with_operators(script, self._catalog.imports)
        covers = self._try(natural, test, needed) if natural != script else None
        return (test, script) if covers is None else (replace(test, covers=covers), natural)

    def shrunk(self, test: Test, needed: set[Objective]) -> Test:
        """Its makeshifts give way first, since a shrunk one is no longer recognised."""
        test = self._with_same_outcome(test, needed, with_mock_replies)
        test = self._improve(test, needed, with_files_arranged, slack=1)
        test = self._with_genuine_objects(test, needed)
        return self._improve(test, needed, lambda case: smaller_cases(case, self._catalog))

    def varied(self, test: Test, case: Case, needed: set[Objective]) -> Test | None:
        """The case as a test, if it ends alike, is as sound, and covers what is needed."""
        script = script_of(case)
        variant = replace(test, case=case, text=script.text)
        covers = self._try(script, variant, needed) if case.is_whole() else None
        return None if covers is None else replace(variant, covers=covers)

    def is_odd(self, test: Test) -> bool:
        return self._plainer.is_odd(test.case)

    def _shows_something(self, script: Script) -> bool:
        return shows_something(script, self._checks(script))

    def _with_genuine_objects(self, test: Test, needed: set[Objective]) -> Test:
        """A mock stays where only the calls on it show what has happened."""
        before = script_of(test.case)

        def is_no_worse(script: Script) -> bool:
            has_fewer_mocks = script.text.count("Mock(") < before.text.count("Mock(")
            return not is_idle(self._checks(script)) or (
                not has_fewer_mocks and is_idle(self._checks(before))
            )

        return self._improve(test, needed, self._genuine.cases, also=is_no_worse)

    def _without_idle_parts(self, test: Test, needed: set[Objective]) -> Test:
        """What makes no difference to the result is spelt so that a reader sees that."""
        calls = (each for each in test.case.nodes() if isinstance(each, Call))
        replies = dict.fromkeys(filter(_only_replies, calls))
        ways: list[list[Callable[[Node], Node]]] = [[_without_function]]
        for old in list(replies)[: limits.ITEMS]:
            others = with_child(old, 0, _UNUSABLE), replace(old, arguments=())
            ways.append([functools.partial(substituted, old=old, new=each) for each in others])
        for way in ways:
            cases = [mapped(test.case, each) for each in way]
            if cases[-1] == test.case or self._is_late():
                continue
            checks, scripts = self._checks(script_of(test.case)), list(map(script_of, cases))
            allowed = replace(test, case=cases[-1], flaws=_raised_by(test.flaws, STAND_IN))
            if all(self._try(each, allowed, needed) is not None for each in scripts):
                after = self._checks(scripts[-1])
                if {e.text for e in checks if e.about is About.RESULT} <= {e.text for e in after}:
                    test = replace(test, case=cases[-1], text=scripts[-1].text)
        return test

    def _without_idle_fields(self, test: Test, needed: set[Objective]) -> Test:
        """A mock makes them up, and can be asked for them where they are passed on."""
        before = script_of(test.case)

        def told(script: Script) -> set[str]:
            return {each for each in _outcome(self._checks(script)) if ".assert_called" not in each}

        def is_no_worse(script: Script) -> bool:
            counts = [sum("_with(" in e.text for e in self._checks(s)) for s in (before, script)]
            return told(before) <= told(script) and counts[0] <= counts[1]

        return self._improve(test, needed, with_fewer_fields, also=is_no_worse)

    def _with_traceable_values(self, test: Test, needed: set[Objective]) -> Test:
        """A None that goes in and comes out could have come from anywhere, so it becomes a text."""

        if test.raised or self._is_late():
            return test
        least = count_nones(self._checks(script_of(test.case)))

        def has_fewer(script: Script) -> bool:
            nonlocal least
            now = count_nones(self._checks(script))
            is_better = now < least
            least = now if is_better else least
            return is_better

        def variants(case: Case) -> Iterator[Case]:
            yield from with_fewer_nones(case, self._catalog) if least else ()

        return self._improve(test, needed, variants, also=has_fewer)

    def _with_contents(self, test: Test, needed: set[Objective]) -> Test:
        """An empty container gets an item, if that shows in the outcome and turns no branch."""
        for _ in range(0 if test.raised else limits.FILLED_CONTAINERS):
            for case in () if self._is_late() else with_contents(test.case, self._catalog):
                before, after = (self._observed(script_of(each)) for each in (test.case, case))
                is_alike = set(before.covered) == set(after.covered) and before.slip == after.slip
                is_shown = is_alike and _outcome(after.checks) - _outcome(before.checks)
                if is_shown and (variant := self.varied(test, case, needed)):
                    test = variant
                    break
            else:
                break
        return test

    def _with_lighter_objects(self, test: Test, needed: set[Objective]) -> Test:
        """A store in memory is plainer than one on disk, than None, or than the test's own."""

        def weight(case: Case) -> int:
            has_files = Use.PLACE in self._run(script_of(case)).uses
            return has_files + flaws_of(case, None, self._catalog)

        for case in with_bare_siblings(test.case, self._catalog):
            is_worth_it = not self._is_late() and weight(test.case)
            variant = self.varied(test, case, needed) if is_worth_it else None
            if variant and weight(case) < weight(test.case):
                return variant
        return test

    def _with_telling_input(self, test: Test, needed: set[Objective]) -> Test:
        """If the call does nothing to a None or a text, then to another value it may."""
        if test.raised or not next(with_other_inputs(test.case), None) or self._is_late():
            return test
        for case in (
            () if self._shows_something(script_of(test.case)) else with_other_inputs(test.case)
        ):
            variant = self.varied(test, case, needed)
            if variant and self._shows_something(script_of(case)):
                return variant
        return test

    def _with_same_outcome(self, test: Test, needed: set[Objective], variants: _Variants) -> Test:
        """Only a variant that leaves the result and the effects as they were. It may add a mock."""
        before = script_of(test.case)

        def is_same(script: Script) -> bool:
            return _outcome(self._checks(before)) <= _outcome(self._checks(script))

        return self._improve(test, needed, variants, slack=STAND_IN, also=is_same)

    def _with_real_failure(self, test: Test, needed: set[Objective]) -> Test:
        """A handler of any exception is better shown by a failure than by the test's own slip."""
        if self._is_late():
            return test
        script = script_of(test.case)
        slip = self._observed(script).slip

        def variants(case: Case) -> Iterator[Case]:
            message = slip or (test.raised.message if test.raised else "")
            yield from with_real_failures(case, message if case == test.case else "")

        def is_rid_of_it(changed: Script) -> bool:
            return not slip or self._observed(changed).slip != slip

        return self._improve(test, needed, variants, slack=STAND_IN, also=is_rid_of_it)

    def _with_own_stream(self, test: Test, needed: set[Objective]) -> Test:
        """A stream that is a default was bound at import, so `capsys` would not hear of it."""
        variants = functools.partial(with_streams, catalog=self._catalog)
        if test.raised or not next(variants(test.case), None):
            return test
        is_idle_now = is_idle(self._checks(script_of(test.case)))
        return self._improve(test, needed, variants) if is_idle_now else test

    def _with_bystanders(self, test: Test, needed: set[Objective]) -> Test:
        """A call that does nothing gets mocks for its collaborators, to confirm that."""
        last = call = test.case.steps[-1]
        if not isinstance(last, Call) or test.raised:
            return test
        for index, each in enumerate(last.arguments):
            kind = self._catalog.vocabulary.kind(last.name.rpartition(".")[2], each.parameter)
            if kind == "object" and each.value == Const(None):
                call = with_child(call, index, mock_of(()))
        case = test.case.with_last(call)
        if call is last or not is_idle(self._checks(script_of(test.case))):
            return test
        watched = replace(test, case=case, flaws=test.flaws + STAND_IN)
        return (
            test
            if self._try(script_of(case), watched, needed) is None
            else replace(test, case=case, flaws=min(watched.flaws, ACCIDENT - 1))
        )

    def _improve(
        self,
        test: Test,
        needed: set[Objective],
        variants: _Variants,
        effort: int = 1,
        slack: int = 0,
        also: Callable[[Script], bool] = bool,
        *,
        retries: bool = True,
    ) -> Test:
        """A variant may have `slack` more flaws, which the test then has too.

        `also` is asked last, so the variant is taken if it agrees. With `retries`, an edit that has
        failed is made again once the rest of the test has changed.
        """
        most = _raised_by(test.flaws, slack)
        tried, failed = {test.text}, set[tuple[str, str]]()
        runs = effort * (limits.SHRINK_RUNS + len(test.text) // limits.CHARACTERS_PER_SHRINK_RUN)
        start = 0  # What came before the last success has failed, and most likely would again.
        while True:
            cases = list(enumerate(variants(test.case)))
            for index, case in cases[start:] + cases[:start]:
                script = script_of(case)
                edit = _edit(test.text, script.text)
                if script.text in tried or edit in failed or not case.is_whole():
                    continue
                if len(tried) > min(runs, limits.MOST_SHRINK_RUNS) or self._is_late():
                    return test
                tried.add(script.text)
                variant = replace(test, case=case, text=script.text, flaws=most)
                if (covers := self._try(script, variant, needed)) is not None and also(script):
                    flaws = max(test.flaws, flaws_of(case, test.raised, self._catalog))
                    test, start = replace(variant, covers=covers, flaws=min(flaws, most)), index
                    break
                failed.update([edit] * (not retries))
            else:
                return test

    def _try(
        self, script: Script, test: Test, needed: set[Objective]
    ) -> frozenset[Objective] | None:
        result = self._run(script)
        covers = self._archive.prizes(self._archive.objectives(result))
        raised, before = result.raised, test.raised
        if raised and (raised.line < len(script.lines) - 1 or not before):
            return None
        if (raised or test.flaws >= ACCIDENT) and (raised and raised.site) != (
            before and before.site
        ):
            return None
        is_sound = flaws_of(test.case, raised, self._catalog) <= test.flaws
        is_enough = is_sound and not result.unfit and needed <= covers <= self._found
        return covers if is_enough and self._holds(script) else None


def _outcome(checks: list[Check]) -> set[str]:
    return {each.text for each in checks if each.about not in _PASSIVE}


def _edit(before: str, after: str) -> tuple[str, str]:
    """The part in which two texts differ, with a little of what precedes it."""
    start = _alike(before, after)
    end = _alike(before[start:][::-1], after[start:][::-1])
    return before[max(start - _LEAD, 0) : len(before) - end], after[start : len(after) - end]


def _alike(one: str, other: str) -> int:
    """How many characters they begin with in common."""
    return sum(1 for _ in itertools.takewhile(bool, map(str.__eq__, one, other)))


def _raised_by(flaws: int, more: int) -> int:
    """No flaw of spelling makes a finding of a test."""
    return max(flaws, min(flaws + more, ACCIDENT - 1))


def _only_replies(call: Call) -> bool:
    """Whether it is a mock that only returns a text, a number, a name or an empty container."""
    match call:
        case Call(kind="mock", arguments=(Argument("return_value", Const(value)),)):
            return value is not None
        case Call(
            kind="mock",
            arguments=(Argument("return_value", Display(_, ()) | Code(is_object=False)),),
        ):
            return True
    return False


def _without_function(node: Node) -> Node:
    is_any = isinstance(node, Code) and node.kind == "callable"
    is_any = is_any and (source(node) in FUNCTIONS or source(node).startswith("lambda *"))
    return Code("lambda: None", kind="callable") if is_any else node
