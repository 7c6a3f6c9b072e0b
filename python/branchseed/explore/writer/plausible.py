"""Variants of a test with the values that a person would have chosen."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog
from branchseed.generation.cases import (
    SCRIPTED,
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    mapped,
    with_child,
)
from branchseed.generation.scripts import singular

_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)
_ORDINARY = re.compile(r"[A-Za-z]?[a-z]{2,}([ _.-][a-z]{2,})*")
_YEAR = 2025
_ROUND = (1, 2, 10, 100)


def plainer_cases(case: Case, catalog: Catalog, kept: Container[object]) -> Iterator[Case]:
    """Each differs in one value. Those in `kept` are the source's own, or at one of its edges."""
    for each in case.surroundings:
        usual = made_up.text(each.kind)
        is_free = all(other.name != usual for other in case.surroundings)
        if each.kind in ("file", "folder") and each.name not in kept and is_free:
            yield _renamed(case, each.name, usual)
    for index, statement in enumerate(case.statements):
        for node in _plainer(statement, "", False, catalog, kept):
            yield case.with_statement(index, node)
    for index, each in enumerate(case.surroundings):
        name = each.name.rpartition(".")[2] if each.kind != "file" else "text"
        for node in (
            _plainer(each.value, name, True, catalog, kept) if each.kind != "moment" else ()
        ):
            yield case.with_arranged(index, node)


def _renamed(case: Case, old: str, new: str) -> Case:
    """A path changes where it is made and where it is passed at once."""
    around = tuple(replace(e, name=new) if e.name == old else e for e in case.surroundings)
    changed = replace(case, surroundings=around)
    return mapped(changed, lambda node: Const(new) if node == Const(old) else node)


def _plainer(
    node: Node, name: str, is_typed: bool, catalog: Catalog, kept: Container[object]
) -> Iterator[Node]:
    if isinstance(node, Const):
        if not is_typed and singular(name) != name and node.value in (None, True, 0):
            yield Display("list", (Const(made_up.text(singular(name))),))
        yield from map(Const, _values(node.value, name, is_typed, kept))
    action = catalog.actions.get(node.action) if isinstance(node, Call) else None
    if isinstance(node, Call) and node.name.rpartition(".")[2] in ("date", "datetime"):
        if node.arguments[:1] and node.arguments[0].value != Const(_YEAR):
            yield with_child(node, 0, Const(_YEAR))
        return
    for index, child in enumerate(children(node)):
        inner, is_fixed = singular(name), is_typed
        if isinstance(node, Call) and index < len(node.arguments):
            given = node.arguments[index].parameter
            parameter = action.parameter(given) if action else None
            inner = name if given in SCRIPTED or given in ("", "text") else given
            is_fixed = parameter is None or parameter.annotated or parameter.hint.kind != "any"
        elif isinstance(node, Display) and node.kind == "dict":
            key = node.items[index - index % 2]
            is_named = index % 2 and isinstance(key, Const) and isinstance(key.value, str)
            inner = str(key.value) if is_named else "key" if index % 2 == 0 else "value"  # type: ignore[union-attr]
        for plainer in _plainer(child, inner, is_fixed, catalog, kept):
            yield with_child(node, index, plainer)


def _values(value: object, name: str, is_typed: bool, kept: Container[object]) -> Iterator[object]:
    """Each is plainer than the one that it replaces, so that trying them comes to an end."""
    usual = made_up.example(name)
    if isinstance(value, bool) or value == usual:
        return
    if not is_typed and usual is not None and type(usual) is not type(value):
        yield usual
    if isinstance(value, int | float) and value not in kept and value not in (0, -1, *_ROUND):
        yield from (type(value)(each) for each in (*_ROUND, -1))
    if isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode("latin-1")
        for plainer in _texts(text, made_up.text(name), kept):
            yield plainer if isinstance(value, str) else plainer.encode("latin-1", "replace")


def _texts(text: str, usual: str, kept: Container[object]) -> Iterator[str]:
    if text == usual:
        return
    yield usual
    is_data = text.startswith(("{", "[")) and text.endswith(("}", "]"))
    pieces = _PIECE.findall(text) if text not in kept and not is_data else []
    for index in reversed(range(len(pieces) if 1 < len(pieces) <= 16 else 0)):
        is_odd = not pieces[index].isalnum() or not pieces[index].isascii()
        if is_odd or (pieces[index] not in kept and not _ORDINARY.fullmatch(pieces[index])):
            yield "".join(pieces[:index] + pieces[index + 1 :])
