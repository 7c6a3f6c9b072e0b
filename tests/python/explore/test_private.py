"""Nothing of the user's reaches a written file. Every secret here is made up."""

import base64
import subprocess
from pathlib import Path

import pytest

from branchseed.explore import made_up
from branchseed.explore.errors import ExploreError
from branchseed.explore.session import Options, explore


@pytest.fixture
def repository(project):
    subprocess.run(["git", "init", "-q"], check=True)

    def ignore(name, text):
        Path(name).write_text(text)
        with open(".gitignore", "a") as file:
            print(name, file=file)

    return ignore


def test_variables_and_private_files(generate, repository, home, monkeypatch, run_pytest):
    monkeypatch.setenv("API_KEY", "PLANTEDvariable")
    monkeypatch.setenv("GREETING", "PLANTEDordinary")
    (home / ".apprc").write_text("PLANTEDhome")
    repository(".env", "# PLANTEDcomment\nDB_PASSWORD=PLANTEDdotenv\nDOOR='PLANTEDplain'\n")
    repository("local.json", '{"admin": {"code": "PLANTEDjson", "pin": 48151623}}')
    repository("late.txt", "PLANTEDlate")
    text = f"""
        import json, os, pathlib

        HERE = pathlib.Path(__file__).parent
        LINES = (HERE / ".env").read_text().splitlines()
        SETTINGS = dict(line.split("=") for line in LINES if "=" in line)
        ADMIN = json.loads((HERE / "local.json").read_text())["admin"]

        def settings():
            return SETTINGS, ADMIN

        def log_in(password: str):
            if password == SETTINGS["DB_PASSWORD"]:
                return "in"

        def variables():
            return os.environ.get("API_KEY"), os.environ.get("GREETING")

        def at_home():
            return open(os.path.expanduser("~/.apprc")).read()

        def by_its_path():
            return open({str(home / ".apprc")!r}).read()

        def late():
            return (HERE / "late.txt").read_text()
    """
    report = generate("app", text, budget=60)
    assert "PLANTED" not in report.text
    assert "48151623" not in report.text
    assert '"made-up") == "in"' in report.text
    assert report.made_up == (".env", "local.json")
    for name in (".env", "local.json"):
        Path(name).unlink()
    run_pytest(report.tests)


def test_secrets_of_a_project_without_git(generate):
    Path("config.ini").write_text("[db]\npassword = PLANTEDini\n")
    Path("words.ini").write_text("[db]\ncolour = teal\n")
    text = """
        import configparser, pathlib

        def read(name):
            parser = configparser.ConfigParser()
            parser.read(pathlib.Path(__file__).with_name(name))
            return dict(parser["db"])

        BOTH = read("config.ini") | read("words.ini")

        def both():
            return BOTH
    """
    written = generate("app", text, pool="none", budget=9).text
    assert 'both() == {"password": "made-up", "colour": "teal"}' in written


def test_secrets_in_a_module_that_git_ignores(generate, repository):
    repository("local_settings.py", "PASSWORD = 'PLANTEDcode'\nCOLOUR = 'teal'\n")
    text = """
        import base64
        from local_settings import COLOUR, PASSWORD

        def colour():
            return COLOUR

        def header():
            return base64.b64encode(PASSWORD.encode())

        def log_in(word: str):
            if word == PASSWORD:
                raise ValueError(PASSWORD)
    """
    written = generate("app", text, budget=40, source=".").text
    assert "PLANTED" not in written
    assert base64.b64encode(b"PLANTEDcode").decode() not in written
    assert 'colour() == "teal"' in written


def test_ignored_data_that_the_import_needs_is_shown(generate, repository):
    repository("table.csv", "elm,3\n")
    text = """
        import os
        NAME, SIZE = open(os.path.dirname(__file__) + "/table.csv").read().split(",")

        def size():
            return int(SIZE)
    """
    assert "assert size() == 3" in generate("app", text, pool="none", budget=3).text


def test_variables_that_the_import_needs_are_made_up(generate, monkeypatch):
    monkeypatch.setenv("API_KEY", "PLANTEDvariable")
    text = """
        import os

        def required(name):
            if not os.getenv(name):
                raise RuntimeError("a setting is missing")
            return os.getenv(name)

        KEY = os.environ["API_KEY"]
        VERBOSE = os.getenv("OPTIONAL_THING")
        BATCH = int(required("BATCH"))
        MODE = os.environ["MODE"]
        if MODE not in ("stage", "live"):
            raise ValueError(MODE)

        def all_of_them():
            return KEY, VERBOSE, BATCH
    """
    report = generate("app", text, pool="none", budget=30)
    assert 'all_of_them() == ("made-up", None, 1)' in report.text
    assert sorted(report.made_up) == ["API_KEY", "BATCH", "MODE"]


def test_a_variable_that_cannot_be_made_up_is_named(project):
    project("app", "import os\nassert os.environ['LICENCE'][::-1] == 'Q' * 9, 'not licensed'")
    with pytest.raises(
        ExploreError, match=r"not licensed at app\.py:2, with stand-ins for LICENCE"
    ):
        explore(Options("app"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "export A_KEY='x y' # note\r\nPORT=99\r\nDEBUG=true",
            "export A_KEY='made-up'\nPORT=1\nDEBUG=true\n",
        ),
        ("[db]\nhost: real\n; note\nlist = [3]\n", "[db]\nhost: example.invalid\nlist = []\n"),
        ("db:\n  user: ann\n", "db:\n  user: made-up\n"),
        ('{"users": {"ann@shop.test": 5}, "on": true}', '{"users": {}, "on": true}\n'),
        ("-----BEGIN KEY-----\nMIIx9fQ2vT8kLm4Zq==\nq8Zr4T0vW1x=\n", "made-up\n"),
        ("postgres://ann:word@db/x\n", "made-up\n"),
        ("12345\n", "1\n"),
    ],
)
def test_a_stand_in_has_the_names_and_none_of_the_values(text, expected):
    assert made_up.file_like(text) == expected


def test_an_ignored_folder_may_hold_the_module_and_its_settings(generate, repository):
    Path("made").mkdir()
    Path("made/settings.py").write_text("SECRET_KEY = 'PLANTEDsetting'\n")
    Path(".gitignore").write_text("made/\n")
    text = """
        import os
        exec(open(os.path.dirname(__file__) + "/settings.py").read())

        def key():
            return SECRET_KEY
    """
    assert 'key() == "made-up"' in generate("made/app", text, pool="none", budget=3).text
