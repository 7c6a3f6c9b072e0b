"""Confines this process with Landlock, which needs no privileges and works in containers."""

import contextlib
import os
import struct
from collections.abc import Iterator

from branchseed.explore.places import within
from branchseed.explore.sandbox import linux
from branchseed.explore.sandbox.protocol import View

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_OF_FILES = _EXECUTE | _WRITE | _READ | _TRUNCATE
_TCP = _SIGNALS_AND_SOCKETS = 0b11
_WRITABLE = ("/dev/null", "/dev/shm")


def restrict(view: View, scratch: str) -> None:
    """Raises OSError if the kernel has no Landlock."""
    version = linux.call("syscall", _CREATE, None, 0, 1)
    everything = (1 << min(12 + version, 15)) - 1
    handled = struct.pack(
        "3Q", everything, _TCP * (version >= 4), _SIGNALS_AND_SOCKETS * (version >= 6)
    )
    rules = linux.call("syscall", _CREATE, handled, len(handled), 0)

    def allow(path: str, rights: int) -> None:
        with contextlib.suppress(OSError):  # It may have gone, or be closed to this user.
            place = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            try:
                rights &= everything if os.path.isdir(path) else everything & _OF_FILES
                linux.call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, place), 0)
            finally:
                os.close(place)

    allow("/", _LIST)
    for top in ("/", *view.shown):
        for path in _without(top, [each for each in view.hidden if within(each, [top])]):
            allow(path, _READ | _EXECUTE)
    for path in (scratch, *_WRITABLE):
        allow(path, everything)
    linux.drop_privileges()
    linux.call("syscall", _RESTRICT, rules, 0)
    os.close(rules)


def _without(path: str, hidden: list[str]) -> Iterator[str]:
    """Landlock can only allow, so a folder with something hidden is allowed entry by entry."""
    if not hidden:
        yield path
    elif path not in hidden:
        with contextlib.suppress(OSError):
            for entry in os.scandir(path):
                yield from _without(entry.path, [e for e in hidden if within(e, [entry.path])])
