"""Variants of a test on which its call or its condition may make a difference.

An empty query is the same sorted or not, and a plain word is the same escaped or not.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from branchseed.explore import made_up
from branchseed.explore.catalog import ANY, Catalog, Parameter
from branchseed.explore.search.flaws import is_stand_in
from branchseed.generation.cases import (
    SUBJECT,
    Argument,
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    is_object,
    kind_of,
    walk,
    with_child,
    with_only,
)
from branchseed.generation.scripts import singular

UNTIDY = ["Hello World", "  First line\n  second_line ", "<a href='x y'>Caf\xe9 & 2.5%</a>"]
_UNSORTED = Const("beta"), Const("alpha")
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth"
_NUMBER = Const(3)
_EXAMPLES = 8


def richer_cases(case: Case, siblings: Iterable[Case], catalog: Catalog) -> Iterator[Case]:
    """`siblings` end with the same callable. What they were given is tried by turns."""
    borrowed = (each for sibling in siblings for each in _crossed(case, sibling))
    pairs = itertools.zip_longest(_filled(case, catalog), borrowed)
    return (each for pair in pairs for each in pair if each and each != case)


def with_history(case: Case, others: Iterable[Case]) -> Iterator[Case]:
    """Its call after one other step on an object of the same class, once for each such step.

    Those that are named alike come first, as `set_loader` does for `get_loader`.
    """
    ours = case.steps[-1]
    if not isinstance(ours, Call) or ours.receiver != SUBJECT or case.surroundings:
        return
    found: dict[str, Case] = {}
    for other in others if all(_stands_alone(each.value) for each in ours.arguments) else ():
        step = other.steps[-1]
        is_kin = case.subject and other.subject and kind_of(other.subject) == kind_of(case.subject)
        is_change = isinstance(step, Call) and step.receiver == SUBJECT and step.arguments
        if is_kin and is_change and other.action != case.action and not other.surroundings:
            found.setdefault(other.action, replace(other, steps=(*other.steps, ours)))
    words = set(ours.name.split("_")) - {""}
    order = sorted(found, key=lambda key: words.isdisjoint(re.split("[._]", key)))
    yield from map(found.__getitem__, order)


def with_other_inputs(case: Case) -> Iterator[Case]:
    """For the last call's first argument: a text for None, and an untidy one for a plain word."""
    last = case.steps[-1]
    match last:
        case Call(arguments=(Argument(name, Const(None | str() as value)), *_)):
            texts = [made_up.text(name)] if value is None else UNTIDY * value.isalpha()
            for text in texts:
                yield case.with_last(with_child(last, 0, Const(text)))


def with_contents(case: Case, catalog: Catalog) -> Iterator[Case]:
    """Each has one item in a container that a call is given empty, the last call's first."""
    for call in reversed([each for each in case.nodes() if isinstance(each, Call)]):
        action = catalog.actions.get(call.action)
        for place, each in enumerate(call.arguments):
            parameter = action.parameter(each.parameter) if action else None
            if parameter and isinstance(each.value, Display) and not each.value.items:
                scope, kind = call.name.rpartition(".")[2], each.value.kind
                if items := _contents(kind, scope, parameter, catalog):
                    yield with_only(case, call, with_child(call, place, Display(kind, items)))


def _contents(kind: str, scope: str, parameter: Parameter, catalog: Catalog) -> tuple[Node, ...]:
    """Only texts and numbers, where nothing says that it holds anything else."""
    name = "value" if kind == "dict" else singular(parameter.name)
    is_plural = kind != "dict" and name != parameter.name
    hint = next((e for e in (parameter.hint, *parameter.hint.parts) if e.kind == kind), ANY)
    held = hint.parts[-1].kind if hint.parts else "any"
    held = (catalog.vocabulary.kind(scope, name) if is_plural else "") if held == "any" else held
    item = _NUMBER if held == "int" else Const(made_up.text(name if is_plural else "item"))
    key = (Const("name"),) * (kind == "dict")
    return (*key, item) if held in ("", "str", "int") and not hint.fixed else ()


