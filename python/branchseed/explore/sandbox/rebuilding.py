"""Spells a recorded value as source that builds it again, and tries that source out.

An object is built by its constructor: with the arguments that were recorded for it, or else with
its fields of the same names.
"""

import ast
import contextlib
import inspect
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import Action, Class
from branchseed.explore.sandbox.hints import HintReader, initialiser
from branchseed.explore.sandbox.matching import (
    MISSING,
    is_same,
    is_test_code,
    resolve,
    stored_fields,
)
from branchseed.explore.sandbox.spelling import Speller, class_key, is_name, is_standard
from branchseed.explore.sandbox.survey import described, setters
from branchseed.generation.cases import (
    Argument,
    Call,
    Code,
    Const,
    Display,
    Node,
    needs_of,
    source,
)
from branchseed.generation.recorded import Applied, Instance, Items, Name, Recorded, by_name

Values = list[tuple[str, Node]]
"""Arguments, as `Action.call` takes them."""

_MOCK = Name("unittest.mock", "MagicMock")
_ANY_FUNCTION = Code("lambda *args, **kwargs: None", kind="callable")
_FILLERS: tuple[Node, ...] = (
    Const(None),
    Const("a"),
    Display("dict", ()),
    Display("list", ()),
    Const(1),
)
_STREAMS = {"TextIOWrapper": "StringIO", "BufferedReader": "BytesIO", "BufferedWriter": "BytesIO"}
_STARS: dict[object, str] = {
    inspect.Parameter.VAR_POSITIONAL: "*",
    inspect.Parameter.VAR_KEYWORD: "**",
}
_BY_FIELDS = ("datetime", "zoneinfo")  # Their signatures are not known.


