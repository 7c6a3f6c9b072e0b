"""`explore` held to what its peers can do: one call of a listed function, with the listed types."""

from dataclasses import replace

from peers.signatures import Signature, fits, item_type

from branchseed.explore.catalog import Action, Catalog, Hint
from branchseed.explore.search.pools import Pool
from branchseed.explore.search.seeding import BranchPool
from branchseed.explore.variant import Parts, Variant
from branchseed.generation.cases import Call, Case, Const, Display, Node

_UNFIT = object()


class Restriction(Variant):
    uses_blanks = False

    def __init__(self, signatures: list[Signature]) -> None:
        self._types = {each.name: each.parameters for each in signatures}

    def catalog(self, catalog: Catalog) -> Catalog:
        listed = (action for key, action in catalog.actions.items() if key in self._types)
        return replace(catalog, actions={action.key: self._typed(action) for action in listed})

    def admits(self, case: Case) -> bool:
        match case.statements:
            case [Call(name=name, receiver=None, arguments=arguments)] if name in self._types:
                types = self._types[name]
                return not case.surroundings and all(
                    fits(_value(each.value), types.get(each.parameter, [])) for each in arguments
                )
        return False

    def pool(self, name: str, file: str, parts: Parts) -> Pool:
        return BranchPool(*parts, self._types.__contains__)

    def _typed(self, action: Action) -> Action:
        types = self._types[action.key]
        parameters = []
        passing = ""
        for each in action.parameters:
            if each.name in types:
                hint = _hint(types[each.name])
                parameters.append(
                    replace(each, hint=hint, annotated=True, passing=passing or each.passing)
                )
            else:
                passing = "keyword"  # Those behind a gap cannot go by position.
        return replace(action, parameters=tuple(parameters))


def _hint(types: list[str]) -> Hint:
    if len(types) > 1:
        return Hint("union", tuple(_hint([name]) for name in types))
    if item := item_type(types[0]):
        return Hint("list", (_hint([item]),))
    return Hint("NoneType" if types[0] == "None" else types[0])


def _value(node: Node) -> object:
    if isinstance(node, Const):
        return node.value
    if isinstance(node, Display) and node.kind == "list":
        return [_value(item) for item in node.items]
    return _UNFIT
