"""Runs `explore` or Pynguin over the corpus, and scores the written tests with coverage.py.

Each finished run is a row of the output at once. Runs that the output already has are skipped.
"""

import argparse
import csv
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

import corpus
import pynguin_runs

COLUMNS = ("generator", "pool", "module", "seed", "budget", "covered", "total", "seconds", "status")
GENERATORS = ("explore", "pynguin")
POOLS = ("none", "global", "branch")
_RUN_SECONDS = 1_800
_SOME_FAILED, _NO_TESTS = 1, 5  # pytest's exit statuses.

Row = dict[str, str]


class Run(NamedTuple):
    generator: str
    pool: str
    module: str
    seed: str
    budget: str


def key(row: Row) -> Run:
    return Run(*(row[column] for column in Run._fields))


def measure(run: Run, subjects: corpus.Corpus, keep: Path | None) -> Row:
    """A run that crashes stays in the results, with nothing covered."""
    covered, total = 0, subjects.branches[run.module]
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        folder = Path(scratch)
        if run.generator == "pynguin":
            tests = pynguin_runs.written(run.module, folder)
            command = pynguin_runs.command(
                run.pool, run.module, run.budget, run.seed, subjects.folder, folder
            )
            start, variables = folder, pynguin_runs.environment(subjects.folder, folder)
        else:
            tests = folder / "test_generated.py"
            command = ["branchseed.explore", run.module, "-o", str(tests), "--json"]
            command += ["--pool", run.pool, "--budget", run.budget, "--seed", run.seed]
            start, variables = subjects.folder, {"PYTHONPATH": str(subjects.folder)}
        started = time.monotonic()
        generated = _python(command, start, variables)
        seconds = time.monotonic() - started
        if generated is None or generated.returncode or not tests.exists():
            status = "timeout" if generated is None else "crashed"
            print(generated.stderr[-2_000:] if generated else "", file=sys.stderr)
        else:
            lenient = run.generator == "pynguin"
            covered, total, status = score(tests, run.module, subjects, variables, lenient=lenient)
            if keep:
                name = run.module.replace(".", "_")
                stem = "_".join(("test", name, run.generator, run.pool, run.budget, run.seed))
                (keep / f"{stem}.py").write_bytes(tests.read_bytes())
                if run.generator == "explore":
                    (keep / f"{stem}.json").write_text(generated.stdout)
    return dict(
        zip(COLUMNS, (*run, str(covered), str(total), f"{seconds:.1f}", status), strict=True)
    )


def score(
    tests: Path,
    module: str,
    subjects: corpus.Corpus,
    variables: dict[str, str] | None = None,
    *,
    lenient: bool = False,
) -> tuple[int, int, str]:
    """Covered and total branches, and a status. Unless lenient, a failed test voids the file."""
    variables = variables or {"PYTHONPATH": str(subjects.folder)}
    stem = subjects.folder.joinpath(*module.split("."))
    file = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    folder = tests.parent
    pytest = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--assert=plain", tests.name]
    ran = _python(["coverage", "run", "--branch", f"--include={file}", *pytest], folder, variables)
    partial = lenient and ran is not None and ran.returncode == _SOME_FAILED
    if ran is None or not (partial or ran.returncode in (0, _NO_TESTS)):
        print(ran.stdout[-2_000:] if ran else "", file=sys.stderr)
        return 0, subjects.branches[module], "failing"
    _python(["coverage", "json", "-q", "-o", "coverage.json", str(file)], folder, variables)
    totals = json.loads((folder / "coverage.json").read_text())["totals"]
    return totals["covered_branches"], totals["num_branches"], "partial" if partial else "ok"


