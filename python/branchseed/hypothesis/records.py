"""The fields of dataclasses, attrs classes and Pydantic models, and what each may hold.

Neither library is imported here: a class that uses one has done that already.
"""

import dataclasses
import inspect
import sys
import typing
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

_BOUNDS = {"<": "lt", "<=": "le", ">=": "ge", ">": "gt"}
_CONSTRAINTS = (*_BOUNDS.values(), "multiple_of", "min_length", "max_length", "pattern")
_MARKERS = ("Required", "NotRequired", "ReadOnly")


@dataclass(frozen=True)
class Field:
    keyword: str
    """By which the constructor takes it."""
    hint: Any
    is_required: bool
    limits: Mapping[str, Any]
    """Pydantic's constraints, attrs's `options` and `type`, and the `words` in a validator."""


def is_model(kind: object) -> bool:
    return inspect.isclass(kind) and hasattr(kind, "__pydantic_fields__")


def is_attrs(kind: object) -> bool:
    return inspect.isclass(kind) and hasattr(kind, "__attrs_attrs__")


def fields_of(hint: Any) -> list[Field] | None:
    """What the constructor takes. None if the class is none of the three."""
    kind = typing.get_origin(hint) or hint
    if is_model(kind):
        checks = kind.__pydantic_decorators__.field_validators.values()
        return [
            Field(
                _alias(name, one),
                one.annotation,
                one.is_required(),
                limits_in([one]) | _words(each.func for each in checks if name in each.info.fields),
            )
            for name, one in kind.__pydantic_fields__.items()
        ]
    if is_attrs(kind):
        types, nothing = declared_types(hint), sys.modules["attr"].NOTHING
        return [
            Field(
                getattr(one, "alias", None) or one.name.lstrip("_"),
                types.get(one.name, one.type or Any),
                one.default is nothing,
                _validated(one.validator),
            )
            for one in kind.__attrs_attrs__
            if one.init
        ]
    if inspect.isclass(kind) and dataclasses.is_dataclass(kind):
        types = declared_types(hint)
        return [
            Field(name, _initial(types.get(name, Any)), one.default is one.empty, {})
            for name, one in inspect.signature(kind).parameters.items()
        ]
    return None


def declared_types(hint: Any, of: Any = None) -> dict[str, Any]:
    """The annotations of a class, or `of` its method, with a generic's arguments filled in."""
    kind = typing.get_origin(hint) or hint
    try:
        types = typing.get_type_hints(of or kind, include_extras=True)
    except Exception:
        return {}
    given = type_arguments(hint)
    return {name: _filled(each, given) for name, each in types.items()}


def keys_of(hint: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """A TypedDict's required keys and its others, with their types.

    Its own `__required_keys__` does not see the markers in annotations that are text.
    """
    required: dict[str, Any] = {}
    optional: dict[str, Any] = {}
    for key, each in declared_types(hint).items():
        is_required = key in (typing.get_origin(hint) or hint).__required_keys__
        inner = each
        while (marker := getattr(typing.get_origin(inner), "_name", "")) in _MARKERS:
            is_required = is_required if marker == "ReadOnly" else marker == "Required"
            [inner] = typing.get_args(inner)
        (required if is_required else optional)[key] = inner
    return required, optional


def is_typed_dict(kind: object) -> bool:
    """Those of typing_extensions too."""
    return inspect.isclass(kind) and hasattr(kind, "__required_keys__")


def limits_in(metadata: Any) -> dict[str, Any]:
    """From Pydantic's `Field` and the constraints of annotated-types."""
    limits: dict[str, Any] = {}
    for item in metadata:
        limits |= limits_in(getattr(item, "metadata", ()))
        limits |= {n: v for n in _CONSTRAINTS if (v := getattr(item, n, None)) is not None}
    return limits


def passes_validators(value: Any) -> bool:
    """A seed's set-up can assign what the constructor would have refused."""
    kind = type(value)
    try:
        if is_attrs(kind):
            sys.modules["attr"].validate(value)
        elif is_model(kind):
            fields = kind.__pydantic_fields__.items()
            given = getattr(value, "model_fields_set", kind.__pydantic_fields__)
            kind(**{_alias(n, one): getattr(value, n) for n, one in fields if n in given})
    except Exception:
        return False
    return True


def _alias(name: str, field: Any) -> str:
    return field.validation_alias if isinstance(field.validation_alias, str) else name


def _initial(hint: Any) -> Any:
    return hint.type if isinstance(hint, dataclasses.InitVar) else hint


def _words(validators: Iterable[Any]) -> dict[str, Any]:
    codes = [each.__code__ for each in validators if hasattr(each, "__code__")]
    constants = [each for code in codes for each in code.co_consts]
    flat = [
        one
        for each in constants
        for one in (each if isinstance(each, tuple | frozenset) else [each])
    ]
    words = sorted({each for each in flat if isinstance(each, str)})
    return {"words": words} if words else {}


def _validated(validator: Any) -> dict[str, Any]:
    limits = _words([validator])
    inner = getattr(validator, "_validators", None) or [getattr(validator, "validator", None)]
    for each in filter(None, inner):
        limits |= _validated(each)
    if operator := _BOUNDS.get(getattr(validator, "compare_op", "")):
        limits[operator] = validator.bound
    for name in ("options", "type", "min_length", "max_length", "pattern"):
        if hasattr(validator, name):
            limits[name] = getattr(validator, name)
    return limits


def type_arguments(hint: Any) -> dict[Any, Any]:
    kind = typing.get_origin(hint) or hint
    own = dict(zip(getattr(kind, "__parameters__", ()), typing.get_args(hint), strict=False))
    inherited: dict[Any, Any] = {}
    for base in vars(kind).get("__orig_bases__", ()):
        if inspect.isclass(typing.get_origin(base)):
            inherited |= type_arguments(_filled(base, own))
    return inherited | own


def _filled(hint: Any, given: Mapping[Any, Any]) -> Any:
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    if typing.get_origin(hint) is not None:
        with suppress(AttributeError, TypeError):
            return hint[tuple(given.get(each, each) for each in hint.__parameters__)]
    return hint
