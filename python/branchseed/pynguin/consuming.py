"""Makes a test use its last value, where that runs only once it is used, as a generator does."""

import contextlib
import inspect
from types import FunctionType
from typing import Any

import libcst
from pynguin.testcase.testcase import Statement, TestCase

from branchseed.generation.consumers import CONSUMED_ITEMS, CONSUMERS

# Every function that `contextmanager` decorates runs this code.
_MANAGER = contextlib.contextmanager(iter).__code__


def statement(text: str, name: str | None = None, **facts: Any) -> Statement:
    """`name` is the variable that it binds."""
    try:
        return Statement(libcst.parse_statement(text + "\n"), name, **facts)
    except libcst.ParserSyntaxError as error:
        raise SyntaxError(error.message) from None


def consumer_of(callee: object) -> str:
    """As far as the function itself tells. For a decorated one, only its result does."""
    if type(callee) is not FunctionType:
        return ""
    if inspect.iscoroutinefunction(callee):
        return "await"
    if inspect.isasyncgenfunction(callee):
        return "collect"
    if callee.__code__ is _MANAGER:
        return "enter"
    return "all" if inspect.isgeneratorfunction(callee) else ""


def consuming(test: TestCase, consumer: str) -> TestCase:
    longer = test.clone()
    last = test.get_statement(test.size() - 1)
    value, name = last.bound_variable, longer.next_var_name()
    if consumer in ("await", "collect"):
        # Pynguin provides it while it runs a test. An import in the test would shadow that.
        longer.external_imports.add("import asyncio")
    if consumer == "await":
        # In one statement, which is how Pynguin writes the call when it mutates it.
        call = libcst.Module([]).code_for_node(last.node.body[0].value)
        awaited = statement(f"{value} = asyncio.run({call})", value, accessible=last.accessible)
        longer.replace_statement(test.size() - 1, awaited)
    elif consumer == "enter":
        longer.add_statement(statement(f"with {value}:\n    pass"))
    elif consumer == "collect":
        template, (_, definition) = CONSUMERS[consumer]
        longer.add_statement(statement(definition))
        longer.add_statement(statement(f"{name} = {template.format(value)}", name))
    else:
        items = f"list(zip(range({CONSUMED_ITEMS}), {value}))"  # It may never end.
        longer.add_statement(statement(f"{name} = {items}", name))
    return longer
