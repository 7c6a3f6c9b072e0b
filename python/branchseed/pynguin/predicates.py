"""Finds the branch of the source that each of Pynguin's bytecode predicates stands for."""

import ast
import collections
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pynguin.instrumentation.tracer import PredicateMetaData, SubjectProperties

from branchseed.generation.targets import Goal
from branchseed.recorder.rewrite import Probe
from branchseed.recorder.walk import Function, Place, walk

_SHUFFLES = frozenset(("COPY", "SWAP", "NOP", "TO_BOOL", "DUP_TOP", "NOT_TAKEN", "UNARY_NOT"))
_EXCEPT_TESTS = frozenset(("CHECK_EXC_MATCH", "JUMP_IF_NOT_EXC_MATCH"))


@dataclass(frozen=True, slots=True)
class Site:
    """One of the engine's probes, with its place in the syntax tree."""

    probe: Probe
    node: ast.AST
    """The condition, the `for` or `match` statement, the handler, or the global's name."""
    function: Function | None


@dataclass(frozen=True, slots=True)
class Link:
    site: Site
    sense: bool | None = True
    """The branch's outcome when the predicate is true, or None if that is not known."""
    position: int = 0
    """Which comparison of a chain it is."""

    @property
    def is_last(self) -> bool:
        return self.position == _comparisons(self.site) - 1

    def goals(self, value: bool) -> list[Goal]:
        """Those whose seeds may give the predicate that value."""
        branch = self.site.probe.id
        if self.sense is None:
            return [(branch, True), (branch, False)]
        if self.site.probe.site == "except" and not value:
            return []  # Pynguin means another exception, and the engine none at all.
        return [(branch, value == self.sense)]


def find_sites(tree: ast.Module, probes: Iterable[Probe]) -> list[Site]:
    """In source order."""
    places: dict[tuple[object, ...], Place] = {}
    for place in walk(tree, into_asserts=True):
        node = place.node
        if isinstance(node, ast.For | ast.AsyncFor):
            places[("for", *_extent(node.iter))] = place
        elif isinstance(node, ast.Match):
            places |= {("pattern", *_extent(case.pattern)): place for case in node.cases}
        elif isinstance(node, ast.ExceptHandler):
            places[("except", *_extent(node.type or node))] = place
        elif isinstance(node, ast.expr):
            places[("condition", *_extent(node))] = places[("global", *_extent(node))] = place
    found = ((probe, places.get((probe.site, *_span(probe)))) for probe in probes)
    sites = [Site(probe, place.node, place.function) for probe, place in found if place]
    return sorted(sites, key=lambda site: _span(site.probe))


def link_predicates(properties: SubjectProperties, sites: list[Site]) -> dict[int, list[Link]]:
    """By predicate id. A comprehension's loop and the jumps of a `with` have no link."""
    on_line: dict[int, list[Site]] = collections.defaultdict(list)
    for site in sites:
        for line in range(site.probe.line, site.probe.end_line + 1):
            on_line[line].append(site)
    loops = [site for site in sites if site.probe.site == "for"]
    links: dict[int, list[Link]] = {}
    without_columns: dict[int, list[tuple[int, _Test]]] = collections.defaultdict(list)
    met: collections.Counter[str] = collections.Counter()
    for number, predicate in properties.existing_predicates.items():
        if predicate.is_auxiliary:
            continue
        test = _Test.of(predicate)
        nearby = on_line[test.line]
        if test.kind == "for":
            code = properties.existing_code_objects[predicate.code_object_id].code_object
            if not code.co_name.endswith(("comp>", "genexpr>")):
                links[number] = [Link(site) for site in loops if test.starts(site)]
        elif test.kind == "except":
            links[number] = [Link(site) for site in nearby if site.probe.site == "except"]
        elif test.column is None:
            without_columns[test.line].append((number, test))
        elif around := [site for site in _tested(nearby) if test.lies_in(site)]:
            # A condition inside another starts later, or ends earlier.
            site = max(around, key=lambda site: _depth(site.probe))
            links[number] = [_link(site, test, met[site.probe.id] % _comparisons(site))]
            met[site.probe.id] += 1
    for line, tests in without_columns.items():
        links |= _link_in_order(tests, _tested(on_line[line]))
    return links


