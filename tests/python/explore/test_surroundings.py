"""Variables, files, standard input and the command line are inputs too."""

import os

import pytest


@pytest.mark.parametrize(
    ("condition", "arranged"),
    [
        ('os.environ.get("TILL_MODE") == "night"', 'os.environ["TILL_MODE"] = "night"'),
        ('int(os.environ["TILL_LANES"]) > 40', 'os.environ["TILL_LANES"] = '),
        ('input().strip() == "open"', "sys.stdin = io.StringIO("),
        ('"--quiet" in sys.argv', "sys.argv[1:] = "),
        ('os.path.isdir("spool/today")', 'Path("spool/today").mkdir('),
        ('pathlib.Path.home().joinpath(".till").read_text() == "on"', ".expanduser().write_text("),
        ('json.loads(pathlib.Path("till.json").read_text()).get("lanes") == 3', '"lanes": 3'),
    ],
)
def test_what_the_code_asks_for_is_arranged(generate, home, condition, arranged):
    text = f"import json, os, pathlib, sys\ndef till():\n    if {condition}:\n        return 1\n"
    report = generate("till", text)
    assert not report.missed
    assert arranged in report.text
    assert os.listdir(home) == []
    assert sorted(os.listdir()) == ["test_written.py", "till.py"]


def test_no_test_rests_on_there_being_no_terminal(generate):
    text = """
        import os
        def ask(loudly: bool):
            if loudly:
                return os.path.exists("/dev/tty")
            return os.path.exists("/dev/null")
    """
    assert [each.outcome for each in generate("asker", text, budget=30).missed] == [True]
