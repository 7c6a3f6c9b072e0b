"""Cases with blanks: new ones for a callable, and ones made from a test that has run."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from branchseed.explore import limits, made_up
from branchseed.explore.catalog import Action, Catalog, Hint, Parameter
from branchseed.explore.conditions import MOMENT_TEXT
from branchseed.explore.search.builder import Builder
from branchseed.explore.search.flaws import is_stand_in
from branchseed.explore.wishes import LATER, MOMENT, THROWN, Kind, Pin, Pins, Want, blank
from branchseed.generation.cases import (
    SCRIPTED,
    SUBJECT,
    Argument,
    Arranged,
    Call,
    Case,
    Code,
    Const,
    Node,
    children,
    kind_of,
    object_at,
    with_child,
)

Option = tuple[Want, str, tuple[str, Pin]]
"""Something that a sketch could have: how pressing it is, the name in it, and its pin."""

_OPEN = (
    "any",
    "str",
    "int",
    "float",
    "bool",
    "bytes",
    "list",
    "tuple",
    "set",
    "dict",
    "callable",
    "type",
)
_NAMED_TYPE = re.compile(r"'(\w+)' object|not '?(\w+)'?$|type '(\w+)'")
_FIELD = re.compile(r"field ([\w.]+)")
_STEP = re.compile(r"step \d+ \w+\?")
_KEYWORD = re.compile(r"keyword (\w+)")


class Sketcher:
    def __init__(self, catalog: Catalog, builder: Builder, rng: random.Random) -> None:
        self._catalog, self._builder, self._rng = catalog, builder, rng
        self._drawn: dict[tuple[str, Parameter], Node] = {}
        self._is_built: dict[str, bool] = {}

    def note(self, subject: Node, *, is_built: bool) -> None:
        """A constructor that has only ever failed with real objects gets stand-ins for them."""
        is_real = any(isinstance(each, Call) and each.action for each in children(subject))
        if is_real and not self._is_built.get(kind_of(subject)):
            self._is_built[kind_of(subject)] = is_built

    def sketch(self, action: Action, subject: Node | None = None, *, is_first: bool) -> Case | None:
        """The first for a callable has the plainest real objects. Later ones vary in that."""
        self._builder.begin(None, plain=True)
        objects: list[Node] = []
        if action.owner:
            if subject is None and (is_first or self._rng.random() >= 0.4):
                is_real = is_first or self._is_built.get(action.owner, True)
                depth = 0 if is_real else limits.NESTING
                subject = self._made(action.owner, "subject", depth, is_first)
            if (subject := subject or self._builder.instance(action.owner, 0)) is None:
                return None
            objects.append(self._lifted(subject, "subject/", "value"))
        values = []
        for parameter in (each for each in action.parameters if each.required):
            is_real = is_first or self._rng.random() < 0.15
            value = self._value(parameter, parameter.name, 0 if is_real else limits.NESTING)
            if isinstance(value, Call) and value.action and self._builder.members(value.kind):
                objects.append(value)
                value = object_at(len(objects) - 1)
            values.append((parameter.name, value))
        return Case(tuple(objects), (action.call(values, SUBJECT if action.owner else None),))

    def lifted(self, case: Case) -> Case:
        """Its texts are blanks that start as they are, and its stand-ins are new blanks."""
        for index, statement in enumerate(case.statements):
            case = case.with_statement(index, self._lifted(statement, str(index), "value"))
        return case

    def opened(self, case: Case, complaint: str) -> Iterator[Case]:
        """Each has a blank for one value of a type that the error names, the last first."""
        kinds = {"".join(each) for each in _NAMED_TYPE.findall(complaint)}
        for index, statement in reversed(list(enumerate(case.statements))):
            yield from (case.with_statement(index, e) for e in _opened(statement, kinds, "value"))
        for index, each in enumerate(case.surroundings):
            if each.kind == "patch":
                yield from (
                    case.with_arranged(index, e) for e in _opened(each.value, kinds, "value")
                )

    def expanded(self, sketch: Case, pins: Pins) -> tuple[Case, list[Option]]:
        """With the arguments, steps and moment that the pins ask for, and those that they could."""
        options: list[Option] = []
        keywords = [found[1] for path in pins if (found := _KEYWORD.fullmatch(path))]
        for index, statement in reversed(list(enumerate(sketch.statements))):
            if isinstance(statement, Call) and (
                action := self._catalog.actions.get(statement.action)
            ):
                prefix = "subject/" if index == 0 and sketch.objects else ""
                prefix = prefix or ("" if statement is sketch.steps[-1] else f"{index}/")
                longer = self._with_options(statement, action, prefix, pins, keywords, options)
                sketch = sketch.with_statement(index, longer)
        steps = [*sketch.steps[:-1], *self._steps(sketch, pins, options), *_assignments(pins)]
        around = sketch.surroundings
        if MOMENT in pins or LATER in pins:
            moment = Arranged("moment", value=Const(pins.get(MOMENT, MOMENT_TEXT)))
            around = (*(each for each in around if each.kind != "moment"), moment)
        if THROWN in pins:
            thrown = Arranged("thrown", value=blank(THROWN, "error"))
            around = (*(each for each in around if each.kind != "thrown"), thrown)
        if LATER in pins:
            steps.append(Call("shift", (Argument("", Const(pins[LATER])),), Code("clock")))
        return Case(sketch.objects, (*steps, sketch.steps[-1]), around), options

    def _with_options(
        self,
        call: Call,
        action: Action,
        prefix: str,
        pins: Pins,
        keywords: list[str],
        options: list[Option],
    ) -> Call:
        values = [(each.parameter, each.value) for each in call.arguments]
        given = dict(values)
        if "" in given:
            return call
        for parameter in (each for each in action.parameters if each.name not in given):
            path = prefix + parameter.name.replace("*", "args")
            if parameter.passing == "**":
                values += ((k, blank(f"keyword {k}/", k)) for k in keywords if k not in given)
                keywords.clear()
            elif pins.get(f"{path}?"):
                values.append((parameter.name, self._value(parameter, path, 0)))
            else:
                options.append((Want.SHAPE, parameter.name, (f"{path}?", True)))
        if len(values) == len(call.arguments):
            return call
        return replace(call, arguments=action.call(values).arguments)

    def _steps(self, sketch: Case, pins: Pins, options: list[Option]) -> Iterator[Call]:
        has_room = sum(bool(_STEP.fullmatch(path)) for path in pins) < limits.STEPS // 2
        for index, node in enumerate(sketch.objects):
            for action in self._builder.members(kind_of(node))[: limits.OPTIONAL_STEPS]:
                path = f"step {index} {action.name}"
                if not pins.get(f"{path}?"):
                    options += [(Want.STATE, action.name, (f"{path}?", True))] * has_room
                    continue
                required = (each for each in action.parameters if each.required)
                values = ((p.name, self._value(p, f"{path}/{p.name}", 1)) for p in required)
                yield action.call(values, object_at(index))

    def _made(self, kind: str, path: str, depth: int, is_first: bool = True) -> Node | None:
        makers = self._builder.makers(kind)
        if not makers:
            return None
        maker = makers[0] if is_first else self._rng.choice(makers)
        required = (each for each in maker.parameters if each.required)
        return maker.call((p.name, self._value(p, f"{path}/{p.name}", depth + 1)) for p in required)

    def _value(self, parameter: Parameter, path: str, depth: int) -> Node:
        hint, name = _likeliest(parameter.hint), parameter.name.replace("*", "value")
        default = parameter.default.value if isinstance(parameter.default, Const) else None
        if type(default) is bool:
            return Const(not default)
        if hint.kind == "words":
            return blank(path, name, "words", hint.choices[0].text)  # type: ignore[union-attr]
        if hint.kind in _OPEN and not hint.fixed:
            return blank(path, name, _kind(hint), default if type(default) is str else None)
        if hint.kind in ("tuple", "dict", "iterator"):
            return blank(path, name, hint.kind.replace("iterator", "list"))
        cls = self._catalog.classes.get(hint.kind)
        if hint.kind in ("pathlib.Path", "pathlib._local.Path") and self._builder.makers(hint.kind):
            return self._builder.makers(hint.kind)[0].call([("text", Const(made_up.text(name)))])
        if cls and not cls.instances and not cls.is_value:
            is_real = depth < limits.NESTING - 1 and hint.kind != "argparse.Namespace"
            made = self._made(hint.kind, path, depth) if is_real else None
            return made or blank(path, name, hint.kind)
        if (path, parameter) not in self._drawn:  # The same pins must give the same case.
            self._drawn[path, parameter] = self._builder.value(parameter, ("", name), depth)
        return self._drawn[path, parameter]

    def _lifted(self, node: Node, path: str, name: str) -> Node:
        if kind_of(node) == "blank":
            return node
        if is_stand_in(node):
            return blank(path, name)
        if isinstance(node, Const) and type(node.value) is str:
            return blank(path, name, "str", node.value)
        for index, child in enumerate(children(node)):
            given = node.arguments[index : index + 1] if isinstance(node, Call) else ()
            if kind_of(node) != "dict" or index % 2:
                inner = self._lifted(
                    child, f"{path}.{index}", given[0].parameter if given else name
                )
                node = node if inner is child else with_child(node, index, inner)
        return node


def _opened(node: Node, kinds: set[str], name: str) -> Iterator[Node]:
    if kind_of(node) in kinds:
        yield blank("opened", name)
    for index, child in reversed(list(enumerate(children(node)))):
        given = node.arguments[index : index + 1] if isinstance(node, Call) else ()
        inner = given[0].parameter if given and given[0].parameter not in SCRIPTED else ""
        if kind_of(node) != "dict" or index % 2:
            yield from (with_child(node, index, e) for e in _opened(child, kinds, inner or name))


def _assignments(pins: Pins) -> Iterator[Call]:
    """A field that has become a blank has no fields of its own to assign."""
    ways = sorted(found[1] for path in pins if (found := _FIELD.fullmatch(path)))
    for way in (way for way in ways if not any(way.startswith(f"{each}.") for each in ways)):
        first, *between, name = way.split(".")
        owner: Node = Code(first, is_object=True)
        for part in between:
            owner = Call(part, (), owner, "get")
        pin = pins[f"field {way}"]
        value = blank(f"field {way}", name, pin.name if type(pin) is Kind else "")
        yield Call(name, (Argument(name, value),), owner, "set")


def _likeliest(hint: Hint) -> Hint:
    members = hint.parts if hint.kind == "union" else (hint,)
    return next((each for each in members if each.kind != "NoneType"), hint)


def _kind(hint: Hint) -> str:
    """As `blank` takes it. A dict's items are its values."""
    if hint.kind == "any" or (hint.kind not in _OPEN and "." not in hint.kind):
        return ""
    inner = _kind(_likeliest(hint.parts[-1])) if hint.parts and not hint.fixed else ""
    return f"{hint.kind} {inner}".strip()
