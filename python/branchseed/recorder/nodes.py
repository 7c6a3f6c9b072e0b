"""Makes the syntax that calls taps, placed so that a line tracer sees nothing new."""

import ast
from typing import TypeVar

_Node = TypeVar("_Node", bound=ast.AST)
Located = ast.expr | ast.stmt | ast.pattern | ast.ExceptHandler

# Code without a line, as the compiler's own is, gives a line tracer no event.
NOWHERE = ast.Pass(lineno=-1, col_offset=-1, end_lineno=-1, end_col_offset=-1)

LOAD = ast.Load()

Name = complex
"""Stands for a tap or a gate in a tree. The compiler can fold neither its subscript nor its `~`."""

# The part of a node that Python evaluates first.
_FIRST_PARTS: dict[type, str] = {
    **dict.fromkeys((ast.Assign, ast.AnnAssign, ast.Return, ast.Expr, ast.NamedExpr), "value"),
    **dict.fromkeys((ast.Attribute, ast.Subscript, ast.Await, ast.Yield, ast.YieldFrom), "value"),
    **dict.fromkeys((ast.If, ast.While, ast.Assert, ast.IfExp), "test"),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), "decorator_list"),
    **dict.fromkeys((ast.For, ast.AsyncFor), "iter"),
    **dict.fromkeys((ast.BinOp, ast.Compare), "left"),
    **dict.fromkeys((ast.Tuple, ast.List), "elts"),
    ast.BoolOp: "values",
    ast.Call: "func",
    ast.Match: "subject",
    ast.Raise: "exc",
    ast.UnaryOp: "operand",
}


def extent(node: Located) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def start_of(node: Located) -> Located:
    """The part of a statement on whose line a tracer first stops."""
    while field := _FIRST_PARTS.get(type(node)):
        part = getattr(node, field)
        if isinstance(part, list):
            # Python folds a display of constants into one, on the display's line.
            part = part[0] if part and not isinstance(part[0], ast.Constant) else None
        if part is None:
            break
        node = part
    return node


def at(where: Located, node: _Node) -> _Node:
    """Places a new node at the start of an old one, and so on one line."""
    fields = node.__dict__
    fields["lineno"] = fields["end_lineno"] = where.lineno
    fields["col_offset"] = fields["end_col_offset"] = where.col_offset
    return node


def over(where: Located, node: _Node) -> _Node:
    """Gives a new node an old one's whole extent, which tracebacks underline."""
    fields = node.__dict__
    fields["lineno"], fields["end_lineno"] = where.lineno, where.end_lineno
    fields["col_offset"], fields["end_col_offset"] = where.col_offset, where.end_col_offset
    return node


def copy(node: _Node) -> _Node:
    """It shares the node's parts."""
    return type(node)(**node.__dict__)


def call(tap: Name, method: str, where: Located, *arguments: ast.expr | str) -> ast.expr:
    """An argument that is a string is a variable's name."""
    callee = at(where, ast.Attribute(at(where, ast.Constant(tap)), method, LOAD))
    values = [at(where, ast.Name(a, LOAD)) if isinstance(a, str) else a for a in arguments]
    return at(where, ast.Call(callee, values, []))


def through(tap: Name, value: ast.expr) -> ast.expr:
    """No binary operator would do, since the value can be NotImplemented."""
    return over(value, ast.Subscript(at(value, ast.Constant(tap)), value, LOAD))


def either(*values: ast.expr) -> ast.expr:
    return over(values[0], ast.BoolOp(ast.Or(), list(values)))


def both(*values: ast.expr) -> ast.expr:
    return over(values[0], ast.BoolOp(ast.And(), list(values)))


def statement(value: ast.expr) -> ast.stmt:
    return at(value, ast.Expr(value))
