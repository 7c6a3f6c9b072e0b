"""Runs `explore` on modules of applications, and counts its tests' branches by SlipCover."""

import argparse
import ast
import json
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import corpus
import runs
import tables
import tomllib

COLUMNS = (
    *("module", "pool", "status", "branches", "covered", "unpatched", "coverup"),
    *("tests", "failing", "executions", "seconds"),
)
POOLS = ("branch", "static", "global")
_FILE = "test_written.py"
_PATCH = re.compile(r"\bmock\.patch\((?!'sys\.(argv|stdin)')")
_FAILED = re.compile(r"(?m)^(?:FAILED|ERROR) ")

Run = tuple[str, str]


class Trial:
    """One module, in a scratch folder that is also its home."""

    def __init__(self, subjects: corpus.Corpus, module: str, folder: Path) -> None:
        self._module, self._file, self._folder = module, subjects.file(module), folder
        self._variables = {"PYTHONPATH": str(subjects.folder), "HOME": str(folder)}

    def explore(
        self, pool: str, seed: int, *more: str, interpreter: str | Path = sys.executable
    ) -> dict[str, int] | str:
        """Its report, or why there is none."""
        program = ["-m", "branchseed", "explore", "--pool", pool]
        if pool == "static":
            program = [str(corpus.HERE / "variants"), pool]
        options = self._module, "-o", _FILE, "--seed", str(seed), "--json", *more
        ran = runs.python([*program, *options], self._folder, self._variables, interpreter)
        if ran is None or ran.returncode:
            return runs.failure(ran)
        (self._folder / "report.json").write_text(ran.stdout)
        return dict(json.loads(ran.stdout))

    def cover(self, *tests: str) -> tuple[int, int, int]:
        """The module's branches, how many the tests take, and how many tests fail."""
        counts = self._folder / "slipcover.json"
        measuring = "-m", "slipcover", "--branch", "--json", "--out", counts
        testing = "-m", "pytest", "-q", "-p", "no:cacheprovider", *(tests or [_FILE])
        others = (str(each) for each in self._file.parent.rglob("*.py") if each != self._file)
        source = "--source", self._file.parent, "--omit", ",".join(others)
        ran = runs.python([*measuring, *source, *testing], self._folder, self._variables)
        files = json.loads(counts.read_text())["files"].items()
        (own,) = (each for name, each in files if (self._folder / name).resolve() == self._file)
        taken = len(own["executed_branches"])
        failing = len(_FAILED.findall(ran.stdout)) if ran else 1
        return taken + len(own["missing_branches"]), taken, failing

    def tests(self) -> dict[str, bool]:
        """Each with whether it replaces a function, a class or a setting."""
        tree = ast.parse((self._folder / _FILE).read_text())
        functions = (each for each in tree.body if isinstance(each, ast.FunctionDef))
        tests = (each for each in functions if each.name.startswith("test_"))
        return {f"{_FILE}::{each.name}": bool(_PATCH.search(ast.unparse(each))) for each in tests}


def add_options(parser: argparse.ArgumentParser) -> None:
    corpus.add_options(parser)
    parser.set_defaults(
        corpus=corpus.HERE / "applications.toml",
        packages=corpus.HERE.parent / "build" / "applications",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--pools", nargs="+", choices=POOLS, default=POOLS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the written files there")
    parser.add_argument(
        "--output", type=Path, default=corpus.HERE / "results" / "applications.csv", metavar="FILE"
    )
    options = parser.parse_args()
    subjects = corpus.prepare(options)
    listed = tomllib.loads(options.corpus.read_text())["modules"]
    rival = {each["name"]: each["coverup"] for each in listed}
    results = runs.Results(options.output, COLUMNS, keys=2)

    def measure(run: Run) -> Callable[[], str]:
        module, pool = run
        with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
            trial, started = Trial(subjects, module, Path(scratch)), time.monotonic()
            report = trial.explore(pool, options.seed)
            seconds = f"{time.monotonic() - started:.1f}"
            total, covered, unpatched, failing = subjects.branches[module], 0, 0, 0
            status, tests, executions = str(report), 0, 0
            if not isinstance(report, str):
                status, tests, executions = "ok", report["tests"], report["executions"]
                total, covered, failing = trial.cover()
                patches = trial.tests()
                plain = [name for name, has_patch in patches.items() if not has_patch]
                if len(plain) == len(patches):
                    unpatched = covered
                elif plain:
                    unpatched = trial.cover(*plain)[1]
            if options.keep:
                shutil.copytree(scratch, options.keep / pool / module, dirs_exist_ok=True)
        counts = total, covered, unpatched, rival[module], tests, failing, executions
        row = tables.row(COLUMNS, module, pool, status, *counts, seconds)

        def save() -> str:
            results.put([row])
            return f"{module} {pool}: {covered} of {total}"

        return save

    largest_first = sorted(subjects.branches, key=subjects.branches.__getitem__, reverse=True)
    wanted = [(module, pool) for pool in options.pools for module in largest_first]
    try:
        runs.perform(wanted, measure, options.workers)
    except KeyboardInterrupt:
        sys.exit(runs.INTERRUPTED)


if __name__ == "__main__":
    main()
