"""Runs jobs in forks of this process, each with a folder and limits of its own."""

import contextlib
import json
import os
import resource
import select
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

_MEMORY_BYTES = 2 << 30  # Of address space, on top of what is in use. Threads take much of it.
_FILE_BYTES = 256 << 20


class Job(NamedTuple):
    key: int
    work: Callable[[], dict[str, Any]]
    cpu_seconds: float
    idle_seconds: float
    """For a job that waits, and so never reaches the other limit."""


class _Running(NamedTuple):
    job: Job
    process: int
    folder: str
    started: float

    def patience(self) -> float:
        """Time on a core or in line for one is not idle, so a busy machine stalls no job."""
        left = self.started + self.job.idle_seconds - time.monotonic()
        for thread in Path(f"/proc/{self.process}/task").glob("*") if left <= 0 else ():
            with contextlib.suppress(OSError):
                left += sum(map(int, (thread / "schedstat").read_text().split()[:2])) / 1e9
        return left


def run(jobs: Iterable[Job], workers: int, scratch: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each job's key and answer. For one that gave none, `outcome` says why."""
    waiting = iter(jobs)
    running: dict[int, _Running] = {}
    try:
        while True:
            while len(running) < workers and (job := next(waiting, None)):
                folder = tempfile.mkdtemp(dir=scratch)
                ours, theirs = os.pipe()
                if (process := os.fork()) == 0:
                    _work(job, folder, theirs)
                os.close(theirs)
                with contextlib.suppress(OSError):
                    os.setpgid(process, process)
                running[ours] = _Running(job, process, folder, time.monotonic())
            if not running:
                return
            patience = min(each.patience() for each in running.values())
            ready = select.select(list(running), [], [], max(patience, 0))[0]
            for pipe, each in list(running.items()):
                if pipe in ready or each.patience() <= 0:
                    del running[pipe]
                    yield each.job.key, _finish(pipe, each, ended=pipe in ready)
    finally:
        for pipe, each in running.items():
            _finish(pipe, each, ended=False)


def _work(job: Job, folder: str, pipe: int) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.environ["TMPDIR"] = os.environ["HOME"] = tempfile.tempdir = os.path.join(folder, "tmp")
        os.mkdir(tempfile.tempdir)
        _limit()
        with open(os.path.join(folder, "answer"), "w") as stream:
            for number in (signal.SIGPROF, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)  # That ends a loop in native code too.
            signal.setitimer(signal.ITIMER_PROF, job.cpu_seconds)
            json.dump(job.work(), stream)
        os.write(pipe, b".")  # A fork of the job's may keep the pipe open.
    finally:
        os._exit(0)


def _limit() -> None:
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: _FILE_BYTES}
    with contextlib.suppress(OSError), open("/proc/self/statm", "rb") as sizes:
        used = int(sizes.read().split()[0]) * resource.getpagesize()
        limits[resource.RLIMIT_AS] = used + _MEMORY_BYTES
    for limit, value in limits.items():
        with contextlib.suppress(ValueError):  # It is lower already.
            resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))


def _finish(pipe: int, running: _Running, *, ended: bool) -> dict[str, Any]:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(running.process, signal.SIGKILL)
    _, status, usage = os.wait4(running.process, 0)
    os.close(pipe)
    try:
        answer = json.loads(Path(running.folder, "answer").read_text())
    except (OSError, ValueError):
        looped = os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF
        answer = {"outcome": "looped" if looped else "crashed" if ended else "stalled"}
    shutil.rmtree(running.folder, ignore_errors=True)
    elapsed = time.monotonic() - running.started
    return answer | {"seconds": usage.ru_utime + usage.ru_stime, "elapsed": elapsed}
