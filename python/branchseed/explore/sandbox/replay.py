"""Runs a written test file as pytest would. The user's Python need not have pytest."""

import contextlib
import re
import sys
import types
from collections.abc import Iterator
from typing import Any


def message_of(error: BaseException) -> str:
    """What `pytest.raises` matches. For a group, that is without the count of its members."""
    if any(cls.__name__ == "BaseExceptionGroup" for cls in type(error).__mro__):
        return str(error.args[0])
    return str(error)


@contextlib.contextmanager
def _raises(expected: type[BaseException], match: str = "") -> Iterator[None]:
    try:
        yield
    except expected as error:
        if not re.search(match, message_of(error)):
            raise AssertionError("another message") from error
    else:
        raise AssertionError("nothing was raised")


def load(text: str) -> dict[str, Any]:
    """The file's namespace. The sandbox itself does the work of the file's one fixture."""
    stand_in = types.ModuleType("pytest")
    vars(stand_in).update(
        raises=_raises,
        fixture=lambda function: function,
        mark=types.SimpleNamespace(usefixtures=lambda _: lambda function: function),
    )
    real = sys.modules.get("pytest")
    sys.modules["pytest"] = stand_in
    namespace: dict[str, Any] = {"__name__": "written_tests"}
    try:
        exec(compile(text, "<written tests>", "exec", dont_inherit=True), namespace)
    finally:
        del sys.modules["pytest"]
        if real:
            sys.modules["pytest"] = real
    return namespace
