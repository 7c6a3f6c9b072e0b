import pytest


@pytest.fixture
def runner(tmp_path, script):
    (tmp_path / "corpus.toml").write_text(
        'packages = []\nmodules = [{name = "parity", branches = 4}, {name = "bad", branches = 6}]'
    )
    (tmp_path / "bad.py").write_text("raise RuntimeError")
    (tmp_path / "parity.py").write_text(
        "def parity(n: int):\n"
        "    if n > 5:\n"
        "        return 1\n"
        "    if n > 6:\n"
        "        return 2\n"
        "    return 0\n"
    )

    places = ["--corpus", "corpus.toml", "--packages", "."]
    return lambda name, *arguments: script(name, *places, *arguments)


def test_coverage_keeps_crashes_and_resumes(runner, tmp_path, rows):
    output = tmp_path / "results.csv"
    arguments = ["--pools", "none", "--budgets", "40", "--seeds", "1", "--output", output]
    first = runner("measure_coverage.py", *arguments)
    found = rows(output)
    assert [(row["module"], row["covered"], row["total"], row["status"]) for row in found] == [
        ("bad", "0", "6", "crashed"),
        ("parity", "3", "4", "ok"),
    ]
    assert "| **mean** |    37.5 |" in first.stdout
    again = runner("measure_coverage.py", *arguments)
    assert (again.stderr, again.stdout) == ("", first.stdout)


def test_seed_quality_lists_the_goal_that_cannot_be_taken(runner):
    lines = runner("seed_quality.py", "--modules", "parity", "--list").stdout.splitlines()
    findings = [line for line in lines if line.startswith(("MISSED", "WRONG"))]
    assert findings == ["MISSED parity:4:8 parity [n > 6] true"]
    assert lines[-1].startswith("| **all** | 100.0% of ")
    assert "| 75.0% of 4 | 100.0% of 3 | 75.0% of 4 |" in lines[-1]


def test_printed_seeds_are_run_and_a_miss_is_listed(script, write):
    write(
        "projects.toml",
        '[[projects]]\nname = "toy"\nversion = "1"\nsource = "toy"\nsuite = ["check.py"]',
    )
    write("toy-1/check.py", "import toy.sizes\ntoy.sizes.large(1)")
    write("toy-1/toy/__init__.py", "")
    write(
        "toy-1/toy/sizes.py",
        """
        import meddler

        LIMIT = 5

        def large(n: int):
            return 1 if n > 9 else 0

        def limit(n: int):
            return 1 if n == LIMIT else 0

        meddler.meddle()
        """,
    )
    # Nothing that the engine can read shows this change.
    write(
        "toy-1/.needs/meddler.py",
        "import sys\ndef meddle(): sys.modules['toy.sizes'].LIMIT = 1000",
    )
    ran = script("printed_seeds.py", "--corpus", "projects.toml", "--folder", ".", status=1)
    lines = ran.stdout.splitlines()
    assert lines[0] == "WRONG  toy/sizes.py:9:17 [n == LIMIT] true"
    assert lines[-1] == "| **all** | 3 | 3 | 0 | 3 | 1 | 0 |"


def test_extend_is_counted_by_coverage_py_with_and_without_recordings(script, write):
    suite = '["-m", "pytest", "-q", "tests"]'
    write(
        "projects.toml",
        f'[[projects]]\nname = "toy"\nversion = "1"\nsource = "toy"\nsuite = {suite}',
    )
    write("toy-1/toy/__init__.py", "")
    write(
        "toy-1/toy/door.py",
        """
        import hashlib

        def enter(word: str, floor: int):
            if hashlib.sha1(word.encode()).hexdigest().startswith("07566c86"):
                if floor == 13:
                    return "stairs"
                return "lift"
        """,
    )
    write("toy-1/tests/test_it.py", "from toy.door import enter\ndef test_it(): enter('ajar', 1)")
    ran = script(
        "measure_extend.py", "--corpus", "projects.toml", "--folder", ".", "--output", "out.csv"
    )
    with_them, without = ran.stdout.splitlines()
    assert "recordings=yes missed=2 closed=2 tests=2 redundant=0 failing=0" in with_them
    assert "recordings=no missed=2 closed=1 tests=1 redundant=0 failing=0" in without


def test_weak_patterns_are_counted_by_case(script, write):
    write(
        "kept/test_it.py",
        """
        @pytest.mark.parametrize("n", [pytest.param(1, id="a"), pytest.param(2, id="b")])
        def test_f(n):
            assert f(n) is None

        def test_f_2():
            with pytest.raises(TypeError):
                f([])

        def test_f_when_n_is_404():
            with pytest.raises(TypeError, match="no such n"):
                f(404)
        """,
    )
    assert [
        line.split(maxsplit=2)
        for line in script("measure_quality.py", "kept").stdout.splitlines()[1:]
    ] == [
        ["2", "50.0%", "asserts only a type or None"],
        ["1", "25.0%", "expects an accidental exception"],
        ["1", "25.0%", "is named with a counter"],
    ]
