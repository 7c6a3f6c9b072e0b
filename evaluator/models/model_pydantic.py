"""What a Pydantic model demands of its fields. Its class is a dataclass otherwise, and a guess."""

import re
from typing import Any

import attrs
from _evaluator import (
    error,
    fields,
    is_known,
    own_attributes,
    parameters,
    plain,
    sort_of,
    trusted,
    unsaid,
    validator_of,
)

_RULES = {
    "gt": lambda value, bound: value > bound,
    "ge": lambda value, bound: value >= bound,
    "lt": lambda value, bound: value < bound,
    "le": lambda value, bound: value <= bound,
    "multiple_of": lambda value, step: value % step == 0,
    "min_length": lambda value, length: len(value) >= length,
    "max_length": lambda value, length: len(value) <= length,
    "pattern": lambda value, pattern: re.search(pattern, value),
}
_NAMED = {"Positive": {"gt": 0}, "NonNegative": {"ge": 0}, "Negative": {"lt": 0}}
_NAMED["NonPositive"] = {"le": 0}
_ACCEPTED = {
    "int": int,
    "float": (int, float),
    "str": str,
    "bool": bool,
    "list": list,
    "dict": dict,
}


class _Constraints:
    def __init__(self, options: Any, sort: str = "", item_type: Any = None) -> None:
        self.rules = [(_RULES[name], options[name]) for name in _RULES if name in options]
        self.sort, self.item_type = sort, item_type

    def __call__(self, _instance: Any, _attribute: Any, value: Any) -> None:
        if self.sort and not isinstance(value, _ACCEPTED[self.sort]):
            raise error("ValueError")
        if self.sort == "list" and not all(
            [isinstance(item, self.item_type or object) for item in value]
        ):
            raise error("ValueError")
        for holds, bound in self.rules if plain(value) is not None else ():
            if not holds(value, bound):
                raise error("ValueError")


def Field(default: Any = ..., **options: Any) -> Any:
    given = {"validator": _Constraints(options)}
    if sort_of(default) != "external" or default is not ...:
        given["default"] = default
    if "default_factory" in options:
        given["factory"] = options["default_factory"]
    for name in ("alias", "validation_alias"):
        if sort_of(options.get(name)) == "str" and options[name].isidentifier():
            given["alias"] = options[name]
    return attrs.field(**given)


def _constrained(sort: str) -> Any:
    return lambda item_type=None, **options: _Constraints(options, sort, item_type)


conint, confloat = _constrained("int"), _constrained("float")
constr, conlist = _constrained("str"), _constrained("list")


def _marking(names: Any, mode: Any) -> Any:
    def mark(method: Any) -> Any:
        function = method.__func__ if sort_of(method) == "descriptor" else method
        if sort_of(function) == "function" and mode == "after":
            function._model_validates = names
        return method

    return mark


def field_validator(*names: str, mode: str = "after", **_options: Any) -> Any:
    return _marking(names, mode)


def model_validator(*, mode: str) -> Any:
    return _marking((), mode)


def _check(annotation: Any, value: Any) -> None:
    name, own, arguments = annotation
    bounds = _NAMED.get(name.removeprefix("pydantic.").removesuffix("Int").removesuffix("Float"))
    if name == "typing.Annotated":
        _check(arguments[0], value)
        for mark in arguments[1:]:
            if sort_of(validator_of(mark)) != "NoneType":
                validator_of(mark)(None, None, value)
    elif name == "typing.Literal":
        if value not in arguments:
            raise error("ValueError")
    elif name in _ACCEPTED:
        _Constraints({}, name)(None, None, value)
    elif bounds is not None:
        _Constraints(bounds, "int" if name.endswith("Int") else "float")(None, None, value)
    elif sort_of(own) == "<_Constraints>":
        own(None, None, value)


def _validate(instance: Any) -> None:
    model, values = type(plain(instance)), trusted(own_attributes(instance))
    for name, annotation, has_default, default in fields(model):
        # Pydantic takes a default as it is.
        is_default = has_default and sort_of(default) == sort_of(values.get(name)) == "NoneType"
        if name in values and is_known(values[name]) and not is_default:
            _check(annotation, values[name])
    for attribute in trusted(dir(model)):
        member = unsaid() if attribute.startswith("__") else trusted(getattr(model, attribute))
        function = member.__func__ if sort_of(member) == "method" else member
        if sort_of(function) != "function" or "_model_validates" not in own_attributes(function):
            continue
        if not function._model_validates:
            function(instance)
        for name in function._model_validates:
            if name in values and len(parameters(function)) == 2:
                setattr(instance, name, function(model, values[name]))
