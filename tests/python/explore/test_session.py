import ast
import random
import re
import sys

import pytest

from branchseed.explore.catalog import Catalog
from branchseed.explore.search.builder import Builder
from branchseed.explore.search.experience import Experience
from branchseed.explore.search.mutator import Mutator
from branchseed.explore.search.pools import Pool
from branchseed.explore.session import Options, explore
from branchseed.generation.cases import SUBJECT, Argument, Call, Case, Display
from branchseed.generation.scripts import script_of

LOCKS = """
    import zlib

    def named(word: str):
        if word == "periwinkle":
            return "named"

    def computed(number: int):
        if str(number) == str(zlib.crc32(b"periwinkle")):
            return "computed"

    def spliced(line: str):
        if line.startswith("BEGIN:") and line.endswith(":END"):
            return "spliced"
"""


def missed(report):
    return [(each.branch.text, each.outcome) for each in report.missed]


def test_everything_gets_called_in_its_own_way(generate):
    report = generate("workshop", pool="none", budget=1500)
    assert missed(report) == []
    for expected in (
        "class ConcreteTool(Tool):",
        "asyncio.run(deliver(",
        "asyncio.run(collect(deliveries(",
        "with clamped(",
        "list(cuts(",
        ".shiny",
        "schedule(",
        "shout(",
        "types.SimpleNamespace(centimetres=",
        r'with pytest.raises(ValueError, match=r"count is negative \(too low\)"):',
        "def test_order_raises_value_error_when_count_is_below_zero():",
    ):
        assert expected in report.text
    assert max(map(len, report.text.splitlines())) <= 88


def test_an_operator_is_written_as_one(generate):
    text = "class Heap:\n    def __add__(self, more: int):\n        return more"
    assert "assert heap + " in generate("heap", text, pool="none", budget=5).text


@pytest.mark.slow
def test_branch_distance_leads_to_a_number(generate):
    text = """
        def dial(left: int, right: int):
            if left * 2 == 1862:
                if right - left == 77:
                    return "open"
    """
    assert missed(generate("safe", text, pool="none", budget=1500)) == []


@pytest.mark.slow
def test_the_pools_differ_in_what_they_unlock(generate):
    assert ('word == "periwinkle"', True) in missed(
        generate("locks", LOCKS, pool="none", budget=150)
    )
    text = generate("locks", LOCKS, pool="global", budget=1000).text
    assert '== "named"' in text
    assert '== "spliced"' in text


def test_seeds_take_goals_with_few_executions(generate):
    text = """
        class Gate:
            def __init__(self, mode="shut"):
                self.mode = mode

            def admit(self, ticket):
                kind, _, number = ticket.strip().partition("/")
                if self.mode == "ajar" and kind.upper() == "VIP" and int(number) * 3 == 2_733:
                    return "welcome"
    """
    report = generate("gate", text, pool="branch", budget=8)
    assert missed(report) == []


@pytest.mark.parametrize("pool", [pytest.param("global", marks=pytest.mark.slow), "branch"])
def test_the_same_seed_gives_the_same_file(project, pool):
    project(
        "lottery",
        """
        import random, time, uuid

        def draw(ticket: str, number: int):
            if ticket == uuid.uuid4().hex or number == int(time.time() * 1000):
                return "jackpot"
            if number * 7 > random.randrange(10**6) + 10**6:
                return number
            return ticket
        """,
    )
    first, second = (explore(Options("lottery", pool, budget=60, seed=5)) for _ in range(2))
    assert first == second


def test_the_budget_counts_every_execution_and_none_is_repeated(project, monkeypatch):
    from branchseed.explore.sandbox.host import Sandbox

    project("locks", LOCKS)
    ran, searched = [], []
    run = Sandbox.run
    monkeypatch.setattr(
        Sandbox, "run", lambda self, script, **how: ran.append(script) or run(self, script, **how)
    )
    fill = Sandbox.fill
    monkeypatch.setattr(
        Sandbox, "fill", lambda self, *given: ran.append(object()) or fill(self, *given)
    )
    report = explore(Options("locks", "none", budget=120), lambda _: searched.append(len(ran)))
    assert report.executions == searched[-1] == len(set(ran[:120])) == 120


def test_how_python_was_started_is_not_asserted(generate):
    text = """
        import sys

        def usage():
            package = getattr(sys.modules["__main__"], "__package__", None)
            return f"python -m {package}" if package else "as a script"
    """
    assert "as a script" not in generate("usages", text, budget=1, pool="none").text


