"""Variants of a test with a text for a None, which could have come from anywhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog, Hint
from branchseed.explore.sandbox.protocol import About, Check
from branchseed.explore.search.flaws import fits
from branchseed.generation.cases import (
    SCRIPTED,
    SUBJECT,
    Call,
    Case,
    Const,
    Node,
    children,
    with_child,
)

_FALLBACKS = "default", "fallback"
_TOLD = About.RESULT, About.CHANGE, About.ORDER, About.QUESTION


def count_nones(checks: Sequence[Check]) -> int:
    """In what a call gives, changes and passes on, also inside a text."""
    told = (each for each in checks if each.about in _TOLD)
    return sum(len(re.findall(r"\bNone\b", each.text)) for each in told)


def with_fewer_nones(case: Case, catalog: Catalog) -> Iterator[Case]:
    for index, statement in enumerate(case.statements):
        yield from (case.with_statement(index, e) for e in _with_text_for_none(statement, catalog))
    yield from _with_field_given(case, catalog)
    yield from _with_fallback(case, catalog)


def _with_text_for_none(node: Node, catalog: Catalog) -> Iterator[Node]:
    """Each has one argument or field less that is None."""
    if isinstance(node, Call):
        for index, each in enumerate(node.arguments):
            if each.value == Const(None) and _may_be_text(node, each.parameter, catalog):
                name = "result" if each.parameter in SCRIPTED else each.parameter
                yield with_child(node, index, Const(made_up.text(name or node.name)))
        yield from _with_first_given(node, catalog)
    for index, child in enumerate(children(node)):
        yield from (with_child(node, index, each) for each in _with_text_for_none(child, catalog))


def _may_be_text(call: Call, name: str, catalog: Catalog) -> bool:
    action = catalog.actions.get(call.action)
    parameter = action.parameter(name) if action else None
    is_annotated = parameter and parameter.annotated
    return (
        fits(Const(""), parameter.hint, catalog) if parameter and is_annotated else name != "spec"
    )


def _with_first_given(made: Call, catalog: Catalog) -> Iterator[Node]:
    """What a constructor takes first is what its object is about, even where it may be left out."""
    maker = catalog.actions.get(made.action)
    if maker and maker.gives in catalog.classes and maker.parameters and not made.receiver:
        first, given = maker.parameters[0], [(e.parameter, e.value) for e in made.arguments]
        is_text = catalog.vocabulary.kind(made.name, first.name) in ("", "str")
        is_text &= first.hint.kind in ("any", "str") or Hint("str") in first.hint.parts
        is_free = dict(given).keys().isdisjoint(("", first.name))
        if is_text and is_free and first.default == Const(None):
            yield maker.call([(first.name, Const(made_up.text(first.name))), *given])


def _with_field_given(case: Case, catalog: Catalog) -> Iterator[Case]:
    """For a getter of a new object: its constructor or its setter is given what it would get."""
    made, last = case.subject, case.steps[-1]
    if not isinstance(made, Call) or not isinstance(last, Call) or last.arguments or case.steps[1:]:
        return
    name = "name" if last.name in ("__str__", "__repr__") else last.name.removeprefix("get_")
    value, maker = Const(made_up.text(name)), catalog.actions.get(made.action)
    if maker and any(each.name == name for each in maker.parameters):
        given = [(each.parameter, each.value) for each in made.arguments if each.parameter != name]
        yield case.with_statement(0, maker.call([*given, (name, value)]))
    if (setter := catalog.member(made.kind, f"set_{name}", "call")) and setter.parameters:
        yield replace(
            case, steps=(setter.call([(setter.parameters[0].name, value)], SUBJECT), last)
        )


def _with_fallback(case: Case, catalog: Catalog) -> Iterator[Case]:
    """The None of a look-up may only be its default."""
    last, action = case.steps[-1], catalog.actions.get(case.action)
    if isinstance(last, Call) and action:
        given = [(each.parameter, each.value) for each in last.arguments]
        for each in action.parameters if "" not in dict(given) else ():
            if each.name in _FALLBACKS and each.name not in dict(given):
                values = [*given, (each.name, Const("fallback"))]
                yield case.with_last(replace(last, arguments=action.call(values).arguments))
