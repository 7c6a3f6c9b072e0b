"""Chooses few tests that together cover what the search did, and makes each as small as it can."""

import collections
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import About, Raised, Result
from branchseed.explore.search.archive import Archive, Objective, Test
from branchseed.explore.search.flaws import ACCIDENT, ILL_FORMED, flaws_of, replaces_a_class
from branchseed.explore.writer.operators import with_operators
from branchseed.explore.writer.plausible import plainer_cases
from branchseed.generation.cases import (
    ABSENT,
    SCRIPTED,
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    is_object,
    kind_of,
    mapped,
    mock_of,
    object_at,
    with_child,
)
from branchseed.generation.scripts import Script, script_of
from branchseed.generation.targets import Goal


def select(tests: list[Test]) -> list[Test]:
    """A greedy cover in which flawed tests get only what better ones leave."""
    chosen: list[Test] = []
    covered: set[Objective] = set()
    for flaws in sorted({max(test.flaws, 1) for test in tests}):
        candidates = [test for test in tests if max(test.flaws, 1) == flaws]
        while candidates := [test for test in candidates if not test.covers <= covered]:
            best = max(candidates, key=lambda test: (len(test.covers - covered), -len(test.text)))
            chosen.append(best)
            covered |= best.covers
    holders = collections.Counter(objective for test in chosen for objective in test.covers)
    kept = []
    for test in sorted(chosen, key=lambda test: test.cost, reverse=True):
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
        self._tests = select(
            [replace(test, covers=archive.prizes(_earned(test))) for test in tests]
        )
        self._catalog = catalog
        self._run = run
        numbers = [each for each in constants if isinstance(each, int | float)]
        self._kept = {*constants, *(each + step for each in numbers for step in (-1, 1))}
        self._is_late = is_late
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

    def _goals(self, test: Test) -> list[Goal]:
        lines = {branch.id: (branch.line, branch.column) for branch in self._archive.branches}
        goals = [each for each in test.covers if not isinstance(each, int) and each[0] in lines]
        # Where it has taken both outcomes, the true one says more.
        goals = [goal for goal in goals if goal[1] or (goal[0], True) not in test.covers]
        goals.sort(key=lambda goal: lines[goal[0]], reverse=True)
        action = self._catalog.actions.get(getattr(test.case.steps[-1], "action", ""))

        def rank(goal: Goal) -> tuple[bool, int, bool]:
            line = lines[goal[0]][0]
            is_own = any(low <= line <= high for low, high in (action.spans if action else ()))
            return not is_own or self._holders[goal] > 2, self._holders[goal], not goal[1]

        return sorted(goals, key=rank)

    def _finish(self, test: Test, needed: set[Objective]) -> tuple[Test, Script]:
        test = self._improve(test, needed, lambda case: _smaller_cases(case, self._catalog))
        test = self._improve(
            test, needed, lambda case: (mapped(case, way) for way in (self._respelt, _as_mock))
        )
        test = self._improve(test, needed, lambda c: plainer_cases(c, self._catalog, self._kept))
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

    def _with_changed_named(self, case: Case) -> Case:
        """An argument that the call changes gets a name, by which it can be asserted."""
        last = case.steps[-1]
        places = [
            index
            for index, part in enumerate(children(last)[: len(getattr(last, "arguments", ()))])
            if isinstance(part, Display | Call) and part.kind not in ("tuple", "mock")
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
        changes = " ".join(check.text for check in checks if check.about is About.CHANGE)
        names = (object_at(len(case.objects) + number).text for number in range(len(places)))
        pairs = zip(places, names, strict=True)
        return naming([index for index, name in pairs if re.search(rf"\b{name}\b", changes)])

    def _improve(
        self, test: Test, needed: set[Objective], variants: Callable[[Case], Iterator[Case]]
    ) -> Test:
        tried = {test.text}
        runs = limits.SHRINK_RUNS + len(test.text) // limits.CHARACTERS_PER_SHRINK_RUN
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


def _smaller_cases(case: Case, catalog: Catalog) -> Iterator[Case]:
    for index in range(len(case.surroundings)):
        yield case.with_arranged(index, None)
    if len(case.steps) > 1:
        for index in range(len(case.steps)):
            yield replace(case, steps=case.steps[:index] + case.steps[index + 1 :])
    elif isinstance(case.subject, Call):
        yield Case((), (case.subject,), case.surroundings)
    uses = collections.Counter(filter(is_object, case.nodes()))
    receivers = [step.receiver for step in case.steps if isinstance(step, Call)]
    for index in range(len(case.objects)):
        if uses[object_at(index)] <= 1 and object_at(index) not in receivers:
            yield case.inlined(index)
    for shorten_text in (False, True):
        for index, statement in enumerate(case.statements):
            for node in _smaller_nodes(statement, catalog, shorten_text):
                yield case.with_statement(index, node)
        for index, arranged in enumerate(case.surroundings):
            if arranged.kind != "moment":
                for node in _smaller_nodes(arranged.value, catalog, shorten_text):
                    yield case.with_arranged(index, node)


def _smaller_nodes(node: Node, catalog: Catalog, shorten_text: bool) -> Iterator[Node]:
    if shorten_text:
        if isinstance(node, Const) and isinstance(node.value, str | bytes):
            yield from map(Const, _shorter(node.value))
    elif isinstance(node, Display):
        width = 2 if node.kind == "dict" else 1
        if len(node.items) > 3 * width:
            half = len(node.items) // width // 2 * width
            yield from (Display(node.kind, x) for x in ((), node.items[:half], node.items[half:]))
        for start in range(0, len(node.items), width):
            yield Display(node.kind, node.items[:start] + node.items[start + width :])
    elif isinstance(node, Call) and node.kind == "mock":
        # Without one of its fields a mock would make something up, where it should fail.
        for index, field in enumerate(node.arguments):
            if field.value != ABSENT and field.parameter not in ("spec", *SCRIPTED):
                yield with_child(node, index, ABSENT)
    elif isinstance(node, Call):
        action = catalog.actions.get(node.action)
        for index, argument in enumerate(node.arguments):
            parameter = action.parameter(argument.parameter) if action else None
            movable = argument.keyword or argument.parameter == "*"
            if movable and not (parameter and parameter.required):
                yield replace(node, arguments=node.arguments[:index] + node.arguments[index + 1 :])
    for index, child in enumerate(children(node)):
        for smaller in _smaller_nodes(child, catalog, shorten_text):
            yield with_child(node, index, smaller)


def _shorter(text: Any) -> Iterator[Any]:
    """Of a str or bytes."""
    if (size := len(text)) > 12:
        for start, end in ((0, 1), (0, size // 2), (size // 2, size), (0, size * 3 // 4)):
            yield text[start:end]
        lines = text.splitlines(keepends=True)
        for line in range(len(lines) if len(lines) > 2 else 0):
            yield text[:0].join(lines[:line] + lines[line + 1 :])
