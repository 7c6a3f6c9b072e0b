"""Puts taps between statements: those for lines, and the reports that are due where one begins.

All that is due at one place shares a gate, since a closed gate is all that hot code pays for.
"""

import ast
from collections import defaultdict
from collections.abc import Set

from branchseed.recorder.nodes import Located, at, both, either, start_of
from branchseed.recorder.taps import Report, Taps
from branchseed.recorder.walk import Place

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_HEADED = (ast.If, ast.While, ast.For, ast.AsyncFor, ast.With, ast.AsyncWith)


class Blocks:
    """`starts` are the lines that start a statement, if lines are recorded."""

    def __init__(self, taps: Taps, starts: Set[int]) -> None:
        self._taps = taps
        self._starts = starts
        self.reports: dict[ast.stmt, list[Report]] = defaultdict(list)
        """What is due just before a statement."""
        self.lines: dict[ast.stmt, list[int]] = defaultdict(list)
        """Other lines that have run when it is reached, such as its `except`."""
        self.openings: dict[ast.stmt, ast.IfExp] = {}
        """The choice between tapped and plain operands with which an `if` begins."""
        self.added: set[ast.stmt] = set()
        self._lineless: set[ast.AST] = set()

    def line_report(self, lines: list[int]) -> Report:
        """The list may still grow."""
        return Report((self._taps.add(lambda: ("line", tuple(dict.fromkeys(lines)))), None), "")

    def known(self, *lines: int) -> list[int]:
        return [line for line in lines if line in self._starts]

    def visit(self, place: Place) -> None:
        """Call it for a parent before its children."""
        if isinstance(place.node, ast.FunctionDef) and _is_compiled(place.node):
            self._lineless.update(ast.walk(place.node))
        for field in ("body", "orelse", "finalbody"):
            block = getattr(place.node, field, None)
            if block and isinstance(block, list):
                block[:] = self._tapped(block, place)

    def _tapped(self, block: list[ast.stmt], place: Place) -> list[ast.stmt]:
        owner = place.node
        in_function = isinstance(owner, ast.FunctionDef | ast.AsyncFunctionDef) or (
            place.function is not None and not isinstance(owner, ast.ClassDef)
        )
        repeats = in_function or place.repeats or isinstance(owner, ast.While | ast.For)
        result: list[ast.stmt] = []
        reports: list[Report] = []
        lines: list[int] = []
        last = owner.lineno if isinstance(owner, _HEADED) else 0
        shared: list[int] | None = None  # Those of a tap from which the next line surely follows.
        for node in block:
            reports += self.reports.pop(node, ())
            lines += self.lines.pop(node, ())
            is_silent = node in self.added or _has_no_code(node, owner, in_function)
            if not is_silent and node.lineno != last and owner not in self._lineless:
                last = node.lineno
                lines += self.known(*(d.lineno for d in getattr(node, "decorator_list", ())), last)
            if is_silent or (isinstance(node, ast.ImportFrom) and node.module == "__future__"):
                result.append(node)
                continue
            if shared is not None:
                shared += lines
            elif isinstance(node, ast.Try):
                self.reports[node.body[0]][:0] = reports
                self.lines[node.body[0]][:0] = lines
            else:
                result += self._before(node, reports, lines, repeats)
                shared = lines or None
            reports, lines = [], []
            result.append(node)
            if not _cannot_fail(node):
                shared = None
        return result + self._before(block[-1], reports, lines, repeats)

    def _before(
        self, node: ast.stmt, reports: list[Report], lines: list[int], repeats: bool
    ) -> list[ast.stmt]:
        if lines:
            reports = [*reports, self.line_report(lines)]
        if not reports:
            return []
        opening = self.openings.get(node)
        where: Located = opening.test if opening else start_of(node)
        claims = [report.claim for report in reports]
        calls = [report.made(where) for report in reports]
        if not repeats:
            return [at(where, ast.Expr(each)) for each in calls]
        if opening is None:
            return self._taps.statements(claims, calls)
        self._taps.widen(opening.test, claims)
        false = at(where, ast.UnaryOp(ast.Not(), at(where, ast.Tuple(calls, ast.Load()))))
        opening.body = either(both(self._taps.gate(claims, where), false), opening.body)
        return []


def _is_compiled(function: ast.FunctionDef) -> bool:
    """Numba and its like read bytecode, and could make nothing of a line's tap."""
    for decorator in function.decorator_list:
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        if getattr(callee, "attr", getattr(callee, "id", "")).endswith(("jit", "vectorize")):
            return True
    return False


def _has_no_code(node: ast.stmt, owner: ast.AST, in_function: bool) -> bool:
    if isinstance(node, ast.Expr) and isinstance(owner, (ast.Module, *_DEFINITIONS)):
        is_text = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return is_text and node is owner.body[0]
    if isinstance(node, ast.AnnAssign):
        return in_function and node.value is None
    return isinstance(node, ast.Global | ast.Nonlocal)


def _cannot_fail(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        is_plain = isinstance(node.value, ast.Constant) or _is_empty_display(node.value)
        return is_plain and all(isinstance(target, ast.Name) for target in node.targets)
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return not node.decorator_list
    return isinstance(node, ast.Pass)


def _is_empty_display(node: ast.expr) -> bool:
    if isinstance(node, ast.Dict):
        return not node.keys
    return isinstance(node, ast.List | ast.Tuple) and not node.elts
