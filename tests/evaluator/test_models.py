"""Every model gives CPython's answer, or says that it does not know."""

import ast
import json
import os
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MODELS = HERE.parents[1] / "evaluator/models"
TABLES = runpy.run_path(str(HERE / "model_subjects.py"))
SUBJECTS = TABLES["SUBJECTS"]
PACKAGES = sorted({name.partition(".")[0] for name in SUBJECTS})
STANDARD = [name for name in PACKAGES if name in sys.stdlib_module_names]


def check(python, driver, folder, package, seed, count):
    names = [name for name in SUBJECTS if name.partition(".")[0] == package]
    script = [python, "-B", HERE / "model_programs.py"]
    arguments = [driver("evaluator_run"), folder / "cases.py", str(seed), str(count), *names]
    run = subprocess.run([*script, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert [result["subject"] for result in results] == names
    wrong = sorted((program for result in results for program in result["wrong"]), key=len)
    assert not wrong, "\n".join(wrong[:5])
    # A model that never answers would pass too.
    for result in results:
        if result["subject"] not in TABLES["NEVER_SURE"]:
            assert result["sure"] >= count / 10, result["subject"]


def test_every_model_has_a_subject():
    modelled = set()
    for path in MODELS.glob("model_[a-z]*.py"):
        module = path.stem.removeprefix("model_").replace("_", ".")
        assert any(name.rpartition(".")[0] == module for name in SUBJECTS), module
        modelled |= {
            f"{module}.{node.name}"
            for node in ast.parse(path.read_text()).body
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and not node.name.startswith("_")
        }
    assert "collections.deque" in modelled
    assert modelled - set(SUBJECTS) == set()


@pytest.mark.parametrize("package", PACKAGES)
def test_random_programs(driver, tmp_path, package):
    if find_spec(package) is None:
        pytest.skip(f"{package} is not installed")
    check(sys.executable, driver, tmp_path, package, 0, 120)


@pytest.mark.slow
@pytest.mark.parametrize("package", STANDARD)
@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13", "3.14"])
def test_many_random_programs_in_each_version(driver, tmp_path, version, package):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = sorted(pyenv.glob(f"versions/{version}.*/bin/python"))
    if sys.version.startswith(f"{version}."):
        found.append(sys.executable)
    if not found:
        pytest.skip(f"pyenv has no Python {version}")
    check(found[-1], driver, tmp_path, package, version, 1000)
