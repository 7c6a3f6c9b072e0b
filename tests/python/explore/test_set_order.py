"""Which modules get further hash seeds."""

import ast

import pytest

from branchseed.explore.set_order import shows_set_order


@pytest.mark.parametrize(
    "text",
    [
        "KNOWN = frozenset(('a', 'b'))\ndef f(x): return x in KNOWN",
        "def f(x): return x in IMPORTED | {'c'}",
        "def f(x): return len(set(x)) == len(x) or isinstance(x, set)",
        "def f(x): return set(x).issuperset(set('ab'))",
        "def f(xs):\n seen = set()\n seen.add(xs[0])\n return sorted(seen - IMPORTED)",
        "class A:\n NAMES = {'a', 'b'}\n def f(self, x): return x in self.NAMES",
    ],
)
def test_a_set_that_is_only_asked_shows_no_order(text):
    assert not shows_set_order(ast.parse(text), ["IMPORTED"])


@pytest.mark.parametrize(
    "text",
    [
        "def f(x): return list(set(x))",
        "def f(x): return {x, 'a'}",
        "def f(): return ','.join(IMPORTED)",
        "def f(x):\n left = set(x) - IMPORTED\n other = left.copy()\n return other.pop()",
        "def f(x): return sorted({*x}, key=len)",
        "def f(x): raise ValueError(f'{IMPORTED - x}')",
        "def f(x): return [each for each in IMPORTED.union(x)]",
        "def f(self): self.tags = set()",
        "tags = field(default_factory=set)",
        "class A:\n NAMES = {'a', 'b'}\n def f(self): return next(iter(self.NAMES))",
    ],
)
def test_any_other_use_may(text):
    assert shows_set_order(ast.parse(text), ["IMPORTED"])


def test_no_assertion_rests_on_the_order_of_two_items(generate, run_pytest):
    text = "\n".join(f"def pair_{n}():\n    return list({{'a{n}', 'b{n}'}})" for n in range(24))
    report = generate("pairs", text)
    assert report.text.count("assert sorted(") == report.tests == 24
