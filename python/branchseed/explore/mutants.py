"""Small faults in the module's functions, by which tests and assertions show what they notice."""

import ast
import copy
import types
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The nearest operators: a test that tells these apart tells most others too.
_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.NotEq),
    ast.Gt: (ast.GtE, ast.NotEq),
    ast.LtE: (ast.Lt, ast.Eq),
    ast.GtE: (ast.Gt, ast.Eq),
    ast.Eq: (ast.LtE, ast.GtE),
    ast.NotEq: (ast.Lt, ast.Gt),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.FloorDiv,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.Sub,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True, slots=True)
class Mutant:
    lines: range
    """Of the expression that it changes."""
    start: int
    """The first line of its statement."""
    is_negation: bool
    holders: tuple[ast.ClassDef | _Function, ...]
    """The classes around its outermost function, and that function."""
    node: ast.AST
    field: str
    value: Any


class Mutants:
    """Two of these for one file number their mutants alike. Negated conditions come first."""

    def __init__(self, file: str) -> None:
        self._file = file
        body = ast.parse(Path(file).read_bytes()).body
        self._futures = [e for e in body if getattr(e, "module", None) == "__future__"]
        self.all = sorted(_within(body, ()), key=lambda each: not each.is_negation)

    def code(self, number: int) -> types.CodeType:
        """Of its outermost function."""
        mutant = self.all[number]
        *classes, statement = mutant.holders
        for each in map(copy.copy, reversed(classes)):
            each.body, statement = [statement], each
        before = getattr(mutant.node, mutant.field)
        setattr(mutant.node, mutant.field, mutant.value)
        try:
            tree = ast.Module([*self._futures, statement], [])
            code = compile(tree, self._file, "exec", dont_inherit=True)
        finally:
            setattr(mutant.node, mutant.field, before)
        return next(each for each in _codes(code) if each.co_name == mutant.holders[-1].name)


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield from (each, *_codes(each))


def _within(body: list[ast.stmt], classes: tuple[ast.ClassDef, ...]) -> Iterator[Mutant]:
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            yield from _within(statement.body, (*classes, statement))
        elif isinstance(statement, _Function):
            holders = *classes, statement
            for start, node in (part for each in statement.body for part in _walk(each)):
                for place, field, value in _changes(node):
                    lines = range(place.lineno, (place.end_lineno or place.lineno) + 1)
                    yield Mutant(lines, start, field == "test", holders, node, field, value)


def _walk(statement: ast.stmt) -> list[tuple[int, ast.AST]]:
    """Each node with the first line of its innermost statement."""
    found: list[tuple[int, ast.AST]] = [(statement.lineno, statement)]
    for start, node in found:
        parts = ast.iter_child_nodes(node)
        found += [(each.lineno if isinstance(each, ast.stmt) else start, each) for each in parts]
    return found


def _changes(node: ast.AST) -> Iterator[tuple[ast.expr, str, object]]:
    """A loop's condition is not negated, as that would mostly hang."""
    match node:
        case ast.If(test) | ast.IfExp(test):
            yield test, "test", ast.copy_location(ast.UnaryOp(ast.Not(), test), test)
        case ast.Compare(_, [sign]):
            yield from ((node, "ops", [each()]) for each in _SWAPS.get(type(sign), ()))
        case ast.BinOp(ast.Constant(str())):
            pass
        case ast.BinOp(op=operator) | ast.BoolOp(operator):
            yield from ((node, "op", each()) for each in _SWAPS.get(type(operator), ()))
