"""The methods that collections.abc's classes derive from a subclass's own."""

from abc import ABCMeta, abstractmethod
from builtins import _by_index

# Under these names, they are the real classes, of which the built-in containers are instances.
from collections.abc import Iterable as AnyIterable
from collections.abc import Mapping as AnyMapping
from collections.abc import Set as AnySet
from typing import Any

from _evaluator import is_a, lacks, matches, sort_of, unknown

_SAME_STEPS = True  # As the real code's, so a value of the wrong type fails alike.
_ABSENT = object()


class Iterator(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


class _Collection(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __len__(self) -> int:
        return 0

    @abstractmethod
    def __iter__(self) -> Any:
        return iter(())


def _operand(kind: Any, other: Any) -> Any:
    """The other side of a set's operator, as a set. None if it cannot be one."""
    if is_a(other, AnySet):
        return other
    return kind._from_iterable(other) if is_a(other, AnyIterable) else None


def _reflected(method: Any) -> Any:
    def reflected(self: Any, other: Any) -> Any:
        # A dict's view takes any iterable itself, and gives a set.
        return unknown() if sort_of(other) in ("dict_keys", "dict_items") else method(self, other)

    return reflected


@lacks("_hash")
class Set(_Collection):
    __slots__ = ()

    @abstractmethod
    def __contains__(self, value: Any) -> bool:
        return False

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return cls(it)

    def __le__(self, other: Any) -> Any:
        if not is_a(other, AnySet):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self, other: Any) -> Any:
        if not is_a(other, AnySet):
            return NotImplemented
        return len(self) >= len(other) and all(item in self for item in other)

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and self <= other if is_a(other, AnySet) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and self >= other if is_a(other, AnySet) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and self <= other if is_a(other, AnySet) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if not is_a(other, AnyIterable):
            return NotImplemented
        return self._from_iterable(item for side in (self, other) for item in side)

    def __and__(self, other: Any) -> Any:
        if not is_a(other, AnyIterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __sub__(self, other: Any) -> Any:
        taken = _operand(self, other)
        if taken is None:
            return NotImplemented
        return self._from_iterable(item for item in self if item not in taken)

    @_reflected
    def __rsub__(self, other: Any) -> Any:
        whole = _operand(self, other)
        if whole is None:
            return NotImplemented
        return self._from_iterable(item for item in whole if item not in self)

    def __xor__(self, other: Any) -> Any:
        side = _operand(self, other)
        return NotImplemented if side is None else (self - side) | (side - self)

    __ror__, __rand__, __rxor__ = _reflected(__or__), _reflected(__and__), _reflected(__xor__)

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)


@lacks("__ixor__")
class MutableSet(Set):
    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        _drain(self.pop, KeyError)

    def __ior__(self, other: Any) -> Any:
        for item in other:
            self.add(item)
        return self

    def __iand__(self, other: Any) -> Any:
        for item in self - other:
            self.discard(item)
        return self

    def __isub__(self, other: Any) -> Any:
        if other is self:
            self.clear()
            return self
        for item in other:
            self.discard(item)
        return self


def _drain(take: Any, empty: Any) -> None:
    while True:
        try:
            take()
        except empty:
            return


@lacks("__repr__")
class MappingView(metaclass=ABCMeta):
    __slots__ = ("_mapping",)

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)


class _SetView(MappingView, Set):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return set(it)


class KeysView(_SetView):
    __slots__ = ()

    def __iter__(self) -> Any:
        return (key for key in self._mapping)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping


class ItemsView(_SetView):
    __slots__ = ()

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)

    def __contains__(self, item: Any) -> bool:
        key, wanted = item
        value = Mapping.get(self._mapping, key, _ABSENT)
        return value is not _ABSENT and matches(value, wanted)


class ValuesView(MappingView):
    __slots__ = ()

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)

    def __contains__(self, value: Any) -> bool:
        return any(matches(each, value) for each in self)


class Mapping(_Collection):
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, _ABSENT) is not _ABSENT

    def keys(self) -> Any:
        return KeysView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def __eq__(self, other: Any) -> Any:
        if not is_a(other, AnyMapping):
            return NotImplemented
        return dict(self.items()) == dict(other.items())


class MutableMapping(Mapping):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        try:
            value = self[key]
        except KeyError:
            if default is _ABSENT:
                raise
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            value = self[key]
            del self[key]
            return key, value
        raise KeyError

    def clear(self) -> None:
        _drain(self.popitem, KeyError)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = Mapping.get(self, key, _ABSENT)
        if value is _ABSENT:
            self[key] = value = default
        return value

    def update(self, source: Any = (), /, **more: Any) -> None:
        if hasattr(source, "keys"):
            for key in source if is_a(source, AnyMapping) else source.keys():
                self[key] = source[key]
        else:
            for key, value in source:
                self[key] = value
        for key, value in more.items():
            self[key] = value


class Sequence(_Collection):
    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        return _by_index(self)

    def __contains__(self, value: Any) -> bool:
        return any(matches(item, value) for item in self)

    def __reversed__(self) -> Any:
        for at in range(len(self))[::-1]:
            yield self[at]

    def index(self, value: Any) -> int:
        for at, item in enumerate(_by_index(self)):
            if matches(item, value):
                return at
        raise ValueError

    def count(self, value: Any) -> int:
        return len([item for item in self if matches(item, value)])


@lacks("reverse")
class MutableSequence(Sequence):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        _drain(self.pop, IndexError)

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self
