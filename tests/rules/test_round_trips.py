"""Each rule must find its way to a result that some other input is known to give.

A row names primitives and their arguments. A function stands for a movable argument, and draws
its values. Adding a rule means adding a row.
"""

import base64
import io
import json
import math
import random
import re
import struct

import pytest

ROUNDS = 8


def text(alphabet="abAB1 ,-", longest=6, shortest=0):
    return lambda r: "".join(r.choices(alphabet, k=r.randint(shortest, longest)))


def binary(shortest=0, longest=6):
    return lambda r: bytes(r.choices(b"\x00\x01a ,\xff", k=r.randint(shortest, longest)))


def number(low=-20, high=20):
    return lambda r: r.randint(low, high)


def one_of(*values):
    return lambda r: r.choice(values)


def several(draw, kind=list, shortest=0, longest=4):
    return lambda r: kind(draw(r) for _ in range(r.randint(shortest, longest)))


def then(draw, function):
    return lambda r: function(draw(r))


TEXT, INT, NATURAL, BYTES = text(), number(), number(0, 300), binary()
WORD = text("abc", 3, 1)
REAL = then(number(-80, 80), lambda n: n / 8)
ODD_REAL = one_of(0.0, 1.5, -2.0, math.inf, -math.inf, math.nan)
INTS, WORDS, SET = several(number(0, 4)), several(WORD), several(number(0, 4), set)
PAIRS = several(lambda r: (WORD(r), INT(r)))
DICT = then(PAIRS, dict)
KEYED = then(several(lambda r: (r.choice("ab"), INT(r)), shortest=1), dict)
CLASSY = one_of("", "abc", "ABC", "Abc Def", "123", " \t", "a1", "a-b", "é", "²", "\x00", "_x")
LETTER = one_of(*"aZ5 !\u0301\u05d0\u0627\u4e2d\uff21")
PATH = text("ab/.", 7)
LINES = text("ab\n", 7)
TABLE = {"red": 1, "green": 2, "blue": 2}
SETTING = re.compile(r"(?P<key>[a-c]+)=(?P<value>\d+)?(?:;(?P<note>x|yy))?")
MATCH = then(one_of("a=", "- ab=12", "c=7;x", "bb=;yy !"), SETTING.search)
TOKEN = then(one_of("12", "ab", "+"), re.compile(r"(?P<n>\d+)|(?P<w>\w+)|(?P<op>[+*])").search)
RECORD = struct.Struct("<HB")
CLASSES = "isalnum isalpha isascii isdigit islower isspace istitle isupper"

