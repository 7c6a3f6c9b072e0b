"""Makes a test case from another by a few small changes."""

import functools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.catalog import ANY, Action, Catalog, Hint, Parameter
from branchseed.explore.search import operands
from branchseed.explore.search.builder import FOCUSED, Builder, part_of
from branchseed.explore.search.experience import Slot, part_slot
from branchseed.generation.cases import (
    SUBJECT,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    children,
    is_object,
    kind_of,
    object_at,
    substituted,
    walk,
    with_child,
)

_UNKNOWN = Parameter("")
_EXTREMES: tuple[Node, ...] = (Const(None), Const(True), Const(False), Display("list", ()))
_EXTREMES += (Const(None), Code("lambda *args, **kwargs: None", kind="callable"))
_NO_VALUE = ("folder", "nothing", "moment", "thrown")
_TOP: Slot = ("", "")


class Mutator:
    def __init__(self, catalog: Catalog, builder: Builder, rng: random.Random) -> None:
        self._catalog = catalog
        self._builder = builder
        self._rng = rng
        self.condition = ""
        """The source of one whose operands may be assigned."""

    def mutate(self, case: Case) -> Case:
        around = [(i, e) for i, e in enumerate(case.surroundings) if e.kind not in _NO_VALUE]
        if around and self._rng.random() < 0.4:
            self._builder.begin(case)
            index, old = self._rng.choice(around)
            if old.kind == "patch":
                return case.with_arranged(index, self._mutate_leaf(old.value))
            if isinstance(old.value, Const):
                text = str(self._builder.primitives.change(old.value.value)).replace("\0", "")
                return case.with_arranged(index, Const(text.encode(errors="ignore").decode()))
        return replace(self._mutated(case), surroundings=case.surroundings)

    def _mutate_leaf(self, node: Node) -> Node:
        """A stand-in has the shape that the code needs, so only its values change."""
        if isinstance(node, Const):
            is_changed = node.value is not None and self._rng.random() < 0.85
            other = self._builder.value(_UNKNOWN, _TOP, limits.NESTING)
            return Const(self._builder.primitives.change(node.value)) if is_changed else other
        parts = children(node)
        names = [each.parameter for each in node.arguments] if isinstance(node, Call) else []
        sizes = [0 if isinstance(part, Code) else _size(part) for part in parts]
        for index, name in enumerate(names):
            sizes[index] *= FOCUSED if name in self._builder.focus else 1
        if not any(sizes):
            return node
        (index,) = self._rng.choices(range(len(parts)), sizes)
        return with_child(node, index, self._mutate_leaf(parts[index]))

    def _mutated(self, case: Case) -> Case:
        self._builder.begin(case)
        if case.subject is None and self._rng.random() < 0.3:
            case = self._hoist(case)
        if self.condition and self._rng.random() < 0.25 and (steered := self._steer(case)):
            return steered
        if self.condition and not case.objects and self._rng.random() < 0.03:
            return Case((), (*case.steps[-1:], *case.steps))  # It may find what it has left.
        if self._rng.random() < 0.3 and (supplied := self._supply(case)):
            return supplied
        for _ in range(self._rng.choice((1, 1, 1, 1, 2, 2, 3))):
            case = self._mutate_case(case)
        return case

    def repair(self, case: Case, blamed: Sequence[Slot]) -> Case:
        """After a type error: another value where one is to blame, or else one that is missing."""
        self._builder.begin(None, plain=True)
        if not blamed:
            return replace(self._supply(case) or self.mutate(case), surroundings=case.surroundings)
        slot = self._rng.choice(blamed)
        for index, statement in enumerate(case.statements):
            case = case.with_statement(index, self._refill(statement, _TOP, slot, 0))
        return case

    def _steer(self, case: Case) -> Case | None:
        """Assigns what the condition reads from the last call's inputs."""
        ways = operands.ways_in(self.condition)
        options = [(root, way[1:]) for way in ways for root in operands.roots(case, str(way[0]))]
        if not options or len(case.steps) >= limits.MOST_STEPS:
            return None
        root, way = self._rng.choice(options)
        name = str(way[-1].value) if isinstance(way[-1], Const) else way[-1]
        if self._rng.random() < 0.4:
            return operands.assigned(case, root, way, self._rng.choice(_EXTREMES))
        value = self._builder.value(Parameter(name), ("", name.lstrip("_")), 1)
        return operands.assigned(case, root, way, value)

    def _hoist(self, case: Case) -> Case:
        """Makes an argument the subject, so that steps can bring it into some state first."""
        call = case.steps[-1]
        places = [
            index
            for index, part in enumerate(children(call))
            if isinstance(part, Call) and part.action and part.kind in self._catalog.classes
        ]
        if len(case.steps) > 1 or not places:
            return case
        index = self._rng.choice(places)
        subject = children(call)[index]
        step = self._builder.step(kind_of(subject), preparing=True)
        return Case((subject,), (*filter(None, [step]), with_child(call, index, SUBJECT)))

    def _supply(self, case: Case) -> Case | None:
        """Gives a value to an optional parameter or an attribute that is in focus."""
        options = [*self._unpassed(case), *self._unset(case)]
        return self._rng.choice(options)() if options else None

    def _unpassed(self, case: Case) -> Iterator[Callable[[], Case]]:
        def passing(index: int, call: Call, action: Action, parameter: Parameter) -> Case:
            longer = _with_values(call, action, self._builder.arguments(action, parameter, 0))
            return case.with_statement(index, substituted(case.statements[index], call, longer))

        for index, statement in enumerate(case.statements):
            for call in walk(statement):
                if isinstance(call, Call) and (action := self._catalog.actions.get(call.action)):
                    given = {argument.parameter for argument in call.arguments}
                    for name in sorted(self._builder.focus - given) if "" not in given else ():
                        if parameter := self._parameter(action, name):
                            yield functools.partial(passing, index, call, action, parameter)

    def _parameter(self, action: Action, name: str) -> Parameter | None:
        """A constructor's `**options` may take the name of a field."""
        parameter = action.parameter(name)
        if parameter and parameter.passing == "**":
            setter = self._catalog.member(action.gives, name, "set")
            return replace(setter.parameters[0], passing="keyword") if setter else None
        return parameter

    def _unset(self, case: Case) -> Iterator[Callable[[], Case]]:
        """Of the case's objects, and of the last call's arguments, which then get a name."""

        def setting(owner: Node, setter: Action) -> Case:
            objects, last = case.objects, case.steps[-1]
            if owner not in objects:
                objects, last = (*objects, owner), substituted(last, owner, object_at(len(objects)))
            step = self._builder.call(setter, object_at(objects.index(owner)))
            return Case(objects, (*case.steps[:-1], step, last))

        passed = (each for each in children(case.steps[-1]) if isinstance(each, Call))
        for owner in (*case.objects, *passed) if len(case.steps) < limits.MOST_STEPS else ():
            for name in sorted(self._builder.focus):
                if setter := self._catalog.member(kind_of(owner), name, "set"):
                    yield functools.partial(setting, owner, setter)

    def _refill(self, node: Node, own: Slot, blamed: Slot, depth: int) -> Node:
        if own == blamed and not is_object(node):
            action = self._catalog.actions.get(own[0])
            parameter = action.parameter(own[1]) if action else None
            return self._builder.value(parameter or _UNKNOWN, own, depth - 1)
        for index, child in enumerate(children(node)):
            inner = self._refill(child, part_slot(own, node, index), blamed, depth + 1)
            node = node if inner is child else with_child(node, index, inner)
        return node

    def redirect(self, case: Case, action: Action) -> Case | None:
        """The same subject in the same state, or the same arguments, given to another action."""
        self._builder.begin(case)
        if not action.owner:
            last = case.steps[-1]
            if not isinstance(last, Call) or not last.arguments or not action.parameters:
                return None
            values = {each.parameter: each.value for each in self._builder.call(action).arguments}
            first = last.arguments[0].value
            values[action.parameters[0].name] = (
                case.subject if case.subject and first == SUBJECT else first
            )
            values.pop("**", None)
            return Case((), (action.call(values.items()),))
        subject, steps = case.subject, case.steps
        if subject is None:
            subject, steps = steps[0], ()
        if action.owner not in self._catalog.lineage(kind_of(subject)):
            return None
        kept = steps[: self._rng.randint(0, min(len(steps), limits.STEPS - 1))]
        return Case(
            (subject, *case.objects[1:]),
            (*kept, self._builder.call(action, SUBJECT, optional=0.25)),
        )

    def _mutate_case(self, case: Case) -> Case:
        rng = self._rng
        statements = case.statements
        weights = [self._room(statement) for statement in statements]
        weights[-1] *= 2
        if case.subject is not None and rng.random() < (0.3 if any(weights) else 1):
            return self._mutate_sequence(case)
        if not any(weights):
            return case
        (index,) = rng.choices(range(len(statements)), weights)
        statement = statements[index]
        assert isinstance(statement, Call)
        return case.with_statement(index, self._mutate_call(statement, _TOP, 0))

    def _room(self, node: Node) -> float:
        """How much there is to change in a statement."""
        if not isinstance(node, Call):
            return 0
        action = self._catalog.actions.get(node.action)
        return _size(node) - 1 + (0.5 if action and action.parameters else 0)

    def _mutate_sequence(self, case: Case) -> Case:
        subject, steps = case.objects[0], list(case.steps)
        rng, kind = self._rng, kind_of(subject)
        choice = rng.random()
        place = rng.randrange(len(steps))
        if choice < 0.25:
            last = steps[-1]
            action = self._catalog.actions.get(last.action) if isinstance(last, Call) else None
            owner = action.owner if action and action.owner else kind
            subject = self._builder.instance(owner, 0) or subject
        elif len(steps) > 1 and (choice < 0.4 or len(steps) >= limits.STEPS):
            del steps[place]
        elif choice < 0.5:
            again = steps[place]
            if isinstance(again, Call) and rng.random() < 0.6:
                again = self._mutate_call(again, _TOP, 0)
            steps.insert(rng.randint(place, len(steps)), again)
        elif step := self._builder.step(kind, preparing=choice < 0.9):
            steps.insert(place if choice < 0.9 else len(steps), step)
        return Case((subject, *case.objects[1:]), tuple(steps))

    def _mutate_call(self, call: Call, slot: Slot, depth: int) -> Node:
        rng = self._rng
        action = self._catalog.actions.get(call.action)
        sizes = [0 if is_object(part) else _size(part) for part in children(call)]
        if action and (not any(sizes) or rng.random() < 0.3):
            changed = self._add_or_drop(call, action, depth)
            if changed is not None:
                return changed
        if not any(sizes):
            return call
        for index, argument in enumerate(call.arguments):
            sizes[index] *= FOCUSED if argument.parameter in self._builder.focus else 1
        (index,) = rng.choices(range(len(sizes)), sizes)
        part = children(call)[index]
        if index == len(call.arguments):
            inner = self._mutate_call(part, slot, depth + 1) if isinstance(part, Call) else part
            return with_child(call, index, inner)
        parameter = action.parameter(call.arguments[index].parameter) if action else None
        if parameter is None and call.kind != "namespace":
            parameter = Parameter("", Hint(kind_of(part)), annotated=kind_of(part) != "other")
        inner_slot = part_slot(slot, call, index)
        return with_child(call, index, self._mutate(part, parameter or _UNKNOWN, inner_slot, depth))

    def _add_or_drop(self, call: Call, action: Action, depth: int) -> Call | None:
        given = [argument.parameter for argument in call.arguments]
        required = {parameter.name for parameter in action.parameters if parameter.required}
        absent = [p for p in action.parameters if p.name not in given or p.passing == "*"]
        optional = [index for index, name in enumerate(given) if name not in required]
        if "" in given or not (absent or optional):
            return None
        if absent and (not optional or self._rng.random() < 0.7):
            added = self._builder.arguments(action, self._rng.choice(absent), depth)
            return _with_values(call, action, added)
        index = self._rng.choice(optional)
        rest = call.arguments[:index] + call.arguments[index + 1 :]
        return _with_values(replace(call, arguments=rest), action, [])

    def _mutate(self, node: Node, parameter: Parameter, slot: Slot, depth: int) -> Node:
        hint = parameter.hint
        if kind_of(node) == "mock" and self._rng.random() < 0.85:
            return self._mutate_leaf(node)
        if self._rng.random() > 0.2 and hint.kind not in ("choice", "range"):
            if isinstance(node, Const) and node.value is not None:
                return Const(self._builder.primitives.change(node.value))
            if isinstance(node, Display):
                members = hint.parts if hint.kind == "union" else (hint,)
                fitting = next((each for each in members if each.kind == node.kind), ANY)
                return self._mutate_display(node, fitting, slot, depth)
            if isinstance(node, Call):
                has_room = node.kind != "namespace" and self._room(node)
                if has_room or (node.arguments and self._rng.random() < 0.7):
                    return self._mutate_call(node, slot, depth + 1)
        return self._builder.value(parameter, slot, depth)

    def _mutate_display(self, display: Display, hint: Hint, slot: Slot, depth: int) -> Display:
        rng, kind, items = self._rng, display.kind, list(display.items)
        width = 2 if kind == "dict" else 1
        count = len(items) // width
        choice = 1.0 if hint.fixed and kind == "tuple" and items else rng.random()
        if not items or (choice < 0.3 and count < limits.ITEMS):
            place = width * rng.randint(0, count)
            items[place:place] = self._new_entry(display, hint, slot, depth)
        elif choice < 0.42 or not any(sizes := [_size(item) for item in items]):
            place = width * rng.randrange(count)
            del items[place : place + width]
        else:
            (index,) = rng.choices(range(len(items)), sizes)
            known = index
            if hint.fixed and kind == "dict":
                key = items[index - index % 2]
                known = 2 * hint.choices.index(key) + index % 2 if key in hint.choices else 0
            inner = part_slot(slot, display, index)
            items[index] = self._mutate(items[index], part_of(hint, known, kind), inner, depth + 1)
        return Display(kind, tuple(items))

    def _new_entry(self, display: Display, hint: Hint, slot: Slot, depth: int) -> list[Node]:
        kind, make = display.kind, self._builder.item
        if kind != "dict":
            if display.items and self._rng.random() < 0.3:
                return [self._rng.choice(display.items)]
            return [make(kind, hint, 0, slot, depth)]
        if hint.fixed and hint.choices:
            place = self._rng.randrange(len(hint.choices))
            return [hint.choices[place], make(kind, hint, 2 * place + 1, slot, depth)]
        return [make(kind, hint, 0, slot, depth), make(kind, hint, 1, slot, depth)]


def _with_values(call: Call, action: Action, added: list[tuple[str, Node]]) -> Call:
    values = [(argument.parameter, argument.value) for argument in call.arguments]
    return replace(call, arguments=action.call(values + added).arguments)


def _size(node: Node) -> float:
    """Text has more ways to be wrong than a flag has."""
    return sum(
        3 if kind_of(part) in ("str", "bytes") else 0 if is_object(part) else 1
        for part in walk(node)
    )
