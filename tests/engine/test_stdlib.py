"""`branches` against CPython's own parser, on the installed standard library."""

import ast
import sysconfig
import tokenize
import warnings
from collections import Counter
from pathlib import Path

import pytest

STDLIB = Path(sysconfig.get_path("stdlib"))
FILES = sorted(
    path.relative_to(STDLIB).as_posix()
    for path in STDLIB.rglob("*.py")
    if "site-packages" not in path.relative_to(STDLIB).parts and not path.is_symlink()
)


def atoms(test):
    if isinstance(test, ast.BoolOp):
        return [atom for value in test.values for atom in atoms(value)]
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return atoms(test.operand)
    return [test]


def branch_nodes(node):
    match node:
        case ast.If() | ast.While() | ast.IfExp() | ast.Assert():
            return atoms(node.test)
        case ast.BoolOp():
            return atoms(node)
        case ast.comprehension():
            return [atom for test in node.ifs for atom in atoms(test)]
        case ast.match_case():
            return [node.pattern, *(atoms(node.guard) if node.guard else [])]
        case ast.For() | ast.AsyncFor():
            return [node.iter]
        case ast.ExceptHandler():
            return [node.type or node]
    return []


def expected_places(file):
    """Nothing for a file that CPython rejects, as some of its tests' data is meant to be."""
    try:
        with tokenize.open(STDLIB / file) as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            text = stream.read()
            tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return None
    lines = text.split("\n")
    nodes = {found for node in ast.walk(tree) for found in branch_nodes(node)}
    return Counter(
        (file, node.lineno, len(lines[node.lineno - 1].encode()[: node.col_offset].decode()) + 1)
        for node in nodes
    )


def compare(files, branches):
    expected = Counter()
    rejected = set()
    for file in files:
        places = expected_places(file)
        if places is None:
            rejected.add(file)
        expected.update(places)
    listed = Counter(
        (b["file"], b["line"], b["column"]) for b in branches if b["file"] not in rejected
    )
    missed, extra = expected - listed, listed - expected
    print(f"{len(files)} files, {expected.total()} conditions: {missed.total()} missed")
    print(f"{extra.total()} listed that ast lacks")
    assert expected.total() > 500
    assert missed.total() <= expected.total() / 1000, list(missed)[:20]
    assert extra.total() <= expected.total() / 1000, list(extra)[:20]
    assert len({branch["id"] for branch in branches}) == len(branches)


def test_a_sample_of_the_standard_library(folder):
    sample = [file for file in FILES if "test" not in file][::25]
    compare(sample, [b for f in sample for b in folder.branches("--source", STDLIB, STDLIB / f)])


@pytest.mark.slow
def test_the_whole_standard_library(folder):
    compare(FILES, folder.branches("--source", STDLIB))
    problems = folder.json("index", "--source", STDLIB)["problems"]
    assert [problem for problem in problems if "analysed" in problem["message"]] == []
