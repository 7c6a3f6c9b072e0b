"""From a condition back through several steps to an input that starts out empty.

The result that one rule asks of the next is often filler or a mere sample, which the next step
cannot give. These chains hold only if the rules understand each other.
"""

import re
import struct

import pytest

X = object()  # Where the result of the step before goes, if not first.
URL = re.compile(r"(?P<scheme>[a-z]+)://(?P<host>[^/:]+)(?::(?P<port>\d+))?(?P<path>/.*)?$")
TRUE = ("truth",)

CHAINS = [
    ("", ("str.strip",), ("str.upper",), ("eq", "OK")),
    ("", ("str.strip",), ("str.upper",), ("len",), ("gt", 3)),
    ("", ("str.lower",), ("str.split",), ("getitem", 2), ("int",), ("ge", 400)),
    ("", ("str.split", "."), ("len",), ("eq", 4)),
    ("", ("str.split", "."), ("getitem", -1), ("str.isdigit",)),
    ("", ("str.split", "=", 1), ("unpack", 2, -1), ("getitem", 1), ("str.strip", '"'), TRUE),
    ("", ("str.splitlines",), ("getitem", 1), ("str.startswith", "\t")),
    ("", ("str.splitlines",), ("len",), ("gt", 2)),
    ("", ("str.partition", ":"), ("getitem", 2), ("float",), ("lt", -0.5)),
    ("", ("str.rpartition", "@"), ("getitem", 1), TRUE),
    ("", ("str.rpartition", "@"), ("getitem", 0), ("len",), ("gt", 64)),
    ("", ("str.replace", "-", ""), ("getitem", slice(3)), ("contains", ("978", "979"), X)),
    ("", ("str.replace", " ", ""), ("getitem", slice(2, 4)), ("int",), ("eq", 7)),
    ("", ("getitem", slice(None, None, -1)), ("getitem", 1), ("ord",), ("gt", 127)),
    ("", ("getitem", slice(1, -1)), ("contains", ",")),
    ("", ("getitem", slice(4, None)), ("str.find", ":"), ("ne", -1)),
    ("", ("str.strip",), ("str.find", " "), ("ge", 0)),
    ("", ("str.strip",), ("str.count", " "), ("gt", 1)),
    ("", ("str.split",), ("str.join", " ", X), ("eq", "a b")),
    ("", ("str.split",), ("str.join", "", X), ("len",), ("eq", 5)),
    ("", ("str.split", ","), ("set",), ("len",), ("gt", 2)),
    ("", ("str.split", ","), ("sorted",), ("getitem", 0), ("eq", "m")),
    ("", ("set",), ("sub", frozenset("abc")), TRUE),
    ("", ("set",), ("and", frozenset("<>")), TRUE),
    ("", ("set",), ("len",), ("ge", 5)),
    ("", ("str.encode",), ("len",), ("gt", 63)),
    ("", ("str.encode",), ("getitem", 0), ("ge", 0x80)),
    ("", ("str.zfill", 8), ("getitem", slice(2)), ("eq", "42")),
    ("", ("str.title",), ("str.endswith", " Jr")),
    ("", ("add", "/"), ("len",), ("gt", 9)),
    ("", ("concat", "<", X, ">"), ("contains", "::")),
    ("", ("os.path.splitext",), ("getitem", 1), ("str.lower",), ("contains", {".png"}, X)),
    ("", ("os.path.basename",), ("str.startswith", ".")),
    ("", ("os.path.dirname",), TRUE),
    ("", ("json.loads",), ("getitem", "items"), ("getitem", 0), ("getitem", "id"), ("gt", 9)),
    (
        "",
        ("base64.b64decode",),
        ("bytes.decode",),
        ("str.split", ":"),
        ("getitem", 1),
        ("eq", "pw"),
    ),
    ("", ("bytes.fromhex",), ("len",), ("eq", 16)),
    ("", ("int", 16), ("and", 0x8000), TRUE),
    ("", ("urllib.parse.unquote",), ("contains", "..")),
    ("", ("dict.get", {"k": 1, "m": 1000}, X), ("is", None), ("eq", False)),
    ("", ("str.upper",), ("getitem", {"K": 1, "M": 1000}, X), ("gt", 5)),
    ("", ("getitem", 0), ("unicodedata.category",), ("str.startswith", "M")),
    ("", ("re.Pattern.search", URL, X), ("re.Match.group", "port"), TRUE),
    ("", ("re.Pattern.search", URL, X), ("re.Match.group", "port"), ("int",), ("gt", 65535)),
    ("", ("re.Pattern.search", URL, X), ("re.Match.groups",), ("getitem", 3), ("len",), ("gt", 5)),
    ("", ("re.Pattern.search", URL, X), ("re.Match.group", "path"), ("str.endswith", ".php")),
    ("", ("re.Pattern.search", URL, X), ("re.Match.group", "path"), ("contains", "?")),
    (
        "",
        ("re.Pattern.search", URL, X),
        ("re.Match.groupdict",),
        ("getitem", "host"),
        ("eq", "x.y"),
    ),
    ("", ("str.upper",), ("re.Pattern.search", re.compile(r"^\w\w\d$"), X), TRUE),
    ("", ("str.lower",), ("re.Pattern.search", re.compile(r"^[A-Fa-f]{2}$"), X), TRUE),
    ("", ("str.strip",), ("re.Pattern.search", re.compile(r"\s"), X), TRUE),
    ("", ("re.findall", r"\d+", X), ("len",), ("eq", 3)),
    ("", ("re.findall", r"\d+", X), ("getitem", 1), ("int",), ("gt", 59)),
    ("", ("re.sub", r"\D", "", X), ("len",), ("eq", 10)),
    ("", ("re.sub", r"\D", "", X), TRUE),
    ("", ("re.split", r"[,;]\s*", X), ("getitem", 2), ("eq", "q")),
    (b"", ("getitem", slice(4, 8)), ("struct.unpack", ">I", X), ("getitem", 0), ("gt", 1000)),
    (b"", ("getitem", slice(2, 4)), ("int.from_bytes", "big"), ("eq", 1)),
    (b"", ("getitem", 3), ("rshift", 4), ("and", 3), ("eq", 2)),
    (b"", ("bytes.hex",), ("str.startswith", "ff")),
    (b"", ("bytes.hex",), ("str.startswith", "f")),
    (b"", ("bytes.decode", "ascii"), ("str.isupper",)),
    (0, ("mul", 3), ("add", 1), ("gt", 100)),
    (0, ("mul", -3), ("lt", -100)),
    (0, ("truediv", 1024), ("ge", 1.5)),
    (0, ("floordiv", 60), ("mod", 24), ("eq", 23)),
    (0, ("divmod", 60), ("getitem", 1), ("gt", 30)),
    (0, ("mul", 2), ("mod", 7), ("eq", 3)),
    (0, ("sub", 50), ("abs",), ("lt", 2)),
    (0, ("pow", 2), ("gt", 50)),
    (0, ("str",), ("len",), ("gt", 5)),
    (0, ("str",), ("str.endswith", "99")),
    (0, ("str",), ("str.startswith", "-")),
    (0, ("str",), ("contains", "7")),
    (0, ("bin",), ("str.count", "1"), ("eq", 3)),
    (0, ("format", "x"), ("len",), ("eq", 3)),
    (0, ("mod", "%d", X), ("len",), ("eq", 3)),
    (0, ("chr",), ("str.isupper",)),
    (0, ("range",), ("len",), ("gt", 2)),
    (0, ("min", 10), ("gt", 5)),
    (0.0, ("mul", 100), ("round",), ("eq", 33)),
    (0.0, ("mod", 1), TRUE),
    (0.0, ("str",), ("contains", "e")),
    ([], ("sum",), ("gt", 10)),
    ([], ("max",), ("ge", 7)),
    ([], ("getitem", slice(1, None)), ("getitem", 0), ("getitem", "k"), ("eq", 1)),
    ([], ("enumerate",), ("getitem", 2), ("getitem", 1), ("eq", "x")),
    ([], ("reversed",), ("getitem", 0), ("lt", 0)),
    ([], ("str.join", ",", X), ("len",), ("gt", 3)),
    ({}, ("dict.get", "a", {}), ("dict.get", "b"), ("eq", 1)),
    ({}, ("dict.get", "n", 0), ("int",), ("gt", 1)),
    ({}, ("dict.items",), ("getitem", 0), ("getitem", 0), ("str.startswith", "_")),
    ({}, ("dict.values",), ("any",)),
    ({}, ("dict.keys",), ("set",), ("ge", {"a", "b"})),
    (None, ("getitem", 0), ("getitem", 1), ("eq", 2.5)),
    (None, ("len",), ("mod", 2), TRUE),
]
ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, struct.error)


