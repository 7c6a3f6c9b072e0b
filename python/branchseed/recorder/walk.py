"""Walks a syntax tree without recursion, noting how Python uses each node and whose it is."""

import ast
import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Annotations can be kept as text, and patterns hold no conditions.
_SKIPPED_FIELDS = frozenset({"annotation", "returns", "type_params", "pattern", "ctx", "op", "ops"})
_TEST_FIELDS = frozenset({"test", "ifs", "guard"})


class Use(enum.Enum):
    VALUE = enum.auto()
    TEST = enum.auto()  # Only its truth is used, to jump.
    OPERAND = enum.auto()  # Of an `and` or `or` whose value is used.


class Function(NamedTuple):
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    class_name: str

    def parameters(self) -> list[str]:
        """In order, with private names mangled."""
        given = self.node.args
        listed = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        return [_mangled(each.arg, self.class_name) for each in listed if each]


@dataclass(slots=True)
class Place:
    node: ast.AST
    parent: ast.AST
    field: str = ""
    index: int | None = None
    use: Use = Use.VALUE
    function: Function | None = None
    class_name: str = ""
    in_comprehension: bool = False

    def replace(self, node: ast.AST) -> None:
        if self.index is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.index] = node


def walk(tree: ast.Module, into_asserts: bool) -> list[Place]:
    """The nodes that can hold a tap, each after its parent."""
    places = [Place(tree, tree)]
    for place in places:
        if into_asserts or not isinstance(place.node, ast.Assert):
            places.extend(_children(place))
    return places


def exits_of(body: list[ast.stmt]) -> list[tuple[list[ast.stmt], ast.stmt]]:
    """Each `return`, `break` and `continue` that leaves the body, with the block that holds it."""
    exits = []
    pending = [(body, False)]
    while pending:
        block, in_loop = pending.pop()
        for statement in block:
            jumps = isinstance(statement, ast.Break | ast.Continue) and not in_loop
            if jumps or isinstance(statement, ast.Return):
                exits.append((block, statement))
            elif not isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
                loops = isinstance(statement, ast.For | ast.AsyncFor | ast.While)
                pending.append((getattr(statement, "body", []), in_loop or loops))
                pending += [
                    (getattr(statement, name, []), in_loop) for name in ("orelse", "finalbody")
                ]
                arms = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
                pending += [(arm.body, in_loop) for arm in arms]
    return exits


def _children(place: Place) -> Iterator[Place]:
    node = place.node
    # A global's value is noted only where it is compared or looked into.
    consults = isinstance(node, ast.Compare | ast.Subscript | ast.Attribute)
    untapped = (ast.Constant,) if consults else (ast.Constant, ast.Name)
    for field, value in ast.iter_fields(node):
        if field in _SKIPPED_FIELDS or not isinstance(value, ast.AST | list):
            continue
        function, class_name = place.function, place.class_name
        in_comprehension = place.in_comprehension or isinstance(node, _COMPREHENSIONS)
        if field == "body" and isinstance(node, _FUNCTIONS):
            function, in_comprehension = Function(node, class_name), False
        elif field == "body" and isinstance(node, ast.ClassDef):
            function, class_name = None, node.name
        use = _use_of(field, place)
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            is_plain = use is Use.VALUE and isinstance(child, untapped)
            if isinstance(child, ast.AST) and not is_plain:
                yield Place(child, node, field, index, use, function, class_name, in_comprehension)


def _use_of(field: str, parent: Place) -> Use:
    """Follows CPython's compiler, which decides how often a value's truth is asked for."""
    node = parent.node
    if field in _TEST_FIELDS:
        return Use.TEST
    if isinstance(node, ast.BoolOp):
        return Use.TEST if parent.use is Use.TEST else Use.OPERAND
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return parent.use
    if isinstance(node, ast.IfExp) and parent.use is Use.TEST:
        return Use.TEST
    return Use.VALUE


def _mangled(name: str, class_name: str) -> str:
    stem = class_name.lstrip("_")
    is_private = name.startswith("__") and not name.endswith("__")
    return f"_{stem}{name}" if stem and is_private else name
