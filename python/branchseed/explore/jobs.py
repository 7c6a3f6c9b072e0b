"""Searches several modules at once, each in a fork of this process with its loaded engine."""

import collections
import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from branchseed import UsageError
from branchseed.explore.errors import ExploreError
from branchseed.explore.session import Options, Report

Work = Callable[[Options, Callable[[], bool]], Report]
"""Its second argument says whether to stop searching."""

_FORK = multiprocessing.get_context("fork")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Jobs:
    """The first Ctrl-C ends the searches, which then write what they have. A second one raises."""

    def __init__(self, work: Work, workers: int) -> None:
        self._work = work
        self._workers = workers
        self._stopped = _FORK.RawValue("b", 0)

    @property
    def is_interrupted(self) -> bool:
        return bool(self._stopped.value)

    def run(self, tasks: Sequence[Options]) -> Iterator[tuple[int, Report | str]]:
        """Each task's number as it ends, with its report or with why it has none."""
        waiting = collections.deque(enumerate(tasks))
        running: dict[Any, tuple[int, Any]] = {}
        usual = signal.signal(signal.SIGINT, self._interrupt)
        try:
            while running or (waiting and not self.is_interrupted):
                while waiting and len(running) < self._workers and not self.is_interrupted:
                    number, options = waiting.popleft()
                    ours, theirs = _FORK.Pipe(duplex=False)
                    process = _FORK.Process(target=self._serve, args=(options, theirs))
                    _start(process)
                    theirs.close()
                    running[ours] = number, process
                for ready in multiprocessing.connection.wait(list(running)) if running else ():
                    assert isinstance(ready, Connection)
                    try:
                        answer = ready.recv()
                    except EOFError:
                        answer = f"The search of {tasks[running[ready][0]].module} crashed."
                    number, process = running.pop(ready)
                    process.join()
                    ready.close()
                    yield number, answer
        finally:
            signal.signal(signal.SIGINT, usual)
            for _, process in running.values():
                process.terminate()
                process.join()

    def _interrupt(self, *_: object) -> None:
        if self.is_interrupted:
            raise KeyboardInterrupt
        self._stopped.value = 1
        os.write(2, b"\nStopping, and keeping what was found; Ctrl-C again stops at once.\n")

    def _serve(self, options: Options, answers: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        try:
            answers.send(self._work(options, lambda: self.is_interrupted))
        except (ExploreError, UsageError) as error:
            answers.send(str(error))


def _start(process: BaseProcess) -> None:
    """A fork that still has our handler would count the same Ctrl-C a second time."""
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)