def told_apart(case: Case) -> Iterator[Case]:
    """Two arguments or items with one made-up text could change places unnoticed."""
    seen: dict[Node, str] = {}
    for call in (each for each in case.nodes() if isinstance(each, Call) and not is_stand_in(each)):
        for place, each in enumerate(call.arguments):
            text = made_up.text(each.parameter)
            if each.parameter.isidentifier() and each.value == Const(text):
                is_namesake = seen.get(each.value) == each.parameter
                own = f"other_{text}" if is_namesake else made_up.named(each.parameter)
                is_rival = any(other.value == each.value for other in call.arguments[:place])
                if is_rival or (is_namesake and text.isalpha()):
                    yield with_only(case, call, with_child(call, place, Const(own)))
                seen.setdefault(each.value, each.parameter)
    for row in (each for each in case.nodes() if isinstance(each, Display) and each.kind != "dict"):
        if row.items.count(filler := Const(made_up.text("item"))) > 1:
            words = map(Const, _ORDINALS)
            items = (next(words, each) if each == filler else each for each in row.items)
            yield with_only(case, row, Display(row.kind, tuple(items)))


def _crossed(case: Case, sibling: Case) -> Iterator[Case]:
    """Our call on the sibling's objects, and then each call with one argument of the other's."""
    ours, theirs = case.steps[-1], sibling.steps[-1]
    if not isinstance(ours, Call) or not isinstance(theirs, Call):
        return
    if sibling.objects and all(_stands_alone(each.value) for each in ours.arguments):
        yield sibling.with_last(replace(ours, receiver=theirs.receiver))
    for host, call, donor in ((sibling, theirs, ours), (case, ours, theirs)):
        given = {e.parameter: e.value for e in donor.arguments if _stands_alone(e.value)}
        for index, each in enumerate(call.arguments):
            other = given.get(each.parameter, each.value)
            if each.parameter.isidentifier() and other != each.value:
                yield host.with_last(with_child(call, index, other))
        named = {each.parameter for each in call.arguments}
        for each in donor.arguments if "" not in named else ():
            if each.keyword and each.parameter in given.keys() - named:
                yield host.with_last(replace(call, arguments=(*call.arguments, each)))


def _filled(case: Case, catalog: Catalog) -> Iterator[Case]:
    """Each has one value with more in it, the last call's first."""
    for index, statement in reversed(list(enumerate(case.statements))):
        for each in _within(statement, "", "", catalog):
            yield case.with_statement(index, each)


def _within(node: Node, scope: str, name: str, catalog: Catalog) -> Iterator[Node]:
    if name:
        yield from _fuller(node, scope, name, catalog)
    for index, child in enumerate(children(node)):
        inner = scope, singular(name)
        if isinstance(node, Call):
            given = node.arguments[index].parameter if index < len(node.arguments) else ""
            inner = node.name.rpartition(".")[2], node.name if node.form == "set" else given
        elif kind_of(node) == "dict" and not index % 2:
            continue
        yield from (with_child(node, index, each) for each in _within(child, *inner, catalog))


def _fuller(node: Node, scope: str, name: str, catalog: Catalog) -> Iterator[Node]:
    vocabulary = catalog.vocabulary
    if not isinstance(node, Call) and not is_object(node):
        known = vocabulary.examples(scope, name)
        yield from [e for e in known if kind_of(node) in (kind_of(e), "NoneType")][:_EXAMPLES]
    match node:
        case Const(None) if vocabulary.kind(scope, name) in ("", "str"):
            yield Const(made_up.text(name))
        case Const(bool(value)):
            yield Const(not value)
        case Const(0):
            yield _NUMBER
        case Const(""):
            yield Const(made_up.text(name))
        case Const(str(text)) if text == made_up.text(name):
            yield from map(Const, UNTIDY if text.isalpha() else [made_up.text("name")])
        case Display("dict", ()):
            yield Display("dict", (_UNSORTED[0], Const("2"), _UNSORTED[1], Const("1")))
        case Display("dict", (Const(str()) as key, value)) if key != _UNSORTED[1]:
            yield Display("dict", (key, value, _UNSORTED[1], value))
        case Display(kind, ()):
            yield Display(kind, _UNSORTED)
        case Display("list" | "tuple" as kind, (Const(str()) as only,)):
            yield Display(kind, (only, _UNSORTED[1]))


def _stands_alone(node: Node) -> bool:
    return not any(map(is_object, walk(node)))
