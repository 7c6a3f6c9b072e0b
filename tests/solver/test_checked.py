"""A checked seed takes its goal, in code that does more than its source plainly shows.

Each seed runs in Python, in a package that was just imported. A line that ends in `# sure` must
also have checked seeds, so that doubting everything does not pass.
"""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from branchseed import Engine
from branchseed.recorder.watch import Watch

TRAPS = Path(__file__).parent / "traps"
PACKAGE = TRAPS / "project" / "snares"
MODULES = [path for path in sorted(PACKAGE.glob("*.py")) if "def " in path.read_text()]


def unload():
    for name in [name for name in sys.modules if name.partition(".")[0] in ("snares", "faraway")]:
        del sys.modules[name]


@pytest.fixture(params=MODULES, ids=lambda path: path.stem)
def watched(request, monkeypatch):
    monkeypatch.syspath_prepend(PACKAGE.parent)
    monkeypatch.syspath_prepend(TRAPS / "elsewhere")
    engine = Engine(PACKAGE, store=None)
    watch = Watch(engine, [request.param])
    yield request.param, engine, watch
    watch.close()
    unload()


def takes(watch, path, seed, goal):
    unload()
    names = dict(vars(importlib.import_module(f"snares.{path.stem}")))
    watch.begin()
    try:
        exec("\n".join([*seed.imports, *seed.setup]), names)
        result = eval(seed.call, names)
        if "must be iterated" in seed.why:
            next(result)
    except Exception as error:
        print(seed.call, "raised", repr(error))
    return watch.end().distances.get(goal) == 0


def test_no_checked_seed_misses(watched):
    path, engine, watch = watched
    lines = path.read_text().splitlines()
    missed, doubted, served = [], [], 0
    for branch in engine.branches(path):
        for outcome in (True, False):
            seeds = engine.seeds(branch, outcome, k=3)
            served += len(seeds)
            checked = [seed for seed in seeds if seed.checked]
            missed += [
                (branch.line, outcome, *seed.setup, seed.call)
                for seed in checked
                if not takes(watch, path, seed, (branch.id, outcome))
            ]
            if lines[branch.line - 1].endswith("# sure") and not checked:
                doubted.append((branch.line, outcome))
    assert served
    assert (missed, doubted) == ([], [])


GOAL = """
def goal(n: int):
    try:
        result = value()
    except Exception as error:
        result = 100 + len(type(error).__name__)
    return "found" if n == result else ""
"""


@pytest.mark.parametrize(
    "snippet", (TRAPS / "snippets.txt").read_text().split("# ---\n"), ids=lambda _: ""
)
def test_a_snippets_value_is_right_or_unchecked(tmp_path, monkeypatch, snippet):
    path = tmp_path / "snippet.py"
    path.write_text(snippet + GOAL)
    engine = Engine(path, store=None)
    seeds = engine.seeds(engine.branches()[-1], k=1)
    assert seeds, seeds.reason
    if seeds[0].checked:
        monkeypatch.setenv("PYTHONPATH", str(TRAPS / "elsewhere"))
        command = [sys.executable, "-c", f"from snippet import *; print({seeds[0].call})"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ran.stdout == "found\n", ran.stderr
