"""Variants of a test with one step, argument or item less, or with a shorter text."""

import collections
import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from branchseed.explore.catalog import Catalog
from branchseed.generation.cases import (
    ABSENT,
    SCRIPTED,
    Argument,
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

_STREAMS = ("StringIO", "BytesIO")
_SAY_NOTHING = mock_of([("return_value", Const(None))]), mock_of(())


def barer_cases(case: Case) -> Iterator[Case]:
    """With one of its surroundings less, or without the replies that say nothing."""
    yield from (case.with_arranged(index, None) for index in range(len(case.surroundings)))
    yield from (
        mapped(case, way) for way in (_without_unused_reply, _with_one_reply, _with_joint_reply)
    )
    fields = (each for node in case.nodes() if isinstance(node, Call) for each in node.arguments)
    for field in dict.fromkeys(each for each in fields if each.value in _SAY_NOTHING):
        yield mapped(case, functools.partial(_without, field))


def _without_unused_reply(node: Node) -> Node:
    """Of a mock that raises."""
    if isinstance(node, Call) and any(each.parameter == "side_effect" for each in node.arguments):
        kept = (each for each in node.arguments if each.parameter != "return_value")
        return replace(node, arguments=tuple(kept))
    return node


def _with_one_reply(node: Node) -> Node:
    """Of a mock that gives the same each time."""
    match node:
        case Call(kind="mock", arguments=(Argument("side_effect", Display("list", replies)),)):
            is_same = len(set(replies)) == 1
            once = mock_of([("return_value", reply) for reply in replies[:1]])
            return replace(once, name=node.name) if is_same else node
    return node


def _with_joint_reply(node: Node) -> Node:
    """Of a mock that gives several mocks in turn: one with the last of each of their fields."""
    match node:
        case Call(kind="mock", arguments=(Argument("side_effect", Display("list", replies)),)):
            mocks = [each for each in replies if isinstance(each, Call) and each.kind == "mock"]
            fields = {field.parameter: field.value for each in mocks for field in each.arguments}
            if mocks and len(mocks) == len(replies):
                joint = replace(mock_of(fields.items()), name=mocks[0].name)
                return replace(mock_of([("return_value", joint)]), name=node.name)
    return node


def _without(field: Argument, node: Node) -> Node:
    if not isinstance(node, Call) or node.kind != "mock" or field.parameter in SCRIPTED:
        return node
    return replace(node, arguments=tuple(each for each in node.arguments if each != field))


def smaller_cases(case: Case, catalog: Catalog) -> Iterator[Case]:
    yield from barer_cases(case)
    if len(case.steps) > 1:
        for index in range(len(case.steps)):
            yield replace(case, steps=case.steps[:index] + case.steps[index + 1 :])
    elif isinstance(case.subject, Call):
        yield Case((), (case.subject,), case.surroundings)
    yield from _with_fields_passed(case, catalog)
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


def _with_fields_passed(case: Case, catalog: Catalog) -> Iterator[Case]:
    """Each has an argument of a constructor in the place of an assignment."""
    places: dict[Node | None, int] = {object_at(i): i for i in range(len(case.objects))}
    for index, step in enumerate(case.steps[:-1]):
        if not isinstance(step, Call) or step.form != "set" or step.receiver not in places:
            continue
        made, name = case.objects[places[step.receiver]], step.name.lstrip("_")
        action = catalog.actions.get(getattr(made, "action", ""))
        if isinstance(made, Call) and action and action.parameter(name) and not made.receiver:
            others = [(e.parameter, e.value) for e in made.arguments if e.parameter != name]
            passing = action.call([*others, (name, step.arguments[0].value)])
            shorter = replace(case, steps=case.steps[:index] + case.steps[index + 1 :])
            yield shorter.with_statement(places[step.receiver], passing)


def _smaller_nodes(node: Node, catalog: Catalog, shorten_text: bool) -> Iterator[Node]:
    if shorten_text and isinstance(node, Call) and node.name.endswith("Error") and not node.action:
        return  # Its message is the library's.
    if not shorten_text:
        yield from (each for each in children(node) if _may_stand_for(each, node, catalog))
    if shorten_text:
        is_example = isinstance(node, Const) and node in catalog.vocabulary.known
        if isinstance(node, Const) and isinstance(node.value, str | bytes) and not is_example:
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
        if (once := _with_one_reply(node)) is not node:
            yield once
    elif isinstance(node, Call) and node.name.endswith(_STREAMS) and node.arguments:
        yield replace(node, arguments=())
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


def _may_stand_for(part: Node, whole: Node, catalog: Catalog) -> bool:
    """As a subtree may for a tree."""
    if isinstance(whole, Display):
        return kind_of(part) == whole.kind and bool(children(part))
    kinds = set(catalog.lineage(kind_of(part))) & set(catalog.lineage(kind_of(whole)))
    is_made = all(isinstance(e, Call) and e.action and not e.receiver for e in (part, whole))
    return is_made and any(each in catalog.classes for each in kinds)


def _shorter(text: Any) -> Iterator[Any]:
    """Of a str or bytes."""
    rows = [line.split(",") for line in text.splitlines()] if isinstance(text, str) else []
    if len(rows) > 1 and len(set(map(len, rows))) == 1:
        for column in range(len(rows[0]) if rows[0][1:] else 0):
            yield "".join(",".join(row[:column] + row[column + 1 :]) + "\n" for row in rows)
    if (size := len(text)) > 12:
        for start, end in ((0, 1), (0, size // 2), (size // 2, size), (0, size * 3 // 4)):
            yield text[start:end]
    lines = text.splitlines(keepends=True)
    for line in range(len(lines) if len(lines) > 2 else 0):
        yield text[:0].join(lines[:line] + lines[line + 1 :])
