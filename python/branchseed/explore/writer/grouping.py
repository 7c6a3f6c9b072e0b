"""Makes named functions of the tests. Those that differ only in data become one, with cases."""

import ast
import collections
import copy
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.conditions import Use
from branchseed.explore.writer import layout, phrases
from branchseed.explore.writer.bodies import Body, body_of, free_name
from branchseed.explore.writer.drafts import Draft
from branchseed.generation.cases import Call
from branchseed.generation.names import free_names

_HOLE = "_hole"


@dataclass(slots=True)
class Function:
    name: str
    body: Body
    """If it has cases, with their parameters in the place of the data."""
    members: list[int]
    """Its drafts, by index."""
    parameters: list[str] = field(default_factory=list)
    cases: dict[str, list[ast.expr]] = field(default_factory=dict)
    """By id."""
    fixtures: list[str] = field(default_factory=list)

    def names(self) -> list[str]:
        """As pytest has them."""
        return [f"{self.name}[{label}]" for label in self.cases] or [self.name]


def functions(drafts: Sequence[Draft], catalog: Catalog) -> list[Function]:
    bodies = [body_of(draft, catalog) for draft in drafts]
    alike = collections.defaultdict(list)
    for index, body in enumerate(bodies):
        shape, draft = ast.dump(_with_holes(body)[0]), body.draft
        alike[
            shape, body.needs, draft.uses & ~Use.VIEW, index if draft.is_finding else None
        ].append(index)
    found = []
    for members in alike.values():
        joined = _joined(members, bodies, catalog) if members[1:] else None
        found += [joined] if joined else [Function("", bodies[each], [each]) for each in members]
    found.sort(key=lambda function: function.members[0])
    _name(found, drafts, catalog)
    return found


def names_of(found: Sequence[Function]) -> list[str]:
    """In the order of the drafts."""
    pairs = (pair for each in found for pair in zip(each.members, each.names(), strict=True))
    return [name for _, name in sorted(pairs)]


def _is_data(node: ast.AST) -> bool:
    data = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.USub, ast.Load)
    return isinstance(node, ast.expr) and all(isinstance(each, data) for each in ast.walk(node))


def _with_holes(body: Body) -> tuple[ast.Module, list[tuple[ast.Name, ast.expr, str]]]:
    """Each hole with the data that was there, and a name that would suit it."""
    tree, holes = copy.deepcopy(body.tree), []
    calls = [node for node in body.draft.case.nodes() if isinstance(node, Call)]
    declared = {c.name.rpartition(".")[2]: [a.parameter for a in c.arguments] for c in calls}

    def role(parent: ast.AST, part: str, index: int) -> str:
        match parent:
            case ast.Compare() if part == "comparators" or isinstance(parent.ops[0], ast.In):
                return "expected"
            case ast.keyword(arg=str(name)):
                return "message" if name == "match" else name
            case ast.Assign(targets=[ast.Attribute(owner, name)]):
                return (
                    getattr(owner, "attr", "reply")
                    if name.endswith(("_value", "_effect"))
                    else name
                )
            case ast.Assign(targets=[ast.Name(name)]):
                return f"given_{name}"
            case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
                known = declared.get(name, [])[index : index + 1]
                usual = {"approx": "expected", "write_text": "text", "dict": "variables"}
                usual |= {"_fixed_clock": "moment", "StringIO": "typed"}
                return known[0] if known else usual.get(name, "value")
        return "value"

    def visit(parent: ast.AST) -> None:
        is_fixed = isinstance(parent, ast.Call) and layout.flat(parent.func) == "mock.patch"
        for part, value in ast.iter_fields(parent):
            items = value if isinstance(value, list) else [value]
            for index, item in enumerate(items):
                if _is_data(item) and not (is_fixed and index == 0):
                    items[index] = ast.Name(_HOLE, ast.Load())
                    holes.append((items[index], item, role(parent, part, index)))
                elif isinstance(item, ast.AST):
                    visit(item)
            setattr(parent, part, items if isinstance(value, list) else items[0])

    visit(tree)
    return tree, holes


def _joined(members: list[int], bodies: list[Body], catalog: Catalog) -> Function | None:
    first = bodies[members[0]]
    tree, holes = _with_holes(first)
    rows = [[data for _, data, _ in _with_holes(bodies[each])[1]] for each in members]
    varying = [i for i in range(len(holes)) if len({ast.dump(row[i]) for row in rows}) > 1]
    varying.sort(key=lambda index: holes[index][2] in ("expected", "message"))
    if not 0 < len(varying) <= limits.PARAMETERS:
        return None
    taken, parameters = set(free_names(first.tree)), []
    for index in varying:
        name = free_name(phrases.snake(holes[index][2]), taken) or free_name("value", taken)
        if not name:
            return None
        holes[index][0].id = name
        parameters.append(name)
        taken.add(name)
    steady = {id(hole): data for hole, data, _ in holes if hole.id == _HOLE}

    class Refill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return steady.get(id(node), node)

    drafts = [bodies[each].draft for each in members]
    labels = _distinct([_labels(draft, catalog) for draft in drafts], "case")
    cases = {label: [row[i] for i in varying] for label, row in zip(labels, rows, strict=True)}
    body = Body(first.draft, Refill().visit(tree).body, first.needs)
    return Function("", body, members, parameters, cases)


def _labels(draft: Draft, catalog: Catalog) -> Iterator[str]:
    """The better first."""
    reasons = list(itertools.islice(phrases.circumstances(draft, catalog), limits.REASONS))
    yield from reasons[:1]
    yield from (f"{reasons[0]}_and_{other}" for other in reasons[1:])
    yield from reasons[1:]
    yield from ("_".join((*reasons[:1], each)) for each in phrases.arguments(draft))


def _name(found: list[Function], drafts: Sequence[Draft], catalog: Catalog) -> None:
    def candidates(function: Function) -> Iterator[str]:
        own = [drafts[each] for each in function.members]
        endings = {phrases.ending(draft) for draft in own}
        stem = f"test_{phrases.callee(own[0], catalog)}"
        stem += f"_{endings.pop()}" if len(endings) == 1 and endings != {""} else ""
        if function.cases:
            yield stem
            yield f"{stem}_by_{function.parameters[0]}"
        elif not own[0].reasons:
            yield stem
        labels = [*_labels(own[0], catalog)]
        names = [f"{stem}_{'when_' * (not each.startswith('given_'))}{each}" for each in labels]
        fitting = [name for name in names if len(name) <= limits.NAME_LENGTH]
        yield from (*fitting, stem, *names)

    for function, name in zip(found, _distinct(list(map(candidates, found)), "test"), strict=True):
        function.name = name


def _distinct(candidates: Sequence[Iterator[str]], usual: str) -> list[str]:
    """The first of each that is free. Only when none is does it get a number."""
    names: dict[str, None] = {}
    for options in map(list, candidates):
        numbered = (f"{(*options, usual)[0]}_{number}" for number in itertools.count(2))
        names[
            next(
                e
                for e in itertools.chain(options, [usual] * (not options), numbered)
                if e not in names
            )
        ] = None
    return list(names)
