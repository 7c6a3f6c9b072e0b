"""Classes whose bodies declare fields, which their signatures then do not show."""

import datetime
import decimal
import inspect
import re
import types
import uuid
from collections.abc import Iterator
from typing import Any

from branchseed.explore.catalog import ANY, Hint, Parameter
from branchseed.explore.sandbox.hints import HintReader
from branchseed.explore.sandbox.spelling import SCALARS, Speller, is_standard
from branchseed.generation.cases import Code, Const

# By a word in the name of a field's class: what a subclass calls it, and the kind that it holds.
_SAMPLES = (("Str|Char|Text", "name", "str"), ("Int", "count", "int"))
_COLUMNS = (
    ("Boolean", bool),
    ("Integer", int),
    ("Float", float),
    ("Char|Text|Slug|URL|Email|IPAddress", str),
    ("Decimal", decimal.Decimal),
    ("DateTime", datetime.datetime),
    ("Date", datetime.date),
    ("Time", datetime.time),
    ("Duration", datetime.timedelta),
    ("UUID", uuid.UUID),
)


def model_fields(cls: type, hints: HintReader) -> tuple[Parameter, ...] | None:
    """Of a Django model. Those that validation would ask for are required."""
    if not any(base.__module__ == "django.db.models.base" for base in cls.__mro__):
        return None
    fields = vars(cls)["_meta"].concrete_fields if "_meta" in vars(cls) else ()
    return tuple(_column(each, hints) for each in fields if not each.auto_created)


def _column(field: Any, hints: HintReader) -> Parameter:
    choices = tuple(Const(value) for value, _ in field.flatchoices if type(value) in SCALARS)
    named = (cls for words, cls in _COLUMNS if re.search(words, field.get_internal_type()))
    hint = ANY
    if choices:
        hint = Hint("choice", choices=choices)
    elif kind := field.related_model or next(named, None):
        hint = hints.of_class(kind)
    if field.null and hint != ANY:
        hint = Hint("union", (hint, Hint("NoneType")))
    is_required = not (field.has_default() or field.blank or field.null)
    return Parameter(field.name, hint, is_required, "keyword", hint != ANY)


def sample_subclass(
    cls: type, base: Code, speller: Speller
) -> tuple[Code, tuple[Parameter, ...]] | None:
    """One with a few fields, if the class is made to collect those of its subclasses."""
    kinds = list(_collected(cls))
    if not kinds or any(isinstance(value, (*kinds,)) for value in vars(cls).values()):
        return None
    family = [each for kind in kinds for each in descendants(kind) if _takes_nothing(each)]
    lines, needs, parameters = [], list(base.needs), []
    for words, name, kind in _SAMPLES:
        spelt = (speller.spell(each) for each in family if re.match(words, each.__name__))
        if field := next(filter(None, spelt), None):
            lines.append(f"    {name} = {field.text}()")
            needs += field.needs
            parameters.append(Parameter(name, Hint(kind), False, "keyword"))
    name = f"Sample{cls.__name__.lstrip('_')}"
    definition = "\n".join((f"class {name}({base.text}):", *lines))
    return (Code(name, (*needs, definition)), (*parameters,)) if lines else None


def _collected(cls: type) -> Iterator[type]:
    """The classes that its metaclass or its `__init_subclass__` names."""
    hooks = [(type(cls), "__new__"), (type(cls), "__init__"), (cls, "__init_subclass__")]
    is_root = type(cls) is type or all(type(base) is not type(cls) for base in cls.__bases__)
    for owner, name in hooks if is_root else ():
        hook = inspect.getattr_static(owner, name)
        hook = getattr(hook, "__func__", hook)
        names = list(_names(hook.__code__)) if type(hook) is types.FunctionType else []
        if "isinstance" in names:
            values = map(hook.__globals__.get, dict.fromkeys(names))
            yield from (each for each in values if isinstance(each, type) and not is_standard(each))


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for each in code.co_consts:
        yield from _names(each) if isinstance(each, types.CodeType) else ()


def descendants(cls: type) -> Iterator[type]:
    yield cls
    subclasses: list[type] = type.__subclasses__(cls)
    for each in subclasses:
        yield from descendants(each)


def _takes_nothing(cls: type) -> bool:
    try:
        inspect.signature(cls).bind()
    except (TypeError, ValueError):
        return False
    return True
