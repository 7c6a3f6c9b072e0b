"""Asks for each puzzle's seeds, and calls them in Python.

A puzzle's line ends in `# goal`, `# goal false` or `# goal from ENTRY`.
"""

import asyncio
import importlib
import inspect
import re
import sys
from pathlib import Path

import pytest

import branchseed

FOLDER = Path(__file__).parent / "puzzles"
MARK = re.compile(r"# goal( false)?(?: from (\S+))?$")


def goals():
    for path in sorted(FOLDER.glob("*.py")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if mark := MARK.search(line):
                yield pytest.param(path, number, not mark[1], mark[2], id=f"{path.stem}:{number}")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    sys.path.insert(0, str(FOLDER.parent))
    made = branchseed.Engine(FOLDER, store=tmp_path_factory.mktemp("store"))
    with made.recording():
        importlib.import_module("puzzles.recorded").exercise()
    yield made
    sys.path.remove(str(FOLDER.parent))


def finds(seed, module):
    names = dict(vars(importlib.import_module(f"puzzles.{module}")))
    try:
        exec("\n".join([*seed.imports, *seed.setup]), names)
        eval(seed.value, names)
        result = eval(seed.call, names)
    except Exception:
        return False
    if inspect.iscoroutine(result):
        result = asyncio.run(result)
    if inspect.isgenerator(result):
        result = next(result, None)
    return result == "found"


@pytest.mark.parametrize(("path", "line", "outcome", "entry"), list(goals()))
def test_a_top_seed_takes_the_goal(engine, path, line, outcome, entry):
    seeds = engine.seeds(f"{path}:{line}", outcome=outcome, k=3, entry=entry)
    taken = [finds(seed, path.stem) for seed in seeds]
    assert any(taken), [seed.call for seed in seeds] or seeds.reason
    assert not [seed.call for seed, ok in zip(seeds, taken, strict=True) if seed.checked and not ok]
    if path.stem == "recorded":
        assert seeds[taken.index(True)].origin == "dynamic"
    else:
        assert seeds[0].checked, seeds[0]
