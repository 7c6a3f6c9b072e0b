"""Confines the sandbox by the best means that the system offers."""

import contextlib
import os
import sys

from branchseed.explore.sandbox import landlock, linux, namespaces
from branchseed.explore.sandbox.namespaces import Overlay
from branchseed.explore.sandbox.protocol import Means, Setup, Stage

_UNAVAILABLE = 77


class Confinement:
    """With namespaces, making one goes on in a descendant, and this process only waits.

    Only at the stage of the first check is the scratch folder the real one.
    """

    def __init__(self, setup: Setup, scratch: str) -> None:
        self.means = Means.HOOKS
        self.overlay: Overlay | None = None
        self.moved = f"{scratch}/another-checkout"
        """Where the first folder of the import path can be found as well."""
        is_linux = sys.platform == "linux"
        if is_linux and setup.means is Means.NAMESPACES and self._enter(setup, scratch):
            self.means = Means.NAMESPACES
            return
        self.moved += "-linked"
        os.symlink(setup.path[0], self.moved)
        if is_linux and setup.means is not Means.HOOKS:
            with contextlib.suppress(OSError):
                landlock.restrict(setup.view, scratch)
                self.means = Means.LANDLOCK

    def forbid_connections(self) -> None:
        if self.means is not Means.HOOKS:
            # The C library's first look-up of a user asks a local service.
            os.path.expanduser("~no such user")
            with contextlib.suppress(OSError):
                linux.die_on_connect()

    def _enter(self, setup: Setup, scratch: str) -> bool:
        if child := os.fork():
            if _status_of(child) != _UNAVAILABLE:
                os._exit(0)
            return False
        try:
            namespaces.unshare()
            if child := os.fork():
                os._exit(_status_of(child))
            linux.end_with_parent()
            host = "elsewhere" if setup.stage is Stage.ELSEWHERE else "sandbox"
            self.overlay = Overlay(setup.view, scratch, host, on_disk=setup.stage is Stage.CHECK)
            self.overlay.mount_again(setup.path[0], self.moved)
            linux.drop_privileges()
        except OSError:
            os._exit(_UNAVAILABLE)
        if child := os.fork():  # The first process of a namespace would ignore the timers' signals.
            _status_of(child)
            os._exit(0)
        return True


def _status_of(child: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) & 0xFF
