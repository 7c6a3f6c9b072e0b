"""Walks a syntax tree without recursion, noting how Python uses each node and whose it is."""

import ast
import enum
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from typing import cast

from branchseed.recorder.nodes import Located

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_REPEATERS = (*_FUNCTIONS, ast.For, ast.AsyncFor, ast.While)
_BINDERS = (*_FUNCTIONS, ast.ClassDef, ast.alias, ast.ExceptHandler, ast.match_case, ast.Assert)
_WRITES = (ast.Store, ast.Del)
# Annotations can be kept as text, and patterns hold no conditions.
_SKIPPED_FIELDS = frozenset({"annotation", "returns", "type_params", "pattern", "ctx", "op", "ops"})
_TEST_FIELDS = frozenset({"test", "ifs", "guard"})


class Use(enum.Enum):
    VALUE = enum.auto()
    TEST = enum.auto()  # Only its truth is used, to jump.
    OPERAND = enum.auto()  # Of an `and` or `or` whose value is used.


class Function:
    def __init__(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, class_name: str
    ) -> None:
        given = node.args
        listed = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        self.node = node
        self.parameters = [_mangled(each.arg, class_name) for each in listed if each]
        """In order, with private names mangled."""
        self._class_name = class_name
        self._unchanged: tuple[str, ...] | None = None
        self.bound: set[str] = set()
        """Every name that it, or a function inside it, may assign or delete."""

    def unchanged(self) -> tuple[str, ...]:
        """The parameters that keep their arguments throughout a call, but for the receiver."""
        if self._unchanged is None:
            others = {"self", "cls", *(_mangled(name, self._class_name) for name in self.bound)}
            self._unchanged = tuple(name for name in self.parameters if name not in others)
        return self._unchanged


class Place:
    def __init__(
        self,
        node: ast.AST,
        parent: ast.AST,
        field: str = "",
        index: int | None = None,
        use: Use = Use.VALUE,
        function: Function | None = None,
        class_name: str = "",
        in_comprehension: bool = False,
        repeats: bool = False,
        up: "Place | None" = None,
    ) -> None:
        self.node, self.parent, self.up = node, parent, up
        self.field, self.index = field, index
        self.use = use
        self.function, self.class_name = function, class_name
        self.in_comprehension = in_comprehension
        self.repeats = repeats
        """It lies in a function or a loop."""

    def replace(self, node: ast.AST) -> None:
        if self.index is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.index] = node


def walk(
    tree: ast.Module,
    into_asserts: bool,
    names: Set[tuple[int, int]] = frozenset(),
    lines: Sequence[int] | None = None,
) -> list[Place]:
    """The nodes that can hold a tap, each after its parent. `names` are where others start.

    Given sorted `lines`, it passes over the expressions that are read and touch none of them.
    """
    places = [Place(tree, tree)]
    nonlocals: set[str] = set()
    for place in places:
        node = place.node
        if isinstance(node, ast.Nonlocal):
            nonlocals.update(node.names)
        elif place.function and isinstance(node, _BINDERS):
            place.function.bound.update(_names_bound(node))
        if into_asserts or not isinstance(node, ast.Assert):
            places.extend(_children(place, names, lines))
    if nonlocals:
        for function in {place.function for place in places if place.function}:
            function.bound |= nonlocals
    return places


def _names_bound(node: ast.AST) -> Iterator[str]:
    """Those that the walk does not meet as a Name."""
    inner = node.pattern if isinstance(node, ast.match_case) else node
    for each in ast.walk(inner) if isinstance(inner, ast.pattern | ast.Assert) else [inner]:
        if isinstance(each, ast.NamedExpr):
            yield each.target.id
        for field in ("name", "asname", "rest"):
            if isinstance(name := getattr(each, field, None), str):
                yield name.partition(".")[0]


def jump_position(place: Place) -> Located:
    """Where Python would say that it is while it asks for a condition's truth.

    Python 3.11 names the last comparison of the test so far, or else the test's owner. A gate is a
    comparison, so unless it has that position too, it shifts carets and line events.
    """
    node = cast("Located", place.node)
    if sys.version_info[:2] != (3, 11) or isinstance(node, ast.Compare | ast.BoolOp):
        return node
    while place.use is Use.TEST and place.up:
        earlier = place.parent.values[: place.index] if isinstance(place.parent, ast.BoolOp) else []
        while earlier:
            last = earlier.pop()
            if isinstance(last, ast.Compare):
                return last
            if isinstance(last, ast.BoolOp):
                earlier += last.values
            elif isinstance(last, ast.UnaryOp) and isinstance(last.op, ast.Not):
                earlier.append(last.operand)
        place = place.up
    if isinstance(place.node, ast.match_case):
        return place.node.pattern
    return cast(
        "Located", place.parent if isinstance(place.node, ast.comprehension) else place.node
    )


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


def _children(
    place: Place, names: Set[tuple[int, int]], lines: Sequence[int] | None
) -> Iterator[Place]:
    node = place.node
    # A global's value is noted only where it is compared or looked into.
    consults = isinstance(node, ast.Compare | ast.Subscript | ast.Attribute)
    repeats = place.repeats or isinstance(node, _REPEATERS)
    for field in node._fields:
        value = None if field in _SKIPPED_FIELDS else getattr(node, field, None)
        if not value or not isinstance(value, ast.AST | list):
            continue
        function, class_name = place.function, place.class_name
        in_comprehension = place.in_comprehension or isinstance(node, _COMPREHENSIONS)
        if field == "body" and isinstance(node, _FUNCTIONS):
            function, in_comprehension = Function(node, class_name), False
        elif field == "body" and isinstance(node, ast.ClassDef):
            function, class_name = None, node.name
        use = _use_of(field, place)
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if lines is not None and isinstance(child, ast.expr) and _is_apart(child, lines):
                continue
            if isinstance(child, ast.Name):
                if function and not isinstance(child.ctx, ast.Load):
                    function.bound.add(child.id)
                if (
                    use is Use.VALUE
                    and not consults
                    and (child.lineno, child.col_offset) not in names
                ):
                    continue
            elif not isinstance(child, ast.AST) or (
                use is Use.VALUE and isinstance(child, ast.Constant)
            ):
                continue
            yield Place(
                child,
                node,
                field,
                index,
                use,
                function,
                class_name,
                in_comprehension,
                repeats,
                place,
            )


def _is_apart(node: ast.expr, lines: Sequence[int]) -> bool:
    after = bisect_left(lines, node.lineno)
    is_touched = after < len(lines) and lines[after] <= (node.end_lineno or node.lineno)
    return not is_touched and not isinstance(getattr(node, "ctx", None), _WRITES)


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
