"""Random draws."""

import uuid
from typing import Any

from _evaluator import (
    ambient,
    arrange,
    is_sure,
    likely,
    plain,
    put_attribute,
    sort_of,
    unknown,
    unsaid,
    untraced,
)
from _outside.replies import turn, within

_PLAIN = ("NoneType", "bool", "int", "float", "str", "bytes")

_last: dict[str, Any] = {}


def _answer(place: str, key: str, is_repeat: bool, value: Any) -> Any:
    if is_repeat and repr(untraced(value)) != _last[place]:
        return unknown(value)
    _last[place] = repr(untraced(value))
    arrange(key, "reply", place, "%", value)
    return value


def _drawn(place: str, usual: Any, low: Any, high: Any) -> Any:
    key, is_repeat = turn(place)
    value = ambient(key, untraced(usual))
    return _answer(place, key, is_repeat, within(value, low, high)) if is_sure(value) else value


def fraction(place: str, /) -> Any:
    return _drawn(place, 0.5, 0.0, 0.9999999)


def uniform(place: str, /, a: Any, b: Any) -> Any:
    low, high = a + 0.0, b + 0.0
    if sort_of(low) != "float" or sort_of(high) != "float" or not plain(low) <= plain(high):
        return unknown(a, b)
    return _drawn(place, (low + high) / 2, low, high)


def between(place: str, /, a: Any, b: Any) -> Any:
    # The real one refuses what a patched one would take.
    if not isinstance(a, int) or not isinstance(b, int) or a > b:
        return unknown(a, b)
    return _drawn(place, a + 0, a + 0, b + 0)


def below(place: str, start: Any, stop: Any = None, /) -> Any:
    return between(place, 0, start - 1) if plain(stop) is None else between(place, start, stop - 1)


def identifier(place: str, /) -> Any:
    key, _ = turn(place)
    usual = (int(key[-1]) * 0x1111_1111 << 96) + 0x4000_8000_0000_0000_0000
    number = ambient(key, usual)
    made = object.__new__(uuid.UUID)
    if is_sure(number):
        number = within(number, 0, 2**128 - 1)
        arrange(key, "reply", place, "<uuid>.UUID(%)", f"{untraced(number):032x}")
    put_attribute(made, "int", number)
    put_attribute(made, "is_safe", unsaid())
    return made


def choice(place: str, /, seq: Any) -> Any:
    if not isinstance(seq, (list, tuple, str, range)) or not seq:
        return unknown(seq)
    key, is_repeat = turn(place)
    index = ambient(key, 0)
    if not is_sure(index):
        return likely(seq[0])
    item = seq[within(index, 0, plain(len(seq)) - 1)]
    return _answer(place, key, is_repeat, item) if sort_of(item) in _PLAIN else unknown(item)
