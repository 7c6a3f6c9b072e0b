"""Records count only for the code that made them."""

import json
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import branchseed

PROJECT = {
    "depot/__init__.py": "from .limits import HEAVY as TOP\n",
    "depot/limits.py": """\
        BASE = 5
        HEAVY = BASE * 2
        WIDE = 7
        UNUSED = 1
    """,
    "depot/starred.py": "DEEP = 3\nSHALLOW = 2\n",
    "depot/lazy.py": "LATE = 4\n",
    "depot/goods.py": """\
        class Item:
            def mass(self):
                return 11

            def label(self):
                return "item"


        class Crate(Item):
            pass
    """,
    "depot/stock.py": """\
        class Pallet:
            def load(self):
                return 12


        def fetch():
            return Pallet()
    """,
    "depot/app.py": '''\
        import enum
        import depot.limits
        from depot import TOP
        from . import stock
        from .goods import Crate
        from .starred import *

        LOCAL = 10
        RATES = {}
        ORDER = 1
        ORDER += 20
        ORDER *= 2


        def register(name, rate):
            RATES[name] = rate


        register("air", 13)


        def double(n):
            return n * 2


        def checked(function):
            return lambda n: function(n + 0)


        class Size(enum.IntEnum):
            SMALL = 1
            LARGE = 14


        class Scale:
            TARE = 15

            def __init__(self):
                self.most = 16

            def margin(self):
                return 17

            def name(self):
                return "scale"

            def by_field(self, n):
                return 1 if n > self.most else 0

            def by_method(self, n):
                return 1 if n > self.margin() else 0

            def by_class(self, n):
                return 1 if n > self.TARE else 0


        def own(n, step=1):
            """Says which."""
            n += step
            if n > LOCAL:
                return 'big'
            elif n < 5:
                return 'small'


        def callee(n):
            return 1 if double(n) > 18 else 0


        def exported(n):
            return 1 if n > TOP else 0


        def dotted(n):
            return 1 if n > depot.limits.WIDE else 0


        def starred(n):
            return 1 if n > DEEP else 0


        def lazy(n):
            from .lazy import LATE
            return 1 if n > LATE else 0


        def table(n):
            return 1 if n > RATES["air"] else 0


        def ordered(n):
            return 1 if n > ORDER else 0


        def member(n):
            return 1 if n > max(Size) else 0


        def argument(n, crate):
            return 1 if n > crate.mass() else 0


        def returned(n):
            return 1 if n > stock.fetch().load() else 0


        @checked
        def decorated(n):
            return 1 if n > 19 else 0


        FLOOR = 21
        CEILING = 22


        def above(n, bound):
            return 1 if n > bound else 0


        def floor(n):
            return 1 if above(n, FLOOR) else 0


        def ceiling(n):
            return 1 if above(n, bound=CEILING) else 0


        def run():
            scale = Scale()
            for n in (0, 6, 50):
                own(n), callee(n), exported(n), dotted(n), starred(n), lazy(n), table(n)
                ordered(n), member(n), argument(n, Crate()), returned(n), decorated(n)
                floor(n), ceiling(n)
                scale.by_field(n), scale.by_method(n), scale.by_class(n)
    ''',
}
METHODS = "Scale.by_field Scale.by_method Scale.by_class"
EDITS = [
    ("app", "LOCAL = 10", "LOCAL = 1000", "own"),
    ("app", "n += step", "n -= step", "own"),
    ("app", "step=1", "step=100", "own"),
    ("app", "n * 2", "n * 0", "callee"),
    ("app", '"air", 13', '"air", 130', "table"),
    ("app", "= rate", "= -rate", "table"),
    ("app", "ORDER += 20\nORDER *= 2", "ORDER *= 2\nORDER += 20", "ordered"),
    ("app", "LARGE = 14", "LARGE = 140", "member"),
    ("app", "n + 0", "n + 100", "decorated"),
    ("app", "CEILING = 22", "CEILING = 220", "above ceiling"),
    ("app", "return 17", "return 170", "Scale.by_method"),
    ("app", "TARE = 15", "TARE = 150", "Scale.by_class"),
    ("app", "most = 16", "most = 160", METHODS),
    ("app", "import TOP", "import TOP\nfrom .limits import WIDE as TOP", "exported"),
    ("limits", "BASE = 5", "BASE = 500", "exported"),
    ("limits", "WIDE = 7", "WIDE = 70", "dotted"),
    ("__init__", "HEAVY", "UNUSED", "exported"),
    ("starred", "DEEP = 3", "DEEP = 300", "starred"),
    ("lazy", "4", "400", "lazy"),
    ("goods", "return 11", "return 110", "argument"),
    ("goods", "    pass", "    def mass(self):\n        return 110", "argument"),
    ("stock", "return 12", "return 120", "returned"),
    ("app", "LOCAL = 10", "# A remark.\n\nLOCAL = (\n    0xA  # Ten.\n)", ""),
    ("app", "'big'", '"big"', ""),
    ("app", "elif n < 5:\n        ", "else:\n        if n < 5: ", ""),
    ("app", "Says which.", "Tells\n    which.", ""),
    ("app", "own(n, step=1)", "own(\n    n: int,\n    step: int = 1,\n) -> str", ""),
    ("app", "import enum\nimport depot.limits", "import depot.limits, os\nimport enum", ""),
    ("app", "def double", "def unused():\n    import enum\n    return LOCAL\ndef double", ""),
    ("app", '"scale"', '"balance"', ""),
    ("limits", "UNUSED = 1", "UNUSED = 2\nNEW = BASE", ""),
    ("starred", "SHALLOW = 2", "SHALLOW = 20", ""),
    ("goods", '"item"', '"thing"', ""),
]
VOUCHER = """\
    import hashlib
    LIMIT = 10
    CODE = hashlib.sha1(b"first").hexdigest()[:8]
    def size(n):
        if n > LIMIT:
            return "big"
    def redeem(code):
        if code == CODE:
            return "paid"
"""
USE = "import app; app.size(5); app.size(50); app.redeem('x'); app.redeem('e0996a37')"


