"""collections."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from keyword import iskeyword
from typing import Any

from _evaluator import (
    defines,
    is_a,
    lacks,
    perhaps,
    plain,
    put_attribute,
    sealed,
    sort_of,
    to_named_tuple,
    unknown,
)


@lacks("_field_defaults __getnewargs__ __replace__")
class _NamedTuple:
    """What every named tuple gets."""

    __slots__ = ()

    @classmethod
    def _make(cls, iterable: Iterable[Any]) -> Any:
        listed = tuple(iterable)
        if len(listed) != len(cls._fields):
            raise TypeError("the wrong number of fields")
        return tuple.__new__(cls, listed)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self))

    def _replace(self, /, **changes: Any) -> Any:
        made = self._make([changes.pop(name, old) for name, old in zip(self._fields, self)])
        if changes:
            unknown()  # From Python 3.13 it is a TypeError.
            raise ValueError("no such field")
        return made

    def __repr__(self) -> str:
        fields = [f"{name}={tuple.__getitem__(self, at)!r}" for at, name in enumerate(self._fields)]
        return f"{type(self).__name__}({', '.join(fields)})"


def namedtuple(
    typename: str,
    field_names: Any,
    *,
    rename: bool = False,
    defaults: Any = None,
    module: str | None = None,
) -> Any:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    names: list[str] = []
    for name in field_names:
        if not name.isidentifier() or iskeyword(name) or name[0] == "_" or name in names:
            if not rename:
                raise ValueError("not a field's name")
            names.append(f"_{len(names)}")
        else:
            names.append(name)
    if not typename.isidentifier() or iskeyword(typename):
        raise ValueError("not a class's name")
    defaults = [] if defaults is None else list(defaults)
    if len(defaults) > len(names):
        raise TypeError("too many defaults")
    made = to_named_tuple(typename, names, defaults)
    if module is not None:
        made.__module__ = module
    return made


def _has_hooks(mapping: Any) -> bool:
    """Whether a subclass has item methods, which the versions call at different times."""
    return (
        defines(mapping, "__getitem__")
        or defines(mapping, "__setitem__")
        or defines(mapping, "__delitem__")
        or defines(mapping, "__contains__")
    )


@lacks("__repr__")
class OrderedDict(dict):
    def __init__(self, source: Any = (), /, **more: Any) -> None:
        OrderedDict.update(self, source, **more)

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> Any:
        made = cls()
        for key in iterable:
            made[key] = value
        return made

    def update(self, source: Any = (), /, **more: Any) -> None:
        if defines(self, "__setitem__") or defines(source, "__getitem__"):
            MutableMapping.update(self, source, **more)
        else:
            dict.update(self, source, **more)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if not _has_hooks(self):
            return dict.setdefault(self, key, default)
        if key in self:
            return self[key]
        self[key] = default
        return default

    def pop(self, key: Any, *default: Any) -> Any:
        if _has_hooks(self):
            unknown()
        if not self:
            hash(key)  # An empty dict would not.
        return dict.pop(self, key, *default)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        if not self:
            raise KeyError(key)
        value = dict.pop(self, key)
        others = [] if last else list(dict.items(self))
        for other, _ in others:
            dict.pop(self, other)
        dict.update(self, [(key, value), *others])

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("the dictionary is empty")
        if _has_hooks(self):
            unknown()
        key = list(dict.keys(self))[-1 if last else 0]
        return key, dict.pop(self, key)

    def copy(self) -> Any:
        made = type(self)()
        OrderedDict.update(made, self)
        return made

    def __eq__(self, other: object) -> Any:
        if not is_a(other, dict):
            return NotImplemented
        if not dict.__eq__(self, other):
            return False
        return not is_a(other, OrderedDict) or list(dict.keys(self)) == list(dict.keys(other))

    def __ne__(self, other: object) -> Any:
        return not OrderedDict.__eq__(self, other) if is_a(other, dict) else NotImplemented

    def __or__(self, other: Any) -> Any:
        return OrderedDict.__ior__(type(self)(self), other) if is_a(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return OrderedDict.__ior__(type(self)(other), self) if is_a(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        OrderedDict.update(self, other)
        return self


@sealed(writable="default_factory")
@lacks("fromkeys __repr__")
class defaultdict(dict):
    default_factory = None

    def __init__(self, default_factory: Any = None, /, *source: Any, **more: Any) -> None:
        if sort_of(default_factory) not in ("", "NoneType") and not callable(default_factory):
            raise TypeError("the factory cannot be called")
        put_attribute(self, "default_factory", default_factory)
        dict.update(self, *source, **more)

    def __missing__(self, key: Any, /) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)

    __copy__ = copy

    def __or__(self, other: Any) -> Any:
        if not is_a(other, dict):
            return NotImplemented
        return type(self)(self.default_factory, [*dict.items(self), *dict.items(other)])

    def __ror__(self, other: Any) -> Any:
        if not is_a(other, dict):
            return NotImplemented
        return type(self)(self.default_factory, [*dict.items(other), *dict.items(self)])


def _pairs(counter: Any, other: Any) -> list[tuple[Any, Any, Any]]:
    """Each key of two counters, with its two counts."""
    keys = [*counter, *[key for key in other if key not in counter]]
    return [(key, counter[key], other[key]) for key in keys]


def _combining(combine: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if not is_a(other, Counter):
            return NotImplemented
        made = Counter()
        for key, left, right in _pairs(self, other):
            count = combine(left, right)
            if count > 0:
                made[key] = count
        return made

    return method


def _in_place(combine: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if not is_a(other, Counter):
            return unknown(self, other)
        for key, left, right in _pairs(self, other):
            count = combine(left, right)
            if count > 0:
                self[key] = count
            else:
                del self[key]
        return self

    return method


def _for_all(holds: Callable[[Any, Any], Any], strictly: bool = False) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if not is_a(other, Counter):
            return NotImplemented
        answer = all(holds(left, right) for _, left, right in _pairs(self, other))
        return answer and self != other if strictly else answer

    return method


def _counts(source: Any) -> Any:
    if source is None:
        return ()
    return source.items() if isinstance(source, Mapping) else ((item, 1) for item in source)


@lacks("fromkeys __repr__")
class Counter(dict):
    def __init__(self, items: Any = None, /, **more: int) -> None:
        self.update(items, **more)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        if key in self:
            dict.__delitem__(self, key)

    def update(self, items: Any = None, /, **more: int) -> None:
        if is_a(items, Mapping) and not self:
            dict.update(self, items)
        else:
            for key, count in _counts(items):
                self[key] = count + self.get(key, 0)
        if more:
            self.update(more)

    def subtract(self, items: Any = None, /, **more: int) -> None:
        for source in (items, more):
            for key, count in _counts(source):
                self[key] = self.get(key, 0) - count

    def total(self) -> int:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, int]]:
        if sort_of(n) not in ("int", "NoneType"):
            return unknown(n)
        if n is not None and n <= 0:
            return []
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def copy(self) -> Any:
        return type(self)(self)

    def __pos__(self) -> Any:
        return Counter({key: count for key, count in self.items() if count > 0})

    def __neg__(self) -> Any:
        return Counter({key: -count for key, count in self.items() if count < 0})

    def __ne__(self, other: object) -> Any:
        return not self == other if is_a(other, Counter) else NotImplemented

    __add__, __iadd__ = _combining(lambda a, b: a + b), _in_place(lambda a, b: a + b)
    __sub__, __isub__ = _combining(lambda a, b: a - b), _in_place(lambda a, b: a - b)
    __or__, __ior__ = _combining(max), _in_place(max)
    __and__, __iand__ = _combining(lambda a, b: min(b, a)), _in_place(min)
    __eq__ = _for_all(lambda a, b: a == b)
    __le__, __lt__ = _for_all(lambda a, b: a <= b), _for_all(lambda a, b: a <= b, strictly=True)
    __ge__, __gt__ = _for_all(lambda a, b: a >= b), _for_all(lambda a, b: a >= b, strictly=True)


def _changing(queue: Any) -> list[Any]:
    """A deque's items, for a change that its iterators must notice."""
    put_attribute(queue, "_model_changes", queue._model_changes + 1)
    return queue._model_items


