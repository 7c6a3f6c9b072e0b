"""Compares and pairs code objects. Lambdas can nest deeper than calls, so nothing here recurses."""

import math
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType

Contents = tuple[CodeType, ...]
Pair = tuple[CodeType, CodeType]
"""Plain code, and the instrumented code that can take its place."""


def all_code(code: CodeType) -> list[CodeType]:
    """It and all that it holds, each after its parent."""
    codes = [code]
    for each in codes:
        codes += _nested(each)
    return codes


def contents(code: CodeType) -> Contents:
    """Equal for the same code. Python's own `==` takes twice as long for each level of nesting."""
    return tuple(
        each.replace(co_consts=tuple(map(_comparable, each.co_consts))) for each in all_code(code)
    )


def pair_up(plain: CodeType, tapped: CodeType) -> Iterator[Pair]:
    """Each code object in `plain`, with the one in `tapped` that can take its place."""
    pairs = [(plain, tapped)]
    for pair in pairs:
        if pair[0].co_freevars == pair[1].co_freevars:
            yield pair
        groups: dict[tuple[str, int], tuple[list[CodeType], ...]] = defaultdict(lambda: ([], []))
        for side, parent in enumerate(pair):
            for code in _nested(parent):
                groups[code.co_name, code.co_firstlineno][side].append(code)
        for plains, tappeds in groups.values():
            if len(plains) == len(tappeds):
                pairs += zip(plains, tappeds, strict=True)


def _nested(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _comparable(constant: object) -> object:
    if isinstance(constant, CodeType):
        return CodeType
    return float if type(constant) is float and math.isnan(constant) else constant
