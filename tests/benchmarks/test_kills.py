"""Mutants, the kill matrix, its guard, and the suite-size study."""

import itertools
import random
import socket

import pytest

SHOP = """
    import functools

    LIMIT = 2 + 3


    def count(n):
        i = 0
        while i < n:
            i = i + 1
        return i


    def wrapped(function):
        def call(n):
            return function(n) or "nothing"
        return call


    @wrapped
    @functools.cache
    def half(n):
        return (
            n
            // 2
        )


    def late(n):
        import late_part
        return late_part.is_big(n)
"""
LATE_PART = """
    def is_big(n):
        return n > 100
"""
TESTS = """
    import pytest
    import shop

    def test_count(): assert shop.count(3) == 3
    def test_count_nothing(): assert shop.count(0) == 0
    def test_half(): assert shop.half(9) == 4
    def test_half_from_the_cache(): assert shop.half(9) == 4
    def test_late(): assert shop.late(500) and not shop.late(5) and not shop.late(100)
    def test_wrong(): assert shop.count(1) == 7
    @pytest.mark.skip
    def test_skipped(): pass
    def test_crash(): __import__("os")._exit(3)
"""


@pytest.fixture
def matrix(part, tmp_path):
    """Starts one on the test's folder."""
    server, matrices = part("kills.server"), part("kills.matrix")
    started = []

    def start():
        project = server.Project(
            tmp_path, (tmp_path,), ("-p", "no:cacheprovider"), environment=QUIET
        )
        started.append(server.Server(project, workers=2))
        return matrices.Matrix(started[-1], matrices.Journal(None, project, started[-1].tests))

    yield start
    for each in started:
        each.__exit__()


QUIET = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def left_out(matrix):
    return {test.name.partition("::test_")[2]: test.left_out for test in matrix.tests}


def test_each_place_gets_one_mutant_that_changes_only_that_place(part, write):
    text = "def f(a, *b):  # é\n    if not a and a is None:\n        return f(*b) * -a <= 'é' % a\n"
    mutants = list(
        part("kills.mutants").draw([write("m.py", text)], lambda *_: True, random.Random(1))
    )
    assert sorted((m.line, m.column, m.kind) for m in mutants) == [
        (2, 8, "logical"),
        (2, 14, "logical"),
        (2, 20, "relational"),
        (3, 22, "arithmetic"),
        (3, 27, "relational"),
        (3, 34, "arithmetic"),
    ]
    by_place = {(m.line, m.column): m.source for m in mutants}
    assert by_place[2, 14] == text.replace(" and ", " or ")
    assert by_place[2, 20] == text.replace(" is ", " is not ")
    assert by_place[3, 34] in [text.replace("%", sign) for sign in ("+", "-", "*", "/", "//")]


