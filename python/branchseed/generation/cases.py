"""Test cases as small immutable trees, and their source text.

This is the engine's case, from solver/script.h, in the form that generators edit: the objects to
build, and then the steps, of which the last is the call. Its source is valid in the namespace of
the module under test.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Const:
    """None, a boolean, a number, text or bytes."""

    value: object


@dataclass(frozen=True, slots=True)
class Code:
    """Source that mutation does not look into: a name, a lambda."""

    text: str
    needs: tuple[str, ...] = ()
    """Imports and definitions that must run first."""
    kind: str = "other"
    is_object: bool = False
    """Whether it stands for one of the case's objects, and not for a name of the module."""


@dataclass(frozen=True, slots=True)
class Display:
    """A list, tuple, set or dict. A dict's items are its keys and values in turn."""

    kind: str
    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Argument:
    parameter: str
    """Its name, "*" for one of `*args`, "**" for a mapping to unpack, or empty if unknown."""
    value: Node
    keyword: bool = False


@dataclass(frozen=True, slots=True)
class Call:
    """`name(...)` or `receiver.name(...)`; with `form`, reading or setting that attribute."""

    name: str
    arguments: tuple[Argument, ...] = ()
    receiver: Node | None = None
    form: str = "call"
    """Or "get", or "set" with one argument."""
    action: str = ""
    """Its key in the catalog, if it has one."""
    kind: str = "other"
    """What it gives, as far as that is known."""
    needs: tuple[str, ...] = ()


Node = Const | Code | Display | Call
_WITH_NEEDS = Code, Call
_VALUE = operator.attrgetter("value")


@functools.cache
def object_at(index: int) -> Code:
    """Stands for one of a case's objects."""
    return Code(f"subject_{index + 1}" if index else "subject", is_object=True)


SUBJECT = object_at(0)


MOCK = "from unittest import mock"


SCRIPTED = ("return_value", "side_effect")
PROGRAM = Code("'program'")
"""The first of `sys.argv`."""
ABSENT = Code("absent")
"""As the value of a mock's attribute: reading that raises."""


def mock_of(fields: Iterable[tuple[str, Node]], cls: str = "Mock") -> Call:
    """Its fields are its attributes, or else `spec`, `return_value` and `side_effect`."""
    arguments = tuple(Argument(name, value, keyword=True) for name, value in fields)
    return Call(f"mock.{cls}", arguments, kind="mock", needs=(MOCK,))


@dataclass(frozen=True, slots=True)
class Arranged:
    """Something outside a case's arguments. It ends with the test."""

    kind: str
    """One of "variable", "moment", "patch", and for a path "file", "folder" or "nothing".

    Or "thrown", for an exception inside the context manager that the last step gives.
    """
    name: str = ""
    """A path is absolute, from the current folder, or after "~/" from the home folder."""
    value: Node = Const("")
    creates: bool = False
    """Whether it patches a name that is not there, such as that of an optional library."""


@dataclass(frozen=True, slots=True)
class Case:
    objects: tuple[Node, ...]
    """Each may use those before it."""
    steps: tuple[Node, ...]
    surroundings: tuple[Arranged, ...] = ()

    @property
    def subject(self) -> Node | None:
        return self.objects[0] if self.objects else None

    @property
    def statements(self) -> tuple[Node, ...]:
        return self.objects + self.steps

    @property
    def action(self) -> str:
        """The catalog's key for its last step, if that has one."""
        last = self.steps[-1]
        return last.action if isinstance(last, Call) else ""

    def with_last(self, node: Node) -> Case:
        return replace(self, steps=(*self.steps[:-1], node))

    def resolved(self, node: Node) -> Node:
        """What builds it, if it stands for one of the objects, and else itself."""
        return next((made for i, made in enumerate(self.objects) if object_at(i) == node), node)

    def with_statement(self, index: int, node: Node) -> Case:
        changed = (*self.statements[:index], node, *self.statements[index + 1 :])
        return Case(changed[: len(self.objects)], changed[len(self.objects) :], self.surroundings)

    def swapped(self, old: Node, new: Node) -> Case:
        """With `new` wherever it has `old`."""
        return mapped(self, lambda node: new if node == old else node)

    def up_to(self, index: int) -> Case:
        """Without the statements after that one."""
        kept = self.statements[: index + 1]
        count = min(len(self.objects), index)
        return Case(kept[:count], kept[count:], self.surroundings)

    def nodes(self) -> Iterator[Node]:
        return walk(*(each.value for each in self.surroundings), *self.statements)

    def with_arranged(self, index: int, value: Node | None) -> Case:
        """With another value for one of its surroundings, or without that one."""
        around = list(self.surroundings)
        around[index : index + 1] = [] if value is None else [replace(around[index], value=value)]
        return replace(self, surroundings=tuple(around))

    def is_whole(self) -> bool:
        """Whether it builds each object before it uses it."""
        names = [object_at(index) for index in range(len(self.objects))]
        return all(
            part in names[:index]
            for index, statement in enumerate(self.statements)
            for part in walk(statement)
            if is_object(part)
        )

    def inlined(self, index: int) -> Case:
        """With that object built wherever it is used."""
        later = self.statements[index + 1 :]
        later = tuple(substituted(each, object_at(index), self.objects[index]) for each in later)
        for number in range(index + 1, len(self.objects)):
            later = tuple(substituted(x, object_at(number), object_at(number - 1)) for x in later)
        kept = self.objects[:index] + later
        return Case(kept[: len(self.objects) - 1], kept[len(self.objects) - 1 :], self.surroundings)

    def hoisted(self, index: int, place: int) -> Case:
        """With that child of that object as an object of its own, just before it."""
        later = self.statements[index:]
        for number in reversed(range(index, len(self.objects))):
            later = tuple(substituted(x, object_at(number), object_at(number + 1)) for x in later)
        part, whole = children(later[0])[place], with_child(later[0], place, object_at(index))
        kept = (*self.objects[:index], part, whole, *later[1:])
        return Case(kept[: len(self.objects) + 1], kept[len(self.objects) + 1 :], self.surroundings)


