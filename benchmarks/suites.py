"""Has a generator write a pytest file, and scores the file with coverage.py."""

import json
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import corpus
import coverage
import pynguin_runs
import runs

_SOME_FAILED, _NO_TESTS = 1, 5  # pytest's exit statuses.
_COVERAGE = threading.Lock()  # Its reports go through global state.


@dataclass(frozen=True)
class Suite:
    """One that was not written, or is void, covers nothing."""

    status: str
    covered: int
    total: int
    seconds: float
    text: bytes = b""
    report: dict[str, Any] = field(default_factory=dict)
    """What `explore --json` printed."""

    @property
    def cells(self) -> tuple[int, int, str, str]:
        return self.covered, self.total, f"{self.seconds:.1f}", self.status


def by_explore(
    module: str, subjects: corpus.Corpus, options: Sequence[str], variant: str = ""
) -> Suite:
    """`variant` is the first argument of variants/__main__.py."""
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        tests = Path(scratch, "test_generated.py")
        start = (
            [str(corpus.HERE / "variants"), variant] if variant else ["-m", "branchseed.explore"]
        )
        command = [*start, module, "-o", str(tests), "--json", *options]
        variables = {"PYTHONPATH": str(subjects.folder)}
        return _generate(command, subjects.folder, variables, tests, module, subjects)


def by_pynguin(module: str, subjects: corpus.Corpus, pool: str, budget: str, seed: str) -> Suite:
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        folder = Path(scratch)
        arguments = pynguin_runs.arguments(pool, module, budget, seed, subjects.folder, folder)
        command = ["-m", "pynguin_launcher", pool, *arguments]
        variables = pynguin_runs.environment(subjects.folder, folder)
        tests = pynguin_runs.written(module, folder)
        return _generate(command, folder, variables, tests, module, subjects, by_us=False)


def timed(seconds: str) -> list[str]:
    """The options of a run of `explore` that only the clock ends."""
    return ["--seconds", seconds, "--budget", str(sys.maxsize)]


def _generate(
    command: list[str],
    start: Path,
    variables: dict[str, str],
    tests: Path,
    module: str,
    subjects: corpus.Corpus,
    *,
    by_us: bool = True,
) -> Suite:
    """A failed test voids a file of ours. A peer's file keeps its coverage."""
    started = time.monotonic()
    generated = runs.python(command, start, variables)
    seconds = time.monotonic() - started
    if generated is None or generated.returncode or not tests.exists():
        return Suite(runs.failure(generated), 0, subjects.branches[module], seconds)
    file, folder = subjects.file(module), tests.parent
    pytest = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--assert=plain", tests.name]
    measured = ["-m", "coverage", "run", "--branch", f"--include={file}", *pytest]
    ran = runs.python(measured, folder, variables)
    partial = not by_us and ran is not None and ran.returncode == _SOME_FAILED
    if ran is None or not (partial or ran.returncode in (0, _NO_TESTS)):
        print(ran.stdout[-2_000:] if ran else "", file=sys.stderr)
        status, covered, total = "failing", 0, subjects.branches[module]
    else:
        status = "partial" if partial else "ok"
        covered, total = branches_in(folder / ".coverage", file)
    report = json.loads(generated.stdout) if by_us else {}
    return Suite(status, covered, total, seconds, tests.read_bytes(), report)


def branches_in(data: Path, file: Path) -> tuple[int, int]:
    """The file's covered and total branches, as `coverage json` gives them."""
    with _COVERAGE:
        measured = coverage.Coverage(data_file=data, config_file=False, branch=True)
        measured.load()
        if not measured.get_data().has_arcs():
            measured.get_data().add_arcs({str(file): []})
        counts = measured.branch_stats(str(file)).values()
        measured.get_data().close()
    return sum(taken for _, taken in counts), sum(exits for exits, _ in counts)
