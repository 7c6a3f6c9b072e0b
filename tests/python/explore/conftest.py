import ast
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Setup
from branchseed.explore.session import Options, explore

SUBJECTS = Path(__file__).parent / "subjects"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder. Calling it adds a module, from text or else from subjects/."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)

    def add(name, text=None):
        path = folder / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            shutil.copy(SUBJECTS / path.name, path)
        else:
            path.write_text(textwrap.dedent(text))
        return path

    return add


@pytest.fixture
def sandbox(project):
    """Starts a sandbox on a module with the given text."""
    started = []

    def start(text, **settings):
        folder = project("sample", text).parent
        started.append(Sandbox(Setup("sample", (str(folder), *sys.path), **settings)))
        if started[-1].setup.means is not settings.get("means", started[-1].setup.means):
            pytest.skip(f"this system has no {settings['means'].value}")
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The user's home folder. Their temporary folder is `tmp` beside it."""
    for variable, name in (("HOME", "home"), ("TMPDIR", "tmp")):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / name))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def run_pytest():
    """Runs plain pytest, and sees that so many tests pass or fail as marked.

    `before` is code to run first.
    """

    def run(count, *arguments, before="", cwd=None, **variables):
        code = f"{before}\nimport pytest\nraise SystemExit(pytest.main())"
        fixed = {"PYTHONHASHSEED": "77", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        ran = subprocess.run(
            [sys.executable, "-B", "-c", code, "-q", "-p", "no:cacheprovider", *arguments],
            env=os.environ | fixed | variables,
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        counts = re.findall(r"(\d+) (?:passed|xfailed)", ran.stdout)
        assert sum(map(int, counts)) == count, ran.stdout + ran.stderr
        assert ran.returncode == 0, ran.stdout

    return run


@pytest.fixture
def generate(project, run_pytest):
    """Explores a module, and sees that pytest passes on the written file."""

    def run(name, text=None, **options):
        project(name, text)
        report = explore(Options(name.replace("/", "."), **options))
        print(report.text, report.lost)
        Path("test_written.py").write_text(report.text)
        assert "import branchseed" not in report.text
        assert not report.errors
        run_pytest(report.tests, "test_written.py")
        return report

    return run


@pytest.fixture(scope="session")
def bodies():
    """Gives the source of each of a report's tests whose name starts so."""

    def find(report, name=""):
        tests = ast.parse(report.text).body
        return [ast.unparse(e) for e in tests if getattr(e, "name", "").startswith(f"test_{name}")]

    return find
