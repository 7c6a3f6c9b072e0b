"""Built-ins that call back into the project's code, and steps that the evaluator delegates."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _evaluator import own_attributes, put_attribute, unknown

_ABSENT = object()


def filter(keep: Callable[..., Any] | None, items: Iterable[Any]) -> Iterator[Any]:
    if keep is None:
        return (item for item in items if item)
    return (item for item in items if keep(item))


def _contains(items: Iterable[Any], wanted: Any) -> bool:
    return any(item == wanted for item in items)


def _first_difference(left: Any, right: Any) -> tuple[Any, Any]:
    """The two values whose comparison decides that of two sequences."""
    for one, other in zip(left, right):
        if not one == other:
            return one, other
    return len(left), len(right)


def _by_index(sequence: Any) -> Iterator[Any]:
    at = 0
    while True:
        try:
            item = sequence[at]
        except IndexError:
            return
        yield item
        at += 1


def _entries(mapping: Any) -> dict[Any, Any]:
    return {key: mapping[key] for key in mapping.keys()}


def _update(target: Any, source: Any = (), /, **more: Any) -> None:
    if isinstance(source, dict):
        pairs = dict.items(source)
    elif hasattr(source, "keys"):
        pairs = _entries(source).items()
    else:
        pairs = source
    for key, value in pairs:
        dict.__setitem__(target, key, value)
    for key, value in more.items():
        dict.__setitem__(target, key, value)


def _dict(source: Any = (), /, **more: Any) -> dict[Any, Any]:
    made: dict[Any, Any] = {}
    _update(made, source, **more)
    return made


def _count(items: Iterable[Any], wanted: Any) -> int:
    return len([item for item in items if item == wanted])


def _index(items: Any, wanted: Any, start: int = 0, stop: int | None = None) -> int:
    for at in range(len(items))[start:stop]:
        if items[at] == wanted:
            return at
    raise ValueError("not in the sequence")


def _remove(items: list[Any], wanted: Any) -> None:
    del items[_index(items, wanted)]


def _reversed(sequence: Any) -> Iterator[Any]:
    if isinstance(sequence, dict):
        return iter(list(sequence)[::-1])
    return (sequence[at] for at in range(len(sequence) - 1, -1, -1))


def _merged(keyed: list[Any]) -> list[Any]:
    if len(keyed) < 2:
        return keyed
    half = len(keyed) // 2
    left, right = _merged(keyed[:half]), _merged(keyed[half:])
    merged = []
    while left and right:
        merged.append(right.pop(0) if right[0][0] < left[0][0] else left.pop(0))
    return merged + left + right


def _sorted(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    keyed = []
    for item in list(items):
        keyed.append((item if key is None else key(item), item))
    if reverse:
        return [pair[1] for pair in _merged(keyed[::-1])][::-1]
    return [pair[1] for pair in _merged(keyed)]


def _sort(items: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    items[:] = _sorted(items, key=key, reverse=reverse)


def _extreme(given: tuple[Any, ...], key: Any, default: Any, largest: bool) -> Any:
    best = best_key = _ABSENT
    for item in given[0] if len(given) == 1 else given:
        item_key = item if key is None else key(item)
        if best is _ABSENT or (item_key > best_key if largest else item_key < best_key):
            best, best_key = item, item_key
    if best is _ABSENT and default is _ABSENT:
        raise ValueError("an empty sequence")
    return default if best is _ABSENT else best


def _min(*given: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    return _extreme(given, key, default, False)


def _max(*given: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    return _extreme(given, key, default, True)


def _sum(items: Iterable[Any], /, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


class _Attributes:
    """An instance's __dict__. Changes go to the instance, and reads to a fresh copy."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __getattr__(self, name: str) -> Any:
        return getattr(own_attributes(self._owner), name)

    def __getitem__(self, name: str) -> Any:
        return own_attributes(self._owner)[name]

    def __contains__(self, name: str) -> bool:
        return name in own_attributes(self._owner)

    def __iter__(self) -> Iterator[str]:
        return iter(own_attributes(self._owner))

    def __len__(self) -> int:
        return len(own_attributes(self._owner))

    def __eq__(self, other: object) -> bool:
        return own_attributes(self._owner) == other

    def __setitem__(self, name: str, value: Any) -> None:
        put_attribute(self._owner, name, value)

    def __delitem__(self, name: str) -> None:
        self.pop(name)

    def pop(self, name: str, *default: Any) -> Any:
        value = own_attributes(self._owner).pop(name, *default)
        put_attribute(self._owner, name)
        return value

    def setdefault(self, name: str, value: Any = None) -> Any:
        if name not in self:
            self[name] = value
        return self[name]

    def update(self, source: Any = (), /, **more: Any) -> None:
        for name, value in _dict(source, **more).items():
            self[name] = value


class _Globals:
    """A module's __dict__. Which names it holds is not known in full."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __getattr__(self, name: str) -> Any:
        return unknown()

    def __getitem__(self, name: str) -> Any:
        return getattr(self._owner, name)

    def __contains__(self, name: str) -> bool:
        return hasattr(self._owner, name)

    def __iter__(self) -> Any:
        return unknown()

    __len__ = __iter__

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self._owner, name, value)

    def __delitem__(self, name: str) -> None:
        delattr(self._owner, name)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name]

    def pop(self, name: str, *default: Any) -> Any:
        value = self[name]
        del self[name]
        return value

    def setdefault(self, name: str, value: Any = None) -> Any:
        if name not in self:
            self[name] = value
        return self[name]

    def update(self, source: Any = (), /, **more: Any) -> None:
        for name, value in source.items() if isinstance(source, dict) else source:
            self[name] = value
        for name, value in more.items():
            self[name] = value
