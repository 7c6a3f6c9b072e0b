"""Variants of kept tests that are likely to crash, or to meet the edge of a comparison."""

from collections.abc import Iterable, Iterator

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.search.archive import Test
from branchseed.explore.search.flaws import is_vouched_for
from branchseed.generation.cases import Call, Case, Const, Display, Node, children, with_child


def emptied(tests: Iterable[Test], catalog: Catalog) -> Iterator[Case]:
    for case in (test.case for test in tests if not test.raises):
        last = case.steps[-1]
        if isinstance(last, Call) and is_vouched_for(case, catalog):
            for index, argument in enumerate(last.arguments):
                call = with_child(last, index, _empty(argument.value))
                yield case.with_last(call)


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
