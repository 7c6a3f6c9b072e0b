"""The regular-expression engine and its generator, with CPython's `re` as the oracle."""

import ast
import json
import random
import re
import subprocess
import sys
import sysconfig
import warnings
from pathlib import Path

import pytest

MODES = ("match", "fullmatch", "search")
ALPHABET = "aabbcA1_ -\né"


@pytest.fixture
def ask(driver):
    def codes(text):
        return list(text) if isinstance(text, bytes) else [ord(c) for c in text]

    def run(cases, generate=False):
        requests = [
            {
                "pattern": codes(pattern),
                "bytes": isinstance(pattern, bytes),
                "flags": int(flags),
                "subjects": [(codes(subject), pos) for subject, pos in subjects],
                "repl": codes(replacement(pattern)),
                "generate": generate,
            }
            for pattern, flags, subjects in cases
        ]
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        done = subprocess.run(
            [driver("evaluator_regex")], input=lines, capture_output=True, text=True, check=True
        )
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


def replacement(pattern):
    return rb"<\g<0>\n>" if isinstance(pattern, bytes) else r"<\g<0>\n>"


def compiled(pattern, flags):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return re.compile(pattern, flags)
        except (re.error, ValueError):
            return None


def expected(regex, method, subject, pos):
    if method in MODES:
        m = getattr(regex, method)(subject, pos)
        return m and [m.span(), m.groups(), m.groupdict(), m.lastindex, m.lastgroup]
    if method == "findall":
        return regex.findall(subject, pos)
    if method == "split":
        return regex.split(subject)
    return regex.subn(replacement(regex.pattern), subject)


def compare(ask, cases):
    """Checks every answer that was given, and returns the share of those among all."""
    answered = total = 0
    for (pattern, flags, subjects), reply in zip(cases, ask(cases), strict=True):
        regex = compiled(pattern, flags)
        total += 1
        if reply["flags"] is None:
            continue
        answered += 1
        assert reply["flags"] == (str(regex.flags) if regex else "raised"), (pattern, flags)
        for (subject, pos), results in zip(subjects, reply.get("results", []), strict=bool(regex)):
            for method, result in results.items():
                total += 1
                if result is not None:
                    answered += 1
                    want = expected(regex, method, subject, pos)
                    assert ast.literal_eval(result) == want, (pattern, flags, method, subject, pos)
    return answered / total


def generated(ask, patterns):
    """Checks the generator's texts, and returns them as (fitting, missing) by pattern and mode."""
    texts = []
    replies = ask([(pattern, flags, []) for pattern, flags in patterns], generate=True)
    for (pattern, flags), reply in zip(patterns, replies, strict=True):
        texts.append({})
        for mode in MODES if "fitting" in reply else ():
            fitting, missing = (ast.literal_eval(reply[k][mode]) for k in ("fitting", "missing"))
            run = getattr(compiled(pattern, flags), mode)
            assert all(map(run, fitting)), (pattern, flags, mode)
            assert not any(map(run, missing)), (pattern, flags, mode)
            texts[-1][mode] = (fitting, missing)
    return texts


def random_pattern(rng, depth=3):
    atoms = ["a", "b", "c", "A", "1", "é", " ", ".", r"\d", r"\w", r"\W", r"\s", r"\S", r"\n"]
    atoms += ["[ab]", "[^a]", r"[a-c\d]", r"[^\W\d]", r"[\s-]", r"\x61"]
    anchors = ["^", "$", r"\b", r"\B", r"\A", r"\Z", r"\1", "(?<=a)", "(?<!b)", "(?(1)a|b)"]
    openings = ["(", "(", "(?:", "(?=", "(?!", "(?i:", "(?s:", f"(?P<g{rng.randrange(99)}>"]
    parts = []
    for _ in range(rng.randint(1, 3)):
        roll = rng.random()
        if roll < 0.1:
            parts.append(rng.choice(anchors))
            continue
        if roll < 0.4 and depth:
            arms = [random_pattern(rng, depth - 1) for _ in range(rng.choice([1, 1, 2, 3]))]
            parts.append(rng.choice(openings) + "|".join(arms) + ")")
        else:
            parts.append(rng.choice(atoms))
        if rng.random() < 0.4:
            parts.append(rng.choice(["?", "*", "+", "{2}", "{1,2}", "{,2}", "??", "*?", "+?"]))
    return "".join(parts)