def trace(folder, code, *options):
    folder.run("trace", *options, "--", sys.executable, "-B", "-c", code, check=True)


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def counts(folder, *options):
    shown = folder.json("show", "--budget", "0", *options)
    return shown["taken"], shown["stale"], shown["unverified"]


@pytest.fixture(scope="module")
def depot(tmp_path_factory, program):
    """Traced, with every outcome taken. Read only."""
    path = tmp_path_factory.mktemp("depot")
    (path / "depot").mkdir()
    for name, text in PROJECT.items():
        (path / name).write_text(textwrap.dedent(text))
    command = [sys.executable, "-B", "-c", "from depot import app; app.run()"]
    subprocess.run([program, "trace", "--", *command], cwd=path, check=True)
    return path


@pytest.mark.parametrize(("module", "old", "new", "functions"), EDITS)
def test_an_edit_outdates_what_depends_on_it_and_no_more(
    depot, tmp_path, module, old, new, functions
):
    shutil.copytree(depot, tmp_path, dirs_exist_ok=True)
    engine = branchseed.Engine(tmp_path, tmp_path / ".branchseed")
    assert all(b.taken_true and b.taken_false for b in engine.branches())
    path = tmp_path / "depot" / f"{module}.py"
    before = path.read_text()
    edit(path, old, new)
    expected = {*functions.split(), "run"} if functions else set()
    for reader in (engine, branchseed.Engine(tmp_path / "depot/app.py", tmp_path / ".branchseed")):
        branches = reader.branches()
        assert {b.function for b in branches if b.stale_true and b.stale_false} == expected
        assert {b.function for b in branches if not (b.taken_true or b.taken_false)} == expected
        assert {goal.function for goal in reader.goals()} == expected
    path.write_text(before)
    assert all(b.taken_true and b.taken_false for b in engine.branches())


def test_an_edit_to_a_caller_leaves_its_callees(depot, tmp_path):
    shutil.copytree(depot, tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "depot/app.py", "scale = Scale()", "scale = other = Scale()")
    goals = branchseed.Engine(tmp_path, tmp_path / ".branchseed").goals()
    assert {goal.function for goal in goals} == {"run"}


def test_an_installed_copy_has_the_stamps_of_its_checkout(folder):
    files = {"kit/__init__.py": "import other\ndef f(n):\n    return 1 if n > other.N else 0\n"}
    folder.write({f"env/site-packages/{name}": text for name, text in files.items()})
    folder.write({f"checkout/{name}": text for name, text in files.items()})
    folder.write({"env/site-packages/other.py": "N = 1\n"})
    code = "import sys; sys.path.insert(0, 'env/site-packages'); import kit; kit.f(5)"
    trace(folder, code, "--source", "env/site-packages/kit")
    assert counts(folder, "--source", "checkout") == (1, 0, 0)


@pytest.fixture
def edited(folder):
    """Both constants have changed since a run took all four outcomes."""
    folder.write({"app.py": VOUCHER})
    trace(folder, USE, "--context", "old")
    assert counts(folder) == (4, 0, 0)
    edit(folder.path / "app.py", "LIMIT = 10", "LIMIT = 1000")
    edit(folder.path / "app.py", "first", "second")
    return folder


def test_every_view_sets_stale_outcomes_aside_and_says_so(edited):
    notice = "Set aside as stale: 4 outcomes taken by code that has changed since; trace again."
    overview = " ".join(edited.run("show").stdout.split())
    assert overview.startswith(f"app.py: 0 of 4 outcomes taken (0%) {notice}")
    assert edited.run("show", "app.py").stdout.count("stale: only code that has changed") == 4
    assert counts(edited, "--context", "old") == (0, 4, 0)
    goals = edited.json("show", "--uncovered")["goals"]
    assert [(goal["stale"], goal["recorded"]) for goal in goals] == [(True, [])] * 4
    assert '"stale":4' in edited.run("report", "-o", "-").stdout
    assert [branch["observed"] for branch in edited.branches()] == [0, 0]

    engine = branchseed.Engine(edited.path, edited.path / ".branchseed")
    assert [line for _, line in engine.executed_lines("old")] == [1]
    assert engine.context_strings("old") == []
    assert engine.context_seeds("old") == {}
    redeem = json.loads(engine.dump())["branches"][1]
    assert (redeem["taken_true"], redeem["stale_true"]) == (False, True)
    assert [seen["stale"] for seen in redeem["dynamic"]] == [True, True]
    assert ",stale,1," in engine.dump(format="csv")
    hint = engine.seeds("app.py:8")[0]
    assert (hint.call, hint.checked) == ("redeem(code='e0996a37')", False)
    assert hint.why.endswith("the code has changed since some were recorded")


