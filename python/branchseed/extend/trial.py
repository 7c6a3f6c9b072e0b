"""Runs written files under the project's own pytest, confined, and says what each test takes."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from branchseed.generation.targets import Goal

_BOOT = (
    "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
    "from branchseed.extend.runner import serve; serve(sys.argv[2])"
)
_SECONDS = 120
_SECONDS_PER_FILE = 10
_RUNS = 6

Test = tuple[str, str]
"""Its file's real path, and its name."""


@dataclass(slots=True)
class Trial:
    """A test that is not in here was not collected, was skipped, or needs a service."""

    passed: dict[Test, frozenset[Goal]] = field(default_factory=dict)
    failed: set[Test] = field(default_factory=set)
    broken: dict[str, str] = field(default_factory=dict)
    """The files that could not be imported, each with the error."""

    def add(self, other: "Trial") -> None:
        self.passed |= other.passed
        self.failed |= other.failed
        self.broken |= other.broken

    def files(self) -> set[str]:
        """Those of which it says anything."""
        return {file for file, _ in (*self.passed, *self.failed)} | self.broken.keys()


@dataclass(frozen=True, slots=True)
class Request:
    tests: Sequence[str]
    source: str
    watched: Sequence[str]
    suite: Sequence[str] | None = None
    """pytest's arguments for the suite, which is then imported too, as that may change things."""
    bare_path: Sequence[str] | None = None
    """With these folders to import from, it goes without the project's fixtures and options."""
    suite_seconds: float = 0
    """For so long the suite's own tests run first, since what they leave behind may matter."""
    settled: frozenset[Test] = frozenset()
    """These need no run."""


@dataclass(frozen=True, slots=True)
class Step:
    """The runner tells of each as it goes, since a test may end its process."""

    found: Trial
    running: Test | None = None
    """A written test or one of the suite's, if that starts now."""


def try_out(request: Request) -> Trial:
    """After a test that takes pytest down, the others get a new run."""
    trial = Trial()
    for _ in range(_RUNS):
        running = None
        for step in _run(request):
            trial.add(step.found)
            running = step.running
        if running is None:
            break
        if running[0] in request.tests:
            trial.failed.add(running)
        else:
            request = replace(request, suite_seconds=0)
        request = replace(request, settled=frozenset((*trial.passed, *trial.failed)))
    return trial


def _run(request: Request) -> Iterator[Step]:
    with tempfile.TemporaryDirectory(prefix="branchseed-", ignore_cleanup_errors=True) as folder:
        exchange = Path(os.path.realpath(folder), "exchange")
        exchange.write_bytes(pickle.dumps(request))
        process = subprocess.Popen(
            [sys.executable, "-B", "-c", _BOOT, str(Path(__file__).parents[2]), str(exchange)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": str(exchange.parent)},
            start_new_session=True,
        )
        allowed = _SECONDS + request.suite_seconds + _SECONDS_PER_FILE * len(request.tests)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(allowed)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        with exchange.open("rb") as steps, contextlib.suppress(EOFError, pickle.UnpicklingError):
            pickle.load(steps)
            while True:
                yield pickle.load(steps)
