"""What sets one case's data apart from that of the others, in words for its id."""

import ast
import collections
from collections.abc import Iterator, Sequence

from branchseed.explore.writer.phrases import noun, snake

_CLASSES = {"digit": str.isdigit, "capital": str.isupper, "space": " ".__eq__}


def distinctions(name: str, column: Sequence[ast.expr]) -> list[list[str]]:
    """For each value that the parameter has, the phrases that are true of no other."""
    found = [list(dict.fromkeys(map(snake, _facts(name, each)))) for each in column]
    holders = collections.Counter(each for facts in found for each in facts)
    return [[each for each in facts if holders[each] == 1] for facts in found]


def _facts(name: str, value: ast.expr) -> Iterator[str]:
    match value:
        case ast.Constant(str(text)) if text:
            signs = (each for each in text if not each.isalnum() and each != " ")
            words = (noun(ast.Constant(each)) for each in dict.fromkeys(signs))
            yield from (f"{name} has {each}" for each in words if each != "sign")
            yield from (f"{name} has {e}" for e, test in _CLASSES.items() if any(map(test, text)))
            yield from [f"{name} is one word"] * text.isalpha()
            yield f"{name} has {noun(ast.Constant(len(text)))} character{'s' * (len(text) > 1)}"
        case ast.List([_, *_] as items) | ast.Tuple([_, *_] as items) | ast.Dict([_, *_] as items):
            yield f"{name} has {noun(ast.Constant(len(items)))} item{'s' * (len(items) > 1)}"
        case ast.Constant(int() | None) | ast.UnaryOp(_, ast.Constant(int())):
            yield f"{name} is {noun(value)}"
