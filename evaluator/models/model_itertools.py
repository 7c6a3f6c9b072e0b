"""itertools. A function checks its arguments at once, so none is itself a generator."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _evaluator import lacks, matches, plain, sealed, sort_of, unknown

_ENDED = object()


def _from_iterable(iterables: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _from_iterable(iterables)


chain.from_iterable = _from_iterable


def _counting(start: Any, step: Any) -> Iterator[Any]:
    while True:
        yield start
        start += step


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    if sort_of(start) not in ("int", "float") or sort_of(step) not in ("int", "float"):
        unknown()
    return (number for number in _counting(start, step))


def repeat(object: Any, times: Any = _ENDED) -> Iterator[Any]:
    if plain(times) is not _ENDED and abs(plain(times)) > sys.maxsize:
        unknown()
    return (object for _ in range(sys.maxsize if plain(times) is _ENDED else times))


def _cycling(items: Iterator[Any]) -> Iterator[Any]:
    saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in _cycling(iter(items)))


def islice(items: Iterable[Any], bound: int | None, /, *more: int | None) -> Iterator[Any]:
    if len(more) > 2:
        raise TypeError("too many arguments")
    start, stop, step = (bound, *more, None)[:3] if more else (None, bound, None)
    for number in (start, stop, step):
        if sort_of(number) not in ("int", "NoneType"):
            unknown()
        if number is not None and (number < 0 or plain(number) > sys.maxsize):
            raise ValueError("a bound is out of range")
    if step == 0:
        raise ValueError("the step is zero")
    start, step = start or 0, step or 1
    last = sys.maxsize if stop is None else stop if plain(stop >= start) else start
    return (
        item for at, item in zip(range(last), items) if at >= start and (at - start) % step == 0
    )


def _taking(keep: Callable[..., Any], items: Iterator[Any]) -> Iterator[Any]:
    for item in items:
        if not keep(item):
            return
        yield item


def takewhile(keep: Callable[..., Any], items: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in _taking(keep, iter(items)))


def dropwhile(drop: Callable[..., Any], items: Iterable[Any], /) -> Iterator[Any]:
    is_dropping = True

    def is_kept(item: Any) -> bool:
        nonlocal is_dropping
        if is_dropping and drop(item):
            return False
        is_dropping = False
        return True

    return (item for item in items if is_kept(item))


def filterfalse(drop: Callable[..., Any] | None, items: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in items if not (item if drop is None else drop(item)))


def starmap(function: Callable[..., Any], items: Iterable[Any], /) -> Iterator[Any]:
    return (function(*item) for item in items)


def _zipping(iterators: list[Iterator[Any]], fillvalue: Any) -> Iterator[Any]:
    while True:
        row = [next(iterator, _ENDED) for iterator in iterators]
        if all(item is _ENDED for item in row):
            return
        yield tuple([fillvalue if item is _ENDED else item for item in row])


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[Any]:
    return (row for row in _zipping([iter(iterable) for iterable in iterables], fillvalue))


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[Any]:
    if plain(repeat) < 1:
        unknown()
    rows: list[tuple[Any, ...]] = [()]
    for choices in [list(iterable) for iterable in iterables] * repeat:
        rows = [(*row, choice) for row in rows for choice in choices]
    return iter(rows)


def pairwise(items: Iterable[Any], /) -> Iterator[Any]:
    if sort_of(items) in ("str", "bytes", "tuple"):
        return (pair for pair in zip(items, items[1:]))
    window: list[Any] = []

    def is_full(item: Any) -> bool:
        window[:] = [*window[-1:], item]
        return len(window) == 2

    return (tuple(window) for item in items if is_full(item))


@sealed(writable="_model_source _model_key _model_ahead _model_group")
@lacks("__reduce__ __setstate__")
class groupby:
    """It and its groups read from one iterator, so a group is empty once the next has begun."""

    def __init__(self, iterable: Iterable[Any], key: Any = None) -> None:
        self._model_source = iter(iterable)
        self._model_key = key
        self._model_ahead: tuple[Any, Any] | None = None  # The next item, behind its label.
        self._model_group: _grouper | None = None

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> tuple[Any, Any]:
        last = self._model_group
        if last is not None:
            last._model_owner = None
        label = _peek(self)[0]
        while last is not None and matches(last._model_label, label):
            self._model_ahead = None
            label = _peek(self)[0]
        self._model_group = _grouper(self, label)
        return label, self._model_group


def _peek(groups: groupby) -> tuple[Any, Any]:
    if groups._model_ahead is None:
        item = next(groups._model_source)
        groups._model_ahead = (item if groups._model_key is None else groups._model_key(item), item)
    return groups._model_ahead


@sealed(writable="_model_owner _model_label")
@lacks("__reduce__")
class _grouper:
    def __init__(self, owner: groupby, label: Any) -> None:
        self._model_owner: groupby | None = owner
        self._model_label = label

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if self._model_owner is None:
            raise StopIteration
        label, item = _peek(self._model_owner)
        if not matches(self._model_label, label):
            raise StopIteration
        self._model_owner._model_ahead = None
        return item
