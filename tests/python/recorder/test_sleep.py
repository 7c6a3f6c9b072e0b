"""Probes that have nothing left to report leave hot code, and miss nothing that matters."""

import sys
import types

import pytest

from branchseed import _native

SUBJECT = """
    def same(given, expected):
        if given == expected:
            return 1

    def listed(given, known):
        if given in known:
            return 1

    def rare(n, note):
        if hash(n) == -7:
            return 1

    def literal(n):
        if n > 5:
            n -= 1
        return n
"""
LONG = 100_000


def test_gates_close_in_place_and_the_code_keeps_its_hash(project, load):
    module = load(SUBJECT)
    with project.engine().recording("run"):
        code = module.literal.__code__
        before = hash(code)
        assert _native.open_gate in code.co_consts
        assert [module.literal(n % 10) for n in range(5000)][-4:] == [5, 6, 7, 8]
        assert _native.open_gate not in code.co_consts
        assert hash(code) == before


def test_a_long_run_stops_writing(project, load):
    module, sizes = load(SUBJECT), []
    with project.engine().recording("run"):
        for start in (0, LONG):
            for n in range(start, start + LONG):
                module.same(str(n), "x"), module.rare(n, n), module.same(n, -n - 1)
            sizes.append((project.logs()[0].stat().st_size, sys.getallocatedblocks()))
    assert sizes[0][0] == sizes[1][0]
    assert sizes[1][1] - sizes[0][1] < 1000


@pytest.mark.parametrize(
    ("function", "usual", "late"),
    [
        ("same", "usual", "late"),
        ("same", -1, -2.5),
        ("listed", ["usual"], ["late"]),
        ("listed", set(range(-50, 0)), set(range(-51, 0))),
    ],
)
def test_a_value_that_comes_once_and_late_is_recorded(project, load, function, usual, late):
    call = getattr(load(SUBJECT), function)
    with project.engine().recording():
        for n in range(LONG):
            call(n, late if n == 77_777 else usual)
    condition = "given == expected" if function == "same" else "given in known"
    newest = project.observations(condition)[0]
    assert (newest.operands, newest.arguments["given"]) == ([77_777, late], 77_777)


@pytest.mark.parametrize("bound", ["limits.size", "vars(limits)['size']"])
def test_a_setting_that_changes_once_and_late_is_recorded_as_a_bound(project, load, bound):
    module = load(f"def fits(n, limits):\n    if n < {bound}:\n        return True\n")
    usual, late = types.SimpleNamespace(size=10**9), types.SimpleNamespace(size=10**8)
    with project.engine().recording():
        for n in range(LONG):
            module.fits(n, late if n == 77_777 else usual)
    assert project.observations(f"n < {bound}")[0].operands == [77_777, 10**8]


def test_a_late_value_that_lasts_is_recorded_when_every_allowance_is_spent(project, load):
    module = load(SUBJECT)
    with project.engine().recording():
        for n in range(2 * LONG):
            module.same(n, str(n) if n < LONG else "late")
    assert project.observations("given == expected")[0].operands[1] == "late"


def test_a_late_outcome_comes_with_its_arguments(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording("run"):
        for n in range(LONG):
            module.rare(-7 if n == 77_777 else n, "note"), module.same(n, "x")
    [hit] = [seen for seen in project.observations("hash(n) == -7") if seen.outcome]
    assert hit.arguments == {"n": -7, "note": "note"}
    assert 11 in [line for _, line in engine.executed_lines("run")]


def test_parameters_that_are_gone_are_not_read(project, load):
    module = load(
        """
        def f(a, b, c, d, e):
            def drop():
                nonlocal c
                del c
            del a
            try:
                raise KeyError
            except KeyError as b:
                drop()
            if hash(d) == e:
                return "same"
        """
    )
    with project.engine().recording():
        assert module.f(1, 2, 3, 4, 4) == "same"
