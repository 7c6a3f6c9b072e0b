"""Refuses the network, new processes and writes outside the scratch folder, and limits time.

This guards against accidents. Native code, and Python that wants to, can get around it.
"""

import _posixsubprocess
import contextlib
import io
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from branchseed.explore import limits

_NETWORK = "used the network"
_PROCESS = "started or signalled a process"
_REFUSED = {
    **dict.fromkeys(("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"), _NETWORK),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyaddr"), _NETWORK),
    **dict.fromkeys(("socket.gethostbyname", "socket.getnameinfo"), _NETWORK),
    **dict.fromkeys(("socket.sethostname", "syslog.syslog"), _NETWORK),
    **dict.fromkeys(("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"), _PROCESS),
    **dict.fromkeys(("os.system", "subprocess.Popen", "webbrowser.open"), _PROCESS),
    **dict.fromkeys(("os.kill", "os.killpg", "signal.pthread_kill"), _PROCESS),
    **dict.fromkeys(("resource.prlimit", "resource.setrlimit"), "changed the process's limits"),
    "builtins.breakpoint": "started a debugger",
}
# By event: where its arguments hold each path that is changed, and the folder it is relative to.
_CHANGES: dict[str, tuple[tuple[int, int | None], ...]] = {
    "os.chflags": ((0, None),),
    "os.chmod": ((0, 2),),
    "os.chown": ((0, 3),),
    "os.link": ((0, 2), (1, 3)),
    "os.mkdir": ((0, 2),),
    "os.remove": ((0, 1),),
    "os.removexattr": ((0, None),),
    "os.rename": ((0, 2), (1, 3)),
    "os.rmdir": ((0, 1),),
    "os.setxattr": ((0, None),),
    "os.symlink": ((1, 2),),
    "os.truncate": ((0, None),),
    "os.utime": ((0, 3),),
}
_LOOKS = frozenset(("os.chdir", "os.listdir", "os.scandir"))
_ENVIRONMENT = frozenset(("os.putenv", "os.unsetenv"))
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC


class Guard:
    """One per process: an audit hook cannot be removed."""

    def __init__(self, scratch: str, private_descriptors: tuple[int, ...]) -> None:
        self._scratch = os.path.realpath(scratch) + os.sep
        self._reserved = {0, 1, 2, *private_descriptors}
        self._armed = False
        self._imported = False
        self.refused = ""
        self.used_surroundings = False
        self.changed_environment = False
        sys.addaudithook(self._audit)
        self._cover_unaudited_calls()

    @contextlib.contextmanager
    def armed(self, cpu_seconds: float, wall_seconds: float) -> Iterator[None]:
        """The timers' signals end the process, which stops a loop in native code too."""
        self.refused = ""
        self.used_surroundings = self.changed_environment = False
        self._imported = not cpu_seconds  # More time for an import must not start a limit.
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_EmptyInput(self)), "utf-8")
        for number in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        _set_timers(cpu_seconds, wall_seconds)
        self._armed = True
        try:
            yield
        finally:
            self._armed = False
            _set_timers(0, 0)

    def refuse(self, reason: str) -> NoReturn:
        """The reason is kept, since the code under test may swallow the exception."""
        self.refused = self.refused or reason
        raise PermissionError(f"the sandbox refused code that {reason}")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._armed:
            return
        if event == "open":
            self._open(arguments[0], arguments[2])
        elif event in _REFUSED:
            self.refuse(_REFUSED[event])
        elif event == "socket.__new__" and arguments[1] in (socket.AF_INET, socket.AF_INET6):
            self.refuse(_NETWORK)  # `connect` looks a host's name up before it raises its event.
        elif event in _CHANGES:
            for path, folder in _CHANGES[event]:
                self._change(arguments[path], None if folder is None else arguments[folder])
        elif event in _LOOKS:
            self.used_surroundings |= event == "os.chdir" or _is_relative(arguments[0] or ".")
        elif event in _ENVIRONMENT:
            self.changed_environment = True
        elif event == "sqlite3.connect":
            self._database(os.fsdecode(arguments[0]))
        elif event == "import" and not self._imported:
            self._imported = True
            extra = limits.LATE_IMPORT_SECONDS
            _set_timers(
                signal.getitimer(signal.ITIMER_PROF)[0] + extra,
                signal.getitimer(signal.ITIMER_REAL)[0] + extra * limits.WALL_FACTOR,
            )

    def _open(self, path: Any, flags: int) -> None:
        if isinstance(path, int):
            self._descriptor(path)
        elif flags & _WRITING:
            self._change(path, None)
        else:
            self.used_surroundings |= _is_relative(path)

    def _descriptor(self, number: int) -> None:
        """A number that the test did not get from `open` may be one of pytest's own files."""
        try:
            os.fstat(number)
            its_own = number not in self._reserved
        except (OSError, OverflowError):
            its_own = False
        if not its_own:
            self.refuse("took a number for a file descriptor")

    def _database(self, name: str) -> None:
        if name.startswith("file:"):
            name = name.removeprefix("file:").partition("?")[0]
        if name not in ("", ":memory:"):
            self._change(name, None)

    def _change(self, path: Any, folder: int | None) -> None:
        if isinstance(path, int):
            self._descriptor(path)
            path = f"/dev/fd/{path}"
        path = os.fsdecode(path)
        if path == os.devnull:
            return
        if folder is not None and folder >= 0:
            path = os.path.join(f"/dev/fd/{folder}", path)
        self.used_surroundings = True
        # Removing or renaming a link changes the folder that holds it, and not its target.
        holder = os.path.realpath(os.path.dirname(path))
        for place in (os.path.realpath(path), holder):
            if not (place + os.sep).startswith(self._scratch):
                self.refuse("wrote outside the scratch folder")

    def _cover_unaudited_calls(self) -> None:
        def checked(original: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
            def call(*arguments: Any, **keywords: Any) -> Any:
                if self._armed:
                    check(*arguments, **keywords)
                return original(*arguments, **keywords)

            return call

        def creating(path: Any, *_: Any, dir_fd: int | None = None, **__: Any) -> None:
            self._change(path, dir_fd)

        def opening(path: Any, flags: int, *_: Any, dir_fd: int | None = None, **__: Any) -> None:
            if dir_fd is not None and flags & _WRITING:  # The audit event leaves the folder out.
                self._change(path, dir_fd)

        os.mkfifo = checked(os.mkfifo, creating)
        os.mknod = checked(os.mknod, creating)
        os.open = checked(os.open, opening)
        os.supports_dir_fd.update((os.mkfifo, os.mknod, os.open))
        _posixsubprocess.fork_exec = checked(
            _posixsubprocess.fork_exec, lambda *_: self.refuse(_PROCESS)
        )


class _EmptyInput(io.RawIOBase):
    """Notes that it was read: under pytest that is an error, unless the test provides for it."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    def readable(self) -> bool:
        return True

    def readinto(self, _: object) -> int:
        self._guard.used_surroundings = True
        return 0


def _is_relative(path: Any) -> bool:
    return isinstance(path, str | bytes | os.PathLike) and not os.path.isabs(path)


def _set_timers(cpu_seconds: float, wall_seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds)
