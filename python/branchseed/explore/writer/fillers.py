"""Variants of a test with plainer parts, for those that make no difference to it."""

import collections
from collections.abc import Iterator

from branchseed.explore import limits, made_up
from branchseed.explore.catalog import Catalog, Parameter
from branchseed.explore.search.flaws import fits, is_stand_in
from branchseed.generation.cases import (
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    is_object,
    kind_of,
    mock_of,
    source,
    walk,
    with_child,
)

_NONE = Const(None)
_CONTAINERS = ("list", "tuple", "dict", "set")


class Fillers:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._set_ups = collections.Counter[Call]()

    def note(self, case: Case) -> None:
        """Of a finished test. Those that share its set-up can share a fixture."""
        calls = (each for each in case.objects if isinstance(each, Call) and each.action)
        self._set_ups.update(each for each in calls if not any(map(is_object, walk(each))))

    def familiar(self, case: Case) -> Iterator[Case]:
        """Each builds one object as earlier tests do."""
        for index, node in enumerate(case.objects):
            if isinstance(node, Call) and node not in self._set_ups:
                common = (each for each, _ in self._set_ups.most_common())
                alike = [e for e in common if e.action == node.action and _is_no_worse(e, node)]
                yield from (case.with_statement(index, e) for e in alike[: limits.FAMILIAR_SET_UPS])

    def plainer(self, case: Case, *, raises: bool) -> Iterator[Case]:
        """Each has the plainest value of its annotation for one argument.

        A call that returns keeps its own arguments where they fit: they are what the test is about.
        """
        has_mocks = any(map(is_stand_in, case.nodes()))
        nobody = (mock_of(()), _NONE) if has_mocks else (_NONE, mock_of(()))
        for index, statement in enumerate(case.statements):
            is_aside = index < len(case.objects) or raises
            for changed in self._within(statement, nobody, is_aside=is_aside):
                yield case.with_statement(index, changed)

    def _within(self, node: Node, nobody: tuple[Node, ...], *, is_aside: bool) -> Iterator[Node]:
        action = self._catalog.actions.get(node.action) if isinstance(node, Call) else None
        for index, each in enumerate(node.arguments if isinstance(node, Call) else ()):
            if action and (parameter := action.parameter(each.parameter)) and parameter.annotated:
                others = self._instead(each.value, parameter, nobody, is_aside=is_aside)
                yield from (with_child(node, index, other) for other in others)
        for index, child in enumerate(children(node)):
            for changed in self._within(child, nobody, is_aside=is_aside):
                yield with_child(node, index, changed)

    def _instead(
        self, value: Node, parameter: Parameter, nobody: tuple[Node, ...], *, is_aside: bool
    ) -> Iterator[Node]:
        hint = parameter.hint
        kinds = [part.kind for part in (hint.parts if hint.kind == "union" else [hint])]
        classes = (self._catalog.classes.get(kind) for kind in kinds if "." in kind)
        takes_objects = any(cls is None or not cls.is_value for cls in classes)
        is_misfit = value != _NONE and not fits(value, hint, self._catalog)
        is_staged = any(is_stand_in(each) and children(each) for each in walk(value))
        if "str" in kinds and (is_misfit or is_staged or kind_of(value) == "mock"):
            yield Const(made_up.text(parameter.name))
        if isinstance(value, Display) and value.items and (is_aside or is_staged):
            yield from [Display(value.kind, ())] * (value.kind in _CONTAINERS and not hint.fixed)
        if is_misfit or is_staged:
            yield from [_NONE] * ("NoneType" in kinds)
            yield from (Display(kind, ()) for kind in kinds if kind in _CONTAINERS)
            yield from map(Const, (False, True) * ("bool" in kinds))
            yield from nobody * takes_objects


def _is_no_worse(other: Call, own: Call) -> bool:
    has_more_mocks = sum(map(is_stand_in, walk(other))) > sum(map(is_stand_in, walk(own)))
    return not has_more_mocks and len(source(other)) <= len(source(own)) + limits.FIXTURE_LENGTH
