"""Lists what can be called in the imported module, and how to make the objects that it takes."""

import ast
import dis
import enum
import functools
import inspect
import io
import sys
import types
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import ANY, Action, Catalog, Class, Hint, Parameter, member_key
from branchseed.explore.sandbox.checks import public_fields
from branchseed.explore.sandbox.declared import descendants, model_fields, sample_subclass
from branchseed.explore.sandbox.hints import UNKNOWN_SIGNATURE, HintReader, names_for_type_checkers
from branchseed.explore.sandbox.recipes import recipes
from branchseed.explore.sandbox.spelling import Speller, class_key, is_name, is_standard
from branchseed.explore.set_order import shows_set_order
from branchseed.generation.cases import Code, Const, Node

_CONSTRUCTION = ("__new__", "__init__", "__post_init__", "__attrs_post_init__")
_NEVER_CALLED = frozenset(
    (*_CONSTRUCTION, "__del__", "__init_subclass__", "__class_getitem__", "__annotate_func__")
)
_WRAPPED = ("__func__", "__wrapped__", "func", "fget")
_BODY = Hint("dict", (Hint("str"), ANY))
# What a `class` statement gives its metaclass.
_CLASS_PARTS = (
    Parameter("name", Hint("choice", choices=(Const("Sample"),)), True, "position", True),
    Parameter("bases", Hint("tuple", (Hint("type"),)), True, "position", True),
    Parameter("attributes", _BODY, True, "position", True),
)
_COMMANDS = ("typer.Typer", "click.Command")
_STAND_IN_METHOD = "    def {}(self, *args, **kwargs):\n        return {!r}"
_SPECIAL_RESULTS = {"__bool__": True, "__hash__": 0, "__len__": 0, "__repr__": "", "__str__": ""}


