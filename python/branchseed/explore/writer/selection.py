"""Chooses few tests that together cover what the search did, and makes each as small as it can."""

import collections
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import About, Raised, Result
from branchseed.explore.search.archive import Archive, Objective, Test
from branchseed.explore.search.flaws import (
    ACCIDENT,
    ILL_FORMED,
    STAND_IN,
    flaws_of,
    replaces_a_class,
)
from branchseed.explore.writer.assertions import is_idle
from branchseed.explore.writer.operators import with_operators
from branchseed.explore.writer.plausible import Plainer
from branchseed.explore.writer.smaller import smaller_cases
from branchseed.generation.cases import (
    ABSENT,
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    kind_of,
    mapped,
    mock_of,
    object_at,
    source,
    with_child,
)
from branchseed.generation.scripts import Script, script_of
from branchseed.generation.targets import Goal

_MUTE = frozenset(("None", "True", "False", "[]", "{}", "()", "mock.Mock()"))


def select(tests: list[Test]) -> list[Test]:
    """A greedy cover in which flawed tests get only what better ones leave."""
    chosen: list[Test] = []
    covered: set[Objective] = set()
    for grade in sorted(set(map(_grade, tests))):
        candidates = [test for test in tests if _grade(test) == grade]
        while candidates := [test for test in candidates if not test.covers <= covered]:
            best = max(candidates, key=lambda test: (len(test.covers - covered), -len(test.text)))
            chosen.append(best)
            covered |= best.covers
    holders = collections.Counter(objective for test in chosen for objective in test.covers)
    kept = []
    for test in sorted(chosen, key=lambda test: (_grade(test), len(test.text)), reverse=True):
        if all(holders[objective] > 1 for objective in test.covers):
            holders.subtract(test.covers)
        else:
            kept.append(test)
    return kept


@dataclass(frozen=True, slots=True)
class Choice:
    case: Case
    script: Script
    goals: Sequence[Goal]
    """Those that it takes, and first those that few other tests do."""
    is_finding: bool


