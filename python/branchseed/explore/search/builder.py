"""Builds new test cases and values at random."""

import keyword
import random

from branchseed.explore import limits
from branchseed.explore.catalog import ANY, Action, Catalog, Hint, Parameter
from branchseed.explore.search.experience import Experience, Slot, filled_slots
from branchseed.explore.search.kinds import Kinds
from branchseed.explore.search.pools import Pool
from branchseed.explore.search.primitives import Primitives
from branchseed.generation.cases import (
    SUBJECT,
    Argument,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    kind_of,
    needs_of,
    source,
)

SCALARS = frozenset(("NoneType", "bool", "int", "float", "complex", "str", "bytes"))
FOCUSED = 5
_DISPLAYS = ("list", "tuple", "set", "dict")
_WRAPPERS = {"frozenset": ("frozenset", "set"), "iterator": ("iter", "list")}
FUNCTIONS = ("lambda value: value", "lambda *args, **kwargs: args", "str", "len")
_BUILT_IN_TYPES = ("str", "int", "list", "dict", "float", "object", "ValueError")
_DATACLASS = (
    "import dataclasses",
    "@dataclasses.dataclass\nclass Point:\n    x: int\n    y: int = 0",
)
_HASHABLE = Hint("union", tuple(Hint(kind) for kind in ("str", "str", "str", "int")))


def part_of(hint: Hint, index: int, kind: str) -> Parameter:
    """What is known of an item of a container."""
    if hint.fixed:
        place = index // 2 if kind == "dict" else index
        known = place < len(hint.parts) and (kind != "dict" or index % 2)
        part = hint.parts[place] if known else ANY
    else:
        place = index % 2 if kind == "dict" else 0
        part = hint.parts[place] if place < len(hint.parts) else ANY
    if part == ANY and kind == "set":
        part = _HASHABLE
    return Parameter("", part, annotated=part != ANY)


