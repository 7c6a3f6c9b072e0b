"""Puts taps into a module's syntax tree. With T for a branch's tap and F for a function's:

    def f(a, b): ...        def f(a, b): F.enter(a, b); ...
    if a < b: ...           if T0[a] < T1[b] or T.no(): T.yes(); ...
    x = a if c else b       x = a if (T.yes() if T0[c] else T.no()) else b
    x = a or b              x = UNBOX[T[T0[a]] or U[U0[b]]]
    for x in xs: ...        for x in T0[xs]: T.yes(); ...
                            else: T.no()
    case P: ...             case P if T.yes(): ...
                            case _ if T.next_case(): pass
    TABLE[key]              T[TABLE][key]
    try: ...                try: ...
    except E: ...           except E: T.yes(); ...
                            else: T.unraised(None)
    a_statement             ~LINE; a_statement

Every operation of the program stays where it was, for Python to perform, and a tap returns the
operand that it is given. A tap is a constant of the code object, so no namespace gains a name.

For a log, each tap stands behind a gate: `T0[a] < T1[b] if GATE is not None else a < b`.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from branchseed import _native
from branchseed.recorder.blocks import Blocks
from branchseed.recorder.nodes import (
    NOWHERE,
    Located,
    Name,
    at,
    both,
    call,
    either,
    extent,
    over,
    through,
)
from branchseed.recorder.operands import tap_operands
from branchseed.recorder.taps import Claim, Report, Taps, place_of
from branchseed.recorder.templates import Recipe
from branchseed.recorder.walk import Function, Place, Use, exits_of, jump_position, walk

# A gate doubles the expression behind it. Past this many in one another, taps go without.
_MOST_DOUBLINGS = 3
_JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


class Probe(NamedTuple):
    """Where the engine wants a tap."""

    id: str
    site: str
    line: int
    column: int
    end_line: int
    end_column: int
    records_operands: bool


class Plan(NamedTuple):
    """All that decides how a file's tree is rewritten, as plain data."""

    probes: Sequence[tuple[Any, ...]]
    """The fields of each Probe."""
    gated: bool
    lines: Sequence[int] = ()
    """Those that start a statement, if lines are recorded."""
    dynamic: Sequence[str] = ()
    """The branches at which only a run can tell an operand."""


def rewrite(tree: ast.Module, source: bytes, plan: Plan, tap_asserts: bool) -> Taps:
    """Changes the tree, and returns the taps that its code must be bound to."""
    probes = [Probe(*row) for row in plan.probes]
    secrets = {(probe.line, probe.column) for probe in probes if probe.site == "secret"}
    # An assignment expression has no tap, but says that a parameter may change.
    assigning = {number for number, text in enumerate(source.splitlines(), 1) if b":=" in text}
    places = walk(tree, tap_asserts, secrets, sorted(assigning.union(p.line for p in probes)))
    tests = [place for place in places if place.use is Use.TEST] if plan.lines else []
    rewriter = _Rewriter(plan, probes, {place.node: jump_position(place) for place in tests})
    for place in reversed(places):
        rewriter.visit(place)
    for place in places:
        if plan.lines and place.field == "body" and place.index == 0:
            rewriter.tap_constructor(place)
    for place in places:
        if not isinstance(place.node, ast.expr):
            rewriter.blocks.visit(place)
    return rewriter.taps


def idle_tap() -> object:
    """What a tap is unpickled as."""
    return _native.idle_tap()


class _Branch:
    def __init__(self, probe: Probe, wants_operands: bool) -> None:
        self.probe = probe
        self.wants_operands = wants_operands
        self.tap: Name = 0j
        self.passed: tuple[str, ...] = ()
        self.relations: list[str] = []
        self.watched: list[bool] = []

    def report(self, outcome: bool) -> Report:
        return Report((self.tap, outcome), "yes" if outcome else "no", self.passed)