class Surveyor:
    def __init__(self, module: types.ModuleType, file: str, speller: Speller) -> None:
        self._module = module
        self._file = file
        self._speller = speller
        self._catalog = Catalog(file=file)
        self._pending: list[type] = []
        self._met: set[type] = set()
        self._hints = HintReader(names_for_type_checkers(module), speller, self._meet)

    def catalog(self) -> Catalog:
        namespace = self._speller.namespace
        self._add_recipes()
        for name, value in namespace.items():
            if issubclass(type(value), type):
                if not is_standard(value) or self._is_own(value):
                    self._meet(value)
            elif runner := _runner_for(value):
                self._add_command(name, value, runner)
            elif self._is_own(type(value)):
                self._meet(type(value))
            elif callable(value) and self._spans(value):
                self._add_function(Code(name), value)
        foreign = 0
        for cls in self._pending:  # It grows as signatures name more classes.
            own = self._is_own(cls)
            foreign += not own
            if own or foreign <= limits.FOREIGN_CLASSES:
                self._add_class(cls, own)
        self._catalog.imports = self._speller.imports()
        package = self._module.__name__
        public = (value for name, value in namespace.items() if not name.startswith("_"))
        homes = (
            each.__module__
            for each in public
            if type(each) is types.FunctionType or issubclass(type(each), type)
        )
        self._catalog.homes = sorted(
            {each for each in homes if str(each).startswith(f"{package}.")}
        )
        sets = (name for name, value in namespace.items() if type(value) in (set, frozenset))
        tree = ast.parse(Path(self._file).read_bytes())
        self._catalog.shows_set_order = shows_set_order(tree, sets)
        return self._catalog

    def _meet(self, cls: type) -> None:
        if cls not in self._met:
            self._met.add(cls)
            self._pending.append(cls)

    def _add(self, action: Action) -> None:
        self._catalog.actions.setdefault(action.key, action)

    def _add_recipes(self) -> None:
        bound = {id(value) for value in self._speller.namespace.values()}
        for number, (cls, maker, parameters) in enumerate(recipes()):
            if self._is_own(cls):
                continue
            module, function = maker.split(".")
            name = self._speller.dotted(module, function)
            key = f"{name.text}#{number}" if name.text in self._catalog.actions else name.text
            self._add(Action(key, name.text, parameters, gives=class_key(cls), needs=name.needs))
            in_use = id(cls) in bound or id(sys.modules[module]) in bound
            affinity = 0.2 if issubclass(cls, io.IOBase) else 0.03
            entry = self._describe(cls, 0.6 if in_use else affinity)
            self._catalog.classes[entry.key] = replace(entry, is_value=True)
            self._met.add(cls)

    def _add_function(self, name: Code, function: Any, owner: str = "") -> None:
        """A class method is taken to make an instance, unless it says otherwise."""
        returned = self._hints.returned(function).kind
        self._add(
            Action(
                name.text,
                name.text,
                self._hints.parameters(function),
                gives=returned if "." in returned else owner or "other",
                spans=self._spans(function),
                private=_is_private(name.text),
                needs=name.needs,
            )
        )

    def _add_command(self, name: str, command: Any, runner: Code) -> None:
        """It is given the words that a user would type."""

        def only(parameter: str, value: Node, passing: str) -> Parameter:
            return Parameter(parameter, Hint("choice", choices=(value,)), True, passing, True)

        words = Parameter("args", Hint("words", choices=(Code(name),)), True, "position", True)
        strict = only("catch_exceptions", Const(False), "keyword")
        parameters = only("cli", Code(name), "position"), words, strict
        if spans := tuple(span for each in _callbacks(command) for span in self._spans(each)):
            invoke = f"{runner.text}().invoke"
            self._add(Action(name, invoke, parameters, spans=spans, needs=runner.needs))

    def _describe(self, cls: type, affinity: float) -> Class:
        entry = self._catalog.classes[class_key(cls)] = described(cls, self._speller, affinity)
        return entry

    def _add_class(self, cls: type, own: bool) -> None:
        package = self._module.__name__.partition(".")[0]
        near = class_key(cls).partition(".")[0] == package
        affinity = 1.0 if own else 0.5 if near else 0.1
        entry = self._describe(cls, affinity / 20 if issubclass(cls, Exception) else affinity)
        name = entry.spelling
        abstract = inspect.isabstract(cls)
        if (own or abstract) and not is_standard(cls):
            subclasses: list[type] = type.__subclasses__(cls)
            for subclass in subclasses:
                self._meet(subclass)
        if name and abstract:
            self._add_stand_in(cls, name, entry, vars(cls)["__abstractmethods__"])
        elif name and not issubclass(cls, enum.Enum | type):
            self._add(self._constructor(cls, name, entry.key))
            if (
                own
                and (lacking := _unimplemented(cls))
                and all(map(_unimplemented, descendants(cls)))
            ):
                self._add_stand_in(cls, name, entry, lacking)
        elif name and own and issubclass(cls, type):
            maker = self._constructor(cls, name, entry.key)
            options = (each for each in maker.parameters if not each.required)
            named = (replace(e, passing="keyword") for e in options if e.name.isidentifier())
            self._add(replace(maker, parameters=(*_CLASS_PARTS, *named)))
        if own and not issubclass(cls, type):
            self._add_members(cls, name, entry.key)
            if name and (sample := sample_subclass(cls, name, self._speller)):
                maker = self._constructor(cls, sample[0], entry.key)
                self._add(replace(maker, parameters=(*maker.parameters, *sample[1])))
                self._add_members(cls, sample[0], entry.key)

    def _constructor(self, cls: type, name: Code, kind: str) -> Action:
        parameters = model_fields(cls, self._hints) or self._hints.constructor(cls)
        methods = (inspect.getattr_static(cls, method, None) for method in _CONSTRUCTION)
        spans = tuple(span for method in methods for span in self._spans(method))
        private = _is_private(name.text)
        return Action(
            name.text, name.text, parameters, "", "call", kind, spans, private, name.needs
        )

    def _add_stand_in(self, cls: type, base: Code, entry: Class, lacking: Iterable[str]) -> None:
        """A subclass of an abstract class that adds nothing, so that the class's own code runs."""
        name = f"Concrete{cls.__name__.lstrip('_')}"
        methods = []
        for method in sorted(lacking):
            is_property = isinstance(inspect.getattr_static(cls, method), property)
            methods.append(
                f"    {method} = None"
                if is_property
                else _STAND_IN_METHOD.format(method, _SPECIAL_RESULTS.get(method))
            )
        definition = f"class {name}({base.text}):\n" + "\n\n".join(methods)
        self._add(self._constructor(cls, Code(name, (*base.needs, definition)), entry.key))

    def _add_members(self, cls: type, name: Code | None, key: str) -> None:
        seen = set(_NEVER_CALLED)
        for base in cls.__mro__[:-1]:
            inherited_from_here = base is not cls and self._is_own(base)
            if inherited_from_here:
                self._meet(base)
            for attribute, member in vars(base).items():
                if attribute in seen or not is_name(attribute):
                    continue
                seen.add(attribute)
                if inherited_from_here:
                    continue
                if isinstance(member, type):
                    if self._is_own(member):
                        self._meet(member)
                elif isinstance(member, classmethod | staticmethod):
                    if name and self._spans(member):
                        dotted = Code(f"{name.text}.{attribute}", name.needs)
                        makes = key if isinstance(member, classmethod) else ""
                        self._add_function(dotted, getattr(cls, attribute), makes)
                else:
                    for action in self._member_actions(key, attribute, member):
                        # A foreign method is of use only to put an object into some state.
                        if action.spans or (action.parameters and not action.private):
                            self._add(action)

    def _member_actions(self, owner: str, name: str, member: Any) -> Iterator[Action]:
        def action(form: str, code: Any, parameters: tuple[Parameter, ...] = ()) -> Action:
            key, spans = member_key(owner, name, form), self._spans(code)
            private = _is_private(name) or (name.startswith("_") and not spans)
            if name.startswith("__") and name.endswith("__"):
                parameters = tuple(
                    replace(each, passing="position") if each.passing == "either" else each
                    for each in parameters
                )
                private = not spans and name != "__setitem__"
            return Action(key, name, parameters, owner, form, spans=spans, private=private)

        kind = type(member)
        if isinstance(member, property):
            yield action("get", member.fget)
            if member.fset:
                value = self._hints.parameters(member.fset, bound=True)[:1] or (Parameter(name),)
                yield action("set", member.fset, (replace(value[0], name=name, required=True),))
            if member.fdel:
                hint = Hint("choice", choices=(Const(name),))
                only = Parameter("name", hint, passing="position", annotated=True)
                deleter = action("call", member.fdel, (only,))
                yield replace(deleter, key=f"{owner}:del {name}", name="__delattr__")
        elif callable(member) and hasattr(kind, "__get__"):
            yield action("call", member, self._hints.parameters(member, bound=True))
        elif isinstance(member, functools.partialmethod):
            yield action("call", member, UNKNOWN_SIGNATURE)
        elif hasattr(kind, "__get__"):
            yield action("get", member if self._spans(member) else kind.__get__)
            if hasattr(kind, "__set__") and self._spans(kind.__set__):
                yield action("set", kind.__set__, (Parameter(name),))

    def _is_own(self, cls: type) -> bool:
        if cls.__module__ == self._module.__name__:
            return True
        functions = (each for each in vars(cls).values() if type(each) is types.FunctionType)
        return any(each.__code__.co_filename == self._file for each in functions)

    def _spans(self, function: Any) -> tuple[tuple[int, int], ...]:
        return spans_of(function, self._file)


