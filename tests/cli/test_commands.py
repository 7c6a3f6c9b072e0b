"""What the commands print, and how they answer a wrong call."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CODE = """\
def f(a, b):
    x = 1
    if a == "yes" or not b:
        return x
    x = 2
    while a > 3:
        pass
"""
NAMES = [
    "index",
    "branches",
    "seeds",
    "show",
    "report",
    "trace",
    "contexts",
    "dump",
    "merge",
    "compact",
    "forget",
    "extend",
    "explore",
    "pynguin",
    "export",
    "serve",
]
COMMANDS = f"{', '.join(NAMES[:-1])} or {NAMES[-1]}"
FORMS = "give FILE:LINE, FILE:LINE:COLUMN or a branch id."


def test_branches_as_json(folder):
    folder.write(
        {"shop/a.py": "class C:\n  def f(é, b):\n    if é or not (b ==  # Why.\n 2): pass"}
    )
    branch = folder.branches()[1]
    assert re.fullmatch("[0-9a-f]{12}", branch.pop("id"))
    assert branch.pop("pool") in {"static", "dynamic", "both", "none"}
    assert branch.pop("reason")
    place = {"file": "shop/a.py", "function": "C.f", "line": 3, "column": 18}
    assert branch == place | {"kind": "if", "text": "b == 2", "observed": 0}


def test_branches_as_text(folder):
    folder.write({"a.py": CODE})
    ids = [f"{branch['id']}  {{:<8}} {branch['pool']:<7}" for branch in folder.branches()]
    assert folder.run("branches").stdout.splitlines() == [
        "a.py: f",
        f'  {ids[0].format("3:8")}  if           a == "yes"',
        f"  {ids[1].format('3:26')}  if           b",
        f"  {ids[2].format('6:11')}  while        a > 3",
    ]


def test_index_as_text(folder):
    folder.write({"a.py": CODE})
    first, second = folder.run("index").stdout.splitlines()
    assert first == "Indexed 1 file (0 unchanged): 1 function, 2 decisions, 3 branches."
    assert re.fullmatch(r"Pools: \d static, \d dynamic, \d both, \d none\.", second)


def test_a_source_without_python_gets_a_warning(folder):
    result = folder.run("branches", "--json")
    assert (result.returncode, json.loads(result.stdout)) == (0, {"branches": []})
    assert result.stderr == (
        f"branchseed: warning: There are no Python files in {folder.path}; "
        "pass your code as --source.\n"
    )


def test_seeds_as_json_and_as_text(folder):
    folder.write({"a.py": CODE})
    call = ["seeds", "a.py:3:8", "-k", "1"]
    [[seed]] = folder.json(*call).values()
    fields = (
        "value kind inputs call imports setup origin checked score why surroundings steps ending"
    )
    assert list(seed) == fields.split()
    assert (seed["value"], seed["inputs"]["a"], seed["checked"]) == ("'yes'", "'yes'", True)
    assert folder.run(*call).stdout.splitlines()[3:] == [
        "1 seed for true:",
        f" 1. {seed['call']}",
        f"    {seed['why']}",
        f"    value 'yes' (full), static, checked, returns, score {seed['score']:.2f}",
    ]


def test_a_constant_is_imported_from_outside_the_source(folder):
    code = "from ..keys import KEY\ndef f(a):\n    if a == KEY: pass"
    files = {"shop/__init__.py": "", "shop/keys.py": "KEY = 'k' * 2", "shop/cart/a.py": code}
    folder.write(files)
    reply = folder.json("seeds", "a.py:3", "--source", "shop/cart/a.py")
    assert reply["seeds"][0]["value"] == "'kk'"


def test_no_seeds_is_an_empty_list_with_a_reason(folder):
    folder.write({"a.py": "def f(a):\n    while True:\n        pass"})
    reply = folder.json("seeds", "a.py:2", "--outcome", "false")
    assert list(reply) == ["seeds", "reason"]
    assert reply["seeds"] == []
    text = folder.run("seeds", "a.py:2", "--outcome", "false").stdout
    assert text.endswith(f"\nNo seeds for false: {reply['reason']}\n")


WRONG_CALLS = {
    "": f"Name a command: {COMMANDS}.",
    "seed": f"There is no command 'seed'; use {COMMANDS}.",
    "--json index": f"Put a command before '--json': {COMMANDS}.",
    "index --fast": "`index` has no option '--fast'; see `branchseed index --help`.",
    "index src": "`index` has no use for 'src'; see `branchseed index --help`.",
    "index seeds": "`index` has no use for 'seeds'; see `branchseed index --help`.",
    "index --source": "--source needs a value; see `branchseed index --help`.",
    "index --source nil": "There is no file or folder 'nil'; give --source the path of your code.",
    "index --store a.py": "'a.py' is not a folder; give --store a folder's path.",
    "branches nil.py": (
        "There is no file 'nil.py'; give its path from the current folder or from @."
    ),
    "branches src": "'src' is a folder; name a file, or pass the folder as --source.",
    "branches a.txt": "'a.txt' is not a .py file; if it is Python, pass it as --source.",
    "branches a.py --source src": (
        "'a.py' is outside the source @/src; pass it or its folder as --source."
    ),
    "seeds": f"Name a branch: {FORMS}",
    "seeds a.py": f"'a.py' names no branch; {FORMS}",
    "seeds a.py:x": f"'a.py:x' names no branch; {FORMS}",
    "seeds a.py:99999999999": f"'a.py:99999999999' names no branch; {FORMS}",
    "seeds :3": f"':3' names no branch; {FORMS}",
    "seeds a.py:3:0": "'a.py:3:0' has a 0; count lines and columns from 1.",
    "seeds a.py:1": "a.py:1 has no decision; try the nearest, on line 3.",
    "seeds a.py:4": "a.py:4 has no decision; try the nearest, on line 3 or 6.",
    "seeds a.py:4:9": "a.py:4 has no decision; try the nearest, on line 3 or 6.",
    "seeds a.py:900": "a.py:900 has no decision; try the nearest, on line 6.",
    "seeds a.py:3:5": "a.py:3 has no branch at column 5; try column 8 or 26.",
    "seeds src/b.py:1": "src/b.py has no decisions; try another file.",
    "seeds 0123456789ab": (
        "No branch has the id 0123456789ab; "
        "an edit to a condition changes its id, so list the branches again."
    ),
    "seeds a.py:3 -k 0": "-k cannot be '0'; give a number of seeds, such as 3.",
    "seeds a.py:3 -k -2": "-k cannot be '-2'; give a number of seeds, such as 3.",
    "seeds a.py:3 --outcome yes": "--outcome cannot be 'yes'; use true or false.",
    "seeds a.py:3 --pool none": "--pool cannot be 'none'; use branch or global.",
    "trace --context x --": "Name a command to run, as in `branchseed trace -- python -m pytest`.",
    "trace --fast -- true": "`trace` has no option '--fast'; see `branchseed trace --help`.",
}


@pytest.mark.parametrize("call", WRONG_CALLS)
def test_a_wrong_call_gets_one_sentence(folder, call):
    folder.write({"a.py": CODE, "a.txt": "", "src/b.py": ""})
    assert folder.refusal(*call.split()) == WRONG_CALLS[call].replace("@", str(folder.path))


def test_a_syntax_error_is_named_beside_the_answer_or_in_its_place(folder):
    folder.write({"a.py": CODE + "y = = 1\n"})
    for options in ([], ["--json"]):
        warning = folder.run("seeds", "a.py:3", *options).stderr
        assert warning.startswith("branchseed: warning: a.py:8: ")
    refusal = folder.refusal("seeds", "a.py:8")
    assert refusal.startswith("a.py:8 has no decision that could be read, so mend line 8: ")


def test_version_and_help(folder):
    assert re.fullmatch(r"branchseed \d+\.\d+\.\d+\n", folder.run("--version").stdout)
    listed = re.findall(r"^  ([a-z]+) ", folder.run("--help").stdout, re.MULTILINE)
    assert listed == NAMES
    for command in listed:
        result = folder.run(command, "--help")
        assert (result.returncode, result.stderr) == (0, "")
        assert f"branchseed {command}" in result.stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_result_that_cannot_be_written_is_a_failure(folder):
    folder.write({"a.py": CODE})
    with open("/dev/full", "w") as full:
        result = folder.run("branches", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1
    assert result.stderr == "branchseed: Cannot write the result: No space left on device\n"


def test_odd_names_and_text_break_neither_json_nor_the_terminal(folder):
    name = os.fsdecode(b"a\xff\x1b[2J\n.py")
    folder.write({name: "def f(a):\n    if a == '\x1b[31m\u202e\x9b é': pass\n"})
    [branch] = folder.branches()
    assert branch["file"] == "a\ufffd\x1b[2J\n.py"
    assert branch["text"] == "a == '\x1b[31m\u202e\x9b é'"
    header, row = folder.run("branches").stdout.splitlines()
    assert header == r"a\xff\x1b[2J\x0a.py: f"
    assert row.endswith(r"a == '\x1b[31m\u202e\x9b é'")
    assert folder.run("seeds", f"{name}:2").stdout.replace("\n", "").isprintable()
    assert folder.refusal("seeds", f"{name}:1").startswith(r"a\xff\x1b[2J\x0a.py:1 has no")


@pytest.mark.parametrize("separator", [["--"], []])
def test_trace_passes_its_command_on_untouched(folder, separator):
    folder.write({"a.py": "import sys\nprint(sys.argv[1:])\nsys.exit(3)"})
    words = ["--help", "--source", "--", "", "index"]
    result = folder.run("trace", "--context", "c", *separator, sys.executable, "a.py", *words)
    assert (result.returncode, result.stdout) == (3, f"{words}\n")


def test_recorded_operands_are_counted_and_a_damaged_log_is_a_warning(folder):
    code = "import os\ndef f(a):\n    if a == os.getcwd(): pass\nf('x'), f('y'), f('x')"
    folder.write({"a.py": code})
    folder.run("trace", "--", sys.executable, "a.py")
    [log] = (folder.path / ".branchseed/logs").glob("*.log")
    log.write_bytes(b"no record" + log.read_bytes())
    result = folder.run("branches", "--json")
    assert json.loads(result.stdout)["branches"][0]["observed"] == 3  # The folder is one.
    assert result.stderr.startswith(f"branchseed: warning: {log} is damaged")


def test_explore_is_not_misled_by_modules_in_the_current_folder(folder):
    folder.write({f"{name}.py": "raise SystemExit(9)" for name in ["token", "runpy", "argparse"]})
    assert folder.run("explore", "--help").returncode == 0


class TestExploreFindsItsPython:
    """Each lays out an installation whose Pythons only say how they were called."""

    def install(self, folder, prefix, *pythons):
        (folder.path / prefix / "bin").mkdir(parents=True)
        shutil.copy(folder.program, folder.path / prefix / "bin")
        for python in pythons:
            folder.write({python: f'#!/bin/sh\nshift 2\necho {python} "$@"\nexit 7\n'})
            (folder.path / python).chmod(0o755)

    def explore(self, folder, program, path=""):
        path = os.pathsep.join(str(folder.path / name) for name in path.split())
        command = [folder.path / program, "explore", "m", "-o", "--help"]
        return subprocess.run(command, env={"PATH": path}, capture_output=True, text=True)

    def test_beside_the_program_even_through_a_link(self, folder):
        self.install(folder, "venv", "venv/bin/python", "other/python", "other/python3")
        (folder.path / "other/branchseed").symlink_to("../venv/bin/branchseed")
        result = self.explore(folder, "other/branchseed", "other")
        assert result.stdout == "venv/bin/python branchseed.explore m -o --help\n"
        assert result.returncode == 7

    def test_by_its_version_after_a_user_install(self, folder):
        others = ["local/bin/python3", "venv/bin/python3.99", "system/python3.98"]
        self.install(folder, "local", "system/python3.99", *others)
        package = "local/lib/python3.99/site-packages/branchseed/__init__.py"
        folder.write({package: "", "venv/pyvenv.cfg": ""})
        result = self.explore(folder, "local/bin/branchseed", "venv/bin system")
        assert result.stdout.startswith("system/python3.99 ")

    def test_or_says_what_to_do(self, folder):
        self.install(folder, "alone")
        result = self.explore(folder, "alone/bin/branchseed")
        assert result.returncode == 1
        assert result.stderr == (
            "branchseed: Cannot find the Python that branchseed was installed with; "
            "run the command as `python -m branchseed ...` with that Python.\n"
        )

    def test_with_nothing_on_path(self, folder):
        result = self.explore(folder, Path(sys.executable).with_name("branchseed"))
        assert "branchseed explore" in result.stdout + result.stderr