@pytest.mark.parametrize("upkeep", ["", "compact", "merge"])
def test_a_new_trace_gives_the_truth(edited, upkeep):
    trace(edited, USE, "--context", "new", *(["--store", "shard"] if upkeep == "merge" else []))
    if upkeep:
        edited.json(upkeep, *(["shard"] if upkeep == "merge" else []))
    assert counts(edited) == (2, 2, 0)
    namespace = {}
    exec((edited.path / "app.py").read_text(), namespace)
    seeds = edited.json("seeds", "app.py:8")["seeds"]
    assert eval(seeds[0]["call"], namespace) == "paid"

    edited.write({"app.py": VOUCHER})
    assert counts(edited) == (4, 0, 0)
    edited.json("forget", "old")
    assert counts(edited) == (0, 2, 0)


def test_newer_stale_values_do_not_outrank_current_ones(edited):
    trace(edited, "import app\nfor n in range(99): app.redeem(str(n))", "--context", "old")
    edited.write({"app.py": VOUCHER})
    edited.json("compact")
    assert edited.json("seeds", "app.py:8")["seeds"][0]["call"] == "redeem(code='e0996a37')"


@pytest.mark.parametrize("store", [None, "store"])
def test_what_a_generator_reported_goes_stale_too(folder, store):
    folder.write({"app.py": VOUCHER})
    engine = branchseed.Engine(folder.path, store and folder.path / store)
    size, redeem = engine.branches()
    engine.covered(size, True)
    engine.covered(redeem, True)
    edit(folder.path / "app.py", "LIMIT = 10", "LIMIT = 1000")
    assert [(b.taken_true, b.stale_true) for b in engine.branches()] == [
        (False, True),
        (True, False),
    ]
    engine.covered(size, True)
    assert engine.branches()[0].taken_true


def test_records_without_a_stamp_are_about_the_code_at_the_time_they_are_reported(shop):
    engine = shop.engine(None)
    engine.branches()
    engine.observe(shop.seen("a"))
    assert engine.branches()[0].taken_false
    edit(shop.path / "shop.py", "def redeem(code):", "def redeem(code):\n    code += '!'")
    assert not engine.branches()[0].taken_false


@pytest.mark.parametrize(("reloaded", "expected"), [("", (0, 2, 0)), ("limits, app", (1, 1, 0))])
def test_a_running_program_records_for_the_code_that_it_has_loaded(folder, reloaded, expected):
    source = "from limits import LIMIT\ndef size(n):\n    return 1 if n > LIMIT else 0\n"
    folder.write({"limits.py": "LIMIT = 10\n", "app.py": source, "late.py": "x = 1\n"})
    code = f"""
import importlib, pathlib, app, limits
app.size(5), app.size(50)
pathlib.Path("limits.py").write_text("LIMIT = 1000\\n")
import late
for module in [{reloaded}]:
    importlib.reload(module)
app.size(5), app.size(50)
"""
    trace(folder, code)
    assert counts(folder) == expected


@pytest.mark.parametrize("compacted", [False, True])
def test_a_log_without_stamps_counts_until_its_file_is_traced_again(shop, compacted):
    shop.log(shop.seen("V", "old"), shop.record(0, shop.ship, True, "old"))
    engine = shop.engine()
    assert [b.taken_true for b in engine.branches()] == [True, True]
    assert counts(shop.folder) == (2, 0, 2)
    notice = "Unverified: 2 outcomes from logs that do not say which code ran; trace again."
    assert notice in shop.folder.run("show").stdout
    trace(shop.folder, "import shop; shop.ship(1)", "--context", "new")
    if compacted:
        shop.folder.json("compact")
    assert counts(shop.folder) == (1, 2, 0)
    assert [b.taken_true for b in engine.branches()] == [False, False]
    assert shop.codes() == {("old", "V")}
    engine.forget("new")
    assert [b.taken_true for b in engine.branches()] == [True, True]


def test_stamps_are_the_same_in_every_release(folder):
    """Never write stamped/store again: a stamp that changes costs every user their coverage."""
    shutil.copytree(Path(__file__).parent / "stamped", folder.path, dirs_exist_ok=True)
    assert counts(folder, "--store", "store") == (6, 0, 0)
    engine = branchseed.Engine(folder.path, folder.path / "store")
    lines = [line for file, line in engine.executed_lines("all") if file.endswith("till.py")]
    assert lines == [3, 6, 7, 8, 10, 11, 12, 13, *range(16, 24)]
