"""What can be called in the module under test. The sandbox makes it, as plain data."""

from __future__ import annotations

import linecache
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from branchseed.explore.vocabulary import Vocabulary
from branchseed.generation.cases import (
    Argument,
    Call,
    Case,
    Code,
    Display,
    Node,
    as_code,
    kind_of,
    mock_of,
    object_at,
)


@dataclass(frozen=True, slots=True)
class Hint:
    """What to pass. Besides the kinds of values there are "any", "union", "choice" and "range"."""

    kind: str
    parts: tuple[Hint, ...] = ()
    """A union's members, or a container's items."""
    choices: tuple[Node, ...] = ()
    bounds: tuple[int, int] | None = None
    fixed: bool = False
    """A tuple with one item per part, or a dict with one of `choices` as the key of each."""


ANY = Hint("any")
_KINDS = {"SimpleNamespace": "namespace", "iter": "iterator"}


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    hint: Hint = ANY
    required: bool = True
    passing: str = "either"
    """Or "position", "keyword", "*" or "**"."""
    annotated: bool = False
    default: Node | None = None


@dataclass(frozen=True, slots=True)
class Action:
    """A function, a constructor, a method, or reading or setting an attribute."""

    key: str
    name: str
    """The callable's spelling, or with an `owner` the attribute's name."""
    parameters: tuple[Parameter, ...] = ()
    owner: str = ""
    """The class whose instance it needs."""
    form: str = "call"
    gives: str = "other"
    spans: tuple[tuple[int, int], ...] = ()
    """The lines of the module under test that are its own code."""
    private: bool = False
    needs: tuple[str, ...] = ()

    def parameter(self, name: str) -> Parameter | None:
        """The one that receives an argument of that name."""
        rest = None
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
            if parameter.passing == "**":
                rest = parameter
        return rest

    def call(self, values: Iterable[tuple[str, Node]], receiver: Node | None = None) -> Call:
        """Required arguments go by position and optional ones by name, where Python allows it."""
        given = list(values)
        starred = [Argument("*", value) for name, value in given if name == "*"]
        named = {name: value for name, value in given if name != "*"}
        arguments = []
        gap = False
        for parameter in self.parameters:
            if parameter.passing not in ("either", "position"):
                continue
            by_position = parameter.passing == "position"
            if parameter.name not in named or gap:
                gap = True
                if by_position:
                    named.pop(parameter.name, None)
            elif parameter.required or by_position or starred:
                arguments.append(Argument(parameter.name, named.pop(parameter.name)))
            else:
                gap = True
        if not gap:
            arguments += starred
        arguments += (Argument(name, value, keyword=True) for name, value in named.items())
        return Call(
            self.name, tuple(arguments), receiver, self.form, self.key, self.gives, self.needs
        )


@dataclass(frozen=True, slots=True)
class Class:
    key: str
    name: str
    bases: tuple[str, ...] = ()
    """The keys of all its ancestors."""
    attributes: frozenset[str] = frozenset()
    instances: tuple[Code, ...] = ()
    """Enum members and module-level objects."""
    spelling: Code | None = None
    affinity: float = 0.0
    """How likely it is meant where a parameter has no annotation."""
    is_value: bool = False
    """Whether it is a library's plain value, such as a date, for which no mock stands in."""


@dataclass(slots=True)
class Catalog:
    actions: dict[str, Action] = field(default_factory=dict)
    classes: dict[str, Class] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    """For each name in the module's namespace, the statement that gives it to a test file."""
    file: str = ""
    shows_set_order: bool = False
    homes: list[str] = field(default_factory=list)
    """Of a package, the modules that define what it exports."""
    recorded: list[tuple[str, Node]] = field(default_factory=list)
    """What recorded calls have passed, by the parameter's name."""
    vocabulary: Vocabulary = field(default_factory=Vocabulary, compare=False)

    def adopt(self, item: Action | Class) -> bool:
        """Whether it is new."""
        if isinstance(item, Class):
            return self.classes.setdefault(item.key, item) is item
        return self.actions.setdefault(item.key, item) is item

    def code(self, case: Case) -> str:
        """That of the callable with which the case ends."""
        action = self.actions.get(case.action)
        lines, spans = linecache.getlines(self.file), action.spans if action else ()
        return "".join("".join(lines[first - 1 : last]) for first, last in spans)

    def lineage(self, kind: str) -> tuple[str, ...]:
        return (kind, *self.classes[kind].bases) if kind in self.classes else (kind,)

    def member(self, kind: str, name: str, form: str) -> Action | None:
        keys = (member_key(owner, name, form) for owner in self.lineage(kind))
        return next((self.actions[key] for key in keys if key in self.actions), None)

    def recognise(self, case: Case) -> Case:
        """With each of its calls tied to an action here, where there is one."""
        kinds: dict[Node, str] = {}
        objects = []
        for index, node in enumerate(case.objects):
            objects.append(self.recognise_node(node, kinds))
            kinds[object_at(index)] = kind_of(objects[-1])
        steps = tuple(self.recognise_node(step, kinds) for step in case.steps)
        around = (replace(e, value=self.recognise_node(e.value, {})) for e in case.surroundings)
        return Case(tuple(objects), steps, tuple(around))

    def recognise_node(self, node: Node, kinds: Mapping[Node, str]) -> Node:
        """`kinds` are those of the case's objects."""
        if isinstance(node, Display):
            return Display(node.kind, tuple(self.recognise_node(n, kinds) for n in node.items))
        if not isinstance(node, Call):
            return node
        if node.action in self.actions:
            kept = (replace(a, value=self.recognise_node(a.value, kinds)) for a in node.arguments)
            return replace(node, arguments=tuple(kept))
        if any(each.parameter == "**" for each in node.arguments):
            return as_code(node)  # Mutation would make it something other than a mapping.
        receiver = node.receiver and self.recognise_node(node.receiver, kinds)
        if receiver is None:
            action = self.actions.get(node.name)
        else:
            action = self.member(kinds.get(receiver) or kind_of(receiver), node.name, node.form)
        positional = (
            parameter.name
            for parameter in (action.parameters if action else ())
            if parameter.passing in ("either", "position")
        )
        arguments = tuple(
            Argument(
                each.parameter if each.keyword else next(positional, "*" if action else ""),
                self.recognise_node(each.value, kinds),
                each.keyword,
            )
            for each in node.arguments
        )
        if node.name.startswith("unittest.mock.") and all(each.keyword for each in arguments):
            return mock_of(
                ((a.parameter, a.value) for a in arguments), node.name.rpartition(".")[2]
            )
        if action and (action.form, node.form) == ("get", "call") and not arguments:
            node = replace(node, form="get")  # The source does not show that a descriptor is one.
        kind = _KINDS.get(node.name.rpartition(".")[2], node.kind)
        if action and node.form == "call":
            kind = action.gives
        key = action.key if action else ""
        return replace(node, arguments=arguments, receiver=receiver, action=key, kind=kind)


def member_key(owner: str, name: str, form: str) -> str:
    return f"{owner}:{name}=" if form == "set" else f"{owner}:{name}"
