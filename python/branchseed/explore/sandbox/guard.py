"""Refuses the network, new processes and writes outside the scratch folder, and limits time.

These hooks say why a case must not become a test. What keeps it harmless is confinement.py.
"""

import _posixsubprocess
import contextlib
import functools
import operator
import os
import pathlib
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from branchseed.explore import limits

NETWORK = "used the network"
PROCESS = "started or signalled a process"
OUTSIDE = "wrote outside the scratch folder"
ITSELF = "needed a process of its own, or root"
DESCRIPTOR = "took a number for a file descriptor"
_REFUSED = {
    **dict.fromkeys(("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"), NETWORK),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyaddr"), NETWORK),
    **dict.fromkeys(("socket.gethostbyname", "socket.getnameinfo"), NETWORK),
    **dict.fromkeys(("socket.sethostname", "syslog.syslog"), NETWORK),
    **dict.fromkeys(("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"), PROCESS),
    **dict.fromkeys(("os.system", "subprocess.Popen", "webbrowser.open"), PROCESS),
    **dict.fromkeys(("os.kill", "os.killpg", "signal.pthread_kill"), PROCESS),
    **dict.fromkeys(("resource.prlimit", "resource.setrlimit"), ITSELF),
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
# These functions of `os` raise no event. In a test they would act on pytest's process.
_SILENT = {
    **dict.fromkeys(("wait", "wait3", "wait4", "waitid", "waitpid"), PROCESS),
    **dict.fromkeys(("setegid", "seteuid", "setgid", "setgroups", "setuid", "initgroups"), ITSELF),
    **dict.fromkeys(("setregid", "setresgid", "setresuid", "setreuid", "chroot"), ITSELF),
    **dict.fromkeys(("setpgid", "setpgrp", "setsid", "nice", "setpriority", "getppid"), ITSELF),
    "closerange": DESCRIPTOR,
}
_LOOKS = frozenset(("os.listdir", "os.scandir"))
_NATIVE = frozenset(("ctypes.dlsym", "ctypes.call_function"))
_HARMLESS = (os.devnull, "/dev/stdout", "/dev/stderr")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC


class Listener:
    """Hears what the code does while the guard is armed."""

    def used_own_files(self) -> None:
        pass

    def looked(self, path: Any, how: str) -> None:
        """`how` is "read", "listed" or "asked"."""

    def is_importing(self) -> bool:
        return False

    def excuses(self, reason: str, detail: str) -> bool:
        """Whether to let through what would be refused. `detail` is the event or the path."""
        return False


class Guard:
    """One per process: an audit hook cannot be removed."""

    def __init__(
        self, scratch: str, private_descriptors: tuple[int, ...], listener: Listener | None = None
    ) -> None:
        self.own = os.path.realpath(scratch) + os.sep
        """How every path begins that may be changed."""
        self.refuses_native_calls = False
        self.overhear: Callable[[str, str], None] = lambda *_: None
        """Is told the reason where something is refused, and the function if that is known."""
        self._listener = listener or Listener()
        self._reserved = {0, 1, 2, *private_descriptors}
        self.is_armed = False
        self._imported = False
        self._alarm = self._opens_in_folder = False
        self.refused = ""
        sys.addaudithook(self._audit)
        self._cover_unaudited_calls()

    @contextlib.contextmanager
    def armed(self, cpu_seconds: float, wall_seconds: float) -> Iterator[None]:
        """The timers' signals end the process, which stops a loop in native code too."""
        self.refused = ""
        self._imported = not cpu_seconds  # More time for an import must not start a limit.
        self._alarm = False
        for number in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        _set_timers(cpu_seconds, wall_seconds)
        self.is_armed = True
        try:
            yield
        finally:
            self.is_armed = False
            _set_timers(0, 0)
            if self._alarm:
                self.refused = self.refused or "left an alarm set"

    def refuse(self, reason: str, detail: str = "") -> NoReturn:
        """The reason is kept, since the code under test may swallow the exception."""
        if not self._listener.is_importing():
            self.refused = self.refused or reason
            self.overhear(reason, detail)
        raise PermissionError(f"the sandbox refused code that {reason}")

    def _object(self, reason: str, detail: str) -> None:
        if not self._listener.excuses(reason, detail):
            self.refuse(reason, detail)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_armed or event == "object.__getattr__":  # Tracing raises it at every call.
            return
        if event == "open":
            self._open(arguments[0], arguments[2])
        elif event in _REFUSED:
            self._object(_REFUSED[event], event)
        elif event == "socket.__new__" and arguments[1] in (socket.AF_INET, socket.AF_INET6):
            self._object(NETWORK, event)  # `connect` looks a host up before it raises its event.
        elif event == "os.chown" and not {*arguments[1:3]} <= {-1, os.getuid(), os.getgid()}:
            self._object(ITSELF, event)  # Only root may give a file away.
        elif event in _CHANGES:
            for path, folder in _CHANGES[event]:
                self._change(arguments[path], None if folder is None else arguments[folder], event)
        elif event in _LOOKS:
            self._look(arguments[0] or ".", "listed")
        elif event == "sqlite3.connect":
            self._database(os.fsdecode(arguments[0]))
        elif event in _NATIVE and self.refuses_native_calls and not self._listener.is_importing():
            self.refuse("called native code, whose writes cannot be seen here")
        elif event == "import" and not self._imported:
            self._imported = True
            extra = limits.LATE_IMPORT_SECONDS
            _set_timers(
                signal.getitimer(signal.ITIMER_PROF)[0] + extra,
                signal.getitimer(signal.ITIMER_REAL)[0] + extra * limits.WALL_FACTOR,
            )

    def _open(self, path: Any, flags: int) -> None:
        if self._opens_in_folder:
            self._opens_in_folder = False
        elif isinstance(path, int):
            self._descriptor(path)
        elif flags & _WRITING:
            self._change(path, None)
        else:
            self._look(path, "read")

    def _look(self, path: Any, how: str) -> None:
        with self.unheard():
            self._listener.looked(path, how)

    @contextlib.contextmanager
    def unheard(self) -> Iterator[None]:
        """Our own looks at files are not the code's."""
        self.is_armed = False
        try:
            yield
        finally:
            self.is_armed = True

    def _descriptor(self, number: int, function: str = "") -> None:
        """A number that the test did not get from `open` may be one of pytest's own files."""
        try:
            os.fstat(number)
            its_own = number not in self._reserved
        except (OSError, OverflowError):
            its_own = False
        if not its_own:
            self.refuse(DESCRIPTOR, function)

    def _database(self, name: str) -> None:
        if name.startswith("file:"):
            name = name.removeprefix("file:").partition("?")[0]
        if name not in ("", ":memory:"):
            self._change(name, None)

    def _change(self, path: Any, folder: int | None, event: str = "") -> None:
        if isinstance(path, int):
            self._descriptor(path)
            path = f"/dev/fd/{path}"
        path = os.fsdecode(path)
        if path in _HARMLESS and not event:
            return
        if folder is not None and folder >= 0:
            path = os.path.join(f"/dev/fd/{folder}", path)
        with self.unheard():
            # Removing or renaming a link changes the folder that holds it, and not its target.
            holder, name = os.path.split(path.rstrip(os.sep))
            entry = os.path.normpath(os.path.join(os.path.realpath(holder), name))
            if entry.startswith(self.own) and os.path.realpath(path).startswith(self.own):
                self._listener.used_own_files()
            elif not (event == "os.mkdir" and os.path.isdir(path)):
                self._object(OUTSIDE, entry)

    def _cover_unaudited_calls(self) -> None:
        def checked(original: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
            def call(*arguments: Any, **keywords: Any) -> Any:
                if self.is_armed:
                    check(*arguments, **keywords)
                return original(*arguments, **keywords)

            return call

        def creating(path: Any, *_: Any, dir_fd: int | None = None, **__: Any) -> None:
            self._change(path, dir_fd, "os.mknod")

        def opening(path: Any, flags: int, *_: Any, dir_fd: int | None = None, **__: Any) -> None:
            if dir_fd is not None and flags & _WRITING:
                self._change(path, dir_fd)
            self._opens_in_folder = dir_fd is not None  # The audit event leaves the folder out.

        def asking(path: Any = None, *_: Any, dir_fd: int | None = None, **__: Any) -> None:
            if dir_fd is None:
                self._look(path, "asked")

        def alarming(seconds: object) -> None:
            self._alarm = bool(seconds)

        checks: dict[str, Callable[..., None]] = {"open": opening}
        checks |= dict.fromkeys(("mkfifo", "mknod"), creating)
        checks |= dict.fromkeys(("access", "lstat", "readlink", "stat"), asking)
        for name, check in checks.items():
            original = getattr(os, name)
            setattr(os, name, checked(original, check))
            for support in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                support.update([getattr(os, name)] * (original in support))
        if old_pathlib := getattr(pathlib, "_normal_accessor", None):  # Python 3.10
            old_pathlib.stat = os.stat
        for name, check in self._checks_of_the_process().items():
            if original := getattr(os, name, None):
                # Like the built-in function, it must not become a method of a class that keeps it.
                setattr(os, name, staticmethod(functools.wraps(original)(checked(original, check))))
        signal.alarm = checked(signal.alarm, alarming)
        _posixsubprocess.fork_exec = checked(
            _posixsubprocess.fork_exec, lambda *_: self._object(PROCESS, "")
        )

    def _checks_of_the_process(self) -> dict[str, Callable[..., None]]:
        """An import may do all this, as the suite's does."""

        def objecting(name: str, *_: object, **__: object) -> None:
            if not self._listener.is_importing():
                self.refuse(_SILENT[name], f"os.{name}")

        def using(name: str, place: int, *given: Any, **_: object) -> None:
            if not self._listener.is_importing() and given[place:]:
                number = operator.index(given[place])
                if name != "write" or number not in (1, 2):
                    self._descriptor(number, f"os.{name}")

        places = {"close": 0, "dup2": 1, "write": 0}
        checks: dict[str, Callable[..., None]] = {
            e: functools.partial(objecting, e) for e in _SILENT
        }
        return checks | {
            name: functools.partial(using, name, place) for name, place in places.items()
        }


def _set_timers(cpu_seconds: float, wall_seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds)
