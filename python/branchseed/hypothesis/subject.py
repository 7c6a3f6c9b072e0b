"""The callable under test: its parameters, and the functions whose branches a call runs."""

import ast
import functools
import inspect
import sys
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import InitVar
from inspect import Parameter
from types import FunctionType, SimpleNamespace
from typing import Any

from hypothesis.errors import InvalidArgument

_CONSTRUCTORS = ("__new__", "__init__", "__post_init__", "__attrs_post_init__")


class Arguments(dict[str, Any]):
    """One call's arguments by parameter name, so that `function(**arguments)` makes the call.

    An optional parameter may be left out, and then reads as its default. If the function has
    positional-only parameters or `*args`, call it with `*arguments.args, **arguments.kwargs`.
    """

    def __init__(self, parameters: Mapping[str, Parameter], values: Mapping[str, Any]) -> None:
        super().__init__()
        self._parameters = parameters
        for name, value in values.items():
            if parameters[name].kind is Parameter.VAR_KEYWORD:
                self.update({key: item for key, item in value.items() if key not in parameters})
            else:
                self[name] = value

    def __missing__(self, name: str) -> Any:
        parameter = self._parameters[name]
        if parameter.kind is Parameter.VAR_POSITIONAL:
            return ()
        if parameter.kind is Parameter.VAR_KEYWORD:
            return {key: item for key, item in self.items() if key not in self._parameters}
        if parameter.default is Parameter.empty:
            raise KeyError(name)
        return parameter.default

    @property
    def args(self) -> tuple[Any, ...]:
        """The arguments that can only be passed by position."""
        values: list[Any] = []
        for name in self._positional():
            is_starred = self._parameters[name].kind is Parameter.VAR_POSITIONAL
            values += self[name] if is_starred else [self[name]]
        return tuple(values)

    @property
    def kwargs(self) -> dict[str, Any]:
        """The rest."""
        positional = self._positional()
        return {name: value for name, value in self.items() if name not in positional}

    def _positional(self) -> list[str]:
        names = list(self._parameters)
        kinds = Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL
        ends = [
            at + 1
            for at, name in enumerate(names)
            if name in self and self._parameters[name].kind in kinds
        ]
        return names[: max(ends, default=0)]


class Subject:
    """A function, a method, a class, a property, a partial or a callable object."""

    def __init__(self, target: Callable[..., Any] | property) -> None:
        if isinstance(target, property):
            target = typing.cast("Callable[..., Any]", target.fget)
        elif isinstance(target, functools.cached_property):
            target = target.func
        if not callable(target):
            raise InvalidArgument(f"{target!r} is not callable; pass the function under test.")
        self.name: str = getattr(target, "__qualname__", None) or repr(target)
        self.functions = _functions_of(target)
        self.parameters = _parameters_of(target, self.name)
        self._namespace = self.functions[0].__globals__ if self.functions else {}
        if inspect.isclass(target) and target.__module__ in sys.modules:
            self._namespace = self._namespace | vars(sys.modules[target.__module__])
        self._owner = _owner_of(target)
        # The parameter that takes the instance, if the target is a method that is not bound.
        self.receiver = next(iter(self.parameters), None) if self._owner else None

    def is_optional(self, name: str) -> bool:
        parameter = self.parameters[name]
        is_starred = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        return is_starred or parameter.default is not Parameter.empty

    def hint(self, name: str) -> Any:
        """The parameter's type, or `Parameter.empty`. A starred one's is that of its items."""
        if name == self.receiver:
            return self._owner
        annotation = self.parameters[name].annotation
        if annotation is Parameter.empty:
            return annotation
        # One at a time, since another may name what is imported only for type checkers.
        holder = SimpleNamespace(__annotations__={name: annotation})
        try:
            try:
                hint = typing.get_type_hints(holder, self._namespace, include_extras=True)[name]
            except NameError:
                namespace = _with_guarded_imports(self._namespace)
                hint = typing.get_type_hints(holder, namespace, include_extras=True)[name]
        except Exception:
            hint = annotation if isinstance(annotation, InitVar) else Parameter.empty
        return hint.type if isinstance(hint, InitVar) else hint


def _with_guarded_imports(namespace: dict[str, Any]) -> dict[str, Any]:
    """A copy, with what the module imports under `if TYPE_CHECKING`."""
    fuller = dict(namespace)
    for guard in ast.parse(inspect.getsource(sys.modules[namespace["__name__"]])).body:
        if isinstance(guard, ast.If) and ast.unparse(guard.test).endswith("TYPE_CHECKING"):
            for statement in guard.body:
                if isinstance(statement, ast.Import | ast.ImportFrom):
                    with suppress(Exception):
                        exec(ast.unparse(statement), fuller)
    return fuller | namespace


def _parameters_of(target: Callable[..., Any], name: str) -> dict[str, Parameter]:
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        options["annotation_format"] = Format.FORWARDREF
    try:
        parameters = dict(inspect.signature(target, **options).parameters)
    except ValueError:
        raise InvalidArgument(f"{name} has no signature; wrap it in a function.") from None
    bound = target.keywords if isinstance(target, functools.partial) else {}
    return {name: parameter for name, parameter in parameters.items() if name not in bound}


def _functions_of(target: Any) -> list[FunctionType]:
    if inspect.isclass(target):
        members = [getattr(target, name, None) for name in _CONSTRUCTORS]
        found = [function for member in members if member for function in _functions_of(member)]
        # A dataclass's `__init__` has no source.
        return [each for each in found if not each.__code__.co_filename.startswith("<")]
    if isinstance(target, functools.partial):
        return _functions_of(target.func)
    target = inspect.unwrap(getattr(target, "__func__", target))
    if not isinstance(target, FunctionType):
        target = inspect.unwrap(type(target).__call__)
    return [target] if isinstance(target, FunctionType) else []


def _owner_of(target: Any) -> type | None:
    if inspect.isclass(target) or inspect.ismethod(target):
        return None
    *path, name = getattr(target, "__qualname__", "").split(".")
    owner: Any = SimpleNamespace(**getattr(inspect.unwrap(target), "__globals__", {}))
    for part in path:
        owner = getattr(owner, part, None)
    if not inspect.isclass(owner):
        return None
    return None if isinstance(inspect.getattr_static(owner, name, None), staticmethod) else owner