def _python(
    command: list[str], folder: Path, variables: dict[str, str]
) -> subprocess.CompletedProcess[str] | None:
    """None if it took too long."""
    environment = os.environ | variables | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    try:
        return subprocess.run(
            [sys.executable, "-m", *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_RUN_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return None


def read_rows(path: Path) -> list[Row]:
    """A last line that an interruption has cut short is left out."""
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    if lines and lines[0].strip() != ",".join(COLUMNS):
        sys.exit(f"{path} is not a file of these results; choose another --output.")
    return list(csv.DictReader(line for line in lines if line.endswith("\n")))


def write_rows(path: Path, rows: list[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    with draft.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(rows, key=key))
    draft.replace(path)


def summary(rows: list[Row]) -> str:
    """Mean branch coverage in percent, as a Markdown table. Each module counts the same."""
    shares: dict[tuple[str, int, str], dict[str, list[float]]] = {}
    for row in rows:
        column = shares.setdefault((row["generator"], int(row["budget"]), row["pool"]), {})
        share = 100 * int(row["covered"]) / max(int(row["total"]), 1)
        column.setdefault(row["module"], []).append(share)
    columns = sorted(shares, key=lambda c: (c[:2], POOLS.index(c[2]) if c[2] in POOLS else 0))
    means = [{m: statistics.mean(values) for m, values in shares[c].items()} for c in columns]
    modules = sorted({row["module"] for row in rows})
    titles = [f"{name} {pool} {budget}".removeprefix("explore ") for name, budget, pool in columns]
    table = [["module", *titles], ["---", *["---:"] * len(columns)]]
    table += [[m, *(f"{mean[m]:.1f}" if m in mean else "" for mean in means)] for m in modules]
    table.append(["**mean**", *(f"{statistics.mean(mean.values()):.1f}" for mean in means)])
    width = max(len(line[0]) for line in table)
    lines = [
        f"| {name:{width}} | "
        + " | ".join(cell.rjust(len(title)) for cell, title in zip(cells, titles, strict=True))
        + " |"
        for name, *cells in table
    ]
    failed = sum(row["status"] not in ("ok", "partial") for row in rows)
    return "\n".join((*lines, "", f"{len(rows)} runs, of which {failed} failed and count as 0."))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_options(parser)
    parser.add_argument("--generators", nargs="+", choices=GENERATORS, default=("explore",))
    parser.add_argument("--pools", nargs="+", choices=POOLS, default=POOLS)
    parser.add_argument("--budgets", nargs="+", type=int, default=(200, 2_000), metavar="N")
    parser.add_argument("--seeds", nargs="+", type=int, default=(1, 2, 3), metavar="N")
    parser.add_argument("--output", type=Path, default=corpus.HERE / "results" / "coverage.csv")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the tests and their reports")
    parser.add_argument("--again", action="store_true", help="repeat runs that the output has")
    parser.add_argument("--summary", action="store_true", help="run nothing; print the table")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    runs_pynguin = "pynguin" in options.generators and not options.summary
    if runs_pynguin and "PYNGUIN_DANGER_AWARE" not in os.environ:
        sys.exit("Pynguin runs the corpus with random inputs; set PYNGUIN_DANGER_AWARE to agree.")
    subjects = corpus.prepare(options, install=not options.summary)
    rows = {key(row): row for row in read_rows(options.output)}
    # Seeds vary slowest, so that an interrupted measurement has every module.
    plan = itertools.product(options.seeds, options.budgets, subjects.branches, options.pools)
    runs = [
        Run(generator, pool, name, str(seed), str(budget))
        for seed, budget, name, pool in plan
        for generator in options.generators
    ]
    runs = [] if options.summary else [run for run in runs if options.again or run not in rows]
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    workers = ThreadPoolExecutor(options.workers)
    try:
        pending = [workers.submit(measure, run, subjects, options.keep) for run in runs]
        for number, done in enumerate(as_completed(pending), 1):
            row = done.result()
            rows[key(row)] = row
            write_rows(options.output, list(rows.values()))
            print(f"{number}/{len(runs)}", *list(row.values())[1:], file=sys.stderr)
    except KeyboardInterrupt:
        sys.exit("Interrupted; the same command goes on from here.")
    finally:
        workers.shutdown(cancel_futures=True)
    shown = [row for row in rows.values() if row["module"] in subjects.branches]
    print(summary(shown) if shown else f"{options.output} has no results yet.")


if __name__ == "__main__":
    main()
