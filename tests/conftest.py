import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def driver():
    """Maps the name of a file in tests/drivers to the built program."""
    default = ROOT / "build" / "release"
    if not default.exists():
        default = ROOT / "build" / "dev"
    folder = Path(os.environ.get("BRANCHSEED_BUILD", default)) / "tests"

    def find(name):
        path = folder / name
        assert path.exists(), f"{path} is not built; run `make test`"
        return str(path)

    return find


@pytest.fixture(scope="session")
def program():
    """The branchseed command that was installed with this Python."""
    return str(Path(sys.executable).parent / "branchseed")


class Folder:
    """A scratch folder, and the program run inside it."""

    def __init__(self, path, program):
        self.path = path
        self.program = program

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(textwrap.dedent(content).encode() if is_text else content)

    def run(self, *words, **options):
        options = {"cwd": self.path, "capture_output": True, "encoding": "utf-8"} | options
        return subprocess.run([self.program, *words], **options)

    def json(self, *words, **options):
        result = self.run(*words, "--json", **options)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def branches(self, *words):
        return self.json("branches", *words)["branches"]

    def refusal(self, *words):
        """The one sentence with which a wrong call is answered."""
        result = self.run(*words)
        assert (result.returncode, result.stdout) == (2, "")
        [line] = result.stderr.splitlines()
        assert line.startswith("branchseed: ")
        return line.removeprefix("branchseed: ")


@pytest.fixture
def folder(tmp_path, program):
    return Folder(tmp_path.resolve(), program)
