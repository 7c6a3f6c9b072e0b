import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SUITE = ("--", sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")


class Project:
    """A `src/` layout with the package `shop`, which only pytest's settings make importable."""

    def __init__(self, folder, program):
        self.folder = folder
        self.program = program
        self.variables = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        self.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]\n')
        self.write("src/shop/__init__.py", "")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def run(self, *command, status=0):
        ran = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | self.variables,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran

    def command(self, *arguments, suite=SUITE):
        return self.program, "extend", "--source", "src", "-o", "tests/new", *arguments, *suite

    def extend(self, *arguments, suite=SUITE):
        return json.loads(self.run(*self.command("--json", *arguments, suite=suite)).stdout)

    def commit(self):
        identity = "-c", "user.name=Test", "-c", "user.email=test@example.com"
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "add", "-A")
        self.run("git", *identity, "commit", "-qm", "All")

    def written(self):
        return {each.name: each.read_text() for each in sorted(self.folder.glob("tests/new/*.py"))}

    def coverage(self):
        """The branches that all tests take, and how many there are, by coverage.py."""
        self.run(sys.executable, "-m", "coverage", "run", "--branch", "--source=src", *SUITE[2:])
        self.run(sys.executable, "-m", "coverage", "json", "-o", "coverage.json")
        totals = json.loads(Path(self.folder, "coverage.json").read_text())["totals"]
        return totals["covered_branches"], totals["num_branches"]


@pytest.fixture
def project(tmp_path, program):
    return Project(tmp_path, program)


@pytest.fixture
def shop(project):
    """Its suite takes 3 of 10 branches."""
    project.write(
        "src/shop/fees.py",
        """
        def fee(weight: int, express: bool = False):
            if weight > 30 and not express:
                return 20
            return 5 if weight else 0


        def label(text: str):
            for word in text.split():
                if word == "fragile":
                    return "careful"
            return "plain"
        """,
    )
    project.write(
        "src/shop/stock.py",
        """
        def level(count: int):
            if count < 0:
                raise ValueError("negative")
            elif count == 77:
                return "odd"
            return "fine"
        """,
    )
    project.write(
        "tests/test_shop.py",
        """
        from shop import fees, stock

        def test_fee():
            assert fees.fee(1) == 5

        def test_level():
            assert stock.level(1) == "fine"
        """,
    )
    return project
