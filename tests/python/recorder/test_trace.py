"""`branchseed trace`: every way to start Python, other tools, and what can go wrong."""

import ast
import json
import signal
import subprocess
import sys

import pytest

LIBRARY = """
    import os

    def check(given):
        if given == os.getenv("TOKEN"):
            return "in"
        return "out"
"""
CHECK = 'given == os.getenv("TOKEN")'


@pytest.fixture
def project(project):
    project.write("app/__init__.py", "")
    project.write("app/library.py", LIBRARY)
    return project


def given(project):
    return sorted(seen.arguments["given"] for seen in project.observations(CHECK))


@pytest.mark.parametrize(
    "arguments",
    [
        ["app/main.py"],
        ["-m", "app.main"],
        ["-c", "import app.main"],
        ["-c", "import runpy; runpy.run_path('app/main.py')"],
        ["-m", "coverage", "run", "app/main.py"],
        ["-m", "cProfile", "-o", "profile", "-m", "app.main"],
        ["-O", "app/main.py"],
    ],
    ids=" ".join,
)
def test_ways_to_start(project, arguments):
    project.write(
        "app/main.py",
        """
        import atexit, sys
        atexit.register(print, "at exit")
        if sys.argv[-1] == "last":
            print(__name__, __file__, __spec__ and __spec__.name, sys.argv, sys.path, __debug__)
        """,
    )
    assert project.same_when_traced(*arguments, "last")[1].endswith("at exit\n")
    assert project.taken()['sys.argv[-1] == "last"'] == "T"


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("sys.exit(3)", 3),
        ("sys.exit('message')", 1),
        ("raise KeyError('lost')", 1),
        ("import broken", 1),
        ("import warned", 0),
        ("print(1 is 1)", 0),
        ("(", 1),
        ("os._exit(4)", 4),
    ],
)
def test_ways_to_end(project, ending, status):
    project.write("app/broken.py", "if x ==: pass")
    project.write(
        "app/warned.py",
        "import warnings\nif warnings is not 1: warnings.warn('old', stacklevel=2)",
    )
    project.write("app/main.py", f"import os, sys, library\nprint(library.check('a'))\n{ending}\n")
    plain, traced = project.plain("-B", "app/main.py"), project.traced("-B", "app/main.py")
    assert plain[0] == status
    if ending == "(":
        assert traced[2].startswith(plain[2])
    else:
        assert traced == plain
        assert given(project) == ["a"]


@pytest.mark.parametrize(
    ("ending", "number"),
    [("raise KeyboardInterrupt", signal.SIGINT), ("os.kill(os.getpid(), 9)", signal.SIGKILL)],
)
def test_a_killed_command_has_the_status_that_a_shell_gives(project, ending, number):
    project.write("app/main.py", f"import os, library\nif library.check('a'): {ending}")
    status, *streams = project.plain("app/main.py")
    assert status == -number
    assert project.traced("app/main.py") == (128 + number, *streams)
    assert given(project) == ["a"]


def test_a_signal_is_passed_on(project):
    code = "import app, sys; print('ready', flush=True); sys.stdin.read()"
    command = project.trace_command("--", sys.executable, "-c", code)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=project.root, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM


def test_each_child_process_writes_its_own_log(project):
    project.write(
        "app/main.py",
        """
        import multiprocessing, os, subprocess, sys
        from library import check

        def work(name):
            if name == "spawn":
                check(name)

        if __name__ == "__main__":
            check("parent")
            if os.fork() == 0:
                check("fork")
                os._exit(0)
            os.wait()
            child = multiprocessing.get_context("spawn").Process(target=work, args=["spawn"])
            child.start()
            child.join()
            code = "import library; library.check('shell')"
            subprocess.run(f'"{sys.executable}" -c "{code}"', shell=True, cwd="app")
            os.chdir("/")
            os.closerange(50, 1000)
            check("after")
        """,
    )
    command = project.trace_command("--context", "all", "--", sys.executable, "app/main.py")
    assert project.run(*command) == (0, "", "")
    assert given(project) == ["after", "fork", "parent", "shell", "spawn"]
    assert {seen.context for seen in project.observations(CHECK)} == {"all"}
    assert project.taken()['name == "spawn"'] == "T"
    assert len(project.logs()) == 4


def test_cached_bytecode_stays_plain(project):
    code = "import app.library as l; l.check('a'); print(l.check.__code__.co_names)"
    traced = project.traced("-c", code)
    [cache] = project.source.glob("__pycache__/library.*.pyc")
    written = cache.read_bytes()
    assert project.traced("-c", code) == traced
    assert project.plain("-c", code)[1] == "('os', 'getenv')\n" != traced[1]
    assert cache.read_bytes() == written
    assert len(project.logs()) == 2


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
def test_pytest_explains_assertions_in_recorded_tests(project, mode):
    project.write(
        "app/test_it.py",
        """
        from app.library import check

        def test_fails():
            for word in ["a"]:
                assert check(word) == "in"
        """,
    )
    arguments = ["-m", "pytest", "-qq", f"--import-mode={mode}", "app"]
    traced = project.traced(*arguments)
    assert "assert 'out' == 'in'" in traced[1]
    assert project.plain(*arguments) == traced
    assert project.traced(*arguments) == traced  # Now with pytest's own cache.
    assert project.taken()['["a"]'] == "T"
    assert given(project) == ["a"]


