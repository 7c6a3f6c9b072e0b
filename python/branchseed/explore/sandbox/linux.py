"""The Linux system calls that confine the sandbox, for which Python has no functions."""

import ctypes
import os
import platform
import signal
import struct

_libc = ctypes.CDLL(None, use_errno=True)

_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER_MODE, _DEATH_SIGNAL = 38, 22, 2, 1
_CAPABILITIES_VERSION = 0x20080522
_FILE_CAPABILITIES = 0b11111  # Root's tests will ignore files' modes, and so must its cases.
# By machine: its number in a seccomp filter, and the numbers of connect and pivot_root.
_MACHINES = {"x86_64": (0xC000003E, 42, 155), "aarch64": (0xC00000B7, 203, 41)}
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _KILL = 0x7FFF0000, 0x80000000


def call(name: str, *arguments: int | str | bytes | None) -> int:
    """Raises OSError, as the functions of `os` do."""
    converted = (
        ctypes.c_long(each)
        if isinstance(each, int)
        else each
        if each is None
        else os.fsencode(each)
        for each in arguments
    )
    result: int = getattr(_libc, name)(*converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def pivot_root() -> None:
    """Makes the current folder the root. The old one is left on top, to be unmounted."""
    if platform.machine() not in _MACHINES:
        raise OSError(f"pivot_root is not known for {platform.machine()}")
    call("syscall", _MACHINES[platform.machine()][2], ".", ".")


def end_with_parent() -> None:
    call("prctl", _DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)


def drop_privileges() -> None:
    call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    header, held = struct.pack("II", _CAPABILITIES_VERSION, 0), ctypes.create_string_buffer(24)
    _libc.capget(header, held)
    kept = struct.unpack_from("I", held)[0] & _FILE_CAPABILITIES if os.geteuid() == 0 else 0
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def die_on_connect() -> None:
    """Native code's failure to connect would pass for a result, so it ends in SIGSYS instead."""
    if platform.machine() not in _MACHINES:
        return
    machine, connect, _ = _MACHINES[platform.machine()]
    steps = (
        (_LOAD, 0, 0, 4),
        (_JUMP_IF_EQUAL, 0, 3, machine),
        (_LOAD, 0, 0, 0),
        (_JUMP_IF_EQUAL, 0, 1, connect),
        (_RETURN, 0, 0, _KILL),
        (_RETURN, 0, 0, _ALLOW),
    )
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in steps))
    described = struct.pack("HP", len(steps), ctypes.addressof(program))
    call("prctl", _SET_SECCOMP, _FILTER_MODE, described, 0, 0)
