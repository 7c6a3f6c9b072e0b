"""Starts fork_server/ in a project's pytest, and talks to it."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import isolation

# The folder leaves the path again, so that none of its modules hides one of the project's.
_BOOT = (
    "import sys; sys.path.append(sys.argv.pop(1)); "
    "from fork_server.plugin import main; sys.path.pop(); main()"
)
_PYTEST = ("--assert=plain", "--continue-on-collection-errors", "--tb=short", "-pno:randomly")
_TEST_FOLDERS = {"test", "tests", "testing"}
_SHOWN_LINES = 15


class KillsError(Exception):
    pass


@dataclass(frozen=True)
class Project:
    folder: Path
    """Where pytest runs."""
    sources: tuple[Path, ...]
    """The files and folders that are mutated and measured."""
    arguments: tuple[str, ...] = ()
    python: str = sys.executable
    environment: dict[str, str] = field(default_factory=dict)

    def files(self) -> list[Path]:
        """In a folder, tests and hidden folders do not count."""
        found = {source for source in self.sources if source.is_file()}
        for source in self.sources:
            for file in source.rglob("*.py") if source.is_dir() else ():
                *folders, name = file.relative_to(source).parts
                is_test = name.startswith("test_") or name.endswith(("_test.py", "conftest.py"))
                if not is_test and not any(f in _TEST_FOLDERS or f[0] == "." for f in folders):
                    found.add(file)
        return sorted({file.resolve() for file in found})


class Server:
    """Making one collects the tests."""

    def __init__(self, project: Project, workers: int) -> None:
        self._project = project
        with contextlib.ExitStack() as stack:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="branchseed-kills-", ignore_cleanup_errors=True)
            )
            self._log = Path(scratch, "log")
            self._start(stack, scratch)
            setup = {
                "arguments": [*_PYTEST, "-o", f"cache_dir={scratch}/cache", *project.arguments],
                "files": list(map(str, project.files())),
                "scratch": scratch,
                "workers": workers,
                "own_network": bool(isolation.prefix()),
            }
            self._send(setup)
            collected = self._receive()
            self.tests: list[str] = collected["tests"]
            self.errors: list[str] = collected["errors"]
            """The files that could not be collected."""
            self._stack = stack.pop_all()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def ask(self, do: str, **details: object) -> Iterator[dict[str, Any]]:
        self._send({"do": do, **details})
        while "done" not in (reply := self._receive()):
            yield reply

    def _start(self, stack: contextlib.ExitStack, scratch: str) -> None:
        their_requests, self._requests = os.pipe()
        replies, their_replies = os.pipe()
        stack.callback(os.close, self._requests)
        self._replies = stack.enter_context(os.fdopen(replies))
        theirs = (their_requests, their_replies)
        benchmarks = str(Path(__file__).resolve().parents[1])
        places = {"HOME": scratch, "TMPDIR": scratch, "PYTHONDONTWRITEBYTECODE": "1"}
        places["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
        with self._log.open("w") as log:
            process = subprocess.Popen(
                [*isolation.prefix(), self._project.python, "-c", _BOOT, benchmarks]
                + [str(descriptor) for descriptor in theirs],
                cwd=self._project.folder,
                env=isolation.environment(**places, **self._project.environment),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=theirs,
                start_new_session=True,
            )
        stack.callback(_stop, process)
        for descriptor in theirs:
            os.close(descriptor)

    def _send(self, request: object) -> None:
        with contextlib.suppress(BrokenPipeError), open(self._requests, "w", closefd=False) as pipe:
            pipe.write(json.dumps(request) + "\n")

    def _receive(self) -> dict[str, Any]:
        if line := self._replies.readline():
            return json.loads(line)
        last = self._log.read_text(errors="replace").strip().splitlines()[-_SHOWN_LINES:]
        raise KillsError(
            "\n".join((*last, f"pytest stopped in {self._project.folder}; see above."))
        )


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
