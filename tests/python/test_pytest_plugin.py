"""`pytest --branchseed`, through the installed entry point."""

import json
import os
import subprocess
import sys

import msgpack
import pytest

import branchseed

FILES = {
    "shop/__init__.py": "",
    "shop/gate.py": """
import hashlib

def unlock(key):
    if key == hashlib.sha256(b"gate").hexdigest():
        return "open"
    return "shut"

def stage(name):
    if name == "conftest":
        return 1
    if name == "collection":
        return 2
    if name == "setup":
        return 3
    if name == "teardown":
        return 4
    if name == "thread":
        return 5
""",
    "conftest.py": "from shop import gate\ngate.stage('conftest')\n",
    "test_gate.py": """
import threading
import pytest
from shop import gate

gate.stage("collection")

@pytest.fixture
def staged():
    gate.stage("setup")
    yield
    gate.stage("teardown")

def test_staged(staged):
    thread = threading.Thread(target=gate.stage, args=["thread"])
    thread.start()
    thread.join()

@pytest.mark.parametrize("key", ["a", "b"])
def test_key(key):
    assert gate.unlock(key) == "shut"

def test_failing():
    assert [gate.unlock("c")] == ["open"]
""",
}
STAGED = "test_gate.py::test_staged"
TESTS = {STAGED, *(f"test_gate.py::test_{name}" for name in ("key[a]", "key[b]", "failing"))}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path.resolve()


def run(project, *words, before=()):
    """Only the plugins that are named get loaded: the others take seconds."""
    return subprocess.run(
        [*before, sys.executable, "-m", "pytest", "-p", "branchseed", *words],
        cwd=project,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def outcomes(project, store=".branchseed"):
    """Each condition's text, with the outcome and the context under which it was taken."""
    texts = {branch.id: branch.text for branch in branchseed.Engine(project, None).branches()}
    found = set()
    for log in (project / store / "logs").glob("*.log"):
        with log.open("rb") as file:
            for record in msgpack.Unpacker(file):
                kind, branch, outcome, context, *_ = msgpack.unpackb(record[-1])
                if kind in (0, 1) and branch in texts:
                    found.add((texts[branch], outcome, context))
    return found


def check_contexts(found):
    assert {(text, context) for text, outcome, context in found if outcome} == {
        ('name == "conftest"', ""),
        ('name == "collection"', ""),
        ('name == "setup"', STAGED),
        ('name == "teardown"', STAGED),
        ('name == "thread"', STAGED),
    }
    assert {context for text, _, context in found if "key" in text} == TESTS - {STAGED}


def test_each_test_is_a_context(project):
    result = run(project, "--branchseed", "-W", "error")
    assert "1 failed, 3 passed" in result.stdout
    assert "At index 0 diff: 'shut' != 'open'" in result.stdout
    assert f"branchseed: recorded {project} into {project}/.branchseed" in result.stdout
    check_contexts(outcomes(project))

    [seed] = branchseed.Engine(project, project / ".branchseed").seeds("shop/gate.py:5", k=1)
    namespace = {}
    exec(FILES["shop/gate.py"], namespace)
    assert eval(seed.call, namespace) == "open"


def test_under_xdist_and_beside_coverage(project):
    def coverage_with(*words):
        plugins = "-p", "xdist", "-p", "pytest_cov"
        result = run(project, *plugins, "--cov=shop", "--cov-branch", "--cov-report=json", *words)
        assert "1 failed, 3 passed" in result.stdout
        return json.loads((project / "coverage.json").read_text())["files"]

    options = "--branchseed", "--branchseed-source=shop", "--branchseed-store=kept"
    assert coverage_with("-n2", *options) == coverage_with()
    check_contexts(outcomes(project, "kept"))
    assert not (project / ".branchseed").exists()


def test_it_does_nothing_unless_asked(project):
    (project / "test_idle.py").write_text(
        "import sys\ndef test():\n"
        "    assert [name for name in sys.modules if 'branchseed' in name] == ['pytest_branchseed']"
    )
    result = run(project, "test_idle.py", "--branchseed-source=shop", "-q")
    assert result.returncode == 0, result.stdout
    assert "branchseed" not in result.stdout
    assert not (project / ".branchseed").exists()


def test_the_defaults_come_from_pyproject(project):
    (project / "pyproject.toml").write_text('[tool.branchseed]\nsource = "shop"\nstore = "kept"\n')
    assert f"recorded {project}/shop into {project}/kept" in run(project, "--branchseed").stdout
    check_contexts(outcomes(project, "kept"))


def test_it_says_when_nothing_ran(project):
    (project / "unused").mkdir()
    result = run(project, "--branchseed", "--branchseed-source=unused")
    assert f"branchseed: nothing under {project}/unused ran" in result.stdout


def test_under_trace_it_adds_the_contexts(project, program):
    # As pytest does for each package of a distribution that has a plugin.
    (project / "marking.py").write_text(
        "import pytest\npytest.register_assert_rewrite('branchseed')"
    )
    result = run(project, "-p", "marking", "--branchseed", before=[program, "trace", "--"])
    assert "1 failed, 3 passed in" in result.stdout
    check_contexts(outcomes(project))


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--branchseed-source=missing", "missing"),
        ("--branchseed-store=conftest.py", "is not a folder; give --branchseed-store a folder"),
        ("--branchseed-store=", "--branchseed needs a store"),
    ],
)
def test_a_wrong_option_stops_the_run(project, option, message):
    result = run(project, "--branchseed", option)
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    [line] = result.stdout.strip().splitlines()
    assert message in line
