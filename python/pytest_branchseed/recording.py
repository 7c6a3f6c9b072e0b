"""One pytest process's recording. Each xdist worker has its own, and its own log."""

import os
from collections.abc import Generator
from typing import Any

import pytest

from branchseed import UsageError, _native
from branchseed._optional import require
from branchseed.recorder.recorder import Recorder

_RAN = "branchseed_ran"  # A worker's word to the controller.


class Recording:
    """What runs outside any test, such as imports and collection, has no context."""

    def __init__(self, config: pytest.Config, source: str | None, store: str | None) -> None:
        if store == "":
            raise pytest.UsageError("--branchseed needs a store; give --branchseed-store a folder.")
        try:
            require("pytest", at_least="7", below="10")
            self._store = os.path.abspath(store or _native.default_store())
            engine = _native.Engine(source or _native.default_source(), self._store)
            _native.refuse_newer_store(self._store)
        except (ImportError, UsageError) as error:
            message = str(error).replace(" --s", " --branchseed-s")
            raise pytest.UsageError(f"branchseed: {message}") from None
        self._source = engine.source()
        self._has_run = False
        self._recorder = Recorder(engine, self._store, self._note_load)
        key = self._recorder.open("")
        config.add_cleanup(lambda: self._recorder.close(key))

    def _note_load(self) -> None:
        self._has_run = True

    # Outermost, so that what other plugins run for the test is the test's too.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        with self._recorder.recording(item.nodeid):
            yield

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if (output := getattr(session.config, "workeroutput", None)) is not None:
            output[_RAN] = self._has_run

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # A worker that crashed has no output, but has written its log.
        self._has_run |= getattr(node, "workeroutput", {}).get(_RAN, True)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._has_run:
            terminalreporter.write_line(f"branchseed: recorded {self._source} into {self._store}")
        else:
            terminalreporter.write_line(
                f"branchseed: nothing under {self._source} ran; check --branchseed-source, "
                "since the tests may be importing an installed copy.",
                yellow=True,
            )