class Minimiser:
    """Its runs are outside the budget, so it takes no variant that covers anything new.

    `constants` are the module's own, which need no plainer value.
    """

    def __init__(
        self,
        archive: Archive,
        catalog: Catalog,
        run: Callable[..., Result],
        constants: Set[object],
        is_late: Callable[[], bool],
    ) -> None:
        self._archive = archive
        self._found = archive.prizes(archive.best)
        tests = {t.text: t for t in archive.best.values() if t.flaws < ILL_FORMED}.values()
        self._catalog = catalog
        self._run = run
        self._is_late = is_late
        first = select([replace(test, covers=archive.prizes(_earned(test))) for test in tests])
        self._tests = select([*first, *(part for test in first for part in self._parts(test))])
        self._plainer = Plainer(catalog, constants)
        self._holders = collections.Counter(each for test in self._tests for each in test.covers)

    def choices(self) -> list[Choice]:
        tests = []
        for test in self._tests:
            self._holders.subtract(test.covers)
            if needed := {objective for objective in test.covers if not self._holders[objective]}:
                tests.append(self._finish(test, needed))
                self._holders.update(tests[-1][0].covers)
        told = {(t.raised.name, t.raised.place) for t, _ in tests if t.raised}
        findings = [t for key, t in self._archive.findings.items() if key not in told]
        if not self._archive.is_focused:
            tests += (self._finish(test, set()) for test in findings[: limits.FINDINGS])
        return [Choice(t.case, script, self._goals(t), t.flaws >= ACCIDENT) for t, script in tests]

    def _parts(self, test: Test) -> Iterator[Test]:
        """Each step as a test of its own, since only the last is asserted."""
        case = test.case
        for step in case.steps if len(_calls(case)) > 1 and not self._is_late() else ():
            part = replace(case, steps=(step,))
            if isinstance(step, Call) and step.form != "set" and step.action:
                result = self._run(script := script_of(part))
                covers = self._archive.prizes(self._archive.objectives(result)) & self._found
                flaws = flaws_of(part, result.raised, self._catalog)
                is_whole = not result.raised or result.raised.line == len(script.lines) - 1
                if is_whole and not result.unfit and flaws < ACCIDENT:
                    yield Test(part, script.text, covers, result.raised, (), flaws)

    def _goals(self, test: Test) -> list[Goal]:
        lines = {branch.id: (branch.line, branch.column) for branch in self._archive.branches}
        goals = [each for each in test.covers if not isinstance(each, int) and each[0] in lines]
        # Where it has taken both outcomes, the true one says more.
        goals = [goal for goal in goals if goal[1] or (goal[0], True) not in test.covers]
        goals.sort(key=lambda goal: lines[goal[0]], reverse=True)
        keys = [getattr(each, "action", "") for each in test.case.nodes()]
        last = getattr(test.case.steps[-1], "action", "")

        def is_within(goal: Goal, actions: Iterable[str]) -> bool:
            known = (self._catalog.actions[key] for key in actions if key in self._catalog.actions)
            return any(low <= lines[goal[0]][0] <= high for e in known for low, high in e.spans)

        # What only its set-up takes says nothing about its call.
        is_made = any(key != last and key in self._catalog.actions for key in keys)
        goals = [
            goal
            for goal in goals
            if is_within(goal, [last])
            or not (is_within(goal, keys) or (is_made and self._holders[goal] > limits.REASONS))
        ]

        def rank(goal: Goal) -> tuple[bool, int, bool]:
            is_own = is_within(goal, [last])
            return not is_own or self._holders[goal] > 2, self._holders[goal], not goal[1]

        return sorted(goals, key=rank)

    def _finish(self, test: Test, needed: set[Objective]) -> tuple[Test, Script]:
        test = self._improve(test, needed, lambda case: smaller_cases(case, self._catalog))
        test = self._improve(
            test, needed, lambda case: (mapped(case, way) for way in (self._respelt, _as_mock))
        )
        test = self._improve(test, needed, self._plainer.cases, effort=3)
        test = self._with_bystanders(test, needed)
        test = self._improve(test, needed, lambda case: iter([mapped(case, self._labelled)]))
        test = replace(test, case=self._with_changed_named(mapped(test.case, _without_absent)))
        script = script_of(test.case)
        natural = with_operators(script, self._catalog.imports)
        covers = self._try(natural, test, needed) if natural != script else None
        return (test, script) if covers is None else (replace(test, covers=covers), natural)

    def _respelt(self, node: Node) -> Node:
        """Required arguments go by position."""
        action = self._catalog.actions.get(node.action) if isinstance(node, Call) else None
        if action is None or not isinstance(node, Call) or node.form != "call":
            return node
        values = [(each.parameter, each.value) for each in node.arguments]
        arguments = action.call(values).arguments if "" not in dict(values) else ()
        return replace(node, arguments=arguments) if len(arguments) == len(values) else node

    def _labelled(self, node: Node) -> Node:
        """Arguments go by name from the first whose value does not say what it is for."""
        action = self._catalog.actions.get(node.action) if isinstance(node, Call) else None
        if action is None or not isinstance(node, Call) or node.name.endswith("__"):
            return node
        given = [each for each in node.arguments if not each.keyword]
        named = {each.name for each in action.parameters if each.passing == "either"}
        if node.form != "call" or not given[1:] or any(e.parameter not in named for e in given):
            return node
        mute = (i for i, each in enumerate(given) if source(each.value) in _MUTE and i)
        first = 0 if len(given) > limits.POSITIONAL else next(mute, len(given))
        labelled = (replace(each, keyword=True) for each in node.arguments[first:])
        return replace(node, arguments=(*node.arguments[:first], *labelled))

    def _with_bystanders(self, test: Test, needed: set[Objective]) -> Test:
        """A call that does nothing gets mocks for its collaborators, to confirm that."""
        last = call = test.case.steps[-1]
        if not isinstance(last, Call) or test.raised:
            return test
        for index, each in enumerate(last.arguments):
            kind = self._catalog.vocabulary.kind(last.name.rpartition(".")[2], each.parameter)
            if kind == "object" and each.value == Const(None):
                call = with_child(call, index, mock_of(()))
        case = test.case.with_statement(len(test.case.statements) - 1, call)
        if call is last or not is_idle(self._run(script_of(test.case), observe=True).checks):
            return test
        watched = replace(test, case=case, flaws=test.flaws + STAND_IN)
        return (
            test
            if self._try(script_of(case), watched, needed) is None
            else replace(test, case=case, flaws=min(watched.flaws, ACCIDENT - 1))
        )

    def _with_changed_named(self, case: Case) -> Case:
        """An argument that is changed, called or returned gets a name for the assertions."""
        last = case.steps[-1]
        places = [
            index
            for index, part in enumerate(children(last)[: len(getattr(last, "arguments", ()))])
            if isinstance(part, Display | Call)
            and part.kind != "tuple"
            and not (part.kind == "mock" and children(part))
        ]
        if not places or self._is_late():
            return case

        def naming(chosen: list[int]) -> Case:
            objects, call = [*case.objects], last
            for index in chosen:
                objects.append(children(last)[index])
                call = with_child(call, index, object_at(len(objects) - 1))
            return Case(tuple(objects), (*case.steps[:-1], call), case.surroundings)

        checks = self._run(script_of(naming(places)), observe=True).checks
        told = (About.CHANGE, About.ORDER, About.RESULT)
        changes = " ".join(check.text for check in checks if check.about in told)
        names = [object_at(len(case.objects) + number).text for number in range(len(places))]
        mocks = (
            n for i, n in zip(places, names, strict=True) if kind_of(children(last)[i]) == "mock"
        )
        changes += " ".join(("", *mocks)) * is_idle(checks)
        pairs = zip(places, names, strict=True)
        return naming([index for index, name in pairs if re.search(rf"\b{name}\b", changes)])

    def _improve(
        self,
        test: Test,
        needed: set[Objective],
        variants: Callable[[Case], Iterator[Case]],
        effort: int = 1,
    ) -> Test:
        tried = {test.text}
        runs = effort * (limits.SHRINK_RUNS + len(test.text) // limits.CHARACTERS_PER_SHRINK_RUN)
        start = 0  # What came before the last success has failed, and most likely would again.
        while True:
            cases = list(enumerate(variants(test.case)))
            for index, case in cases[start:] + cases[:start]:
                script = script_of(case)
                if script.text in tried or not case.is_whole():
                    continue
                if len(tried) > min(runs, limits.MOST_SHRINK_RUNS) or self._is_late():
                    return test
                tried.add(script.text)
                if (covers := self._try(script, replace(test, case=case), needed)) is not None:
                    test, start = replace(test, case=case, text=script.text, covers=covers), index
                    break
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
        if (raised or test.flaws >= ACCIDENT) and _end(raised) != _end(before):
            return None
        is_sound = flaws_of(test.case, raised, self._catalog) <= test.flaws
        return covers if is_sound and not result.unfit and needed <= covers <= self._found else None


def _calls(case: Case) -> list[Node]:
    return [each for each in case.steps if getattr(each, "form", "") != "set"]


def _grade(test: Test) -> int:
    """To raise on purpose is no flaw here, and to do several things is one."""
    return max(test.flaws, 1) + 2 * (len(_calls(test.case)) > 1)


def _earned(test: Test) -> Iterable[Objective]:
    """An edge is not worth a mock in the place of a class of the project's."""
    is_double = replaces_a_class(test.case)
    return (each for each in test.covers if not (is_double and isinstance(each, int) and each < 0))


def _end(raised: Raised | None) -> object:
    return raised and (raised.name, raised.place)


def _as_mock(node: Node) -> Node:
    """A namespace with methods is spelt more shortly as a mock."""
    if isinstance(node, Call) and node.kind == "namespace":
        fields = [(each.parameter, each.value) for each in node.arguments]
        if any(kind_of(value) == "mock" for _, value in fields):
            return mock_of(fields)
    return node


def _without_absent(node: Node) -> Node:
    if isinstance(node, Call) and node.kind == "mock":
        return replace(node, arguments=tuple(a for a in node.arguments if a.value != ABSENT))
    return node
