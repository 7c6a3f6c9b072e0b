"""Respells a test's mocks and long names as a person would. What the test does stays the same."""

import ast
import collections
import re
import sys
from collections.abc import Mapping, Sequence

from branchseed.explore import limits
from branchseed.explore.writer import layout
from branchseed.explore.writer.variables import free_name
from branchseed.generation import consumers
from branchseed.generation.cases import SCRIPTED
from branchseed.generation.names import free_names

_MAKING = re.compile(r"^(get|open|create|make|new|build|load|find)_")
MOCKS = ("mock.Mock", "mock.MagicMock", "mock.AsyncMock")
# A mock's constructor takes these for settings of its own.
_SETTINGS = re.compile(r"name|parent|spec|spec_set|wraps|unsafe|self|_.*")


def with_keywords(set_up: list[ast.stmt]) -> list[ast.stmt]:
    """A mock takes as keywords the plain fields that are assigned to it next."""
    made = {layout.flat(e.targets[0]) for e in set_up if isinstance(e, ast.Assign)}
    done: list[ast.stmt] = []
    for statement in set_up:
        match (*done[-1:], statement):
            case [
                ast.Assign([holder], ast.Call() as call),
                ast.Assign([ast.Attribute(owner, field)], value),
            ] if layout.flat(call.func) in MOCKS and layout.flat(owner) == layout.flat(holder):
                is_plain = made.isdisjoint(free_names(value)) and "mock" not in free_names(value)
                is_short = len(layout.flat(call) + layout.flat(value)) < limits.LINE_LENGTH
                if is_plain and is_short and not _SETTINGS.fullmatch(field):
                    call.keywords.append(ast.keyword(field, value))
                    continue
        done.append(statement)
    return done


def with_own_mocks(
    set_up: list[ast.stmt], patches: Sequence[ast.withitem], within: Sequence[ast.stmt]
) -> list[ast.stmt]:
    """A patch makes its mock itself, where that only replies. Gives what is left of the set-up."""
    for item in patches:
        match item.context_expr:
            case ast.Call(ast.Attribute(_, "patch"), [target, ast.Name(name)]) as patch:
                naming = [each for each in set_up if _names(each, name)]
                is_alone = sum(_names(each.context_expr, name) for each in patches) == 1
                if is_alone and len(naming) == 1 and (replies := _replies(naming[0])):
                    set_up = [each for each in set_up if each is not naming[0]]
                    patch.args, patch.keywords = [target], replies + patch.keywords
                    if any(_names(each, name) for each in within):
                        item.optional_vars = ast.Name(name, ast.Store())
    return set_up


def _names(node: ast.AST, name: str) -> bool:
    return any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(node))


def _replies(statement: ast.stmt) -> list[ast.keyword]:
    match statement:
        case ast.Assign([ast.Name()], ast.Call(ast.Attribute(_, "Mock"), [], keywords)):
            return keywords if all(each.arg in SCRIPTED for each in keywords) else []
    return []


def with_named_replies(tree: ast.Module) -> None:
    """A long way through a mock's replies gets a name, where several lines take it."""
    parts = (each for each in ast.walk(tree) if isinstance(each, ast.Attribute))
    counts = collections.Counter(layout.flat(e) for e in parts if e.attr == "return_value")
    ways = sorted((way for way in counts if counts[way] > 1), key=len, reverse=True)
    if not ways:
        return
    texts = [layout.flat(each) for each in tree.body]
    for way in ways:
        method = way.split(".")[-2]
        name = _MAKING.sub("", method).strip("_").lower()
        first = next(index for index, text in enumerate(texts) if way in text)
        # What it leads through must be in place by then.
        is_settled = not any(
            way.startswith(layout.flat(each))
            for statement in tree.body[first:]
            for each in ast.walk(statement)
            if isinstance(getattr(each, "ctx", None), ast.Store)
        )
        is_worth = len(way) > limits.FIXTURE_LENGTH + len(name)
        if is_worth and is_settled and isinstance(tree.body[first], ast.Assign):
            name = free_name(name, set(re.findall(r"(?<![.\w])\w+", " ".join(texts))))
            if name:
                _name_way(tree, first, way, name)
                return


def _name_way(tree: ast.Module, first: int, way: str, name: str) -> None:
    class Shorten(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            is_it = layout.flat(node) == way
            return ast.Name(name, ast.Load()) if is_it else self.generic_visit(node)

    Shorten().visit(tree)
    tree.body[first:first] = ast.parse(f"{name} = {way}").body


def plain_truth(test: ast.Compare) -> ast.expr:
    """A comparison that holds is asserted as it is, and so is an absence."""
    match test:
        case ast.Compare(ast.Compare(item, [ast.In()], whole), [ast.Is()], [ast.Constant(holds)]):
            return ast.Compare(item, [ast.In() if holds else ast.NotIn()], whole)
        case ast.Compare(ast.Compare() as inner, [ast.Is()], [ast.Constant(True)]):
            return inner
    return test


def as_with(statement: ast.stmt) -> ast.stmt:
    """In the place of a helper that enters a context manager."""
    match statement:
        case ast.Expr(ast.Call(ast.Name(consumers.THROW), [manager, error])):
            return ast.With([ast.withitem(manager)], [ast.Raise(error)], lineno=0)
        case ast.Expr(ast.Call(ast.Name("enter"), [manager])):
            return ast.With([ast.withitem(manager)], [ast.Pass()], lineno=0)
        case ast.Assign([target], ast.Call(ast.Name("enter"), [manager])):
            return ast.With([ast.withitem(manager, target)], [ast.Pass()], lineno=0)
    return statement


def as_reading(statement: ast.stmt) -> ast.stmt:
    """A bare expression looks like a slip, though a property or an operator is at work in it."""
    match statement:
        case ast.Expr(ast.Attribute() | ast.Compare() | ast.BinOp() | ast.UnaryOp() as value):
            return ast.Assign([ast.Name("_", ast.Store())], value, lineno=0)
    return statement


def with_short_names(tree: ast.Module, needs: Sequence[str], taken: Mapping[str, str]) -> list[str]:
    """`shop.cart.Cart` becomes `Cart`, unless that is taken. Gives the imports which that needs."""
    modules = [need.split()[1] for need in needs if re.fullmatch(r"import \w+(\.\w+)+", need)]
    modules = [each for each in modules if each.partition(".")[0] not in sys.stdlib_module_names]
    modules += ["pathlib"] * ("import pathlib" in needs)
    homes: dict[str, str] = {}

    class Shorten(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            home, name = layout.flat(node.value), node.attr
            is_class = name.lstrip("_")[:1].isupper() and not name.isupper()
            is_same = taken.get(name) == f"from {home} import {name}"
            is_free = is_same or (name not in taken and name not in used)
            is_free &= isinstance(node.ctx, ast.Load)
            if home in modules and is_class and is_free and homes.setdefault(name, home) == home:
                return ast.Name(name, ast.Load())
            return self.generic_visit(node)

    used = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
    if modules:
        Shorten().visit(tree)
    return [f"from {home} import {name}" for name, home in homes.items()]