ROWS = [
    ("eq ne lt le gt ge", INT, 3),
    ("eq ne lt le gt ge", -2.5, REAL),
    ("eq ne lt le gt ge", INT, INT),
    ("eq ne lt le gt ge", TEXT, "ab"),
    ("eq ne lt le gt ge", BYTES, b"a"),
    ("eq ne lt le gt ge", several(number(2, 9), tuple), (3, 8)),
    ("eq ne lt le gt ge", SET, {1, 2}),
    ("is", one_of(None, 0, "a"), None),
    ("is", one_of(True, False, None), True),
    ("truth bool", INT),
    ("truth bool len", TEXT),
    ("truth bool len", INTS),
    ("truth bool len", DICT),
    ("truth bool len", SET),
    ("math.isnan math.isinf math.isfinite float.is_integer", ODD_REAL),
    ("math.isclose", one_of(0.0, 2.5), 2.5),
    ("contains", ("a", "bb"), WORD),
    ("contains", TABLE, one_of("red", "x")),
    ("contains", range(3, 12, 2), INT),
    ("contains", "ab,", text(longest=1)),
    ("contains", b"ab", number(95, 100)),
    ("contains", TEXT, "a"),
    ("contains", BYTES, 0),
    ("contains", INTS, 2),
    ("contains", SET, 2),
    ("contains", KEYED, "a"),
    ("contains", WORDS, WORD),
    ("any all", several(number(0, 1))),
    ("set.issubset set.issuperset set.isdisjoint", SET, {1, 2}),
    ("frozenset.issubset frozenset.issuperset frozenset.isdisjoint", frozenset({1, 2}), INTS),
    ("and or sub xor iand ior isub ixor", SET, {1, 2}),
    ("set.intersection set.union set.difference set.symmetric_difference", SET, {1, 2}),
    ("and or sub xor", {1, 2}, SET),
    ("str.startswith str.endswith", text("ab"), "ab"),
    ("str.startswith str.endswith", text("ab"), ("ab", "bb")),
    ("str.startswith str.endswith", text("ab"), "a", 2),
    ("str.startswith str.endswith", text("ab"), "a", 1, -1),
    ("str.startswith str.endswith", "abc", text("abc", 1)),
    ("bytes.startswith bytes.endswith", BYTES, b"\x00"),
    ("str.find str.rfind str.index str.rindex str.count", text("ab,"), ","),
    ("str.find str.rfind str.count", text("ab"), "ab"),
    ("str.find str.count", text("ab,"), ",", 2),
    ("bytes.find bytes.rfind bytes.count", BYTES, 0),
    ("list.index list.count", INTS, 2),
    ("tuple.index tuple.count", (1, 2, 2), number(0, 3)),
    (" ".join(f"str.{name}" for name in CLASSES.split()), CLASSY),
    (" ".join(f"bytes.{name}" for name in CLASSES.split()), then(CLASSY, str.encode)),
    ("str.isdecimal str.isnumeric str.isprintable str.isidentifier", CLASSY),
    ("unicodedata.category unicodedata.bidirectional unicodedata.combining", LETTER),
    ("unicodedata.east_asian_width", LETTER),
    ("unicodedata.name", one_of(*"aZ5é")),
    ("unicodedata.decimal unicodedata.digit", one_of(*"059")),
    ("unicodedata.normalize", "NFD", text("aéñ")),
    ("str.lower str.upper str.casefold str.swapcase str.title str.capitalize", TEXT),
    ("str.strip str.lstrip str.rstrip str.split str.rsplit", TEXT),
    ("str.strip str.lstrip str.rstrip str.removeprefix str.removesuffix", TEXT, "a"),
    ("bytes.strip bytes.upper bytes.split bytes.hex", BYTES),
    ("str.replace", TEXT, "-", "_"),
    ("str.replace", TEXT, ",", ""),
    ("str.replace", text("ab"), "a", "aa"),
    ("str.replace", "x-y-z", "-", WORD),
    ("str.translate", text("abc"), {97: 98, 98: 97, 99: None}),
    ("bytes.translate", BYTES, bytes(range(255, -1, -1))),
    ("str.zfill str.ljust str.rjust str.center", text("12-", 4), 4),
    ("str.zfill str.ljust", "7", number(0, 5)),
    ("str.expandtabs", text("a\t")),
    ("str.split str.rsplit str.partition str.rpartition", TEXT, ","),
    ("str.split str.rsplit", text("a,"), ",", 1),
    ("str.splitlines", LINES),
    ("str.splitlines", LINES, True),
    ("str.join", ",", WORDS),
    ("str.join", "", WORDS),
    ("str.join", WORD, ["x", "y", "z"]),
    ("add", TEXT, "/"),
    ("add", b"<", BYTES),
    ("add concat", TEXT, TEXT),
    ("concat", "<", WORD, ":", WORD, ">"),
    ("add iadd", INTS, [9]),
    ("mul", "ab", number(0, 4)),
    ("mul", TEXT, 2),
    ("format", TEXT, ""),
    ("format", NATURAL, "04x"),
    ("format", WORD, "*>6"),
    ("format", REAL, ".3f"),
    ("mod", "id-%d", INT),
    ("mod", "%s=%3d%%", lambda r: (WORD(r), INT(r))),
    ("mod", "%(a)s.", lambda r: {"a": WORD(r)}),
    ("str.format", "{}:{:02d}", WORD, NATURAL),
    ("str.format", "{{{1!r} {0}", INT, WORD),
    ("str repr ascii hex oct bin", INT),
    ("str repr", WORD),
    ("str repr", REAL),
    ("int float", then(INT, str)),
    ("int", then(NATURAL, hex), 16),
    ("int", then(NATURAL, bin), 0),
    ("float", then(REAL, str)),
    ("int float round math.floor math.ceil math.trunc abs math.fabs neg pos", REAL),
    ("round", REAL, 1),
    ("abs neg pos invert int.bit_length int.bit_count", INT),
    ("ord", LETTER),
    ("chr", NATURAL),
    ("add sub mul truediv floordiv mod divmod and or xor", INT, 6),
    ("add sub mul truediv floordiv mod divmod and or xor", INT, -4),
    ("add sub mul truediv floordiv mod and or xor", 60, number(1, 70)),
    ("add sub mul truediv floordiv mod and or xor", INT, INT),
    ("add sub mul truediv floordiv mod", REAL, 0.5),
    ("add sub mul", number(-(10**30), 10**30), 10**20),
    ("lshift rshift pow", NATURAL, 3),
    ("lshift rshift pow", 12, number(0, 6)),
    ("math.pow", number(0, 9), 2),
    ("math.fmod", NATURAL, 7),
    ("math.sqrt math.isqrt math.log2", one_of(1, 4, 16)),
    ("math.log10", one_of(1, 10, 1000)),
    ("math.copysign", 1, REAL),
    *[("getitem", TEXT, key) for key in (0, 2, -1, -3)],
    *[("getitem", draw, 1) for draw in (BYTES, INTS, several(WORD, tuple))],
    *[
        ("getitem", draw, slice(*bounds))
        for draw in (TEXT, INTS)
        for bounds in [(2,), (1, None), (1, 3), (-2, None), (1, -1), (-3, -1), (None, None, -1)]
    ],
    ("getitem", TEXT, slice(1, None, 2)),
    ("getitem", "abcdef", then(number(0, 4), lambda i: slice(i, i + 2))),
    ("getitem dict.get dict.pop", KEYED, "a"),
    ("dict.get dict.pop dict.setdefault", KEYED, "a", 0),
    ("getitem dict.get", TABLE, one_of("red", "green", "x")),
    ("getitem list.pop", ["x", "y", "z"], number(-3, 2)),
    ("list.pop", INTS),
    ("slice", NATURAL, NATURAL, None),
    ("unpack", several(INT, shortest=2, longest=2), 2, -1),
    ("unpack", WORDS, 2, 1),
    ("list tuple set frozenset sorted reversed enumerate min max", WORDS),
    ("list tuple set sorted reversed enumerate min max", TEXT),
    ("list.copy sum bytes bytearray dict.fromkeys", INTS),
    ("sum", several(one_of(True, False))),
    ("min max", INT, 3),
    ("min max", INT, INT),
    ("zip", INTS, WORDS),
    ("zip", WORDS, "abc"),
    ("range", number(0, 6)),
    ("range", 2, number(0, 12), 3),
    ("range", number(0, 4), number(3, 8)),
    ("dict dict.copy dict.keys dict.values dict.items list", DICT),
    ("dict", PAIRS),
    ("str.encode", text("aé\u4e2d")),
    ("str.encode bytes", text("aé"), "latin-1"),
    ("bytes.decode str", then(text("aé\u4e2d"), str.encode), "utf-8"),
    ("bytes.fromhex binascii.unhexlify", then(BYTES, bytes.hex)),
    ("base64.b64encode base64.urlsafe_b64encode base64.b16encode binascii.hexlify", BYTES),
    ("base64.b64decode binascii.a2b_base64", then(BYTES, base64.b64encode)),
    ("urllib.parse.quote urllib.parse.quote_plus", text("a /é%")),
    ("urllib.parse.unquote urllib.parse.unquote_plus", text("a%201+")),
    ("json.loads", then(one_of({"a": [1, None]}, [], "x", 2.5, True), json.dumps)),
    ("json.dumps", DICT),
    ("int.from_bytes", BYTES, "little"),
    ("int.to_bytes", NATURAL, 2, "big"),
    ("struct.unpack", ">HB", binary(3, 3)),
    ("struct.unpack_from", ">H", binary(3, 6), 1),
    ("struct.Struct.unpack struct.Struct.unpack_from", RECORD, binary(3, 3)),
    ("struct.pack", ">HB", NATURAL, number(0, 9)),
    ("os.path.basename os.path.dirname os.path.split os.path.splitext", PATH),
    ("os.path.isabs os.path.normpath", PATH),
    ("os.path.join", "/srv", PATH),
    ("os.path.join", WORD, "x"),
    ("io.StringIO.read io.StringIO.readline io.StringIO.readlines", then(LINES, io.StringIO)),
    ("io.BytesIO.read", then(BYTES, io.BytesIO), 2),
    ("operator.add operator.and_ operator.lt", INT, 6),
    ("operator.not_ operator.index int.real", INT),
    ("operator.is_ operator.is_not", one_of(None, 1), None),
    ("dict.__getitem__ dict.__contains__", KEYED, "a"),
    ("hmac.compare_digest", one_of("ab", ""), "ab"),
    ("math.gcd math.lcm math.comb", number(0, 9), 4),
    ("math.factorial", number(0, 9)),
    ("math.hypot", one_of(0, 3), 4),
    ("calendar.isleap", number(1990, 2010)),
    ("calendar.monthrange", 2024, number(1, 12)),
    ("math.modf float.as_integer_ratio float.hex", REAL),
    ("keyword.iskeyword", one_of("if", "x")),
    ("unicodedata.is_normalized", "NFD", text("aé")),
    ("shlex.quote html.escape html.unescape os.fsencode sys.intern", text("a <'&")),
    ("textwrap.dedent", text(" a\n")),
    ("dict.popitem", DICT),
    ("set.pop", several(INT, set, longest=1)),
    ("json.load", then(one_of("{}", "[1]", "2"), io.StringIO)),
    ("list", then(LINES, io.StringIO)),
    ("re.compile", WORD),
    ("slice.start slice.stop", then(NATURAL, lambda n: slice(n, 2 * n))),
    ("re.findall re.split", r"\d+", text("a1 2")),
    ("re.findall", r"(\w)=(\d)", one_of("", "a=1", "b=2 c=3")),
    ("re.Pattern.split", re.compile("([,;])"), text("a,;")),
    ("re.sub", r"\s+", "_", TEXT),
    ("re.escape", TEXT),
    ("re.Match.group getitem re.Match.start re.Match.end", MATCH, "value"),
    ("re.Match.group", MATCH, 3),
    ("re.Match.group", MATCH, 1, 2),
    ("re.Match.group re.Match.groups re.Match.groupdict re.Match.string", MATCH),
    ("re.Match.lastgroup re.Match.lastindex", TOKEN),
]
CASES = [
    pytest.param(name, spec, id=f"{name}-{row}")
    for row, (names, *spec) in enumerate(ROWS)
    for name in names.split()
]
ERRORS = (ArithmeticError, LookupError, ValueError, struct.error)


