"""Variants of a test with an object of a real class, where a stand-in only has its fields."""

import collections
from collections.abc import Iterable, Iterator

from branchseed.explore import limits, made_up
from branchseed.explore.catalog import Action, Catalog, Parameter
from branchseed.explore.search.flaws import is_stand_in
from branchseed.explore.search.operands import assigned
from branchseed.explore.writer.phrases import snake
from branchseed.generation.cases import (
    ABSENT,
    SCRIPTED,
    Call,
    Case,
    Const,
    Display,
    Node,
    children,
    kind_of,
    mock_of,
    object_at,
    source,
    walk,
)

_Fields = dict[str, Node]
_PLAIN: _Fields = {"NoneType": Const(None), "bool": Const(False), "int": Const(1)}
_PLAIN |= {kind: Display(kind, ()) for kind in ("list", "tuple", "set", "dict")}


class Lookalikes:
    """`passed` are real objects, each with the parameter that it has been given to."""

    def __init__(self, catalog: Catalog, passed: Iterable[tuple[str, Node]]) -> None:
        self._catalog = catalog
        self._kinds: dict[str, dict[str, None]] = collections.defaultdict(dict)
        self._models: dict[str, Call] = {}
        """By class, the shortest call of it that is known to work."""
        for name, node in sorted(passed, key=lambda each: len(source(each[1]))):
            self._kinds[name][kind_of(node)] = None
            if isinstance(node, Call) and not node.receiver and node.action in catalog.actions:
                self._models.setdefault(node.kind, node)
        self._makers = {
            action.gives: action
            for action in catalog.actions.values()
            if (cls := catalog.classes.get(action.gives)) and cls.spelling and not cls.is_value
            if action.name == cls.spelling.text
        }

    def cases(self, case: Case) -> Iterator[Case]:
        """A field that the constructor does not take is left as it is, or else assigned."""
        for (old, name), parameter in self._stand_ins(case).items():
            fields = {e.parameter: e.value for e in old.arguments if e.value != ABSENT}
            spec = fields.pop("spec", None)
            if any(map(_is_scripted, (old, *fields.values()))):
                continue
            for kind in self._classes(name, parameter, spec, fields)[: limits.LOOKALIKES]:
                for new in self._built(kind, fields):
                    yield (changed := case.swapped(old, new))
                    yield from _with_assigned(changed, new, fields)

    def _stand_ins(self, case: Case) -> dict[tuple[Call, str], Parameter | None]:
        """The innermost first, each with the name under which it is passed."""
        found: dict[tuple[Call, str], Parameter | None] = {}
        for call in reversed([each for each in case.nodes() if isinstance(each, Call)]):
            action = self._catalog.actions.get(call.action)
            for each in call.arguments:
                value = case.resolved(each.value)
                parameter = action.parameter(each.parameter) if action else None
                for part in value.items if isinstance(value, Display) else [value]:
                    if isinstance(part, Call) and is_stand_in(part):
                        found[part, each.parameter] = parameter
        return found

    def _classes(
        self, name: str, parameter: Parameter | None, spec: Node | None, fields: _Fields
    ) -> list[str]:
        """Those that are declared for it, have been passed for it, or are named like it."""
        classes = self._catalog.classes
        said = [key for key, cls in classes.items() if cls.name == _last_name(spec)]
        hints = [parameter.hint] if parameter and parameter.annotated else []
        for hint in hints:
            hints += hint.parts
        said += (hint.kind for hint in hints if hint.kind in classes)
        heirs = [key for key, cls in classes.items() if any(e in cls.bases for e in said)]
        words = {word.removesuffix("s") for word in name.split("_")}
        named = [key for key, cls in classes.items() if snake(cls.name).split("_")[-1] in words]
        passed = [key for key in self._kinds[name] if not said or key in (*said, *heirs)]
        others = [key for key in heirs if key in self._models] if said else named
        fitting = (key for key in others if fields and self._has_all(key, fields))
        found = dict.fromkeys((*passed, *said, *fitting) if fields or spec else ())
        return [key for key in found if key in self._models or key in self._makers]

    def _has_all(self, kind: str, fields: _Fields) -> bool:
        maker = self._makers.get(kind)
        taken = {each.name.strip("_") for each in maker.parameters} if maker else set()
        return fields.keys() <= self._catalog.classes[kind].attributes | taken

    def _built(self, kind: str, fields: _Fields) -> Iterator[Call]:
        model = self._models.get(kind)
        maker = self._catalog.actions[model.action] if model else self._makers[kind]
        values = [(e.parameter, e.value) for e in model.arguments] if model else self._least(maker)
        if values is None:
            return
        declared = {each.name.strip("_"): each.name for each in maker.parameters}
        taken = [(declared[name], value) for name, value in fields.items() if name in declared]
        rest = [(name, value) for name, value in fields.items() if name not in declared]
        lists = (value.items for _, value in rest if isinstance(value, Display) and "*" in declared)
        starred = [("*", item) for item in next(lists, ())]
        for more in ([], starred, rest * ("**" in declared)):
            given = dict(taken + more)
            yield maker.call([*(pair for pair in values if pair[0] not in given), *taken, *more])

    def _least(self, maker: Action) -> list[tuple[str, Node]] | None:
        values = [(each.name, self._plainest(each)) for each in maker.parameters if each.required]
        known = [(name, value) for name, value in values if value]
        return known if len(known) == len(values) else None

    def _plainest(self, parameter: Parameter) -> Node | None:
        hint, name = parameter.hint, parameter.name
        kinds = [part.kind for part in (hint.parts if hint.kind == "union" else [hint])]
        if kinds == ["any"]:
            passed = [each for each in self._kinds[name] if each in self._models]
            kinds = passed or [self._catalog.vocabulary.kind("", name) or "str"]
        known = _PLAIN | self._models | {"str": Const(made_up.text(name))}
        helper = mock_of(()) if "." in kinds[0] else None
        return next((known[kind] for kind in kinds if kind in known), helper)


def _last_name(spec: Node | None) -> str:
    return source(spec).rpartition(".")[2] if spec else ""


def _is_scripted(node: Node) -> bool:
    given = node.arguments if isinstance(node, Call) and node.kind == "mock" else ()
    is_method = kind_of(node) == "callable"
    return is_method or any(each.parameter in SCRIPTED for each in given)


def _with_assigned(case: Case, new: Call, fields: _Fields) -> Iterator[Case]:
    rest = {
        k: v for k, v in fields.items() if all(k != e.parameter.strip("_") for e in new.arguments)
    }
    is_public = not any(name.startswith("_") for name in rest)
    is_real = not any(is_stand_in(part) for value in rest.values() for part in walk(value))
    is_at_hand = new in case.objects or new in children(case.steps[-1])
    if 0 < len(rest) <= limits.LOOKALIKES and is_public and is_real and is_at_hand:
        for name, value in rest.items():
            root = object_at(case.objects.index(new)) if new in case.objects else new
            case = assigned(case, root, (name,), value) or case
        yield case
