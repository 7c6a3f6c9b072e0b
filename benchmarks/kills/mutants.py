"""Logical, relational and arithmetic mutants, made in memory by Cosmic Ray's operators."""

import copy
import functools
import importlib.util
import itertools
import random
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.operators import (
    binary_operator_replacement,
    boolean_replacer,
    comparison_operator_replacement,
    unary_operator_replacement,
)


def _replacing(module: Any, prefix: str, *families: str) -> list[Any]:
    pairs = (pair for family in families for pair in itertools.permutations(family.split(), 2))
    return [getattr(module, f"{prefix}_{old}_{new}")() for old, new in pairs]


# Cosmic Ray also swaps `==` with `is`, which mostly changes nothing, and `+` with `<<`.
_OPERATORS = {
    "logical": [
        boolean_replacer.ReplaceAndWithOr(),
        boolean_replacer.ReplaceOrWithAnd(),
        boolean_replacer.AddNot(),
        unary_operator_replacement.ReplaceUnaryOperator_Delete_Not(),
    ],
    "relational": _replacing(
        comparison_operator_replacement,
        "ReplaceComparisonOperator",
        "Eq NotEq Lt LtE Gt GtE",
        "Is IsNot",
    ),
    "arithmetic": _replacing(
        binary_operator_replacement, "ReplaceBinaryOperator", "Add Sub Mul Div FloorDiv Mod"
    ),
}
_KINDS = {
    **dict.fromkeys(("and", "or", "not_test", "test", "if_stmt", "while_stmt"), "logical"),
    **dict.fromkeys(("+", "-", "*", "/", "//", "%"), "arithmetic"),
    "comparison": "relational",
}


@dataclass(frozen=True)
class Mutant:
    file: Path
    line: int
    column: int
    kind: str
    operator: str
    source: str = field(repr=False)
    """The whole file's."""


def draw(
    files: Iterable[Path], wanted: Callable[[Path, int], bool], rng: random.Random
) -> Iterator[Mutant]:
    """One mutant for each place on a wanted line, in random order.

    Every place is as likely as any other, however many operators fit it.
    """
    places = [
        (file, place, changes)
        for file in sorted(files)
        for place, changes in _places(file).items()
        if wanted(file, place[0])
    ]
    rng.shuffle(places)
    for file, (line, column, kind), changes in places:
        node, operator, index = rng.choice(changes)
        source = _mutate(_read(file), node, operator, index)
        if _compiles(source):
            yield Mutant(file, line, column + 1, kind, type(operator).__name__, source)


def _read(file: Path) -> str:
    return importlib.util.decode_source(file.read_bytes())


@functools.lru_cache(maxsize=64)
def _places(file: Path) -> dict[tuple[int, int, str], list[tuple[Any, Any, int]]]:
    places: dict[tuple[int, int, str], list[tuple[Any, Any, int]]] = {}
    for node in ast_nodes(parso.parse(_read(file))):
        kind = _KINDS.get(node.value if node.type in ("keyword", "operator") else node.type)
        if not kind or (kind == "arithmetic" and node.parent.type not in ("arith_expr", "term")):
            continue
        for operator in _OPERATORS[kind]:
            for index, (start, _) in enumerate(operator.mutation_positions(node)):
                places.setdefault((*start, kind), []).append((node, operator, index))
    return places


def _mutate(source: str, node: Any, operator: Any, index: int) -> str:
    """Changes a copy of the one node: Cosmic Ray's own way parses the file for each mutant."""
    changed = operator.mutate(copy.deepcopy(node, {id(node.parent): node.parent}), index)
    before = node.get_code(include_prefix=False)
    prefix = len(node.get_code()) - len(before)
    line, column = node.start_pos
    start = sum(map(len, parso.split_lines(source, keepends=True)[: line - 1])) + column
    return source[:start] + changed.get_code()[prefix:] + source[start + len(before) :]


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "<mutant>", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True
