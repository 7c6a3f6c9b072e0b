"""Seeds for code that reads from outside. Each is run in Python, which must take the goal."""

import contextlib
import dataclasses
import datetime
import importlib
import itertools
import json
import os
import random
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from branchseed import Engine, Surrounding
from branchseed.generation.supply import Supply
from branchseed.recorder.watch import Watch

WORLDS = Path(__file__).parent / "worlds"
MODULES = [path for path in sorted(WORLDS.glob("*.py")) if "def " in path.read_text()]
NEEDS = {"commands": ["click"], "formats": ["tomllib", "yaml"], "services": ["requests"]}
SECRET = "hunter2-of-this-machine"


def unload():
    for name in [name for name in sys.modules if name.partition(".")[0] == "worlds"]:
        del sys.modules[name]


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """One that would turn a seed away that leaves anything to it. Gives the forbidden attempts."""
    attempts = []
    monkeypatch.syspath_prepend(WORLDS.parent)
    for name in ("STAGE", "DRY_RUN", "URL", "LEVEL", "TOKEN", "QUIET", "PROXY"):
        monkeypatch.setenv("DEPOT_" + name, SECRET)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").mkdir()
    (tmp_path / "depot").mkdir()

    def refuse(*arguments, **_named):
        attempts.append(arguments)
        raise RuntimeError("a seed must not do this")

    monkeypatch.setattr(subprocess.Popen, "_execute_child", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield attempts
    unload()


def state():
    shared = (sys.argv, sys.stdin, sys.platform, time.time, datetime.date, random.random)
    return dict(os.environ), os.getcwd(), sorted(Path().rglob("*")), shared, subprocess.run


def run(watch, path, lines):
    """The goals that the lines take, and what they raise."""
    unload()
    names, raised = dict(vars(importlib.import_module(f"worlds.{path.stem}"))), None
    before = state()
    watch.begin()
    try:
        exec("\n".join(lines), names)
    except (Exception, SystemExit) as error:
        raised = error
    distances = watch.end().distances
    assert state() == before, lines
    return {goal for goal, distance in distances.items() if distance == 0}, raised


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_every_outcome_has_a_checked_seed_that_takes_it(machine, path):
    for needed in NEEDS.get(path.stem, ()):
        pytest.importorskip(needed)
    engine = Engine(WORLDS, store=None)
    failures = []
    with contextlib.closing(Watch(engine, [path])) as watch:
        for branch in engine.branches(path):
            assert branch.pool != "none", branch
            for outcome in (True, False):
                seeds = engine.seeds(branch, outcome, k=3)
                if not (seeds and seeds[0].checked):
                    failures.append((branch.line, outcome, seeds[:1] or seeds.reason))
                for seed in [seed for seed in seeds if seed.checked]:
                    call = (
                        seed.call
                        if seed.surroundings or "result" not in seed.why
                        else f"[*{seed.call}]"
                    )
                    taken, raised = run(watch, path, [*seed.imports, *seed.setup, call])
                    ends_so = seed.ending == "unknown" or (seed.ending == "returns") == (not raised)
                    if (branch.id, outcome) not in taken or not ends_so:
                        failures.append((branch.line, outcome, raised, seed))
                    assert SECRET not in repr(seed)
    assert failures == []
    assert machine == []


def engine_for(tmp_path, source):
    (tmp_path / "depot.py").write_text(textwrap.dedent(source))
    return Engine(tmp_path / "depot.py", store=None)


def first_seed(tmp_path, source, outcome=True):
    engine = engine_for(tmp_path, source)
    seeds = engine.seeds(engine.branches()[-1], outcome, k=1)
    assert seeds, seeds.reason
    return seeds[0]


def asking(imports, condition):
    return f"{imports}\ndef check():\n    return 'found' if {condition} else ''\n"


ENTRIES = [
    ("import os", "os.getenv('A') == 'x'", [("variable", "A", "x")]),
    ("import os", "'A' not in os.environ", [("variable", "A", None)]),
    ("import os", "os.path.isdir('d')", [("folder", "d", None)]),
    ("", "open('d/f').read() == 'x'", [("folder", "d", None), ("file", "d/f", "x")]),
    ("import os", "os.path.exists('f') is False", [("file", "f", None)]),
    ("", "input() == 'y'", [("input", "", "y\n")]),
    ("import sys", "sys.argv[1:] == ['a b']", [("arguments", "", ["a b"])]),
    ("import time", "time.time() == 1e9", [("moment", "", 1_000_000_000)]),
    ("import sys", "sys.platform == 'aix'", [("setting", "sys.platform", "'aix'")]),
    ("LIMIT = 1", "LIMIT == 7", [("setting", "depot.LIMIT", "7")]),
    ("import os", "os.getuid() == 0", [("reply", "os.getuid", "0")]),
    ("from os import system", "system('x') == 4", [("reply", "depot.system", "4")]),
    (
        "import os",
        "(os.system('a'), os.system('b')) == (0, 1)",
        [("reply", "os.system", "0"), ("reply", "os.system", "1")],
    ),
]


@pytest.mark.parametrize(("imports", "condition", "entries"), ENTRIES)
def test_the_arrangement_as_data(tmp_path, imports, condition, entries):
    seed = first_seed(tmp_path, asking(imports, condition))
    assert seed.surroundings == [Surrounding(*entry) for entry in entries]
    assert (seed.steps, seed.checked, seed.ending) == (["check()"], True, "returns")


def test_a_failure_is_an_exception_that_its_imports_can_make(tmp_path):
    source = """
        import subprocess
        def check():
            try:
                subprocess.check_call(["depot"])
            except subprocess.CalledProcessError:
                return "found"
        """
    seed = first_seed(tmp_path, source)
    ((kind, name, text),) = map(dataclasses.astuple, seed.surroundings)
    names = {}
    exec("\n".join(seed.imports), names)
    assert (kind, name) == ("failure", "subprocess.check_call")
    assert isinstance(eval(text, names), subprocess.CalledProcessError)


@pytest.mark.parametrize(
    ("imports", "condition"),
    [
        ("from datetime import date", "type(date.today()).__name__ == 'date'"),
        (
            "from datetime import date, datetime",
            "isinstance(datetime.now(), date) and date.today()",
        ),
        ("import os\nfolder = mock = undo = arranged = 'x'", "open('f').read() == os.getenv(mock)"),
        ("import os as o\nos = 1", "o.getenv('%<b>') == '<os>%s'"),
    ],
)
def test_the_arranging_code_does_not_show(tmp_path, imports, condition):
    seed = first_seed(tmp_path, asking(imports, condition))
    code = "\n".join(["from depot import *", *seed.imports, *seed.setup, f"print({seed.call})"])
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout, seed.checked) == ("found\n", True), ran.stderr


