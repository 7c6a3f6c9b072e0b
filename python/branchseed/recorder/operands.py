"""Which parts of a condition are its operands, in the order that pools/dynamic_pool.h states."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from branchseed.recorder.nodes import copy

# Each holds its receiver against its first argument.
_TESTS = frozenset(
    {"startswith", "endswith", "find", "index", "count", "get", "match", "fullmatch", "search"}
)
_BY_VALUE = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)

Wrap = Callable[[ast.expr, bool], ast.expr]
"""Taps the next operand. The flag says that it is a method's receiver."""


class Tapped(NamedTuple):
    condition: ast.expr
    """A copy that shares its operands with the original."""
    relations: list[str]
    watched: list[bool]
    """For each operand, whether a new value matters enough to look at every evaluation."""


def tap_operands(node: ast.expr, wrap: Wrap, is_dynamic: bool) -> Tapped | None:
    if isinstance(node, ast.Compare):
        compare = copy(node)
        compare.left = wrap(node.left, False)
        compare.comparators = [wrap(each, False) for each in node.comparators]
        operands = [node.left, *node.comparators]
        watched = _watched(operands, is_dynamic)
        if isinstance(node.ops[0], ast.Is | ast.IsNot):
            watched = [False] * len(operands)
        elif not isinstance(node.ops[0], _BY_VALUE) and not is_dynamic:
            watched = [w and _is_setting(o) for w, o in zip(watched, operands, strict=True)]
        return Tapped(compare, [type(operator).__name__ for operator in node.ops], watched)
    if isinstance(node, ast.Call):
        return _of_call(node, wrap, is_dynamic)
    if isinstance(node, ast.IfExp):
        return None  # Python tests either arm in place. Taking its value could test one twice.
    return Tapped(wrap(node, False), ["truth"], [False])


def _of_call(node: ast.Call, wrap: Wrap, is_dynamic: bool) -> Tapped | None:
    tapped = copy(node)
    operands = []
    relations = []
    if isinstance(node.func, ast.Attribute):
        tapped.func = method = copy(node.func)
        method.value = wrap(node.func.value, True)
        operands.append(node.func.value)
        relations = [method.attr] if method.attr in ("startswith", "endswith") else []
    tapped.args = list(node.args)
    for i, argument in enumerate(node.args):
        if isinstance(argument, ast.Starred):
            break
        tapped.args[i] = wrap(argument, False)
        operands.append(argument)
    if not operands:
        return None
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
    watched = [False] * len(operands)
    if name == "compare_digest" or (is_dynamic and name not in ("isinstance", "issubclass")):
        watched = _watched(operands, is_dynamic)
    elif name in _TESTS:
        watched[:2] = _watched(operands[:2], is_dynamic)
    return Tapped(tapped, relations, watched)


def _watched(operands: list[ast.expr], is_dynamic: bool) -> list[bool]:
    """A new value makes a seed only if it is what another run-time value is compared with."""
    varying = [not _is_fixed(each, is_dynamic) for each in operands]
    return varying if is_dynamic or sum(varying) > 1 else [False] * len(operands)


def _is_setting(bound: ast.expr) -> bool:
    """A field or a named entry mostly is, where a local variable is mostly a length."""
    if isinstance(bound, ast.Subscript):
        return isinstance(bound.slice, ast.Constant) and isinstance(bound.slice.value, str)
    return isinstance(bound, ast.Attribute)


def _is_fixed(node: ast.expr, is_dynamic: bool) -> bool:
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return all(_is_fixed(item, is_dynamic) for item in node.elts)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.operand, ast.Constant)
    if isinstance(node, ast.Name):
        # The pool would be dynamic if only a run could tell a named constant.
        return node.id in ("self", "cls") or (node.id.isupper() and not is_dynamic)
    return isinstance(node, ast.Constant)