class Builder:
    def __init__(
        self, catalog: Catalog, experience: Experience, pool: Pool, rng: random.Random
    ) -> None:
        self._catalog = catalog
        self._experience = experience
        self._pool = pool
        self._rng = rng
        self._kinds = Kinds(catalog, experience, rng)
        self.primitives = Primitives(rng, self._constant)
        self._in_case: list[Node] = []
        self._plain = False
        self.focus: frozenset[str] = frozenset()
        """Names in the condition aimed at. Parameters and attributes of such names matter most."""
        self._makers: dict[str, list[Action]] = {}
        self._members: dict[str, list[Action]] = {}
        self._family: dict[str, list[str]] = {}
        for cls in catalog.classes.values():
            for kind in (cls.key, *cls.bases):
                self._family.setdefault(kind, []).append(cls.key)
        for action in catalog.actions.values():
            self.index(action)

    def index(self, action: Action) -> None:
        if action.owner:
            self._members.setdefault(action.owner, []).append(action)
        elif "." in action.gives:
            self._makers.setdefault(action.gives, []).append(action)

    def makers(self, kind: str) -> list[Action]:
        """The class's own constructor comes first, unless the class is known to lack something."""
        family = sorted(self._family.get(kind, [kind]), key=lambda each: each != kind)
        family = family[kind in self._experience.incomplete :] or family
        makers = [action for each in family for action in self._makers.get(each, ())]
        return [each for each in makers if each.name.rpartition(".")[2][0].isupper()] or makers

    def members(self, kind: str) -> list[Action]:
        """The public methods that may bring an object into some state, the likeliest first."""
        lineage = self._catalog.lineage(kind)
        found = (action for owner in lineage for action in self._members.get(owner, ()))
        methods = [each for each in found if each.form == "call" and each.name[0] != "_"]
        return sorted(methods, key=lambda action: -_usefulness(action, preparing=True))

    def begin(self, case: Case | None, *, plain: bool = False) -> None:
        """Later values may repeat those of the case: a key that is set is worth getting."""
        self._plain = self.primitives.plain = plain
        statements = case.statements if case else ()
        self._in_case = [node for each in statements for _, node in filled_slots(each)]

    def case(self, action: Action, *, plain: bool = False) -> Case | None:
        """A test that ends in the action. A plain one is the most likely to get through."""
        self.begin(None, plain=plain or self._rng.random() < 0.4)
        optional = 0.0 if plain else self._rng.choice((0.0, 0.3, 0.3, 0.8))
        if not action.owner:
            return Case((), (self.call(action, optional=optional),))
        subject = self.instance(action.owner, 0, plain=plain)
        if subject is None:
            return None
        self.begin(Case((), (subject,)), plain=self._plain)
        count = 0 if plain else self._rng.choice((0, 0, 0, 1, 1, 2, 3))
        steps = [self.step(kind_of(subject), preparing=True) for _ in range(count)]
        last = self.call(action, SUBJECT, optional=optional)
        return Case((subject,), (*filter(None, steps), last))

    def step(self, kind: str, *, preparing: bool) -> Call | None:
        """Something to do with a subject. One that takes arguments is more apt to change it."""
        members = [
            action
            for owner in self._catalog.lineage(kind)
            for action in self._members.get(owner, ())
        ]
        if not members:
            return None
        weights = [_usefulness(action, preparing) * self.interest(action) for action in members]
        return self.call(self._rng.choices(members, weights)[0], SUBJECT, optional=0.25)

    def interest(self, action: Action) -> float:
        """Whether the action sets something that is in focus."""
        if self.focus.isdisjoint(parameter.name for parameter in action.parameters):
            return 1
        return FOCUSED**2 if action.form == "set" else FOCUSED

    def call(
        self, action: Action, receiver: Node | None = None, depth: int = 0, optional: float = 0.0
    ) -> Call:
        values = []
        only_starred = all(parameter.passing in ("*", "**") for parameter in action.parameters)
        many = sum(not parameter.required for parameter in action.parameters) > 6
        for parameter in action.parameters:
            chance = optional / 2 if many else optional
            if parameter.passing == "*":
                chance = max(chance, 0.7 if only_starred else 0.3)
            elif parameter.name in self.focus and not self._plain:
                chance = max(chance, 0.6)
            if parameter.required or self._rng.random() < chance:
                values += self.arguments(action, parameter, depth)
        return action.call(values, receiver)

    def arguments(self, action: Action, parameter: Parameter, depth: int) -> list[tuple[str, Node]]:
        names = [parameter.name]
        if parameter.passing == "*":
            names *= self._rng.choice((1, 1, 2, 3))
        elif parameter.passing == "**":
            drawn = (self.primitives.text() for _ in range(6))
            names = [next((name for name in drawn if _is_keyword_name(name)), "extra")]
        return [(name, self._not_default(parameter, (action.key, name), depth)) for name in names]

    def _not_default(self, parameter: Parameter, slot: Slot, depth: int) -> Node:
        node = self.value(parameter, slot, depth)
        return self.value(parameter, slot, depth) if node == parameter.default else node

    def value(self, parameter: Parameter, slot: Slot, depth: int) -> Node:
        rng = self._rng
        if isinstance(parameter.default, Const) and rng.random() < 0.8:
            default = parameter.default.value
            if isinstance(default, bool) or (default and rng.random() < 0.3):
                return Const(self.primitives.change(default))
        if rng.random() < (0.5 if self._plain else 0.25) and (
            known := self._experience.recall(slot, rng)
        ):
            return known
        hint = self._kinds.choose(parameter, slot, plain=self._plain)
        alike = [node for node in self._in_case if kind_of(node) == hint.kind]
        if alike and rng.random() < 0.25:
            return rng.choice(alike)
        if hint.kind not in SCALARS and not hint.fixed and hint.kind not in ("range", "choice"):
            unnamed = not parameter.annotated and rng.random() < 0.2
            if rng.random() < 0.3 and (
                seed := self._pool.constant("other" if unnamed else hint.kind)
            ):
                return seed
        node = self._make(hint, slot, depth)
        self._in_case.append(node)
        return node

    def instance(self, kind: str, depth: int, *, plain: bool = False) -> Node | None:
        rng = self._rng
        family = self._family.get(kind, [kind])
        exact = 0.1 if kind in self._experience.incomplete else 1.0 if plain else 0.6
        if kind in family and rng.random() < exact:
            found = self._instance_among([kind], depth, plain)
            if found is not None:
                return found
        return self._instance_among(family, depth, plain)

    def _instance_among(self, kinds: list[str], depth: int, plain: bool) -> Node | None:
        rng = self._rng
        shelves = self._experience.instances
        known: list[Node] = [
            node for kind in kinds if kind in shelves for node in shelves[kind].nodes
        ]
        for kind in kinds:
            if cls := self._catalog.classes.get(kind):
                known += cls.instances
        makers = [action for kind in kinds for action in self._makers.get(kind, ())]
        if depth >= limits.NESTING:
            spare = depth < limits.NESTING + 2
            makers = [each for each in makers if spare and not (known and each.parameters)]
        if known:
            soundness = [self._experience.soundness(node) for node in known]
            trust = min(1.0, 8 * max(soundness))
            if not makers or rng.random() < trust * (1.0 if plain else 0.65):
                return rng.choices(known, soundness)[0]
        if not makers:
            return None
        weights = [4.0 if maker.name.rpartition(".")[2][0].isupper() else 1.0 for maker in makers]
        optional = 0.0 if plain or depth >= limits.NESTING else rng.choice((0.0, 0.3, 0.6))
        return self.call(rng.choices(makers, weights)[0], None, depth + 1, optional)

    def _make(self, hint: Hint, slot: Slot, depth: int) -> Node:
        rng, kind = self._rng, hint.kind
        if kind in SCALARS:
            return Const(self.primitives.make(kind))
        if kind in _DISPLAYS:
            return self._display(kind, hint, slot, depth)
        if kind in _WRAPPERS:
            name, inner = _WRAPPERS[kind]
            return Call(name, (Argument("", self._display(inner, hint, slot, depth)),), kind=kind)
        if kind == "bytearray":
            return Call(kind, (Argument("", Const(self.primitives.make("bytes"))),), kind=kind)
        if hint.bounds:
            low, high = hint.bounds
            number = self.primitives.integer()
            inside = low <= number <= high
            return Const(number if inside else rng.choice((low, high, rng.randint(low, high))))
        if kind == "words":
            return self._display("list", Hint("list", (Hint("str"),)), slot, depth)
        if kind == "choice":
            return rng.choice(hint.choices)
        if kind == "callable":
            return self._function(hint, slot)
        if kind == "type":
            return self._type(hint)
        if kind == "namespace":
            return self._namespace(slot, depth)
        return self.instance(kind, depth) or self._namespace(slot, depth)

    def _display(self, kind: str, hint: Hint, slot: Slot, depth: int) -> Display:
        rng = self._rng
        if hint.fixed and kind == "dict":
            fields = [place for place in range(len(hint.parts)) if rng.random() < 0.7]
            fields = rng.sample(fields, min(len(fields), rng.choice((1, 2, 4, limits.ITEMS))))
            pairs = (
                (hint.choices[place], self.item(kind, hint, 2 * place + 1, slot, depth))
                for place in fields
            )
            return Display(kind, tuple(part for pair in pairs for part in pair))
        count = rng.choice((0, 1, 2, 2, 2, 3) if kind == "tuple" else (0, 1, 1, 1, 2, 2, 3))
        count = max(count, self._plain)
        count = len(hint.parts) if hint.fixed else 0 if depth >= limits.NESTING else count
        places = range(2 * count if kind == "dict" else count)
        return Display(kind, tuple(self.item(kind, hint, place, slot, depth) for place in places))

    def item(self, kind: str, hint: Hint, index: int, slot: Slot, depth: int) -> Node:
        inner = (slot[0], slot[1] + ("{}" if kind == "dict" and index % 2 == 0 else "[]"))
        return self.value(part_of(hint, index, kind), inner, depth + 1)

    def _function(self, hint: Hint, slot: Slot) -> Code:
        if self._rng.random() < 0.5:
            return Code(self._rng.choice(FUNCTIONS), kind="callable")
        returned = self.value(part_of(hint, 0, "list"), (slot[0], slot[1] + "()"), limits.NESTING)
        needs = needs_of([returned])
        return Code(f"lambda *args, **kwargs: {source(returned)}", needs, "callable")

    def _type(self, hint: Hint) -> Code:
        wanted = self._family.get(hint.parts[0].kind) if hint.parts else None
        classes = [
            cls.spelling
            for cls in self._catalog.classes.values()
            if cls.spelling and (cls.key in wanted if wanted else cls.affinity >= 0.5)
        ]
        if classes and (wanted or self._rng.random() < 0.6):
            chosen = self._rng.choice(classes)
            return Code(chosen.text, chosen.needs, "type")
        if self._rng.random() < 0.3:
            return Code("Point", _DATACLASS, "type")
        return Code(self._rng.choice(_BUILT_IN_TYPES), kind="type")

    def _namespace(self, slot: Slot, depth: int) -> Call:
        """An object with the attributes that the code has asked for."""
        names = self._experience.wanted(slot) if depth < limits.NESTING else ()
        fields = tuple(
            Argument(
                name, self.value(Parameter(name), (slot[0], f"{slot[1]}.{name}"), depth + 1), True
            )
            for name in names
            if _is_keyword_name(name) and not name.startswith("__")
        )
        if self._catalog.imports.get("types", "import types") == "import types":
            return Call("types.SimpleNamespace", fields, kind="namespace", needs=("import types",))
        needs = ("from types import SimpleNamespace",)
        return Call("SimpleNamespace", fields, kind="namespace", needs=needs)

    def _constant(self, kind: str) -> object:
        node = self._pool.constant(kind)
        return node.value if isinstance(node, Const) else None


def _usefulness(action: Action, preparing: bool) -> float:
    weight = 0.3 if action.private else 1.0
    if not action.spans:
        weight *= 0.6
    if preparing and not action.parameters:
        weight *= 0.1 if action.form == "get" or action.name.startswith("__") else 0.5
    if preparing and action.name.lstrip("_").startswith(("set", "add", "append", "put", "push")):
        weight *= 4
    return weight


def _is_keyword_name(text: str) -> bool:
    plain = text.isascii() and text.isidentifier()
    return plain and not keyword.iskeyword(text) and text != "__debug__"
