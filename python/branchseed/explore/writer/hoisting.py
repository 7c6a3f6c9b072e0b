"""Gives a name to those of a test's objects about which it can then assert something."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import About, Check
from branchseed.explore.search.flaws import is_stand_in
from branchseed.explore.writer.assertions import is_callback, is_idle, may_change, subject_of
from branchseed.generation.cases import (
    Call,
    Case,
    Display,
    Node,
    children,
    is_object,
    kind_of,
    object_at,
    walk,
    with_child,
    with_only,
)
from branchseed.generation.scripts import Script, script_of

_Checks = Callable[[Script], Sequence[Check]]
_COLLABORATORS = "mock", "_io.StringIO", "_io.BytesIO"
_RETURNED = re.compile(r"result is subject\w*")
_WRITTEN = re.compile(r"\w+\.(getvalue\(\)|closed)")


def with_changed_named(case: Case, catalog: Catalog, checks_of: _Checks) -> Case:
    """An argument that is changed, called or returned gets a name for the assertions."""
    last = case.steps[-1]
    places = [
        index
        for index, part in enumerate(children(last)[: len(getattr(last, "arguments", ()))])
        if isinstance(part, Display | Call)
        and part.kind != "tuple"
        and not (part.kind == "mock" and children(part))
    ]
    if not places:
        return case

    def naming(chosen: list[int]) -> Case:
        objects, call = [*case.objects], last
        for index in chosen:
            objects.append(children(last)[index])
            call = with_child(call, index, object_at(len(objects) - 1))
        return Case(tuple(objects), (*case.steps[:-1], call), case.surroundings)

    checks = checks_of(script_of(naming(places)))
    told = (About.CHANGE, About.ORDER, About.RESULT)
    changes = " ".join(e.text for e in checks if e.about in told or is_callback(e))
    names = [object_at(len(case.objects) + number).text for number in range(len(places))]
    code, parameters = (
        catalog.code(case),
        [e.parameter for e in getattr(last, "arguments", ())],
    )
    objects = (
        name
        for index, name in zip(places, names, strict=True)
        if (kind := kind_of(children(last)[index])) == "mock"
        or kind in catalog.classes
        or may_change(code, parameters[index])
    )
    changes += " ".join(("", *objects)) * is_idle(checks)
    pairs = zip(places, names, strict=True)
    return naming([index for index, name in pairs if re.search(rf"\b{name}\b", changes)])


def with_collaborator_named(case: Case, checks_of: _Checks) -> Case:
    """What an object has been given gets a name, if the call acts on it or returns it."""
    before = checks_of(script_of(case))
    is_vague = not any(_is_public_change(e) or _is_value(e) for e in before)
    named = [
        case.hoisted(index, place)
        for index, node in enumerate(case.objects)
        if not is_stand_in(node)
        for place, part in enumerate(children(node))
        if _is_collaborator(part) or (is_vague and "." in kind_of(part) and not is_object(part))
    ]
    for part in filter(_is_collaborator, walk(*case.steps[:-1])):
        assigned = with_only(case, part, object_at(len(case.objects)))
        named.append(replace(assigned, objects=(*case.objects, part)))

    def orders(each: Case) -> int:
        checks = checks_of(script_of(each))
        written = (e for e in checks if e.about is About.CHANGE and _WRITTEN.match(e.text))
        is_shown = any(_is_public_change(e) or _RETURNED.fullmatch(e.text) for e in checks)
        count = sum(check.about is About.ORDER for check in checks) + len(list(written))
        return count + (is_vague and is_shown)

    return max((case, *named), key=orders) if named else case


def _is_collaborator(node: Node) -> bool:
    return kind_of(node) in _COLLABORATORS and not children(node)


def _is_public_change(check: Check) -> bool:
    return check.about is About.CHANGE and "._" not in subject_of(check)


def _is_value(check: Check) -> bool:
    return check.about is About.RESULT and bool(re.match(r"result (==|is (?!None))", check.text))
