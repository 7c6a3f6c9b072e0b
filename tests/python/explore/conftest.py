import os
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
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def generate(project):
    """Explores a module, and sees that pytest passes on the written file."""

    def run(name, text=None, **options):
        project(name, text)
        report = explore(Options(name, **options))
        Path("test_written.py").write_text(report.text)
        assert "branchseed" not in report.text
        ran = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_written.py"],
            env=os.environ | {"PYTHONHASHSEED": "77", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )
        assert f"{report.tests} passed" in ran.stdout, ran.stdout + report.text
        assert ran.returncode == 0, ran.stdout
        return report

    return run