class _Rewriter:
    """Visits children before their parents, so that it never meets a node of its own."""

    def __init__(self, plan: Plan, probes: list[Probe], jumps: Mapping[ast.AST, Located]) -> None:
        self._jumps = jumps
        self._dynamic = frozenset(plan.dynamic)
        self._probes = {_key(probe): probe for probe in probes}
        self._sites = {probe.site for probe in probes}
        self.taps = Taps(plan.gated)
        self.blocks = Blocks(self.taps, frozenset(plan.lines))
        self._unbox = self.taps.add(lambda: ("unbox",))
        self._entries: dict[ast.AST, tuple[Name, Function]] = {}
        self._nested: set[Function] = set()
        self._doublings: dict[ast.AST, int] = defaultdict(int)
        self._tests: dict[ast.expr, _Branch] = {}  # Each is `yes if CONDITION else no`.
        self._choices: set[ast.expr] = set()

    def visit(self, place: Place) -> None:
        node = place.node
        if node in self._entries:
            self._tap_entry(node)
        if isinstance(node, ast.expr):
            place.replace(self._expression(node, place))
        elif isinstance(node, ast.If | ast.While):
            self._decision(node, place)
        elif isinstance(node, ast.For | ast.AsyncFor):
            self._loop(node, place)
        elif isinstance(node, ast.Match):
            self._match(node, place)
        elif getattr(node, "handlers", None):
            self._handlers(cast("ast.Try", node), place)
        if node in self._doublings and not isinstance(node, ast.stmt):
            doublings = self._doublings
            doublings[place.parent] = max(doublings[place.parent], doublings[node])

    def tap_constructor(self, first: Place) -> None:
        """`first` is that of a body's first statement."""
        owner, function = first.parent, first.function
        is_constructor = isinstance(owner, ast.FunctionDef) and owner.name == "__init__"
        if is_constructor and function and len(names := function.parameters) > 1:
            tap = self.taps.add(lambda: ("constructor", names[1:]))
            report = Report((tap, None), "enter", tuple(names))
            self.blocks.reports[cast("ast.stmt", first.node)].insert(0, report)

    def _branch(self, site: str, node: Located, place: Place) -> _Branch | None:
        probe = self._probes.pop((site, *extent(node)[: 2 if site == "except" else 4]), None)
        if probe is None:
            return None
        branch = _Branch(probe, probe.records_operands or not self.taps.gated)
        entry = None
        if branch.wants_operands and place.function and place.function.parameters:
            entry = place_of(self._entry(place.function, probe.id))
            if place.in_comprehension:
                self._nested.add(place.function)
            elif self.taps.gated:
                branch.passed = place.function.unchanged()
        branch.tap = self.taps.add(
            lambda: (
                "branch",
                entry,
                probe.id,
                branch.relations,
                probe.records_operands,
                branch.watched,
            )
        )
        return branch

    def _entry(self, function: Function, branch: str) -> Name:
        def recipe() -> Recipe:
            passed = [name in function.unchanged() for name in function.parameters]
            nested = function in self._nested
            return "function", f"{branch} entry", function.parameters, passed, nested

        if function.node not in self._entries:
            self._entries[function.node] = self.taps.add(recipe), function
        return self._entries[function.node][0]

    def _tap_entry(self, node: ast.AST) -> None:
        tap, function = self._entries[node]
        report = Report((tap, None), "enter", tuple(function.parameters))
        if isinstance(function.node, ast.Lambda):
            body = function.node.body
            function.node.body = over(body, either(self.taps.test(report, body, False), body))
        else:
            self.blocks.reports[function.node.body[0]].insert(0, report)

    def _choice(
        self,
        claims: Iterable[Claim],
        tapped: ast.expr,
        plain: ast.expr,
        owner: ast.AST,
        where: Located | None = None,
    ) -> ast.expr:
        if not self.taps.gated or self._doublings[owner] >= _MOST_DOUBLINGS:
            return tapped
        self._doublings[owner] += 1
        choice = self.taps.choice(claims, tapped, plain, where)
        self._choices.add(choice)
        return choice

    def _operand(self, branch: _Branch, value: ast.expr, is_receiver: bool = False) -> ast.expr:
        position = len(branch.watched)
        branch.watched.append(False)
        tap = self.taps.add(lambda: ("operand", place_of(branch.tap), position, is_receiver))
        return through(tap, value)

    def _expression(self, node: ast.expr, place: Place) -> ast.expr:
        if place.use is Use.VALUE:
            return self._value(node)
        branch = self._branch("condition", node, place)
        if branch is None:
            return node
        condition = plain = node if isinstance(node, ast.Call) else self._secret(node)
        where = self._jumps.get(node, node)
        if branch.wants_operands:
            is_dynamic = branch.probe.id in self._dynamic
            tapped = tap_operands(plain, lambda *each: self._operand(branch, *each), is_dynamic)
            if tapped:
                branch.relations, branch.watched = tapped.relations, tapped.watched
                condition = self._choice([(branch.tap, None)], tapped.condition, plain, node, where)
        if place.use is Use.OPERAND:
            claims = [(branch.tap, each) for each in (None, False, True)]
            wanted = claims if branch.watched else claims[1:]
            return self._choice(wanted, through(branch.tap, condition), plain, node)
        yes, no = (self.taps.test(branch.report(each), where, each) for each in (True, False))
        test = over(node, ast.IfExp(condition, yes, no))
        self._tests[test] = branch
        return test

    def _value(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.BoolOp):
            return through(self._unbox, node)
        value = self._secret(node)
        if "global" in self._sites and (found := self._probes.pop(("global", *extent(node)), None)):
            tap = self.taps.add(lambda: ("global", found.id))
            return self.taps.choice([(tap, None)], through(tap, value), value)
        return value

    def _secret(self, node: ast.expr) -> ast.expr:
        probe = (
            self._probes.pop(("secret", *extent(node)), None) if "secret" in self._sites else None
        )
        if probe is None or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return node
        return through(self.taps.add(lambda: ("secret", probe.id)), node)

    def _decision(self, node: ast.If | ast.While, place: Place) -> None:
        """Moves the reports of outcomes to the statements that only they lead to."""
        first = node.test
        while isinstance(first, ast.BoolOp | ast.UnaryOp):
            first = first.values[0] if isinstance(first, ast.BoolOp) else first.operand
        is_if = isinstance(node, ast.If)
        if is_if and first in self._tests and cast("ast.IfExp", first).test in self._choices:
            self.blocks.openings[node] = cast("ast.IfExp", cast("ast.IfExp", first).test)
        otherwise = node.orelse
        if not otherwise and is_if and isinstance(node.body[-1], _JUMPS):
            after = (place.index or 0) + 1
            otherwise = getattr(place.parent, place.field)[after : after + 1]
        for block, truth in ((node.body, True), (otherwise, False)):
            test, outcome = _sole_way(node.test, truth)
            if block and isinstance(test, ast.IfExp) and test in self._tests:
                self.blocks.reports[block[0]].append(self._tests[test].report(outcome))
                setattr(test, "body" if outcome else "orelse", at(test, ast.Constant(outcome)))
        holder: ast.AST = node
        test = node.test
        while isinstance(test, ast.BoolOp | ast.UnaryOp):
            holder, test = test, test.values[-1] if isinstance(test, ast.BoolOp) else test.operand
        if isinstance(holder, ast.BoolOp):
            holder.values[-1] = self._simplified(test)
        else:
            setattr(holder, "test" if holder is node else "operand", self._simplified(test))

    def _simplified(self, test: ast.expr) -> ast.expr:
        """Spares the jumps of an outcome whose report has moved."""
        if isinstance(test, ast.IfExp) and test in self._tests:
            moved = isinstance(test.body, ast.Constant), isinstance(test.orelse, ast.Constant)
            if all(moved):
                return test.test
            if any(moved):
                return either(test.test, test.orelse) if moved[0] else both(test.test, test.body)
        return test

    def _loop(self, node: ast.For | ast.AsyncFor, place: Place) -> None:
        branch = self._branch("for", node.iter, place)
        if branch is None:
            return
        # Python turns a set display into a constant here, which may iterate in another order.
        if branch.wants_operands and not isinstance(node.iter, ast.Set):
            tapped = self._operand(branch, node.iter)
            node.iter = self._choice([(branch.tap, None)], tapped, node.iter, node)
        self.blocks.reports[node.body[0]].append(branch.report(True))
        if node.orelse:
            self.blocks.reports[node.orelse[0]].append(branch.report(False))
        else:
            node.orelse = self._added([(branch.tap, False)], branch.report(False).made(node))

    def _match(self, node: ast.Match, place: Place) -> None:
        cases: list[ast.match_case] = []
        observers = []
        for case in node.cases:
            pattern = case.pattern
            lines = self.blocks.known(pattern.lineno)
            if not cases:
                self.blocks.lines[node] += lines
            elif lines and cases[-1].guard and cases[-1] not in node.cases:
                missed = cases[-1].guard
                reached = self.taps.test(self.blocks.line_report(lines), missed, False)
                cases[-1].guard = either(missed, reached)
            cases.append(case)
            branch = self._branch("pattern", pattern, place)
            if branch is None:
                continue
            if branch.wants_operands:
                branch.watched = [False]
                observers.append(branch)
            matched = self.taps.test(branch.report(True), pattern, True)
            if case.guard:
                failed = Report((branch.tap, False), "guard_failed")
                guard = either(case.guard, self.taps.test(failed, case.guard, False))
                matched = over(case.guard, both(matched, guard))
            case.guard = matched
            missed = self.taps.test(Report((branch.tap, False), "next_case"), pattern, False)
            cases.append(
                ast.match_case(at(pattern, ast.MatchAs()), missed, [at(pattern, ast.Pass())])
            )
        node.cases = cases
        if observers:
            tapped = _broadcast(observers, "subject", node.subject)
            node.subject = self._choice(
                [(b.tap, None) for b in observers], tapped, node.subject, node
            )

    def _handlers(self, node: ast.Try, place: Place) -> None:
        branches = []
        tried: list[int] = []
        for handler in node.handlers:
            tried += self.blocks.known(handler.lineno)
            self.blocks.lines[handler.body[0]] += tried
            if branch := self._branch("except", handler.type or handler, place):
                branches.append(branch)
                self.blocks.reports[handler.body[0]].append(branch.report(True))
        if not branches:
            return
        claims = [(branch.tap, False) for branch in branches]

        def unraised(where: Located) -> list[ast.stmt]:
            none = at(where, ast.Constant(None))
            return self._added(claims, _broadcast(branches, "unraised", none))

        for block, leaving in exits_of(node.body):
            if isinstance(leaving, ast.Return) and leaving.value:
                tapped = _broadcast(branches, "unraised", leaving.value)
                leaving.value = self._choice(claims, tapped, leaving.value, leaving)
            else:
                index = block.index(leaving)
                block[index:index] = unraised(leaving)
        node.orelse[:0] = unraised(NOWHERE)

    def _added(self, claims: Iterable[Claim], report: ast.expr) -> list[ast.stmt]:
        statements = self.taps.statements(claims, [report])
        self.blocks.added.update(statements)
        return statements


def _key(probe: Probe) -> tuple[object, ...]:
    # A bare `except` has no node that ends where its keyword does.
    ends = () if probe.site == "except" else (probe.end_line, probe.end_column)
    return (probe.site, probe.line, probe.column, *ends)


def _sole_way(test: ast.expr, truth: bool) -> tuple[ast.expr, bool]:
    """The part of a test whose outcome comes last on every way to that truth."""
    while True:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test, truth = test.operand, not truth
        elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == truth:
            test = test.values[-1]
        else:
            return test, truth


def _broadcast(branches: list[_Branch], method: str, value: ast.expr) -> ast.expr:
    others = [at(value, ast.Constant(branch.tap)) for branch in branches[1:]]
    return over(value, call(branches[0].tap, method, value, value, *others))
