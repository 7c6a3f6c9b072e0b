"""Invalid source is named by its line, and costs as little of the file as it can."""

import random
import re

import pytest

from . import ast_oracle, snippets

INVALID = [
    ("print 'a'", "`print` as a statement is Python 2; call it with parentheses."),
    ("exec code in scope", "`exec` as a statement is Python 2; call it with parentheses."),
    ("raise E, 'a'", "`raise E, x` is Python 2; write `raise E(x)`."),
    ("x = 10L", "The suffix `L` is Python 2; remove it."),
    ("x = 0755", "A leading zero is Python 2; start an octal number with `0o`."),
    ("lambda (a, b): 0", "A tuple as a parameter is Python 2; unpack it in the body."),
    ("a <> b", "The syntax is invalid at `>`."),
    ("x = `a`", "The character U+0060 is allowed only in strings and comments."),
    ("x = “a”", "The character U+201C is allowed only in strings and comments."),
    ("x =\xa01", "The character U+00A0 is allowed only in strings and comments."),
    ("x = a?", "The character `?` is allowed only in strings and comments."),
    ("x = ur'a'", "The syntax is invalid at a string."),
    ("x = 1_", "The number is malformed."),
    ("x = 0b12", "The number is malformed."),
    ("x = 1e", "The number is malformed."),
    ("x = 1 +", "The statement is incomplete."),
    ("x = a b", "The syntax is invalid at a name."),
    ("x := 1", "The syntax is invalid at `:=`."),
    ("x = a as b", "The syntax is invalid at `as`."),
    ("x = a or lambda: b", "The syntax is invalid at `lambda`."),
    ("x = *a", "The syntax is invalid at `*`."),
    ("x = y += 1", "The syntax is invalid at `+=`."),
    ("a, b += 1", "This kind of assignment takes a single target."),
    ("del f()", "This expression cannot be assigned to or deleted."),
    ("f(a=1, b)", "A positional argument follows a keyword argument."),
    ("f(a=1, a=2)", "A keyword argument is repeated."),
    ("lambda a, a: 0", "Two parameters have the same name."),
    ("lambda a=1, b: 0", "A parameter without a default follows one with a default."),
    ("break", "`break` is outside a loop."),
    ("from a import *", "`import *` is allowed only at the top of a module."),
    ("x = f(a, [b", "The `[` is never closed."),
    ("x = f(a]", "The `]` has no matching opening bracket."),
    ("x = a)", "The `)` has no matching opening bracket."),
    ("x = 'a", "The string is never closed."),
    ("x = '''a", "The string is never closed."),
    ("x = 'a' b'b'", "Literals of different types cannot be joined."),
    ("x = b'é'", "A bytes literal can hold only ASCII characters."),
    (r"x = '\x4'", r"The escape `\x` needs a code point of 2 hexadecimal digits."),
    (r"x = 'C:\Users'", r"The escape `\U` needs a code point of 8 hexadecimal digits."),
    (r"x = '\N{NO SUCH}'", r"The escape `\N` names no known character."),
    ("x = f'{}'", "A field of the f-string has no expression."),
    ("x = f'{a'", "A `{` in the f-string is never closed."),
    ("x = f'a}'", "A single `}` in an f-string must be written `}}`."),
    ("x = f'{a!x}'", "An f-string's conversion must be `!r`, `!s` or `!a`."),
    ("x = f'{*}'", "The syntax is invalid at `*`."),
    ("x = f'{a b}'", "The syntax is invalid at a name."),
]


def names(tree):
    """The names that the tree reads or writes."""
    if not isinstance(tree, list):
        return []
    return [tree[3]] if tree[:1] == ["Name"] else [name for part in tree for name in names(part)]