def described(cls: type, speller: Speller, affinity: float) -> Class:
    key, spelling = class_key(cls), speller.spell(cls)
    instances = [Code(n, kind=key) for n, value in speller.namespace.items() if type(value) is cls]
    if spelling and issubclass(cls, enum.Enum):
        members = filter(is_name, cls.__members__)
        instances = [Code(f"{spelling.text}.{name}", spelling.needs, key) for name in members]
    return Class(
        key,
        cls.__name__,
        tuple(class_key(base) for base in cls.__mro__[1:-1]),
        frozenset(name for base in cls.__mro__ for name in _attributes(base)),
        tuple(instances),
        spelling,
        affinity,
    )


def setters(value: object, hints: HintReader) -> Iterator[Action]:
    """For the public fields that a live object shows."""
    kind = class_key(type(value))
    for name, content in public_fields(value):
        parameter = Parameter(name, hints.of_value(content))
        yield Action(member_key(kind, name, "set"), name, (parameter,), kind, "set")


def spans_of(function: Any, file: str, depth: int = 0) -> tuple[tuple[int, int], ...]:
    """The lines in that file of a callable, and of what it wraps."""
    if function is None or depth > limits.HINT_DEPTH:
        return ()
    spans: list[tuple[int, int]] = []
    inner = []
    if type(function) is types.FunctionType:
        code = function.__code__
        if code.co_filename == file:
            spans.append((code.co_firstlineno, _last_line(code)))
        elif code.co_freevars:  # A foreign decorator that does not say what it wraps.
            cells = (cell for cell in function.__closure__ or () if cell != types.CellType())
            inner = [cell.cell_contents for cell in cells if inspect.isfunction(cell.cell_contents)]
    for attribute in _WRAPPED:
        try:
            inner.append(object.__getattribute__(function, attribute))
        except Exception:
            continue
    spans += (span for each in inner for span in spans_of(each, file, depth + 1))
    return tuple(dict.fromkeys(spans))


def _unimplemented(cls: type) -> list[str]:
    """The methods that only raise NotImplementedError, and that its others call."""
    members = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).items()}
    codes = {n: each.__code__ for n, each in members.items() if type(each) is types.FunctionType}
    called = {name for code in codes.values() for name in code.co_names}
    raising = (n for n in codes if n in called and codes[n].co_names == ("NotImplementedError",))
    return [
        n for n in raising if all("JUMP" not in e.opname for e in dis.get_instructions(codes[n]))
    ]


def _runner_for(value: object) -> Code | None:
    homes = {f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in type(value).__mro__}
    package = next((each.partition(".")[0] for each in _COMMANDS if each in homes), "")
    return Code("CliRunner", (f"from {package}.testing import CliRunner",)) if package else None


def _callbacks(command: Any) -> Iterator[Any]:
    """Of a command of click or typer, and of those below it."""
    if hasattr(command, "registered_commands"):
        command = sys.modules["typer.main"].get_command(command)
    yield command.callback
    for each in getattr(command, "commands", {}).values():
        yield from _callbacks(each)


def _attributes(cls: type) -> Iterator[str]:
    """Those of the class, and those that its `__init__` sets."""
    yield from vars(cls)
    if isinstance(initialiser := vars(cls).get("__init__"), types.FunctionType):
        steps = dis.get_instructions(initialiser)
        yield from (step.argval for step in steps if step.opname == "STORE_ATTR")


def _last_line(code: types.CodeType) -> int:
    nested = (_last_line(each) for each in code.co_consts if isinstance(each, types.CodeType))
    return max(code.co_firstlineno, *(line or 0 for _, _, line in code.co_lines()), *nested)


def _is_private(dotted: str) -> bool:
    return any(part.startswith("_") and not part.endswith("__") for part in dotted.split("."))
