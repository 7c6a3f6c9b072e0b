"""Starts the sandbox, talks to it, and starts it again if it is lost."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from branchseed.explore import limits
from branchseed.explore.cases import Script
from branchseed.explore.catalog import Catalog
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox import protocol
from branchseed.explore.sandbox.protocol import Loaded, Lost, Replay, Result, Run, Setup, Survey

# The package's place is appended, so that the child finds it however this process did.
_BOOT = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from branchseed.explore.sandbox.server import main; main(*map(int, sys.argv[2:]))"
)
_BARE_VARIABLES = ("PATH", "LANG", "LC_", "LD_", "DYLD_", "PYTHON")


class Sandbox:
    """A child process that has imported the module. Raises ExploreError if it cannot."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._scratch = tempfile.TemporaryDirectory(
            prefix="branchseed-", ignore_cleanup_errors=True
        )
        self._process: subprocess.Popen[bytes] | None = None
        try:
            self.loaded = self._start()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop()
        self._scratch.cleanup()

    def catalog(self) -> Catalog:
        reply = self._ask(Survey(), limits.IMPORT_SECONDS)
        if isinstance(reply, Lost):
            raise ExploreError(f"Cannot list the contents of {self._setup.module}: {reply.reason}.")
        assert isinstance(reply, Catalog)
        return reply

    def run(self, script: Script, *, observe: bool = False, shared: bool = False) -> Result:
        return self._result(Run(script, observe, shared))

    def replay(self, test: str, text: str = "") -> Result:
        return self._result(Replay(test, text))

    def _result(self, request: Run | Replay) -> Result:
        allowed = (self._setup.seconds + limits.LATE_IMPORT_SECONDS) * limits.WALL_FACTOR
        reply = self._ask(request, allowed)
        if isinstance(reply, Lost):
            return Result(unfit=reply.reason)
        assert isinstance(reply, Result)
        return reply

    def _ask(self, request: object, seconds: float) -> object:
        """The sandbox keeps its own time limits. Ours is for code that has disarmed them."""
        if self._process is None:
            self._start()
        try:
            protocol.send(self._requests, request)
            return protocol.receive(self._replies, seconds + 1)
        except (EOFError, OSError) as error:
            self._stop()
            return Lost("hung" if isinstance(error, TimeoutError) else "crashed")

    def _start(self) -> Loaded:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        packages = str(Path(__file__).parents[3])
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, packages, str(their_requests), str(their_replies)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=self._scratch.name,
                env=self._environment(),
                pass_fds=(their_requests, their_replies),
                start_new_session=True,
            )
        finally:
            os.close(their_requests)
            os.close(their_replies)
        reply = self._ask(self._setup, limits.IMPORT_SECONDS)
        if isinstance(reply, Lost):
            raise ExploreError(f"Cannot import {self._setup.module}: {reply.reason}.")
        assert isinstance(reply, Loaded)
        return reply

    def _stop(self) -> None:
        if self._process is None:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._process = None
        os.close(self._requests)
        os.close(self._replies)

    def _environment(self) -> dict[str, str]:
        environment = dict(os.environ)
        if self._setup.bare_environment:
            environment = {
                name: value
                for name, value in environment.items()
                if name.startswith(_BARE_VARIABLES)
            }
            environment |= {"HOME": "/nonexistent", "TZ": "XXX-13:45"}
        environment["PYTHONHASHSEED"] = str(self._setup.hash_seed)
        environment["TMPDIR"] = self._scratch.name
        return environment
