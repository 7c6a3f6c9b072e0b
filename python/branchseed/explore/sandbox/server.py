"""The sandbox's main process. It imports the module once, then forks workers that run the tests.

A worker serves requests until a test spoils it. If it dies in a test, this process answers for it.
"""

import fcntl
import gc
import mmap
import os
import resource
import signal
from pathlib import Path
from typing import NoReturn

from branchseed.explore import limits
from branchseed.explore.sandbox import guard, protocol
from branchseed.explore.sandbox.confinement import Confinement
from branchseed.explore.sandbox.protocol import Lost, Setup, Stage
from branchseed.explore.sandbox.scene import Scene
from branchseed.explore.sandbox.worker import Worker

_IDLE, _BUSY, _DISMISSED = range(3)
_PRIVATE_DESCRIPTORS = 200  # Out of the way of small integers that a test takes for descriptors.
_BY_SIGNAL = {signal.SIGPROF: "hung", signal.SIGALRM: "hung", signal.SIGSYS: guard.NETWORK}


def main(requests: int, replies: int) -> NoReturn:
    requests, replies = _move(requests), _move(replies)
    setup = protocol.receive(requests)
    assert isinstance(setup, Setup)
    confinement = Confinement(setup, os.getcwd())
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_FSIZE, limits.FILE_BYTES)
    scene = Scene(setup, confinement, (requests, replies))
    worker = None if scene.loaded.failure else Worker(scene)
    protocol.send(replies, scene.loaded)
    if worker is None:
        os._exit(1)
    if setup.stage is not Stage.REPLAY:  # There the import runs again, and may start programs.
        confinement.forbid_connections()
    _limit_memory()
    gc.freeze()  # A collection in a worker would copy every page.
    status = mmap.mmap(-1, 1)
    while status[0] != _DISMISSED:
        status[0] = _IDLE
        child = os.fork()
        if child == 0:
            _serve(worker, requests, replies, status)
        _, ending = os.waitpid(child, 0)
        if status[0] == _BUSY:
            causes = (text for number, text in _BY_SIGNAL.items() if os.WTERMSIG(ending) == number)
            protocol.send(replies, Lost(next(causes, "crashed")))
        elif ending:
            break
    os._exit(0)


def _serve(worker: Worker, requests: int, replies: int, status: mmap.mmap) -> NoReturn:
    ending = 1
    try:
        while not worker.spoiled:
            request = protocol.receive(requests)
            status[0] = _BUSY
            protocol.send(replies, worker.answer(request))
            status[0] = _IDLE
        ending = 0
    except (EOFError, BrokenPipeError):
        status[0] = _DISMISSED
    finally:
        os._exit(ending)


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
