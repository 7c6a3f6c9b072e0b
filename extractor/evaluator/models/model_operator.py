"""operator, where the library has no primitive."""

from collections.abc import Callable
from typing import Any


def itemgetter(key: Any, *more: Any) -> Callable[..., Any]:
    if more:
        return lambda owner: tuple([owner[each] for each in (key, *more)])
    return lambda owner: owner[key]


def _follow(owner: Any, path: str) -> Any:
    for name in path.split("."):
        owner = getattr(owner, name)
    return owner


def attrgetter(path: str, *more: str) -> Callable[..., Any]:
    if more:
        return lambda owner: tuple([_follow(owner, each) for each in (path, *more)])
    return lambda owner: _follow(owner, path)


def methodcaller(name: str, /, *positional: Any, **named: Any) -> Callable[..., Any]:
    return lambda owner: getattr(owner, name)(*positional, **named)
