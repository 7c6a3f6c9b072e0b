"""Int and Value, which every primitive rests on."""

import itertools
import random

import pytest

from .samples import Samples
from .wire import Made, build, decode, encode, exact

# On either side of the sizes at which an Int changes its form or outgrows a float.
EDGES = [
    sign * (2**bits + step) for bits in (0, 53, 63, 64) for step in (-1, 0, 1) for sign in (1, -1)
]


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "floordiv", "mod", "truediv", "and", "or", "xor", "lt", "eq"]
)
def test_integer_operators(library, name):
    generator = random.Random(name)
    large = [generator.getrandbits(bits) * sign for bits in (130, 700) for sign in (1, -1)]
    calls = [(pair, {}) for pair in itertools.product(EDGES + large, repeat=2)]
    assert "unsupported" not in library.check(name, calls)


def test_integers_compare_exactly_with_floats(library):
    calls = [((whole, float(other)), {}) for whole in EDGES for other in EDGES]
    assert set(library.check("le", calls) + library.check("eq", calls)) == {"ok"}


def test_source_evaluates_to_the_value(library):
    samples = Samples("source")
    values = [samples.anything() for _ in range(1500)] + [2**16000, -(2**16000)]
    values = [value for value in values if not (isinstance(value, Made) and "dict" in value.name)]
    for value, words in zip(
        values, library.ask(f"source {encode(v)}" for v in values), strict=True
    ):
        kind, source = decode(words)
        assert kind == "str"
        assert source.isprintable()
        assert exact(eval(source)) == exact(build(value))


def test_an_unknown_has_no_source(library):
    assert decode(library.ask([f"source {encode([...])}"])[0]) == exact(None)


def test_same_tells_types_apart(library):
    values = [
        0,
        False,
        0.0,
        -0.0,
        float("nan"),
        "",
        b"",
        bytearray(),
        [1],
        [True],
        (1,),
        {1},
        {1.0},
    ]
    values += [frozenset([1]), {1: 2, 3: 4}, {3: 4, 1: 2}, 2**70, float(2**70), None]
    pairs = list(itertools.product(values, repeat=2))
    answers = library.ask(f"same {encode(a)} {encode(b)}" for a, b in pairs)
    assert [next(words) for words in answers] == [str(a is b) for a, b in pairs]


def test_a_large_table_keeps_its_order_and_merges_equal_keys(library):
    entries = [(key, i) for i, key in enumerate([*range(40), *map(float, range(30, 50)), True])]
    assert library.check("dict", [((entries,), {})]) == ["ok"]
    calls = [((dict(entries), key), {}) for key in (0, 20.0, 49, 50)]
    assert library.check("dict.pop", calls) == ["ok", "ok", "ok", "raised"]
