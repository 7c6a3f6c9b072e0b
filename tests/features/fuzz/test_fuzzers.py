"""Dictionaries and corpora, given to the real fuzzers."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

CASES = Path(__file__).parents[3] / "benchmarks/atheris_cases.py"
EVERY_BYTE = "def f(s):\n    return s in " + repr([bytes([b, 92, b]) for b in range(256)])

needs_atheris = pytest.mark.skipif(not find_spec("atheris"), reason="Atheris has no wheel here")


def fuzz(folder, case, *options):
    command = [sys.executable, CASES, case, "-seed=1", "-runs=50000", *options]
    result = subprocess.run(command, cwd=folder.path, capture_output=True)
    return (result.stdout + result.stderr).decode(errors="replace")


@needs_atheris
@pytest.mark.parametrize("case", ["membership", "substring", "dict_get", "data_provider"])
def test_atheris_solves_with_the_dictionary_what_it_does_not_without(folder, case):
    folder.run("export", "--source", CASES, "--entry", case, "-o", "tokens", check=True)
    assert "FoundError" in fuzz(folder, case, "-dict=tokens")
    assert "Done 50000 " in fuzz(folder, case)


@needs_atheris
def test_atheris_loads_every_byte_and_an_empty_dictionary(folder):
    folder.run("export", "-o", "empty", check=True)
    assert "Done " in fuzz(folder, "substring", "-dict=empty", "-runs=5")
    folder.write({"app.py": EVERY_BYTE})
    folder.run("export", "-o", "tokens", check=True)
    assert "Dictionary: 256 entries" in fuzz(folder, "substring", "-dict=tokens", "-runs=5")


@needs_atheris
def test_atheris_starts_from_the_corpus(folder):
    folder.run(
        "export", "--source", CASES, "--entry", "packed_number", "--corpus", "in", check=True
    )
    assert "FoundError" in fuzz(folder, "packed_number", "in", "-runs=0")


@needs_atheris
@pytest.mark.parametrize(
    "condition",
    [
        "p.ConsumeUnicode(9) == 'plain' and p.remaining_bytes() == 0",
        "p.ConsumeString(2) == 'ß€' and p.ConsumeBytes(3) == b'end'",
        "p.ConsumeUnicodeNoSurrogates(1) == '\\U0001f600'",
        "p.ConsumeIntInRange(-5, 70000) == 66051 and p.ConsumeBool() and p.ConsumeInt(3) == -9999",
        "p.ConsumeUInt(2) == 513 and p.PickValueInList(['a', 'b', 'c']) == 'c'",
        "p.ConsumeIntList(2, 1)[1] == -7 and p.ConsumeIntListInRange(2, 1, 9)[1] == 6",
        "p.ConsumeIntInRange(4, 4) == 4 and p.ConsumeUnicode(0) == '' and p.buffer() == b'all'",
    ],
)
def test_a_corpus_gets_through_the_data_provider(folder, condition):
    source = f"""
        import atheris
        def target(data: bytes):
            p = atheris.FuzzedDataProvider(data)
            if {condition}:
                return True
    """
    folder.write({"app.py": source})
    folder.run("export", "--entry", "target", "--corpus", "in", check=True)
    target = runpy.run_path(folder.path / "app.py")["target"]
    assert any(target(path.read_bytes()) for path in (folder.path / "in").iterdir())
    for seed in folder.json("seeds", "app.py:5")["seeds"]:
        assert not seed["checked"] or eval(seed["call"], {"target": target})


@pytest.mark.skipif(not shutil.which("afl-fuzz"), reason="AFL++ is not installed")
def test_afl_loads_the_dictionary_and_the_corpus(folder):
    long = "def g(data: bytes):\n    if data == " + repr(bytes(range(130))) + ": pass"
    folder.write({"app.py": f"{EVERY_BYTE}\n{long}"})
    folder.run("export", "--format", "afl", "-o", "tokens", check=True)
    folder.run("export", "--format", "afl", "--entry", "g", "--corpus", "in", check=True)
    quiet = ["AFL_NO_UI", "AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY"]
    quiet.append("AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES")
    result = subprocess.run(
        [
            "afl-fuzz",
            "-n",
            "-E",
            "20",
            "-t",
            "20000",
            "-i",
            "in",
            "-o",
            "out",
            "-x",
            "tokens",
            "true",
        ],
        cwd=folder.path,
        env=os.environ | dict.fromkeys(quiet, "1"),
        capture_output=True,
    )
    assert result.returncode == 0, result.stdout
    assert re.search(rb"Loaded 258 extra tokens, size range 2 B to 128 B", result.stdout)
    assert not re.search(rb"Malformed|Invalid escaping|too big", result.stdout)
