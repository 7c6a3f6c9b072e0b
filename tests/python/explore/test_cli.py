import ast
import functools
import json
import os
import stat
import subprocess
from pathlib import Path

import pytest

from branchseed.explore import cli, session
from branchseed.explore.cli import main
from branchseed.explore.sandbox.protocol import Means, Setup

SIGNS = """
    def sign(number: int):
        if number < 0:
            return -1
        if number < -5:
            return 0
        return 1
"""


def test_the_program_writes_a_file_and_names_what_it_missed(program, project):
    project("maths/__init__", "")
    project("maths/signs", SIGNS)
    command = [program, "explore", "maths.signs", "-o", "test_signs.py", "--budget", "40"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.stdout == (
        "Missed:\n"
        "  signs.py:5:8  true   number < -5  (not taken)\n"
        "Wrote 3 tests to test_signs.py: 3 of 4 goals (75.0%) in 40 executions.\n"
    )
    assert "20/40 executions, 3/4 goals\n" in ran.stderr
    assert "from maths.signs import sign\n" in Path("test_signs.py").read_text()
    assert sorted(os.listdir()) == ["maths", "test_signs.py"]


def test_json(project, capsys):
    project("signs", SIGNS)
    assert main(["signs", "-o", "out.py", "--pool", "none", "--budget", "40", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["covered"], report["goals"], report["executions"]) == (3, 4, 40)
    assert [(goal["line"], goal["outcome"]) for goal in report["missed"]] == [(5, True)]
    executions, covered = zip(*report["history"], strict=True)
    assert (executions[0], covered[0], covered[-1]) == (0, 0, 3)
    assert list(executions) == sorted(set(executions))


def test_the_clock_ends_a_search_that_the_budget_would_not(project, capsys):
    project("signs", SIGNS)
    limits = ["--budget", "1000000000", "--seconds", "0.01"]  # The import alone takes longer.
    assert main(["signs", "-o", "out.py", "--json", *limits]) == 0
    report = json.loads(capsys.readouterr().out)
    assert 0 < report["executions"] < 1000
    assert report["tests"] > 0


def test_a_file_without_tests_is_not_written(project, capsys):
    project("caller", "import os\ndef call():\n    os._exit(3)")
    assert main(["caller", "-o", "out.py"]) == 1
    assert capsys.readouterr().out == (
        "Left out 1 test case that crashed.\n"
        "Wrote nothing: 2 executions gave no test that could be kept.\n"
    )
    assert not os.path.exists("out.py")


def test_what_the_file_needs_is_named(project, capsys):
    text = "import os, time\nKEY = os.environ['API_KEY']\ndef late():\n    return time.time() > 9"
    project("timed", text)
    assert main(["timed", "-o", "out.py"]) == 0
    output = capsys.readouterr().out
    assert "`pip install time-machine`" in output
    assert "stand-ins for API_KEY" in output
    assert "need time-machine" in ast.get_docstring(ast.parse(Path("out.py").read_text()))


def test_weaker_protection_is_named_once(project, capsys, monkeypatch):
    project("signs", SIGNS)
    monkeypatch.setattr(session, "Setup", functools.partial(Setup, means=Means.HOOKS))
    assert main(["signs", "-o", "out.py", "--budget", "10", "--json"]) == 0
    output, errors = capsys.readouterr()
    assert errors.count("Only Python's audit hooks") == 1
    assert json.loads(output)["confinement"] == "hooks"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("absent -o old.py", 1, "Cannot import absent: there is no such module"),
        ("signs.absent -o old.py", 1, "Cannot import signs.absent: there is no such module"),
        ("broken -o old.py", 1, "Cannot import broken: it raised SyntaxError"),
        ("random -o old.py", 1, "Python's own random hides it"),
        ("sys -o old.py", 1, "it has no Python source"),
        ("empty -o old.py", 1, "empty defines nothing to call"),
        ("signs -o old.py --source empty.py", 1, "Cannot import signs: "),
        ("absent/signs.py -o old.py", 2, "absent/signs.py is no module, package, file or folder"),
        ("signs empty -o old.py", 2, "The targets hold 2 modules; give -o a folder"),
        ("signs:absent -o old.py", 2, "signs has no function or class absent"),
        ("signs -o signs.py", 2, "'signs.py' is the module under test"),
        ("empty -o ./empty.py", 2, "'./empty.py' is the module under test"),
        ("signs -o nowhere/new.py", 2, "There is no folder "),
        ("signs -o .", 2, "'.' is a folder"),
        ("signs", 2, "required: -o/--output"),
        ("signs -o old.py --budget 0", 2, "'0' is not a whole number from 1"),
        ("signs -o old.py --timeout nan", 2, "'nan' is not a number from"),
        ("signs -o old.py --seconds 0", 2, "'0' is not a number from"),
        ("signs -o old.py --pool best", 2, "invalid choice: 'best'"),
        ("signs -o old.py --store nowhere", 2, "There is no store at nowhere"),
    ],
)
def test_a_mistake_gets_one_sentence_and_loses_nothing(project, capsys, arguments, status, words):
    files = {"signs": SIGNS, "broken": "def f(:", "empty": "LIMIT = 3", "old": "# mine"}
    files["random"] = SIGNS
    before = {path: path.read_text() for path in map(project, files, files.values())}
    assert main([*arguments.split(), "--force"]) == status
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert words in errors
    assert {path: path.read_text() for path in Path.cwd().iterdir()} == before


