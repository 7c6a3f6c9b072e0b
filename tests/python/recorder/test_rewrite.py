"""Instrumented code does what plain code does, and its taps see what the pools expect."""

import ast
import copy
import pickle
import re
import sys
from pathlib import Path

import pytest

from branchseed.recorder.rewrite import Plan, rewrite

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))

# A Watch taps every operand, where `trace` follows the pool choice.
RUN = """
import runpy, sys, branchseed
from branchseed.recorder.watch import Watch

if sys.argv.pop() == "watched":
    watch = Watch(branchseed.Engine("app", None), ["main.py"], True)
    watch.begin()
    runpy.run_path("app/main.py", run_name="__main__")
    sys.exit(0 if watch.end().distances else "no branch was seen")
runpy.run_path("app/main.py", run_name="__main__")
"""


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_behaves_as_without_taps(project, path):
    project.write("app/main.py", path.read_text(encoding="utf-8"))
    status, output, errors = project.same_when_traced("app/main.py")
    assert status == 0, errors
    assert output
    assert any(project.taken().values())
    assert project.plain("-c", RUN, "watched") == project.plain("-c", RUN, "plain")


def test_every_kind_of_branch_reports_its_outcomes(project):
    project.write(
        "app/main.py",
        """
        import sys

        def run(n, items):
            if n > 1 and not n > 2:
                pass
            elif 0 <= n < 9:
                pass
            while n == 77:
                pass
            for item in items:
                break
            for never in ():
                pass
            assert n != 99
            _ = [x for x in (1, 2) if x == 1], "é" if n < 50 else 0, n == 2 or n == 0
            match n:
                case 2 if n == 3:
                    pass
                case 5:
                    pass
                case other:
                    pass
            try:
                return 1 / n
            except ZeroDivisionError:
                pass
            except KeyError:
                pass

        def unguarded(n):
            match n:
                case 4 if n < 0:
                    pass
            try:
                raise OSError
            except:
                pass

        class Settings:
            if sys.argv:
                run(2, [1]), run(0, [1]), unguarded(4)
        """,
    )
    project.same_when_traced("app/main.py")
    assert list(project.taken().values()) == [
        *("TF", "F", "T", "F"),  # if, elif, while
        *("T", "F", "T"),  # for, for, assert
        *("TF", "T", "TF", "T"),  # filter, conditional, or
        *("TF", "F", "F", "T"),  # match
        *("TF", "F"),  # except
        *("T", "F", "T", "T"),
    ]


@pytest.mark.skipif(sys.version_info < (3, 11), reason="except* came with Python 3.11")
def test_exception_groups(project):
    project.write(
        "app/main.py",
        """
        for errors in ([KeyError()], []):
            try:
                if errors:
                    raise ExceptionGroup("some", errors)
            except* KeyError:
                print("key")
            except* OSError:
                print("os")
        """,
    )
    assert project.same_when_traced("app/main.py") == (0, "key\n", "")
    assert list(project.taken().values())[2:] == ["TF", "F"]


@pytest.mark.parametrize(
    ("condition", "operands"),
    [
        ("a == b", ["x", "y"]),
        ("a < b < 'z'", ["x", "y", "z"]),
        ("b < a < 'z'", ["y", "x"]),
        ("a in {b: 1}.keys()", ["x", {"y": 1}]),
        ("a.startswith(b, 0)", ["x", "y", 0]),
        ("re.match(b, a, flags=0)", ["y", "x"]),
        ("re.compile(b).match(a)", [re.compile("y"), "x"]),
        ("max(a, *b, 'z')", ["x"]),
        ("isinstance(a, str)", ["x", ...]),
        ("a + b", ["xy"]),
    ],
)
def test_the_layout_of_operands(project, watched, condition, operands):
    module, execute = watched(f"import re\ndef f(a, b):\n    if {condition}: pass")
    [seen] = project.observations(condition, execute(module.f, "x", "y").records)
    assert seen.operands == operands
    assert seen.arguments == {"a": "x", "b": "y"}


def test_loops_patterns_and_handlers_have_their_operands(project, watched):
    module, execute = watched(
        """
        def f(text):
            for word in text.split():
                match word:
                    case "go": pass
                    case "stop": pass
            try:
                int(text)
            except ValueError:
                pass
        """
    )
    records = execute(module.f, "stop").records
    found = [project.observations(b.text, records) for b in project.engine().branches()]
    assert [[(seen.outcome, seen.operands) for seen in pool] for pool in found] == [
        [(True, [["stop"]])],
        [(False, ["stop"])],
        [(True, ["stop"])],
        [(True, [])],
    ]
    assert all(pool[0].arguments == {"text": "stop"} for pool in found)


class Name(str):
    def __str__(self):
        return "not the base value"


