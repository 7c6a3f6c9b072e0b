"""collections."""

from collections.abc import Iterable, Iterator, MutableMapping
from typing import Any

from _evaluator import to_named_tuple


class _NamedTuple:
    """The methods that every named tuple gets."""

    @classmethod
    def _make(cls, items: Iterable[Any]) -> Any:
        listed = tuple(items)
        if len(listed) != len(cls._fields):
            raise TypeError("the wrong number of fields")
        return tuple.__new__(cls, listed)

    def _asdict(self) -> dict[str, Any]:
        return {name: self[at] for at, name in enumerate(self._fields)}

    def _replace(self, /, **changes: Any) -> Any:
        return self._make([changes.get(name, self[at]) for at, name in enumerate(self._fields)])


def namedtuple(typename: str, field_names: Any, *, defaults: Any = None, **_options: Any) -> Any:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    return to_named_tuple(typename, list(field_names), list(defaults or ()))


class OrderedDict(dict):
    def move_to_end(self, key: Any, last: bool = True) -> None:
        value = dict.pop(self, key)
        others = [] if last else list(dict.items(self))
        for other, _ in others:
            dict.pop(self, other)
        dict.update(self, [(key, value), *others])

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("the dictionary is empty")
        key = list(dict.keys(self))[-1 if last else 0]
        return key, dict.pop(self, key)

    def copy(self) -> Any:
        return type(self)(self)


class defaultdict(dict):
    def __init__(self, default_factory: Any = None, /, *source: Any, **more: Any) -> None:
        self.default_factory = default_factory
        dict.update(self, *source, **more)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value


class Counter(dict):
    def __init__(self, items: Any = (), /, **more: int) -> None:
        self.update(items, **more)

    def __missing__(self, key: Any) -> int:
        return 0

    def update(self, items: Any = (), /, **more: int) -> None:
        counts = items.items() if isinstance(items, dict) else [(item, 1) for item in items or ()]
        for key, count in (*counts, *more.items()):
            self[key] += count

    def total(self) -> int:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, int]]:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]


class deque:
    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        self._items: list[Any] = []
        self.maxlen = maxlen
        self.extend(iterable)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __getitem__(self, at: int) -> Any:
        return self._items[at + 0]

    def __setitem__(self, at: int, item: Any) -> None:
        self._items[at + 0] = item

    def __getattr__(self, name: str) -> Any:
        return getattr(self._items, name)

    def append(self, item: Any) -> None:
        self._items.append(item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            self.popleft()

    def appendleft(self, item: Any) -> None:
        self._items.insert(0, item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            self._items.pop()

    def extend(self, items: Iterable[Any]) -> None:
        for item in items:
            self.append(item)

    def extendleft(self, items: Iterable[Any]) -> None:
        for item in items:
            self.appendleft(item)

    def popleft(self) -> Any:
        return self._items.pop(0)

    def rotate(self, n: int = 1) -> None:
        if self._items:
            cut = -n % len(self._items)
            self._items = self._items[cut:] + self._items[:cut]


class UserDict(MutableMapping):
    def __init__(self, source: Any = None, /, **more: Any) -> None:
        self.data: dict[Any, Any] = {}
        self.update(() if source is None else source, **more)

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[key]
