import csv
import importlib
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"

if sys.version_info < (3, 11):
    collect_ignore_glob = ["test_*.py"]  # The runners need tomllib.


@pytest.fixture
def part(monkeypatch):
    """Imports one of the benchmark's modules."""
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module


@pytest.fixture
def write(tmp_path):
    def add(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    return add


@pytest.fixture
def script(tmp_path):
    """Runs a script of benchmarks/ in the test's folder, and checks its exit status."""

    def run(name, *arguments, status=0):
        command = [sys.executable, BENCHMARKS / name, *map(str, arguments)]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == status, ran.stderr
        return ran

    return run


@pytest.fixture
def rows(tmp_path):
    return lambda name: list(csv.DictReader((tmp_path / name).read_text().splitlines()))
