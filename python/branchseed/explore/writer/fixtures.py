"""Takes the set-up that several tests share out of them."""

import ast
import collections
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from branchseed.explore import limits
from branchseed.explore.conditions import Use
from branchseed.explore.writer import idioms, layout
from branchseed.explore.writer.grouping import Function
from branchseed.generation.names import free_names

_STAND_INS = (*idioms.MOCKS, "types.SimpleNamespace", "SimpleNamespace")
_OF_ANY_COPY = frozenset(("io", "mock", "types"))


@dataclass(frozen=True, slots=True)
class Fixture:
    name: str
    statements: list[ast.stmt]
    needs: tuple[str, ...]


@dataclass(slots=True, eq=False)
class _SetUp:
    """How one test makes one variable."""

    function: Function
    statements: list[ast.Assign]
    maker: ast.Call
    fields: dict[str, ast.expr]
    """Of a stand-in, by their ways from it. Those that the test's other variables are in stay."""

    def is_shareable(self, node: ast.expr) -> bool:
        body, names = self.function.body, set(free_names(node))
        stored = (e for e in ast.walk(body.tree) if isinstance(getattr(e, "ctx", None), ast.Store))
        local = {*self.function.parameters, *self.function.fixtures, *map(layout.flat, stored)}
        local |= {each.name for each in body.statements if isinstance(each, ast.ClassDef)}
        # A fixture runs before the test's own place, clock or copy of the module is there.
        return local.isdisjoint(names) and (body.draft.uses in Use.VIEW or names <= _OF_ANY_COPY)


def fixtures_of(functions: Sequence[Function], claim: Callable[[str], bool]) -> Iterator[Fixture]:
    """The functions lose it. `claim` says whether a name is free, and takes it."""
    alike = collections.defaultdict(list)
    for function in (each for each in functions if not each.body.draft.is_finding):
        for name, set_up in _set_ups(function):
            alike[name, layout.flat(set_up.maker)].append(set_up)
    named = set()
    for (name, maker), set_ups in sorted(alike.items(), key=lambda each: -len(each[1])):
        users, shared = _shared(set_ups)
        fields = sum(len(way + layout.flat(value)) for way, value in shared.items())
        is_stand_in = maker.partition("(")[0] in _STAND_INS
        length = fields * 2 // 3 if is_stand_in else len(maker)
        is_worth = len(users) >= limits.FIXTURE_USERS and length > limits.FIXTURE_LENGTH
        # pytest, its plugins and the project have fixtures such as `request`, `client` and `app`.
        own = f"fake_{name.removeprefix('fake_')}" if is_stand_in else name
        is_free = own == name or all(own not in _names(each.function) for each in users)
        if is_worth and is_free and own not in named and claim(own):
            named.add(own)
            for each in users:
                _take_out(each, name, shared)
                _rename(each.function, name, own)
            needs = (need for each in users for need in each.function.body.needs)
            yield Fixture(own, _building(own, users[0].maker, shared), (*dict.fromkeys(needs),))


def _variables(function: Function) -> Iterator[ast.Name]:
    return (each for each in ast.walk(function.body.tree) if isinstance(each, ast.Name))


def _names(function: Function) -> set[str]:
    return {each.id for each in _variables(function)}


def _rename(function: Function, old: str, new: str) -> None:
    """To the fixture that it then asks for."""
    function.fixtures.append(new)
    for each in _variables(function):
        each.id = new if each.id == old else each.id


def _set_ups(function: Function) -> Iterator[tuple[str, _SetUp]]:
    statements = function.body.statements
    # An object may keep the stream that it finds, and a fixture finds another than its test.
    is_captured = "capsys" in free_names(function.body.tree)
    for index, statement in enumerate(statements[:-1]):
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call() as made) if name != "result":
                set_up = _SetUp(function, [statement], made, {})
                if layout.flat(made.func) in _STAND_INS:
                    _add_fields(set_up, name, statements[index + 1 :])
                elif is_captured or not all(map(_has_no_effect, statements[:index])):
                    continue
                ways = [f"{way}." for way in set_up.fields]
                is_flat = not any(a != b and a.startswith(b) for a in ways for b in ways)
                if is_flat and set_up.is_shareable(set_up.maker):
                    yield name, set_up


