"""The typed API."""

import dataclasses
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import branchseed

SOURCE = """\
import os


def route(command: str, count: int):
    if command == "ship":
        if count > 10:
            return "bulk"


def login(given: str):
    if given == os.environ["DOOR_CODE"]:
        return "in"
"""


@pytest.fixture
def engine(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "desk.py").write_text(SOURCE)
    return branchseed.Engine(tmp_path / "app", store=tmp_path / "store")


@pytest.fixture
def desk(engine, monkeypatch):
    monkeypatch.setenv("DOOR_CODE", "4-8-15")
    path = engine.source / "desk.py"
    namespace = {}
    exec(compile(SOURCE, str(path), "exec"), namespace)
    return namespace


def test_results_have_the_fields_of_the_commands_json(engine, program, tmp_path):
    def answer(*words):
        command = [program, *words, "--json", "--source", engine.source]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    for listed, typed in [
        (answer("branches")["branches"], engine.branches()),
        (answer("seeds", "desk.py:6")["seeds"], engine.seeds("desk.py:6")),
    ]:
        assert listed
        for fields, result in zip(listed, typed, strict=True):
            assert fields.pop("score", 0) == pytest.approx(getattr(result, "score", 0), abs=0.01)
            assert fields.items() <= dataclasses.asdict(result).items()


def test_the_index_counts_and_names_problems(engine):
    (engine.source / "broken.py").write_text("x = 1\ndef f(:\n")
    report = engine.index()
    assert (report.files, report.branches) == (2, 3)
    assert [(problem.file, problem.line) for problem in report.problems] == [("broken.py", 2)]


def test_a_target_can_be_a_line_an_id_or_a_branch(engine, desk):
    branch = engine.branches("desk.py")[1]
    seeds = engine.seeds("desk.py:6", k=2)
    assert seeds == engine.seeds(branch, k=2) == engine.seeds(branch.id, k=2)
    assert eval(seeds[0].call, desk) == "bulk"
    assert eval(engine.seeds(branch, outcome=False)[0].call, desk) is None
    assert engine.entries(branch) == ["route"]
    assert "'ship'" in engine.global_pool("desk.py")


def test_a_generators_loop(engine):
    def within_reach():
        return {(goal.line, goal.outcome): goal for goal in engine.goals()}

    assert within_reach().keys() == {(5, True), (5, False), (11, True), (11, False)}
    engine.covered(within_reach()[5, True])
    assert within_reach().keys() == {(5, False), (6, True), (6, False), (11, True), (11, False)}

    goal = within_reach()[6, True]
    first = engine.seeds(goal)[0]
    engine.tried(goal, first)
    assert engine.seeds(goal)[0].call != first.call


def test_a_recorded_value_is_served(engine, desk):
    with engine.recording(context="front door"):
        desk["login"]("guess")
    first, *_, seed = engine.seeds("desk.py:11")
    assert (first.checked, [each.name for each in first.surroundings]) == (True, ["DOOR_CODE"])
    assert (seed.origin, seed.surroundings) == ("dynamic", [])
    assert eval(seed.call, desk) == "in"


def test_without_a_store_nothing_is_written(engine, desk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    private = branchseed.Engine("app", store=None)
    with private.recording():
        desk["login"]("guess")
    assert private.branches()[2].observed == 2
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["app", "desk.py"]


def test_a_damaged_log_is_a_warning(engine, desk, tmp_path):
    with engine.recording():
        desk["login"]("guess")
    [log] = tmp_path.glob("store/logs/*.log")
    log.write_bytes(b"rubbish" + log.read_bytes())
    with pytest.warns(RuntimeWarning, match="is damaged"):
        assert branchseed.Engine(engine.source, tmp_path / "store").branches()[2].observed == 2


def test_threads_can_share_an_engine(engine):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: (engine.seeds("desk.py:6"), engine.goals()), range(16)))
    assert answers[0][1]
    assert answers == answers[:1] * 16


@pytest.mark.parametrize(
    ("target", "options", "words"),
    [
        ("desk.py:2", {}, "5"),
        ("missing.py:1", {}, "missing.py"),
        ("desk.py:5", {"k": 0}, "at least one"),
        ("desk.py:5", {"pool": "both"}, "'branch' or 'global'"),
        ("desk.py:5", {"starts": "route('', 0)"}, "a list"),
    ],
)
def test_a_mistake_is_a_usage_error(engine, target, options, words):
    with pytest.raises(branchseed.UsageError, match=words):
        engine.seeds(target, **options)


def test_a_missing_source_and_a_target_of_the_wrong_type(engine, tmp_path):
    with pytest.raises(branchseed.UsageError, match="nowhere"):
        branchseed.Engine(tmp_path / "nowhere")
    with pytest.raises(TypeError, match="not int"):
        engine.seeds(5)


@pytest.mark.parametrize("call", ["executed_lines", "context_strings", "context_seeds", "forget"])
def test_a_context_name_of_the_wrong_type(engine, call):
    with pytest.raises(TypeError, match="name is a string, not NoneType"):
        getattr(engine, call)(None)


def test_the_package_runs_the_native_program():
    version = subprocess.check_output([sys.executable, "-m", "branchseed", "--version"], text=True)
    assert branchseed.__version__ in version


def test_a_repeated_answer_is_not_spoiled_by_what_was_done_to_the_last(engine):
    first = engine.seeds("desk.py:6")
    expected = repr(first)
    first[0].inputs.clear()
    first[0].setup.append("x = 1")
    first.pop()
    again = engine.seeds("desk.py:6")
    assert (repr(again), type(again), again.reason) == (expected, branchseed.Seeds, "")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda seeds: seeds.reverse(),
        lambda seeds: seeds[0].inputs.update(count="0"),
        lambda seeds: seeds[0].steps.append("x = 1"),
        lambda seeds: object.__setattr__(seeds[0], "call", "other()"),
    ],
)
def test_nor_by_what_was_done_to_one_that_is_gone(engine, spoil):
    expected = repr(engine.seeds("desk.py:6"))
    spoil(engine.seeds("desk.py:6"))
    assert repr(engine.seeds("desk.py:6")) == expected


def test_a_part_that_is_still_held_is_not_served_again(engine):
    inputs = engine.seeds("desk.py:6")[0].inputs
    again = engine.seeds("desk.py:6")
    inputs.clear()
    assert again[0].inputs


def test_a_repeated_request_follows_feedback_and_edits(engine):
    [seed] = engine.seeds("desk.py:6", k=1)
    assert engine.seeds("desk.py:6", k=1) == [seed]
    engine.tried("desk.py:6", seed)
    assert seed not in engine.seeds("desk.py:6", k=1)
    (engine.source / "desk.py").write_text(SOURCE.replace("count > 10", "False"))
    engine.refresh()
    reasons = {engine.seeds("desk.py:6", k=1).reason for _ in range(3)}
    assert reasons == {"the condition is a constant, and never has that outcome"}


def test_a_quick_request_gives_up_on_a_costly_goal_and_spoils_no_later_one(tmp_path):
    steps = "".join(f"    if word[{at}] != {at}:\n        return\n" for at in range(12))
    text = f"def walk(word: list[int]):\n    for _ in range(1000):\n        pass\n{steps}"
    (tmp_path / "far.py").write_text(text)
    engine = branchseed.Engine(tmp_path / "far.py", store=None)
    _, near, *_, far = engine.branches()
    assert not engine.seeds(far, False, k=1, quick=True)
    assert engine.seeds(near, False, k=1, quick=True)[0].checked
    assert engine.seeds(far, False, k=1)[0].call == f"walk(word={list(range(12))})"