class Rebuilder:
    def __init__(self, speller: Speller, hints: HintReader) -> None:
        self.speller = speller
        self.hints = hints
        self.found: list[Action | Class] = []
        """What a search can do with the objects that were built."""
        self._built: dict[str, Node | None] = {}
        self._met: set[type] = set()

    def node(self, value: Recorded) -> Node | None:
        """None if it cannot be built, or only by too long a text."""
        match value:
            case Name():
                return self._named(value)
            case Items():
                return self._container(value)
            case Applied(function, arguments):
                parts = [self.node(each) for each in arguments]
                return self._applied(function, *filter(None, parts)) if all(parts) else None
            case Instance():
                if (key := repr(value)) not in self._built:
                    self._built[key] = self._instance(value)
                node = self._built[key]
                return node if node and len(source(node)) <= limits.REBUILT_LENGTH else None
        return None if value is ... else Const(value)

    def value_of(self, node: Node) -> Any:
        """MISSING if building it raises."""
        namespace = dict(self.speller.namespace)
        try:
            for need in needs_of([node]):
                exec(need, namespace)
            return eval(source(node), namespace)
        except (Exception, SystemExit):
            return MISSING

    def arguments(
        self, function: Any, given: Mapping[str, Recorded], *, bound: bool
    ) -> tuple[Values, Values, list[str]]:
        """Those that a call needs, the others that it had, and the needed ones that are unknown."""
        declared = list(inspect.signature(function).parameters.values())[bound:]
        needed: Values = []
        optional: Values = []
        unknown = []
        rest = next((given.get(p.name) for p in declared if _STARS.get(p.kind) == "*"), None)
        starred = self._nodes(rest.parts) if isinstance(rest, Items) else []
        for parameter in declared:
            value = given.get(parameter.name, ...)
            if _STARS.get(parameter.kind) == "**":
                named = ((name, self.node(item)) for name, item in by_name(value).items())
                optional += ((name, node) for name, node in named if node and is_name(name))
            elif parameter.kind in _STARS:
                needed += (("*", node) for node in starred)
            elif parameter.default is parameter.empty or (
                starred and parameter.kind is not parameter.KEYWORD_ONLY
            ):
                node = self.node(value) or self._stand_in(value)
                needed += [(parameter.name, node)] if node else []
                unknown += [] if node else [parameter.name]
            elif not is_same(value, parameter.default) and (node := self.node(value)):
                optional.append((parameter.name, node))
        return needed, optional, unknown

    def constructor(self, cls: type) -> Action | None:
        name = self.speller.spell(cls)
        if name is None or is_test_code(cls.__module__):
            return None
        parameters = self.hints.constructor(cls)
        return Action(name.text, name.text, parameters, gives=class_key(cls), needs=name.needs)

    def _stand_in(self, value: Recorded) -> Node | None:
        """For an object that cannot be built, such as a connection."""
        is_object = isinstance(value, Instance) and value.base is ...
        return self._applied(_MOCK) if is_object else None

    def _nodes(self, values: tuple[Recorded, ...]) -> list[Node]:
        return [node for value in values if (node := self.node(value))]

    def _named(self, name: Name) -> Node | None:
        value = resolve(name)
        if value is MISSING:
            return _ANY_FUNCTION if "<" in name.path or name.path.islower() else None
        if not name.path:
            return Code(name.module, (f"import {name.module}",))
        code = self.speller.spell(value) or self.speller.dotted(name.module, name.path)
        kind = "type" if isinstance(value, type) else class_key(type(value))
        return Code(code.text, code.needs, "callable" if inspect.isroutine(value) else kind)

    def _container(self, items: Items) -> Node | None:
        parts: list[Node | None] = [self.node(each) for each in items.parts]
        if items.kind == "dict":
            pairs = zip(parts[::2], parts[1::2], strict=False)
            parts = [part for pair in pairs if all(pair) for part in pair]
        elif items.kind == "tuple":
            parts = [part or Const(None) for part in parts]
        kept = [part for part in parts if part]
        if items.kind.endswith("set"):
            kept.sort(key=source)
        if items.kind == "frozenset":
            return self._applied(Name("builtins", "frozenset"), Display("set", tuple(kept)))
        return Display(items.kind, tuple(kept))

    def _applied(self, function: Name, *positional: Node, **named: Node) -> Node | None:
        if resolve(function) is MISSING:
            return None
        name = self.speller.dotted(function.module, function.path)
        arguments = [Argument("", each) for each in positional]
        arguments += (Argument(key, each, keyword=True) for key, each in named.items())
        call = Call(name.text, tuple(arguments), needs=name.needs)
        made = self.value_of(call)
        kind = "namespace" if function.path == "SimpleNamespace" else class_key(type(made))
        return None if made is MISSING else replace(call, kind=kind)

    def _instance(self, value: Instance) -> Node | None:
        if any(name.module == _MOCK.module for name in value.classes):
            return self._applied(_MOCK)
        known = (cls for cls in map(resolve, value.classes) if isinstance(cls, type))
        if cls := next(known, None):
            return self._of_class(cls, value) or self.node(value.base)
        if all(is_test_code(name.module) or "<" in name.path for name in value.classes):
            return self._with_fields(Name("types", "SimpleNamespace"), value.fields)
        return None

    def _with_fields(self, cls: Name, fields: Mapping[str, Recorded]) -> Node | None:
        named = {name: self.node(item) for name, item in fields.items() if is_name(name)}
        return self._applied(cls, **{name: node for name, node in named.items() if node})

    def _of_class(self, cls: type, value: Instance) -> Node | None:
        if is_standard(cls) and (node := self._standard(cls, value)):
            return node
        action = self.constructor(cls)
        if action is None:
            return None
        with contextlib.suppress(TypeError, ValueError):  # A class in C may have no signature.
            if node := self._constructed(cls, action, value):
                return node
        if not (base := self.node(value.base)):
            return None
        extension = Call(action.name, (Argument("", base),), kind=action.gives, needs=action.needs)
        return self._if_working(cls, action, extension)

    def _standard(self, cls: type, value: Instance) -> Node | None:
        home, fields = cls.__module__.lstrip("_").partition(".")[0], value.fields
        name = Name(home, cls.__name__)
        if home == "pathlib":
            parts = fields.get("_raw_paths") or fields.get("_parts")
            texts = (
                [p for p in parts.parts if isinstance(p, str)] if isinstance(parts, Items) else []
            )
            texts = texts[-1:] if texts[:1] == ["/"] else texts
            return self._applied(Name(home, "Path"), Const("/".join(texts)))
        if cls.__name__ == "timezone":
            return self._named(Name(home, "timezone.utc"))
        if home in _BY_FIELDS:
            return self._with_fields(name, {key: item for key, item in fields.items() if item})
        if issubclass(cls, ast.AST):
            return self._with_fields(
                Name("ast", cls.__name__), {k: fields.get(k, ...) for k in cls._fields}
            )
        if home == "io" and cls.__name__ in _STREAMS:
            return self._applied(Name(home, _STREAMS[cls.__name__]))
        if cls.__name__ == "Match" and (pattern := self.node(fields.get("re", ...))):
            text, start = fields.get("string"), fields.get("pos")
            if isinstance(text, str | bytes) and isinstance(start, int):
                return self._applied(Name("re", "search"), pattern, Const(text[start:]))
        if base := self.node(value.base):
            return self._applied(name, base)
        return self._applied(name) if issubclass(cls, BaseException) else None

    def _constructed(self, cls: Any, action: Action, value: Instance) -> Node | None:
        if value.base is not ... and not value.made and not inspect.isfunction(cls.__init__):
            return None
        own = Action(
            "",
            action.name,
            self.hints.parameters(cls.__init__, bound=True),
            gives=action.gives,
            needs=action.needs,
        )
        spell = own.call if value.made else action.call
        given = value.made or _as_parameters(value, action)
        function = cls.__init__ if value.made else initialiser(cls)
        needed, optional, unknown = self.arguments(function, given, bound=function is not cls)
        if (
            value.made
            and not unknown
            and (node := self._if_working(cls, action, spell(needed + optional)))
        ):
            return node
        for filled in itertools.islice(_fillings(unknown), limits.FILLINGS):
            for start in (needed + filled, needed + filled + optional):
                if (built := self.value_of(spell(start))) is not MISSING:
                    rest = [each for each in optional if each not in start]
                    node = self._completed(spell, start, rest, built, given)
                    return self._if_working(cls, action, node)
        return None

    def _completed(
        self,
        spell: Callable[[Values], Call],
        values: Values,
        optional: Values,
        built: object,
        given: Mapping[str, Recorded],
    ) -> Call:
        """With each optional argument that makes a difference and does no harm."""
        fields = stored_fields(built)
        for name, node in optional:
            had = next((fields[key] for key in _field_names(name) if key in fields), MISSING)
            longer = spell([*values, (name, node)])
            is_needed = had is MISSING or not is_same(given.get(name, ...), had)
            is_short = len(source(longer)) <= limits.REBUILT_LENGTH
            if is_needed and is_short and self.value_of(longer) is not MISSING:
                values = [*values, (name, node)]
        return spell(values)

    def _if_working(self, cls: type, action: Action, call: Call) -> Node | None:
        if (built := self.value_of(call)) is MISSING:
            return None
        if cls not in self._met:
            self._met.add(cls)
            self.found += (described(cls, self.speller, 0.5), action)
            self.found += setters(built, self.hints)
        return call


def _field_names(parameter: str) -> tuple[str, ...]:
    bare = parameter.strip("_")
    return parameter, bare, f"_{bare}", f"{bare}_"


def _as_parameters(value: Instance, action: Action) -> dict[str, Recorded]:
    """Its fields, by the names of the parameters that are likely to set them."""
    given = {}
    for parameter in action.parameters:
        names = [name for name in _field_names(parameter.name) if name in value.fields]
        if not names and parameter.required:
            names = [name for name in value.fields if parameter.name.strip("_") in name.split("_")]
        if names:
            given[parameter.name] = value.fields[names[0]]
    return given


def _fillings(names: list[str]) -> Iterator[Values]:
    """Plain values for parameters of which nothing was recorded, the same for all first."""
    alike = ([filler] * len(names) for filler in (_FILLERS if names else _FILLERS[:1]))
    mixed = itertools.product(_FILLERS, repeat=len(names)) if len(names) > 1 else ()
    return (list(zip(names, nodes, strict=True)) for nodes in itertools.chain(alike, mixed))
