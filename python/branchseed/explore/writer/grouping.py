"""Makes named functions of the tests. Those that differ only in data become one, with cases."""

import ast
import collections
import copy
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.conditions import Use
from branchseed.explore.writer import layout, phrases
from branchseed.explore.writer.bodies import Body, body_of
from branchseed.explore.writer.columns import distinctions
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.phrases import snake
from branchseed.explore.writer.situations import (
    ASIDE,
    PLAIN,
    callee,
    complaint_of,
    contrasts,
    endings,
    situations,
)
from branchseed.explore.writer.variables import free_name
from branchseed.generation.cases import SCRIPTED, Call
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
    bodies = [body_of(draft, catalog, is_case=True) for draft in drafts]
    alike = collections.defaultdict(list)
    for index, body in enumerate(bodies):
        shape, draft = ast.dump(_with_holes(body)[0]), body.draft
        alike[
            shape, body.needs, draft.uses & ~Use.VIEW, index if draft.is_finding else None
        ].append(index)
    found: list[Function] = []
    told = situations(drafts, catalog)
    for members in alike.values():
        joined = _joined(members, bodies, told, catalog) if members[1:] else None
        alone = (Function("", body_of(drafts[each], catalog), [each]) for each in members)
        found += [joined] if joined else alone
    found.sort(key=lambda function: function.members[0])
    _name(found, drafts, told, catalog)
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
            case ast.Compare() if id(parent) in operations:
                return "other"
            case ast.Compare(
                ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name)))
            ) if part == "comparators":
                return f"expected_{name}"
            case ast.Compare(left=ast.Call(ast.Name("len"))) if part == "comparators":
                return "expected_length"
            case ast.Compare() if part == "comparators" or isinstance(parent.ops[0], ast.In):
                return "expected"
            case ast.keyword(arg=str(name)):
                return "message" if name == "match" else "reply" if name in SCRIPTED else name
            case ast.Assign(targets=[ast.Attribute(owner, name)]):
                return (
                    getattr(owner, "attr", "reply")
                    if name.endswith(("_value", "_effect"))
                    else name
                )
            case ast.Assign(targets=[ast.Name(name)]):
                return name
            case ast.Attribute(attr="get"):
                return "settings"
            case ast.Call(ast.Attribute(attr=name)) if name.startswith("assert_"):
                return "expected"
            case ast.Call(ast.Attribute(attr="patch"), [ast.Constant(str(target)), *_]):
                return snake(target.rpartition(".")[2])
            case ast.Call() if id(parent) in expected:
                return "expected"
            case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
                known = declared.get(name, [])[index : index + 1]
                usual = {"write_text": "text", "dict": "variables"}
                usual |= {"_fixed_clock": "moment", "StringIO": "typed", "_own_files": "files"}
                usual |= {"OSError": ("number", "text", "value")[min(index, 2)], "Path": "name"}
                return known[0] if known and known[0].isidentifier() else usual.get(name, "value")
        return "value"

    expected = {
        id(value)
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert)
        and isinstance(node.test, ast.Compare)
        and isinstance(node.test.ops[0], ast.Eq)
        for value in node.test.comparators
        if isinstance(value, ast.Call) and len(value.args) == 1 and not value.keywords
    }

    operations = {id(each.left) for each in ast.walk(tree) if isinstance(each, ast.Compare)}

    def visit(parent: ast.AST) -> None:
        is_fixed = isinstance(parent, ast.Call) and layout.flat(parent.func) == "mock.patch"
        for part, value in ast.iter_fields(parent):
            items = value if isinstance(value, list) else [value]
            for index, item in enumerate(items):
                if _is_data(item) and not (is_fixed and index == 0) and part != "slice":
                    items[index] = ast.Name(_HOLE, ast.Load())
                    holes.append((items[index], item, role(parent, part, index)))
                elif isinstance(item, ast.AST):
                    visit(item)
            setattr(parent, part, items if isinstance(value, list) else items[0])

    visit(tree)
    return tree, holes


