"""Pydantic's models, fields, validators and constrained types, and SQLModel's likewise."""

import json
import re
from typing import Any

from _evaluator import (
    fields,
    is_known,
    lacks,
    likely,
    own_attributes,
    parameters,
    traced_as,
    unknown,
    untraced,
)
from _web.exchange import known_or
from _web.kinds import Rules, Slot, ValidationError, as_json, kind_of

ConfigDict = SettingsConfigDict = dict


def Field(default: Any = ..., **options: Any) -> Rules:
    return Rules(default=[default], **options)


def _constrained(name: str, **fixed: Any) -> Any:
    return lambda **options: Rules((name, None, ()), **fixed, **options)


conint, confloat, constr = _constrained("int"), _constrained("float"), _constrained("str")
condecimal = _constrained("decimal.Decimal")
StrictInt, StrictFloat, StrictStr, StrictBool = int, float, str, bool
PositiveInt, NonNegativeInt, NegativeInt = conint(gt=0), conint(ge=0), conint(lt=0)
PositiveFloat, NonNegativeFloat = confloat(gt=0), confloat(ge=0)
EmailStr = constr(format="email")
HttpUrl = AnyUrl = AnyHttpUrl = constr(format="uri")
UUID4 = Rules(("uuid.UUID", None, ()))
PrivateAttr = Relationship = unknown
StringConstraints = Rules


def conlist(item_type: Any, **options: Any) -> Rules:
    name = known_or(item_type.__name__, "typing.Any")
    item = (name, None, ()) if name in ("int", "float", "str", "bool") else ("", item_type, ())
    return Rules(("list", None, (item,)), **options)


def AfterValidator(function: Any) -> Rules:
    return Rules(after=[function])


def BeforeValidator(function: Any) -> Rules:
    return Rules(before=[function])


def to_pascal(name: str) -> str:
    return "".join([word[:1].upper() + word[1:] for word in name.split("_")])


def to_camel(name: str) -> str:
    return name[:1] + to_pascal(name)[1:]


def to_snake(name: str) -> str:
    return re.sub("([a-z0-9])([A-Z])", r"\1_\2", name).lower()


def computed_field(function: Any = None, **_options: Any) -> Any:
    return (lambda later: later) if function is None else function


class _Validator:
    def __init__(self, function: Any, names: Any, mode: str) -> None:
        self.function = known_or(function.__func__, function)
        self.names = names
        self.mode = mode
        self.extras = [name for name, *_ in parameters(self.function)][2:]

    def __set_name__(self, owner: Any, name: str) -> None:
        owner._validators = [*owner._validators, self]

    def __call__(self, model: Any, value: Any, earlier: Any) -> Any:
        extras = [earlier if name == "values" else _Info(earlier) for name in self.extras]
        return self.function(model, value, *extras)


class _Info:
    def __init__(self, data: Any) -> None:
        self.data = data

    def __getattr__(self, name: str) -> Any:
        return unknown()


def field_validator(*names: str, mode: str = "after", pre: bool = False, **_more: Any) -> Any:
    return lambda function: _Validator(function, names, "before" if pre else mode)


validator = field_validator


def model_validator(mode: str) -> Any:
    return lambda function: _Validator(function, (), "model " + mode)


def root_validator(function: Any = None, *, pre: bool = False, **_more: Any) -> Any:
    decorator = model_validator("before" if pre else "values")
    return decorator if function is None else decorator(function)


def _dumped(value: Any, options: Any) -> Any:
    plain = untraced(value)
    if not is_known(value):
        return value
    if isinstance(plain, BaseModel):
        return value.model_dump(**options)
    if isinstance(plain, list) and any(isinstance(item, BaseModel) for item in plain):
        return [_dumped(item, options) for item in value]
    return as_json(value) if options["mode"] == "json" else value


def _set_all(instance: Any, values: Any) -> None:
    """By key and not by `items()`, so that each value keeps its own origin."""
    for name in untraced(list(values)):
        setattr(instance, name, values[name])


