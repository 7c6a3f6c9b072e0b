"""Valid source gives the tree that CPython gives."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from . import ast_oracle, snippets


def shapes(tree):
    """The tree without its positions."""
    if not isinstance(tree, list):
        return tree
    return [shapes(part) for part in (tree[:1] + tree[3:] if ast_oracle.is_node(tree) else tree)]


@pytest.mark.parametrize("source", snippets.VALID)
def test_snippet(agrees, source):
    agrees(source)


@pytest.mark.skipif(sys.version_info < (3, 11), reason="the syntax is new in 3.11")
@pytest.mark.parametrize(
    "source",
    [
        "try: a\nexcept* B as c: d\nexcept *(E, F): g",
        "a[*b]; a[*b, c:d]; x: tuple[*a[b]]\ndef f(*a: *b[c]): pass",
    ],
)
def test_syntax_of_3_11(agrees, source):
    agrees(source)


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("def f[T: (a, b) = int, *U = *c, **P](x): ...", "def f(x): ..."),
        ("class A[T=int](B): ...\nclass C[T]: ...", "class A(B): ...\nclass C: ..."),
        ("try: a\nexcept  B, C : d", "try: a\nexcept (B, C): d"),
        ("lazy import a.b as c; lazy from . import d", "import a.b as c; from . import d"),
        ("lazy = lazy.b; import lazy", "(lazy) = (lazy).b; import lazy"),
        ("f'{a['k']} {f'{f'{b}'}'}'", """f'''{a["k"]} {f"{f'{b}'}"}'''"""),
        ("f'{a # }'\n + b}'", "f'{a + b}'"),
        ("f'{a + # note\n '#' = }'", "f'''a + \n '#' = {a + '#'!r}'''"),
        (r"f'{'\n'.join(a)!r :>{w:{x}}}'", r"f'{'''\x0a'''.join(a)!r:>{w:{x}}}'"),
    ],
)
def test_newer_syntax_reads_as_its_older_spelling(parse, newer, older):
    answer = parse(newer)
    assert answer["problems"] == []
    assert shapes(answer["tree"]) == shapes(parse(older)["tree"])


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("[*a for a in b if c]", "[item for a in b if c for item in a]"),
        ("{*a.b for a in c}", "{item for a in c for item in a.b}"),
        ("f(*a or b for a in c)", "f(item for a in c for item in (a or b))"),
        ("{**a for a in b}", "{key: item for a in b for key, item in {**a}.items()}"),
        ("{**{c: d for c in a}, **b}", "{**{c: d for c in a}, **b}"),
    ],
)
def test_unpacking_in_a_comprehension_is_one_more_loop(parse, newer, older):
    answer = parse(newer)
    assert answer["problems"] == []
    assert str(shapes(answer["tree"])).replace("'.", "'") == str(shapes(parse(older)["tree"]))


@pytest.mark.parametrize(
    "source",
    ["lazy from a import *", "def f():\n lazy import a", "[**a for a in b]", "{*a: b for a in c}"],
)
def test_what_python_3_15_still_refuses(parse, source):
    assert parse(source)["problems"]


def test_type_alias(parse):
    *_, names, _, _, body = shapes(parse("type A[T=int] = L[T]; type type = b")["tree"])
    assert names == ["A", "type"]
    assert body == [
        ["TypeAlias", "A", ["Subscript", ["Name", "L"], ["Name", "T"]]],
        ["TypeAlias", "type", ["Name", "b"]],
    ]


def test_template_string_is_opaque_but_keeps_its_fields(parse):
    [[_, template]] = shapes(parse("t'a{b!r}' Rt'\\n'")["tree"])[-1]
    text = ["Constant", ["str", "a"]], ["Constant", ["str", "\\n"]]
    assert template == ["Opaque", [text[0], ["Formatted", ["Name", "b"], ord("r"), None], text[1]]]


def test_the_oracle_notices_a_wrong_tree(parse):
    for ours, theirs in [("a+b*c", "a*b+c"), ("1.", "1"), ("a=1", "a=2"), ("a+ b", "a+b")]:
        answer = parse(ours) | {"text": theirs}
        assert ast_oracle.difference(theirs.encode(), answer) is not None


def test_sample_of_the_standard_library(driver):
    paths = ast_oracle.standard_library()
    count, faults = ast_oracle.compare(driver("extractor_dump"), paths[:: len(paths) // 20])
    assert count >= 15
    assert faults == []


@pytest.mark.slow
@pytest.mark.parametrize("version", ["this", "3.13", "3.14", "3.15"])
def test_whole_standard_library(driver, version):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = sorted(pyenv.glob(f"versions/{version}.*/bin/python"))
    if version != "this" and not found:
        pytest.skip(f"pyenv has no Python {version}")
    python = found[-1] if found else sys.executable
    command = [python, ast_oracle.__file__, driver("extractor_dump")]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
