"""contextlib."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any

from _evaluator import lacks, unknown

_SAME_STEPS = True  # As the real code's, so a value of the wrong type fails alike.


@lacks("args func kwds __dict__")
class _GeneratorContextManager:
    def __init__(self, start: Callable[[], Any]) -> None:
        self.gen = start()
        self._model_start = start
        self._model_entered = False

    def __call__(self, func: Callable[..., Any]) -> Callable[..., Any]:
        def managed(*positional: Any, **named: Any) -> Any:
            with _GeneratorContextManager(self._model_start):
                return func(*positional, **named)

        return update_wrapper(managed, func)

    def __enter__(self) -> Any:
        if self._model_entered:
            return unknown()
        self._model_entered = True
        try:
            return next(self.gen)
        except StopIteration:
            raise RuntimeError("the generator did not yield") from None

    def __exit__(self, kind: Any, error: Any, _where: Any, /) -> bool:
        if isinstance(error, StopIteration):
            return unknown()
        try:
            if kind is None:
                next(self.gen)
            else:
                self.gen.throw(error)
        except StopIteration:
            return kind is not None
        except BaseException as raised:
            if raised is error:
                return False
            raise
        unknown()  # Later versions close the generator first.
        raise RuntimeError("the generator did not stop")


def contextmanager(func: Callable[..., Any]) -> Callable[..., Any]:
    def manager(*positional: Any, **named: Any) -> _GeneratorContextManager:
        return _GeneratorContextManager(lambda: func(*positional, **named))

    return update_wrapper(manager, func)


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *_details: Any) -> None:
        return None

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *_details: Any) -> None:
        return None


class suppress:
    def __init__(self, *kinds: Any) -> None:
        self._exceptions = kinds

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: Any, _error: Any, _where: Any, /) -> Any:
        return kind is not None and issubclass(kind, self._exceptions)


class closing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *_details: Any) -> None:
        self.thing.close()
