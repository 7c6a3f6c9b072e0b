"""What a branch's id survives, and what it does not."""

import pytest

CODE = """\
def f(a, b):
    if a == 'x' and b > 16:
        return 1
"""


def ids(folder, *words):
    return [branch["id"] for branch in folder.branches(*words)]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("def f", "import os\n\ndef g(a):\n    if a == 'x': pass\n\ndef f", [True, True]),
        ("    if", "    if b: pass\n    if", [True, True]),
        ("a == 'x'", '(a==  # Why.\n "x")', [True, True]),
        ("16", "0x10", [True, True]),
        ("if a == 'x' and", "while not a == 'x' or", [True, True]),
        ("'x'", "'y'", [False, True]),
        ("'x'", "b'x'", [False, True]),
        ("16", "16.0", [True, False]),
        (">", ">=", [True, False]),
        ("def f", "def g", [False, False]),
    ],
)
def test_an_id_changes_only_with_its_condition_or_function(folder, old, new, kept):
    folder.write({"a.py": CODE})
    before = ids(folder)
    folder.write({"a.py": CODE.replace(old, new)})
    assert [a == b for a, b in zip(before, ids(folder)[-2:], strict=True)] == kept


def test_ids_are_the_same_in_every_release(folder):
    """Logs hold them, so a change would orphan what users have recorded."""
    folder.write({"a.py": CODE})
    assert ids(folder) == ["1306b53e8701", "23c8a179ecc8"]


@pytest.mark.parametrize("marks", [[], ["src/shop/__init__.py"], ["pyproject.toml"]])
def test_ids_do_not_depend_on_the_source(folder, marks):
    folder.write({"src/shop/cart/items.py": CODE} | dict.fromkeys(marks, ""))
    sources = [".", "src", "src/shop", "src/shop/cart", "src/shop/cart/items.py"]
    assert len({tuple(ids(folder, "--source", source, "--store", "")) for source in sources}) == 1


def test_equal_conditions_and_equal_files_get_different_ids(folder):
    files = ["main.py", "one/main.py", "two/main.py", "src/main.py", "other.py"]
    folder.write(dict.fromkeys(files, CODE + "    if a == 'x': pass\n"))
    everything = ids(folder)
    assert len(set(everything)) == 15
    assert [id_ for file in sorted(files) for id_ in ids(folder, file)] == everything