def random_cases(seed, count):
    rng = random.Random(seed)
    cases = []
    for _ in range(count):
        pattern = random_pattern(rng)
        flags = rng.choice([0, 0, 0, re.IGNORECASE, re.MULTILINE, re.DOTALL, re.ASCII, re.VERBOSE])
        subjects = ["".join(rng.choices(ALPHABET, k=rng.randrange(7))) for _ in range(4)]
        if rng.random() < 0.2:
            pattern, *subjects = (text.encode("latin-1") for text in [pattern, *subjects])
        cases.append((pattern, flags, [(s, rng.choice([0, 0, 1])) for s in subjects]))
    return cases


def library_patterns(names):
    """The literal patterns in these files of the standard library."""
    root = Path(sysconfig.get_path("stdlib"))
    found = {}
    for path in sorted(p for name in names for p in root.glob(name)):
        source = path.read_text(encoding="utf-8", errors="replace")
        for call in ast.walk(ast.parse(source)) if "re.compile(" in source else ():
            if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
                continue
            if ast.unparse(call.func) == "re.compile" and isinstance(call.args[0], ast.Constant):
                names = re.findall(r"re\.([A-Z]+)\b", " ".join(map(ast.unparse, call.args[1:])))
                found[call.args[0].value] = sum(re.RegexFlag[name] for name in names)
    return list(found.items())


def check_library(ask, names):
    patterns = library_patterns(names)
    assert len(patterns) > 40
    texts = generated(ask, patterns)
    assert sum(bool(t and t["search"][0]) for t in texts) >= 0.97 * len(patterns)
    cases = [
        (pattern, flags, [(s, 0) for group in found.get("search", ()) for s in group[:3]])
        for (pattern, flags), found in zip(patterns, texts, strict=True)
    ]
    assert compare(ask, cases) > 0.97


def test_random_patterns_match_as_in_python(ask):
    assert compare(ask, random_cases(seed=1, count=500)) > 0.9


def test_texts_generated_for_random_patterns_fit_or_miss(ask):
    patterns = [case[:2] for case in random_cases(seed=2, count=120) if compiled(*case[:2])]
    texts = generated(ask, patterns)
    assert sum(bool(t and t["search"][0]) for t in texts) > 0.8 * len(patterns)


def test_patterns_of_the_standard_library(ask):
    check_library(ask, ["email/[fhmu]*.py", "http/cookie*.py", "html/parser.py", "json/*.py"])


def test_malformed_patterns_are_refused_as_in_python(ask):
    rng = random.Random(3)
    tokens = [*"()[]{}|*+?^$.\\-,:=!<>#a1P", "(?", "(?P<", r"\1", r"\x", "{2,1}", r"\N{"]
    patterns = ["".join(rng.choices(tokens, k=rng.randint(1, 6))) for _ in range(1500)]
    if sys.version_info < (3, 11):
        patterns = [p for p in patterns if not re.search(r"[*+?}]\+|\(\?>", p)]
    assert compare(ask, [(pattern, 0, [("a1a", 0)]) for pattern in patterns]) > 0.9


@pytest.mark.parametrize(
    ("pattern", "flags", "subject"),
    [
        ("k", re.IGNORECASE, "\u212a"),
        ("k", re.IGNORECASE | re.ASCII, "\u212a"),
        ("σ", re.IGNORECASE, "ςΣ"),
        (r"\d+", 0, "\u0661²"),
        (r"\s+", 0, "\x1c\x85\u180e"),
        ("a$", 0, "a\n"),
        (".", 0, "\ud800"),
        ("(a)|b", 0, "b"),
        ("(?:(a)|b)*", 0, "ab"),
        ("x*", 0, "axb"),
        (r"\N{DIGIT ONE}\101", 0, "1A"),
        ("a # comment\n b", re.VERBOSE, "ab"),
    ],
)
def test_corners_where_engines_differ(ask, pattern, flags, subject):
    assert compare(ask, [(pattern, flags, [(subject, 0)])]) == 1


def test_runaway_backtracking_is_given_up(ask):
    [reply] = ask([("(a+)+b", 0, [("a" * 60, 0)])])
    assert reply["results"][0]["match"] is None


def test_samples_reach_every_alternative_and_optional_group(ask):
    pattern = r"(?:(GET)|(PUT)) /(\w+)?(\?q=\d+)?"
    [texts] = generated(ask, [(pattern, 0)])
    matches = [re.fullmatch(pattern, text) for text in texts["fullmatch"][0]]
    for group in range(1, 5):
        assert {m[group] is None for m in matches} == {True, False}


@pytest.mark.slow
def test_many_random_patterns_and_the_whole_library(ask):
    assert compare(ask, random_cases(seed=4, count=10_000)) > 0.9
    check_library(ask, ["*.py", "[a-km-su-z]*/*.py"])
