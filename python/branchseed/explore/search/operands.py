"""Gives a value to what a condition reads: an attribute or an entry of one of the call's inputs."""

import ast
import contextlib
import functools
from collections.abc import Iterator
from dataclasses import replace

from branchseed.generation.cases import (
    Argument,
    Call,
    Case,
    Const,
    Display,
    Node,
    is_object,
    object_at,
    substituted,
)

Way = tuple[str | Const, ...]
"""A name, and then attributes and keys."""


@functools.lru_cache(maxsize=1024)
def ways_in(condition: str) -> tuple[Way, ...]:
    """For `self.rules.paused and row["n"]`, the ways to `rules`, to `paused` and to the entry."""
    tree = ast.parse("")
    for text in (f"({condition})", condition, f"{condition} pass"):  # It may be a statement's line.
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            tree = ast.parse(text)
            break
    callees = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    ways = (_way(node) for node in ast.walk(tree) if node not in callees)
    return tuple(dict.fromkeys(way for way in ways if len(way) > 1))


def _way(node: ast.AST) -> Way:
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(owner, name) if (way := _way(owner)) and not name.startswith("__"):
            return (*way, name)
        case ast.Subscript(owner, ast.Constant(str(key))) | ast.Call(
            ast.Attribute(owner, "get"), [ast.Constant(str(key)), *_]
        ) if way := _way(owner):
            return (*way, Const(key))
    return ()


def roots(case: Case, name: str) -> Iterator[Node]:
    """What the last call passes under that name."""
    last = case.steps[-1]
    if isinstance(last, Call):
        if name == "self" and last.receiver:
            yield last.receiver
        yield from (each.value for each in last.arguments if each.parameter == name)


def assigned(case: Case, root: Node, way: Way, value: Node) -> Case | None:
    """`way` leads on from the root. An input gets a name if the assignment needs one."""
    last = case.steps[-1]
    if changed := _within(root, way, value):
        return case.with_last(substituted(last, root, changed))
    if not is_object(root) and not isinstance(root, Call):
        return None
    objects = case.objects
    if not is_object(root):
        objects, root, last = (
            (*objects, root),
            object_at(len(objects)),
            substituted(last, root, object_at(len(objects))),
        )
    for part in way[:-1]:
        root = (
            Call("__getitem__", (Argument("", part),), root)
            if isinstance(part, Const)
            else Call(part, (), root, "get")
        )
    if isinstance(way[-1], Const):
        step = Call("__setitem__", (Argument("", way[-1]), Argument("", value)), root)
    else:
        step = Call(way[-1], (Argument(way[-1], value),), root, "set")
    return Case(objects, (*case.steps[:-1], step, last), case.surroundings)


def _within(node: Node, way: Way, value: Node) -> Node | None:
    """A dict or a namespace is simply spelt with the value."""
    first = way[0]
    if isinstance(first, Const) and isinstance(node, Display) and node.kind == "dict":
        entries = dict(zip(node.items[::2], node.items[1::2], strict=True))
        inner = _within(entries.get(first, Const(None)), way[1:], value) if way[1:] else value
        pairs = (entries | {first: inner}).items() if inner else ()
        return Display("dict", tuple(part for pair in pairs for part in pair)) if inner else None
    if isinstance(first, str) and isinstance(node, Call) and node.kind == "namespace":
        fields = {each.parameter: each.value for each in node.arguments}
        inner = _within(fields.get(first, Const(None)), way[1:], value) if way[1:] else value
        named = (fields | {first: inner}).items() if inner else ()
        arguments = tuple(Argument(name, each, keyword=True) for name, each in named)
        return replace(node, arguments=arguments) if inner else None
    return None
