import pickle
from importlib.machinery import SourceFileLoader

import pytest

from branchseed import UsageError
from branchseed.recorder.watch import Watch

SUBJECT = """
    import os

    def check(n, word):
        if n == 100:
            return
        if word in ("open", "close"):
            return
        if word == os.environ.get("NO_SUCH_VARIABLE", "unset") + str(os.getpid()):
            return

    def count(limit):
        for i in range(limit):
            if i == 5000:
                return
"""


def distances(project, execution):
    texts = {branch.id: branch.text for branch in project.engine().branches()}
    return {(texts[id_], outcome): d for (id_, outcome), d in execution.distances.items()}


def test_each_test_case_has_its_own_distances(project, watched):
    module, execute = watched(SUBJECT)
    assert distances(project, execute(module.check, 93, "opn")).items() >= {
        (("n == 100", True), 7.0),
        (("n == 100", False), 0.0),
        (('word in ("open", "close")', True), 1.0),
    }
    module.check(1, "between test cases")
    assert distances(project, execute(module.check, 100, "")) == {
        ("n == 100", True): 0.0,
        ("n == 100", False): 1.0,
    }


def test_a_long_loop_gives_its_least_distance_and_few_records(project, watched):
    module, execute = watched(SUBJECT)
    execution = execute(module.count, 4998)
    assert distances(project, execution)["i == 5000", True] == 3.0
    assert len(execution.records) < 10_000
    assert distances(project, execute(module.count, 6000))["i == 5000", True] == 0.0


def test_every_comparison_gives_operands(watched):
    module, execute = watched(SUBJECT)
    execution = execute(module.check, 1.5, b"raw")
    assert execution.operands[:5] == [1.5, 100, b"raw", "open", "close"]
    assert pickle.loads(pickle.dumps(execution)) == execution


def test_otherwise_only_dynamic_pools_give_operands(project, watched):
    module, execute = watched(SUBJECT, every_comparison=False)
    execution = execute(module.check, 1, "w")
    assert 100 not in execution.operands
    assert any(str(operand).startswith("unset") for operand in execution.operands)
    assert distances(project, execution)["n == 100", True] == 99.0


def test_records_reach_the_pools_only_through_observe(project, watched):
    module, execute = watched(SUBJECT)
    records = execute(module.check, 1, "w").records
    engine = project.engine()
    assert not any(branch.taken_false for branch in engine.branches())
    engine.observe(records, "check(1, 'w')")
    assert [branch.taken_false for branch in engine.branches()[:3]] == [True] * 3
    assert engine.branches()[2].observed == 2
    assert not project.logs()


@pytest.mark.parametrize(
    "name", ["subject.py", "app/subject.py", "./app/../app/subject.py", "entrance/subject.py"]
)
def test_a_file_is_found_from_the_current_folder_or_the_source(project, load, monkeypatch, name):
    module = load(SUBJECT)
    (project.root / "entrance").symlink_to("app")
    monkeypatch.chdir(project.root)
    watch = Watch(project.engine(), [name])
    monkeypatch.chdir(project.source)
    watch.begin()
    module.check(100, "")
    assert distances(project, watch.end())["n == 100", True] == 0.0
    watch.close()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["subject.py", "absent.py"], "There is no file 'absent.py'"),
        (["beside.py"], "'beside.py' is outside the source"),
        (["app"], "'app' is a folder"),
        ([""], "is a folder"),
        (["notes.txt"], "'notes.txt' is not a .py file"),
        (["made.py"], "'made.py' is left out of the source"),
        ("subject.py", "pass a list"),
    ],
)
def test_a_path_that_names_no_indexed_file_is_an_error(project, monkeypatch, files, words):
    for name in ("app/subject.py", "app/notes.txt", "app/made.py", "beside.py"):
        project.write(name, SUBJECT)
    project.write("app/.gitignore", "made.py")
    monkeypatch.chdir(project.root)
    with pytest.raises(UsageError, match=words):
        Watch(project.engine(), files)


def test_a_file_that_cannot_be_instrumented_is_an_error(project):
    project.write("app/subject.py", "def f(a):\n    if a: return " + "+".join(["a"] * 40_000))
    before = SourceFileLoader.get_code
    with pytest.raises(UsageError, match=r"subject\.py cannot be watched \(RecursionError"):
        Watch(project.engine(), ["subject.py"])
    assert SourceFileLoader.get_code is before


def test_so_is_one_that_the_engine_does_not_read(project):
    project.write("app/subject.py", "x = 1 if id else 2  #" + "-" * 2**24)
    with pytest.raises(UsageError, match="larger than 16 MiB"):
        Watch(project.engine(), ["subject.py"])
    assert "runs unrecorded" in project.traced("app/subject.py")[2]


def test_so_is_one_that_another_tool_rewrites(watched, monkeypatch):
    def rewritten(_loader, data, path, *_name):
        return compile(data + b"\nCHECKED = True", path, "exec")

    monkeypatch.setattr(SourceFileLoader, "source_to_code", rewritten)
    module, execute = watched(SUBJECT)
    assert module.CHECKED
    with pytest.raises(UsageError, match="another tool has rewritten it"):
        execute(module.count, 1)


def test_a_syntax_error_is_left_to_the_import(watched):
    with pytest.raises(SyntaxError):
        watched(SUBJECT + "\n    def broken(:")
