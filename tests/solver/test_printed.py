"""The lines that `show` prints for a seed run by themselves, in a new process."""

import json
import subprocess
import sys
import textwrap

import pytest

CRATE = """
    class Crate:
        def __init__(self, size: int):
            self.size = size
    """
LARGE = """
    def check(crate: "Crate"):
        return "found" if crate.size > 10 else ""
    """
CASES = {
    "for_type_checkers": {
        "shop/use.py": """
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from shop.crates import Crate
    """
        + LARGE
    },
    "under_an_unknown_condition": {
        "shop/use.py": """
    import os
    if os.environ.get("NO_SUCH_VARIABLE"):
        from shop.crates import Crate
    """
        + LARGE
    },
    "deleted": {"shop/use.py": "\n    from shop.crates import Crate\n    del Crate" + LARGE},
    "in_a_cycle": {
        "shop/use.py": """
    import typing
    if typing.TYPE_CHECKING:
        from shop.crates import Crate
    """
        + LARGE
        + "from shop.late import later\n",
        "shop/crates.py": "\n    import shop.late" + CRATE,
        "shop/late.py": "def later(): ...\nimport shop.use",
    },
    "two_of_one_name": {
        "shop/other.py": CRATE.replace("size", "weight"),
        "shop/use.py": """
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from shop.crates import Crate as Sized
        from shop.other import Crate as Weighed

    def check(one: "Sized", other: "Weighed"):
        return "found" if one.size > 10 + other.weight else ""
    """,
    },
    "hidden_by_the_modules_own": {
        "shop/use.py": """
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from shop.crates import Crate as Theirs

    def types(thing): ...

    def Crate(crate: "Theirs", label):
        return "found" if crate.size > 10 + label.width else ""
    """
    },
    "no_identifier": {"shop/0001_first.py": CRATE + LARGE},
    "a_class_that_only_stubs_have": {
        "shop/use.py": """
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from _typeshed import DataclassInstance

    def check(kind: "type[DataclassInstance]", n: int):
        return "found" if n > 10 else ""
    """
    },
}


@pytest.mark.parametrize("case", CASES)
def test_the_printed_lines_take_the_goal(tmp_path, case):
    (tmp_path / "shop").mkdir()
    files = {"shop/__init__.py": "", "shop/crates.py": CRATE, **CASES[case]}
    for name, text in files.items():
        (tmp_path / name).write_text(textwrap.dedent(text))

    def python(*arguments):
        ran = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert ran.returncode == 0, (arguments, ran.stderr)
        return ran.stdout

    shown = json.loads(python("-m", "branchseed", "show", "--store", "", "--uncovered", "--json"))
    (goal,) = [
        goal for goal in shown["goals"] if goal["outcome"] and " > 10" in goal["branch"]["text"]
    ]
    *before, call = goal["seeds"][0]["script"]
    assert python("-c", "\n".join([*before, f"print({call})"])) == "found\n"