@lacks(
    "construct model_computed_fields model_construct model_extra model_fields model_json_schema",
    "model_parametrized_name model_rebuild model_validate_strings parse_file parse_raw schema",
    "schema_json update_forward_refs validate __fields__ __fields_set__",
)
class BaseModel:
    _is_model = True
    _holds_state = False
    _validators = ()
    model_config = {}

    def __init_subclass__(cls, table: bool = False, **config: Any) -> None:
        cls._slots = None
        inherited = getattr(cls, "_config", {})
        cls._config = {**inherited, **known_or(cls.model_config, {}), **config}
        for name in ("alias_generator", "use_enum_values", "str_strip_whitespace"):
            if hasattr(cls, "Config") and hasattr(cls.Config, name):
                cls._config[name] = getattr(cls.Config, name)
        if table:
            # Its attributes are columns, and its instances are the database's.
            for slot in cls._fields():
                setattr(cls, slot.name, unknown())

    @classmethod
    def _fields(cls) -> list[Slot]:
        if cls._slots is None:
            slots = [Slot(*field) for field in fields(cls) if field[0][0] != "_"]
            cls._slots = [slot for slot in slots if slot.name != "model_config"]
            rename = known_or(cls._config.get("alias_generator"), None)
            for slot in cls._slots:
                if rename is not None and slot.key == slot.name:
                    slot.key = known_or(rename(slot.name), slot.name)
                if cls._config.get("str_strip_whitespace"):
                    slot.kind = kind_of(slot.type, {**slot.options, "strip_whitespace": True})
                slot.validators = [
                    one for one in cls._validators if slot.name in one.names or "*" in one.names
                ]
        return cls._slots

    def __init__(self, /, **values: Any) -> None:
        self._fill(values)

    @classmethod
    def model_validate(cls, value: Any, update: Any = None, **_options: Any) -> Any:
        if not is_known(value) or (isinstance(untraced(value), cls) and update is None):
            return value
        if isinstance(untraced(value), BaseModel):
            value = value.model_dump()
        made = object.__new__(cls)
        made._fill(value if update is None else {**value, **update})
        return traced_as(made, value)

    parse_obj = from_orm = model_validate

    @classmethod
    def model_validate_json(cls, text: Any) -> Any:
        return cls.model_validate(json.loads(text))

    def _fill(self, values: Any) -> None:
        try:
            self._validate(values)
        except (ValueError, AssertionError):
            raise ValidationError("the model is not valid") from None

    def _validate(self, values: Any) -> None:
        model = type(self)
        for one in model._validators:
            if one.mode == "model before":
                values = one(model, values, {})
        if not isinstance(values, dict):
            raise ValidationError("not an object")
        present = untraced(values)
        taken = {}
        self.model_fields_set = set()
        for slot in model._fields():
            key = slot.name if slot.name in present else slot.key
            if key in present:
                self.model_fields_set.add(slot.name)
            if key in present and slot.validators:
                value = self._checked(slot, values[key], taken)
            else:
                value = slot.take(values, key)
            taken[slot.name] = as_json(value) if model._config.get("use_enum_values") else value
        for one in model._validators:
            if one.mode == "model values":
                taken = one(model, taken, {})
        _set_all(self, taken)
        self.model_post_init(None)
        for one in model._validators:
            if one.mode == "model after":
                one.function(self)

    def _checked(self, slot: Slot, value: Any, earlier: Any) -> Any:
        for one in slot.validators:
            if one.mode == "wrap":
                return unknown(value)
            if one.mode != "after":
                value = one(type(self), value, earlier)
        value = slot.kind.convert(value)
        for one in slot.validators:
            if one.mode == "after":
                value = one(type(self), value, earlier)
        return value

    def model_post_init(self, context: Any) -> None:
        return None

    def model_dump(
        self,
        exclude_unset: bool = False,
        *,
        mode: str = "python",
        by_alias: bool = False,
        exclude_none: bool = False,
        include: Any = None,
        exclude: Any = None,
        **_more: Any,
    ) -> Any:
        options = {"mode": mode, "by_alias": by_alias, "exclude_unset": exclude_unset}
        dump = {}
        for slot in self._fields():
            value = getattr(self, slot.name)
            is_wanted = (include is None or slot.name in include) and slot.name not in (
                exclude or ()
            )
            if not is_wanted or (exclude_unset and slot.name not in self.model_fields_set):
                continue
            if not exclude_none or value is not None:
                dump[slot.key if by_alias else slot.name] = _dumped(value, options)
        return dump

    def model_dump_json(self, **options: Any) -> Any:
        return unknown(self.model_dump(**options))

    def model_copy(self, update: Any = None, deep: bool = False) -> Any:
        copy = object.__new__(type(self))
        _set_all(copy, own_attributes(self))
        _set_all(copy, update or {})
        return copy

    def sqlmodel_update(self, values: Any, update: Any = None) -> Any:
        _set_all(self, values)
        _set_all(self, update or {})
        return self

    def __iter__(self) -> Any:
        return iter([(slot.name, getattr(self, slot.name)) for slot in self._fields()])

    def __eq__(self, other: object) -> Any:
        return type(other) is type(self) and self.model_dump() == other.model_dump()

    dict = model_dump
    json = model_dump_json
    copy = model_copy


SQLModel = BaseModel


class BaseSettings(BaseModel):
    """The environment may set any field, so a default is only likely."""

    def __init__(self, /, **values: Any) -> None:
        for slot in self._fields():
            is_given = slot.name in values or not slot.is_required
            setattr(
                self, slot.name, likely(slot.take(values, slot.name)) if is_given else unknown()
            )
