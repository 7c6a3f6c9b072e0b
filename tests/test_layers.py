"""The folders use each other only as docs/architecture.md says."""

import collections
import graphlib
import re
from pathlib import Path, PurePosixPath

import pytest

ROOT = Path(__file__).resolve().parent.parent
LAYERS = {
    name: re.findall(r"branchseed_(\w+)", below)
    for name, below in re.findall(
        r"(?m)^branchseed_layer\((\w+)(.*)\)$", (ROOT / "CMakeLists.txt").read_text()
    )
} | {"python": ["features"]}
INCLUDES = [
    (PurePosixPath(path.relative_to(ROOT)), PurePosixPath(included))
    for layer in LAYERS
    for path in sorted((ROOT / layer).rglob("*"))
    if path.suffix in (".h", ".cc")
    for included in re.findall(r'(?m)^#include "(.*)"', path.read_text())
]


def linked(layer):
    return {layer}.union(*(linked(below) for below in LAYERS.get(layer, ())))


def upward(includes):
    return [(a, b) for a, b in includes if b.parts[0] not in linked(a.parts[0])]


def check_for_cycles(includes):
    """Between folders with all below them, at each depth; a folder's own files count as one."""
    for depth in range(1, max(len(path.parts) for path, _ in includes)):
        uses = collections.defaultdict(set)
        for pair in includes:
            user, used = (path.parent.parts[:depth] for path in pair)
            uses[user] |= {used} - {user}
        graphlib.TopologicalSorter(uses).prepare()


def test_no_include_points_up():
    assert len(LAYERS) > 2
    assert len(INCLUDES) > 1000
    assert upward(INCLUDES) == []
    wrong = [(PurePosixPath("cfg/a.cc"), PurePosixPath("evaluator/b.h"))]
    assert upward(wrong) == wrong


def test_no_folders_include_each_other():
    check_for_cycles(INCLUDES)
    back = (PurePosixPath("engine/store/a.cc"), PurePosixPath("engine/engine.h"))
    with pytest.raises(graphlib.CycleError):
        check_for_cycles([*INCLUDES, back])


def test_a_feature_does_not_use_its_neighbours():
    among = [(a, b) for a, b in INCLUDES if a.parts[0] == b.parts[0] == "features"]
    assert among
    assert [(a, b) for a, b in among if a.parts[1] != b.parts[1]] == []


@pytest.mark.parametrize(
    "package", ["generation", "explore", "pynguin", "hypothesis", "schemathesis"]
)
def test_generators_share_only_the_generation_package(package):
    others = {"explore", "pynguin", "hypothesis", "schemathesis"} - {package}
    files = list((ROOT / "python/branchseed" / package).rglob("*.py"))
    assert files
    for path in files:
        imported = re.findall(r"(?m)^\s*(?:from|import) branchseed\.(\w+)", path.read_text())
        assert not others.intersection(imported), path
