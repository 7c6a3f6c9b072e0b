"""Whatever runs have recorded, an answer is at least as good as the source alone gives."""

import contextlib
import importlib
import inspect
import random
import sys
import textwrap

import pytest

from branchseed import Engine

PROGRAMS = {
    "module_receiver": """
        import os

        def run(word: str, n: int):
            if os.path.ismount(os.path.join(word, "lock")):
                return -1
            if n == 41:
                return 1
            return 0
        """,
    "closed_gate": """
        import os

        def run(word: str, n: int):
            if os.getpid() > 0:
                return -1
            if word == "open" and n > 3:
                return 1
            return 0
        """,
    "changed_global": """
        SEEN = []

        def run(word: str, n: int):
            if not SEEN:
                SEEN.append(word)
                if n == 7:
                    return 1
            elif len(SEEN) > 2:
                return 2
            SEEN.append(n)
            return 0
        """,
    "unknown_type": """
        import zlib

        def run(word: str, n: int):
            packed = zlib.compress(word.encode())
            if packed.startswith(b"x") and len(packed) > n:
                for byte in packed:
                    if byte == n:
                        return 1
            try:
                return 10 // n
            except ZeroDivisionError:
                return 2 if word.upper() == "NIL" else 3
        """,
    "state": """
        import time

        class Meter:
            started = time.time()

            def __init__(self, limit: int):
                self.limit = limit

            def over(self, n: int):
                if self.started < 0:
                    return None
                return n > self.limit and n % 2 == 0

        def run(word: str, n: int):
            return 1 if Meter(len(word)).over(n) else 0
        """,
}
ROWS = (0.05, 0.25, 0.5, 0.9)  # The least score of each kind of seed.


def quality(engine):
    """For each goal: the kind of its best seed, or 0 without one."""
    return {
        (branch.line, branch.column, outcome): sum(
            seed.score >= least for seed in engine.seeds(branch, outcome, k=2)[:1] for least in ROWS
        )
        for branch in engine.branches()
        for outcome in (True, False)
    }


@pytest.fixture
def program(request, tmp_path, monkeypatch):
    name = f"recorded_{request.param}"
    path = tmp_path / f"{name}.py"
    path.write_text(textwrap.dedent(PROGRAMS[request.param]))
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module(name)
    del sys.modules[name]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("program", PROGRAMS, indirect=True)
def test_no_run_makes_an_answer_worse(program, tmp_path, seed):
    path, store = inspect.getfile(program), tmp_path / "store"
    before = quality(Engine(path, store=None))
    assert any(before.values())
    draw = random.Random(seed)
    engine = Engine(path, store=store)
    for _ in range(4):
        with engine.recording(), contextlib.suppress(Exception):
            program.run(draw.choice(["", "x", "open", "nil", None]), draw.randint(-1, 8))
        for after in (quality(engine), quality(Engine(path, store=store))):
            assert [goal for goal in before if after[goal] < before[goal]] == []
    assert any(branch.taken_true or branch.taken_false for branch in engine.branches())


@pytest.mark.parametrize("program", ["module_receiver"], indirect=True)
def test_an_argument_is_not_taken_for_a_module(program, tmp_path):
    path = inspect.getfile(program)
    engine = Engine(path, store=tmp_path / "store")
    with engine.recording():
        program.run("x", 0)
    seeds = engine.seeds(f"{path}:7")
    assert eval(seeds[0].call, vars(program)) == 1
    assert any(seed.origin == "dynamic" for seed in seeds)
