"""The strategy in a project of its own, from one process to the next."""

import re
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

FILES = {
    "shop/__init__.py": "",
    "shop/api.py": """
from shop import service

def handle(request: str):
    if request.startswith("POST "):
        return service.dispatch(request[5:])
""",
    "shop/service.py": """
from shop import rules

def dispatch(path):
    if path.startswith("/v2/"):
        return rules.check(path[4:].upper())
""",
    "shop/rules.py": """
import hashlib

def check(name):
    if name.startswith("REFUND-ALL"):
        raise OverflowError(name)

def unlock(key: str):
    if key == hashlib.sha256(b"shop").hexdigest():
        return True
""",
    "check.py": """
from hypothesis import given, reproduce_failure, settings
from branchseed.hypothesis import arguments
from shop import api

calls = []

# HERE
@settings(settings.get_profile("default"), print_blob=True, deadline=None)
@given(arguments(api.handle))
def check(args):
    calls.append(dict(args))
    api.handle(**args)

try:
    check()
except OverflowError as error:
    print(calls[0], calls[-1], *getattr(error, "__notes__", ()), sep="\\n")
""",
}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run(project, *words):
    result = subprocess.run([sys.executable, *words], cwd=project, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_failure_replays_even_when_the_seeds_have_changed(project):
    first = run(project, "check.py")
    failure = first.splitlines()[1]
    assert failure.upper() == "{'REQUEST': 'POST /V2/REFUND-ALL'}"  # Either case fails.
    assert not (project / ".branchseed").exists()

    # No seed can be found through this, and there are others in its place.
    rules = project / "shop/rules.py"
    rules.write_text(
        "import zlib\ndef check(name):\n    if name == 'A' or name == 'B': return\n"
        f"    if zlib.adler32(name.encode()) == {zlib.adler32(b'REFUND-ALL')}:\n"
        "        raise OverflowError(name)\n"
    )
    assert run(project, "check.py").splitlines()[0] == failure

    script = project / "check.py"
    decorator = re.search(r"@reproduce_failure\(.*?\)", first)[0]
    script.write_text(script.read_text().replace("# HERE", decorator))
    assert run(project, "check.py").splitlines()[-2:] == [failure, failure]


def test_an_existing_store_is_read_and_left_as_it_is(project, program):
    script = """
from hypothesis import given, settings
from branchseed.hypothesis import arguments
from shop.rules import unlock

results = set()
settings(database=None, derandomize=True, deadline=None)(
    given(arguments(unlock))(lambda args: results.add(unlock(**args)))
)()
print(True in results)
"""
    assert run(project, "-c", script) == "False\n"
    trace = [program, "trace", sys.executable, "-c", "from shop import rules; rules.unlock('x')"]
    subprocess.run(trace, cwd=project, check=True)
    before = sorted((project / ".branchseed").rglob("*"))
    assert run(project, "-c", script) == "True\n"
    assert sorted((project / ".branchseed").rglob("*")) == before


def test_another_version_is_refused_by_name(project):
    (project / "hypothesis-5.49.0.dist-info").mkdir()
    (project / "hypothesis-5.49.0.dist-info/METADATA").write_text(
        "Name: hypothesis\nVersion: 5.49.0\n"
    )
    script = "try: import branchseed.hypothesis\nexcept ImportError as error: print(error)"
    assert "needs hypothesis>=6.140,<7, but 5.49.0 is installed" in run(project, "-c", script)


def test_the_measuring_command(project):
    (project / "goals.py").write_text(
        "def hard(n: int):\n    if n * 3 == 370_371:  # goal\n        return 'HIT'\n"
        "def dead(n: int):\n    if n * 2 == 7:  # goal\n        return 'HIT'\n"
    )
    command = Path(__file__).parents[3] / "benchmarks/hypothesis_goals.py"
    lines = run(project, command, "goals.py", "--seeds", "1").splitlines()
    assert lines[0].startswith("plain: 0.0% of 2 goals")
    assert lines[2:] == [
        "seeded: 50.0% of 2 goals; by random seed [1]",
        "  missed at least once: dead",
    ]
