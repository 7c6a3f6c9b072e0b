"""Goals behind state that builds up in a loop, and behind loops over sets."""

import itertools
import textwrap

import pytest

from branchseed import Engine

PROGRAMS = {
    "a count and the indices below it": """
        def f(n, edges):
            degree = [0] * n
            for a, b in edges:
                degree[a] += 1
                degree[b] += 1
            for count in degree:
                if count == 3 and min(degree) > 0:
                    return "found"  # here
        """,
    "a grid": """
        def f(grid: list[list[int]]):
            best = [[0] * (len(grid[0]) + 1) for _ in range(len(grid) + 1)]
            for r in range(len(grid)):
                for c in range(len(grid[0])):
                    if grid[r][c] == 1:
                        best[r + 1][c + 1] = 1 + min(best[r][c], best[r][c + 1], best[r + 1][c])
            if max(map(max, best)) == 2:
                return "found"  # here
        """,
    "a distance to close": """
        def f(heights):
            water = top = 0
            for height in heights:
                top = max(top, height)
                water += top - height
            if water == 23:
                return "found"  # here
        """,
    "a set in any order": """
        def f(a: int, b: int):
            total = 0
            for member in {a, b, 3}:
                total += 1
            if total == 3:
                return "found"  # here
        """,
    "a word that a replacement makes": """
        def f(name: str):
            if "root" in name:
                return "refused"
            if "root" in name.replace("--", ""):
                return "found"  # here
        """,
    "a UUID of one version": """
        import uuid
        def f(text: str):
            if uuid.UUID(text).version == 4:
                return "found"  # here
        """,
}


def ask(tmp_path, source):
    """The seeds for the `if` above the marked line, and the module's names."""
    source = textwrap.dedent(source)
    (tmp_path / "unit.py").write_text(source)
    line = next(n for n, text in enumerate(source.split("\n")) if text.endswith("# here"))
    names = {}
    exec(source, names)
    return Engine(tmp_path, store=None).seeds(f"unit.py:{line}", k=3), names


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_first_seed_takes_the_goal_and_returns(tmp_path, name):
    seeds, names = ask(tmp_path, PROGRAMS[name])
    assert seeds, seeds.reason
    assert (seeds[0].checked, seeds[0].ending) == (True, "returns")
    assert eval(seeds[0].call, names) == "found"
    assert ask(tmp_path, PROGRAMS[name])[0] == seeds


@pytest.mark.parametrize(
    "loop",
    [
        "for last in {'x', 'y', word}: pass",
        "last = [member for member in {'x', 'y', word}][-1]",
        "for last in {'x', 'y', word}: break",
    ],
)
@pytest.mark.parametrize("wanted", ["x", "y", "z"])
def test_a_goal_that_only_some_orders_of_a_set_take_is_not_checked(tmp_path, loop, wanted):
    source = f"def f(word: str):\n    {loop}\n    if last == {wanted!r}:\n        pass  # here"
    seeds, _ = ask(tmp_path, source)
    assert not any(seed.checked for seed in seeds)


def test_an_ending_that_depends_on_a_sets_order_is_unknown(tmp_path):
    source = """
        def f(n: int):
            for last in {0, 1}:
                pass
            if n == 5:
                return 1 / last  # here
        """
    seeds, _ = ask(tmp_path, source)
    assert (seeds[0].checked, seeds[0].ending) == (True, "unknown")


def test_goals_behind_a_dead_end_still_get_their_reason_and_their_neighbours_a_seed(tmp_path):
    inner = "".join(f"        if word == 'w{n}':\n            pass\n" for n in range(4))
    source = (
        f"def f(word: str):\n    if len(word) < 0:\n{inner}    if word == 'out':\n        pass\n"
    )
    (tmp_path / "unit.py").write_text(source)
    engine = Engine(tmp_path, store=None)
    _, *behind, after = engine.branches()
    for branch, outcome in itertools.product(behind, (True, False)):
        assert "len(word) < 0 must be true" in engine.seeds(branch, outcome).reason
    assert engine.seeds(after)[0].call == "f(word='out')"
