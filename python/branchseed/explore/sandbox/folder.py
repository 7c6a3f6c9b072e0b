"""Keeps the sandbox's own place as the import left it."""

import contextlib
import os
import shutil
import stat
from pathlib import Path

_Entries = dict[str, tuple[int, bytes | None]]


class Folder:
    """`apart` is how the paths begin that do not count."""

    def __init__(self, root: str, apart: str = "\0") -> None:
        self._root = root
        self._apart = apart
        self._before: _Entries = self._read(root, first=True)
        self.has_files = any(content is not None for _, content in self._before.values())

    def changed(self) -> bool:
        return self._read(self._root) != self._before

    def restore(self) -> None:
        """Files are written in place, since the import may hold them open."""
        now = self._read(self._root)
        if now == self._before:
            return
        for path, (mode, _) in now.items():
            with contextlib.suppress(OSError):
                if not stat.S_ISLNK(mode):
                    os.chmod(path, 0o700)
                if stat.S_IFMT(mode) != stat.S_IFMT(self._before.get(path, (0,))[0]):
                    shutil.rmtree(path) if stat.S_ISDIR(mode) else os.remove(path)
        for path, (mode, content) in self._before.items():
            if stat.S_ISDIR(mode):
                os.makedirs(path, exist_ok=True)
            elif content is not None:
                Path(path).write_bytes(content)
            else:
                continue
            os.chmod(path, stat.S_IMODE(mode))

    def _read(self, folder: str, *, first: bool = False) -> _Entries:
        found: _Entries = {}
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.path.startswith(self._apart):
                    continue
                mode = entry.stat(follow_symlinks=False).st_mode
                found[entry.path] = mode, None
                if stat.S_ISDIR(mode):
                    found |= self._read(entry.path, first=first)
                elif stat.S_ISREG(mode) and (first or entry.path in self._before):
                    found[entry.path] = mode, Path(entry.path).read_bytes()
        return found