def test_only_what_a_test_carries_is_asserted(generate):
    text = """
        import datetime, logging, os, random, sqlite3, sys, tempfile, time

        class Token:
            pass

        def address():
            return repr(Token())

        def year():
            return datetime.date.today().year

        def timer():
            return time.perf_counter()

        def logged():
            return logging.makeLogRecord({}).created

        def chance():
            return random.randrange(10) + random.Random().randrange(10) + os.urandom(1)[0]

        def order():
            return list({"ash", "elm"})

        def folder():
            return os.getcwd()

        def home():
            return os.path.expanduser("~")

        def checkout():
            return os.path.basename(os.path.dirname(__file__))

        def spare():
            return os.path.basename(tempfile.mktemp())

        def process():
            return os.getpid()

        def python():
            return sys.executable

        def today():
            return sqlite3.connect(":memory:").execute("select date('now')").fetchone()[0]

        def beside():
            return os.listdir(os.path.dirname(__file__))

        def arguments():
            return sys.argv[1:]

        def descriptor():
            with open(os.devnull) as file:
                return file.fileno()

        def steady():
            return {"elm": (1, 2.5)}
    """
    report = generate("moods", text, pool="none", budget=50)
    assert [
        re.sub(r"chance\(\) == \d+", "...", a) for a in re.findall("assert (.*)", report.text)
    ] == [
        'result.startswith("<moods.Token object ")',
        "year() == 2025",
        "isinstance(result, float)",
        "isinstance(result, float)",
        "...",
        'sorted(result) == ["ash", "elm"]',
        "isinstance(result, str)",
        "isinstance(result, str)",
        "isinstance(result, str)",
        "len(result) == 11",
        "isinstance(result, int)",
        "isinstance(result, str)",
        "isinstance(result, str)",
        "arguments() == []",
        "isinstance(result, int)",
        'steady() == {"elm": (1, 2.5)}',
    ]
    assert report.text.count("@_fixed_clock()") == 1


def test_a_display_of_nothing_but_the_subject_can_be_mutated():
    catalog, rng = Catalog(), random.Random(0)
    mutator = Mutator(catalog, Builder(catalog, Experience(), Pool(), rng), rng)
    call = Call("join", (Argument("", Display("list", (SUBJECT, SUBJECT))),))
    case = Case((Call("Part"),), (call,))
    assert len({script_of(mutator.mutate(case)).text for _ in range(300)}) > 3


def test_a_fault_in_one_mutation_loses_nothing(project, monkeypatch):
    def broken(self, case):
        raise ZeroDivisionError("planted")

    project("locks", LOCKS)
    monkeypatch.setattr(Mutator, "mutate", broken)
    report = explore(Options("locks", "none", budget=40))
    assert report.errors == ("ZeroDivisionError in broken: planted",)
    assert all(f"{name}(" in report.text for name in ("named", "computed", "spliced"))


@pytest.mark.slow
def test_module_state_and_files_do_not_break_the_file(generate, tmp_path):
    text = """
        import sys

        COUNTER = [0]
        NAMES = set()

        def bump():
            COUNTER[0] += 1
            return COUNTER[0]

        def peek(twice: bool):
            return COUNTER[0] * 2 if twice else COUNTER[0]

        def register(loud: bool):
            if "x" in NAMES:
                raise KeyError("taken")
            NAMES.add("x")
            return "X" if loud else "x"

        def save():
            with open("note.txt", "x") as note:
                return note.write("hello")

        def ask():
            return sys.stdin.read()
    """
    report = generate("ledger", text, pool="none", budget=100)
    assert "bump()" in report.text
    assert "assert save() == 5" in report.text
    assert 'assert ask() == ""' in report.text
    assert not (tmp_path / "project" / "note.txt").exists()


def test_accidents_cost_one_test_each(generate, tmp_path):
    outside = tmp_path / "outside.txt"
    text = f"""
        import os, sys

        def spin():
            while True:
                pass

        def crash():
            os._exit(3)

        def leave():
            sys.exit(4)

        def scribble():
            try:
                open({str(outside)!r}, "w").close()
            except OSError:
                return "swallowed"

        def fine(flag: bool):
            return 1 if flag else 2
    """
    report = generate("rough", text, pool="none", budget=60, timeout=0.05)
    assert report.lost == {"hung": 1, "crashed": 1, "wrote outside the scratch folder": 1}
    assert "pytest.raises(SystemExit)" in report.text
    assert not re.search("spin|crash", report.text)
    assert ("scribble" in report.text) == ("with _own_files(" in report.text)
    assert "assert fine(flag) == expected" in report.text
    assert not outside.exists()


@pytest.mark.slow
def test_names_that_mean_something_to_pytest_or_to_the_file(generate):
    text = """
        from datetime import datetime

        def test_connection(retries: int):
            return retries

        def setup_module(a: int, b: int, c: int):
            return a

        def result(when: datetime):
            return when.date()

        def len(text: str):
            return text * 300 + "x" * 300
    """
    report = generate("clashes", text, pool="none", budget=40)
    assert report.tests == 4


@pytest.mark.skipif(sys.version_info < (3, 11), reason="there are no exception groups")
@pytest.mark.slow
def test_an_exception_group_is_matched_as_pytest_does(generate):
    text = "def fail():\n    raise ExceptionGroup('both broke', [KeyError(), OSError()])"
    assert 'match="both broke"' in generate("group", text, pool="none", budget=5).text


@pytest.mark.slow
def test_redundant_tests_and_statements_are_dropped(generate):
    text = """
        class Lamp:
            def __init__(self, colour: str = "white"):
                self._on = False

            def toggle(self):
                self._on = not self._on

            def glow(self, unused: int = 0):
                if self._on:
                    return "bright"
                return "dark"

            def never(self):
                if hash(self._on) == 7:
                    return "odd"
    """
    written = generate("lamp", text, pool="none", budget=300).text
    tests = ast.parse(written[written.index("def test_") :])
    calls = [node for node in ast.walk(tests) if isinstance(node, ast.Call)]
    assert written.count(".toggle()") == 1
    assert written.count(".glow(") == 2
    assert not any(call.keywords or call.args for call in calls)
