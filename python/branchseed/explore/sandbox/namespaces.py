"""Gives the sandbox a copy-on-write view of the files, no network, and no other processes.

Every write outside the scratch folder lands in memory, where it can be noticed: a case whose native
code has changed a file must not become a test.
"""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

from branchseed.explore import limits
from branchseed.explore.places import within
from branchseed.explore.sandbox import linux
from branchseed.explore.sandbox.protocol import View

_USER = 0x10000000
_MOUNTS, _HOST_NAME, _IPC, _PROCESSES, _NETWORK = 0x20000, 1 << 26, 1 << 27, 1 << 29, 1 << 30
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 32, 1 << 12, 1 << 14, 1 << 18
_INERT = 2 | 4 | 8  # No set-user-id programs, devices or programs.
_LOCKED = _INERT | 1024 | 2048  # The flags that statvfs reports as mount takes them.
_DETACH = 2
_EMPTY = ("/dev", "/proc", "/run", "/sys", "/boot", "/snap")
_DEVICES = ("null", "zero", "full", "random", "urandom")
_SPLIT_DEPTH = 3


def unshare() -> None:
    """The next child of this process is the first of the new namespaces."""
    user, group = os.geteuid(), os.getegid()
    others = _MOUNTS | _HOST_NAME | _IPC | _PROCESSES | _NETWORK
    try:
        linux.call("unshare", others)
    except PermissionError:
        linux.call("unshare", others | _USER)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


