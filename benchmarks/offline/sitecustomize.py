"""Keeps the random calls of a generator without a sandbox off the network and out of the shell."""

import sys

_REFUSED = {
    *("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto", "socket.getaddrinfo"),
    *("socket.gethostbyaddr", "socket.gethostbyname", "socket.getnameinfo"),
    *("os.system", "subprocess.Popen", "webbrowser.open"),
}


def _audit(event: str, _: tuple[object, ...]) -> None:
    if event in _REFUSED:
        raise PermissionError(f"The benchmark does not allow {event}.")


sys.addaudithook(_audit)
