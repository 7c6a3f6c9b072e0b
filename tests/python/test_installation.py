"""The package serves seeds once it is installed outside the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
GATE = """\
import zlib


def gate(word: str, code: int):
    if word == "open":
        return 1
    if code == zlib.crc32(__file__.encode()):
        return 2
"""


SYSTEM = re.compile(r"(ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+))\.so")


def wheel_from_sdist(folder, _monkeypatch):
    """Building from the source archive also shows that the archive is complete."""
    build = f"from scikit_build_core.build import build_sdist; build_sdist({str(folder)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=ROOT, check=True)
    [sdist] = folder.glob("*.tar.gz")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-w", folder, sdist], check=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def git_url(_folder, monkeypatch):
    """The other test builds everything, so this one links the layers that `make` has built."""
    if build := os.environ.get("BRANCHSEED_BUILD"):
        monkeypatch.setenv("SKBUILD_CMAKE_DEFINE", f"BRANCHSEED_LAYERS={build}")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel_from_sdist, git_url])
def test_an_installed_package_serves_seeds(tmp_path, monkeypatch, package):
    def run(name, *words):
        command = [tmp_path / "venv" / "bin" / name, *words]
        return subprocess.check_output(command, cwd=tmp_path / "app", text=True)

    def best(target):
        return json.loads(run("branchseed", "seeds", target, "--json"))["seeds"][0]["call"]

    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "gate.py").write_text(GATE)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    run("pip", "install", package(tmp_path, monkeypatch))

    [extension] = (tmp_path / "venv" / "lib").rglob("_native*.so")
    for binary in (extension, tmp_path / "venv" / "bin" / "branchseed"):
        headers = subprocess.check_output(["objdump", "-p", binary], text=True)
        needed = re.findall(r"NEEDED +(\S+)", headers)
        assert needed
        assert [name for name in needed if not SYSTEM.match(name)] == []

    # This Python has no branchseed of its own, and borrows the one beside the program.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    bare = tmp_path / "bare" / "bin" / "python"
    run("branchseed", "trace", "--", bare, "-c", "import gate; gate.gate('', 0)")
    calls = f"from gate import *; print({best('gate.py:5')}, {best('gate.py:7')})"
    assert run("python", "-c", calls) == "1 2\n"
    assert run("python", "-c", "import branchseed as b; print(len(b.Engine().branches()))") == "2\n"