def _joined(
    members: list[int], bodies: list[Body], told: Sequence[dict[str, float]], catalog: Catalog
) -> Function | None:
    first = bodies[members[0]]
    tree, holes = _with_holes(first)
    rows = [[data for _, data, _ in _with_holes(bodies[each])[1]] for each in members]
    columns = [tuple(ast.dump(row[index]) for row in rows) for index in range(len(holes))]
    # Texts that are alike in every case are one parameter. Lists must stay two objects.
    is_outcome = [role.startswith(("expected", "message")) for _, _, role in holes]
    leaders = [
        columns.index(column)
        if all(isinstance(getattr(row[i], "value", None), str) for row in rows)
        and not is_outcome[i]
        else i
        for i, column in enumerate(columns)
    ]
    varying = [i for i, column in enumerate(columns) if len(set(column)) > 1 and leaders[i] == i]
    varying.sort(key=is_outcome.__getitem__)
    if not 0 < len(varying) <= limits.PARAMETERS:
        return None
    taken, parameters = set(free_names(first.tree)), []
    for index in varying:
        hole, _, role = holes[index]
        # A variable that only holds the data is itself the parameter.
        holders = [e for e in tree.body if isinstance(e, ast.Assign) and e.value is hole]
        holders = [each for each in holders if isinstance(each.targets[0], ast.Name)]
        tree.body = [each for each in tree.body if each not in holders]
        name = role if holders else free_name(phrases.snake(role), taken)
        name = name or free_name("value", taken)
        if not name:
            return None
        for (hole, _, _), leader in zip(holes, leaders, strict=True):
            hole.id = name if leader == index else hole.id
        parameters.append(name)
        taken.add(name)
    steady = {id(hole): data for hole, data, _ in holes if hole.id == _HOLE}

    class Refill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return steady.get(id(node), node)

    common = set(told[members[0]]).intersection(*(told[each] for each in members))
    drafts = [bodies[each].draft for each in members]
    given = [i for i in varying if not is_outcome[i]]
    by_data = [
        distinctions(name, [row[i] for row in rows])
        for i, name in zip(varying, parameters, strict=True)
        if i in given
    ]
    options = []
    for number, (near, far) in enumerate(contrasts(drafts, catalog)):
        phrased, draft = told[members[number]], drafts[number]
        plain = (each for column in by_data for each in column[number])
        own = [*_with_complaint(near, phrased, draft, drafts), *plain, *far]
        # A phrase that is true of other cases too would mislead, so it is the last resort.
        shared = (phrase for phrase in phrased if phrase not in common)
        options.append((*_labels(own, draft, [rows[number][i] for i in given]), *shared))
    short = (
        [e.removeprefix("when_") for e in own if len(e) <= limits.ID_LENGTH] for own in options
    )
    labels = _distinct(list(map(iter, short)), "case")
    cases = {label: [row[i] for i in varying] for label, row in zip(labels, rows, strict=True)}
    body = Body(first.draft, Refill().visit(tree).body, first.needs)
    return Function("", body, members, parameters, cases)


def _with_complaint(
    own: list[str], told: dict[str, float], draft: Draft, cases: Sequence[Draft]
) -> list[str]:
    """A message of its own says more than a condition that its caller does not see."""
    complaint = complaint_of(draft) if draft.raised else ""
    is_own = complaint and sum(complaint_of(each) == complaint for each in cases) == 1
    plain = [each for each in own[:1] if told.get(each, 0) < 0]
    return list(dict.fromkeys((*plain, *[complaint] * bool(is_own), *own)))


def _labels(own: list[str], draft: Draft, data: Sequence[ast.expr] = ()) -> Iterator[str]:
    """The better first. Where nothing else tells tests apart, their values do."""
    yield from own[:2]
    yield from (f"{own[0]}_and_{re.sub('^(when|with|on)_', '', other)}" for other in own[1:])
    yield from own[2:]
    calls = (n for line in draft.script.lines[::-1] for n in ast.walk(ast.parse(line)))
    for value in (*data, *(a for call in calls if isinstance(call, ast.Call) for a in call.args)):
        if (words := phrases.snake(phrases.noun(value))) and not words.startswith("subject"):
            yield from ("_".join((*start, "given", words)) for start in (own[:1], ()))


def _name(
    found: list[Function],
    drafts: Sequence[Draft],
    told: Sequence[dict[str, float]],
    catalog: Catalog,
) -> None:
    callees = [callee(each, catalog) for each in drafts]
    stems = collections.Counter(callees[each.members[0]] for each in found)
    returning: dict[str, list[str]] = collections.defaultdict(list)
    for draft, name in zip(drafts, callees, strict=True):
        returning[name] += [next(endings(draft, catalog), "")] * (not draft.raised)

    def candidates(function: Function) -> Iterator[str]:
        first, *others = function.members
        called = callees[first]
        ends, *theirs = (list(endings(drafts[each], catalog)) for each in function.members)
        ends = [each for each in ends if all(each in other for other in theirs)]
        is_usual = len(returning[called]) > 1 and ends[:1] == [*{*returning[called]}]
        is_class = any(each.text.startswith("isinstance(") for each in drafts[first].checks[:1])
        ends = [] if is_usual and is_class else ends  # What all of them return is no news.
        stem = "_".join((f"test_{called}", *ends[:1]))
        own = [each for each in told[first] if all(each in told[other] for other in others)]
        is_said = bool(ends[1:]) or (bool(others) and (stems[called] == 1 or bool(ends)))
        outside = [n for n, e in enumerate(callees) if e == called and n not in function.members]
        is_beside_the_point = all(
            max(told[member][each] for member in function.members) > PLAIN
            or 2 * sum(each in told[number] for number in outside) > len(outside)
            if others
            else told[first][each] >= ASIDE
            for each in own
        )
        yield from [stem] * (is_said or is_beside_the_point)
        raising = [f"test_{called}_raises"] * bool(
            drafts[first].raised and not drafts[first].is_finding
        )
        for start in dict.fromkeys(
            (stem, "_".join((f"test_{called}", *ends[-1:])), *raising, f"test_{called}")
        ):
            labels = own if others else _labels(own, drafts[first])
            link = "given_" if start != f"test_{called}" else "with_"
            names = [f"{start}_{re.sub('^with_', link, each)}" for each in labels]
            yield from (name for name in names if len(name) <= limits.NAME_LENGTH)
        yield stem
        yield from (f"{stem}_by_{each}" for each in function.parameters)
        yield from (f"{stem}_{each}" for each in _labels(own, drafts[first]))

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
