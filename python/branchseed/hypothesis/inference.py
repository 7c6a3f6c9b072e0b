"""A type's strategy: `st.from_type`, and beyond it what validators and type arguments demand."""

import math
import typing
from collections import abc
from collections.abc import Mapping
from decimal import Decimal
from types import UnionType
from typing import Annotated, Any, Union

from hypothesis import strategies as st

from branchseed.hypothesis import choices, records

Strategy = st.SearchStrategy[Any]

_LISTS: dict[object, Any] = {list: list, abc.Sequence: list, abc.Iterable: list, tuple: tuple}
_SETS: dict[object, Any] = {set: st.sets, abc.Set: st.sets, frozenset: st.frozensets}
_SCALARS = None | bool | int | float | str | bytes


def strategy_for(hint: Any, limits: Mapping[str, Any] | None = None) -> Strategy:
    """A constructor may still refuse what is drawn for it, and then the draw raises."""
    limits = limits or {}
    if "options" in limits and not isinstance(limits["options"], str):
        options = limits["options"]
        return st.sampled_from(
            sorted(options, key=repr) if isinstance(options, set) else [*options]
        )
    if hint is Any:
        hint = limits.get("type", str if "pattern" in limits else _SCALARS)
        hint = Union[hint] if isinstance(hint, tuple) else hint  # noqa: UP007
    if not limits and not _needs_help(hint, set()):
        return st.from_type(hint)
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return strategy_for(parts[0], {**records.limits_in(parts[1:]), **limits})
    if origin in (Union, UnionType):
        return st.one_of([strategy_for(part, limits) for part in parts])
    if not choices.is_registered(hint) and (fields := records.fields_of(hint)) is not None:
        return st.deferred(lambda: _built(origin or hint, fields))
    if records.is_typed_dict(origin or hint):
        return st.deferred(lambda: _keyed(hint))
    return _limited(hint, limits)


def _needs_help(hint: Any, seen: set[int]) -> bool:
    if id(hint) in seen or choices.is_registered(hint):
        return False
    seen.add(id(hint))
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        if any(isinstance(part, st.SearchStrategy) for part in parts[1:]):
            return False
        is_pydantic = any(type(part).__module__.startswith("pydantic") for part in parts[1:])
        return is_pydantic or _needs_help(parts[0], seen)
    kind = origin or hint
    if records.is_model(kind) or records.is_attrs(kind):
        return True
    if records.fields_of(kind) is not None or records.is_typed_dict(kind):
        inner = records.declared_types(hint).values()
        return bool(records.type_arguments(hint)) or any(_needs_help(each, seen) for each in inner)
    return any(_needs_help(part, seen) for part in parts)


def _built(kind: Any, fields: list[records.Field]) -> Strategy:
    def drawn(is_required: bool) -> dict[str, Strategy]:
        chosen = [one for one in fields if one.is_required == is_required]
        return {one.keyword: strategy_for(one.hint, one.limits) for one in chosen}

    optional = {name: each for name, each in drawn(False).items() if _is_usable(each)}
    return st.fixed_dictionaries(drawn(True), optional=optional).map(lambda given: kind(**given))


def _is_usable(strategy: Strategy) -> bool:
    try:
        strategy.validate()
    except Exception:
        return False
    return True


def _keyed(hint: Any) -> Strategy:
    required, optional = records.keys_of(hint)
    return st.fixed_dictionaries(
        {key: strategy_for(each) for key, each in required.items()},
        optional={key: strategy_for(each) for key, each in optional.items()},
    )


def _limited(hint: Any, limits: Mapping[str, Any]) -> Strategy:
    kind, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    least, most = limits.get("min_length", 0), limits.get("max_length")
    sizes = {"min_size": least, "max_size": most}
    if kind is tuple and parts and parts[-1] is not ...:
        return st.tuples(*map(strategy_for, parts))
    first, last = (parts[0], parts[-1]) if parts else (int, int)
    if kind in _LISTS:
        return st.lists(strategy_for(first), **sizes).map(_LISTS[kind])
    if kind in _SETS:
        return typing.cast("Strategy", _SETS[kind](strategy_for(first), **sizes))
    if kind in (dict, abc.Mapping):
        return st.dictionaries(strategy_for(first), strategy_for(last), **sizes)
    if kind is str and "pattern" in limits:
        texts = st.from_regex(
            limits["pattern"], fullmatch=True, alphabet=st.characters(codec="ascii")
        )
        return texts.filter(lambda text: least <= len(text) <= (most or len(text)))
    if kind is str and limits.get("words"):
        word, rest = st.sampled_from(limits["words"]), st.text()
        texts = st.one_of(
            word, st.tuples(word, rest).map("".join), st.tuples(rest, word).map("".join), rest
        )
        return texts.filter(lambda text: least <= len(text) <= (most or len(text)))
    if kind in (str, bytes):
        return st.text(**sizes) if kind is str else st.binary(**sizes)
    if kind in (int, float, Decimal):
        return _number(kind, limits)
    return st.from_type(hint)


def _number(kind: type, limits: Mapping[str, Any]) -> Strategy:
    above, below = limits.get("gt"), limits.get("lt")
    low, high = limits.get("ge", above), limits.get("le", below)
    numbers: Strategy
    if step := limits.get("multiple_of", 1 if kind is int else None):
        low = None if low is None else math.ceil(low / step if step != 1 else low)
        high = None if high is None else math.floor(high / step if step != 1 else high)
        numbers = st.integers(low, high).map(lambda count: kind(count * step))
    else:
        numbers = st.floats(low, high) if kind is float else st.decimals(low, high, allow_nan=False)
    return numbers.filter(lambda number: number not in (above, below))
