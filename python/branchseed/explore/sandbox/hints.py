"""Turns signatures, annotations and defaults into the catalog's parameters."""

import ast
import collections.abc as abc
import contextlib
import functools
import importlib.util
import inspect
import io
import linecache
import os
import re
import sys
import textwrap
import types
import typing
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import ANY, Hint, Parameter
from branchseed.explore.sandbox.spelling import SCALARS, Speller, class_key
from branchseed.generation.cases import Code, Const, Node

_TEXT_FILE, _BINARY_FILE = Hint(class_key(io.StringIO)), Hint(class_key(io.BytesIO))
_FILE = Hint("union", (_TEXT_FILE, _BINARY_FILE))
_PLAIN: dict[object, Hint] = {
    **{scalar: Hint(scalar.__name__) for scalar in (*SCALARS, bytearray)},
    **dict.fromkeys((object, Any, inspect.Parameter.empty), ANY),
    **dict.fromkeys((typing.TextIO, io.TextIOBase, io.TextIOWrapper), _TEXT_FILE),
    **dict.fromkeys((typing.BinaryIO, io.RawIOBase, io.BufferedIOBase), _BINARY_FILE),
    **dict.fromkeys((typing.IO, io.IOBase), _FILE),
    **dict.fromkeys((abc.Hashable, abc.Sized, os.PathLike), Hint("str")),
    **dict.fromkeys((typing.SupportsInt, typing.SupportsIndex), Hint("int")),
    typing.SupportsFloat: Hint("float"),
    io.BufferedReader: _BINARY_FILE,
    memoryview: Hint("bytes"),
    None: Hint("NoneType"),
}
_CONTAINERS: dict[object, str] = {
    **dict.fromkeys((list, abc.Sequence, abc.MutableSequence, abc.Iterable), "list"),
    **dict.fromkeys((abc.Collection, abc.Container, abc.Reversible), "list"),
    **dict.fromkeys((set, abc.Set, abc.MutableSet), "set"),
    **dict.fromkeys((dict, abc.Mapping, abc.MutableMapping), "dict"),
    **dict.fromkeys((abc.Iterator, abc.Generator), "iterator"),
    frozenset: "frozenset",
    tuple: "tuple",
}
_PASSING = {
    inspect.Parameter.POSITIONAL_ONLY: "position",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "either",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_POSITIONAL: "*",
    inspect.Parameter.VAR_KEYWORD: "**",
}
_TYPE_CHECKING = re.compile(r"(?m)^if [\w.]*TYPE_CHECKING:.*\n((?:(?:[ \t#].*)?\n)+)")
UNKNOWN_SIGNATURE = (Parameter("*", required=False, passing="*"),)


class HintReader:
    """`meet` is told of every class that a hint names."""

    def __init__(
        self, names: dict[str, Any], speller: Speller, meet: Callable[[type], None]
    ) -> None:
        self._speller = speller
        self._meet = meet
        self._fallback = {**vars(typing), **names}

    def parameters(self, function: Any, *, bound: bool = False) -> tuple[Parameter, ...]:
        """With `bound`, the first is the receiver and is left out."""
        try:
            declared = list(inspect.signature(function).parameters.values())
        except Exception:
            return UNKNOWN_SIGNATURE
        if bound and declared and declared[0].kind is not inspect.Parameter.VAR_POSITIONAL:
            del declared[0]
        return tuple(self._parameter(parameter, _scope(function)) for parameter in declared)

    def constructor(self, cls: type) -> tuple[Parameter, ...]:
        """With those of its base that can only come from its `**kwargs`."""
        function = initialiser(cls)
        own = self.parameters(function, bound=function is not cls)
        if not own or own[-1].passing != "**" or not (call := _handing_on(cls.__init__)):  # type: ignore[misc]
            return own
        owner = next(each for each in cls.__mro__ if "__init__" in vars(each))
        given = {*(each.name for each in own), *(each.arg for each in call.keywords)}
        theirs = self.constructor(owner.__mro__[1])[len(call.args) :]
        wanted = (e for e in theirs if e.required and e.passing != "position")
        more = (replace(each, passing="keyword") for each in wanted if each.name not in given)
        return (*own[:-1], *more, own[-1])

    def returned(self, function: Any) -> Hint:
        try:
            return self._read(inspect.signature(function).return_annotation, _scope(function), 0)
        except Exception:
            return ANY

    def of_class(self, cls: type) -> Hint:
        return self._read(cls, {}, 0)

    def of_value(self, value: object) -> Hint:
        kind = type(value)
        if value is None or kind is object:
            return ANY
        if callable(value):
            return Hint("type" if isinstance(value, type) else "callable")
        if kind in (list, tuple, set, frozenset) and value:
            items: Any = value
            kinds = {type(item) for item in items}
            if len(kinds) == 1 and kinds <= set(SCALARS):
                return Hint(kind.__name__, (_PLAIN[kinds.pop()],))
        return self._read(kind, {}, 0)

    def _parameter(self, declared: inspect.Parameter, scope: dict[str, Any]) -> Parameter:
        passing = _PASSING[declared.kind]
        starred = passing in ("*", "**")
        has_default = declared.default is not declared.empty
        hint = self._read(declared.annotation, scope, 0)
        annotated = hint != ANY
        if has_default and not annotated:
            hint = self.of_value(declared.default)
        default = Const(declared.default) if type(declared.default) in SCALARS else None
        name = passing if starred else declared.name
        return Parameter(name, hint, not (has_default or starred), passing, annotated, default)

    def _read(self, annotation: Any, scope: dict[str, Any], depth: int) -> Hint:
        if depth > limits.HINT_DEPTH:
            return ANY
        try:
            return self._interpret(annotation, scope, depth)
        except Exception:  # An annotation can be any object, or text that names nothing.
            return ANY

    def _interpret(self, annotation: Any, scope: dict[str, Any], depth: int) -> Hint:
        def read(part: Any) -> Hint:
            return self._read(part, scope, depth + 1)

        if isinstance(annotation, typing.ForwardRef):
            annotation = annotation.__forward_arg__
        if isinstance(annotation, str):
            hidden = _for_type_checkers(scope.get("__name__", ""), may_import=False)
            return read(eval(annotation, {**self._fallback, **hidden, **scope}))
        if isinstance(annotation, typing.TypeVar):
            allowed = annotation.__constraints__ or [annotation.__bound__ or Any]
            return _union([read(part) for part in allowed])
        for alias in ("__supertype__", "__value__"):  # NewType, and the `type` statement.
            if not isinstance(annotation, type) and hasattr(annotation, alias):
                return read(getattr(annotation, alias))
        origin, parts = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
        if origin in (typing.Union, types.UnionType):
            return _union([read(part) for part in parts])
        if origin is typing.Literal:
            return Hint("choice", choices=tuple(map(self._choice, parts)))
        if origin is abc.Callable:
            return Hint("callable", (read(parts[-1]),) if parts else ())
        if origin is type:
            return Hint("type", (read(parts[0]),) if parts else ())
        if origin is typing.IO and parts:
            return _BINARY_FILE if parts[0] is bytes else _TEXT_FILE
        if origin in _PLAIN:
            return _PLAIN[origin]
        if origin in _CONTAINERS:
            fixed = origin is tuple and bool(parts) and parts[-1] is not ...
            items = tuple(read(part) for part in parts if part is not ...)
            return Hint(_CONTAINERS[origin], items, fixed=fixed)
        if origin is typing.Annotated or not isinstance(origin, type):
            return read(parts[0]) if parts else ANY  # Final, Required and the like.
        if issubclass(origin, dict) and hasattr(origin, "__total__"):
            fields = origin.__annotations__
            keys = tuple(map(Const, fields))
            return Hint("dict", tuple(map(read, fields.values())), keys, fixed=True)
        if getattr(origin, "_is_protocol", False):
            return Hint("callable") if "__call__" in vars(origin) else ANY
        self._meet(origin)
        return Hint(class_key(origin))

    def _choice(self, value: Any) -> Node:
        owner = None if type(value) in SCALARS else self._speller.spell(type(value))
        if owner is None:
            return Const(value if type(value) in SCALARS else None)
        return Code(f"{owner.text}.{value.name}", owner.needs, class_key(type(value)))


