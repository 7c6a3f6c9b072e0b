import importlib
import os
import re
import subprocess
import sys
import textwrap
from typing import NamedTuple

import pytest

import branchseed
from branchseed.recorder.watch import Watch


class Observation(NamedTuple):
    outcome: bool
    context: str
    operands: list
    arguments: dict


class Project:
    """A scratch folder with a source in app/, and the ways to run it."""

    def __init__(self, root, program, log_driver):
        self.root = root
        self.source = root / "app"
        self.store = root / "store"
        self.source.mkdir()
        self._program = program
        self._log_driver = log_driver

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def run(self, *command, **variables):
        environment = {**os.environ, "PYTHONHASHSEED": "0", **variables}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        done = subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, timeout=120
        )
        return done.returncode, done.stdout, done.stderr

    def trace_command(self, *options):
        return [self._program, "trace", "--source", self.source, "--store", self.store, *options]

    def plain(self, *arguments, **variables):
        return self.run(sys.executable, *arguments, **variables)

    def traced(self, *arguments, **variables):
        return self.run(*self.trace_command("--", sys.executable, *arguments), **variables)

    def same_when_traced(self, *arguments, **variables):
        """Each run starts without cached bytecode, so each gives the compiler's warnings."""
        plain = self.plain("-B", *arguments, **variables)
        assert self.traced("-B", *arguments, **variables) == plain
        return plain

    def engine(self):
        return branchseed.Engine(self.source, self.store)

    def taken(self):
        """The outcomes of each branch, by its text: "T", "F", "TF" or ""."""
        branches = self.engine().branches()
        return {b.text: "T" * b.taken_true + "F" * b.taken_false for b in branches}

    def logs(self):
        return sorted(self.store.glob("logs/*.log"))

    def observations(self, text, records=None):
        """Newest first. Ellipsis stands for an unknown, and (items, ...) for a part."""
        if records is None:
            records = b"".join(log.read_bytes() for log in self.logs())
        [branch] = [b.id for b in self.engine().branches() if b.text == text]
        lines = subprocess.check_output([self._log_driver, branch], input=records).decode()
        rows = [line.split("\t") for line in lines.splitlines()]
        return [
            Observation(outcome == "1", context, eval(operands, {"re": re}), eval(arguments))
            for _, outcome, context, operands, arguments in rows
        ]


@pytest.fixture
def project(tmp_path, program, driver):
    return Project(tmp_path, program, driver("pools_log"))


@pytest.fixture
def load(project, monkeypatch):
    """Writes app/subject.py and imports it into this process."""

    def write_and_import(text):
        project.write("app/subject.py", text)
        monkeypatch.syspath_prepend(project.source)
        return importlib.import_module("subject")

    yield write_and_import
    sys.modules.pop("subject", None)


@pytest.fixture
def watched(project, load):
    """Like `load`, under a Watch. Returns the module, and a function that runs one test case."""
    watches = []

    def watch(text, every_comparison=True):
        project.write("app/subject.py", text)
        watches.append(Watch(project.engine(), ["subject.py"], every_comparison))

        def execute(function, *arguments, **keywords):
            watches[-1].begin()
            function(*arguments, **keywords)
            return watches[-1].end()

        return load(text), execute

    yield watch
    for each in watches:
        each.close()
