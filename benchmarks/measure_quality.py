"""Counts the weak patterns in the written tests of some folders, by their text alone."""

import argparse
import ast
import collections
import re
from collections.abc import Iterator
from pathlib import Path

_SLIPS = (
    "TypeError|AttributeError|KeyError|IndexError|NameError|UnboundLocalError|ZeroDivisionError"
    "|StopIteration|OverflowError|RuntimeError"
)
# A written test matches the message of an exception that the project raises itself.
_ACCIDENT = re.compile(rf"pytest\.raises\(({_SLIPS})\)")
_WEAK = re.compile(r"assert (isinstance\(|type\(|.* is None$)")
_STAND_IN = re.compile(r"Mock\(|SimpleNamespace\(")


def patterns(test: ast.FunctionDef, names: set[str]) -> Iterator[str]:
    """`names` are those of its file's tests."""
    text = ast.unparse(test)
    asserted = [ast.unparse(each) for each in ast.walk(test) if isinstance(each, ast.Assert)]
    has_more = re.search(r"pytest\.(raises|warns|mark\.xfail)|\.assert_", text)
    stem, _, last = test.name.rpartition("_")
    found = {
        "expects an accidental exception": _ACCIDENT.search(text),
        "expects a bare `assert` to fail": "pytest.raises(AssertionError)" in text,
        "is a finding": "pytest.mark.xfail" in text,
        "asserts only a type or None": not has_more and all(map(_WEAK.match, asserted)),
        "is named with a counter": last.isdigit() and stem in names,
        "uses a mock or a namespace": _STAND_IN.search(text),
        "patches something": "mock.patch(" in text,
    }
    return (name for name, holds in found.items() if holds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    counts, total = collections.Counter[str](), 0
    for file in (f for each in parser.parse_args().folders for f in each.rglob("*.py")):
        functions = (n for n in ast.parse(file.read_bytes()).body if isinstance(n, ast.FunctionDef))
        tests = [each for each in functions if each.name.startswith("test_")]
        for test in tests:
            cases = max(ast.unparse(test).count("pytest.param("), 1)
            total += cases
            counts.update(dict.fromkeys(patterns(test, {each.name for each in tests}), cases))
    print(f"{total} tests, with each case of a parametrized one")
    for name, count in counts.most_common():
        print(f"{count:6} {count / total:6.1%}  {name}")


if __name__ == "__main__":
    main()
