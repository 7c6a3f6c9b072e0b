"""A module's taps and gates. In its syntax tree each is a number, which `Template.bind` replaces.

A gate is a constant that becomes None while the taps behind it have nothing to report; see
python/native/gate.h.
"""

import ast
import sys
from collections.abc import Callable, Iterable
from types import CodeType
from typing import NamedTuple

from branchseed.recorder.nodes import (
    NOWHERE,
    Located,
    Name,
    at,
    both,
    call,
    either,
    over,
    statement,
)
from branchseed.recorder.templates import MARK, Recipe, Template

Claim = tuple[Name, bool | None]
"""A tap, with the outcome that it wants to hear of, or None for whatever else it wants."""

_IS, _IS_NOT = ast.Is(), ast.IsNot()


class Report(NamedTuple):
    """A call of a tap that can be put in any place that is reached at the right time."""

    claim: Claim
    method: str
    arguments: tuple[str, ...] = ()

    def made(self, where: Located) -> ast.expr:
        if not self.method:
            return at(where, ast.UnaryOp(ast.Invert(), at(where, ast.Constant(self.claim[0]))))
        return call(self.claim[0], self.method, where, *self.arguments)


def place_of(name: Name) -> int:
    return int(name.imag)


class Taps:
    """Without `gated`, every tap is always called."""

    def __init__(self, gated: bool) -> None:
        self.gated = gated
        self._recipes: list[Callable[[], Recipe]] = []
        self._gates: list[list[Claim]] = []

    def add(self, recipe: Callable[[], Recipe]) -> Name:
        """`recipe` is called once the whole tree is rewritten."""
        self._recipes.append(recipe)
        return complex(MARK, len(self._recipes) - 1)

    def gate(self, claims: Iterable[Claim], where: Located, is_open: bool = True) -> ast.Compare:
        """A test of whether any of the claims is held, or of whether none is."""
        name = complex(MARK, ~len(self._gates))
        self._gates.append(list(claims))
        sides = at(where, ast.Constant(name)), at(where, ast.Constant(None))
        return over(where, ast.Compare(sides[0], [_IS_NOT if is_open else _IS], [sides[1]]))

    def widen(self, gate: ast.expr, claims: Iterable[Claim]) -> None:
        assert isinstance(gate, ast.Compare)
        assert isinstance(gate.left, ast.Constant)
        assert isinstance(gate.left.value, Name)
        self._gates[~place_of(gate.left.value)] += claims

    def choice(
        self,
        claims: Iterable[Claim],
        tapped: ast.expr,
        plain: ast.expr,
        where: Located | None = None,
    ) -> ast.expr:
        """`where` is the gate's position, if not the expression's."""
        if not self.gated:
            return tapped
        return over(plain, ast.IfExp(self.gate(claims, where or plain), tapped, plain))

    def test(self, report: Report, where: Located, truth: bool) -> ast.expr:
        """Has the given truth, as the report's call must."""
        made = report.made(where)
        if not self.gated:
            return made
        gate = self.gate([report.claim], where, is_open=not truth)
        return either(gate, made) if truth else both(gate, made)

    def statements(self, claims: Iterable[Claim], calls: list[ast.expr]) -> list[ast.stmt]:
        body = [statement(each) for each in calls]
        # From 3.14, coverage.py follows jumps, and loses its way at one that has no line.
        if not self.gated or (sys.version_info >= (3, 14) and body[0].lineno == NOWHERE.lineno):
            return body
        return [at(body[0], ast.If(self.gate(claims, body[0]), body, []))]

    def template(self, code: CodeType) -> Template:
        """Call it once, for the module's code."""
        recipes = [recipe() for recipe in self._recipes]
        self._recipes.clear()  # They hold the rewriter, which holds this and the whole tree.
        gates = [[(place_of(tap), outcome) for tap, outcome in gate] for gate in self._gates]
        return Template(code, recipes, gates)
