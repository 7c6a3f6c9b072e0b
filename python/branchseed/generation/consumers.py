"""What is done with a value whose code runs only once it is used, such as a generator."""

import contextlib
import io
import itertools
import types
from collections.abc import Iterator
from typing import Any

CONSUMED_ITEMS = 50  # Of an iterator that does not end.

_COLLECT = f"""\
async def collect(stream):
    items = []
    async for item in stream:
        items.append(item)
        if len(items) == {CONSUMED_ITEMS}:
            break
    return items"""
THROW = "raise_within"
THROWING = f"""\
def {THROW}(manager, error):
    with manager:
        raise error"""
ENTERING = """\
def enter(manager):
    with manager as value:
        return value"""

# How a test says it, and what that needs.
CONSUMERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "all": ("list({})", ()),
    "some": (f"list(islice({{}}, {CONSUMED_ITEMS}))", ("from itertools import islice",)),
    "await": ("asyncio.run({})", ("import asyncio",)),
    "collect": ("asyncio.run(collect({}))", ("import asyncio", _COLLECT)),
    "enter": ("enter({})", (ENTERING,)),
}


def consumer_for(value: object) -> str:
    kind = type(value)
    if kind.__module__ == "unittest.mock":  # A MagicMock passes for an iterator.
        return ""
    if kind is types.CoroutineType:
        return "await"
    if kind is types.AsyncGeneratorType:
        return "collect"
    if issubclass(kind, contextlib._GeneratorContextManager):
        return "enter"
    if issubclass(kind, Iterator) and not issubclass(kind, io.IOBase):
        return "all"
    return ""


def consume(value: Any, consumer: str) -> tuple[object, str]:
    """What came of it, and the consumer that a test should use."""
    if consumer == "all":
        items = list(itertools.islice(value, CONSUMED_ITEMS))
        return items, "some" if len(items) == CONSUMED_ITEMS else "all"
    template, needs = CONSUMERS[consumer]
    namespace = {"value": value}
    exec("\n".join(needs), namespace)
    return eval(template.format("value"), namespace), consumer