@pytest.mark.parametrize(
    ("value", "recorded"),
    [
        *[(same, same) for same in (None, True, 1, 1.0, -(2**63), 2**63, -(10**40), float("inf"))],
        *[(same, same) for same in ("é\ud800😀\0", b"\xff", bytearray(b"a"), range(1, 9, 2))],
        *[(same, same) for same in ((1, [2]), {1}, frozenset("a"), {"k": {}}, "x" * 1000)],
        (Name("base"), "base"),
        (re.IGNORECASE, 2),
        (object(), ...),
        ("x" * 1001, ...),
        (1 << 5000, ...),
        (list(range(100)), (list(range(64)), ...)),
        ([[[[[1]]]]], ...),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_are_copied_within_bounds(project, watched, value, recorded):
    module, execute = watched("def f(a, b):\n    if a is b: pass")
    [seen] = project.observations("a is b", execute(module.f, value, 0).records)
    assert ascii(seen.operands[0]) == ascii(seen.arguments["a"]) == ascii(recorded)


def test_a_set_with_removed_members(project, watched):
    module, execute = watched("def f(a, b):\n    if a in b: pass")
    members = set(range(40))
    members -= set(range(1, 39))
    assert project.observations("a in b", execute(module.f, 1, members).records)[0].operands == [
        1,
        {0, 39},
    ]


def test_arguments_and_operands_are_as_they_were(project, watched):
    module, execute = watched(
        """
        class Queue:
            def take(self, items, __text, *rest, flag=False, **more):
                __text = __text.upper()
                items.append(2)
                if items.pop():
                    items.clear()
        """
    )
    records = execute(module.Queue().take, [1], "a", 3, key=4).records
    [seen] = project.observations("items.pop()", records)
    assert seen.operands == [[1, 2]]
    assert seen.arguments == {
        "self": ...,
        "items": [1],
        "_Queue__text": "a",
        "rest": (3,),
        "flag": False,
        "more": {"key": 4},
    }


def test_recursion_generators_and_comprehensions_keep_their_own_arguments(project, watched):
    module, execute = watched(
        """
        def depth(n):
            return n and (1 if n == depth(n - 1) else n)

        def paused(n):
            if n == (yield):
                pass

        def tree(n):
            return [tree(child) for child in range(n) if child < n]

        pick = lambda n: 1 if n > 5 else 0

        def run():
            depth(3), tree(3), pick(7)
            generators = [paused(1), paused(2)]
            for _ in 0, 1:
                [next(each, None) for each in generators]
        """
    )
    records = execute(module.run).records
    for text, position, calls in [
        ("n == depth(n - 1)", 0, {1, 2, 3}),
        ("n == (yield)", 0, {1, 2}),
        ("child < n", 1, {1, 2, 3}),
        ("n > 5", 0, {7}),
    ]:
        pool = project.observations(text, records)
        assert {seen.operands[position] for seen in pool} == calls
        assert all(seen.arguments == {"n": seen.operands[position]} for seen in pool)


def test_a_function_that_is_pickled_by_value_still_works(watched):
    module, _ = watched("def f(a, b):\n    return a == b or b")
    constants = pickle.loads(pickle.dumps(module.f.__code__.co_consts))
    clone = type(module.f)(module.f.__code__.replace(co_consts=constants), {})
    assert (clone(1, 1), clone(1, 2), copy.deepcopy(module.f)(1, 3)) == (True, 2, 3)


@pytest.mark.skipif(sys.version_info < (3, 15), reason="the syntax is new in 3.15")
def test_a_lazy_import_stays_lazy_and_unpacking_is_recorded(project):
    project.write("app/late.py", 'print("loaded")\nWORD = "sesame".upper()\n')
    project.write(
        "app/main.py",
        """
        lazy from late import WORD

        def check(rows):
            print("before")
            cells = [*row for row in rows if len(row) > 1]
            merged = {**{cell: 1} for cell in cells if cell != "b"}
            return "open" if rows and cells[0] == WORD else merged

        print(check([]), check([["a", "b"], ["c"]]))
        """,
    )
    output = "before\nbefore\nloaded\n{} {'a': 1}\n"
    assert project.same_when_traced("app/main.py") == (0, output, "")
    taken = project.taken()
    assert [taken[text] for text in ("len(row) > 1", 'cell != "b"', "cells[0] == WORD")] == [
        "TF",
        "TF",
        "F",
    ]


def test_an_assignment_expression_far_from_any_branch_still_changes_its_parameter():
    text = b"def f(a, b):\n    print([\n        (a := 1),\n    ])\n    if a: pass\n"
    tree = ast.parse(text)
    plan = Plan([("id", "condition", 5, 7, 5, 8, True)], gated=True)
    taps = rewrite(tree, text, plan, tap_asserts=True).template(compile("", "", "exec")).taps
    assert ("function", "id entry", ["a", "b"], [False, True], False) in taps
