"""Puts taps into a module's syntax tree. With T for a branch's tap and F for a function's:

    def f(a, b): ...        def f(a, b): F.enter(a, b); ...
    if a < b: ...           if (T.yes() if T.first(a) < T.next(b) else T.no()): ...
    x = a or b              x = T.unbox(T1.box(T1.first(a)) or T2.box(T2.first(b)))
    for x in xs: ...        for x in T.first(xs): T.yes(); ...
                            else: T.no()
    case P: ...             case P if T.yes(): ...
                            case _ if T.next_case(): pass
    TABLE[key]              T.note(TABLE)[key]
    try: ...                try: ...
    except E: ...           except E: T.yes(); ...
                            else: T.unraised(None)

Every operation of the program stays where it was, for Python to perform, and a tap returns the
operand that it is given. A tap is a constant of the code object, so no namespace gains a name.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar, cast

from branchseed import _native
from branchseed.recorder.walk import Function, Place, Use, exits_of, walk

_Node = TypeVar("_Node", bound=ast.AST)
_Located = ast.expr | ast.stmt | ast.pattern | ast.ExceptHandler


class Probe(NamedTuple):
    """Where the engine wants a tap."""

    id: str
    site: str
    line: int
    column: int
    end_line: int
    end_column: int
    records_operands: bool


def rewrite(
    tree: ast.Module, probes: Iterable[Probe], session: _native.Session, tap_asserts: bool
) -> dict[str, object]:
    """Changes the tree. Returns the taps, by the string constants that stand for them in it."""
    rewriter = _Rewriter(probes, session)
    for place in reversed(walk(tree, tap_asserts)):
        rewriter.visit(place)
    return rewriter.make_taps()


def idle_tap() -> object:
    """What a tap is unpickled as."""
    return _native.idle_tap()


@dataclass
class _Tap:
    name: str
    probe: Probe
    function: Function | None
    wants_operands: bool
    has_operands: bool = False
    relations: list[str] = field(default_factory=list)


class _Rewriter:
    """Visits children before their parents, so that it never meets a node of its own."""

    def __init__(self, probes: Iterable[Probe], session: _native.Session) -> None:
        self._session = session
        self._probes = {_key(probe): probe for probe in probes}
        self._idle = f"branchseed tap {id(self)}"
        self._taps: list[_Tap] = []
        self._globals: dict[str, Probe] = {}
        self._functions: dict[Function, str] = {}
        self._nested: set[Function] = set()

    def visit(self, place: Place) -> None:
        node = place.node
        if isinstance(node, ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef):
            self._tap_entry(node, place)
        if isinstance(node, ast.expr):
            place.replace(self._expression(node, place))
        elif isinstance(node, ast.For | ast.AsyncFor):
            self._loop(node, place)
        elif isinstance(node, ast.Match):
            self._match(node, place)
        elif getattr(node, "handlers", None):
            self._handlers(cast("ast.Try", node), place)

    def make_taps(self) -> dict[str, object]:
        taps = {self._idle: idle_tap()}
        for function, name in self._functions.items():
            taps[name] = _native.function_tap(
                self._session, function.parameters(), function in self._nested
            )
        for name, probe in self._globals.items():
            taps[name] = _native.global_tap(self._session, probe.id)
        for tap in self._taps:
            entry = taps.get(self._functions.get(tap.function, "")) if tap.function else None
            taps[tap.name] = _native.branch_tap(
                self._session,
                entry,
                tap.probe.id,
                tap.relations,
                tap.probe.records_operands,
                tap.has_operands,
            )
        return taps

    def _tap(self, site: str, node: _Located, place: Place) -> _Tap | None:
        probe = self._probes.pop((site, *_extent(node)[: 2 if site == "except" else 4]), None)
        if probe is None:
            return None
        wants_operands = probe.records_operands or self._session.taps_every_operand()
        tap = _Tap(f"{self._idle} {len(self._taps)}", probe, place.function, wants_operands)
        self._taps.append(tap)
        if wants_operands and place.function and place.function.parameters():
            self._functions.setdefault(place.function, f"{tap.name} entry")
            if place.in_comprehension:
                self._nested.add(place.function)
        return tap

    def _tap_entry(
        self, node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef, place: Place
    ) -> None:
        function = Function(node, place.class_name)
        name = self._functions.get(function)
        if name is None:
            return
        start = node.body if isinstance(node, ast.Lambda) else _first_to_run(node)
        names = [_at(start, ast.Name(each, ast.Load())) for each in function.parameters()]
        call = _call(name, "enter", start, *names)
        if isinstance(node, ast.Lambda):
            node.body = _over(start, ast.BoolOp(ast.Or(), [call, node.body]))
        else:
            has_docstring = ast.get_docstring(node, clean=False) is not None
            node.body.insert(int(has_docstring), _statement(call))

    def _expression(self, node: ast.expr, place: Place) -> ast.expr:
        if place.use is Use.VALUE:
            if probe := self._probes.pop(("global", *_extent(node)), None):
                name = f"{self._idle} global {len(self._globals)}"
                self._globals[name] = probe
                return _around(name, "note", node)
            is_choice = isinstance(node, ast.BoolOp)
            return _around(self._idle, "unbox", node) if is_choice else node
        tap = self._tap("condition", node, place)
        if tap is None:
            return node
        tapped = _with_operands(tap, node) if tap.wants_operands else node
        if place.use is Use.OPERAND:
            return _around(tap.name, "box", tapped)
        yes, no = _call(tap.name, "yes", node), _call(tap.name, "no", node)
        return _over(node, ast.IfExp(tapped, yes, no))

    def _loop(self, node: ast.For | ast.AsyncFor, place: Place) -> None:
        tap = self._tap("for", node.iter, place)
        if tap is None:
            return
        # Python turns a set display into a constant here, which may iterate in another order.
        if tap.wants_operands and not isinstance(node.iter, ast.Set):
            tap.has_operands = True
            node.iter = _around(tap.name, "first", node.iter)
        node.body.insert(0, _statement(_call(tap.name, "yes", node.target)))
        node.orelse.insert(0, _statement(_call(tap.name, "no", node)))

    def _match(self, node: ast.Match, place: Place) -> None:
        cases = []
        observers = []
        for case in node.cases:
            cases.append(case)
            pattern = case.pattern
            tap = self._tap("pattern", pattern, place)
            if tap is None:
                continue
            if tap.wants_operands:
                tap.has_operands = True
                observers.append(tap)
            matched: ast.expr = _call(tap.name, "yes", pattern)
            if case.guard:
                failed = _call(tap.name, "guard_failed", case.guard)
                guard = _over(case.guard, ast.BoolOp(ast.Or(), [case.guard, failed]))
                matched = _over(case.guard, ast.BoolOp(ast.And(), [matched, guard]))
            case.guard = matched
            missed = _call(tap.name, "next_case", pattern)
            cases.append(
                ast.match_case(_at(pattern, ast.MatchAs()), missed, [_at(pattern, ast.Pass())])
            )
        node.cases = cases
        if observers:
            node.subject = _broadcast(observers, "subject", node.subject)

    def _handlers(self, node: ast.Try, place: Place) -> None:
        taps = []
        for handler in node.handlers:
            if tap := self._tap("except", handler.type or handler, place):
                taps.append(tap)
                handler.body.insert(0, _statement(_call(tap.name, "yes", handler)))
        if not taps:
            return

        def unraised(where: _Located) -> ast.stmt:
            return _statement(_broadcast(taps, "unraised", _at(where, ast.Constant(None))))

        for block, leaving in exits_of(node.body):
            if isinstance(leaving, ast.Return) and leaving.value:
                leaving.value = _broadcast(taps, "unraised", leaving.value)
            else:
                block.insert(block.index(leaving), unraised(leaving))
        node.orelse.insert(0, unraised(_NOWHERE))


# Code without a line, as the compiler's own is, gives a line tracer no event.
_NOWHERE = ast.Pass(lineno=-1, col_offset=-1, end_lineno=-1, end_col_offset=-1)


def _extent(node: _Located) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _key(probe: Probe) -> tuple[object, ...]:
    # A bare `except` has no node that ends where its keyword does.
    ends = () if probe.site == "except" else (probe.end_line, probe.end_column)
    return (probe.site, probe.line, probe.column, *ends)


def _with_operands(tap: _Tap, node: ast.expr) -> ast.expr:
    """Taps the operands in the order that pools/dynamic_pool.h states."""
    tap.has_operands = True
    if isinstance(node, ast.Compare):
        tap.relations = [type(operator).__name__ for operator in node.ops]
        node.left = _around(tap.name, "first", node.left)
        node.comparators = [_around(tap.name, "next", each) for each in node.comparators]
    elif isinstance(node, ast.Call):
        tap.has_operands = False
        if isinstance(node.func, ast.Attribute):
            tap.has_operands = True
            tap.relations = [node.func.attr] if node.func.attr in ("startswith", "endswith") else []
            node.func.value = _around(tap.name, "receiver", node.func.value)
        for i, argument in enumerate(node.args):
            if isinstance(argument, ast.Starred):
                break
            node.args[i] = _around(tap.name, "next" if tap.has_operands else "first", argument)
            tap.has_operands = True
    elif isinstance(node, ast.IfExp):
        # Python tests either arm in place. Taking its value would test `a` twice in `a or b`.
        tap.has_operands = False
    else:
        tap.relations = ["truth"]
        return _around(tap.name, "first", node)
    return node


def _first_to_run(function: ast.FunctionDef | ast.AsyncFunctionDef) -> _Located:
    """Where a line tracer first stops in the function."""
    for statement in function.body[ast.get_docstring(function, clean=False) is not None :]:
        declares = isinstance(statement, ast.AnnAssign) and statement.value is None
        if not declares and not isinstance(statement, ast.Global | ast.Nonlocal):
            return next(iter(getattr(statement, "decorator_list", ())), statement)
    return function


def _at(where: _Located, node: _Node) -> _Node:
    """Places a new node at the start of an old one, and so on one line."""
    line, column = where.lineno, where.col_offset
    vars(node).update(lineno=line, col_offset=column, end_lineno=line, end_col_offset=column)
    return node


def _over(where: _Located, node: _Node) -> _Node:
    """Gives a new node an old one's whole extent, which tracebacks underline."""
    return ast.copy_location(node, where)


def _call(tap: str, method: str, where: _Located, *arguments: ast.expr) -> ast.Call:
    callee = _at(where, ast.Attribute(_at(where, ast.Constant(tap)), method, ast.Load()))
    return _at(where, ast.Call(callee, list(arguments), []))


def _around(tap: str, method: str, value: ast.expr, *more: ast.expr) -> ast.Call:
    return _over(value, _call(tap, method, value, value, *more))


def _broadcast(taps: list[_Tap], method: str, value: ast.expr) -> ast.Call:
    others = [_at(value, ast.Constant(tap.name)) for tap in taps[1:]]
    return _around(taps[0].name, method, value, *others)


def _statement(call: ast.Call) -> ast.stmt:
    return _at(call, ast.Expr(call))
