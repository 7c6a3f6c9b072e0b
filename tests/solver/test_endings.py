"""A seed says how its call ends, and the search goes on until it ends well."""

import textwrap

import pytest

from branchseed import Engine


def seeds_for(tmp_path, body):
    """For the function's first branch, with what each raises in Python."""
    source = "import sys\ndef check(n: int, text: str, items: list):\n    if n > 10:\n"
    source += textwrap.indent(body, " " * 8) + "\n"
    (tmp_path / "ends.py").write_text(source)
    found = []
    for seed in Engine(tmp_path / "ends.py", store=None).seeds("ends.py:3", k=3):
        try:
            exec("\n".join([source, *seed.imports, *seed.setup, seed.call]), {})
            found.append((seed, None))
        except (Exception, SystemExit) as error:
            found.append((seed, type(error)))
    return found


@pytest.mark.parametrize(
    ("body", "ending", "raised"),
    [
        ("return n", "returns", None),
        ("raise KeyError(n)", "raises", KeyError),
        ("assert n < 0", "raises", AssertionError),
        ("sys.exit(2)", "raises", SystemExit),
        ("return n / 0", "crashes", ZeroDivisionError),
        ("try:\n    n / 0\nexcept ArithmeticError:\n    raise", "crashes", ZeroDivisionError),
        ("try:\n    n / 0\nexcept ArithmeticError:\n    raise KeyError", "raises", KeyError),
        ("return sys.getrefcount(n)", "unknown", None),
        ("return int(text) + items[2]", "returns", None),
        ("return 1 / (n - 11)", "returns", None),
        ("key, value = text.split('=')\nreturn items.pop()", "returns", None),
    ],
)
def test_the_first_seed_ends_as_well_as_it_can(tmp_path, body, ending, raised):
    seed, error = seeds_for(tmp_path, body)[0]
    assert (seed.checked, seed.ending, error) == (True, ending, raised)


def test_mending_the_end_keeps_the_boundary(tmp_path):
    seed, _ = seeds_for(tmp_path, "return float(text)")[0]
    assert (seed.inputs["n"], seed.kind, seed.ending) == ("11", "boundary", "returns")


def test_those_that_crash_come_last(tmp_path):
    crashes = [seed.ending == "crashes" for seed, _ in seeds_for(tmp_path, "return 1 / (n - 11)")]
    assert crashes == sorted(crashes)