def needs_of(nodes: Iterable[Node]) -> tuple[str, ...]:
    parts = (part for part in walk(*nodes) if isinstance(part, _WITH_NEEDS))
    return tuple(dict.fromkeys(need for part in parts for need in part.needs))


def as_code(node: Node) -> Code:
    return Code(source(node), needs_of([node]))


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Display):
        return node.items
    if isinstance(node, Call):
        values = tuple(map(_VALUE, node.arguments))
        return values if node.receiver is None else (*values, node.receiver)
    return ()


def with_child(node: Node, index: int, child: Node) -> Node:
    """`index` counts as children() does."""
    if isinstance(node, Display):
        return Display(node.kind, (*node.items[:index], child, *node.items[index + 1 :]))
    assert isinstance(node, Call)
    if index == len(node.arguments):
        return replace(node, receiver=child)
    arguments = list(node.arguments)
    arguments[index] = replace(arguments[index], value=child)
    return replace(node, arguments=tuple(arguments))


def substituted(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    for index, child in enumerate(children(node)):
        if (changed := substituted(child, old, new)) is not child:
            node = with_child(node, index, changed)
    return node


def mapped(case: Case, change: Callable[[Node], Node]) -> Case:
    """With each node changed, the innermost first."""

    def changed(node: Node) -> Node:
        for index, child in enumerate(children(node)):
            node = node if (new := changed(child)) is child else with_child(node, index, new)
        return change(node)

    around = tuple(replace(each, value=changed(each.value)) for each in case.surroundings)
    return Case(tuple(map(changed, case.objects)), tuple(map(changed, case.steps)), around)


def with_only(case: Case, old: Node, new: Node) -> Case:
    """With that very node replaced, and not its equals."""
    return mapped(case, lambda node: new if node is old else node)


def is_object(node: Node) -> bool:
    return isinstance(node, Code) and node.is_object


def walk(*nodes: Node) -> Iterator[Node]:
    """Each before its children."""
    pending = [*reversed(nodes)]
    while pending:
        yield (node := pending.pop())
        if type(node) is not Const:
            pending += reversed(children(node))


def kind_of(node: Node) -> str:
    """A built-in type's name, "callable" and the like, or a class's key."""
    return type(node.value).__name__ if isinstance(node, Const) else node.kind


def literal(value: object) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, complex) and not math.isfinite(abs(value.real) + abs(value.imag)):
        return f"complex('{value}')"
    if isinstance(value, int) and value.bit_length() > 256:
        return hex(value)  # Python limits the length of decimal integers.
    return repr(value)


def source(node: Node) -> str:
    if isinstance(node, Const):
        return literal(node.value)
    if isinstance(node, Code):
        return node.text
    if isinstance(node, Display):
        items = [source(item) for item in node.items]
        is_plain_set = node.kind == "set" and all(isinstance(e, Const) for e in node.items)
        return display_source(node.kind, list(dict.fromkeys(items)) if is_plain_set else items)
    target = node.name if node.receiver is None else f"{source(node.receiver)}.{node.name}"
    if node.name == "__call__" and node.receiver is not None and node.form == "call":
        target = source(node.receiver)
    if node.form == "get":
        return target
    if node.form == "set":
        return f"{target} = {source(node.arguments[0].value)}"
    arguments = (
        f"{argument.parameter}={source(argument.value)}"
        if argument.keyword
        else ("**" if argument.parameter == "**" else "") + source(argument.value)
        for argument in node.arguments
    )
    return f"{target}({', '.join(arguments)})"


def display_source(kind: str, items: list[str]) -> str:
    if kind == "dict":
        items = [f"{key}: {value}" for key, value in zip(items[::2], items[1::2], strict=True)]
    inner = ", ".join(items)
    if kind == "list":
        return f"[{inner}]"
    if kind == "tuple":
        return f"({inner},)" if len(items) == 1 else f"({inner})"
    return "set()" if kind == "set" and not items else f"{{{inner}}}"