def _has_no_effect(statement: ast.stmt) -> bool:
    """A real object's constructor may count or register it, so it cannot pass any other."""
    calls = (each for each in ast.walk(statement) if isinstance(each, ast.Call))
    is_inert = all(layout.flat(each.func) in _STAND_INS for each in calls)
    return isinstance(statement, ast.Assign) and is_inert


def _add_fields(set_up: _SetUp, name: str, later: list[ast.stmt]) -> None:
    made = set_up.maker
    own = [each for each in made.keywords if each.arg in (None, "spec")]
    set_up.maker = ast.Call(made.func, made.args, own)
    set_up.fields = {str(each.arg): each.value for each in made.keywords if each not in own}
    for statement in later:
        way = layout.flat(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
        field = way.removeprefix(f"{name}.")
        if not isinstance(statement, ast.Assign) or field == way or field in set_up.fields:
            return
        set_up.statements.append(statement)
        set_up.fields[field] = statement.value


def _shared(set_ups: list[_SetUp]) -> tuple[list[_SetUp], dict[str, ast.expr]]:
    """The tests and the fields that save the most lines. Each field has its commonest value."""
    values: dict[str, list[ast.expr]] = collections.defaultdict(list)
    for set_up in set_ups:
        for way, value in set_up.fields.items():
            values[way] += [value] * set_up.is_shareable(value)
    best: tuple[list[_SetUp], list[str]] = set_ups, []
    users, ways = best
    for way in sorted(values, key=lambda each: -len(values[each])):
        having = [each for each in users if way in each.fields]
        texts = collections.Counter(map(layout.flat, values[way]))
        is_usual = max(texts.values(), default=0) >= max(len(having) / 2, 2)
        if is_usual and len(having) >= limits.FIXTURE_USERS:
            users, ways = having, [*ways, way]
            best = max(best, (users, ways), key=lambda each: len(each[0]) * len(each[1]))
    return best[0], {way: _commonest(values[way]) for way in values if way in best[1]}


def _commonest(values: list[ast.expr]) -> ast.expr:
    texts = list(map(layout.flat, values))
    return values[texts.index(max(texts, key=texts.count))]


def _assignment(name: str, way: str, value: ast.expr) -> ast.stmt:
    (statement,) = ast.parse(f"{name}.{way} = None").body
    assert isinstance(statement, ast.Assign)
    statement.value = value
    return statement


def _take_out(set_up: _SetUp, name: str, shared: dict[str, ast.expr]) -> None:
    """The test keeps the fields in which it differs."""
    own = [
        _assignment(name, way, value)
        for way, value in set_up.fields.items()
        if way not in shared
        or layout.flat(value) != layout.flat(shared[way])
        or not set_up.is_shareable(value)
    ]
    statements = set_up.function.body.statements
    start = statements.index(set_up.statements[0])
    statements[start : start + len(set_up.statements)] = own


def _building(name: str, maker: ast.Call, shared: dict[str, ast.expr]) -> list[ast.stmt]:
    made = ast.Call(maker.func, maker.args, [*maker.keywords])
    if layout.flat(maker.func) not in idioms.MOCKS:
        made.keywords += (ast.keyword(way, shared[way]) for way in shared if "." not in way)
        shared = {way: value for way, value in shared.items() if "." in way}
    first = ast.Assign([ast.Name(name, ast.Store())], made, lineno=0)
    _, *rest = idioms.with_keywords([first, *(_assignment(name, *e) for e in shared.items())])
    return [first, *rest, ast.Return(ast.Name(name, ast.Load()))] if rest else [ast.Return(made)]
