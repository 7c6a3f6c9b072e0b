"""StringExtractor, as a user of python-string-extractor would call it."""

import ast
import configparser
import json
import os
import pickle
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from branchseed import StringExtractor, _native


def pairs(text):
    """Turns "FULL a, PREFIX b" into pairs."""
    return [tuple(pair.split(" ", 1)) for pair in text.split(", ") if pair]


@pytest.fixture
def write(tmp_path):
    def write(content, name="code.py"):
        path = tmp_path / name
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return str(path)

    return write


def results(file, *lines):
    return [result for _, _, result in StringExtractor().get_batch((file, n) for n in lines)]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ('var = "foo" if something == "baz" else "bar"', "FULL baz"),
        ('"x" != a  # Not a == "y".', "FULL x"),
        ('a == "x" "y" or a == "xy"', "FULL xy"),
        ('a in ["y", 1, b, "x"] or a not in ("z",)', "FULL y, FULL x, FULL z"),
        ('a in {"x": "no", **b} or a in frozenset({"y"})', "FULL x, FULL y"),
        ('"x" in a or "y" not in a', "FRAGMENT x, FRAGMENT y"),
        ('a.find("x", 1) + a.index("y") + a.find()', "FRAGMENT x, FRAGMENT y"),
        ('a.startswith(("x", 1, "y"))', "PREFIX x, PREFIX y"),
        ('str.endswith(a, "x")', "SUFFIX x"),
        ('0 < a == "x" != b in ("y",)', "FULL x, FULL y"),
        ('a.find("x") == -1', "FRAGMENT x"),
        ('log(any(b == "x" for b in a), key=lambda c: c != "y")', "FULL x, FULL y"),
        ("f\"{a == 'x'}\"", "FULL x"),
        (
            'a == "1" or "2" in a or a.startswith("3") or a.endswith("4")',
            "SUFFIX 4, PREFIX 3, FRAGMENT 2, FULL 1",
        ),
        ('a == 1 or a == b"x" or a < "y" or a is "z" or a in "abc" or "p" == "q"', ""),
        ('a == f"x{b}" or a.split("y") or startswith("z")', ""),
        ("", ""),
        ('if a == "x":', "FULL x"),
        ('    elif a == "x":  # Why.', "FULL x"),
        ('if a == "x":\n  b = c == "y"\nelse:\n  pass', "FULL x, FULL y"),
        ('while (a != "x" and\n  b != "y"):', "FULL x, FULL y"),
        ('async for a in b.index("x"):', "FRAGMENT x"),
        ('return await a == "x"', "FULL x"),
        ('if a == "x": from b import *', "FULL x"),
        ('case "x" | ["y", _] if a == "z":', "FULL x, FULL y, FULL z"),
        ('case ["x", b]: run(b)', "FULL x"),
        ('case = match == "x"', "FULL x"),
        ('# coding: latin-1\na == "é\\n\\ud800\\0\\N{DIGIT ONE}"', "FULL é\n\ud800\x001"),
    ],
)
def test_a_statement(statement, expected):
    extractor = StringExtractor()
    assert extractor.extract_strings(statement) == pairs(expected)
    assert extractor.getInterestingStrings(statement=statement) == pairs(expected)


@pytest.mark.parametrize(
    "statement",
    ['a == "x', "a ==", 'if a == "x"', 'f(a == "x"', "a:", "a == '\0'", "(" * 9999, "-" * 9999],
    ids=range(8),
)
def test_what_is_not_python_raises(statement):
    with pytest.raises(SyntaxError):
        StringExtractor().extract_strings(statement)


def test_each_kind_of_line(write):
    table = [
        ("# A comment.", []),
        ("", []),
        ('@when(a == "no")', "IGNORE"),
        ("def f(a):", []),
        ('    """Not', []),
        ('    a == "code"."""', []),
        ("    try:", "IGNORE"),
        ('        if a == "x":  # Why.', pairs("FULL x")),
        ('            return a == "y"', pairs("FULL y")),
        ('        elif a == "z": return a != "w"', pairs("FULL z, FULL w")),
        ("        else:", "IGNORE"),
        ("            a = = 1", "ERROR"),
        ("    except OSError as error:", "IGNORE"),
        ('        while a != "v" and \\', pairs("FULL v, FULL u")),
        ('                a != "u":', pairs("FULL u")),
        ("            g(", pairs("PREFIX t, FULL s")),
        ("                a.startswith(", pairs("PREFIX t")),
        ('                    "t"),', pairs("PREFIX t")),
        ("                # Between.", []),
        ('                a == "s",', pairs("FULL s")),
        ("            )", []),
        ("    finally:", "IGNORE"),
        ("        h(a,", "ERROR"),
        ('          "unclosed', "ERROR"),
        ("    match a:", []),
        ('        case "r":', pairs("FULL r")),
        ('            a.endswith("last")', pairs("SUFFIX last")),
    ]
    lines, expected = zip(*table, strict=True)
    for end in ("", "\n"):
        file = write(("\n".join(lines) + end).encode())
        assert results(file, *range(len(table) + 2)) == [[], *expected, "ERROR"]


def test_a_statement_has_any_length_and_a_file_any_number_of_errors(write):
    words = [f"w{n}" for n in range(500)]
    file = write("print 1\n" * 50 + "a in [\n" + "".join(f"{w!r},\n" for w in words) + "]\n")
    assert results(file, 50, 51) == ["ERROR", [("FULL", word) for word in words]]