@dataclass(frozen=True, slots=True)
class _Test:
    """The instruction whose result a predicate's jump tests. Python 3.10 gives it no column."""

    kind: str
    line: int
    column: int | None
    end: tuple[int, int]
    negative: bool
    """The predicate is `is not` or `not in`."""
    inverted: bool
    """The value has passed through a `not`."""

    @staticmethod
    def of(predicate: PredicateMetaData) -> "_Test":
        *before, jump = predicate.node.original_instructions
        inverted = False
        while before and before[-1].name in _SHUFFLES:
            inverted ^= before.pop().name == "UNARY_NOT"
        source: Any = jump if jump.name == "FOR_ITER" or not before else before[-1]
        kind = "for" if jump.name == "FOR_ITER" else "value"
        if _EXCEPT_TESTS & {jump.name, source.name}:
            kind = "except"
        negative = source.name in ("IS_OP", "CONTAINS_OP") and bool(source.arg)
        if jump.name.endswith("_NONE"):
            negative = jump.name.endswith("_NOT_NONE")
        place = source.location
        if place is None or place.col_offset is None:
            return _Test(kind, source.lineno or 0, None, (0, 0), negative, inverted)
        end = place.end_lineno, place.end_col_offset
        return _Test(kind, place.lineno, place.col_offset, end, negative, inverted)

    def starts(self, loop: Site) -> bool:
        """Python's versions place a loop's jump at the statement or at its iterable."""
        starts = _extent(loop.node)[:2], _span(loop.probe)[:2]
        return any(line == self.line and self.column in (column, None) for line, column in starts)

    def lies_in(self, site: Site) -> bool:
        span = _span(site.probe)
        return span[:2] <= (self.line, self.column or 0) and self.end <= span[2:]


def _link(site: Site, test: _Test, position: int) -> Link:
    node = site.node
    if isinstance(node, ast.Match | ast.IfExp):
        return Link(site, None)  # They compile to several tests, none of which decides alone.
    # The compiler folds `not a in b` into `a not in b`, and tests `is None` by either jump.
    sign = node.ops[position] if isinstance(node, ast.Compare) else None
    folded = sign is not None and isinstance(sign, ast.IsNot | ast.NotIn) != test.negative
    return Link(site, folded == test.inverted, position)


def _link_in_order(
    tests: list[tuple[int, _Test]], sites: list[Site]
) -> Iterator[tuple[int, list[Link]]]:
    """A `while` test or a `finally` block is compiled more than once, so the order repeats."""
    order = [(site, position) for site in sites for position in range(_comparisons(site))]
    # A line's order is not the source's if a condition lies inside another.
    apart = all(_span(a.probe)[2:] <= _span(b.probe)[:2] for a, b in itertools.pairwise(sites))
    for index, (number, test) in enumerate(tests):
        if order and apart and len(tests) % len(order) == 0:
            site, position = order[index % len(order)]
            yield number, [_link(site, test, position)]
        else:
            yield number, [Link(site, None) for site in sites]


def _tested(sites: list[Site]) -> list[Site]:
    return [site for site in sites if site.probe.site in ("condition", "pattern")]


def _comparisons(site: Site) -> int:
    return len(site.node.ops) if isinstance(site.node, ast.Compare) else 1


def _extent(node: Any) -> tuple[int, int, int, int]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _span(probe: Probe) -> tuple[int, int, int, int]:
    return probe.line, probe.column, probe.end_line, probe.end_column


def _depth(probe: Probe) -> tuple[int, int, int, int]:
    return probe.line, probe.column, -probe.end_line, -probe.end_column
