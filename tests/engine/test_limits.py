"""Past each limit there is a clear answer, within 2 GiB. `--durations 0` shows how soon."""

import json
import re
import resource

import pytest

CAP = 2 << 30
SOUND = "def sound(a):\n    if a == 'yes': pass\n"


def run_capped(folder, *words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))

    result = folder.run(*words, "--json", preexec_fn=cap)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def nested_blocks(depth):
    return "".join(f"{' ' * level}if a:\n" for level in range(depth)) + " " * depth + "pass\n"


UNREADABLE = {
    "brackets": (lambda: "x = " + "(" * 100_000 + ")" * 100_000, "nest"),
    "signs": (lambda: "x = " + "-" * 100_000 + "1", "nest"),
    "lambdas": (lambda: "x = " + "lambda: " * 100_000 + "1", "nest"),
    "blocks": (lambda: nested_blocks(3_000), "nest"),
    "tokens": (lambda: "x = [" + "1," * 3_000_000 + "]", "long|token"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_statement_past_a_limit_is_named_and_the_rest_is_served(folder, name):
    make, words = UNREADABLE[name]
    folder.write({"a.py": (SOUND + make()).encode()})
    message = run_capped(folder, "index")["problems"][0]["message"]
    assert any(word in message for word in words.split("|")), message
    assert run_capped(folder, "seeds", "a.py:2")["seeds"][0]["value"] == "'yes'"


def test_a_file_past_the_limit_is_named_and_the_others_are_indexed(folder):
    folder.write({"a.py": SOUND})
    with (folder.path / "huge.py").open("w") as huge:
        huge.write("x = 1\n" * 1_000)
        huge.truncate(5 << 30)
    report = run_capped(folder, "index")
    [problem] = report["problems"]
    assert (report["branches"], problem["file"]) == (1, "huge.py")
    assert "16 MiB" in problem["message"]


HUGE = [
    "9 ** 9 ** 9",
    "1 << 10 ** 10",
    "'a' * 10 ** 10",
    "[[0] * 10 ** 5] * 10 ** 5",
    "bytes(10 ** 10)",
    "'a'.center(10 ** 10)",
    "f'{1:10000000000}'",
    "'%10000000000d' % 1",
    "list(range(10 ** 18))",
    "sum(x for x in itertools.count())",
    "math.factorial(10 ** 9)",
    "round(1, -10 ** 9)",
    "('a' * 90_000).replace('a', 'b' * 90_000)",
    "str(functools.reduce(lambda t, _: (t, t), range(60), 0))",
    "hash(functools.reduce(lambda t, _: (t, t), range(60), 0))",
    "functools.reduce(lambda t, _: [t, t], range(60), 0)",
    "re.match('(a*)*b', 'a' * 90)",
]
CONDITIONS = [
    *(f"a == ({value})" for value in HUGE),
    "len(a) > 10 ** 10",
    "a[10 ** 10] == 'x'",
    "re.fullmatch('(a{60000}){60000}', a)",
    "re.fullmatch('((((a{99}){99}){99}){99}){99}', a)",
    "re.fullmatch('(' * 5_000 + 'a' + ')' * 5_000, a)",
]


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_value_past_a_limit_is_not_computed_and_no_seed_claims_it(folder, condition):
    lines = ["import functools, itertools, math, re", f"def f(a):\n    if {condition}: pass"]
    if condition.startswith("a == "):
        lines.append(f"CONSTANT = {condition.removeprefix('a == ')}")
    folder.write({"a.py": "\n".join(lines)})
    assert run_capped(folder, "index")["problems"] == []
    reply = run_capped(folder, "seeds", "a.py:3")
    assert reply["seeds"] or reply["reason"]
    assert not any(seed["checked"] for seed in reply["seeds"])


def listed(form, count, separator=", "):
    return separator.join(form.format(number) for number in range(count))


def colours(count):
    members = listed("    C{0} = {0}", count, "\n")
    return f"import enum\nclass Colour(enum.Enum):\n{members}\n    ALIAS = 7"


LARGE = {
    "set": (lambda: f"WORDS = {{{listed('{0}_000', 30_000)}}}", "a in WORDS"),
    "list of texts": (lambda: f"WORDS = {[f'w{n}' for n in range(9_000)]}", "a.lower() in WORDS"),
    "dict": (lambda: f"CODES = {{{listed('-{0}: {0}', 10_000)}}}", "CODES.get(a) == 9_999"),
    "text": (lambda: f"TEXT = {'ab' * 15_000!r}", "a.strip() == TEXT"),
    "enum": (lambda: colours(7_000), "Colour(a) is Colour.ALIAS"),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_operand_within_the_limits_gets_a_seed_that_works(folder, name):
    make, condition = LARGE[name]
    source = f"def f(a):\n    if {condition}: return 'taken'\n{make()}\n"
    folder.write({"a.py": source})
    [seed] = run_capped(folder, "seeds", "a.py:2", "-k", "1")["seeds"]
    namespace = {}
    exec(source, namespace)
    assert (seed["checked"], eval(seed["call"], namespace)) == (True, "taken")


def test_columns_count_characters_all_along_a_long_line(folder):
    line = "    if " + listed("a == 'é{0}語😀'", 2_000, " or ") + ": pass"
    folder.write({"a.py": f"def f(a):  # é\n{line}\n".encode()})
    columns = [branch["column"] for branch in run_capped(folder, "branches")["branches"]]
    assert columns == [found.start() + 1 for found in re.finditer("a ==", line)]


def test_a_variable_with_too_many_assignments_to_follow_is_recorded(folder):
    assignments = listed("    if a == {0}: b = {0}", 300, "\n")
    folder.write({"a.py": f"def f(a):\n    b = 0\n{assignments}\n    if b == 5: pass\n"})
    *_, followed, last = run_capped(folder, "branches")["branches"]
    assert (followed["pool"], last["pool"]) == ("static", "both")