def initialiser(cls: type) -> Any:
    """The class, or the `__init__` of the base to which it most likely hands `*args, **kwargs`."""
    inits = (vars(base).get("__init__") for base in cls.__mro__[:-1])
    function: Any = cls
    for function in (cls, *filter(inspect.isfunction, inits)):
        with contextlib.suppress(Exception):
            declared = list(inspect.signature(function).parameters.values())[function is not cls :]
            if any(_PASSING[parameter.kind] not in ("*", "**") for parameter in declared):
                break
    return function


def _handing_on(function: Any) -> ast.Call | None:
    """Its `super().__init__(..., **kwargs)`, without the starred arguments."""
    with contextlib.suppress(OSError, SyntaxError, TypeError):
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))):
            match node:
                case ast.Call(ast.Attribute(ast.Call(), "__init__"), _, [*_, ast.keyword(None)]):
                    node.args = [each for each in node.args if not isinstance(each, ast.Starred)]
                    return node
    return None


def _union(members: list[Hint]) -> Hint:
    flat = [part for hint in members for part in (hint.parts if hint.kind == "union" else [hint])]
    return flat[0] if len(flat) == 1 else Hint("union", tuple(flat))


def _scope(function: Any) -> dict[str, Any]:
    if isinstance(function, type):
        inherited = getattr(inspect.getattr_static(function, "__init__"), "__globals__", {})
        return {**vars(inspect.getmodule(function) or typing), **inherited}
    scope: dict[str, Any] = getattr(inspect.unwrap(function), "__globals__", {})
    return scope


def names_for_type_checkers(module: types.ModuleType) -> dict[str, Any]:
    """The module's names, and those that `if TYPE_CHECKING:` would bind."""
    return _for_type_checkers(module.__name__, may_import=True) | vars(module)


@functools.cache
def _for_type_checkers(module: str, *, may_import: bool) -> dict[str, Any]:
    names = dict(getattr(sys.modules.get(module), "__dict__", {}))
    text = "".join(linecache.getlines(names.get("__file__") or ""))
    for block in _TYPE_CHECKING.findall(text):
        with contextlib.suppress(SyntaxError):
            (guarded,) = ast.parse(f"if True:\n{block}").body
            assert isinstance(guarded, ast.If)
            for statement in guarded.body:
                with contextlib.suppress(Exception):
                    if may_import or _is_loaded(statement, names.get("__package__")):
                        exec(ast.unparse(statement), names)
    return names


def _is_loaded(statement: ast.stmt, package: str | None) -> bool:
    """Whether it only names what has been imported."""
    if not isinstance(statement, ast.ImportFrom):
        return isinstance(statement, ast.Import) and all(
            each.name in sys.modules for each in statement.names
        )
    home = importlib.util.resolve_name("." * statement.level + (statement.module or ""), package)
    return all(each.name in vars(sys.modules[home]) for each in statement.names)
