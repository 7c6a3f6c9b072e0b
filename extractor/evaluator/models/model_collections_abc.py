"""The methods that collections.abc's classes derive from a subclass's own."""

from abc import ABC, abstractmethod
from typing import Any

_ABSENT = object()


class Iterator(ABC):
    def __iter__(self) -> Any:
        return self


class Mapping(ABC):
    @abstractmethod
    def __getitem__(self, key: Any) -> Any: ...

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, _ABSENT) is not _ABSENT

    def keys(self) -> Any:
        return list(self)

    def values(self) -> Any:
        return [self[key] for key in self]

    def items(self) -> Any:
        return [(key, self[key]) for key in self]

    def __eq__(self, other: object) -> Any:
        if not hasattr(other, "items"):
            return NotImplemented
        return dict(self.items()) == dict(other.items())


class MutableMapping(Mapping):
    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        value = Mapping.get(self, key, _ABSENT)
        if value is not _ABSENT:
            del self[key]
            return value
        if default is _ABSENT:
            raise KeyError(key)
        return default

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            value = self[key]
            del self[key]
            return key, value
        raise KeyError("the mapping is empty")

    def clear(self) -> None:
        while len(self):
            self.popitem()

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = Mapping.get(self, key, _ABSENT)
        if value is _ABSENT:
            self[key] = value = default
        return value

    def update(self, source: Any = (), /, **more: Any) -> None:
        if hasattr(source, "keys"):
            for key in source.keys():
                self[key] = source[key]
        else:
            for key, value in source:
                self[key] = value
        for key, value in more.items():
            self[key] = value


class Sequence(ABC):
    @abstractmethod
    def __getitem__(self, at: Any) -> Any: ...

    def index(self, value: Any) -> int:
        return list(self).index(value)

    def count(self, value: Any) -> int:
        return list(self).count(value)


class MutableSequence(Sequence):
    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values):
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        while len(self):
            self.pop()

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self


class Set(ABC):
    @abstractmethod
    def __contains__(self, value: Any) -> bool: ...

    def _like(self, items: Any) -> Any:
        return type(self)(items)

    def __le__(self, other: Any) -> bool:
        return all(item in other for item in self)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, (Set, set, frozenset)):
            return NotImplemented
        return len(self) == len(other) and self <= other

    def __or__(self, other: Any) -> Any:
        return self._like([*self, *other])

    def __and__(self, other: Any) -> Any:
        return self._like([item for item in other if item in self])

    def __sub__(self, other: Any) -> Any:
        return self._like([item for item in self if item not in other])

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)


class MutableSet(Set):
    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def clear(self) -> None:
        for item in list(self):
            self.discard(item)

    def __ior__(self, other: Any) -> Any:
        for item in other:
            self.add(item)
        return self
