"""attrs' validators."""

import re
from collections.abc import Callable
from typing import Any

from _evaluator import plain
from attrs import _validate


def _demanding(holds: Callable[[Any], Any], error: Any = ValueError) -> Any:
    def validator(_instance: Any, _attribute: Any, value: Any) -> None:
        if not holds(value):
            raise error("the value is not valid")

    return validator


def instance_of(type: Any) -> Any:
    return _demanding(lambda value: isinstance(value, type), TypeError)


def in_(options: Any) -> Any:
    return _demanding(lambda value: value in options)


def gt(val: Any) -> Any:
    return _demanding(lambda value: value > val)


def ge(val: Any) -> Any:
    return _demanding(lambda value: value >= val)


def lt(val: Any) -> Any:
    return _demanding(lambda value: value < val)


def le(val: Any) -> Any:
    return _demanding(lambda value: value <= val)


def min_len(length: Any) -> Any:
    return _demanding(lambda value: len(value) >= length)


def max_len(length: Any) -> Any:
    return _demanding(lambda value: len(value) <= length)


def matches_re(regex: Any, flags: Any = 0) -> Any:
    pattern = re.compile(regex, flags)
    return _demanding(pattern.fullmatch)


def and_(*validators: Any) -> Any:
    return lambda instance, attribute, value: _validate(validators, instance, attribute.name, value)


def optional(validator: Any) -> Any:
    def unless_none(instance: Any, attribute: Any, value: Any) -> None:
        if plain(value) is not None:
            _validate(validator, instance, attribute.name, value)

    return unless_none
