"""Keeps a project's tests from the network, from other programs, and from changing files.

A test may talk only to loopback servers that it started itself. Like the sandbox of `explore`,
this guards against accidents: native code can get around it.
"""

import _posixsubprocess
import os
import socket
import sys
from collections.abc import Callable
from typing import Any, NoReturn

NETWORK = "needs the network"
PROCESS = "starts or signals a process"
WRITES = "writes outside its temporary folder"

_LOOPBACK = ("localhost", "127.0.0.1", "::1", b"localhost", b"127.0.0.1", b"::1")
_PROGRAMS = ("os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen")
# By event: where its arguments hold each path that is changed, and the folder it is relative to.
_CHANGES: dict[str, tuple[tuple[int, int | None], ...]] = {
    "os.chmod": ((0, 2),),
    "os.link": ((1, 3),),
    "os.mkdir": ((0, 2),),
    "os.remove": ((0, 1),),
    "os.rename": ((0, 2), (1, 3)),
    "os.rmdir": ((0, 1),),
    "os.symlink": ((1, 2),),
    "os.truncate": ((0, None),),
}
_FOLLOW_LINKS = ("os.chmod", "os.truncate")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC


class Guard:
    def __init__(self, scratch: str) -> None:
        self._scratch = os.path.realpath(scratch) + os.sep
        self._server = os.getpid()
        self._bound: set[object] = set()
        self.refused = ""
        """Kept, since the test may swallow the exception."""

    def install(self) -> None:
        """For good: an audit hook cannot be removed."""
        sys.addaudithook(self.audit)
        _posixsubprocess.fork_exec = lambda *_: self._refuse(PROCESS)
        # These resolve a name before they raise their audit event, so that comes too late.
        for name in ("connect", "connect_ex", "sendto"):
            setattr(socket.socket, name, self.aimed(getattr(socket.socket, name)))
        socket.socket.sendmsg = self.aimed(socket.socket.sendmsg, least=4)
        bind = socket.socket.bind

        def binding(server: socket.socket, address: Any) -> None:
            self._check_host(address)
            bind(server, address)
            self._bound.add(_place(server.getsockname()))

        socket.socket.bind = binding

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & _WRITING:
                self._change(arguments[0], None, is_entry=False)
        elif event == "os.mkdir" and os.path.isdir(arguments[0]) and arguments[2] < 0:
            return  # It changes nothing, and `makedirs` tries it on every parent.
        elif event in _CHANGES:
            for path, folder in _CHANGES[event]:
                within = None if folder is None else arguments[folder]
                self._change(arguments[path], within, is_entry=event not in _FOLLOW_LINKS)
        elif event in _PROGRAMS:
            self._refuse(PROCESS)
        elif event in ("os.kill", "os.killpg"):
            if os.getpid() not in (arguments[0], self._server):  # The server ends its forks.
                self._refuse(PROCESS)
        elif event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            self._check_server(arguments[1])
        elif event == "socket.bind":
            self._check_host(arguments[1])
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            self._check_host((arguments[0] or "localhost",))
        elif event in ("socket.gethostbyaddr", "socket.getnameinfo"):
            # Every http.server asks for its own name, and does without.
            raise socket.herror("reverse look-ups are turned off")

    def aimed(self, method: Callable[..., Any], least: int = 1) -> Callable[..., Any]:
        """With at least that many arguments, the method's last is an address."""

        def call(client: socket.socket, *arguments: Any) -> Any:
            if len(arguments) >= least:
                self._check_server(arguments[-1])
            return method(client, *arguments)

        return call

    def _check_host(self, address: Any) -> None:
        if isinstance(address, tuple) and address[0] not in _LOOPBACK:
            self._refuse(NETWORK)

    def _check_server(self, address: Any) -> None:
        self._check_host(address)
        if address is not None and _place(address) not in self._bound:
            self._refuse(NETWORK)

    def _change(self, path: Any, folder: int | None, *, is_entry: bool) -> None:
        if isinstance(path, int) or (path := os.fsdecode(path)) == os.devnull:
            return
        if folder is not None and folder >= 0:
            path = os.path.join(f"/dev/fd/{folder}", path)
        # Removing or renaming a link changes the folder that holds it, and not its target.
        place = os.path.realpath(os.path.dirname(path) if is_entry else path)
        if not (place + os.sep).startswith(self._scratch):
            self._refuse(WRITES)

    def _refuse(self, reason: str) -> NoReturn:
        self.refused = self.refused or reason
        raise PermissionError(f"refused: the test {reason}")


def _place(address: Any) -> object:
    """A port, or a Unix socket's path."""
    return address[1] if isinstance(address, tuple) else os.fsdecode(address)