def test_only_sound_tests_that_reach_a_mutant_run_against_it(part, write, matrix, tmp_path):
    shop, late = write("shop.py", SHOP), write("late_part.py", LATE_PART)
    write("test_shop.py", TESTS)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*")}
    found = matrix()

    def outcomes(file, old, new):
        text = file.read_text()
        line = text[: text.index(old)].count("\n") + 1
        mutant = part("kills.mutants").Mutant(file, line, 1, "", new, text.replace(old, new))
        names = list(left_out(found))
        return {names[test]: outcome for test, outcome in found.column(mutant).items()}

    reasons = {name: reason for name, reason in left_out(found).items() if reason}
    assert reasons == {"wrong": "fails", "skipped": "is skipped", "crash": "crashes"}
    assert outcomes(shop, "i < n", "i > n") == {"count": "failed", "count_nothing": "passed"}
    assert outcomes(shop, "i + 1", "i * 1") == {"count": "looped"}
    both = {"half": "failed", "half_from_the_cache": "failed"}
    assert outcomes(shop, "// 2", "% 2") == both
    assert outcomes(shop, ' or "', ' and "') == both  # In a closure that exists already.
    assert outcomes(late, "n > 100", "n >= 100") == {"late": "failed"}
    assert (found.can_mutate(shop, 3), found.can_mutate(shop, 8)) == (False, True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_tests_keep_to_their_own_servers_and_folders(write, matrix, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        write(
            "test_reach.py",
            f"""
            import contextlib, socket, subprocess, sys

            def test_own_server(tmp_path):
                (tmp_path / "note").write_text("fine")
                with socket.create_server(("127.0.0.1", 0)) as server:
                    socket.create_connection(("localhost", server.getsockname()[1])).close()

            def test_another_server():
                with contextlib.suppress(OSError):
                    socket.create_connection({stranger.getsockname()!r})

            def test_look_up():
                sys.audit("socket.getaddrinfo", "name.invalid", 80, 0, 0, 0)  # Only the event.

            def test_program(): subprocess.run([sys.executable, "-c", ""])
            def test_writing(): open(__file__, "a")
            def test_removing(): __import__("os").remove(__file__)
            """,
        )
        assert left_out(matrix()) == {
            "own_server": "",
            "another_server": "needs the network",
            "look_up": "needs the network",
            "program": "starts or signals a process",
            "writing": "writes outside its temporary folder",
            "removing": "writes outside its temporary folder",
        }
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()
    assert (tmp_path / "test_reach.py").exists()


def test_a_name_is_refused_before_the_socket_could_resolve_it(part, tmp_path):
    called = []
    connect = part("fork_server.guard").Guard(tmp_path).aimed(lambda *given: called.append(given))
    with pytest.raises(PermissionError, match="needs the network"):
        connect(None, ("name.invalid", 80))
    assert not called


def test_a_job_that_only_waits_is_ended(part, script, write):
    runner = write(
        "wait.py",
        f"""
        import sys, threading
        sys.path.append({part("fork_server").__path__[0] + "/.."!r})
        from fork_server import forks
        job = forks.Job(0, threading.Event().wait, 9, 0.1)
        print([answer["outcome"] for _, answer in forks.run([job], 1, ".")])
        """,
    )
    assert script(runner).stdout == "['stalled']\n"


def test_the_study_resumes_and_agrees_with_its_matrix(write, script, rows):
    write("project/shop.py", SHOP)
    write("project/late_part.py", LATE_PART)
    write("project/test_shop.py", TESTS)
    write("project/test_broken.py", "import absent")
    write("project/pytest.ini", "[pytest]\naddopts = -p xdist -p pytest_cov -n 2 --cov shop")
    call = ["project", "--source", ".", "-o", "suites.csv", "--matrix", "matrix.csv"]
    call += ["--journals", "journals", "--", "--disable-plugin-autoload", "-k", "not crash"]
    first = script("suite_size.py", *call)
    assert "left out test_broken.py" in first.stderr
    assert "| Size | Coverage | Size, coverage fixed | Coverage, size fixed |" in first.stdout
    suites = rows("suites.csv")
    usable = [list(row.values())[2:] for row in rows("matrix.csv") if not row["left_out"]]
    possible = {
        (size, sum(bool(set(cells) - {"", "p"}) for cells in zip(*suite, strict=True)))
        for size in range(1, 6)
        for suite in itertools.combinations(usable, size)
    }
    assert (len(suites), len(usable), suites[0]["mutants"]) == (50, 5, "6")
    assert {(int(row["size"]), int(row["killed"])) for row in suites} <= possible
    assert {row["coverage"] for row in suites if row["size"] == "5"} == {"100.00"}
    again = script("suite_size.py", *call)
    assert ("traced" in first.stderr, "traced" in again.stderr) == (True, False)
    assert rows("suites.csv") == suites


def test_expected_kills_are_the_mean_over_all_subsets(part):
    killers = [{0}, {0, 1, 2}, set(), {3, 4}]
    subsets = list(itertools.combinations(range(5), 2))
    mean = sum(not each.isdisjoint(subset) for each in killers for subset in subsets) / len(subsets)
    assert part("measure_mutation").expected_kills(map(len, killers), 5, 2) == pytest.approx(mean)
