"""Which outcomes are goals. `# TF` lists them for each branch of a line, and `-` is neither."""

import re
import subprocess
import sys
import textwrap

import coverage
import pytest

import branchseed

MINOR = sys.version_info.minor
SOURCES = {
    "type checking": """
        import typing as t
        from typing import TYPE_CHECKING, TYPE_CHECKING as CHECKING
        if TYPE_CHECKING:  # -
            import os
            if os.sep == "/":  # -
                def hint(x):
                    return 1 if x else 2  # -
            pick = lambda x: x or os  # - -
        else:
            def hint(x):
                return 1 if x else 2  # TF
        def use(x):
            if not t.TYPE_CHECKING and x:  # - TF
                return 1
            if CHECKING and x:  # - -
                return 2
    """,
    "type checking without an import": """
        TYPE_CHECKING = False
        if TYPE_CHECKING:  # -
            pass
        def own(TYPE_CHECKING):
            return 1 if TYPE_CHECKING else 2  # TF
    """,
    "versions": f"""
        import sys
        from sys import version_info
        OLDEST = (3, 6)
        def use(x):
            if sys.version_info >= (3, {MINOR + 1}):  # -
                return 1 if x else 2  # -
            elif version_info[:2] == (3, {MINOR}):  # -
                x = 1 if x else 2  # TF
            else:
                return 1 if x else 2  # -
            if sys.version_info.major == 2 or sys.version_info[0] < 3:  # - -
                return 1 if x else 2  # -
            if sys.hexversion < 0x030600F0 or sys.version_info < OLDEST:  # - -
                return 1 if x else 2  # -
            if sys.version_info >= (3, {MINOR}, 2):  # -
                x = 1 if x else 2  # TF
            if sys.version_info >= x:  # TF
                return 0
            if sys.version.startswith("3."):  # -
                return 1
            return 1 if x else 2  # -
    """,
    "platforms": """
        import os, platform, sys
        def use(x):
            if sys.platform.startswith("win") or os.name in ("nt", "ce"):  # - -
                return 1 if x else 2  # -
            if platform.system() != "Windows" and x:  # - TF
                return 1
        if __name__ == "__main__":  # TF
            use(1)
    """,
    "names for tests": """
        import compat, sys
        from compat import PY2, DEBUG
        MODERN = not PY2 and sys.version_info > (3, 3)  # - -
        def use(x):
            if PY2 or compat.PY2 or not MODERN:  # - - -
                return 1 if x else 2  # -
            if DEBUG:  # TF
                return 1 if x else 2  # TF
    """,
    "what can be assigned": """
        import sys
        STRICT = False
        LIMITS = ()
        FAST = sys.version_info > (3,)
        SAFE = STRICT and sys.version_info > (3,)  # TF -
        def slow():
            global FAST
            FAST = False
        def use(x, os):
            found = []
            found.append(x)
            if STRICT or LIMITS or not FAST or SAFE or not found:  # TF TF TF TF TF
                return x or LIMITS  # TF TF
            return 1 if os.name == "nt" else 2  # TF
    """,
    "constant operands": """
        def use(x, y):
            a = x or []  # TF -
            b = x or {} or y  # TF - TF
            c = x or [y] or y  # TF - -
            d = x and -1, x or 60 * 60, x or dict(), x or None  # TF - TF - TF - TF -
            e = x or f"no {y}", x or (lambda: 0), x or {"k": y}  # TF - TF - TF -
            f = x or [*y], x or f"{y}", x or {**y}, x or list(y)  # TF TF TF TF TF TF TF TF
            while True:  # T
                match x:
                    case _:  # T
                        return
        def shadow(x, list):
            return x or list()  # TF TF
    """,
    "pragmas": """
        def use(x, y):
            if x == 1:  # pragma: no cover  # -
                return 1 if y else 2  # -
            elif x == 2:  # TF
                y = 1 if y else 2  # TF
            elif x == 3:  # T
                y = 3
            else:  # PRAGMA NO COVER
                return 1 if y else 2  # -
            if x == 4:  # F
                raise ValueError  # pragma: no cover
            y = y + 1
            z = (1 if x  # -
                 else 2)  #pragma:no cover
            for item in y:  # pragma: no branch  # -
                if item:  # TF
                    break
            try:
                return int(x)
            except TypeError:  # pragma: no cover  # -
                return 1 if y else 2  # -
            except ValueError as error:  # F
                raise KeyError from error  # pragma: no cover
        @staticmethod  # pragma: no cover
        def decorated(x):
            return 1 if x else 2  # -
        class Whole:  # pragma: no cover
            def method(self,
                       x):
                return 1 if x else 2  # -
        def long(
            x,
        ):  # pragma: no cover
            return 1 if x else 2  # -
        def after(x):
            return 1 if x else 2  # TF
    """,
}
COMPAT = "import sys\nPY2 = sys.version_info[0] == 2\nDEBUG = False\n"
SUBJECT = """
    import sys
    from typing import TYPE_CHECKING

    if TYPE_CHECKING:
        from decimal import Decimal


    def total(prices=None):
        if sys.version_info < (3, 8):
            return 0 if prices else 1
        if prices == "never":  # pragma: no cover
            raise TypeError
        return len(prices or [])
"""


