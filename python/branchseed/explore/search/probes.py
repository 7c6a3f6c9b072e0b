"""Sound calls that are likely to crash: the kept tests, with one argument empty or zero."""

from collections.abc import Iterable, Iterator

from branchseed.explore.catalog import Catalog
from branchseed.explore.search.archive import Test
from branchseed.explore.search.flaws import is_vouched_for
from branchseed.generation.cases import Call, Case, Const, Display, Node, with_child


def emptied(tests: Iterable[Test], catalog: Catalog) -> Iterator[Case]:
    for case in (test.case for test in tests if not test.raises):
        last = case.steps[-1]
        if isinstance(last, Call) and is_vouched_for(case, catalog):
            for index, argument in enumerate(last.arguments):
                call = with_child(last, index, _empty(argument.value))
                yield case.with_statement(len(case.statements) - 1, call)


def _empty(node: Node) -> Node:
    if isinstance(node, Display):
        return Display(node.kind, ())
    return Const(type(node.value)()) if isinstance(node, Const) else node
