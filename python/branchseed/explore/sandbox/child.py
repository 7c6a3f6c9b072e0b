"""The sandbox's process, as the host sees it."""

import contextlib
import os
import re
import signal
import site
import subprocess
import sys
import tempfile
from pathlib import Path

from branchseed.explore import limits
from branchseed.explore.sandbox import channel
from branchseed.explore.sandbox.protocol import HUNG, Failure, Loaded, Lost, Setup

# The package's place is appended, so that the child finds it however this process did. Its import
# leaves no garbage, so the collector waits for `main`.
_BOOT = (
    "import gc, sys; gc.disable(); sys.path.append(sys.argv[1]); "
    "from branchseed.explore.sandbox.server import main; main(*map(int, sys.argv[2:]))"
)
# What Python needs to start. The code under test sees none of them but PATH.
_PASSED_ON = re.compile(r"PATH|LANG|LC_[A-Z]+|(DY)?LD_[A-Z_]+|PYTHON[A-Z0-9]+")


class Child:
    """Making one starts it, and waits for the import."""

    def __init__(self, setup: Setup) -> None:
        self._scratch = tempfile.TemporaryDirectory(
            prefix="branchseed-", ignore_cleanup_errors=True
        )
        scratch = os.path.realpath(self._scratch.name)
        variables = {name: v for name, v in os.environ.items() if _PASSED_ON.fullmatch(name)}
        variables |= {"PYTHONHASHSEED": str(setup.hash_seed), "PYTHONDONTWRITEBYTECODE": "1"}
        variables |= {"PYTHONUSERBASE": site.getuserbase(), "TMPDIR": scratch}
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        packages = str(Path(__file__).parents[3])
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, packages, str(their_requests), str(their_replies)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=scratch,
                env=variables,
                pass_fds=(their_requests, their_replies),
                start_new_session=True,
            )
        finally:
            os.close(their_requests)
            os.close(their_replies)
        self.is_running = True
        try:
            reply = self.ask(setup, limits.IMPORT_SECONDS)
        except BaseException:
            self.stop()
            raise
        if isinstance(reply, Lost):
            reply = Loaded(setup.means, Failure(reply.reason))
        assert isinstance(reply, Loaded)
        self.loaded = reply

    def ask(self, request: object, seconds: float) -> object:
        """The sandbox keeps its own time limits. Ours is for code that has disarmed them."""
        try:
            channel.send(self._requests, request)
            return channel.receive(self._replies, seconds + 1)
        except (EOFError, OSError) as error:
            self.stop()
            return Lost(HUNG if isinstance(error, TimeoutError) else "crashed")

    def stop(self) -> None:
        if not self.is_running:
            return
        self.is_running = False
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        os.close(self._requests)
        os.close(self._replies)
        self._scratch.cleanup()
