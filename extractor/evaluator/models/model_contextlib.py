"""contextlib."""

from collections.abc import Callable
from typing import Any


class _FromGenerator:
    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __enter__(self) -> Any:
        return next(self._generator)

    def __exit__(self, kind: Any, error: Any, _where: Any) -> bool:
        try:
            if kind is None:
                next(self._generator)
            else:
                self._generator.throw(error)
        except StopIteration:
            return kind is not None
        raise RuntimeError("the generator did not stop")


def contextmanager(function: Callable[..., Any]) -> Callable[..., Any]:
    def manager(*positional: Any, **named: Any) -> _FromGenerator:
        return _FromGenerator(function(*positional, **named))

    manager.__wrapped__ = function
    return manager


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *_details: Any) -> None:
        return None


class suppress(nullcontext):
    def __init__(self, *kinds: Any) -> None:
        super().__init__()
        self._kinds = kinds

    def __exit__(self, kind: Any, *_details: Any) -> Any:
        return kind is not None and issubclass(kind, self._kinds)


class closing(nullcontext):
    def __exit__(self, *_details: Any) -> None:
        self.enter_result.close()
