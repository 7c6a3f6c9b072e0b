"""Counts the runs that Atheris needs for each of atheris_cases.py, with and without a dictionary.

The dictionary is the one for the whole file. No run has a corpus.
"""

import argparse
import ast
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = Path(__file__).with_name("atheris_cases.py").resolve()
SETTINGS = {
    "alone": [],
    "value profile": ["-use_value_profile=1"],
    "dictionary": ["-dict=tokens"],
}


def runs_needed(folder, case, options):
    """None if the fault was not found."""
    command = [sys.executable, CASES, case, "-print_final_stats=1", *options]
    result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    output = (result.stdout + result.stderr).decode(errors="replace")
    if result.returncode == 0:
        return None
    if "FoundError" not in output:
        raise RuntimeError(output)
    return int(re.search(r"number_of_executed_units: (\d+)", output)[1])


def main():
    names = [n.name for n in ast.parse(CASES.read_bytes()).body if isinstance(n, ast.FunctionDef)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--runs", type=int, default=200_000, help="(default: 200000)")
    parser.add_argument("--seeds", type=int, default=5, help="random seeds (default: 5)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        export = ["export", "--source", CASES, "--store", "", "-o", "tokens"]
        subprocess.run([sys.executable, "-m", "branchseed", *export], cwd=folder, check=True)
        for case in options.cases:
            for label, flags in SETTINGS.items():
                needed = [
                    runs_needed(folder, case, [*flags, f"-runs={options.runs}", f"-seed={seed}"])
                    for seed in range(1, options.seeds + 1)
                ]
                solved = sorted(runs for runs in needed if runs is not None)
                print(f"{case}, {label}: solved {len(solved)} of {len(needed)}, in {solved} runs")


if __name__ == "__main__":
    main()