WRITE = ["signs", "-o", "test_signs.py", "--budget", "20"]


def test_its_own_file_is_replaced_in_any_checkout_until_it_is_edited(project, capsys):
    project("signs", SIGNS)
    file = Path("test_signs.py")
    assert main(WRITE) == 0
    written = file.read_bytes()
    assert file.stat().st_mode == Path("signs.py").stat().st_mode
    file.write_bytes(written.replace(b"\n", b"\r\n"))
    file.chmod(0o750)
    assert main(WRITE) == 0
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (written, 0o750)
    for edited, words in [
        (written + b"def test_mine(): pass\n", "has been edited"),
        (b"import os\n" + written, "has been edited"),
        (written.replace(b"==", b"!=", 1), "has been edited"),
        (written.partition(b"\n")[2], "no sign that `branchseed explore` wrote it"),
    ]:
        capsys.readouterr()
        file.write_bytes(edited)
        assert (main(WRITE), file.read_bytes()) == (2, edited)
        [refusal] = capsys.readouterr().err.splitlines()  # No search has begun.
        assert words in refusal
    assert (main([*WRITE, "--force"]), file.read_bytes()) == (0, written)


def test_a_file_that_is_made_during_the_search_stays(project, monkeypatch):
    project("signs", SIGNS)
    monkeypatch.setattr(cli._Meter, "show", lambda *_: Path("test_signs.py").write_text("# mine"))
    assert main(WRITE) == 2
    assert Path("test_signs.py").read_text() == "# mine"
    assert sorted(os.listdir()) == ["signs.py", "test_signs.py"]


def test_standard_output_gets_the_tests_alone(program, project):
    project("signs", SIGNS)
    command = [program, "explore", "signs", "-o", "/dev/stdout", "--budget", "20"]
    ran = subprocess.run(command, capture_output=True, text=True)
    tests = {}
    exec(ran.stdout.replace("from signs import sign", ""), tests)
    assert [name for name in tests if name.startswith("test_sign")]
    assert "Wrote " in ran.stderr


@pytest.mark.parametrize("target", ["maths.signs:size", "maths/signs.py:9-10"])
def test_a_target_can_be_part_of_a_module(project, capsys, target):
    project("maths/__init__", "")
    project("maths/signs", SIGNS + "\n    def size(n: int):\n        return 'L' if n > 9 else 'S'")
    assert main([target, "-o", "out.py", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["module"], report["covered"], report["goals"]) == ("maths.signs", 2, 2)
    assert "sign(" not in Path("out.py").read_text()


def test_a_package_gets_a_file_for_each_module_that_imports(program, project):
    for name, text in {"__init__": "", "signs": SIGNS, "again": SIGNS, "bad": "1 / 0"}.items():
        project(f"maths/{name}", text)
    command = [program, "explore", "maths", "-o", "written", "--budget", "20", "--json"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert [each["module"] for each in json.loads(ran.stdout)] == ["maths.again", "maths.signs"]
    assert "ZeroDivisionError: division by zero at maths/bad.py:1" in ran.stderr
    assert sorted(os.listdir("written")) == [
        f"test_maths_{each}_explored.py" for each in ("again", "signs")
    ]


def test_without_a_budget_the_search_ends_once_it_gains_nothing(project, capsys):
    project("stuck", "def f(n: int):\n    if n * n < 0:\n        return 1\n    return 0\n")
    executions = []
    for budget in ([], ["--budget", "900"]):
        assert main(["stuck", "-o", "test_stuck.py", "--json", *budget]) == 0
        executions.append(json.loads(capsys.readouterr().out)["executions"])
    assert executions[0] < 500 < executions[1]
