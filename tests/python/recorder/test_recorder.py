"""Engine.recording(): contexts, back-off, and code that was imported before."""

import gc
import importlib.machinery
import threading

import pytest

import branchseed

SUBJECT = """
    import functools
    import os

    STATE = {"token": os.getenv("NO_SUCH_VARIABLE", "first"), "known": set(map(str, range(30)))}

    def rotate(token):
        STATE["token"] = token
        STATE["known"].add(token)

    def check(given):
        if given == STATE["token"]:
            return True

    def member(given):
        if given in STATE["known"]:
            return True

    def literal(n):
        if n == 5:
            return True

    def make(limit):
        def closure(n):
            return 1 if n > limit else 0
        return closure

    class Box:
        @property
        def full(self):
            return 1 if self is None else 0

        @staticmethod
        @functools.cache
        def cached(n):
            return 1 if n < 0 else 0
"""
CHECK = 'given == STATE["token"]'


def test_code_that_exists_already_is_recorded_and_then_restored(project, load):
    module = load(SUBJECT)
    closure, code = module.make(3), module.check.__code__
    loader = dict(vars(importlib.machinery.SourceFileLoader))
    with project.engine().recording():
        module.check("a"), closure(4), module.Box().full, module.Box.cached(1)
        later = module.make(9)
    module.literal(5), later(0)
    assert list(project.taken().values()) == ["F", "", "", "T", "F", "F"]
    assert module.check.__code__ == code
    assert later.__code__ == closure.__code__
    assert vars(importlib.machinery.SourceFileLoader) == loader


def test_a_module_imported_inside_is_recorded_in_later_blocks_too(project, load):
    engine = project.engine()
    with engine.recording("first"):
        module = load(SUBJECT)
        module.check("a")
    module.check("unrecorded")
    with engine.recording("second"):
        module.check("b")
    assert [(seen.context, seen.operands) for seen in project.observations(CHECK)] == [
        ("second", ["b", "first"]),
        ("first", ["a", "first"]),
    ]


def test_a_function_from_before_an_edit_keeps_its_behaviour(project, load):
    module = load(SUBJECT)
    project.write("app/subject.py", SUBJECT.replace("n == 5", "n == 6"))
    with project.engine().recording():
        assert module.literal(5)
        module.check("a")
    assert (project.taken()["n == 6"], project.taken()[CHECK]) == ("", "F")


def test_an_inner_block_changes_the_context_until_it_ends(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording("outer"):
        with pytest.raises(KeyError), engine.recording("inner"):
            raise KeyError(module.check("a"))
        module.check("b")
        assert engine.branches()[0].observed == 3
    assert [seen.context for seen in project.observations(CHECK)] == ["outer", "inner"]


def test_a_second_engine_takes_over_and_hands_back(project, load):
    module, other = load(SUBJECT), branchseed.Engine(project.source, store=None)
    with project.engine().recording():
        with other.recording():
            module.check("first")
        module.check("a")
    assert project.taken()[CHECK] == "F"
    assert (other.branches()[0].taken_true, other.branches()[0].taken_false) == (True, False)


def test_only_dynamic_pools_get_operands(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording():
        module.literal(1), module.check("a")
    branches = {branch.text: branch for branch in engine.branches()}
    assert (branches["n == 5"].pool, branches["n == 5"].observed) == ("static", 0)
    assert branches["n == 5"].taken_false
    assert branches[CHECK].observed == 2


def test_a_busy_probe_writes_little_and_still_notices_late_values(project, load):
    module = load(SUBJECT)
    with project.engine().recording():
        for i in range(20_000):
            module.check(f"guess {i}"), module.member("same")
        size = project.logs()[0].stat().st_size
        module.rotate("late")
        module.check("again"), module.member("same"), module.check("late")
    assert size < 10_000
    assert [(seen.operands, seen.arguments) for seen in project.observations(CHECK)[:2]] == [
        (["late", "late"], {"given": "late"}),
        (["again", "late"], {"given": "again"}),
    ]
    assert "late" in project.observations('given in STATE["known"]')[0].operands[1]


def test_a_new_context_arms_a_probe_again(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording():
        for i in range(1000):
            module.check(i)
        module.check("one too many")
        with engine.recording("next"):
            module.check("fresh")
    given = [seen.operands[0] for seen in project.observations(CHECK)]
    assert given[0] == "fresh"
    assert "one too many" not in given


def test_threads_keep_their_own_operands(project, load):
    module = load("def meet(name, wait):\n    if name == wait(name): pass")
    barrier = threading.Barrier(4, timeout=60)

    def wait(name):
        barrier.wait()
        gc.collect(0)
        return name.upper()

    threads = [threading.Thread(target=module.meet, args=(name, wait)) for name in "abcd"]
    with project.engine().recording():
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    pool = project.observations("name == wait(name)")
    assert sorted((*seen.operands, seen.arguments["name"]) for seen in pool) == [
        (name, name.upper(), name) for name in "abcd"
    ]