@pytest.mark.parametrize(("statement", "message"), INVALID)
def test_a_bad_statement_costs_only_itself(parse, statement, message):
    source = f"def a(): one\ndef b():\n    two\n    {statement}\n    three\ndef c(): four\n"
    assert ast_oracle.python_error(source.encode())
    answer = parse(source)
    assert answer["problems"] == [[4, message]]
    assert answer["scopes"] == ["<module>", "a", "b", "c"]
    assert names(answer["tree"]) == ["one", "two", "three", "four"]
    broken = answer["tree"][-1][1][-1]
    assert [statement[0] for statement in broken[-1]] == ["Evaluate", "Unsound", "Evaluate"]
    assert answer["dense"]


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("if a = 1:\n one\nelse:\n two", 1, "The syntax is invalid at `=`."),
        ("if one\n two", 1, "The line must end with a colon."),
        ("if f(a:\n one\ntwo", 1, "The `(` is never closed."),
        ("if f(a:  # note\n one\ntwo", 1, "The `(` is never closed."),
        ("if\xa0a:\n one\ntwo", 1, "The character U+00A0 is allowed only in strings and comments."),
        ("if one: pass\nelse if b:\n two", 2, "The syntax is invalid at `if`."),
        ("for a of b:\n one\n break\ntwo", 1, "The syntax is invalid at a name."),
        ("with a as 1:\n one\ntwo", 1, "This expression cannot be assigned to or deleted."),
        ("def f(a b):\n one\ntwo", 1, "The syntax is invalid at a name."),
        ("def f(a,\n      b:\n one\ntwo", 1, "The `(` is never closed."),
        ("def (a):\n one\ntwo", 1, "The syntax is invalid at `(`."),
        ("class A(b c):\n def f(): one\ntwo", 1, "The syntax is invalid at a name."),
        ("dfe f(a):\n one\ntwo", 1, "The syntax is invalid at `:`."),
        ("one\nelse:\n two", 2, "The syntax is invalid at `else`."),
        ("if one:\ntwo", 1, "An indented block must follow this line."),
        ("one\n  two\n  pass", 2, "The indentation matches no open block."),
        ("if one:\n    pass\n  two", 3, "The indentation matches no open block."),
        (
            "if one:\n\tpass\n        two",
            3,
            "The indentation mixes tabs and spaces inconsistently.",
        ),
        ("try:\n one\ntwo", 1, "The `try` has neither `except` nor `finally`."),
        ("try: one\nexcept A, B as c: two", 2, "The syntax is invalid at `as`."),
        ("match one:\n case a * 1: two", 2, "The syntax is invalid at `*`."),
        ("match one:\n case -'a': two", 2, "The syntax is invalid at a string."),
        ("match a b:\n case 1: one\ntwo", 1, "The syntax is invalid at a name."),
        ("one; a b; two", 1, "The syntax is invalid at a name."),
        ("one\nreturn a\ntwo", 2, "`return` is outside a function."),
        ("one\nx = [\n 1,\n 2 3,\n 4,\n]\ntwo", 4, "The syntax is invalid at a number."),
        ("one\nx = [\n 'a,\n 2,\n]\ntwo", 3, "The string is never closed."),
        ("x = f(\n a,\none\ndef g(): two", 1, "The `(` is never closed."),
        ("one\n<<<<<<< HEAD\ntwo", 2, "The syntax is invalid at `<<`."),
    ],
)
def test_blocks_outlive_a_mistake(parse, source, line, message):
    assert ast_oracle.python_error(source.encode())
    answer = parse(source)
    assert answer["problems"] == [[line, message]]
    assert names(answer["tree"]) == ["one", "two"]
    assert answer["dense"]


def test_a_broken_signature_keeps_its_names(parse):
    [[*_, function]] = parse("def f(a, b=(1, c) 2, *d, e, **g): pass")["tree"][-1]
    roles = [parameter[:2] for parameter in function[2]]
    assert roles == [["a", 1], ["b", 1], ["d", 2], ["e", 3], ["g", 4]]


def test_a_failed_statement_leaves_no_scope_or_name(parse):
    answer = parse("x = (y := lambda: 0), 1_\nz = lambda: 0")
    assert answer["scopes"] == ["<module>", "<lambda>"]
    assert answer["tree"][8] == ["z"]


def mutants(count, seed):
    """Valid snippets with a token or two dropped, added, replaced or cut off."""
    rng = random.Random(seed)
    token = re.compile(r"\w+|[*/<>=!:]+|\n *|.", re.DOTALL)
    sources = [token.findall(source) for source in snippets.VALID if source]
    vocabulary = sorted({word for source in sources for word in source} | {"\0", "$", "\r"})
    for _ in range(count):
        words = list(rng.choice(sources))
        for _ in range(rng.choice([1, 1, 2])):
            at = rng.randrange(len(words) + 1)
            new = rng.choice([[], [rng.choice(vocabulary)], [" ", rng.choice(words or [""]), " "]])
            words[at : at + rng.choice([0, 1, 1, 2, len(words)])] = new
        yield ("".join(words) + "\n").encode()


def write_all(folder, sources):
    paths = [folder / f"{index}.py" for index in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_bytes(source)
    return paths


def test_mutants_are_judged_as_python_judges_them(driver, tmp_path):
    sources = list(mutants(1500, seed=1))
    answers = ast_oracle.dump(driver("extractor_dump"), write_all(tmp_path, sources))
    invalid = unnoticed = 0
    for source, answer in zip(sources, answers, strict=True):
        assert answer["dense"], source
        if ast_oracle.python_error(source) is None:
            assert ast_oracle.difference(source, answer) is None, source
        else:
            invalid += 1
            unnoticed += not answer["problems"]
    # Some are valid in a later Python, and docs/branches.md lists the checks that are not made.
    assert 100 < invalid < len(sources) - 100
    assert unnoticed < invalid * 0.02


def test_arbitrary_bytes(driver, tmp_path):
    rng = random.Random(2)
    alphabets = [bytes(range(256)), b"f'\"{}:!=\\N\n", b"([{}]) \n\t:,*a#\\"]
    sources = [bytes(rng.choices(rng.choice(alphabets), k=rng.randrange(80))) for _ in range(600)]
    answers = ast_oracle.dump(driver("extractor_dump"), write_all(tmp_path, sources))
    for source, answer in zip(sources, answers, strict=True):
        assert answer["dense"], source
        for line, message in answer["problems"]:
            assert line <= answer["text"].count("\n") + 1
            assert message.isprintable()
