"""Between trees and text: literals, operators, layout and imports."""

import ast
import random

import pytest

from branchseed.explore.catalog import Action, Parameter
from branchseed.explore.writer import layout
from branchseed.explore.writer.imports import Imports
from branchseed.explore.writer.operators import with_operators
from branchseed.generation.cases import Const, Display, literal, source
from branchseed.generation.scripts import Script


@pytest.mark.parametrize(
    "value", [10**5000, -float("inf"), "\ud800'\"\\", complex("inf+1j")], ids=type
)
def test_literals_evaluate_to_their_value(value):
    assert eval(literal(value)) == value


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a c", "1, c=1"),
        ("a b c d", "1, 1, c=1, d=1"),
        ("a b c * *", "1, 1, 1, 1, 1"),
        ("a c *", "1, c=1"),
        ("a other", "1, other=1"),
    ],
)
def test_arguments_are_placed_as_the_signature_allows(given, expected):
    kinds = {"b": "position", "c": "either", "*": "*", "d": "keyword", "**": "**"}
    optional = (Parameter(name, required=False, passing=how) for name, how in kinds.items())
    action = Action("f", "f", (Parameter("a", passing="position"), *optional))
    call = action.call((name, Const(1)) for name in given.split())
    assert ", ".join(f"{a.parameter}=1" if a.keyword else "1" for a in call.arguments) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("subject.__eq__(1)", "subject == 1"),
        ("subject.__rpow__(-2)", "(-2) ** subject"),
        ("subject.__contains__('{0}')", "'{0}' in subject"),
        ("subject.__setitem__('k', [])", "subject['k'] = []"),
        ("subject.__len__()", "len(subject)"),
        ("subject.__hash__()", "subject.__hash__()"),
        ("subject.add(1)", "subject.add(1)"),
    ],
)
def test_operators(line, expected):
    assert with_operators(Script((line,)), shadowed={"hash"}).lines == (expected,)


def test_layout_keeps_the_meaning_and_the_width():
    rng = random.Random(1)

    def value(depth):
        if depth == 0 or rng.random() < 0.3:
            text = "".join(rng.choices("ab'\"\\\n\u202e\U0001f600 ", k=rng.choice((0, 3, 90))))
            return rng.choice((text, text.encode(), 7, None, "z" * 200))
        items = [value(depth - 1) for _ in range(rng.randrange(4))]
        return rng.choice((items, tuple(items), dict(enumerate(items))))

    for _ in range(150):
        expected = value(3)
        text = layout.statement(ast.parse(f"result = dict(key={expected!r})").body[0], 0)
        namespace = {}
        exec(text, namespace)
        assert namespace["result"] == {"key": expected}
        assert text.isascii()
        assert max(map(len, text.splitlines())) <= 88


def test_a_long_comparison_breaks_before_its_operator():
    text = f'"{"word " * 14}"'
    assert layout.statement(ast.parse(f"assert {text} in caplog.messages").body[0], 1) == (
        f"    assert (\n        {text}\n        in caplog.messages\n    )"
    )


@pytest.mark.parametrize(
    "text",
    [
        f'reply = {{\n    "{"a" * 40}": 1,\n    "{"b" * 40}": 2,\n}}.get',
        f'{"a" * 75}.reply = (\n    RuntimeError("out of order")\n)',
    ],
)
def test_a_long_assignment_is_split_as_ruff_does(text):
    assert layout.statement(ast.parse(text).body[0], 0) == text


def test_a_set_spells_no_value_twice():
    assert source(Display("set", (Const("a"), Const("b"), Const("a")))) == "{'a', 'b'}"


def test_imports_are_grouped_and_never_clash():
    imports = Imports(
        "app", {"datetime": "from datetime import datetime", "go": "from app import go"}
    )
    first, second = ast.parse("go(datetime(1, 1, 1))"), ast.parse("go(datetime.date(1, 1, 1))")
    imports.provide(first, ())
    imports.provide(second, ("import datetime", "import unused"))
    imports.reserve(ast.parse("pytest"), ["import pytest"])
    assert ast.unparse(second) == "go(datetime_.date(1, 1, 1))"
    standard = "import datetime as datetime_\nfrom datetime import datetime"
    assert imports.blocks("app") == [f"{standard}\n\nimport pytest\n\nfrom app import go"]
