import multiprocessing
import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

import branchseed.pynguin.launch  # noqa: F401  # Imported once, and inherited by every run.
from branchseed.pynguin.cli import main

SUBJECTS = Path(__file__).parent / "subjects"
PATIENT = [
    *("--maximum-module-execution-timeout", "300", "--maximum-test-execution-timeout", "60"),
    *("--test-execution-time-per-statement", "60", "--no-rich", "--seed", "1"),
]
QUICK = [
    *("--assertion-generation", "NONE", "--test-case-minimization-strategy", "NONE"),
    *("--format-with-black", "False", "--local-search", "False"),
]


@dataclass
class Project:
    """The current folder, with one module under test."""

    path: Path
    module: str = ""

    def add(self, name, text=None):
        self.module = name
        if text is None:
            shutil.copy(SUBJECTS / f"{name}.py", self.path)
        else:
            (self.path / f"{name}.py").write_text(textwrap.dedent(text))

    def arguments(self, budget):
        where = ["--project-path", ".", "--module-name", self.module, "--output-path", "out"]
        return [*where, "--maximum-test-executions", str(budget), *PATIENT]

    def run(self, *more, budget=100, before=lambda: None):
        """In a forked process, since Pynguin changes the one that it runs in for good."""

        def child():
            before()
            sys.exit(main([*self.arguments(budget), *QUICK, *more]))

        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        return process.exitcode

    @property
    def written(self):
        return (self.path / "out" / f"test_{self.module}.py").read_text()

    def hits(self):
        """Runs the written tests, which must pass, and returns what they had `hit` note."""
        log = self.path / "hits.txt"
        log.write_text("")
        variables = os.environ | {"DEPOT_HITS": str(log), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-m", "pytest", "-q", "out"]
        result = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout
        return set(log.read_text().splitlines())


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYNGUIN_DANGER_AWARE", "1")
    return Project(tmp_path)
