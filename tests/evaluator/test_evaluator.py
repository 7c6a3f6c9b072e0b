"""The evaluator gives CPython's answer, or says that it does not know."""

import ast
import importlib.util
import subprocess
import warnings
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        spec.loader.exec_module(module)
    return module


def compare(driver, path):
    """Fails at a wrong answer, and gives the cases that have none."""
    output = subprocess.run(
        [driver("evaluator_run"), path], capture_output=True, text=True, check=True
    ).stdout
    module = load(path)
    answers = dict(line.split(" ", 1) for line in output.splitlines())
    assert sorted(answers) == sorted(name for name in vars(module) if name.startswith("case"))
    unknown = [name for name, answer in answers.items() if answer == "unknown"]
    for name, answer in answers.items():
        if name in unknown:
            continue
        try:
            expected = "returns " + repr(getattr(module, name)())
        except Exception as error:
            expected = "raises " + type(error).__name__
        verb, _, rest = answer.partition(" ")
        spelled = repr(ast.literal_eval(rest)) if verb == "returns" else rest
        assert f"{verb} {spelled}" == expected, name
    return unknown


def check_random_functions(driver, folder, seed, count):
    path = folder / "cases.py"
    path.write_text(load(HERE / "program_generator.py").module(seed, count))
    assert len(compare(driver, path)) < 0.1 * count


@pytest.mark.parametrize("name", ["features.py", "model_cases.py"])
def test_language_features_and_models(driver, name):
    assert compare(driver, HERE / name) == []


@pytest.mark.parametrize(
    ("setup", "value"),
    [
        ("from collections import deque\nX = deque([1])\nX *= 2", "len(X)"),
        ("from collections import deque\nX = deque([1])\nX.__imul__(2)", "len(X)"),
        ("from collections import Counter\nX = Counter('a')\nX += {'a': 1}", "X['a']"),
        ("import decimal\ndecimal.getcontext()", "decimal.Decimal(1) / 3 > 0"),
        ("import datetime", "datetime.time(fold=1).hour"),
        ("import datetime", "datetime.date(2020, 1, 2).ctime()"),
        ("import collections", "repr(collections.OrderedDict(a=1))"),
        ("", "sum(number / 10 for number in [1] * 10)"),
        ("import urllib.parse", "urllib.parse.urlsplit('1a:b').scheme"),
        ("import enum\nclass F(enum.IntFlag):\n    A = 1", "int(~F.A)"),
        ("import enum\nclass F(enum.Flag):\n    A = 1\n    B = 2\n    C = 3", "len(F)"),
    ],
)
def test_what_a_model_leaves_out_or_versions_dispute_is_unknown(driver, tmp_path, setup, value):
    path = tmp_path / "cases.py"
    path.write_text(f"{setup}\ndef case():\n    return {value}\n")
    assert compare(driver, path) == ["case"]


@pytest.mark.parametrize("seed", range(3))
def test_random_functions(driver, tmp_path, seed):
    check_random_functions(driver, tmp_path, seed, 250)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3, 23))
def test_many_random_functions(driver, tmp_path, seed):
    check_random_functions(driver, tmp_path, seed, 1000)


@pytest.mark.parametrize(
    "body",
    [
        "import hashlib\n    return len(hashlib.md5().hexdigest())",
        "import somewhere_else\n    return 1",
        "while True:\n        pass",
        "return case()",
        "return 9 ** 9 ** 9 > 0",
        "return list({'a', 'b'})[0] == 'a'",
        "return [str(object())] == ['x']",
        "import sys\n    return sys.version_info >= (3, 12)",
        "return COUNT",
    ],
)
def test_what_only_a_run_can_tell_is_unknown(driver, tmp_path, body):
    path = tmp_path / "cases.py"
    changing = "COUNT = 0\ndef bump():\n    global COUNT\n    COUNT += 1\n"
    path.write_text(f"{changing}def case():\n    {body}\n")
    assert compare(driver, path) == ["case"]
