"""Many goals in one call, which are searched for in jobs on every core."""

import os
import runpy
import threading

import pytest

from branchseed import Engine, UsageError

FILES = 3
FUNCTIONS = 30  # In each, which makes more than one job of a file.


@pytest.fixture
def source(tmp_path):
    for file in range(FILES):
        functions = (
            f"def f{n}(word: str, n: int):\n"
            f"    if word.upper() == 'W{file}-{n}':\n"
            f"        if n * 3 == {3 * n + 3}:\n"
            f"            return 'found'\n"
            for n in range(FUNCTIONS)
        )
        caller = "def door(code: str):\n    return f0(code[1:], 1)\n"
        (tmp_path / f"part{file}.py").write_text("".join(functions) + caller)
    return tmp_path


def all_goals(engine):
    return [(branch, outcome) for branch in engine.branches() for outcome in (True, False)]


def test_each_answer_is_for_its_own_goal(source):
    engine = Engine(source, store=None)
    inner = [branch for branch in reversed(engine.branches()) if branch.text.startswith("n *")]
    answers = engine.seeds_batch(inner, k=1)
    assert len(answers) == FILES * FUNCTIONS
    modules = {path.name: runpy.run_path(str(path)) for path in source.glob("*.py")}
    for branch, [seed] in zip(inner, answers, strict=True):
        assert seed.call.startswith(f"{branch.function}(")
        assert eval(seed.call, modules[branch.file]) == "found"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="The cores cannot be chosen.")
def test_the_answers_are_the_same_on_one_core(source):
    engine = Engine(source, store=None)
    on_all = engine.seeds_batch(all_goals(engine), k=2)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert Engine(source, store=None).seeds_batch(all_goals(engine), k=2) == on_all
    finally:
        os.sched_setaffinity(0, cores)
    assert all(on_all)


@pytest.mark.parametrize("count", [1, 40])
def test_a_batch_heeds_what_was_tried_and_the_entry(source, count):
    engine = Engine(source, store=None)
    [seed] = engine.seeds("part0.py:2", False, k=1)
    engine.tried("part0.py:2", seed, False)
    for seeds in engine.seeds_batch(["part0.py:2"] * count, False):
        assert seeds
        assert seed.call not in [other.call for other in seeds]
    for seeds in engine.seeds_batch(["part0.py:3"] * count, k=1, entry="door"):
        assert eval(seeds[0].call, runpy.run_path(str(source / "part0.py"))) == "found"


@pytest.mark.parametrize("count", [0, 40])
@pytest.mark.parametrize("wrong", ["part0.py:1", "absent.py:1", "empty.py:1", "0123456789ab", "?"])
def test_a_wrong_target_is_refused_as_in_a_single_request(source, wrong, count):
    (source / "empty.py").write_text("")
    engine = Engine(source, store=None)
    with pytest.raises(UsageError) as single:
        engine.seeds(wrong)
    with pytest.raises(UsageError) as batch:
        engine.seeds_batch(["part0.py:2"] * count + [wrong])
    assert str(batch.value) == str(single.value)


def test_other_calls_go_on_during_a_batch(source):
    engine = Engine(source, store=None)
    goals = all_goals(engine)
    expected = engine.seeds_batch(goals, k=1)
    answers = []
    thread = threading.Thread(target=lambda: answers.extend(engine.seeds_batch(goals, k=1)))
    thread.start()
    while thread.is_alive():
        engine.refresh()
        engine.covered(*goals[0])
        assert engine.seeds(*goals[2], k=1)[0].checked
    assert answers == expected