@pytest.mark.parametrize("name", SOURCES)
def test_the_goals_of_each_line(folder, name):
    folder.write({"app.py": SOURCES[name], "compat.py": COMPAT})
    expected, found = {}, {}
    for number, line in enumerate(textwrap.dedent(SOURCES[name]).splitlines(), 1):
        if note := re.search(r"# ((?:TF|T|F|-)(?: |$))+$", line):
            expected[number] = note[0].split()[1:]
    for branch in branchseed.Engine(folder.path, None).branches("app.py"):
        goals = "T" * branch.goal_true + "F" * branch.goal_false
        found.setdefault(branch.line, []).append(goals or "-")
    assert found == expected


def test_no_goal_is_on_a_line_that_coverage_excludes(folder):
    folder.write({"app.py": SOURCES["pragmas"]})
    measure = coverage.Coverage(data_file=None, config_file=False)
    excluded = measure.analysis2(str(folder.path / "app.py"))[2]
    branches = branchseed.Engine(folder.path, None).branches()
    exempt = {b.line for b in branches if not b.outcomes and b.kind != "for"}
    assert exempt == {b.line for b in branches if b.line in excluded}


def test_an_edit_to_the_module_that_names_a_test_is_noticed(folder):
    folder.write({"app.py": "from compat import PY2\nx = 1 if PY2 else 2\n", "compat.py": COMPAT})
    assert folder.json("show", "app.py")["outcomes"] == 0
    folder.write({"compat.py": "PY2 = False\n"})
    assert folder.json("show", "app.py")["outcomes"] == 2


def test_every_view_counts_the_same_goals(folder):
    folder.write({"app.py": SUBJECT})
    engine = branchseed.Engine(folder.path, folder.path / ".branchseed")
    assert [(goal.line, goal.outcome) for goal in engine.goals()] == [(14, True), (14, False)]

    calls = "import app; app.total(); app.total([1])"
    folder.run("trace", "--context", "all", "--", sys.executable, "-B", "-c", calls, check=True)
    engine.refresh()
    assert engine.goals() == []
    assert engine.context_seeds("all") == {}
    shown = folder.json("show", "app.py")
    assert (shown["taken"], shown["outcomes"]) == (2, 2)
    assert [(b["true"]["status"], b["false"]["why"]) for b in shown["branches"]] == [
        ("exempt", "not a goal: the interpreter decides"),
        ("exempt", "not a goal: the interpreter decides"),
        ("impossible", "no run can take it"),
        ("exempt", "not a goal: a pragma exempts it"),
        ("taken", "taken"),
        ("impossible", "not a goal: the operand is a constant"),
    ]
    assert folder.json("show", "--uncovered")["goals"] == []


def test_explore_misses_none_of_them(folder):
    folder.write({"app.py": SUBJECT})
    command = [sys.executable, "-m", "branchseed", "explore", "app", "-o", "test_app.py"]
    done = subprocess.run(command, cwd=folder.path, capture_output=True, text=True, check=True)
    assert "2 of 2 goals" in done.stdout + done.stderr
