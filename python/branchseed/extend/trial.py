"""Runs written files under the project's own pytest, confined, and says what each test takes."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from branchseed.engine import Engine
from branchseed.explore.sandbox.confinement import Confinement
from branchseed.explore.sandbox.protocol import Setup
from branchseed.generation.targets import Goal
from branchseed.recorder.watch import Watch

_BOOT = (
    "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
    "from branchseed.extend.trial import serve; serve(sys.argv[2])"
)
_SECONDS = 120
_SECONDS_PER_FILE = 10

Test = tuple[str, str]
"""Its file's real path, and its name."""


@dataclass(slots=True)
class Trial:
    """A test that is in neither was not collected, was skipped, or failed in its set-up."""

    passed: dict[Test, frozenset[Goal]] = field(default_factory=dict)
    failed: set[Test] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Request:
    tests: Sequence[str]
    source: str
    watched: Sequence[str]
    folders: Sequence[str]
    """For the import path."""


def try_out(request: Request) -> Trial:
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
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS + _SECONDS_PER_FILE * len(request.tests))
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        answer = pickle.loads(exchange.read_bytes())
    return answer if isinstance(answer, Trial) else Trial()


def serve(exchange: str) -> None:
    import pytest

    request: Request = pickle.loads(Path(exchange).read_bytes())
    here, trial = os.getcwd(), Trial()
    Confinement(Setup("", (here,)), os.path.dirname(exchange))
    os.chdir(here)
    sys.path[:0] = here, *request.folders
    watch = Watch(Engine(request.source, None), request.watched)

    class Plugin:
        @pytest.hookimpl(tryfirst=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> None:
            """Whatever the project's options say, these files all run, and in this process."""
            vars(config.option).update(numprocesses=0, dist="no", maxfail=0)
            config.args[:] = request.tests

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, None]:
            watch.begin()
            error = (yield).excinfo
            distances = watch.end().distances
            test = os.path.realpath(item.path), item.name
            if error is None:
                trial.passed[test] = frozenset(goal for goal in distances if not distances[goal])
            elif not issubclass(error[0], pytest.skip.Exception):
                trial.failed.add(test)

    pytest.main(["--continue-on-collection-errors", *request.tests], [Plugin()])
    Path(exchange).write_bytes(pickle.dumps(trial))
    os._exit(0)
