"""Built-ins that call back into the project's code, and steps that the evaluator delegates."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _evaluator import (
    defines,
    identity,
    lacks,
    likely,
    matches,
    own_attributes,
    perhaps,
    plain,
    put_attribute,
    sealed,
    sort_of,
    traced_as,
    unknown,
)

_SAME_STEPS = True  # As the real code's, so a value of the wrong type fails alike.
_ABSENT = object()


def filter(keep: Callable[..., Any] | None, items: Iterable[Any]) -> Iterator[Any]:
    if keep is None:
        return (item for item in items if item)
    return (item for item in items if keep(item))


def _contains(items: Iterable[Any], wanted: Any) -> bool:
    if identity(wanted) is None:
        return any(item == wanted for item in items)
    return any(matches(item, wanted) for item in items)


def _has_key(table: Any, wanted: Any) -> bool:
    """A table compares only the keys whose hash fits."""
    if sort_of(wanted).startswith("<"):
        hash(wanted)
    return perhaps(lambda: _contains(table, wanted))


def _first_difference(left: Any, right: Any) -> tuple[Any, Any]:
    """The two values whose comparison decides that of two sequences."""
    for one, other in zip(left, right):
        if not matches(one, other):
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
    if not hasattr(mapping, "keys"):
        raise TypeError("not a mapping")
    return {key: mapping[key] for key in mapping.keys()}


def _load_json(file: Any, /) -> Any:
    return json.loads(file.read())


def _update(target: Any, source: Any = (), /, **more: Any) -> None:
    if isinstance(source, dict) and not defines(source, "__iter__"):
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
    return len([item for item in items if matches(item, wanted)])


def _index(items: Any, wanted: Any, start: int = 0, stop: Any = _ABSENT, /) -> int:
    if start is None or stop is None:
        raise TypeError("a bound must be an integer")
    for at in range(len(items))[start : None if stop is _ABSENT else stop]:
        if matches(items[at], wanted):
            return at
    raise ValueError("not in the sequence")


def _remove(items: list[Any], wanted: Any) -> None:
    del items[_index(items, wanted)]


def _reversed(sequence: Any) -> Iterator[Any]:
    if isinstance(sequence, (set, frozenset)) or not hasattr(sequence, "__getitem__"):
        raise TypeError("not reversible")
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


def _has_gaps(keyed: list[Any]) -> bool:
    for key, _ in keyed:
        for part in plain(key) if sort_of(key) in ("tuple", "list") else (key,):
            sort = sort_of(part)
            if sort in ("set", "frozenset") or (sort == "float" and plain(part != part)):
                return True
    return False


def _sorted(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    keyed = []
    for item in list(items):
        keyed.append((item if key is None else key(item), item))
    if sort_of(reverse) not in ("bool", "int"):
        unknown()
    if reverse:
        keyed.reverse()
    # Python's sort compares other pairs than this one does, which shows where the order has gaps.
    ordered = _merged(keyed) if len(keyed) < 3 else perhaps(lambda: _merged(keyed))
    result = [pair[1] for pair in (ordered[::-1] if reverse else ordered)]
    return likely(result) if len(keyed) > 2 and _has_gaps(keyed) else result


def _sort(items: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    items[:] = _sorted(items, key=key, reverse=reverse)


def _extreme(given: tuple[Any, ...], key: Any, default: Any, largest: bool) -> Any:
    if not given or (len(given) > 1 and default is not _ABSENT):
        raise TypeError("the wrong arguments")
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
    if sort_of(start) in ("str", "bytes", "bytearray"):
        raise TypeError("texts are not summed")
    total, added = start, []
    for item in items:
        total = total + item
        added.append(item)
    if sort_of(total) != "float":
        return total
    # The primitive knows when the versions round a sum of floats differently.
    if all(sort_of(item) in ("float", "int", "bool") for item in (start, *added)):
        return traced_as(sum(added, start), total)
    return likely(total)


@sealed()
@lacks("__ior__ __reversed__ clear popitem")
class _Attributes:
    """An instance's __dict__. Changes go to the instance, and reads to a fresh copy."""

    _stands_for = dict

    def __init__(self, owner: Any) -> None:
        put_attribute(self, "_owner", owner)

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

    def __or__(self, other: Any) -> Any:
        return own_attributes(self._owner) | other

    def __ror__(self, other: Any) -> Any:
        return other | own_attributes(self._owner)

    def __setitem__(self, name: str, value: Any) -> None:
        if sort_of(name) != "str":
            unknown()
        put_attribute(self._owner, name, value)

    def __delitem__(self, name: str) -> None:
        self.pop(name)

    def pop(self, name: str, *default: Any) -> Any:
        value = own_attributes(self._owner).pop(name, *default)
        if sort_of(name) == "str":
            put_attribute(self._owner, name)
        return value

    def clear(self) -> None:
        for name in list(self):
            put_attribute(self._owner, name)

    def popitem(self) -> Any:
        name, value = own_attributes(self._owner).popitem()
        put_attribute(self._owner, name)
        return name, value

    def setdefault(self, name: str, value: Any = None) -> Any:
        if name not in self:
            self[name] = value
        return self[name]

    def update(self, source: Any = (), /, **more: Any) -> None:
        for name, value in _dict(source, **more).items():
            self[name] = value


@sealed()
@lacks("__eq__ __ior__ __or__ __reversed__ __ror__")
class _Globals:
    """A module's __dict__. Which names it holds is not known in full."""

    _stands_for = dict

    def __init__(self, owner: Any) -> None:
        put_attribute(self, "_owner", owner)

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