def bind(step, value):
    name, *arguments = step
    position = next((i for i, argument in enumerate(arguments) if argument is X), None)
    if position is None:
        return name, [value, *arguments], 0
    return name, [*arguments[:position], value, *arguments[position + 1 :]], position


def forward(rules, steps, value):
    """The input and each result, up to the step that raises."""
    values = [value]
    for step in steps:
        try:
            values.append(rules.run(*bind(step, values[-1])[:2]))
        except ERRORS:
            break
    return values


def backward(rules, steps, values, wanted):
    if not steps:
        yield wanted
        return
    name, arguments, position = bind(steps[-1], values[len(steps) - 1])
    for answer in rules.invert(name, arguments, [position], wanted):
        yield from backward(rules, steps[:-1], values, answer.arguments[position])


def solve(rules, steps, value):
    """Mends each step that raises, and then inverts the last. Each round must get further."""
    values = forward(rules, steps, value)
    done = len(values) - 1
    if done == len(steps):
        inputs = backward(rules, steps, values, True)
        return any(forward(rules, steps, x)[done:] == [True] for x in inputs)
    name, arguments, position = bind(steps[done], values[done])
    if values[done] is None and name.startswith("re.Match."):
        options = [True]
    else:
        options = [a.arguments[position] for a in rules.ask("mend", name, arguments, [position])]
    return any(
        len(forward(rules, steps, x)) > len(values) and solve(rules, steps, x)
        for option in options
        for x in backward(rules, steps[:done], values, option)
    )


@pytest.mark.parametrize("chain", CHAINS, ids=lambda chain: "+".join(s[0] for s in chain[1:]))
def test_a_condition_is_met_through_its_steps(rules, chain):
    start, *steps = chain
    assert forward(rules, steps, start)[len(steps) :] != [True]
    assert solve(rules, steps, start)