class Overlay:
    """Making one moves this process into it. Raises OSError if the system does not allow that."""

    def __init__(self, view: View, scratch: str, host_name: str, *, on_disk: bool) -> None:
        """Unless `on_disk`, the scratch folder is in memory too, where it is tidied faster."""
        self._view = view
        self._layers: list[str] = []
        """The real folder of each, by its number."""
        self._placeholders: list[str] = []
        self._memory = f"{scratch}/memory"
        self._root = f"{self._memory}/root"
        _mount(None, "/", None, _RECURSIVE | _PRIVATE)
        os.makedirs(self._memory, exist_ok=True)
        _mount("tmpfs", self._memory, "tmpfs", 0, f"size={limits.OVERLAY_BYTES}")
        os.chdir(self._memory)
        os.mkdir("root")
        os.mkdir("layers")
        _mount(self._root, self._root, None, _BIND)
        self._show_entries("/", 0)
        for path, shown in _turns(view):
            if shown:
                self._show(path, 0, needed=True)
            else:
                self._hide(path)
        self._add_system()
        self._bind(scratch, scratch)
        if not on_disk:
            _mount("tmpfs", self._root + scratch, "tmpfs", 0, f"size={limits.OVERLAY_BYTES}")
        self._bind(f"{self._memory}/layers", self._memory)
        os.chdir(self._root)
        linux.pivot_root()
        linux.call("umount2", ".", _DETACH)
        os.chdir(scratch)
        socket.sethostname(host_name)
        self._watched: list[str] = []
        self._reading: object = None

    def mount_again(self, folder: str, place: str) -> None:
        os.mkdir(place)
        _mount(folder, place, None, _BIND | _RECURSIVE)

    def changes(self) -> list[str]:
        """The real paths of the files that have been made, changed or removed in here."""
        return [real for _, real in self._copies()]

    def mark(self) -> None:
        self._watched = [*self._placeholders, *(copy for copy, _ in self._copies())]
        for each in self._watched:
            with contextlib.suppress(OSError):
                os.utime(each, (0, 0))  # The next use shows, however soon it comes.
        self._reading = self._read()

    def changed(self) -> bool:
        """Since `mark`. A look into a private file counts too."""
        return self._read() != self._reading

    def _read(self) -> object:
        room = os.statvfs(self._memory)
        times = []
        for each in self._watched:
            with contextlib.suppress(OSError):
                status = os.lstat(each)
                times.append((status.st_ctime_ns, each in self._placeholders and status.st_atime))
        return room.f_ffree, room.f_bfree, times

    def _copies(self) -> Iterator[tuple[str, str]]:
        for number, real in enumerate(self._layers):
            upper = f"{self._memory}/{number}/upper"
            for folder, _, names in os.walk(upper):
                for copy in (f"{folder}/{name}" for name in names):
                    yield copy, real + copy.removeprefix(upper)

    def _show_entries(self, folder: str, depth: int) -> None:
        with contextlib.suppress(PermissionError):
            for entry in os.scandir(folder):
                if entry.is_symlink():
                    with contextlib.suppress(FileExistsError):
                        os.symlink(os.readlink(entry), self._root + entry.path)
                elif entry.path in _EMPTY or entry.path in self._view.hidden:
                    if entry.is_dir():
                        os.makedirs(self._root + entry.path, exist_ok=True)
                else:
                    self._show(entry.path, depth + 1)

    def _show(self, path: str, depth: int, *, needed: bool = False) -> None:
        if os.path.isfile(path):
            self._bind(path, path)
            flags = os.statvfs(path).f_flag & _LOCKED
            _mount(None, self._root + path, None, _REMOUNT | _BIND | _READ_ONLY | flags)
        elif os.path.isdir(path):
            os.makedirs(self._root + path, exist_ok=True)
            try:
                self._overlay(path)
            except OSError:
                # Without privileges, a folder with a mount below it cannot be a layer.
                if needed and not _has_mounts(path):
                    raise
                if depth < _SPLIT_DEPTH and _has_mounts(path):
                    self._show_entries(path, depth)

    def _overlay(self, folder: str) -> None:
        layer = f"layers/{len(self._layers)}"
        for name in ("upper", "work"):
            os.makedirs(f"{layer}/{name}", exist_ok=True)
        lower = os.open(folder, os.O_PATH)  # A name could hold the options' commas and colons.
        try:
            options = f"lowerdir=/proc/self/fd/{lower},upperdir={layer}/upper,workdir={layer}/work"
            _mount("overlay", self._root + folder, "overlay", 0, f"{options},userxattr")
        finally:
            os.close(lower)
        self._layers.append(folder)

    def _hide(self, path: str) -> None:
        blank = Path(f"layers/blank-{len(os.listdir('layers'))}")
        if os.path.isdir(self._root + path):
            blank.mkdir()
        elif os.path.exists(self._root + path):
            blank.write_text("\n")
            self._placeholders.append(f"{self._memory}/{blank.name}")
        else:
            return
        self._bind(str(blank), path)

    def _bind(self, source: str, path: str) -> None:
        target = Path(self._root + path)
        if os.path.isdir(source):
            target.mkdir(parents=True, exist_ok=True)
        elif not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch()
        _mount(source, str(target), None, _BIND)

    def _add_system(self) -> None:
        for name in _DEVICES:
            self._bind(f"/dev/{name}", f"/dev/{name}")
        os.mkdir(f"{self._root}/dev/shm")  # A lock of multiprocessing's is no change to a file.
        _mount("tmpfs", f"{self._root}/dev/shm", "tmpfs", 0, f"size={limits.OVERLAY_BYTES}")
        os.symlink("/proc/self/fd", f"{self._root}/dev/fd")
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            os.symlink(f"fd/{number}", f"{self._root}/dev/{name}")
        _mount("proc", f"{self._root}/proc", "proc", _READ_ONLY | _INERT)
        with contextlib.suppress(OSError):
            _mount("sysfs", f"{self._root}/sys", "sysfs", _READ_ONLY | _INERT)


def _turns(view: View) -> list[tuple[str, bool]]:
    """Each path and whether it is shown, outer ones first. One that changes nothing is left out."""
    turns: dict[str, bool] = {}
    for path in sorted({*view.shown, *view.hidden} - {"/"}):
        shown = path not in view.hidden or (os.path.isdir(path) and path in view.shown)
        outer = max((each for each in turns if within(path, [each])), key=len, default=None)
        if outer is None or turns[outer] != shown or _is_apart(path, outer):
            turns[path] = shown
    return list(turns.items())


def _is_apart(path: str, outer: str) -> bool:
    return os.path.exists(path) and os.stat(path).st_dev != os.stat(outer).st_dev


def _has_mounts(folder: str) -> bool:
    lines = Path("/proc/self/mountinfo").read_bytes().splitlines()
    points = (os.fsdecode(line.split()[4].replace(b"\\040", b" ")) for line in lines)
    return any(each != folder and within(each, [folder]) for each in points)


def _mount(source: str | None, target: str, kind: str | None, flags: int, data: str = "") -> None:
    linux.call("mount", source, target, kind, flags, data)
