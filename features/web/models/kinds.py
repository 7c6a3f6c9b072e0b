"""Annotations as Pydantic reads them: each kind converts a value, and gives its JSON schema.

An annotation comes from the evaluator as (dotted name, class, arguments).
"""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from _evaluator import fields, is_known, likely, parameters, unknown, untraced
from _web.exchange import Open

ANY = ("typing.Any", None, ())
MISSING = object()

_SCHEMA_DEPTH = 6
_TRUE = (True, "true", "1", "yes", "on")
_KEYWORDS = {
    "gt": "exclusiveMinimum",
    "ge": "minimum",
    "lt": "exclusiveMaximum",
    "le": "maximum",
    "multiple_of": "multipleOf",
    "pattern": "pattern",
    "regex": "pattern",
    "format": "format",
}
_SEQUENCES = {
    "list": list,
    "set": set,
    "frozenset": frozenset,
    "tuple": tuple,
    "collections.abc.Sequence": list,
}
_CHECKS = {
    "gt": lambda value, bound: value > bound,
    "ge": lambda value, bound: value >= bound,
    "lt": lambda value, bound: value < bound,
    "le": lambda value, bound: value <= bound,
    "multiple_of": lambda value, step: value % step == 0,
    "min_length": lambda value, bound: len(value) >= bound,
    "min_items": lambda value, bound: len(value) >= bound,
    "max_length": lambda value, bound: len(value) <= bound,
    "max_items": lambda value, bound: len(value) <= bound,
    "pattern": lambda value, pattern: re.search(pattern, value),
    "regex": lambda value, pattern: re.search(pattern, value),
}


class ValidationError(ValueError, Open):
    def errors(self, **_options: Any) -> Any:
        return likely([])

    json = errors


class Rules:
    """Constraints and validators, from `Field(...)`, `constr(...)` or the like."""

    def __init__(self, annotation: Any = ANY, /, **options: Any) -> None:
        self.annotation = annotation
        self.options = {k: v for k, v in options.items() if is_known(v) and v is not None}

    def __or__(self, other: Any) -> Any:
        return unknown()


class Kind:
    """Takes any value. `is_scalar` says that FastAPI looks for it in the query by default."""

    is_scalar = True
    is_sequence = False

    def convert(self, value: Any) -> Any:
        return self.read(value) if is_known(value) else value

    def read(self, value: Any) -> Any:
        return value

    def schema(self, depth: int) -> dict[str, Any]:
        return {}


class _Plain(Kind):
    def __init__(self, schema: dict[str, Any], read: Any) -> None:
        self._schema = schema
        self.read = read

    def schema(self, depth: int) -> dict[str, Any]:
        return self._schema


