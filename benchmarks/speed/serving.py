"""Seed requests from Python: a first one for each goal of the corpus, a repeated one, a batch."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

from ratios import print_table

from branchseed import Engine

sys.path.append(str(Path(__file__).resolve().parent.parent))
import corpus
import pynguin_runs

REPEATS = 2_000


def first_requests(file: Path, k: int, stride: int) -> list[float]:
    """Processor seconds, from an engine that has indexed the file and served nothing yet."""
    engine = Engine(file, store=None)
    goals = [(branch, outcome) for branch in engine.branches() for outcome in (True, False)]
    seconds = []
    for branch, outcome in goals[::stride]:
        start = time.process_time()
        engine.seeds(branch, outcome, k)
        seconds.append(time.process_time() - start)
    return seconds


def repeated_request(file: Path) -> tuple[float, float]:
    """For the goal that has the most seeds of the file's first few, and for random.choice."""
    engine = Engine(file, store=None)
    branch = max(engine.branches()[:10], key=lambda branch: len(engine.seeds(branch)))
    names = {"engine": engine, "target": branch.id, "choice": random.choice, "pool": [*range(50)]}

    def best(statement: str) -> float:
        return min(timeit.repeat(statement, number=REPEATS, globals=names)) / REPEATS

    return best("engine.seeds(target)"), best("choice(pool)")


def batch(package: Path, cores: set[int]) -> float:
    """Seconds on the clock for one seed for every goal of the package, once it is indexed."""
    engine = Engine(package, store=None)
    goals = [(branch, outcome) for branch in engine.branches() for outcome in branch.outcomes]
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        start = time.perf_counter()
        engine.seeds_batch(goals, k=1)
        return time.perf_counter() - start
    finally:
        os.sched_setaffinity(0, allowed)


def batch_rows(package: Path) -> list[tuple[str, float, str, float]]:
    """None where the process cannot choose two cores."""
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    if len(cores) < 2 or not package.is_dir():
        return []
    one, two = (batch(package, set(cores[:count])) for count in (1, 2))
    return [(f"All goals of `{package.name}`, on one core", one, "On two", two)]


def pynguin_executions(module: str, packages: Path, budget: int) -> list[float]:
    """Processor seconds. Nothing for a module on which Pynguin fails."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        output = scratch / "seconds.json"
        words = pynguin_runs.arguments("global", module, str(budget), "1", packages, scratch)
        subprocess.run(
            [sys.executable, Path(__file__).with_name("timed_pynguin.py"), output, *words],
            cwd=scratch,
            env=os.environ | pynguin_runs.environment(packages, scratch),
            capture_output=True,
            check=False,
        )
        return json.loads(output.read_text()) if output.exists() else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_options(parser)
    parser.add_argument("--stride", type=int, default=3, metavar="N", help="ask for every Nth goal")
    parser.add_argument("--budget", type=int, default=300, metavar="N", help="Pynguin's, a module")
    parser.add_argument("--package", default="packaging", metavar="NAME", help="for the batch")
    options = parser.parse_args()
    if "PYNGUIN_DANGER_AWARE" not in os.environ:
        sys.exit("This runs Pynguin, which has no sandbox; set PYNGUIN_DANGER_AWARE=1 to allow it.")
    subjects = corpus.prepare(options)

    one, five, executions, repeats = [], [], [], []
    for number, module in enumerate(subjects.branches, 1):
        print(f"{number}/{len(subjects.branches)} {module}", file=sys.stderr)
        file = subjects.file(module)
        one += first_requests(file, 1, options.stride)
        five += first_requests(file, 5, options.stride)
        repeats.append(repeated_request(file))
        executions += pynguin_executions(module, subjects.folder, options.budget)
    if not executions:
        sys.exit("Pynguin ran no test; try it by itself on one of the modules.")
    ours, theirs = map(median, zip(*repeats, strict=True))
    execution = ("A Pynguin execution", median(executions))
    print_table(
        [
            ("A repeated request", ours, "`random.choice`", theirs),
            ("A first request, `k=1`", median(one), *execution),
            ("A first request, `k=5`", median(five), *execution),
            *batch_rows(subjects.folder / options.package),
        ]
    )


if __name__ == "__main__":
    main()
