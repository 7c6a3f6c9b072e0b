"""Coverage over executions, from the `history` that `explore` reports. It counts goals."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import runs
import tables
from suites import Suite
from tables import Row

COLUMNS = ("pool", "module", "seed", "budget", "executions", "covered", "goals")


def results(path: Path) -> runs.Results:
    return runs.Results(path, COLUMNS, keys=4)


def rows(run: tuple[str, ...], suite: Suite) -> list[Row]:
    """`run` has the first four columns. A run that crashed covers nothing, as in the tables."""
    history = suite.report.get("history", [(0, 0)])
    return [
        tables.row(
            COLUMNS,
            *run,
            executions,
            max(covered for at, covered in history if at <= executions),
            suite.report.get("goals", suite.total),
        )
        for executions in _checkpoints(int(run[-1]))
    ]


def _checkpoints(budget: int) -> Iterator[int]:
    round_numbers = (digit * 10**power for power in itertools.count(1) for digit in (1, 2, 5))
    yield from itertools.takewhile(lambda executions: executions < budget, round_numbers)
    yield budget
