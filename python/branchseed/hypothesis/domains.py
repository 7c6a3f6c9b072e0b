"""What one parameter may be: its strategy, and which seeds it admits."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import HypothesisWarning, InvalidArgument

from branchseed.hypothesis import choices
from branchseed.hypothesis.hints import conforms
from branchseed.hypothesis.inference import Strategy, strategy_for
from branchseed.hypothesis.subject import Subject

OMITTED = object()  # Drawn for an optional parameter that is to keep its default.
_PLAIN_TYPES = (type(None), bool, int, float, str, bytes, bytearray)


@dataclass(frozen=True)
class Widened:
    strategy: Strategy
    where: Callable[[Any], object] | None


def widen(strategy: Strategy, where: Callable[[Any], object] | None = None) -> Widened:
    """Lets a parameter take seeds from outside `strategy`: all, or those that `where` accepts."""
    return Widened(strategy, where)


@dataclass
class Domain:
    strategy: Strategy
    accepts: Callable[[Any], object] | None
    """Admits a seed that is not seen to be in the strategy."""
    is_inferred: bool = False
    doubted: bool = False
    """Some seed was kept out only because the strategy cannot be looked into."""

    def admit(self, value: object) -> Sequence[Any] | None:
        """The choices that make the seed, as far as they are known. None if it is kept out."""
        finding = choices.find(self.strategy, value)
        if finding.choices is not None:
            return finding.choices
        if self.accepts is None:
            self.doubted |= not finding.is_refuted
            return None
        try:
            return () if self.accepts(value) else None
        except Exception:
            return None


def given_domain(given: Strategy | Widened) -> Domain:
    if isinstance(given, Widened):
        return Domain(given.strategy, given.where or (lambda _: True))
    return Domain(given, choices.pattern_test(given))


def inferred_domain(subject: Subject, name: str, seeds: Sequence[Any]) -> Domain:
    """From the annotation, else the default, else the types of the parameter's seeds."""
    parameter = subject.parameters[name]
    hint = subject.hint(name)
    strategy = None if hint is Parameter.empty else _from_type(hint)
    if parameter.kind is Parameter.VAR_POSITIONAL:
        hint = Any if hint is Parameter.empty else tuple[hint, ...]  # type: ignore[valid-type]
        strategy = st.lists(strategy).map(tuple) if strategy is not None else None
    elif parameter.kind is Parameter.VAR_KEYWORD:
        hint = Any if hint is Parameter.empty else dict[str, hint]  # type: ignore[valid-type]
        strategy = None
    elif hint is Parameter.empty:
        has_default = parameter.default is not Parameter.empty and parameter.default is not None
        hint, strategy = Any, _like([parameter.default] if has_default else seeds)
    if subject.is_optional(name):
        strategy = st.just(OMITTED) if strategy is None else st.just(OMITTED) | strategy
    elif strategy is None and not seeds:
        raise InvalidArgument(
            f"Nothing says what {name!r} of {subject.name} is; pass a strategy as {name}=..."
        )
    strategy = st.nothing() if strategy is None else strategy
    return Domain(strategy, lambda value: conforms(value, hint), is_inferred=True)


def _from_type(hint: Any) -> Strategy | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", HypothesisWarning)  # That a class gives only one value.
        try:
            strategy = strategy_for(hint)
            strategy.validate()
        except Exception:
            return None
    return None if strategy.is_empty else strategy


def _like(values: Sequence[Any]) -> Strategy | None:
    """Values of the commonest type. None wins only if it is alone, as it is the solver's blank."""
    kinds = [type(value) for value in values if value is not None] or [type(v) for v in values]
    if not kinds:
        return None
    kind = max(kinds, key=kinds.count)
    alike = [value for value in values if type(value) is kind]
    if kind is dict:
        keys = _like([key for value in alike for key in value])
        items = _like([item for value in alike for item in value.values()])
        return st.builds(dict) if keys is None or items is None else st.dictionaries(keys, items)
    if kind in (list, tuple, set, frozenset):
        items = _like([item for value in alike for item in value])
        if items is None:
            return st.builds(kind)
        return st.lists(items) if kind is list else st.lists(items).map(kind)
    return st.from_type(kind) if kind in _PLAIN_TYPES else None
