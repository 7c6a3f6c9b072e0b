"""Lets pytest collect once, then runs single tests in forks, as kills/server.py asks.

Every test starts from the same state, so its outcome does not depend on which others ran. Requests
and replies are lines of JSON.
"""

import contextlib
import fcntl
import functools
import gc
import importlib
import json
import os
import signal
import socket
import struct
import sys
from collections.abc import Iterator
from typing import Any

import coverage
import pytest
from coverage.python import PythonFileReporter

from fork_server import forks
from fork_server.guard import Guard
from fork_server.swap import Functions
from fork_server.tracer import Tracer

_SET_INTERFACE_FLAGS = 0x8914
_UP = 1


def main() -> None:
    requests, replies = os.fdopen(int(sys.argv[1])), os.fdopen(int(sys.argv[2]), "w", buffering=1)
    setup = json.loads(requests.readline())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the forks are ended too.
    if setup["own_network"]:
        with socket.socket() as control:
            fcntl.ioctl(control, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    server = Server(setup, requests, replies)
    sys.argv[:] = ["pytest", *setup["arguments"]]
    status = pytest.main(setup["arguments"], [server])
    sys.stdout.flush()
    os._exit(status)  # A thread of the project's would keep a gentler exit waiting.


class Server:
    def __init__(self, setup: dict[str, Any], requests: Any, replies: Any) -> None:
        self._setup = setup
        self._requests, self._replies = requests, replies
        self._files = set(setup["files"])
        self._guard = Guard(setup["scratch"])
        self._guard.install()
        self._items: list[pytest.Item] = []
        self._reports: list[pytest.TestReport] = []
        self._errors: list[str] = []
        self._on_import = Tracer(self._files)
        self._on_import.start()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Any:
        early_config.known_args_namespace.cov_source = []  # pytest-cov would displace the tracer.
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Any:
        vars(config.option).update(cov_source=[], numprocesses=0, dist="no", tx=[])  # No xdist.
        return (yield)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._errors.append(report.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._on_import.stop()
        self._items = session.items
        self._send(tests=[item.nodeid for item in self._items], errors=self._errors)
        for line in self._requests:
            request = json.loads(line)
            getattr(self, "_" + request.pop("do"))(**request)
            self._send(done=True)
        return True

    def _trace(self, tests: list[list[Any]]) -> None:
        """What a test imports late is then imported here: once, and in reach of a mutant."""
        for test, answer in self._forked(tests, self._traced):
            self._load(answer.get("modules", []))
            self._send(test=test, **answer)

    def _load(self, modules: list[str]) -> None:
        for name in modules:
            if name not in sys.modules:
                self._on_import.start()
                with contextlib.suppress(Exception, SystemExit):
                    importlib.import_module(name)
                self._on_import.stop()

    def _describe(self) -> None:
        imported = self._on_import.lines()
        settings = coverage.Coverage(data_file=None, config_file=False)
        settings.clear_exclude()
        for file in sorted(self._files):
            reporter = PythonFileReporter(file, settings)
            try:
                statements = reporter.lines()
            except (coverage.CoverageException, SyntaxError):
                continue
            lines = range(1, reporter.source().count("\n") + 2)
            self._send(
                file=file,
                statements=sorted(statements),
                starts=[min(reporter.translate_lines([line])) for line in lines],
                imported=imported.get(file, []),
            )

    def _run(self, tests: list[list[Any]], file: str = "", source: str = "") -> None:
        functions = self._functions
        with functions.mutated(file, source) if file else contextlib.nullcontext(True) as applied:
            for test, answer in self._forked(tests if applied else [], self._plain):
                self._send(test=test, **answer)

    @functools.cached_property
    def _functions(self) -> Functions:
        gc.unfreeze()
        return Functions(self._files)

    def _forked(self, tests: list[list[Any]], work: Any) -> Iterator[tuple[int, dict[str, Any]]]:
        def jobs() -> Iterator[forks.Job]:
            for test, *limits in tests:
                gc.freeze()  # A collection in a fork would copy every page.
                yield forks.Job(test, functools.partial(work, self._items[test]), *limits)

        with contextlib.closing(
            forks.run(jobs(), self._setup["workers"], self._setup["scratch"])
        ) as answers:
            yield from answers

    def _traced(self, item: pytest.Item) -> dict[str, Any]:
        before = set(sys.modules)
        tracer = self._on_import  # This fork's copy, which has met most files already.
        tracer.forget()
        tracer.start()
        answer = self._plain(item)
        tracer.stop()
        modules = [name for name in sys.modules if name not in before]
        return answer | {"lines": tracer.lines(), "modules": modules}

    def _plain(self, item: pytest.Item) -> dict[str, Any]:
        self._guard.refused = ""
        # Describing a failure would take longer than most tests.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
        # With the session in the next test's place, its fixtures are left for the fork's end.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        outcomes = {report.outcome for report in self._reports} or {"failed"}
        outcome = next((each for each in ("failed", "skipped") if each in outcomes), "passed")
        return {"outcome": outcome, "refused": self._guard.refused}

    def _send(self, **reply: object) -> None:
        self._replies.write(json.dumps(reply) + "\n")