def _expect(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise ValidationError("the wrong type")
    return value


def _number(kind: Any) -> Any:
    return lambda value: (
        value if isinstance(untraced(value), kind) else kind(_expect(value, (int, float, str)))
    )


def _boolean(value: Any) -> Any:
    return value if isinstance(untraced(value), bool) else _expect(value, (int, str)) in _TRUE


def _formatted(name: str, kind: Any, parse: Any) -> Kind:
    def read(value: Any) -> Any:
        return value if isinstance(untraced(value), kind) else parse(_expect(value, str))

    return _Plain({"type": "string", "format": name}, read)


def _day(text: str) -> Any:
    parsed = datetime.strptime(text, "%Y-%m-%d")
    return date(parsed.year, parsed.month, parsed.day)


def _moment(text: str) -> Any:
    """Without its time zone, which has no model."""
    return likely(datetime.strptime(text[:19], "%Y-%m-%dT%H:%M:%S"))


_PLAIN = {
    "NoneType": _Plain({"type": "null"}, lambda value: _expect(value, type(None))),
    "bool": _Plain({"type": "boolean"}, _boolean),
    "int": _Plain({"type": "integer"}, _number(int)),
    "float": _Plain({"type": "number", "format": "double"}, _number(float)),
    "str": _Plain({"type": "string"}, lambda value: _expect(value, str)),
    "bytes": _Plain({"type": "string"}, lambda value: _expect(value, str).encode()),
    "decimal.Decimal": _Plain({"type": "number"}, Decimal),
    "datetime.date": _formatted("date", date, _day),
    "datetime.datetime": _formatted("date-time", datetime, _moment),
    "uuid.UUID": _formatted("uuid", UUID, UUID),
    "typing.Any": Kind(),
    "object": Kind(),
}
_UNREAD = _Plain({}, unknown)


class _Choice(Kind):
    """A Literal, or an enumeration."""

    def __init__(self, values: list[Any], enumeration: Any = None) -> None:
        self._values = values
        self._enumeration = enumeration

    def read(self, value: Any) -> Any:
        if self._enumeration is not None:
            return self._enumeration(value)
        if value not in self._values:
            raise ValidationError("not one of the values")
        return value

    def schema(self, depth: int) -> dict[str, Any]:
        return {"enum": [as_json(value) for value in self._values]}


class _Union(Kind):
    def __init__(self, members: list[Kind]) -> None:
        self._members = [member for member in members if member is not _PLAIN["NoneType"]]
        self._is_optional = len(self._members) < len(members)
        self.is_scalar = all(member.is_scalar for member in members)
        self.is_sequence = any(member.is_sequence for member in members)

    def read(self, value: Any) -> Any:
        if self._is_optional and untraced(value) is None:
            return value
        # Pydantic prefers a member that takes the value as it is.
        for name in ("bool", "int", "float", "str") if len(self._members) > 1 else ():
            if _PLAIN[name] in self._members and type(untraced(value)).__name__ == name:
                return value
        for member in self._members[:-1]:
            try:
                return member.read(value)
            except ValueError:
                continue
        return self._members[-1].read(value)

    def schema(self, depth: int) -> dict[str, Any]:
        members = [member.schema(depth) for member in self._members]
        return {"anyOf": [*members, {"type": "null"}] if self._is_optional else members}


class _Sequence(Kind):
    is_scalar = False
    is_sequence = True

    def __init__(self, make: Any, items: list[Kind], is_fixed: bool) -> None:
        self._make = make
        self._items = items
        self._is_fixed = is_fixed

    def read(self, value: Any) -> Any:
        _expect(value, (list, tuple, set, frozenset))
        if self._is_fixed:
            if len(value) != len(self._items):
                raise ValidationError("the wrong length")
            return tuple([kind.convert(value[at]) for at, kind in enumerate(self._items)])
        items = [self._items[0].convert(item) for item in value]
        return items if self._make is list else self._make(items)

    def schema(self, depth: int) -> dict[str, Any]:
        items = [kind.schema(depth) for kind in self._items]
        if self._is_fixed:
            count = len(items)
            return {"type": "array", "prefixItems": items, "minItems": count, "maxItems": count}
        return {"type": "array", "items": items[0]}


class _Mapping(Kind):
    is_scalar = False

    def __init__(self, values: Kind) -> None:
        self._values = values

    def read(self, value: Any) -> Any:
        copy = dict(_expect(value, dict))
        for key in untraced(value):
            item = self._values.convert(value[key])
            if type(untraced(item)) is not type(untraced(value[key])):
                copy[key] = item
        return copy

    def schema(self, depth: int) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": self._values.schema(depth)}


class _Model(Kind):
    """A class with fields. They are read on first use, since one may refer to the class."""

    is_scalar = False

    def __init__(self, model: Any) -> None:
        self._model = model

    def read(self, value: Any) -> Any:
        return self._model.model_validate(value)

    def schema(self, depth: int) -> dict[str, Any]:
        if depth >= _SCHEMA_DEPTH:
            return {"type": "object"}
        return object_schema(self._model._fields(), depth + 1)


class _Record(_Model):
    """A dataclass."""

    def __init__(self, model: Any) -> None:
        super().__init__(self)
        self._class = model
        self._known = None

    def _fields(self) -> list[Any]:
        if self._known is None:
            self._known = [Slot(*parameter) for parameter in parameters(self._class)]
        return self._known

    def model_validate(self, value: Any) -> Any:
        if isinstance(untraced(value), self._class):
            return value
        _expect(value, dict)
        return self._class(**{slot.name: slot.take(value) for slot in self._fields()})


class _Ruled(Kind):
    def __init__(self, inner: Kind, options: dict[str, Any]) -> None:
        self._inner = inner
        self._options = options
        self._checks = [(_CHECKS[name], options[name]) for name in options if name in _CHECKS]
        self.is_scalar = inner.is_scalar
        self.is_sequence = inner.is_sequence

    def read(self, value: Any) -> Any:
        options = self._options
        for function in options.get("before", ()):
            value = function(value)
        value = self._inner.convert(value)
        if untraced(value) is not None:
            if options.get("strip_whitespace") and isinstance(untraced(value), str):
                value = value.strip()
            for check, bound in self._checks:
                if not check(value, bound):
                    raise ValidationError("a constraint does not hold")
            if options.get("to_lower") or options.get("to_upper"):
                value = value.lower() if options.get("to_lower") else value.upper()
        for function in options.get("after", ()):
            value = function(value)
        return value

    def schema(self, depth: int) -> dict[str, Any]:
        schema = dict(self._inner.schema(depth))
        unit = "Items" if self.is_sequence else "Length"
        for name, bound in self._options.items():
            if name in _KEYWORDS:
                schema[_KEYWORDS[name]] = bound
            elif name in _CHECKS:
                schema[name[:3] + unit] = bound
        return schema


def _is_member(value: Any) -> bool:
    return is_known(value) and hasattr(value, "_value_") is True


def as_json(value: Any) -> Any:
    return value.value if _is_member(value) else value


def merged(rules: list[Any]) -> dict[str, Any]:
    options = {}
    for rule in rules:
        for name, value in rule.options.items():
            options[name] = (
                [*options.get(name, ()), *value] if name in ("before", "after") else value
            )
    return options


def unannotated(annotation: Any) -> tuple[Any, list[Any]]:
    """The type inside any `Annotated`, and the marks beside it."""
    marks = []
    while annotation[0] == "typing.Annotated":
        marks = [*[mark for mark in annotation[2][1:] if is_known(mark)], *marks]
        annotation = annotation[2][0]
    return annotation, marks


def kind_of(annotation: Any, options: Any = None) -> Kind:
    annotation, marks = unannotated(annotation)
    options = {**merged([mark for mark in marks if isinstance(mark, Rules)]), **(options or {})}
    kind = _unruled(*annotation)
    return _Ruled(kind, options) if options else kind


def _unruled(name: str, own: Any, arguments: Any) -> Kind:
    if isinstance(own, Rules):
        return kind_of(own.annotation, own.options)
    if own is not None:
        return _of_class(own)
    if name == "typing.Literal":
        return _Choice(list(arguments))
    if name == "typing.Optional":
        return _Union([kind_of(arguments[0]), _PLAIN["NoneType"]])
    if name == "typing.Union":
        return _Union([kind_of(argument) for argument in arguments])
    if name in _SEQUENCES:
        is_fixed = name == "tuple" and len(arguments) > 0 and arguments[-1][0] != "Ellipsis"
        items = arguments if is_fixed else arguments[:1] or [ANY]
        return _Sequence(_SEQUENCES[name], [kind_of(item) for item in items], is_fixed)
    if name in ("dict", "collections.abc.Mapping"):
        return _Mapping(kind_of(arguments[1] if len(arguments) == 2 else ANY))
    return _PLAIN.get(name, _UNREAD)


def _of_class(own: Any) -> Kind:
    if own is UUID:
        return _PLAIN["uuid.UUID"]
    if is_known(getattr(own, "_is_model", None)) and hasattr(own, "_is_model"):
        return _Model(own)
    members = getattr(own, "__members__", None)
    if is_known(members) and members is not None:
        return _Choice(list(own), own)
    return _Record(own) if fields(own) and parameters(own) else _UNREAD


class Slot:
    """A field of a model, or a parameter of a handler."""

    def __init__(self, name: str, annotation: Any, has_default: bool, default: Any) -> None:
        self.type, self.marks = unannotated(annotation)
        if is_known(default) and isinstance(default, Rules):
            self.marks.append(default)
            has_default = False
        self.options = merged([mark for mark in self.marks if isinstance(mark, Rules)])
        given = self.options.get("default", [MISSING])[0]
        self.default = default if has_default else given
        if is_known(self.default) and self.default is ...:
            self.default = MISSING
        self.name = name
        self.key = self.options.get("validation_alias", self.options.get("alias", name))
        self.kind = kind_of(self.type, self.options)
        has_value = not is_known(self.default) or self.default is not MISSING
        self.is_required = not has_value and "default_factory" not in self.options

    def take(self, values: Any, key: Any = None) -> Any:
        key = self.key if key is None else key
        if key in values:
            return self.kind.convert(values[key])
        if self.is_required:
            raise ValidationError("a field is missing")
        default = self.default
        if "default_factory" in self.options:
            default = self.options["default_factory"]()
        if _is_member(default):
            return type(default)(values.get(key, default.value))
        if is_known(default) and is_known(getattr(default, "_is_model", None)):
            if hasattr(default, "_is_model"):
                return self.kind.convert(values.get(key, default.model_dump(True, by_alias=True)))
            return values.get(key, untraced(default))
        return default


def object_schema(slots: list[Slot], depth: int) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {slot.key: slot.kind.schema(depth) for slot in slots},
        "required": [slot.key for slot in slots if slot.is_required],
    }
