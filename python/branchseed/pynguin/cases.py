"""Turns a seed into a test case of Pynguin's, with a variable for each value that it can mutate.

Pynguin's own reader of tests would keep each call as one statement, which its search cannot vary,
and would drop a statement that names anything private.
"""

import ast
import builtins
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pynguin.testcase.literalgen import LITERAL_TYPES
from pynguin.testcase.testcase import TestCase

from branchseed.generation.cases import (
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    kind_of,
    needs_of,
    object_at,
    source,
    walk,
)
from branchseed.generation.names import bound_names
from branchseed.pynguin.consuming import consumer_of, consuming, statement
from branchseed.pynguin.relay import UNKNOWN, member, peek
from branchseed.pynguin.subject import Subject

_LONGEST_MUTABLE = 200  # Characters. Local search spends executions on each character of a text.
_DISPLAYS = {"list": list, "tuple": tuple, "set": set, "dict": dict}


class ForbiddenError(ValueError):
    """The seed calls what Pynguin has been told to leave alone."""


def build(case: Case, subject: Subject) -> TestCase:
    """Raises ValueError or SyntaxError for a case that cannot be one of Pynguin's tests."""
    builder = _Builder(subject, needs_of(case.statements))
    for index, node in enumerate(case.objects):
        builder.objects[object_at(index)] = builder.variable(node)
    for step in case.steps:
        builder.add(step)
    consumer = consumer_of(builder.callee)
    return consuming(builder.test, consumer) if consumer else builder.test


class _Builder:
    def __init__(self, subject: Subject, imports: Sequence[str]) -> None:
        self.test = TestCase()
        self.callee: object = UNKNOWN  # Of the last statement.
        self.objects: dict[Node, Code] = {}  # The test's variable for each of the case's own.
        self._subject = subject
        self._imported = {name for line in imports for name in bound_names(line)}
        self._types: dict[Node, type | None] = {}
        for line in imports:
            self.test.add_statement(statement(line))

    def add(self, step: Node) -> None:
        if not isinstance(step, Call) or step.form != "set":
            self.variable(step)
            return
        self._check(step.name)
        self.test.add_statement(statement(source(self._with_variables(step))))
        self.callee = UNKNOWN

    def variable(self, node: Node) -> Code:
        """Adds the statements that compute the value, in the order that Python would."""
        if isinstance(node, Code) and node in self.objects:
            return self.objects[node]
        kind: type | None = None
        callee = UNKNOWN
        if all(isinstance(part, Const | Display) for part in walk(node)):
            kind = type(node.value) if isinstance(node, Const) else _DISPLAYS[kind_of(node)]
            is_plain = all(map(_is_read_back, walk(node)))
            if kind not in LITERAL_TYPES or len(source(node)) > _LONGEST_MUTABLE or not is_plain:
                kind = None
        elif isinstance(node, Display):
            node = Display(node.kind, tuple(map(self.variable, node.items)))
            kind = None if node.kind == "dict" else _DISPLAYS[node.kind]
        elif isinstance(node, Call):
            node = self._with_variables(node)
            node, found = self._resolved(node)
            callee = found if node.form == "call" else UNKNOWN
            kind = self._subject.result_of(callee)
        else:
            node = Code(self._qualified(source(node)))
        name = self.test.next_var_name()
        accessible = self._subject.accessible(callee)
        text = f"{name} = {source(node)}"
        self.test.add_statement(statement(text, name, bound_type=kind, accessible=accessible))
        self._types[Code(name)], self.callee = kind, callee
        return Code(name)

    def _with_variables(self, call: Call) -> Call:
        receiver = call.receiver and self.variable(call.receiver)
        arguments = (replace(each, value=self.variable(each.value)) for each in call.arguments)
        return replace(call, receiver=receiver, arguments=tuple(arguments))

    def _resolved(self, call: Call) -> tuple[Call, Any]:
        """With the object that is called or read, as far as that is known."""
        if call.receiver is not None:
            if call.name == "__call__":
                return call, UNKNOWN
            owner = self._types[call.receiver]
            found = member(owner, call.name) if owner else UNKNOWN
            self._check(call.name, found)
            return call, found
        found = peek(ast.parse(call.name, mode="eval").body, {}, self._subject.namespace)
        if call.name.partition(".")[0] not in self._imported:
            self._check(call.name.rpartition(".")[2], found)
        return replace(call, name=self._qualified(call.name)), found

    def _check(self, name: str, found: object = UNKNOWN) -> None:
        if not self._subject.may_use(name, found):
            raise ForbiddenError(name)

    def _qualified(self, text: str) -> str:
        """With the module's names reached through its alias, as a mutant's must be."""
        node = ast.parse(text, mode="eval")
        for inner in ast.walk(node):
            if isinstance(inner, ast.Call) and isinstance(inner.func, ast.Attribute):
                self._check(inner.func.attr)
            elif isinstance(inner, ast.Call) and isinstance(inner.func, ast.Name):
                self._check(inner.func.id, peek(inner.func, {}, self._subject.namespace))
        own = {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)}
        for inner in ast.walk(node):
            if not isinstance(inner, ast.Name) or inner.id in own or inner.id in self._imported:
                continue
            if inner.id in self._subject.namespace:
                inner.id = f"{self._subject.alias}.{inner.id}"  # `unparse` writes it as it is.
            elif isinstance(inner.ctx, ast.Load) and not hasattr(builtins, inner.id):
                raise ValueError(f"The module has no {inner.id}.")
        return ast.unparse(node)


def _is_read_back(node: Node) -> bool:
    """Pynguin mutates a literal from its text, and knows neither `0x1` nor `float('nan')`."""
    return not isinstance(node, Const) or not source(node).startswith(("0x", "-0x", "float("))
