"""Variants of kept tests that are likely to crash, to finish, or to meet a comparison's edge."""

import collections
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive, Test
from branchseed.explore.search.flaws import ACCIDENT, is_vouched_for, lacks_input
from branchseed.generation.cases import (
    Argument,
    Arranged,
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    with_child,
)

_ANSWERS = "\n", "1\n", "yes\n", "\n" * limits.ITEMS, "1\n" * limits.ITEMS


class Probes:
    """Each method gives the cases that are left of its kind, and gives none twice."""

    def __init__(self, archive: Archive, catalog: Catalog) -> None:
        self._archive, self._catalog = archive, catalog
        self._unanswered: list[tuple[Test, Iterator[Case]]] = []
        self._edgeward: dict[int, Iterator[Case]] = {}
        """For each edge that no test has met, some that may."""
        self._sought = collections.Counter[int]()
        self._emptied: Iterator[Case] | None = None

    @property
    def has_answers(self) -> bool:
        return bool(self._unanswered)

    @property
    def has_begun_to_empty(self) -> bool:
        return self._emptied is not None

    def note(self, test: Test, result: Result) -> None:
        """Of a test that has covered something first."""
        if lacks_input(test.raised):
            self._unanswered.append((test, _answered(test.case)))
        is_sought = test.flaws < ACCIDENT and not self._archive.is_focused
        for edge, gap in self._archive.gaps(result).items() if is_sought else ():
            if edge not in self._edgeward and self._sought[edge] < limits.EDGE_STARTS:
                self._sought[edge] += 1
                self._edgeward[edge] = itertools.islice(nudged(test.case, gap), limits.EDGE_TRIES)

    def answered(self) -> Iterator[Case]:
        """For the tests that ended at a prompt, while something has no better test."""
        while self._unanswered:
            test, cases = self._unanswered[-1]
            is_needed = any(lacks_input(self._archive.best[each].raised) for each in test.covers)
            if is_needed and (case := next(cases, None)):
                yield case
            else:
                self._unanswered.pop()

    def edgeward(self) -> Iterator[Case]:
        for edge, cases in list(self._edgeward.items()):
            while edge not in self._archive.best and (case := next(cases, None)):
                yield case
            del self._edgeward[edge]

    def emptied(self) -> Iterator[Case]:
        if self._emptied is None:
            cases = _emptied(list(self._archive.pioneers), self._catalog)
            self._emptied = itertools.islice(cases, limits.PROBES)
        return self._emptied


def _emptied(tests: Iterable[Test], catalog: Catalog) -> Iterator[Case]:
    for case in (test.case for test in tests if not test.raises):
        last = case.steps[-1]
        if isinstance(last, Call) and is_vouched_for(case, catalog):
            for index, argument in enumerate(last.arguments):
                call = with_child(last, index, _empty(argument.value))
                yield case.with_last(call)


def _answered(case: Case) -> Iterator[Case]:
    """With what most prompts take: the default, the first choice, or a yes."""
    others = tuple(each for each in case.surroundings if each.name != "sys.stdin")
    for text in _ANSWERS:
        stream = Call("io.StringIO", (Argument("", Const(text)),), needs=("import io",))
        yield replace(case, surroundings=(*others, Arranged("patch", "sys.stdin", stream)))


def nudged(case: Case, gap: float) -> Iterator[Case]:
    """Each has one number or length changed by the gap, the last call's first."""
    for index, statement in reversed(list(enumerate(case.statements))):
        yield from (case.with_statement(index, each) for each in _moved(statement, gap))


def _moved(node: Node, gap: float) -> Iterator[Node]:
    step = int(gap)
    match node:
        case Const(int(number) | float(number)) if type(number) is not bool:
            change = gap if type(number) is float else step
            yield from (Const(number - change), Const(number + change))
        case Const(str(text) | bytes(text)) if text and step <= limits.TEXT_LENGTH:
            yield from [Const(text[:-step])] * (step <= len(text))
            yield Const(text + text[-1:] * step)  # type: ignore[operator]
        case Display("list" | "tuple" as kind, items) if items and step <= limits.ITEMS:
            yield from [Display(kind, items[:-step])] * (step <= len(items))
            yield Display(kind, items + items[-1:] * step)
    for index, child in enumerate(children(node)):
        yield from (with_child(node, index, each) for each in _moved(child, gap))


def _empty(node: Node) -> Node:
    if isinstance(node, Display):
        return Display(node.kind, ())
    return Const(type(node.value)()) if isinstance(node, Const) else node
