"""The order in which seeds are asked for and run, against an engine that serves given ones."""

import math
import random
import types
from pathlib import Path
from unittest import mock

import pytest

from branchseed import Engine, Seed
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive
from branchseed.explore.search.loop import Search
from branchseed.explore.search.seeding import BranchPool
from branchseed.generation import inquiries
from branchseed.generation.cases import Argument, Call, Case, Code, Const
from branchseed.generation.supply import Served

NESTED = """
    def route(a: int, b: int):
        if a == 7001:
            if b == 7002:
                return "both"
"""


def served(call, checked, outcomes):
    seed = Seed("0", "full", {}, call, [], [], "static", checked, 0.99 if checked else 0.4, "")
    name, _, arguments = call.removesuffix(")").partition("(")
    case = Case((), (Call(name, (Argument("", Code(arguments)),)),))
    return Served(seed, case, Const(0), outcomes)


class ScriptedEngine:
    """Has no quick answer for the `hard` goals. Its clock passes 1 in a thorough request."""

    def __init__(self, branches, calls, hard):
        self.engine = self
        self.source_folder = Path()
        self._hard = hard
        self.clock = 0
        self.efforts = []
        self._texts = {branch.id: branch.text for branch in branches}
        self._calls = calls
        self.asked = []
        self.starts = []
        self.reported = []

    def static_pool(self, branch):
        return []

    def seeds(self, goal, k, entry, starts, quick):
        goal = (self._texts[goal[0]], goal[1])
        self.asked.append(goal)
        self.starts += starts
        self.efforts.append("quick" if quick else "thorough")
        self.clock += not quick
        if quick and goal in self._hard:
            return []
        outer = {(branch, True) for branch, text in self._texts.items() if text == "a == 7001"}
        return [
            served(call, checked, outer if call.startswith("route(7001") else set())
            for call, checked in self._calls.get(goal, ())
        ]

    def crashes(self, function, k, starts):
        return []

    def entries(self, branch):
        return []

    def observe(self, records, start):
        assert records

    def covered(self, branch, outcome):
        self.reported.append((self._texts[branch], outcome))

    def tried(self, branch, seed, outcome):
        self.reported.append(seed.call)


def search(box, calls, budget, hard=(), pace=math.inf):
    branches = Engine(box.loaded.file, store=None).branches()
    engine = ScriptedEngine(branches, calls, hard)
    archive, catalog = Archive(branches, ()), box.catalog()
    ran = []

    def run(script) -> Result:
        ran.append(script.text)
        engine.clock += 0.25
        return box.run(script)

    rng = random.Random(0)
    with mock.patch.object(
        inquiries, "time", types.SimpleNamespace(monotonic=lambda: engine.clock)
    ):
        loop = Search(catalog, archive, BranchPool(engine, archive, catalog, rng, pace), run, rng)
        while len(ran) < budget and loop.step():
            pass
    return engine, ran


def test_deep_and_checked_seeds_run_first_and_covered_goals_are_not_asked_for(sandbox):
    calls = {
        ("b == 7002", True): [("route(0, 7002)", False), ("route(7001, 7002)", True)],
        ("b == 7002", False): [("route(7001, 0)", True), ("route(7001, 1)", True)],
        ("a == 7001", False): [("route(1, 1)", True)],
    }
    engine, ran = search(sandbox(NESTED), calls, budget=50)
    assert ran == ["route(7001, 7002)", "route(7001, 0)", "route(1, 1)"]
    assert ("a == 7001", True) not in engine.asked
    assert {"route(7001, 7002)", ("a == 7001", True)} <= set(engine.reported)


def test_a_hopeless_goal_is_asked_for_only_a_few_times(sandbox):
    text = "def never(a: int):\n    if a * a == -1:\n        return 1\n"
    engine, ran = search(sandbox(text), {("a * a == -1", True): [("never(3)", True)]}, budget=300)
    assert ran.count("never(3)") == 1
    assert "never(3)" in engine.starts
    assert 2 <= engine.asked.count(("a * a == -1", True)) <= 8


def test_every_goal_gets_a_quick_request_before_a_hard_one_gets_more(sandbox):
    calls = {
        ("b == 7002", True): [("route(7001, 7002)", True)],
        ("b == 7002", False): [("route(7001, 0)", True)],
        ("a == 7001", False): [("route(1, 1)", True)],
    }
    engine, ran = search(sandbox(NESTED), calls, budget=50, hard=[("b == 7002", True)])
    assert ran == ["route(7001, 0)", "route(1, 1)", "route(7001, 7002)"]
    assert engine.efforts.index("thorough") == len(engine.efforts) - 1


@pytest.mark.parametrize(("pace", "between"), [(math.inf, 0), (10, 0), (0.001, 3)])
def test_a_search_that_is_short_of_time_runs_tests_between_thorough_requests(
    sandbox, pace, between
):
    text = """
        def pick(a: int):
            if a * 3 == 21003:
                return 1
            if a * 3 == -21006:
                return 2
    """
    calls = {(f"a * 3 == {n * 3}", True): [(f"pick(a={n})", True)] for n in (7001, -7002)}
    _, ran = search(sandbox(text), calls, budget=6, hard=calls, pace=pace)
    first, second = sorted(ran.index(f"pick(a={n})") for n in (7001, -7002))
    assert second - first - 1 == between


def test_a_function_whose_goals_are_covered_is_made_to_crash(generate):
    text = """
        def share(code: int):
            if code > 7000:
                return 100 // (code - 3 * 7_001)

        def never(a: int):
            if a * a == -1:
                return 1
    """
    report = generate("coupons", text, budget=60)
    assert "share(21003)" in report.text
    assert "ZeroDivisionError" in report.text
