"""What a line, a column and an id select, and the goals that follow from what is covered."""

import threading

import pytest

import branchseed

CODE = """\
def f(é, b, items):
    if (
        é == "ü"
        and not b
    ):
        return [x for x in items if x] if b or é else None
    if not items:
        return 0
    match b:
        case [1, 2] if é:
            pass
        case _:
            pass
    for item in items or b:
        try:
            item()
        except:
            pass
"""


def selected(folder, target):
    result = folder.run("seeds", target)
    assert result.returncode == 0, result.stderr
    rows = result.stdout.split("\n\n")[0].splitlines()[1:]
    return [row.split(maxsplit=4)[4] for row in rows]


@pytest.mark.parametrize(
    ("place", "texts"),
    [
        ("2", ['é == "ü"', "b"]),
        ("4", ['é == "ü"', "b"]),
        ("5", ['é == "ü"', "b"]),
        ("3:9", ['é == "ü"']),
        ("3:16", ['é == "ü"']),
        ("4:17", ["b"]),
        ("6", ["b", "é"]),
        ("6:37", ["x"]),
        ("6:48", ["é"]),
        ("10", ["[1, 2]", "é"]),
        ("10:14", ["[1, 2]"]),
        ("14", ["items or b"]),
        ("14:17", ["items"]),
        ("17:9", ["except"]),
    ],
)
def test_a_line_is_the_outermost_decision_and_a_column_one_branch(folder, place, texts):
    folder.write({"a.py": CODE})
    assert selected(folder, f"a.py:{place}") == texts


def test_an_id_is_found_without_an_index(folder):
    folder.write({"a.py": CODE, "deep/b.py": "if found: pass"})
    [branch] = folder.branches("deep/b.py", "--store", "")
    assert selected(folder, branch["id"]) == ["found"]


@pytest.fixture
def engine(folder):
    folder.write({"a.py": CODE})
    return branchseed.Engine(folder.path, store=None)


def goals(engine):
    return [f"{goal.line}:{goal.column}{'FT'[goal.outcome]}" for goal in engine.goals()]


def test_goals_open_as_their_controls_are_covered(engine):
    assert goals(engine) == ["3:9T", "3:9F"]
    engine.covered("a.py:3:9", True)
    assert goals(engine) == ["3:9F", "4:17T", "4:17F"]
    engine.covered("a.py:3:9", False)
    engine.covered("a.py:7", False)  # The decision is false, so `items` is true.
    assert goals(engine)[:5] == ["4:17T", "4:17F", "7:12F", "10:14T", "10:14F"]


def test_an_impossible_outcome_is_no_goal(engine):
    engine.covered("a.py:10:14", False)
    assert [goal for goal in goals(engine) if goal.startswith("12:")] == ["12:14T"]


def test_a_covered_goal_must_be_one_branch(engine):
    with pytest.raises(branchseed.UsageError) as error:
        engine.covered("a.py:2")
    assert str(error.value) == "a.py:2 has 2 branches; name one by its column or its id."


def test_a_long_lived_engine_notices_edits(engine, folder):
    old = engine.branches()[0]
    engine.seeds(old)
    folder.write({"a.py": CODE.replace("==", "!=")})
    engine.refresh()
    with pytest.raises(branchseed.UsageError, match="No branch has the id"):
        engine.seeds(old)
    engine.covered("a.py:3:9")
    assert [(b.text, b.taken_true) for b in engine.branches()[:1]] == [('é != "ü"', True)]
    (folder.path / "a.py").rename(folder.path / "b.py")
    assert {branch.file for branch in engine.branches()} == {"b.py"}


def test_threads_with_small_stacks_take_turns(engine, folder):
    folder.write({"a.py": "def f(a):\n    if " + "-(" * 90 + "a" + ")" * 90 + " == 1: pass"})
    answers = []
    threads = [
        threading.Thread(target=lambda: answers.append(engine.seeds("a.py:2"))) for _ in range(4)
    ]
    usual = threading.stack_size(128 << 10)
    try:
        for thread in threads:
            thread.start()
    finally:
        threading.stack_size(usual)
    for thread in threads:
        thread.join()
    assert answers == [engine.seeds("a.py:2")] * 4


def test_probes_have_the_positions_of_ast_and_only_the_source_has_any(engine, folder):
    folder.write({"build/a.py": CODE, "notes.txt": CODE})
    probes = engine._native.probes(str(folder.path / "a.py"))
    assert [probe[0] for probe in probes] == [branch.id for branch in engine.branches()]
    assert probes[0][1:6] == ("condition", 3, 8, 3, 18)
    assert {probe[1] for probe in probes} == {"condition", "pattern", "for", "except"}
    for other in [folder.path / "build/a.py", folder.path / "notes.txt", __file__, "<string>"]:
        assert engine._native.probes(str(other)) is None
