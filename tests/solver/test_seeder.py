"""What a reply holds, and in what order. test_puzzles.py runs the seeds."""

import json
import sys
import textwrap
import zlib

import pytest

import branchseed


@pytest.fixture
def ask(tmp_path):
    """Asks for the line that ends in `# here`."""

    def make(source, **options):
        source = textwrap.dedent(source)
        (tmp_path / "unit.py").write_text(source)
        line = next(n for n, text in enumerate(source.split("\n"), 1) if text.endswith("# here"))
        make.engine, make.target = branchseed.Engine(tmp_path, store=None), f"unit.py:{line}"
        return make.engine.seeds(make.target, **options)

    return make


def test_a_seed_is_the_operand_and_the_input_that_makes_it(ask):
    [seed] = ask(
        """
        def confirm(answer: str, retries=3):
            if answer[1:].upper() == "YES":  # here
                return True
        """,
        k=1,
    )
    assert (seed.value, seed.kind, seed.origin, seed.checked) == ("'YES'", "full", "static", True)
    assert eval(seed.inputs["answer"])[1:].upper() == "YES"
    assert list(seed.inputs) == ["answer"]
    assert seed.call == f"confirm(answer={seed.inputs['answer']})"
    assert seed.why == "answer[1:].upper() must equal 'YES' (line 3)"


@pytest.mark.parametrize(("outcome", "best"), [(True, "11"), (False, "10")])
def test_the_boundary_comes_first(ask, outcome, best):
    seeds = ask("def f(n: int):\n    if n > 10:  # here\n        pass", outcome=outcome)
    assert (seeds[0].value, seeds[0].kind) == (best, "boundary")
    assert len({seed.call for seed in seeds}) == 5
    assert [seed.score for seed in seeds] == sorted((seed.score for seed in seeds), reverse=True)


@pytest.mark.parametrize(
    ("parameter", "header", "value", "kind"),
    [
        ("d: dict", "if d.get('debug'):", "True", "truth"),
        ("xs: list[str]", "for x in xs:", "['']", "length"),
        ("s: str", "if 3 == len(s):", "3", "full"),
        ("s: str", "if s[1:].startswith('ab'):", "'ab'", "prefix"),
        ("s: str", "if re.fullmatch('x+y', s):", "'xy'", "pattern"),
        ("p: Decimal", "if p > 10:", "Decimal(11)", "boundary"),
    ],
)
def test_the_value_is_the_operand_as_the_source_has_it(ask, parameter, header, value, kind):
    imports = "import re\nfrom decimal import Decimal\n"
    seed = ask(f"{imports}def f({parameter}):\n    {header}  # here\n        pass")[0]
    assert (seed.value, seed.kind) == (value, kind)


@pytest.mark.parametrize("entry", [None, "make"])
def test_a_returned_function_has_its_makers_inputs(ask, entry):
    source = """
        def make(n: int):
            def inner(x: int):
                if n == 5:  # here
                    pass
            return inner
    """
    seed = ask(source, entry=entry)[0]
    assert (seed.call, seed.inputs) == ("make(n=5)(x=0)", {"n": "5"})


def test_a_set_up_hides_no_global(ask):
    source = """
        subject = "mail"
        class Counter:
            def __init__(self):
                self._count = 0
            def bump(self):
                self._count += 1
            def check(self):
                if self._count == 1 and subject == "mail":  # here
                    return "taken"
    """
    seed = ask(source)[0]
    names = {}
    exec("\n".join([textwrap.dedent(source), *seed.setup]), names)
    assert eval(seed.call, names) == "taken"


@pytest.mark.parametrize("options", [{"outcome": "false"}, {"outcome": None}, {"k": "3"}])
def test_an_option_of_the_wrong_type_is_an_error(ask, options):
    with pytest.raises(branchseed.UsageError):
        ask("def f(n):\n    if n:  # here\n        pass", **options)


def test_a_call_has_every_argument_in_its_place(ask):
    source = """
        def f(unused: int, mode=0, /, *rest, other, **more):
            if rest[0] == 2 and more["a-b"]:  # here
                pass
    """
    seed = ask(source)[0]
    assert seed.call.startswith("f(0, 0, 2, other=None, **{'a-b': ")
    assert sorted(seed.inputs) == ["more", "rest"]


def test_state_comes_from_the_constructor_before_a_method(ask):
    source = """
        class Door:
            def __init__(self, locked=False):
                self._locked = locked
                self._knocks = 0
            def lock(self):
                self._locked = True
            def knock(self):
                self._knocks += 1
            def answer(self):
                if self._locked and self._knocks:  # here
                    pass
    """
    seed = ask(source)[0]
    assert seed.inputs == {"self": "Door(locked=True)"}
    assert list(seed.setup) == ["subject = Door(locked=True)", "subject.knock()"]
    assert seed.call == "subject.answer()"


def test_a_name_that_the_module_lacks_is_imported(ask):
    seed = ask("def f(source):\n    if source.readline() == 'x':  # here\n        pass")[0]
    assert (seed.call, list(seed.imports)) == ("f(source=io.StringIO('x'))", ["import io"])


def test_hostile_text_stays_a_literal(ask):
    text = "'); import os #\n\x1b\udc80"
    seed = ask(f"def f(s):\n    if s == {text!r}:  # here\n        pass")[0]
    assert eval(seed.call, {"f": lambda s: s}) == text
    assert seed.call.isprintable()


