"""Do the tests find faults? Runs each pool's written suite against the same mutants."""

import itertools
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import corpus
import measure_coverage
import runs
import tables
from kills import mutants
from kills.matrix import KILLS, Journal, Matrix
from kills.server import KillsError, Project, Server
from measure_coverage import POOLS
from tables import Row

COLUMNS = (
    *("module", "seed", "budget", "pool", "tests", "left_out", "mutants", "reached", "killed"),
    *("equal_size", "killed_at_equal_size", "status"),
)


class Run(NamedTuple):
    """It gives a row for each pool."""

    module: str
    seed: str
    budget: str


def results(path: Path) -> runs.Results:
    return runs.Results(path, COLUMNS, keys=len(Run._fields))


def plan(modules: Iterable[str], seed: int, budget: int) -> list[Run]:
    return [Run(module, str(seed), str(budget)) for module in modules]


def measure(
    planned: Sequence[Run],
    subjects: corpus.Corpus,
    output: runs.Results,
    kept: Path,
    count: int,
    workers: int,
    label: str,
) -> None:
    """The suites are those that the coverage runs left in `kept`; others are written again."""

    def one(run: Run) -> Callable[[], str]:
        rows = _rows(run, subjects, kept, count)

        def save() -> str:
            output.put(rows)
            kills = ", ".join(f"{row['pool']} {row['killed']}" for row in rows)
            return f"{run.module}: {kills} of {rows[0]['mutants']}"

        return save

    runs.perform(planned, one, workers, label)


def expected_kills(killers: Iterable[int], tests: int, size: int) -> float:
    """Over all subsets of that size, exactly. `killers` counts them for each mutant."""
    return sum(1 - math.comb(tests - each, size) / math.comb(tests, size) for each in killers)


def _rows(run: Run, subjects: corpus.Corpus, kept: Path, count: int) -> list[Row]:
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        statuses = {pool: _place(run, pool, subjects, kept, Path(scratch)) for pool in POOLS}
        # A written file may import the module only inside its tests.
        Path(scratch, "conftest.py").write_text(f"import {run.module}\n")
        variables = {"PYTHONPATH": str(subjects.folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        file = subjects.file(run.module)
        project = Project(Path(scratch), (file,), environment=variables)
        try:
            with Server(project, workers=1) as server:
                matrix = Matrix(server, Journal(None, project, server.tests))
                rng = random.Random(f"{run.module} {run.seed}")
                drawn = itertools.islice(mutants.draw([file], matrix.can_mutate, rng), count)
                tests, columns = matrix.tests, [matrix.column(mutant) or {} for mutant in drawn]
        except KillsError as error:
            print(error, file=sys.stderr)
            tests, columns, statuses = [], [], dict.fromkeys(POOLS, "crashed")
    written = {
        pool: {index for index, test in enumerate(tests) if test.name.startswith(f"test_{pool}.py")}
        for pool in POOLS
    }
    usable = {pool: {test for test in written[pool] if not tests[test].left_out} for pool in POOLS}
    # An empty suite kills nothing at any size, and must not make the others empty too.
    size = min(filter(None, map(len, usable.values())), default=0)
    rows = []
    for pool, suite in usable.items():
        killers = [sum(column.get(test) in KILLS for test in suite) for column in columns]
        reached = sum(not suite.isdisjoint(column) for column in columns)
        sizes = len(suite), len(written[pool] - suite)
        counts = len(columns), reached, sum(map(bool, killers))
        equal = f"{expected_kills(killers, len(suite), size) if suite else 0:.2f}"
        rows.append(tables.row(COLUMNS, *run, pool, *sizes, *counts, size, equal, statuses[pool]))
    return rows


def _place(run: Run, pool: str, subjects: corpus.Corpus, kept: Path, folder: Path) -> str:
    """Puts the pool's suite in the folder, and gives its status."""
    origin = measure_coverage.Run("explore", pool, *run)
    if origin.kept(kept).exists():
        text, status = origin.kept(kept).read_bytes(), "ok"
    else:
        suite = origin.generate(subjects)
        text, status = suite.text, "ok" if suite.text else suite.status
    (folder / f"test_{pool}.py").write_bytes(text)
    return status
