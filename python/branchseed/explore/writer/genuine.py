"""Variants of a test with an object that has really been passed, in the place of a makeshift."""

import collections
from collections.abc import Iterable, Iterator
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.search.archive import Test
from branchseed.explore.search.flaws import fits, is_stand_in
from branchseed.explore.writer.lookalikes import Lookalikes
from branchseed.explore.writer.phrases import snake
from branchseed.explore.writer.syntax import with_real_nodes
from branchseed.generation.cases import (
    Argument,
    Call,
    Case,
    Const,
    Node,
    is_object,
    kind_of,
    object_at,
    source,
    walk,
    with_child,
)


def with_bare_siblings(case: Case, catalog: Catalog) -> Iterator[Case]:
    """Each has, for one object, another of the annotated class that needs no arguments."""
    bare = [
        each.call([])
        for each in catalog.actions.values()
        if (cls := catalog.classes.get(each.gives)) and cls.spelling and not cls.is_value
        if each.name == cls.spelling.text and not any(e.required for e in each.parameters)
    ]
    for call in (each for each in case.nodes() if isinstance(each, Call)):
        action = catalog.actions.get(call.action)
        for given in call.arguments:
            old, parameter = (
                case.resolved(given.value),
                action and action.parameter(given.parameter),
            )
            if parameter and parameter.hint.kind in catalog.classes and not is_stand_in(old):
                others = [e for e in bare if e != old and fits(e, parameter.hint, catalog)]
                yield from (case.swapped(old, each) for each in others[: limits.LOOKALIKES])


class Genuine:
    """The objects come from recorded calls, and from the search's flawless tests."""

    def __init__(self, catalog: Catalog, tests: Iterable[Test]) -> None:
        self._catalog = catalog
        self._objects: dict[str, dict[Node, None]] = collections.defaultdict(dict)
        for name, node in catalog.recorded:
            self._note(name, node)
        self._recorded = set(self._objects)
        for case in (test.case for test in tests if not test.flaws):
            for call in (each for each in case.nodes() if isinstance(each, Call)):
                for each in call.arguments:
                    node = case.resolved(each.value)
                    if each.parameter.rpartition("_")[2] in snake(kind_of(node)).split("_"):
                        self._note(each.parameter, node)
        passed = ((name, node) for name, nodes in self._objects.items() for node in nodes)
        self._lookalikes = Lookalikes(catalog, passed)

    def cases(self, case: Case) -> Iterator[Case]:
        """A patch may have served only the makeshift, so each is also tried without them."""
        unpatched = tuple(each for each in case.surroundings if each.kind != "patch")
        ways = self._changed, with_real_nodes, self._lookalikes.cases
        for changed in (each for way in ways for each in way(case)):
            yield replace(changed, surroundings=unpatched)
            yield changed

    def _changed(self, case: Case) -> Iterator[Case]:
        places: dict[Node, int] = {object_at(index): index for index in range(len(case.objects))}
        for call in (each for each in case.nodes() if isinstance(each, Call) and each.action):
            for place, given in enumerate(call.arguments):
                for other in self._instead(call, given, case):
                    if given.value in places:
                        yield case.with_statement(places[given.value], other)
                    else:
                        yield case.swapped(call, with_child(call, place, other))

    def _note(self, name: str, node: Node) -> None:
        is_real = not any(is_stand_in(each) or is_object(each) for each in walk(node))
        is_made = isinstance(node, Call) and "." in node.kind
        if is_made and is_real and len(source(node)) <= limits.GENUINE_LENGTH:
            self._objects[name][node] = None

    def _instead(self, call: Call, given: Argument, case: Case) -> list[Node]:
        value = case.resolved(given.value)
        action = self._catalog.actions.get(call.action)
        parameter = action.parameter(given.parameter) if action else None
        if parameter is None or given.parameter not in self._objects:
            return []
        is_plain = isinstance(value, Const) and given.parameter in self._recorded
        is_plain &= not (parameter.annotated and fits(value, parameter.hint, self._catalog))
        is_plain &= self._catalog.vocabulary.kind(call.name, given.parameter) in ("", "object")
        is_foreign = isinstance(value, Call) and value.name.startswith("_")
        is_foreign &= all(
            kind_of(each) != kind_of(value) for each in self._objects[given.parameter]
        )
        if not (is_plain or is_foreign or any(map(is_stand_in, walk(value)))):
            return []
        most = limits.FIXTURE_LENGTH if value == Const(None) else limits.GENUINE_LENGTH
        known = self._objects[given.parameter]
        fitting = (
            e for e in known if not parameter.annotated or fits(e, parameter.hint, self._catalog)
        )
        short = sorted(
            (each for each in fitting if len(source(each)) <= most),
            key=lambda each: len(source(each)),
        )
        return short[: limits.FAMILIAR_SET_UPS]
