"""Keeps the random calls of a generator without a sandbox off the network and out of the shell."""

import socket
import sys

_REFUSED = {
    *("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto", "socket.getaddrinfo"),
    *("socket.gethostbyaddr", "socket.gethostbyname", "socket.getnameinfo"),
    *("os.system", "subprocess.Popen", "webbrowser.open"),
}


def _audit(event: str, arguments: tuple[object, ...]) -> None:
    # `connect` looks a host's name up before it raises its event, so the socket itself is refused.
    is_remote = event == "socket.__new__" and arguments[1] in (socket.AF_INET, socket.AF_INET6)
    if is_remote or event in _REFUSED:
        raise PermissionError(f"The benchmark does not allow {event}.")


sys.addaudithook(_audit)
