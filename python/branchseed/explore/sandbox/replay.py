"""Runs a written test file as pytest would. The user's Python need not have pytest."""

import contextlib
import copy
import inspect
import io
import linecache
import logging
import math
import pkgutil
import re
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

from branchseed.explore.sandbox.clock import Clock

_NAME = "<written tests>"


def message_of(error: BaseException) -> str:
    """What `pytest.raises` matches. For a group, that is without the count of its members."""
    if any(cls.__name__ == "BaseExceptionGroup" for cls in type(error).__mro__):
        return str(error.args[0])
    return str(error)


@contextlib.contextmanager
def _raises(expected: type[BaseException], match: str = "") -> Iterator[object]:
    raised = types.SimpleNamespace()
    try:
        yield raised
    except expected as error:
        raised.value, raised.type = error, type(error)
        if not re.search(match, message_of(error)):
            raise AssertionError("another message") from error
    else:
        raise AssertionError("nothing was raised")


@contextlib.contextmanager
def _warns(expected: type[Warning]) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        yield
    if not any(issubclass(each.category, expected) for each in heard):
        raise AssertionError("no warning")


class _Approx:
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, expected: Any) -> None:
        self._expected = expected

    def __eq__(self, actual: Any) -> bool:
        expected = self._expected
        if isinstance(expected, dict):
            return actual.keys() == expected.keys() and all(
                actual[key] == _Approx(each) for key, each in expected.items()
            )
        if isinstance(expected, list | tuple):
            return list(actual) == list(map(_Approx, expected))
        return math.isclose(actual, expected, rel_tol=1e-6, abs_tol=1e-12)


@contextlib.contextmanager
def _capsys() -> Iterator[object]:
    streams: dict[str, Any] = {n: io.TextIOWrapper(io.BytesIO(), "utf-8") for n in ("out", "err")}

    def readouterr() -> object:
        texts = {name: each.flush() or each.buffer.getvalue() for name, each in streams.items()}
        return types.SimpleNamespace(
            **{n: text.decode(errors="replace") for n, text in texts.items()}
        )

    with mock.patch.multiple(sys, stdout=streams["out"], stderr=streams["err"]):
        yield types.SimpleNamespace(readouterr=readouterr)


@contextlib.contextmanager
def _caplog() -> Iterator[object]:
    handler: Any = logging.Handler()
    handler.messages, handler.text = [], ""

    def emit(record: logging.LogRecord) -> None:
        handler.messages.append(record.getMessage())
        handler.text += f"{handler.messages[-1]}\n"

    def set_level(level: str, logger: str) -> None:
        stack.callback(logging.getLogger(logger).setLevel, logging.getLogger(logger).level)
        logging.getLogger(logger).setLevel(level)

    handler.emit, handler.set_level = emit, set_level
    with contextlib.ExitStack() as stack:
        logging.root.addHandler(handler)
        stack.callback(logging.root.removeHandler, handler)
        yield handler


@contextlib.contextmanager
def _monkeypatch() -> Iterator[object]:
    def set_attribute(target: str, value: object) -> None:
        holder, _, name = target.rpartition(".")
        owner = pkgutil.resolve_name(holder)  # It imports what is not there yet, as pytest does.
        stack.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    with contextlib.ExitStack() as stack:
        yield types.SimpleNamespace(setattr=set_attribute)


def _marking(**marks: Any) -> Callable[[Any], Any]:
    return lambda function: vars(function).update(marks) or function


def _parametrize(names: str | tuple[str, ...], cases: list[Any]) -> Callable[[Any], Any]:
    keys = (names,) if isinstance(names, str) else names
    return _marking(cases={label: dict(zip(keys, row, strict=True)) for label, row in cases})


class WrittenFile:
    """Making one collects it, and enters its fixture if that serves the whole file."""

    def __init__(self, text: str, clock: Clock) -> None:
        self._automatic: dict[str, list[Any]] = {"module": [], "function": []}
        self._named: dict[str, Callable[[], Any]] = {"capsys": _capsys, "caplog": _caplog}
        self._named["monkeypatch"] = _monkeypatch
        stand_in = types.ModuleType("pytest")
        vars(stand_in).update(
            approx=_Approx,
            fixture=self._fixture,
            importorskip=lambda *_, **__: clock,
            mark=types.SimpleNamespace(
                xfail=_marking, parametrize=_parametrize, filterwarnings=lambda _: _marking()
            ),
            param=lambda *values, **options: (options["id"], values),
            raises=_raises,
            warns=_warns,
        )
        real = sys.modules.get("pytest")
        sys.modules["pytest"] = stand_in
        self._namespace: dict[str, Any] = {"__name__": "written_tests"}
        # Code may ask for the source of a function that a test passes.
        linecache.cache[_NAME] = len(text), None, text.splitlines(keepends=True), _NAME
        try:
            exec(compile(text, _NAME, "exec", dont_inherit=True), self._namespace)
        finally:
            del sys.modules["pytest"]
            if real:
                sys.modules["pytest"] = real
        self._entered = contextlib.ExitStack()
        self._enter("module", self._entered)

    def run(self, test: str) -> None:
        """`test` may end in the id of one of its cases, in brackets."""
        name, _, label = test.removesuffix("]").partition("[")
        function = self._namespace[name]
        # pytest runs a case once, so it may change its data.
        given = copy.deepcopy(function.cases[label]) if label else {}
        with contextlib.ExitStack() as stack:
            self._enter("function", stack)
            given |= self._arguments(function, given, stack)
            if expected := getattr(function, "raises", None):
                stack.enter_context(_raises(expected))
            function(**given)

    def _enter(self, scope: str, stack: contextlib.ExitStack) -> None:
        for fixture in self._automatic[scope]:
            given = self._arguments(fixture, {}, stack)
            if inspect.isgeneratorfunction(fixture):
                stack.enter_context(contextlib.contextmanager(fixture)(**given))
            else:
                fixture(**given)

    def _arguments(
        self, function: Any, given: dict[str, object], stack: contextlib.ExitStack
    ) -> dict[str, object]:
        names = [name for name in inspect.signature(function).parameters if name not in given]
        return {name: stack.enter_context(self._named[name]()) for name in names}

    def _fixture(
        self, function: Any = None, *, autouse: bool = False, scope: str = "function"
    ) -> Any:
        if function:
            self._named[function.__name__] = lambda: contextlib.nullcontext(function())
            return function
        assert autouse
        return self._automatic[scope].append