def test_encodings(write):
    assert results(write(b"# coding: latin-1\r\na == '\xe9'\r\n"), 2) == [pairs("FULL é")]
    assert results(write(b"a == '\xe9'\na == 'e'"), 1, 2) == ["ERROR", pairs("FULL e")]


def test_templates_are_ignored_and_a_missing_file_raises(write):
    assert results(write('a == "x"', "page.j2"), 1) == ["IGNORE"]
    assert results(write('a == "x"', "page.html"), 1) == ["IGNORE"]
    assert results(write(""), 1) == ["ERROR"]
    with pytest.raises(FileNotFoundError):
        results(write("") + ".gone", 1)


def test_a_batch_keeps_its_order_and_repeats_unless_collapsed(write):
    one = write('"f" in a or a.endswith("s")\na == "z"\n@d\n?\n', "one.py")
    two = Path(write('a.startswith("z") or a in ("b", "z")', "two.py"))
    lines = [(one, 1), (one, 2), (two, 1), (one, 3), (one, 4), (one, 2)]
    extractor = StringExtractor()
    batch = extractor.get_batch(lines)
    assert [(file, line) for file, line, _ in batch] == lines
    batch[1][2].clear()
    assert batch[5] == (one, 2, pairs("FULL z"))
    assert extractor.get_batch(lines, True) == pairs(
        "FULL z, FULL b, PREFIX z, SUFFIX s, FRAGMENT f"
    )


def literals_by_python(source):
    """The strings that `==` and `!=` test, by CPython's own parser."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            right = node.comparators[0]
            if isinstance(right, ast.Constant) and isinstance(right.value, str):
                yield node.lineno, ("FULL", right.value)


@pytest.mark.parametrize("module", [ast, configparser, shlex])
def test_real_modules_agree_with_python(module):
    source = Path(module.__file__).read_text(encoding="utf-8")
    found = results(module.__file__, *range(1, source.count("\n") + 1))
    assert "ERROR" not in found
    expected = list(literals_by_python(source))
    assert expected
    assert [(line, pair) for line, pair in expected if pair not in found[line - 1]] == []


@pytest.mark.parametrize("use_cache", [True, False])
def test_an_edit_is_noticed_even_with_the_same_size_and_time(write, tmp_path, use_cache):
    file = write('a == "old"')
    before = os.stat(file)
    first = StringExtractor(use_cache, tmp_path / "cache")
    assert first.get_batch([(file, 1)], True) == pairs("FULL old")
    first.save()
    assert (tmp_path / "cache").exists() == use_cache
    write('a == "new"')
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    for extractor in (first, StringExtractor(use_cache, tmp_path / "cache")):
        assert extractor.get_batch([(file, 1)], True) == pairs("FULL new")


def test_a_saved_cache_spares_the_parsing(write, tmp_path, monkeypatch):
    file = write('a == "é\\udc00"\nelse:\n?')
    lines = [(file, 1), (file, 2), (file, 3)]
    first = StringExtractor(persistent_cache_file=str(tmp_path / "cache"))
    expected = first.get_batch(lines)
    first.save()
    monkeypatch.delattr(_native, "line_strings")
    assert StringExtractor(True, tmp_path / "cache").get_batch(lines) == expected
    assert sorted(os.listdir(tmp_path)) == ["cache", "code.py"]


def test_an_old_cache_is_rebuilt_without_being_loaded(write, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "loaded"),)

    file = write('a == "x"')
    for protocol in (0, pickle.HIGHEST_PROTOCOL):
        cache = write(pickle.dumps({(file, 1): Trap()}, protocol), "cache")
        extractor = StringExtractor(True, cache)
        assert extractor.get_batch([(file, 1)], True) == pairs("FULL x")
        extractor.save()
        assert json.loads(Path(cache).read_text())["lines"] == [[file, 1, [["FULL", "x"]]]]
    assert not (tmp_path / "loaded").exists()


def test_a_damaged_cache_is_ignored(write, tmp_path):
    file = write('a == "x"')
    extractor = StringExtractor(True, tmp_path / "cache")
    extractor.get_batch([(file, 1)])
    extractor.save()
    sound = (tmp_path / "cache").read_text()
    damaged = [sound[:length] for length in range(len(sound))] + ["[]", "[" * 100_000]
    damaged += [sound.replace('[["FULL", "x"]]', bad) for bad in ('"x"', "1", '[["X", "y"]]')]
    damaged.append(sound.replace('"x"', '"y"').replace(_native.__version__, "0", 1))
    for text in damaged:
        extractor = StringExtractor(True, write(text.encode(), "cache"))
        assert extractor.get_batch([(file, 1)]) == [(file, 1, pairs("FULL x"))]


def test_the_manuals_examples():
    root = Path(__file__).resolve().parents[2]
    manual = root / "docs/string-extractor.md"
    subprocess.run([sys.executable, "-m", "doctest", manual], cwd=root, check=True)
    code = manual.read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]
    printed = subprocess.check_output([sys.executable, "-Bc", code], cwd=root, text=True)
    assert code.endswith(f"  # {printed}")


def test_importing_the_package_does_not_load_the_extractor():
    check = "import sys, branchseed; assert 'branchseed.string_extractor' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_an_argument_of_the_wrong_type_is_named(tmp_path):
    file = tmp_path / "one.py"
    file.write_text('a == "x"')
    with pytest.raises(TypeError, match="A statement is a string, not bytes"):
        StringExtractor().extract_strings(b'a == "x"')
    with pytest.raises(TypeError, match="given as '1'; pass an integer"):
        StringExtractor().get_batch([(file, "1")])
