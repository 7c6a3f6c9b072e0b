"""`show --cfg`. Graphviz itself reads the DOT."""

import json
import re
import subprocess
from pathlib import Path

import pytest

FIXTURES = sorted((Path(__file__).parents[2] / "cfg/graphs").glob("*.py"))
HOSTILE = [
    r'''a == "\"]; x -> y [\N\l"''',
    "a == '<b>&amp;</b>`#35;%%{}$$x$$'",
    "__a__ == '漢|*x*'",
]


def drawn(folder, *words):
    """The texts that Graphviz draws for each arrow: its tail, its label and its head."""
    result = folder.run("show", *words, "--cfg", "dot")
    assert result.returncode == 0, result.stderr
    laid_out = subprocess.run(
        ["dot", "-Tjson"], input=result.stdout, capture_output=True, encoding="utf-8", check=True
    )
    assert laid_out.stderr == ""
    graph = json.loads(laid_out.stdout)

    def text(item):
        return " / ".join(step["text"] for step in item.get("_ldraw_", []) if step["op"] == "T")

    nodes = [text(node) for node in graph["objects"]]
    return {
        (nodes[edge["tail"]], text(edge).strip() or edge.get("style", ""), nodes[edge["head"]])
        for edge in graph["edges"]
    }


def test_a_function_with_its_recorded_outcomes(shop):
    assert drawn(shop, "shop/cart.py:7") == {
        ("discount", "", 'kind, _, code = coupon.partition(":")'),
        ('kind, _, code = coupon.partition(":")', "", '9: kind == "staff"'),
        ('9: kind == "staff"', "true", "10: code == CODE"),
        ('9: kind == "staff"', "false", "return 0"),
        ("10: code == CODE", "never true", "11: total > 100"),
        ("10: code == CODE", "false", "return 0"),
        ("11: total > 100", "never true", "return rebate(total)"),
        ("11: total > 100", "never false", "return 0"),
        ("return rebate(total)", "", "return"),
        ("return 0", "", "return"),
    }
    assert drawn(shop, "shop/cart.py:discount") == drawn(shop, "shop/cart.py:11")


def test_loops_handlers_and_decisions_inside_a_statement(folder):
    code = '''\
        def f(texts):
            """Not drawn."""
            for text in texts:
                try:
                    first()
                    n = int(text) or 1
                except ValueError:
                    continue
    '''
    folder.write({"a.py": code})
    loop, handler, body = "3: for text in texts", "7: except ValueError", "n = int(text) or 1"
    arrows = drawn(folder, "a.py")
    assert {arrow for arrow in arrows if arrow[1] != "dotted"} == {
        ("f", "", loop),
        (loop, "true", "first()"),
        (loop, "false", "return"),
        ("first()", "", "6: int(text)"),
        ("6: int(text)", "true", body),
        ("6: int(text)", "false", "6: 1"),
        ("6: 1", "true", body),
        (body, "", loop),
        (handler, "true", "continue"),
        ("continue", "", loop),
    }
    assert {("first()", "dotted", handler), (handler, "dotted", "raise")} <= arrows


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_every_branch_of_every_construct_is_drawn_in_both_languages(folder, fixture):
    folder.write({"a.py": fixture.read_text()})
    forks = {tail for tail, _, _ in drawn(folder, "a.py") if re.match(r"\d+: ", tail)}
    for branch in folder.branches():
        assert any(
            fork.startswith(f"{branch['line']}: ") and branch["text"] in fork for fork in forks
        )
    mermaid = folder.run("show", "a.py", "--cfg", "mermaid").stdout
    assert mermaid.count('{{"') == len(folder.branches())


def test_labels_stay_text(folder):
    folder.write({"a.py": "def f(a):\n" + "".join(f"    if {text}: pass\n" for text in HOSTILE)})
    labels = [f"{line}: {text}" for line, text in enumerate(HOSTILE, 2)]
    assert {tail for tail, _, _ in drawn(folder, "a.py")} == {"f", "pass", *labels}

    mermaid = folder.run("show", "a.py:f", "--cfg", "mermaid").stdout
    quoted = re.findall(r'\{\{"(.*)"\}\}', mermaid)
    assert [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), text) for text in quoted] == labels
    assert not set('"<>&`%$*|\\{}:#') & set(re.sub(r"#\d+;", "", "".join(quoted)))


def test_mermaid(shop):
    assert shop.run("show", "shop/tax.py:2", "--cfg", "mermaid", "--context", "staff").stdout == (
        "flowchart TD\n"
        '  n1_0(["rate"])\n'
        "  n1_1{{\"2#58; land == 'NL'\"}}\n"
        '  n1_2["9"]\n'
        '  n1_3["0"]\n'
        "  n1_4[\"return 9 if land == 'NL' else 0\"]\n"
        '  n1_5(["return"])\n'
        "  n1_0 --> n1_1\n"
        "  n1_1 -->|true| n1_2\n"
        "  n1_1 -->|false| n1_3\n"
        "  n1_2 --> n1_4\n"
        "  n1_3 --> n1_4\n"
        "  n1_4 --> n1_5\n"
    )
