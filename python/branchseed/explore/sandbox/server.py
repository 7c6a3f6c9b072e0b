"""The sandbox's main process. It imports the module once, then forks workers that run the tests.

A worker serves requests until a test spoils it. If it dies in a test, this process answers for it.
"""

import fcntl
import gc
import mmap
import os
import resource
import select
import signal
from pathlib import Path
from typing import NoReturn

from branchseed.explore import limits
from branchseed.explore.sandbox import channel, guard
from branchseed.explore.sandbox.confinement import Confinement
from branchseed.explore.sandbox.protocol import HUNG, Lost, Setup, Stage
from branchseed.explore.sandbox.scene import Scene
from branchseed.explore.sandbox.worker import Worker

_IDLE, _BUSY, _DISMISSED = range(3)
_PRIVATE_DESCRIPTORS = 200  # Out of the way of small integers that a test takes for descriptors.
_LOOKS = 5
_CPU_TIMES = slice(11, 13)
_BY_SIGNAL = {signal.SIGPROF: HUNG, signal.SIGALRM: HUNG, signal.SIGSYS: guard.NETWORK}


def main(requests: int, replies: int) -> NoReturn:
    gc.enable()
    requests, replies = _move(requests), _move(replies)
    setup = channel.receive(requests)
    assert isinstance(setup, Setup)
    confinement = Confinement(setup, os.getcwd())
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_FSIZE, limits.FILE_BYTES)
    scene = Scene(setup, confinement, (requests, replies))
    worker = None if scene.loaded.failure else Worker(scene)
    channel.send(replies, scene.loaded)
    if worker is None:
        os._exit(1)
    if setup.stage is not Stage.REPLAY:  # There the import runs again, and may start programs.
        confinement.forbid_connections()
    _limit_memory()
    gc.freeze()  # A collection in a worker would copy every page.
    status = mmap.mmap(-1, 2)  # The worker's state, and its count of requests.
    while status[0] != _DISMISSED:
        status[0] = _IDLE
        watched, alive = map(_move, os.pipe())
        child = os.fork()
        if child == 0:
            _serve(worker, requests, replies, status)
        os.close(alive)
        if setup.stage is not Stage.REPLAY:
            _end_if_blocked(child, watched, status, max(setup.seconds, 2 * limits.SLEEP_SECONDS))
        os.close(watched)
        _, ending = os.waitpid(child, 0)
        if status[0] == _BUSY:
            causes = (text for number, text in _BY_SIGNAL.items() if os.WTERMSIG(ending) == number)
            channel.send(replies, Lost(next(causes, "crashed")))
        elif ending:
            break
    os._exit(0)


def _serve(worker: Worker, requests: int, replies: int, status: mmap.mmap) -> NoReturn:
    ending = 1
    try:
        while not worker.spoiled:
            request = channel.receive(requests)
            status[0], status[1] = _BUSY, (status[1] + 1) % 256
            channel.send(replies, worker.answer(request))
            status[0] = _IDLE
        ending = 0
    except (EOFError, BrokenPipeError):
        status[0] = _DISMISSED
    finally:
        os._exit(ending)


def _end_if_blocked(child: int, watched: int, status: mmap.mmap, seconds: float) -> None:
    """Returns once it has ended. Its own limit on the clock is long, for a busy machine."""
    before, looks = None, 0
    while not select.select([watched], [], [], seconds / _LOOKS)[0]:
        try:
            fields = Path(f"/proc/{child}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return
        is_asleep = status[0] == _BUSY and fields[0] == b"S"
        now = status[1], fields[_CPU_TIMES]
        before, looks = now, looks + 1 if is_asleep and now == before else 0
        if looks == _LOOKS:
            os.kill(child, signal.SIGALRM)


def _move(descriptor: int) -> int:
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _PRIVATE_DESCRIPTORS)
    os.close(descriptor)
    return moved


def _limit_memory() -> None:
    try:
        pages = int(Path("/proc/self/statm").read_text().split()[0])
    except OSError:
        return  # Only Linux enforces the limit.
    _lower(resource.RLIMIT_AS, pages * resource.getpagesize() + limits.MEMORY_BYTES)


def _lower(limit: int, value: int) -> None:
    soft, hard = resource.getrlimit(limit)
    if soft == resource.RLIM_INFINITY or value < soft:
        resource.setrlimit(limit, (value, hard))
