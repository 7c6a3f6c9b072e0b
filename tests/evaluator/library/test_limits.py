"""What the library must decline or call a guess, for its size or because CPython may differ."""

import functools

import pytest

from .wire import Made

NESTED = functools.reduce(lambda inner, _: [inner], range(100), [])
LONG = "a" * 60_000

DECLINED = {
    "tower of powers": ("pow", 9, 9**9),
    "long shift": ("lshift", 1, 10**9),
    "long repeat": ("mul", "ab", 10**12),
    "long list": ("mul", [0], 10**9),
    "long sum": ("add", LONG, LONG),
    "long range": ("list", Made("range", (10**30,))),
    "long replacement": ("str.replace", "a" * 1000, "a", "b" * 1000),
    "long search": ("str.find", LONG, LONG[:30_000] + "b"),
    "long padding": ("str.zfill", "", 10**12),
    "wide format": ("format", 1, "9999999999"),
    "wide percent": ("mod", "%*d", (10**12, 1)),
    "wide tabs": ("str.expandtabs", "\t", 2**30),
    "many zeros": ("bytes", 10**12),
    "long layout": ("struct.calcsize", "99999999q"),
    "long numeral": ("int", "1" * 5000),
    "large factorial": ("math.factorial", 10**9),
    "large modular power": ("pow", 3, 2**9000, 2**9000 + 1),
    "deep repr": ("repr", NESTED),
    "deep comparison": ("lt", NESTED, NESTED),
    "deep JSON": ("json.loads", "[" * 50_000),
    "unknown compared": ("eq", [...], [1]),
    "unknown searched": ("contains", [..., 1], 2),
    "unknown joined": ("str.join", "", ["a", ...]),
    "unknown sorted": ("sorted", [..., 1]),
    "unknown hashed": ("set", [...]),
    "unknown formatted": ("mod", "%d", (...,)),
    "partial order": ("sorted", [1.0, float("nan"), 0.0]),
    "complex root": ("pow", -1, 0.5),
    "unregistered codec": ("str.encode", "a", "house-style"),
}

GUESSED = {
    "list of a set": ("list", {"a", "b"}),
    "joined set": ("str.join", "", {"a", "b"}),
    "nested set's text": ("repr", {1: [{"a", "b"}]}),
    "popped set": ("set.pop", {"a", "b"}),
    "compensated sum": ("sum", [0.1] * 10),
    "identity of large ints": ("is", 1000, 1000),
    "default byte order": ("int.from_bytes", b"ab"),
}


@pytest.mark.parametrize("case", [*DECLINED, *GUESSED])
def test_is_not_sure(library, case):
    name, *args = (DECLINED | GUESSED)[case]
    (words,) = library.call(name, [(tuple(args), {})])
    assert next(words) == ("unsupported" if case in DECLINED else "guess")


def test_an_unknown_can_be_moved(library):
    (words,) = library.call("getitem", [(([1, ...], Made("slice", (1, 2))), {})])
    assert list(words)[:6] == ["ok", "tuple", "2", "list", "1", "?"]