def test_coverage_reports_the_same_lines_and_branches(project, request):
    program = (request.path.parent / "programs" / "control.py").read_text(encoding="utf-8")
    project.write("app/control.py", program.replace("sys.settrace(", "id("))
    project.write(
        "measure.py",
        """
        import coverage
        measure = coverage.Coverage(branch=True, source=["app"], data_file=None)
        with measure.collect():
            import app.control
        measure.json_report(outfile="report.json")
        """,
    )
    reports = []
    for run in (project.plain, project.traced):
        assert run("measure.py")[0] == 0
        reports.append(json.loads((project.root / "report.json").read_text())["files"])
    assert reports[0] == reports[1]
    assert project.taken()["item == stop"] == "TF"


def test_a_loader_that_compiles_in_its_own_way_keeps_its_code(project):
    project.write(
        "run.py",
        """
        import app, importlib.machinery

        class Shouting(importlib.machinery.SourceFileLoader):
            def source_to_code(self, data, path, *_name):
                return compile(data.replace(b'"out"', b'"OUT"'), path, "exec")

        exec(Shouting("library", "app/library.py").get_code("library"))
        print(check("a"))
        """,
    )
    assert project.same_when_traced("run.py") == (0, "OUT\n", "")


def test_an_import_while_open_is_mocked(project):
    project.write(
        "run.py",
        """
        from unittest import mock

        with mock.patch("builtins.open", mock.mock_open(read_data=b"check = None")) as opened:
            from app.library import check
        print(check("a"), opened.call_count)
        """,
    )
    assert project.same_when_traced("run.py") == (0, "out 0\n", "")
    assert given(project) == ["a"]


def test_the_users_own_sitecustomize_runs(project):
    project.write("site/sitecustomize.py", "import library; print(library.check('early'))")
    code = "import sys; print(sys.modules['sitecustomize'].__file__)"
    path = f"{project.root / 'site'}:{project.source}"
    assert project.same_when_traced("-c", code, PYTHONPATH=path)[1].startswith("out\n")
    assert given(project) == ["early"]


def test_a_module_named_like_one_of_the_recorders_imports(project):
    project.write("app/dis.py", "print('mine' if __name__ else '')")
    project.write("app/main.py", "import dis")
    assert project.same_when_traced("app/main.py") == (0, "mine\n", "")


def test_what_the_recorder_itself_imports_is_recorded(project):
    project.source = ast.__file__
    assert project.traced("-c", "import ast; ast.literal_eval('1')") == (0, "", "")
    assert project.taken()["isinstance(node_or_string, str)"] == "T"


def test_a_source_behind_a_link(project):
    (project.root / "link").symlink_to(project.source)
    project.traced("-c", "import link.library as l; l.check('a')")
    assert given(project) == ["a"]


def test_a_store_that_cannot_be_written_costs_one_warning(project):
    project.store.mkdir()
    project.write("store/logs", "a file in the folder's place")
    code = "from app.library import check; print(check('a'), check('b'))"
    status, output, errors = project.traced("-c", code)
    assert (status, output) == (0, "out out\n")
    [warning] = errors.splitlines()
    assert "cannot write" in warning


def test_it_says_when_nothing_under_the_source_ran(project):
    status, output, errors = project.traced("-c", "print('fine')")
    assert (status, output) == (0, "fine\n")
    assert f"Nothing under {project.source} ran" in errors


def test_it_says_when_no_python_loaded_the_recorder(project):
    status, _, errors = project.traced("-I", "-c", "raise SystemExit(5)")
    assert status == 5
    assert "leave out -E, -I and -S" in errors


def test_it_says_when_the_recorder_cannot_be_loaded(project):
    # A child that finds no package at the program's prefix, and then a broken one.
    project.write("site/branchseed/__init__.py", "raise ImportError('built for another Python')")
    command = ["env", "BRANCHSEED_TRACE_PREFIX=site", sys.executable, "-c", "print('fine')"]
    status, output, errors = project.run(*project.trace_command("--", *command), PYTHONPATH="site")
    assert (status, output) == (0, "fine\n")
    assert f"{sys.executable} cannot load the recorder (built for another Python)" in errors


@pytest.mark.parametrize("command", [[], ["no-such-program"]])
def test_a_wrong_command_is_a_wrong_call(project, command):
    status, output, errors = project.run(*project.trace_command("--", *command))
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
