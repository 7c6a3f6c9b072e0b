"""Chooses few tests that together cover what the search did, and makes each as small as it can."""

import collections
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive, Objective, Test
from branchseed.explore.search.flaws import ACCIDENT
from branchseed.explore.writer.operators import with_operators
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
    mapped,
    object_at,
    with_child,
)
from branchseed.generation.scripts import Script, script_of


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


class Minimiser:
    """Its runs are outside the budget, so it takes no variant that covers anything new."""

    def __init__(
        self,
        archive: Archive,
        catalog: Catalog,
        run: Callable[[Script], Result],
        is_late: Callable[[], bool],
    ) -> None:
        self._prizes = archive.prizes
        self._found = archive.prizes(archive.best)
        tests = {test.text: test for test in archive.best.values()}.values()
        self._tests = select([replace(test, covers=archive.prizes(test.covers)) for test in tests])
        self._catalog = catalog
        self._run = run
        self._is_late = is_late
        self._holders = collections.Counter(each for test in self._tests for each in test.covers)

    def scripts(self) -> Iterator[tuple[Case, Script]]:
        for test in self._tests:
            self._holders.subtract(test.covers)
            needed = {objective for objective in test.covers if not self._holders[objective]}
            if needed:
                smaller = self._shrink(test, needed)
                smaller = replace(smaller, case=mapped(smaller.case, _without_absent))
                script = script_of(smaller.case)
                natural = with_operators(script, self._catalog.imports)
                covers = self._try(natural, smaller, needed) if natural != script else None
                self._holders.update(covers or smaller.covers)
                yield smaller.case, natural if covers else script

    def _shrink(self, test: Test, needed: set[Objective]) -> Test:
        tried = {test.text}
        runs = limits.SHRINK_RUNS + len(test.text) // limits.CHARACTERS_PER_SHRINK_RUN
        start = 0  # What came before the last success has failed, and most likely would again.
        while True:
            cases = list(enumerate(_smaller_cases(test.case, self._catalog)))
            for index, case in cases[start:] + cases[:start]:
                script = script_of(case)
                if script.text in tried or not case.is_whole():
                    continue
                if len(tried) > min(runs, limits.MOST_SHRINK_RUNS) or self._is_late():
                    return test
                tried.add(script.text)
                if covers := self._try(script, test, needed):
                    test, start = replace(test, case=case, text=script.text, covers=covers), index
                    break
            else:
                return test

    def _try(
        self, script: Script, test: Test, needed: set[Objective]
    ) -> frozenset[Objective] | None:
        result = self._run(script)
        covers = self._prizes((*result.covered, *result.lines))
        raised = result.raised
        worse = raised is not None and (
            not test.raises
            or raised.line < len(script.lines) - 1
            or (not raised.deliberate and test.flaws < ACCIDENT)
        )
        return (
            covers if not result.unfit and not worse and needed <= covers <= self._found else None
        )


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
