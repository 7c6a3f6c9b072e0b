"""What each part buys: `explore` with a part taken out, and two pools at equal wall time."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import corpus
import curves
import runs
import suites
import tables

COLUMNS = (
    *("variant", "module", "seed", "budget", "time_limit", "executions"),
    *("covered", "total", "seconds", "status"),
)
VARIANTS = ("static", "dynamic", "constants", "poured")
TIMED_POOLS = ("global", "branch")


class Run(NamedTuple):
    """It has a budget of executions or a time limit, and the other is empty."""

    variant: str
    module: str
    seed: str
    budget: str
    time_limit: str


def results(path: Path) -> runs.Results:
    return runs.Results(path, COLUMNS, keys=len(Run._fields))


def plan(modules: Iterable[str], seed: int, budget: int) -> list[Run]:
    pairs = itertools.product(modules, VARIANTS)
    return [Run(variant, module, str(seed), str(budget), "") for module, variant in pairs]


def timed_plan(modules: Iterable[str], seed: int, seconds: float) -> list[Run]:
    pairs = itertools.product(modules, TIMED_POOLS)
    return [Run(pool, module, str(seed), "", f"{seconds:g}") for module, pool in pairs]


def measure(
    planned: Sequence[Run],
    subjects: corpus.Corpus,
    output: runs.Results,
    histories: runs.Results,
    workers: int,
    label: str,
) -> None:
    def one(run: Run) -> Callable[[], str]:
        if run.time_limit:
            variant, options = "", ["--pool", run.variant, *suites.timed(run.time_limit)]
        else:
            variant, options = run.variant, ["--budget", run.budget]
        suite = suites.by_explore(run.module, subjects, [*options, "--seed", run.seed], variant)

        def save() -> str:
            if run.budget:
                histories.put(curves.rows(run[:4], suite))
            executions = suite.report.get("executions", 0)
            output.put([row := tables.row(COLUMNS, *run, executions, *suite.cells)])
            return " ".join(filter(None, row.values()))

        return save

    runs.perform(planned, one, workers, label)
