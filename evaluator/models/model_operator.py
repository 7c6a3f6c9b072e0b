"""operator, where the library has no primitive."""

from typing import Any

from _evaluator import put_attribute, sealed


@sealed()
class itemgetter:
    def __init__(self, key: Any, /, *more: Any) -> None:
        put_attribute(self, "_model_key", key)
        put_attribute(self, "_model_more", more)

    def __call__(self, owner: Any, /) -> Any:
        if self._model_more:
            return tuple([owner[each] for each in (self._model_key, *self._model_more)])
        return owner[self._model_key]


def _follow(owner: Any, names: list[str]) -> Any:
    for name in names:
        owner = getattr(owner, name)
    return owner


@sealed()
class attrgetter:
    def __init__(self, path: str, /, *more: str) -> None:
        put_attribute(self, "_model_paths", [each.split(".") for each in (path, *more)])

    def __call__(self, owner: Any, /) -> Any:
        if len(self._model_paths) > 1:
            return tuple([_follow(owner, each) for each in self._model_paths])
        return _follow(owner, self._model_paths[0])


@sealed()
class methodcaller:
    def __init__(self, name: str, /, *positional: Any, **named: Any) -> None:
        put_attribute(self, "_model_call", ("" + name, positional, named))

    def __call__(self, owner: Any, /) -> Any:
        name, positional, named = self._model_call
        return getattr(owner, name)(*positional, **named)
