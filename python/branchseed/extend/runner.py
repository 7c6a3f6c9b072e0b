"""The confined process of a trial: the project's pytest, with a plugin that reports each step."""

import faulthandler
import os
import pickle
import re
import sys
import time
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from branchseed.engine import Engine
from branchseed.explore.places import within
from branchseed.explore.sandbox.confinement import Confinement
from branchseed.explore.sandbox.protocol import Means, Setup, Stage
from branchseed.extend.trial import Request, Step, Test, Trial
from branchseed.recorder.watch import Watch

# How a fixture says that the confinement keeps it from a service or a file.
_CONFINED = re.compile(r"(?i)connect|unreachable|resol[uv]|permission denied|read-?only")
_WAIT_SECONDS = 15  # A test of the suite that takes longer most likely waits for a service.


def serve(exchange: str) -> None:
    request: Request = pickle.loads(Path(exchange).read_bytes())
    here = os.getcwd()
    confinement = Confinement(Setup("", (here,), stage=Stage.CHECK), os.path.dirname(exchange))
    if confinement.means is Means.HOOKS:  # A suite that is cut short could leave real files behind.
        request = replace(request, suite_seconds=0)
    os.chdir(here)
    sys.path[:0] = here, *(request.bare_path or ())
    plugin = _Plugin(request, exchange)
    bare = () if request.bare_path is None else ("--noconftest", "-o", "addopts=")
    given = request.tests if request.suite is None else request.suite
    pytest.main(["--continue-on-collection-errors", *bare, *given], [plugin])
    os._exit(0)


class _Plugin:
    def __init__(self, request: Request, exchange: str) -> None:
        self._request = request
        self._watch = Watch(Engine(request.source, None), request.watched)
        self._steps = open(exchange, "ab", buffering=0)  # noqa: SIM115
        self._deselected: list[pytest.Item] = []
        self._ours: dict[str, Test] = {}
        self._found = Trial()
        self._suite_seconds = request.suite_seconds

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        """Whatever the project's options say, these files all run, and in this process."""
        vars(config.option).update(numprocesses=0, dist="no", maxfail=0)
        # Given a folder and a file in it, pytest 8 collects only the file.
        given = [] if self._request.suite is None else list(map(os.path.realpath, config.args))
        rest = [each for each in self._request.tests if not within(each, given)]
        config.args[:] = *(config.args if given else ()), *rest

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self._deselected += items

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        request, every = self._request, {e.nodeid: e for e in (*items, *self._deselected)}
        tests = {key: (os.path.realpath(item.path), item.name) for key, item in every.items()}
        self._ours = {key: test for key, test in tests.items() if test[0] in request.tests}
        ours = [every[key] for key, test in self._ours.items() if test not in request.settled]
        suite = [item for item in items if item.nodeid not in self._ours]
        items[:] = suite * bool(ours and request.suite_seconds) + ours

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._tell(self._ours.get(item.nodeid, ("", item.name)))
        started = time.monotonic()
        if item.nodeid not in self._ours:
            faulthandler.dump_traceback_later(_WAIT_SECONDS, exit=True, file=2)
        yield
        faulthandler.cancel_dump_traceback_later()
        self._suite_seconds -= time.monotonic() - started
        self._tell(None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if item.nodeid not in self._ours and self._suite_seconds <= 0:
            pytest.skip("the suite has had its time")

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, None]:
        if (test := self._ours.get(item.nodeid)) is None:
            yield
            return
        streams = sys.stdout, sys.stderr
        self._watch.begin()
        error = (yield).excinfo
        distances = self._watch.end().distances
        if any(each.closed for each in streams):
            os._exit(0)  # Every later test would fail for it.
        expected = item.get_closest_marker("xfail")
        if error is None and expected:
            self._found.failed.add(test)
        elif error is None or (
            expected and isinstance(error[1], expected.kwargs.get("raises", ()))
        ):
            self._found.passed[test] = frozenset(goal for goal in distances if not distances[goal])

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if isinstance(report, pytest.CollectReport):
            said = str(call.excinfo.value).strip()
            reason = said.splitlines()[-1].removeprefix("E").strip() if said else ""
            self._found.broken[os.path.realpath(node.path)] = reason
            self._tell(None)
        elif node.nodeid in self._ours and not (
            call.when == "setup" and _CONFINED.search(str(call.excinfo.value))
        ):
            self._found.failed.add(self._ours[node.nodeid])

    def _tell(self, running: Test | None) -> None:
        self._steps.write(pickle.dumps(Step(self._found, running)))
        self._found = Trial()
