"""Which of the possible answers a rule gives, and in what order."""

import io
import math
import re

import pytest

DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")

# Primitive, arguments, the movable one, the wanted result, and its best new value.
BEST = [
    ("gt", [0, 10], 0, True, 11),
    ("gt", [50, 10], 0, False, 10),
    ("ge", [50, 10], 0, False, 9),
    ("lt", [10, 0], 1, True, 11),
    ("gt", [None, 10], 0, True, 11),
    ("gt", [0.0, 0.5], 0, True, 1.0),
    ("le", ["z", "9"], 0, True, "9"),
    ("ge", [(1, 0, 7), (3, 8)], 0, True, (3, 8, 7)),
    ("eq", [..., b"ok"], 0, True, b"ok"),
    ("ne", ["GET", "GET"], 0, True, "GEX"),
    ("truth", [b""], 0, True, b"a"),
    ("truth", [[1]], 0, False, []),
    ("contains", ["key", "="], 0, True, "key="),
    ("contains", ["aaaaa", "@"], 0, True, "aa@aa"),
    ("contains", [{"a": 1}, "b"], 0, True, {"a": 1, "b": 1}),
    ("contains", [[1, 2, 1], 1], 0, False, [2]),
    ("contains", [None, 5], 0, True, [5]),
    ("str.startswith", ["x.py", "test_"], 0, True, "test_x.py"),
    ("str.startswith", ["http.org", "https"], 0, True, "https.org"),
    ("str.startswith", ["aaaaaa", "ID"], 0, True, "IDaaaa"),
    ("str.startswith", ["[1,", "null", 3], 0, True, "[1,null"),
    ("str.endswith", [None, ".py"], 0, True, ".py"),
    ("str.isdigit", ["12x4"], 0, True, "1214"),
    ("str.isupper", ["ab-c"], 0, True, "AB-C"),
    ("len", ["42"], 0, 4, "4211"),
    ("len", [["x"]], 0, 3, ["x", "x", "x"]),
    ("len", ["<aaaa>"], 0, 3, "<a>"),
    ("str.lower", ["KeY"], 0, "key=", "KeY="),
    ("str.strip", [" a\n"], 0, "b", " b\n"),
    ("str.replace", ["a-b", "-", ""], 0, "abc", "a-bc"),
    ("str.split", ["a\t b"], 0, ["a", "c"], "a\t c"),
    ("getitem", ["abc", 1], 0, "X", "aXc"),
    ("getitem", [None, "k"], 0, 5, {"k": 5}),
    ("getitem", [[], 2], 0, "x", ["", "", "x"]),
    ("getitem", ["", slice(2, 4)], 0, "xy", "aaxy"),
    ("dict.get", [{"a": 1, "b": 2}, "a"], 0, None, {"b": 2}),
    ("int", ["07"], 0, 3, "03"),
    ("int", ["0x0", 16], 0, 255, "0xff"),
    ("mod", [100, 7], 0, 3, 101),
    ("and", [0b1001, 0b0110], 0, 0b0100, 0b1101),
    ("rshift", [0x0F, 4], 0, 2, 0x2F),
    ("abs", [-1], 0, 5, -5),
    ("int.from_bytes", [b"\0\0\0\0", "big"], 0, 258, b"\0\0\1\2"),
    ("os.path.basename", ["/srv/x"], 0, "y", "/srv/y"),
    ("re.search", [r"\d", "id-"], 1, True, "id-1"),
    ("re.fullmatch", [r"\d+-\d+", "aaaaaa"], 1, True, "1111-1"),
    ("re.Pattern.match", [re.compile("true"), "[1,", 3], 1, True, "[1,true"),
    ("re.match", [rb"\x00+", None], 1, True, b"\0"),
    ("io.StringIO", [""], 0, io.StringIO("x"), "x"),
]

# The same, where the wanted result cannot be had and only stands for its like.
NEAR = [
    ("mul", [0, 2], 0, 11, 6),
    ("math.sqrt", [0], 0, 2.5, 7),
    ("mul", [50, 2], 0, 11, 5),
    ("and", [1, 8], 0, 1, 9),
    ("str.upper", [""], 0, "aaa", "aaa"),
    ("str.strip", [""], 0, " ", "a a"),
    ("str.split", [""], 0, [0, 0], "a a"),
    ("str.partition", ["k", "="], 0, ("k", "", "v"), "k=v"),
    ("str.partition", ["k", "="], 0, ("k", "a", ""), "k="),
    ("os.path.splitext", [""], 0, ("", ".py"), "a.py"),
    ("str", [0], 0, "0111", 1111),
    ("range", [0], 0, [0, 0, 0], 3),
    ("set", [""], 0, {0, 1}, "ab"),
    ("sub", [set(), {"a", "b"}], 0, {0}, {"x"}),
    ("and", [set(), {"a"}], 0, {0}, {"a"}),
    ("dict.get", [{"x": 7}, ""], 1, True, "x"),
    ("getitem", [[1, 2, 90], 0], 1, 51, 2),
    ("dict.items", [{}], 0, [0], {"a": 0}),
]


