"""itertools."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

_ENDED = object()


def _from_iterable(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _from_iterable(iterables)


chain.from_iterable = _from_iterable


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    return (object for _ in (count() if times is None else range(times)))


def cycle(items: Iterable[Any]) -> Iterator[Any]:
    saved = list(items)
    while saved:
        yield from saved


def islice(items: Iterable[Any], *bounds: int | None) -> Iterator[Any]:
    start, stop, step = (None, *bounds, None) if len(bounds) == 1 else (*bounds, None)[:3]
    start, step = start or 0, step or 1
    if start < 0 or step < 0 or (stop is not None and stop < 0):
        raise ValueError("a negative bound")
    numbered = zip(count() if stop is None else range(stop), items)
    return (item for at, item in numbered if at >= start and (at - start) % step == 0)


def takewhile(keep: Callable[..., Any], items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if not keep(item):
            return
        yield item


def dropwhile(drop: Callable[..., Any], items: Iterable[Any]) -> Iterator[Any]:
    dropping = True
    for item in items:
        if dropping and drop(item):
            continue
        dropping = False
        yield item


def filterfalse(drop: Callable[..., Any] | None, items: Iterable[Any]) -> Iterator[Any]:
    return (item for item in items if not (item if drop is None else drop(item)))


def starmap(function: Callable[..., Any], items: Iterable[Any]) -> Iterator[Any]:
    return (function(*item) for item in items)


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[Any]:
    iterators = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(iterator, _ENDED) for iterator in iterators]
        if all(item is _ENDED for item in row):
            return
        yield tuple([fillvalue if item is _ENDED else item for item in row])


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[Any]:
    rows: list[tuple[Any, ...]] = [()]
    for choices in [list(iterable) for iterable in iterables] * repeat:
        rows = [(*row, choice) for row in rows for choice in choices]
    return iter(rows)


def pairwise(items: Iterable[Any]) -> Iterator[Any]:
    listed = list(items)
    return zip(listed, listed[1:])


def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[Any]:
    group: list[Any] = []
    label = None
    for item in iterable:
        item_label = item if key is None else key(item)
        if group and item_label != label:
            yield label, iter(group)
            group = []
        label = item_label
        group.append(item)
    if group:
        yield label, iter(group)
