"""`explore` against Hypothesis, Atheris and CrossHair, at equal wall time on the same functions."""

import functools
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import corpus
import runs
import suites
import tables
from peers import signatures
from peers.signatures import Signature

COLUMNS = (
    *("tool", "module", "seed", "time_limit", "functions"),
    *("covered", "total", "seconds", "status"),
)
TOOLS = ("explore", "hypothesis", "atheris", "crosshair")
_UNSEEDED = "crosshair"
_FEWEST_SHARES = 5  # A module with fewer functions gets the time of that many.
_PEERS = corpus.HERE / "peers"


class Run(NamedTuple):
    tool: str
    module: str
    seed: str
    time_limit: str


def results(path: Path) -> runs.Results:
    return runs.Results(path, COLUMNS, keys=len(Run._fields))


def plan(
    subjects: corpus.Corpus, tools: Iterable[str], seed: int, seconds: float, is_first: bool
) -> list[Run]:
    """`seconds` are for each function. CrossHair takes no seed, so it runs with the first only."""
    return [
        Run(tool, module, str(seed), f"{seconds * max(len(found), _FEWEST_SHARES):g}")
        for module in subjects.branches
        if (found := _functions(module, subjects.folder))
        for tool in tools
        if is_first or tool != _UNSEEDED
    ]


def measure(
    planned: Sequence[Run], subjects: corpus.Corpus, output: runs.Results, workers: int, label: str
) -> None:
    def one(run: Run) -> Callable[[], str]:
        found = _functions(run.module, subjects.folder)
        with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
            listed = Path(scratch, "signatures.json")
            signatures.save(found, listed)
            if run.tool == "explore":
                options = [*suites.timed(run.time_limit), "--seed", run.seed]
                suite = suites.by_explore(run.module, subjects, options, str(listed))
            else:
                suite = _by_peer(run, subjects, Path(scratch))

        def save() -> str:
            output.put([row := tables.row(COLUMNS, *run, len(found), *suite.cells)])
            return " ".join(row.values())

        return save

    runs.perform(planned, one, workers, label)


def _by_peer(run: Run, subjects: corpus.Corpus, folder: Path) -> suites.Suite:
    variables = {"PYTHONPATH": str(subjects.folder), "TMPDIR": str(folder)}
    file = subjects.file(run.module)
    started = time.monotonic()
    search = [_PEERS, "search", run.module, run.tool, run.seed, run.time_limit]
    ran = runs.python(search, folder, variables)
    seconds = time.monotonic() - started
    if ran and not ran.returncode:
        ran = runs.python([_PEERS, "replay", run.module, file], folder, variables)
    if not ran or ran.returncode:
        return suites.Suite(runs.failure(ran), 0, subjects.branches[run.module], seconds)
    return suites.Suite("ok", *suites.branches_in(folder / ".coverage", file), seconds)


@functools.cache
def _functions(module: str, packages: Path) -> list[Signature]:
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        ran = runs.python([_PEERS, "choose", module, packages], Path(scratch), {})
        if ran and not ran.returncode:
            return signatures.load(f"{scratch}/signatures.json")
    reason = ran.stderr.strip().rpartition("\n")[2] if ran else "it took too long"
    print(f"No tool is run on {module}: {reason}", file=sys.stderr)
    return []
