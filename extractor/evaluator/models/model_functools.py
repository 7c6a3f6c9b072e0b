"""functools."""

from collections.abc import Callable, Iterable
from typing import Any

from _evaluator import perhaps, put_attribute


def update_wrapper(wrapper: Any, wrapped: Any, assigned: Any = (), updated: Any = ()) -> Any:
    if isinstance(wrapper, partial):
        put_attribute(wrapper, "__wrapped__", wrapped)
    else:
        wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = (), updated: Any = ()) -> Callable[..., Any]:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def cache(function: Callable[..., Any]) -> Any:
    """The result is sure, but an earlier call may spare a real run the function's branches."""

    def cached(*positional: Any, **named: Any) -> Any:
        for value in (*positional, *named.values()):
            hash(value)
        return perhaps(lambda: function(*positional, **named))

    cached.cache_clear = lambda: None
    return update_wrapper(cached, function)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return cache(maxsize) if callable(maxsize) else cache


def reduce(function: Callable[..., Any], items: Iterable[Any], *initial: Any) -> Any:
    rest = [*initial, *items]
    if not rest:
        raise TypeError("an empty sequence")
    total = rest[0]
    for item in rest[1:]:
        total = function(total, item)
    return total


class partial:
    def __init__(self, function: Any, /, *args: Any, **keywords: Any) -> None:
        self.func = function
        self.args = args
        self.keywords = keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


def _derived(root: str, negated: bool, on_equal: bool | None) -> Callable[..., Any]:
    def compare(self: Any, other: Any) -> Any:
        result = getattr(type(self), root)(self, other)
        if result is NotImplemented:
            return result
        if negated:
            result = not result
        if on_equal is None:
            return result
        return (result or self == other) if on_equal else (result and self != other)

    return compare


def total_ordering(cls: Any) -> Any:
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    defined = [name for name in names if hasattr(cls, name)]
    root = defined[0]
    for name in names:
        if name not in defined:
            negated = name[2] != root[2]
            inclusive = name[3] == "e"
            differs = ((root[3] == "e") != negated) != inclusive
            setattr(cls, name, _derived(root, negated, inclusive if differs else None))
    return cls
