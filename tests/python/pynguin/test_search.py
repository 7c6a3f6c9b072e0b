"""Whole runs of the real Pynguin."""

import hashlib
import re
import subprocess
import sys
from pathlib import Path

import multiprocess
import pytest

PROGRAM = Path(sys.executable).with_name("branchseed")
EVERY_KIND = {
    *("function", "run-time value", "private helper", "generator", "coroutine", "context manager"),
    *("constructor", "class method", "property", "operator", "set-up step"),
}
SMALL = """
    def route(line: str):
        if int(line.partition(":")[2] or "0") * 3 == 21_021:
            return "shipped"
"""
# No global holds the operands, so only the tracer, or the frame, can tell them.
LOCKS = """
    import hashlib

    def _digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    def compare(token: str):
        if token.strip()[2:] == _digest("a"):
            return "compared"

    def begin(token: str):
        wanted = _digest("b")
        if token.startswith(wanted):
            return "begun"
"""
DIGESTS = "ca978112ca1bbdca", "3e23e8160039594a"
WITHOUT_POOLS = "--constant-seeding", "False", "--dynamic-constant-seeding", "False"


@pytest.mark.parametrize(
    "assertions", ["SIMPLE", pytest.param("MUTATION_ANALYSIS", marks=pytest.mark.slow)]
)
def test_every_kind_of_call_is_written_and_passes(project, assertions):
    project.add("depot")
    command = [PROGRAM, "pynguin", *project.arguments(100), "--assertion-generation", assertions]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert project.hits() >= EVERY_KIND
    assert '== "set-up step"' in project.written
    assert "_surcharge" not in project.written
    assert not (project.path / ".branchseed").exists()


def test_every_execution_counts_against_the_budget(project, capfd):
    tests = "".join(f"    if n * 7 == {7 * (n + 50_000)}: return {n}\n" for n in range(30))
    project.add(
        "meter",
        "import threading\n"
        "_thread = threading.local()\n"
        "def _note(text):\n"
        "    with open('calls.txt', 'a') as log: print(text, file=log)\n"
        "_note('import')\n"
        "def pick(n: int):\n"
        "    if threading.current_thread() is threading.main_thread(): _note('outside')\n"
        "    if not vars(_thread): _note('execution')\n"  # Pynguin starts a thread for each.
        "    _thread.used = True\n" + tests,
    )
    assert project.run("-v", "--population", "2", "--post-process", "False", budget=12) == 0
    errors = capfd.readouterr().err
    assert "Executed test cases: 12/12" in errors
    assert "10 of 12 executions were aimed" in errors
    # Pynguin imports the module again once the search is over.
    search = (project.path / "calls.txt").read_text().split("import\n")[1].split()
    assert set(search) == {"execution"}
    assert 10 <= len(search) <= 12


@pytest.mark.parametrize(
    "mode",
    [
        (),
        ("--subprocess", "True", "--subprocess-if-recommended", "False"),
        pytest.param(("--use-master-worker", "False"), marks=pytest.mark.slow),
        pytest.param(("--type-tracing", "1.0"), marks=pytest.mark.slow),
        pytest.param(("--coverage-metrics", "LINE"), marks=pytest.mark.slow),
    ],
    ids=" ".join,
)
def test_pynguins_executions_feed_the_dynamic_pools(project, mode):
    project.add("locks", LOCKS)
    assert project.run(*WITHOUT_POOLS, *mode) == 0
    assert all(digest in project.written for digest in DIGESTS)


def test_a_store_from_trace_is_used(project):
    digest = hashlib.sha256(b"only-when-traced").hexdigest()
    project.add(
        "gate",
        f"""
        import hashlib

        def enter(code: str):
            if hashlib.sha256(code.encode()).hexdigest() == {digest!r}:
                return "open"
        """,
    )
    traced = "import gate; gate.enter('only-when-traced')"
    subprocess.run([PROGRAM, "trace", "--", sys.executable, "-c", traced], check=True)
    assert project.run(budget=30) == 0
    assert "only-when-traced" in project.written


@pytest.mark.parametrize("is_stored", [True, False], ids=["store", "environment"])
def test_no_secret_is_written(project, monkeypatch, is_stored):
    project.add(
        "gate",
        """
        import os

        def enter(code: str):
            if code == os.environ.get("DB_PASS"):
                return "open"
            if code == os.environ.get("STAGE"):
                return "ajar"
        """,
    )
    monkeypatch.setenv("DB_PASS", "made-up-sword-fish")
    monkeypatch.setenv("STAGE", "canary-stage")
    if is_stored:
        traced = [sys.executable, "-c", "import gate; gate.enter('guess')"]
        subprocess.run([PROGRAM, "trace", "--secrets", "none", "--", *traced], check=True)
        monkeypatch.delenv("DB_PASS")
    assert project.run(budget=300) == 0
    assert "canary-stage" in project.written
    assert "sword-fish" not in project.written


@pytest.mark.parametrize(
    "algorithm",
    [
        "MOSA",
        "MIO",
        "WHOLE_SUITE",
        pytest.param("WHOLE_SUITE --use-archive True", marks=pytest.mark.slow),
        pytest.param("RANDOM", marks=pytest.mark.slow),
        pytest.param("RANDOM_TEST_CASE_SEARCH", marks=pytest.mark.slow),
        pytest.param("RANDOM_TEST_SUITE_SEARCH", marks=pytest.mark.slow),
        pytest.param("DYNAMOSA --num-islands 2 --maximum-search-time 300", marks=pytest.mark.slow),
    ],
)
def test_other_algorithms_keep_the_aimed_tests(project, algorithm):
    project.add("small", SMALL)
    assert project.run("--algorithm", *algorithm.split()) == 0
    assert re.search(r":7007\b", project.written)


@pytest.mark.slow
def test_a_spawned_worker_is_seeded_too(project):
    project.add("small", SMALL)
    assert project.run(before=lambda: multiprocess.set_start_method("spawn", force=True)) == 0
    assert re.search(r":7007\b", project.written)


def test_what_pynguin_is_told_to_leave_alone_is_never_called(project):
    project.add(
        "shed",
        """
        def _check(n):
            if n * 3 == 21_021:
                return "checked"

        def purge(n: int):
            open("purged", "w").close()
            return _check(n)

        def sweep(n: int):
            return _check(n + 1)

        def skipped(n: int):
            if n * 3 == 30_003:
                return "skipped"
        """,
    )
    assert project.run("--ignore-methods", "shed.purge", "--no-cover", "skipped") == 0
    assert "7006" in project.written
    assert "10001" not in project.written
    assert not (project.path / "purged").exists()


def test_a_module_s_own_subject_and_a_huge_number_reach_pynguin_as_they_are(project):
    text = """
        def subject():
            pass

        class Lock:
            def __init__(self):
                self._turns = 0

            def turn(self):
                self._turns += 1

            def open(self, key, number: int):
                if self._turns == 1 and key is subject and number == 2**256:
                    return "opened"
    """
    project.add("lock", text)
    assert project.run(budget=60) == 0
    assert re.search(r"= lock_\.subject\b", project.written)
    assert hex(2**256) in project.written


def test_a_crash_behind_a_covered_branch_is_written(project):
    text = """
        def redeem(code: int):
            if code > 7000:
                return 100 // (code - 3 * 7_001)
    """
    project.add("coupons", text)
    assert project.run(*WITHOUT_POOLS, budget=200) == 0
    assert "21003" in project.written
    assert "xfail" in project.written
    project.hits()
