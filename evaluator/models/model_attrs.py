"""attrs, as dataclasses. Validators and converters are not run, so its classes are guesses."""

from typing import Any

from _evaluator import likely, to_dataclass


def define(cls: Any = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda later: likely(to_dataclass(later, **options))
    return likely(to_dataclass(cls, **options))


frozen = mutable = s = attrs = define