def test_a_caller_cannot_change_a_remembered_seed(tmp_path):
    engine = engine_for(tmp_path, asking("import sys", "sys.argv[1:] == ['a']"))
    engine.seeds("depot.py:3")[0].surroundings[0].value.append("b")
    assert engine.seeds("depot.py:3")[0].surroundings[0].value == ["a"]


@pytest.mark.parametrize("command", ["seeds", "show"])
@pytest.mark.parametrize(("imports", "condition", "entries"), ENTRIES[::3])
def test_the_commands_print_code_that_runs(tmp_path, command, imports, condition, entries):
    source = asking(imports, condition).replace("return 'found' if", "print('found') if")
    engine_for(tmp_path, source)

    def python(*arguments):
        ran = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert ran.returncode == 0, (arguments, ran.stderr)
        return ran.stdout

    asked = ["-m", "branchseed", command, "depot.py:3", "--store", ""]
    lines = python(*asked).splitlines()
    if command == "seeds":
        given = json.loads(python(*asked, "--json"))["seeds"][0]["surroundings"]
        assert [tuple(entry.values()) for entry in given] == entries
        start = next(at for at, line in enumerate(lines) if line.startswith(" 1. "))
        column, code = 4, ["from depot import check"]
    else:
        start = next(at for at, line in enumerate(lines) if " try " in line)
        column, code = lines[start].index("from depot"), []
    for line in lines[start:]:
        code.append(line[column:])
        if line.endswith("check()"):
            break
    assert python("-c", "\n".join(code)) == "found\n"


