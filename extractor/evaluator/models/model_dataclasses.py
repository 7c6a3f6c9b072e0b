"""dataclasses."""

from typing import Any

from _evaluator import own_attributes, to_dataclass


def dataclass(cls: Any = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda later: to_dataclass(later, **options)
    return to_dataclass(cls, **options)


def replace(instance: Any, /, **changes: Any) -> Any:
    own = own_attributes(instance)
    kept = {name: own[name] for name in instance.__match_args__}
    return type(instance)(**{**kept, **changes})