def _walk(queue: Any, first: int, step: int) -> Iterator[Any]:
    items, changes, size = queue._model_items, queue._model_changes, len(queue._model_items)
    # One more turn than there are items, since a change after the last one raises too.
    return (
        items[first + step * at]
        for at in range(plain(size) + 1)
        if (queue._model_changes == changes or unknown()) and at < size
    )


def _by_items(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        return compare(list(self), list(other)) if is_a(other, deque) else NotImplemented

    return method


@sealed("maxlen")
@lacks("__imul__ __mul__ __rmul__ __repr__")
class deque:
    maxlen = None
    _model_changes = 0
    __hash__ = None

    def __new__(cls, *_positional: Any, **_named: Any) -> Any:
        made = object.__new__(cls)
        put_attribute(made, "_model_items", [])
        return made

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and len(range(maxlen)) != maxlen:
            raise ValueError("a negative length")
        put_attribute(self, "maxlen", maxlen if maxlen is None else maxlen + 0)
        deque.clear(self)
        deque.extend(self, iterable)

    def __len__(self) -> int:
        return len(self._model_items)

    def __iter__(self) -> Iterator[Any]:
        return _walk(self, 0, 1)

    def __reversed__(self) -> Iterator[Any]:
        return _walk(self, -1, -1)

    def __contains__(self, item: Any) -> bool:
        return item in tuple(self._model_items)

    def __getitem__(self, at: int) -> Any:
        return self._model_items[at + 0]

    def __setitem__(self, at: int, item: Any) -> None:
        self._model_items[at + 0] = item

    def __delitem__(self, at: int) -> None:
        del _changing(self)[at + 0]

    def __add__(self, other: Any) -> Any:
        if not is_a(other, deque):
            return NotImplemented
        return deque.__iadd__(deque.copy(self), other)

    def __iadd__(self, items: Any) -> Any:
        deque.extend(self, items)
        return self

    __eq__ = _by_items(lambda a, b: a == b)
    __lt__, __le__ = _by_items(lambda a, b: a < b), _by_items(lambda a, b: a <= b)
    __gt__, __ge__ = _by_items(lambda a, b: a > b), _by_items(lambda a, b: a >= b)

    def append(self, item: Any, /) -> None:
        items = _changing(self)
        items.append(item)
        if self.maxlen is not None and len(items) > self.maxlen:
            items.pop(0)

    def appendleft(self, item: Any, /) -> None:
        items = _changing(self)
        items.insert(0, item)
        if self.maxlen is not None and len(items) > self.maxlen:
            items.pop()

    def extend(self, items: Iterable[Any], /) -> None:
        for item in list(items) if is_a(items, deque) else items:
            deque.append(self, item)

    def extendleft(self, items: Iterable[Any], /) -> None:
        for item in list(items) if is_a(items, deque) else items:
            deque.appendleft(self, item)

    def insert(self, at: int, item: Any, /) -> None:
        at = operator.index(at)
        if len(self._model_items) == self.maxlen:
            raise IndexError("the deque is full")
        _changing(self).insert(at, item)

    def pop(self) -> Any:
        return _changing(self).pop()

    def popleft(self) -> Any:
        return _changing(self).pop(0)

    def remove(self, item: Any, /) -> None:
        _changing(self).remove(item)

    def clear(self) -> None:
        _changing(self).clear()

    def reverse(self) -> None:
        _changing(self).reverse()

    def rotate(self, n: int = 1, /) -> None:
        items = _changing(self)
        cut = -operator.index(n) % (len(items) or 1)
        items[:] = items[cut:] + items[:cut]

    def count(self, item: Any, /) -> int:
        return self._model_items.count(item)

    def index(self, item: Any, /, *bounds: int) -> int:
        return self._model_items.index(item, *bounds)

    def copy(self) -> Any:
        return type(self)(self) if self.maxlen is None else type(self)(self, self.maxlen)

    __copy__ = copy


@lacks("copy fromkeys __copy__ __ior__ __or__ __ror__")
class UserDict(MutableMapping):
    def __init__(self, source: Any = None, /, **more: Any) -> None:
        self.data: dict[Any, Any] = {}
        if source is not None:
            self.update(source)
        if more:
            self.update(more)

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and defines(self, "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __repr__(self) -> str:
        return repr(self.data)

    def get(self, key: Any, default: Any = None) -> Any:
        # From Python 3.12, it first asks whether the key is there.
        if sort_of(self) != "<UserDict>" and key not in self:
            try:
                perhaps(lambda: self[key])
            except KeyError:
                return default
            unknown()
        return Mapping.get(self, key, default)
