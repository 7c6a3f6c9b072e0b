"""The order in which seeds are asked for and run, against an engine that serves given ones."""

import random

from branchseed import Engine, Seed, Seeds
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive
from branchseed.explore.search.loop import Search
from branchseed.explore.search.seeding import BranchPool

NESTED = """
    def route(a: int, b: int):
        if a == 7001:
            if b == 7002:
                return "both"
"""


class ScriptedEngine:
    def __init__(self, branches, calls):
        self._texts = {branch.id: branch.text for branch in branches}
        self._calls = calls
        self.asked = []
        self.starts = []
        self.reported = []

    def seeds(self, branch, outcome, k, entry, starts):
        goal = (self._texts[branch], outcome)
        self.asked.append(goal)
        self.starts += starts
        return Seeds(
            Seed("0", "full", {}, call, [], [], "static", checked, 0.99 if checked else 0.4, "")
            for call, checked in self._calls.get(goal, ())
        )

    def entries(self, branch):
        return []

    def observe(self, records, start):
        assert records

    def covered(self, branch, outcome):
        self.reported.append((self._texts[branch], outcome))

    def tried(self, branch, seed, outcome):
        self.reported.append(seed.call)


def search(box, calls, budget):
    branches = Engine(box.loaded.file, store=None).branches()
    engine, archive, catalog = ScriptedEngine(branches, calls), Archive(branches, ()), box.catalog()
    ran = []

    def run(script) -> Result:
        ran.append(script.text)
        return box.run(script)

    rng = random.Random(0)
    loop = Search(catalog, archive, BranchPool(engine, archive, catalog, rng), run, rng)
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
    assert engine.starts[0] == "route(7001, 7002)"
    assert {"route(7001, 7002)", ("a == 7001", True)} <= set(engine.reported)


def test_a_hopeless_goal_is_asked_for_only_a_few_times(sandbox):
    text = "def never(a: int):\n    if a * a == -1:\n        return 1\n"
    engine, ran = search(sandbox(text), {("a * a == -1", True): [("never(3)", True)]}, budget=300)
    assert ran.count("never(3)") == 1
    assert 2 <= engine.asked.count(("a * a == -1", True)) <= 8
