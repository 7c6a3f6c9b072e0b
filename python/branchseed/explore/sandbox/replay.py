"""Runs a written test file as pytest would. The user's Python need not have pytest."""

import contextlib
import re
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

from branchseed.explore.sandbox.clock import Clock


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


class WrittenFile:
    """Making one collects it, and enters its fixture if that serves the whole file."""

    def __init__(self, text: str, clock: Clock) -> None:
        self._fixtures: dict[str, Callable[[], Any]] = {}
        stand_in = types.ModuleType("pytest")
        vars(stand_in).update(
            raises=_raises, fixture=self._fixture, importorskip=lambda *_, **__: clock
        )
        real = sys.modules.get("pytest")
        sys.modules["pytest"] = stand_in
        self._namespace: dict[str, Any] = {"__name__": "written_tests"}
        try:
            exec(compile(text, "<written tests>", "exec", dont_inherit=True), self._namespace)
        finally:
            del sys.modules["pytest"]
            if real:
                sys.modules["pytest"] = real
        self._entered = self._fixtures.get("module", contextlib.nullcontext)()
        self._entered.__enter__()

    def run(self, test: str) -> None:
        with self._fixtures.get("function", contextlib.nullcontext)():
            self._namespace[test]()

    def _fixture(self, *, autouse: bool, scope: str = "function") -> Callable[[Any], None]:
        assert autouse
        return lambda function: self._fixtures.update({scope: contextlib.contextmanager(function)})
