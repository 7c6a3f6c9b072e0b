"""dataclasses."""

from typing import Any

from _evaluator import is_known, record_fields, to_dataclass, unknown, unsaid


def _made(cls: Any, options: dict[str, Any]) -> Any:
    made = to_dataclass(cls, **options)
    if options.get("slots") and is_known(made):
        made.__slots__ = [name for name, _, is_kept in record_fields(made) if is_kept]
    if options.get("match_args") is False:
        made.__match_args__ = unsaid()
    return made


def dataclass(cls: Any = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda later: _made(later, options)
    return _made(cls, options)


def replace(instance: Any, /, **changes: Any) -> Any:
    fields = record_fields(instance)
    if not is_known(fields) or isinstance(instance, type):
        return unknown(instance)
    for name, in_init, is_kept in fields:
        if name in changes:
            if not in_init:
                return unknown(instance)  # The versions raise different errors.
        elif in_init:
            changes[name] = getattr(instance, name) if is_kept else unknown()
    return type(instance)(**changes)
