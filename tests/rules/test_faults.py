"""Ending and causing exceptions, and surviving arguments that make no sense."""

import binascii
import io
import json
import math
import random
import re
import struct

import pytest

# Primitive, arguments that raise, the movable ones, and what they raise.
RAISING = [
    ("getitem", ["ab", 4], [0], IndexError),
    ("getitem", [[], -2], [0], IndexError),
    ("getitem", [(1, 2), 5], [1], IndexError),
    ("getitem", [{"a": 1}, "k"], [0], KeyError),
    ("getitem", [{"a": 1}, "k"], [1], KeyError),
    ("getitem", [None, "k"], [0], TypeError),
    ("getitem", [None, 1], [0], TypeError),
    ("getitem", [0, slice(1)], [0], TypeError),
    ("delitem", [{}, "k"], [0], KeyError),
    ("list.pop", [[]], [0], IndexError),
    ("dict.pop", [{}, "k"], [0], KeyError),
    ("set.pop", [set()], [0], KeyError),
    ("set.remove", [set(), 3], [0], KeyError),
    ("list.remove", [[1], 3], [1], ValueError),
    ("list.index", [[], "x"], [0], ValueError),
    ("str.index", ["ab", ":"], [0], ValueError),
    ("str.index", [":b", ":", 1], [0], ValueError),
    ("unpack", [["a"], 3, -1], [0], ValueError),
    ("unpack", ["abc", 2, -1], [0], ValueError),
    ("unpack", [[], 3, 1], [0], ValueError),
    ("unpack", [None, 2, -1], [0], TypeError),
    ("int", [""], [0], ValueError),
    ("int", ["9", 2], [0], ValueError),
    ("int", [None], [0], TypeError),
    ("int", [math.inf], [0], OverflowError),
    ("float", ["1x"], [0], ValueError),
    ("truediv", [1, 0], [1], ZeroDivisionError),
    ("mod", [1.0, 0.0], [0, 1], ZeroDivisionError),
    ("divmod", [1, 0], [1], ZeroDivisionError),
    ("lshift", [1, -1], [1], ValueError),
    ("math.sqrt", [-1], [0], ValueError),
    ("range", [0, 5, 0], [2], ValueError),
    ("chr", [-1], [0], ValueError),
    ("ord", [""], [0], TypeError),
    ("max", [[]], [0], ValueError),
    ("bytes.decode", [b"a\xff"], [0], UnicodeDecodeError),
    ("str.encode", ["é", "ascii"], [0], UnicodeEncodeError),
    ("bytes.fromhex", ["abc"], [0], ValueError),
    ("base64.b64decode", ["a"], [0], binascii.Error),
    ("json.loads", [""], [0], json.JSONDecodeError),
    ("struct.unpack", ["<I", b""], [1], struct.error),
    ("struct.unpack_from", ["<H", b"a", 4], [1], struct.error),
    ("struct.pack", ["B", 300], [1], struct.error),
    ("int.to_bytes", [300, 1, "big"], [0], OverflowError),
    ("re.compile", ["("], [0], re.error),
    ("len", [None], [0], TypeError),
    ("add", [None, 1], [0], TypeError),
    ("add", ["x", 0], [1], TypeError),
    ("add", [None, None], [0, 1], TypeError),
    ("lt", ["", 5], [0], TypeError),
    ("contains", [None, "x"], [0], TypeError),
    ("contains", ["abc", None], [1], TypeError),
    ("bytes.startswith", [b"a", ""], [1], TypeError),
    ("str.join", [",", ["a", 0]], [1], TypeError),
    ("sum", [[1, "a"]], [0], TypeError),
    ("re.match", ["a", None], [1], TypeError),
]


@pytest.mark.parametrize(("name", "arguments", "movable", "error"), RAISING)
def test_an_error_is_mended_and_provoked_again(rules, name, arguments, movable, error):
    with pytest.raises(error):
        rules.run(name, arguments)
    mended = rules.ask("mend", name, arguments, movable)
    assert mended
    for answer in mended:
        rules.run(name, answer.arguments)

    module = {"builtins": "", "json.decoder": "json."}.get(error.__module__, error.__module__ + ".")
    spelled = "re.error" if error is re.error else module + error.__name__
    provoked = rules.ask("provoke", name, mended[0].arguments, movable, spelled)
    assert provoked
    for answer in provoked:
        with pytest.raises(error):
            rules.run(name, answer.arguments)


def test_mending_keeps_what_is_there(rules):
    assert rules.ask("mend", "getitem", ["xy", 3], [0])[0].arguments[0].startswith("xy")
    assert rules.ask("mend", "getitem", [{"a": 1}, "k"], [0])[0].arguments[0]["a"] == 1


def test_a_receiver_takes_the_type_that_its_argument_implies(rules):
    for prefix in (b"GIF8", (b"II", b"MM")):
        assert rules.ask("mend", "str.startswith", ["", prefix], [0])[0].arguments[0] == b""


def test_a_receiver_without_the_method_raises_attribute_error(rules):
    answers = rules.ask("provoke", "str.strip", [""], [0], "AttributeError")
    assert answers
    assert not any(hasattr(answer.arguments[0], "strip") for answer in answers)


def test_a_base_class_is_provoked_and_an_unrelated_one_is_not(rules):
    assert rules.ask("provoke", "getitem", [[1], 0], [0], "LookupError")[0].arguments == [[], 0]
    assert rules.ask("provoke", "getitem", [[1], 0], [0], "OSError") == []


JUNK = [
    *(..., None, True, 0, -1, 2, 300, 10**30, -(2**63), 0.5, math.nan, -math.inf),
    *("", "a", "a,b \ud800", "%s%(", "{0}{", "(a)?", b"", b"\xff\0", bytearray(b"x")),
    *((), ("a", 1), ("", "", ""), [], [...], [[], None], [(1, 2)], {}, {"a": []}, {1: "ab"}),
    *(set(), frozenset("a"), range(3), slice(-2, 9), slice(None, None, -2), slice("a", 0, 0)),
    *(re.compile("(a)|b"), re.search("(a)|b", "b"), io.StringIO("a\n"), struct.Struct("<H")),
]


def throw_junk(rules, seed, rounds):
    rng = random.Random(seed)
    for name in sorted(rules.names()):
        for _ in range(rounds):
            arguments = rng.choices(JUNK, k=rng.choice([0, 1, 1, 2, 2, 2, 3, 4]))
            movable = [i for i in range(len(arguments)) if rng.random() < 0.7]
            task = rng.choice(["invert", "invert", "invert", "mend", "provoke"])
            goal = "Exception" if task == "provoke" else rng.choice(JUNK)
            assert len(rules.ask(task, name, arguments, movable, goal)) <= 64


def test_any_arguments_get_an_answer_or_none(rules):
    throw_junk(rules, seed=1, rounds=8)


@pytest.mark.slow
def test_many_more_arguments_get_an_answer_or_none(rules):
    throw_junk(rules, seed=2, rounds=150)
