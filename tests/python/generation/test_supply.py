"""Cases and pools cross from the engine as trees, which say what the printed seeds say."""

import textwrap
from pathlib import Path

import pytest

from branchseed import Engine
from branchseed.explore.catalog import Action, Catalog, Parameter
from branchseed.generation.cases import SUBJECT, Argument, Call, Case, Code, Const, source
from branchseed.generation.scripts import Script, script_of
from branchseed.generation.supply import Supply

PUZZLES = Path(__file__).parents[2] / "solver/puzzles"


@pytest.fixture
def last_branch(tmp_path):
    def make(code):
        (tmp_path / "m.py").write_text(textwrap.dedent(code))
        engine = Engine(tmp_path / "m.py", store=None)
        return Supply(engine), engine.branches()[-1].id

    return make


@pytest.mark.parametrize(
    "value",
    [
        "(-1, 1.5, None, True, b'\\x00\\xff', '\\ud800\\n', float('inf'))",
        f"[{{'k': [{{1}}]}}, set(), (), (1,), {-(7**40)}]",
        "[bytearray(b'a'), frozenset({1}), frozenset(), range(1, 5)]",
    ],
)
def test_values_cross_whole(last_branch, value):
    supply, branch = last_branch(f"def f(x):\n    if x == {value}: pass")
    served = supply.seeds((branch, True), 1)[0]
    [argument] = served.case.steps[0].arguments
    assert (argument.parameter, argument.keyword) == ("x", True)
    assert source(argument.value) == source(served.operand) == value


def test_a_method_call_gets_a_subject_and_keeps_its_imports(last_branch):
    supply, branch = last_branch("""
        class Reader:
            def __init__(self, stream):
                self._stream = stream
            def next(self):
                if self._stream.readline() == "end": pass
    """)
    lines = ("subject = Reader(stream=io.StringIO('end'))", "subject.next()")
    assert script_of(supply.seeds((branch, True), 1)[0].case) == Script(lines, ("import io",))


def test_a_setter_seed_becomes_an_assignment(last_branch):
    supply, branch = last_branch("""
        subject = "a name that the module has taken"
        class Box:
            @property
            def lid(self): pass
            @lid.setter
            def lid(self, value):
                if value == 7: pass
    """)
    served = supply.seeds((branch, True), 1)[0]
    assert served.seed.call == "setattr(Box(), 'lid', 7)"
    assert script_of(served.case).lines == ("subject = Box()", "subject.lid = 7")


def test_keywords_that_are_no_names_are_unpacked(last_branch):
    supply, branch = last_branch("def f(n, **named):\n    if named.get('a b') == 2: pass")
    case = supply.seeds((branch, True), 1)[0].case
    assert [each.parameter for each in case.steps[0].arguments] == ["n", "**"]
    assert Catalog().recognise(case) == Case((), (Code("f(n=None, **{'a b': 2})"),))


def test_pools_cross_as_values(last_branch):
    supply, branch = last_branch("TOP = 4 * 5\ndef f(x):\n    if x > TOP: pass")
    assert supply.static_pool(branch) == [Const(20), Const(19), Const(21)]
    assert set(supply.global_pool("m.py")) == {Const(4), Const(5), Const(20)}


@pytest.mark.parametrize("path", sorted(PUZZLES.glob("[a-z]*.py"))[:3], ids=lambda path: path.stem)
def test_python_prints_a_case_as_the_engine_does(path):
    supply = Supply(Engine(path, store=None))
    compared = 0
    for branch in supply.engine.branches():
        for served in supply.seeds((branch.id, True), 1, quick=True):
            seed, lines = served.seed, script_of(served.case).lines
            if len(lines) == len(seed.setup) + 1 and not seed.call.startswith("setattr("):
                assert list(map(ascii, lines)) == list(map(ascii, (*seed.setup, seed.call)))
                compared += 1
    assert compared


def test_a_case_with_two_objects_is_cut_and_recognised():
    lid = Call("Lid", (Argument("", Const(3)),))
    case = Case((lid, Call("Box")), (Call("fit", (), SUBJECT),))
    assert script_of(case).lines == ("subject = Lid(3)", "subject_2 = Box()", "subject.fit()")
    assert script_of(case.up_to(1)).lines == ("subject = Lid(3)", "Box()")
    actions = (
        Action("Lid", "Lid", (Parameter("size"),), gives="m.Lid"),
        Action("m.Lid:fit", "fit", owner="m.Lid"),
    )
    known = Catalog({action.key: action for action in actions}).recognise(case)
    assert known.objects[0].arguments[0].parameter == "size"
    assert known.steps[0].action == "m.Lid:fit"
