"""Writes the statements of one of Pynguin's tests in the form of the engine's `starts`."""

import ast
import copy
import re

_LONGEST = 4_000  # Characters. Putting variables in place can double a text at every statement.
_VARIABLE = re.compile(r"var_\d+")


def starts_of(code: str, alias: str) -> list[str]:
    """For each statement, its call with the variables put in place, after its receiver's history.

    A statement that cannot be written so gives "".
    """
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError):
        return []  # Pynguin compiles a statement only when its turn comes.
    values: dict[str, str] = {}
    histories: dict[str, list[str]] = {}
    starts = []
    for statement in statements:
        name, action = _parts(statement)
        receiver = _receiver(action)
        try:
            text = _Inliner(values, alias).text(action)
            start = text
            if receiver in values:
                step = _Inliner(values | {receiver: "subject"}, alias).text(action)
                history = histories.setdefault(receiver, [f"subject = {values[receiver]}"])
                history.append(step)
                start = "\n".join(history)
            if name:
                values[name] = text
        except (_UnwritableError, RecursionError):
            start = ""
        starts.append(start if len(start) <= _LONGEST else "")
    return starts


class _UnwritableError(Exception):
    pass


def _parts(statement: ast.stmt) -> tuple[str, ast.AST]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, value
        case ast.Expr(value=value):
            return "", value
    return "", statement


def _receiver(action: ast.AST) -> str:
    match action:
        case (
            ast.Call(func=ast.Attribute(value=ast.Name(id=name)))
            | ast.Attribute(value=ast.Name(id=name))
            | ast.Assign(targets=[ast.Attribute(value=ast.Name(id=name))])
        ):
            return name
    return ""


class _Inliner(ast.NodeTransformer):
    def __init__(self, values: dict[str, str], alias: str) -> None:
        self._values = values
        self._alias = alias

    def text(self, node: ast.AST) -> str:
        text = ast.unparse(self.visit(copy.deepcopy(node)))
        if len(text) > _LONGEST:
            raise _UnwritableError
        return text

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id == self._alias:
            return ast.Name(node.attr)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._values:
            return ast.Name(self._values[node.id])  # `unparse` writes a name as it is.
        if _VARIABLE.fullmatch(node.id):
            raise _UnwritableError
        return node