@pytest.mark.parametrize(("name", "arguments", "movable", "wanted", "best"), BEST)
def test_the_smallest_edit_is_first(rules, name, arguments, movable, wanted, best):
    first = rules.invert(name, arguments, [movable], wanted)[0]
    assert (repr(first.arguments[movable]), first.near) == (repr(best), False)


@pytest.mark.parametrize(("name", "arguments", "movable", "wanted", "best"), NEAR)
def test_an_impossible_result_is_approached(rules, name, arguments, movable, wanted, best):
    first = rules.invert(name, arguments, [movable], wanted)[0]
    assert (repr(first.arguments[movable]), first.near) == (repr(best), True)


@pytest.mark.parametrize(
    ("name", "arguments", "wanted"),
    [
        ("len", [""], -1),
        ("len", [""], 10**9),
        ("abs", [0], -1),
        ("mod", [0, 5], 7),
        ("str.startswith", ["", ""], False),
        ("str.strip", [""], 5),
        ("getitem", ["abc", 0], "xy"),
        ("no.such.primitive", [0], 1),
    ],
)
def test_no_answer_where_there_is_none(rules, name, arguments, wanted):
    assert rules.invert(name, arguments, [0], wanted) == []


@pytest.mark.parametrize(
    ("name", "arguments", "movable", "kind"),
    [
        ("eq", ["", "a"], 0, "full"),
        ("gt", [0, 1], 0, "boundary"),
        ("str.startswith", ["", "a"], 0, "prefix"),
        ("str.endswith", ["", "a"], 0, "suffix"),
        ("contains", ["", "a"], 0, "fragment"),
        ("contains", [["a"], ""], 1, "member"),
        ("str.isdigit", [""], 0, "class"),
        ("truth", [""], 0, "truth"),
        ("re.match", ["a", ""], 1, "pattern"),
    ],
)
def test_a_condition_names_its_kind(rules, name, arguments, movable, kind):
    assert rules.invert(name, arguments, [movable], True)[0].kind == kind


def test_every_member_is_offered_up_to_the_limit(rules):
    for size, offered in [(40, 40), (500, 64)]:
        answers = rules.invert("contains", [list(range(size)), -1], [1], True)
        assert [a.arguments[1] for a in answers] == list(range(offered))


def test_floats_get_the_adjacent_value_and_nan(rules):
    above = [a.arguments[0] for a in rules.invert("gt", [0.0, 0.5], [0], True)]
    assert math.nextafter(0.5, 1) in above
    assert any(math.isnan(a.arguments[0]) for a in rules.invert("gt", [1.0, 0.5], [0], False))


def test_a_product_of_two_inputs_is_factored(rules):
    assert [7, 13] in [a.arguments for a in rules.invert("mul", [0, 0], [0, 1], 91)]


def test_only_nan_differs_from_itself(rules):
    x = rules.Input(0, origin=1)
    [answer] = rules.invert("ne", [x, x], [0, 1], True)
    assert all(map(math.isnan, answer.arguments))


def test_a_display_keeps_its_length_and_its_constants(rules):
    answers = rules.invert("contains", [(1, rules.Input(0, origin=1), 3), 7], [0], True)
    assert [a.arguments[0] for a in answers] == [(1, 7, 3)]


def test_keywords_are_honoured(rules):
    [answer] = rules.invert("str.split", [""], [0], ["a", "b"], {"sep": ";"})
    assert answer.arguments == ["a;b"]
    first = rules.invert("int.from_bytes", [b"\0\0"], [0], -2, {"byteorder": "little", "signed": 1})
    assert first[0].arguments == [b"\xfe\xff"]


@pytest.mark.parametrize("method", ["match", "fullmatch", "search"])
@pytest.mark.parametrize("subject", ["", "2024-01", "x 2024-01-02 y", None])
@pytest.mark.parametrize("wanted", [True, False])
def test_a_pattern_is_fitted_and_missed(rules, method, subject, wanted):
    answers = rules.invert(f"re.{method}", [DATE.pattern, subject], [1], wanted)
    assert len(answers) > 1
    assert {bool(getattr(DATE, method)(a.arguments[1])) for a in answers} == {wanted}


@pytest.mark.parametrize(
    ("subject", "group", "wanted", "edited"),
    [
        ("on 2024-01, at", 2, "12", "on 2024-12, at"),
        ("on 2024-01, at", 3, "31", "on 2024-01-31, at"),
        ("on 2024-01-31, at", 3, None, "on 2024-01, at"),
        ("2024-01", 3, "a", "2024-01-11"),
    ],
)
def test_a_group_changes_and_the_rest_of_the_subject_stays(rules, subject, group, wanted, edited):
    match = rules.invert("re.Match.group", [DATE.search(subject), group], [0], wanted)[0]
    back = rules.invert("re.Pattern.search", [DATE, subject], [1], match.arguments[0])
    assert [a.arguments[1] for a in back] == [edited]
