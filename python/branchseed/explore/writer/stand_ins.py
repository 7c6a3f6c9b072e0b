"""Variants of a test whose stand-ins have only what they need, and fail as real objects do."""

import functools
import re
from collections.abc import Iterator, Set
from dataclasses import replace

from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog
from branchseed.explore.search.builder import FUNCTIONS
from branchseed.generation.cases import (
    ABSENT,
    Argument,
    Call,
    Case,
    Const,
    Node,
    kind_of,
    mapped,
    mock_of,
    source,
    with_child,
    with_only,
)

_CALLBACK = re.compile(r"^on_|(^|_)(callback|handler|hook|listener)$")
_FAILURE = Call("RuntimeError", (Argument("", Const(made_up.text("failure"))),))
_FAILING = mock_of([("side_effect", _FAILURE)])


def as_mock(node: Node) -> Node:
    """A namespace with methods is spelt more shortly as a mock."""
    if isinstance(node, Call) and node.kind == "namespace":
        fields = [(each.parameter, each.value) for each in node.arguments]
        if any(kind_of(value) == "mock" for _, value in fields):
            return mock_of(fields)
    return node


def with_fewer_fields(case: Case) -> Iterator[Case]:
    """Each lacks one of a mock's constants, or a field that holds only its own name."""
    for node in (each for each in case.nodes() if isinstance(each, Call) and each.kind == "mock"):
        for field in node.arguments:
            name = field.parameter
            if name[:1].isupper() or field.value == Const(made_up.word(name)):
                others = tuple(each for each in node.arguments if each is not field)
                yield with_only(case, node, replace(node, arguments=others))


def with_fewer_absent(case: Case) -> Iterator[Case]:
    """Without all of its mocks' absent attributes, and then without each."""

    def without(names: Set[str], node: Node) -> Node:
        if isinstance(node, Call) and node.kind == "mock":
            kept = (a for a in node.arguments if a.value != ABSENT or a.parameter not in names)
            return replace(node, arguments=tuple(kept))
        return node

    calls = (each for each in case.nodes() if isinstance(each, Call))
    absent = [a.parameter for call in calls for a in call.arguments if a.value == ABSENT]
    for names in (set(absent), *({each} for each in absent)):
        yield mapped(case, functools.partial(without, names))


def with_real_failures(case: Case, message: str) -> Iterator[Case]:
    """A collaborator whose method raises, where the code has tripped over one that is none."""
    lacking = re.search(r"(\w+)' object has no attribute '(\w+)'", message)
    for node in dict.fromkeys(case.nodes()):
        if isinstance(node, Call) and node.kind in ("mock", "namespace"):
            fields = {each.parameter: each.value for each in node.arguments}
            names = [name for name, value in fields.items() if value == ABSENT]
            names += [lacking[2]] if lacking and node.name.endswith(lacking[1]) else []
            for name in names:
                yield case.swapped(node, mock_of((fields | {name: _FAILING}).items()))
    if called := re.fullmatch(r"'(\w+)' object is not callable", message):
        values = (e for e in case.nodes() if isinstance(e, Const) and kind_of(e) == called[1])
        yield from (with_only(case, each, _FAILING) for each in values)
    last = case.steps[-1]
    for index, each in enumerate(last.arguments if isinstance(last, Call) else ()):
        if lacking and isinstance(each.value, Const) and kind_of(each.value) == lacking[1]:
            yield case.with_last(with_child(last, index, mock_of([(lacking[2], _FAILING)])))


def with_flags_set(case: Case, catalog: Catalog) -> Iterator[Case]:
    """Any attribute of a mock is true, but a reader should see that one of them matters."""
    code = catalog.code(case)
    calls = (node for node in case.nodes() if isinstance(node, Call))
    for given in dict.fromkeys(each for call in calls for each in call.arguments):
        mock = case.resolved(given.value)
        if isinstance(mock, Call) and mock.kind == "mock" and given.parameter.isidentifier():
            tested = (
                rf"\b(?:if|not|and|or) (?:self\._?)?{given.parameter}\.(\w+)(?=:|\)| and | or )"
            )
            names = set(re.findall(tested, code)) - {each.parameter for each in mock.arguments}
            for name in sorted(names):
                flag = Argument(name, Const(True), keyword=True)
                if catalog.vocabulary.kind("", name) == "bool":
                    yield case.swapped(mock, replace(mock, arguments=(*mock.arguments, flag)))


def with_mock_callbacks(case: Case) -> Iterator[Case]:
    """A built-in such as `str` takes any call, but only a mock shows that it has had one."""
    for call in (each for each in case.nodes() if isinstance(each, Call)):
        for place, each in enumerate(call.arguments):
            if source(each.value) in FUNCTIONS and _CALLBACK.search(each.parameter):
                yield with_only(case, call, with_child(call, place, mock_of(())))