def check(rules, name, spec, rounds):
    rng = random.Random(name)
    movable = [i for i, argument in enumerate(spec) if callable(argument)]
    reached = 0
    for attempt in range(rounds * 10):
        present, known = ([a(rng) if callable(a) else a for a in spec] for _ in range(2))
        try:
            wanted = rules.run(name, known)
        except ERRORS:
            continue
        # Inputs start out as None or unknown. A match cannot come from nothing.
        if attempt % 4 == 3 and not isinstance(present[movable[0]], re.Match | slice):
            present[movable[0]] = rng.choice([None, ...])
        answers = [a for a in rules.invert(name, present, movable, wanted) if not a.near]
        assert answers, (present, wanted)
        for answer in answers:
            assert rules.run(name, answer.arguments) == wanted, (present, wanted, answer)
        reached += 1
        if reached == rounds:
            return
    pytest.fail("the row's arguments nearly always raise")


@pytest.mark.parametrize("row", range(len(ROWS)), ids=[row[0].split()[0] for row in ROWS])
def test_a_reachable_result_is_reached(rules, row):
    names, *spec = ROWS[row]
    for name in names.split():
        check(rules, name, spec, ROUNDS)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "spec"), CASES)
def test_many_more_results_are_reached(rules, name, spec):
    check(rules, name, spec, 25 * ROUNDS)
