"""enum's shortcut for the standard library's own enumerations, such as http.HTTPStatus."""

from typing import Any

from _evaluator import to_enum


def _simple_enum(base: Any, **_options: Any) -> Any:
    return lambda cls: to_enum(cls, base)