def test_opaque_code_on_the_way_leaves_a_seed_unchecked(ask):
    source = """
        import elsewhere
        def f(n):
            elsewhere.validate(n)
            if n == 5:  # here
                pass
    """
    seed = ask(source)[0]
    assert (seed.call, seed.checked) == ("f(n=5)", False)
    assert seed.score < 0.9


@pytest.mark.parametrize(
    "source",
    [
        "import functools\n@functools.cache\ndef f(n):\n    if n == 5:  # here\n        pass",
        "def f(n):\n    if n == 5:  # here\n        while True: pass",
        "def f(n):\n    if n == 5:  # here\n        pass\nx = = 1",
    ],
    ids=["a cache may answer", "the call never ends", "the module has a syntax error"],
)
def test_a_seed_that_may_not_show_its_branch_is_unchecked(ask, source):
    seed = ask(source)[0]
    assert (seed.call, seed.checked) == ("f(n=5)", False)


def test_a_refuted_value_is_not_served(ask):
    source = """
        def f(n: int):
            if n < 3:
                if n > 7:  # here
                    pass
    """
    seeds = ask(source)
    assert list(seeds) == []
    assert seeds.reason == "no inputs were found for this: n > 7 must be true (line 4)"


def test_a_module_body_has_no_inputs(ask):
    seeds = ask("import sys\nif sys.argv:  # here\n    pass")
    assert list(seeds) == []
    assert "imported" in seeds.reason


def test_tried_seeds_make_way_for_others(ask):
    ask("def f(s: str):\n    if s in ('a', 'b', 'c'):  # here\n        pass")
    served = []
    while seeds := ask.engine.seeds(ask.target, k=1):
        served.append(seeds[0].value)
        ask.engine.tried(ask.target, seeds[0])
    assert served == ["'a'", "'b'", "'c'"]
    assert seeds.reason == "every seed that was found has been tried"


def test_a_start_is_extended_and_keeps_its_entry(ask):
    source = """
        import zlib
        def inner(size):
            if size == 9:  # here
                pass
        def outer(key: bytes, size: int):
            if zlib.crc32(key) == 3632233996:
                inner(size + 1)
    """
    assert list(ask(source, entry="outer")) == []
    seeds = ask(source, entry="outer", starts=["not python (", "outer(b'test', 0)"])
    assert (seeds[0].call, seeds[0].checked) == ("outer(key=b'test', size=8)", True)


def test_the_same_request_gets_the_same_answer(ask):
    source = (
        "import re\ndef f(s):\n    if re.match(r'(\\w+|\\d)-[x-z]{2}', s):  # here\n        pass"
    )
    assert list(ask(source)) == list(ask(source)) != []


def test_an_unknown_entry_is_an_error(ask):
    with pytest.raises(branchseed.UsageError, match="There is no function g in unit"):
        ask("def f(n):\n    if n:  # here\n        pass", entry="g")


def test_the_global_pool_holds_every_constant_and_aims_at_nothing(ask):
    source = """
        '''Not a constant.'''
        SIZE = 2 * 21
        NAMES = {"x": -1.5}
        def f(word: str, count: int):
            if word == "wanted" and count == SIZE:  # here
                return NAMES
    """
    seeds = ask(source, pool="global", k=50)
    pool = ask.engine.global_pool("unit.py")
    assert {"42", "21", "'x'", "-1.5", "'wanted'"} <= set(pool)
    assert "'Not a constant.'" not in pool
    assert {"f(word='wanted', count=0)", "f(word='', count=42)"} <= {seed.call for seed in seeds}
    assert not any(seed.checked for seed in seeds)


def test_explain_logs_each_call_and_what_came_of_it(folder):
    folder.write({"a.py": "def f(n):\n    share = 100 // n\n    if share == 25: pass\n"})
    result = folder.run("seeds", "a.py:3", "-k", "1", "--explain")
    assert result.stdout == folder.run("seeds", "a.py:3", "-k", "1").stdout
    lines = [line.removeprefix("branchseed: ").strip() for line in result.stderr.splitlines()]
    assert lines[:2] == ["From the source alone:", "f(n=None) [first call]: raises TypeError in f"]
    assert "f(n=1) [mending]: turned away: share == 25 must be true (line 3)" in lines
    assert any(line.startswith("f(n=4) [") and line.endswith("]: takes it") for line in lines)


def test_the_static_pool_gets_past_a_check_that_cannot_be_inverted(folder):
    code = f"""\
        import zlib
        def f(code: str):
            if zlib.crc32(code.encode()) != {zlib.crc32(b"tamarind")}: return
            if code == "tamarind": pass
    """
    folder.write({"a.py": code})
    result = folder.run("seeds", "a.py:4", "--explain", "--json")
    assert "f(code='tamarind') [static pool]: takes it" in result.stderr
    assert json.loads(result.stdout)["seeds"][0]["checked"]


def test_origin_names_the_pool_that_gave_the_value(folder):
    code = """\
        import os
        def f(word):
            if word == "root": pass
            if word == os.getcwd().upper(): pass
        f("guest")
    """
    folder.write({"a.py": code})
    folder.run("trace", sys.executable, "a.py")
    origins = [folder.json("seeds", f"a.py:{line}")["seeds"][0]["origin"] for line in (3, 4)]
    assert origins == ["static", "dynamic"]
