"""Runs written files under the project's own pytest, confined, and says what each test takes."""

import contextlib
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from branchseed.engine import Engine
from branchseed.explore.places import within
from branchseed.explore.sandbox.confinement import Confinement
from branchseed.explore.sandbox.protocol import Setup, Stage
from branchseed.generation.targets import Goal
from branchseed.recorder.watch import Watch

_BOOT = (
    "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
    "from branchseed.extend.trial import serve; serve(sys.argv[2])"
)
# How a fixture says that the confinement keeps it from a service or a file.
_CONFINED = re.compile(r"(?i)connect|unreachable|resol[uv]|permission denied|read-?only")
_SECONDS = 120
_SECONDS_PER_FILE = 10

Test = tuple[str, str]
"""Its file's real path, and its name."""


@dataclass(slots=True)
class Trial:
    """A test that is not in here was not collected, was skipped, or needs a service."""

    passed: dict[Test, frozenset[Goal]] = field(default_factory=dict)
    failed: set[Test] = field(default_factory=set)
    broken: dict[str, str] = field(default_factory=dict)
    """The files that could not be imported, each with the error."""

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
    Confinement(Setup("", (here,), stage=Stage.CHECK), os.path.dirname(exchange))
    os.chdir(here)
    sys.path[:0] = here, *(request.bare_path or ())
    watch = Watch(Engine(request.source, None), request.watched)

    class Plugin:
        @pytest.hookimpl(tryfirst=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> None:
            """Whatever the project's options say, these files all run, and in this process."""
            vars(config.option).update(
                numprocesses=0, dist="no", maxfail=0, keyword="", markexpr=""
            )
            # Given a folder and a file in it, pytest 8 collects only the file.
            given = [] if request.suite is None else list(map(os.path.realpath, config.args))
            rest = [each for each in request.tests if not within(each, given)]
            config.args[:] = *(config.args if given else ()), *rest

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
            ours = (item for item in items if os.path.realpath(item.path) in request.tests)
            items[:] = {item.nodeid: item for item in ours}.values()

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, None]:
            watch.begin()
            error = (yield).excinfo
            distances = watch.end().distances
            test = os.path.realpath(item.path), item.name
            expected = item.get_closest_marker("xfail")
            if error is None and expected:
                trial.failed.add(test)
            elif error is None or (
                expected and isinstance(error[1], expected.kwargs.get("raises", ()))
            ):
                trial.passed[test] = frozenset(goal for goal in distances if not distances[goal])

        def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
            file, said = os.path.realpath(node.path), str(call.excinfo.value).strip()
            if isinstance(report, pytest.CollectReport):
                trial.broken[file] = said.splitlines()[-1].removeprefix("E").strip() if said else ""
            elif call.when != "setup" or not _CONFINED.search(said):
                trial.failed.add((file, node.name))

    bare = () if request.bare_path is None else ("--noconftest", "-o", "addopts=")
    given = request.tests if request.suite is None else request.suite
    pytest.main(["--continue-on-collection-errors", *bare, *given], [Plugin()])
    Path(exchange).write_bytes(pickle.dumps(trial))
    os._exit(0)
