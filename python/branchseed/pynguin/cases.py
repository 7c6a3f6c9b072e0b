"""Turns a seed into a test case of Pynguin's, with a variable for each value that it can mutate.

Pynguin's own reader of tests would keep each call as one statement, which its search cannot vary,
and would drop a statement that names anything private.
"""

import ast
import builtins
from collections.abc import Sequence
from typing import Any

from pynguin.testcase.literalgen import LITERAL_TYPES
from pynguin.testcase.testcase import TestCase

from branchseed.explore.parsing import bound_names
from branchseed.pynguin.consuming import consumer_of, consuming, statement
from branchseed.pynguin.relay import UNKNOWN, member, peek
from branchseed.pynguin.subject import Subject
from branchseed.results import Seed

_LONGEST_MUTABLE = 200  # Characters. Local search spends executions on each character of a text.
_DISPLAYS = {ast.List: list, ast.Tuple: tuple, ast.Set: set, ast.Dict: dict}


class ForbiddenError(ValueError):
    """The seed calls what Pynguin has been told to leave alone."""


def build(seed: Seed, subject: Subject) -> TestCase:
    """Raises ValueError or SyntaxError for a seed that cannot be one of Pynguin's tests."""
    builder = _Builder(subject, seed.imports)
    for step in ast.parse("\n".join((*seed.setup, seed.call))).body:
        builder.add(step)
    consumer = consumer_of(builder.callee)
    return consuming(builder.test, consumer) if consumer else builder.test


class _Builder:
    def __init__(self, subject: Subject, imports: Sequence[str]) -> None:
        self.test = TestCase()
        self.callee: object = UNKNOWN  # Of the last statement.
        self._subject = subject
        self._variables: dict[str, str] = {}  # The test's name for each of the seed's own.
        self._types: dict[str, type | None] = {}
        for line in imports:
            self.test.add_statement(statement(line))
            self._variables |= {name: name for name in bound_names(line)}

    def add(self, step: ast.stmt) -> None:
        self.callee = UNKNOWN
        match step:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self._variables[name] = self._variable(value).id
            case ast.Assign(targets=[ast.Attribute() as target], value=value):
                self._check(target.attr)
                step.value = self._variable(value)
                target.value = self._variable(target.value)
                self.test.add_statement(statement(ast.unparse(step)))
            case ast.Expr(value=value):
                self._variable(value)
            case _:
                self.test.add_statement(statement(ast.unparse(self._qualified(step))))

    def _variable(self, node: ast.expr) -> ast.Name:
        """Adds the statements that compute the value, in the order that Python would."""
        if isinstance(node, ast.Name) and self._variables.get(node.id) in self._types:
            return ast.Name(self._variables[node.id])
        kind: type | None = None
        callee = UNKNOWN
        if (literal := _literal(node)) is not UNKNOWN:
            mutable = type(literal) in LITERAL_TYPES and len(ast.unparse(node)) <= _LONGEST_MUTABLE
            kind = type(literal) if mutable else None
        elif isinstance(node, ast.Call):
            node.func, callee = self._member(node.func)
            node.args = [self._argument(each) for each in node.args]
            for keyword in node.keywords:
                keyword.value = self._variable(keyword.value)
            kind = self._subject.result_of(callee)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            node.elts = [self._argument(each) for each in node.elts]
            kind = _DISPLAYS[type(node)]
        elif isinstance(node, ast.Attribute) and not self._is_global(node):
            node = self._member(node)[0]
        else:
            node = self._qualified(node)
        name = self.test.next_var_name()
        accessible = self._subject.accessible(callee)
        text = f"{name} = {ast.unparse(node)}"
        self.test.add_statement(statement(text, name, bound_type=kind, accessible=accessible))
        self._types[name], self.callee = kind, callee
        return ast.Name(name)

    def _argument(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Starred):
            return ast.Starred(self._variable(node.value))
        return self._variable(node)

    def _member(self, node: ast.expr) -> tuple[ast.expr, Any]:
        """What is called or read, and the object that it stands for, as far as that is known."""
        if self._is_global(node):
            found = peek(node, {}, self._subject.namespace)
            if isinstance(node, ast.Name | ast.Attribute) and not self._is_imported(node):
                self._check(node.id if isinstance(node, ast.Name) else node.attr, found)
            return self._qualified(node), found
        if not isinstance(node, ast.Attribute):
            return self._variable(node), UNKNOWN
        receiver = self._variable(node.value)
        owner = self._types[receiver.id]
        found = member(owner, node.attr) if owner else UNKNOWN
        self._check(node.attr, found)
        return ast.Attribute(receiver, node.attr), found

    def _check(self, name: str, found: object = UNKNOWN) -> None:
        if not self._subject.may_use(name, found):
            raise ForbiddenError(name)

    def _is_global(self, node: ast.expr) -> bool:
        root = _root(node)
        return bool(root) and self._variables.get(root) not in self._types

    def _is_imported(self, node: ast.expr) -> bool:
        return _root(node) in self._variables

    def _qualified(self, node: Any) -> Any:
        """With the module's names reached through its alias, as a mutant's must be."""
        for inner in ast.walk(node):
            if isinstance(inner, ast.Call) and isinstance(inner.func, ast.Attribute):
                self._check(inner.func.attr)
            elif isinstance(inner, ast.Call) and isinstance(inner.func, ast.Name):
                self._check(inner.func.id, peek(inner.func, {}, self._subject.namespace))
        own = {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)}
        for inner in ast.walk(node):
            if not isinstance(inner, ast.Name) or inner.id in own:
                continue
            if inner.id in self._variables:
                inner.id = self._variables[inner.id]
            elif inner.id in self._subject.namespace:
                inner.id = f"{self._subject.alias}.{inner.id}"  # `unparse` writes it as it is.
            elif isinstance(inner.ctx, ast.Load) and not hasattr(builtins, inner.id):
                raise ValueError(f"The module has no {inner.id}.")
        return node


def _root(node: ast.expr) -> str:
    """The first name of a dotted one, else ""."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return UNKNOWN
