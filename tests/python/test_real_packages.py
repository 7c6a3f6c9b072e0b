"""Real test suites give the same results under `trace`, and leave values that `seeds` serves."""

import os
import subprocess
import sys
import tarfile
from xml.etree import ElementTree

import pytest

import branchseed

pytestmark = pytest.mark.slow

PACKAGES = [("packaging==24.2", "src", "packaging"), ("idna==3.11", ".", "idna")]


def results(command, folder, search_path):
    """The verdict on each test, by its name."""
    options = ["-q", "-p", "no:cacheprovider", "--junit-xml=results.xml", "tests"]
    environment = {**os.environ, "PYTHONPATH": search_path, "PYTHONHASHSEED": "0"}
    done = subprocess.run(
        [*command, "-m", "pytest", *options], cwd=folder, env=environment, capture_output=True
    )
    assert b"branchseed:" not in done.stderr
    report = ElementTree.parse(folder / "results.xml")
    (folder / "results.xml").unlink()
    return done.returncode, {
        (case.get("classname"), case.get("name")): [verdict.tag for verdict in case]
        for case in report.iter("testcase")
    }


@pytest.mark.parametrize(("requirement", "parent", "name"), PACKAGES)
def test_a_suite_under_trace(tmp_path, program, requirement, parent, name):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "download", "--no-deps", "--no-binary", name, "-d", tmp_path, requirement],
        check=True,
    )
    subprocess.run([*pip, "install", "--target", tmp_path / "tools", "pretend==1.0.9"], check=True)
    [archive] = tmp_path.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(tmp_path, filter="data")
    folder = tmp_path / archive.name.removesuffix(".tar.gz")
    source, search_path = folder / parent / name, f"{folder / parent}:{tmp_path / 'tools'}"

    status, plain = results([sys.executable], folder, search_path)
    trace = [program, "trace", "--source", source, "--", sys.executable]
    assert sum(not verdicts for verdicts in plain.values()) > 1000
    assert results(trace, folder, search_path) == (status, plain)

    engine = branchseed.Engine(source, folder / ".branchseed")
    observed = [branch for branch in engine.branches() if branch.observed]
    assert any(seed.origin == "dynamic" for branch in observed for seed in engine.seeds(branch))