def test_what_no_condition_rests_on_is_left_alone(tmp_path):
    source = """
        import os, random, time
        def check(n: int):
            label = (time.time(), random.random(), os.getenv("USER"))
            return label if n == 7 else None
        """
    seed = first_seed(tmp_path, source)
    assert (seed.call, seed.checked, seed.surroundings) == ("check(n=7)", True, [])


def test_a_process_after_the_branch_is_not_started(tmp_path):
    source = """
        import subprocess
        def check(n: int):
            if n == 7:
                subprocess.run(["depot", "erase"])
        """
    assert [each.name for each in first_seed(tmp_path, source).surroundings] == ["subprocess.run"]


def test_the_search_does_not_lead_a_path_out_of_the_seeds_folder(tmp_path):
    source = """
        import zlib
        from pathlib import Path
        def check(path: Path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.resolve().write_text("kept")
            return 1 if zlib.decompress(path.read_bytes()) else 0
        """
    engine = engine_for(tmp_path, source)
    seeds = engine.seeds(engine.branches()[-1], k=10)
    assert seeds
    assert [seed.steps for seed in seeds if "('/" in seed.steps[0] or not seed.surroundings] == []


def test_a_dialogue_comes_to_its_end(tmp_path):
    source = """
        def check():
            while (word := input("> ")) != "quit":
                print(1 if word == "help" else 0)
        """
    seed = first_seed(tmp_path, source)
    assert (seed.surroundings[0].value, seed.ending) == ("help\nquit\n", "returns")


def test_a_setting_stays_where_an_argument_will_do(tmp_path):
    source = "LIMIT = 10\ndef check(n: int):\n    return 1 if n > LIMIT else 0\n"
    assert first_seed(tmp_path, source).call == "check(n=11)"


@pytest.mark.parametrize(
    "source",
    [
        # A patch does not reach what the import has taken.
        "import time\ndef check(now=time.time):\n    return 1 if now() > 5 else 0\n",
        "import os\nRUN = [os.system]\ndef check():\n    return 1 if RUN[0]('x') == 0 else 0\n",
        "from sys import argv\ndef check():\n    return 1 if len(argv) == 1 else 0\n",
        # These are not the seed's to make.
        asking("import os", "os.path.exists('/etc/depot')"),
        asking("import os", "os.path.exists('../depot')"),
        # Nor is it known where its own folders are, or what else the environment holds.
        asking("import os", "os.getcwd().startswith('/tmp')"),
        asking("from pathlib import Path", "len(Path.home().name) == 5"),
        asking("import os", "len(os.environ) == 0"),
        asking("import os", "'PATH' not in dict(os.environ)"),
    ],
)
def test_what_cannot_be_arranged_is_not_checked(tmp_path, source):
    engine = engine_for(tmp_path, source)
    seeds = engine.seeds(engine.branches()[-1])
    assert not [seed for seed in seeds if seed.checked and seed.steps == ["check()"]]


def test_generators_that_pass_only_arguments_get_no_surroundings(tmp_path):
    source = """
        import os
        def check(n: int):
            if os.environ.get("DEPOT_TRACE"):
                print(n)
            return 1 if n == 7 else 0
        """
    engine = engine_for(tmp_path, source)
    goal = engine.branches()[-1].id, True
    assert Supply(engine).seeds(goal, 1)[0].seed.surroundings
    by_goal = Supply(engine).function_seeds(str(tmp_path / "depot.py"), "check", 3)
    for served in (Supply(engine, arranges=False).seeds(goal, 1), [*itertools.chain(*by_goal)]):
        assert "check(n=7)" in [each.seed.call for each in served]
        assert not [each for each in served if each.seed.surroundings or each.seed.checked]
