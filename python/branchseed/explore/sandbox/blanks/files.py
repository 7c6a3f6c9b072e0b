"""Files and folders that come to be when the code asks for them, with blanks for their contents."""

import builtins
import glob
import io
import os
import pathlib
import re
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from branchseed.explore import limits, made_up
from branchseed.explore.places import Places, within
from branchseed.explore.sandbox.blanks.blank import plain
from branchseed.explore.sandbox.blanks.cell import Cell
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.blanks.texts import Text, text_of
from branchseed.explore.sandbox.guard import Guard
from branchseed.explore.sandbox.observer import VOLATILE
from branchseed.explore.wishes import REAL_BYTES, Want
from branchseed.generation.cases import Arranged, Const

Replace = Callable[[Any, str, Any], None]
"""Gives an attribute another value for the rest of the run."""

_PLACES = {"work": "", "home": "~/"}
_PLAIN_PATH = re.compile(r"[\w./][\w./ :@+=-]{0,120}", re.ASCII)
_USUALLY = {"asked": "nothing", "read": "file", "listed": "folder", "written": "nothing"}
_MORE_MATCHES = (3, 8)
_USES = {
    **dict.fromkeys(("stat", "lstat", "access"), "asked"),
    **dict.fromkeys(("listdir", "scandir"), "listed"),
    **dict.fromkeys(("remove", "unlink", "chmod", "utime", "rename", "replace"), "read"),
    **dict.fromkeys(("mkdir", "open"), "written"),
}


class Stream:
    """An open file or standard input, whose text is a blank."""

    encoding = "utf-8"
    closed = False

    def __init__(self, text: Text, name: str, *, is_binary: bool = False) -> None:
        self.text, self.name = text, name
        self.is_read, self.is_binary = False, is_binary
        self._lines: Any = None
        self._position = 0

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        yield from self.readlines()

    def __next__(self) -> Any:
        return self.readline()

    @property
    def buffer(self) -> "Stream":
        self.is_binary = True
        return self

    def close(self) -> None:
        pass

    def isatty(self) -> bool:
        return False

    def seek(self, *_: int) -> int:
        self._position = 0
        return 0

    def read(self, _: int = -1) -> Any:
        self.is_read, position, self._position = True, self._position, limits.TEXT_LENGTH
        return self._end if position else self.text.cell.value

    def readline(self, _: int = -1, *, is_needed: bool = False) -> Any:
        lines, self._position = self._all(), self._position + 1
        if is_needed or self._position <= list.__len__(lines):
            return lines[self._position - 1]
        iter(lines)  # For its wishes.
        return self._end

    def readlines(self, _: int = -1) -> Any:
        lines, position, self._position = self._all(), self._position, limits.TEXT_LENGTH
        return list(lines)[position:] if position else lines

    @property
    def _end(self) -> str | bytes:
        return b"" if self.is_binary else ""

    def _all(self) -> Any:
        self.is_read = True
        if self._lines is None:
            self._lines = self.text.attribute("splitlines")()
        return self._lines


@dataclass(slots=True)
class _Entry:
    kind: str
    path: str
    """Of its pins."""
    content: Cell | None = None
    """A file's text, or a folder's names."""


class Files:
    """A path outside the test's own place is diverted, as `carried.own_files` will divert it."""

    def __init__(self, take: Take, guard: Guard, places: Places, replace: Replace) -> None:
        self._take, self._guard, self._root, self._places = take, guard, guard.own, places
        self._entries: dict[str, _Entry] = {}
        self._diverted: list[str] = []
        self._binary: list[str] = []
        self._is_busy = False
        for name, use in _USES.items():
            replace(os, name, self._wrapped(getattr(os, name), name, use))
        if old_pathlib := getattr(pathlib, "_normal_accessor", None):  # Python 3.10
            for name in ("stat", "listdir", "scandir", "mkdir", "unlink"):
                replace(old_pathlib, name, getattr(os, name))
        for owner in (builtins, io, *filter(None, [old_pathlib])):
            replace(owner, "open", self._opening(owner.open))
        replace(glob, "iglob", self._globbing(glob.iglob, plain))
        for name in ("glob", "rglob"):
            replace(pathlib.Path, name, self._globbing(getattr(pathlib.Path, name), _joined))

    def arranged(self) -> Iterator[Arranged]:
        for name, entry in self._entries.items():
            text = text_of(entry.content.value) if entry.content and entry.kind == "file" else None
            if entry.kind in ("file", "folder") or name in self._diverted:
                yield Arranged(entry.kind, name, Const(text.content() if text else ""))

    def wish_for_real_bytes(self, frame: types.FrameType) -> None:
        for path in self._binary[-1:]:
            self._take.wish(Want.REPAIR, "real bytes", (REAL_BYTES + path, True), at=frame)

    def provide(self, name: str) -> None:
        full = os.path.abspath(name)
        if full.startswith(self._root) and (spelt := self._name(full)):
            self._make(spelt, full, _Entry("file", self._take.site("file", None)))

    def _wrapped(self, function: Callable[..., Any], name: str, use: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            if self._is_busy or not arguments or keywords.get("dir_fd") is not None:
                return function(*arguments, **keywords)
            place, entry = self._look(arguments[0], use)
            if name in ("rename", "replace") and arguments[1:]:
                return function(place, self._look(arguments[1], "written")[0])
            names = self._listing(entry, arguments[0]) if entry and use == "listed" else None
            result = function(place, *arguments[1:], **keywords)
            return names if names is not None and type(result) is list else result

        return call

    def _opening(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
            mode = plain(mode)
            is_read = not set(mode) & set("wax")
            place, entry = self._look(file, "read" if is_read else "written")
            if not is_read and entry:
                entry.path = ""  # What is read from now on is what the code has written.
            if entry and entry.path and entry.kind == "file" and "+" not in mode:
                entry.content = entry.content or Cell(self._take, entry.path, "text", "str")
                text = text_of(entry.content.value)
                if text and "b" in mode and REAL_BYTES + entry.path in self._take.pins:
                    with function(place, "wb") as real:
                        real.write(text.content().encode(errors="replace"))
                elif text:
                    self._binary += [entry.path] * ("b" in mode)
                    return Stream(text, str(plain(file)), is_binary="b" in mode)
            return function(place, mode, *arguments, **keywords)

        return call

    def _globbing(self, function: Callable[..., Any], spell: Callable[..., str]) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            pattern = str(spell(*arguments))
            folder = os.path.dirname(re.split(r"[*?[]", pattern)[0])
            if entry := self._look(folder or ".", "listed", is_wanted=True)[1]:
                entry.path = ""
            plain_name = pattern.replace("**/", "").replace("?", "a")
            for number in range(self._matches()):
                self._look(
                    plain_name.replace("*", made_up.another("data", number) if number else "data"),
                    "found",
                )
            return function(*map(plain, arguments), **keywords)

        return call

    def _matches(self) -> int:
        """How many files a pattern finds."""
        if (frame := self._take.behind()) is None:
            return 1
        path = self._take.site("matches", frame)
        for count in _MORE_MATCHES:
            self._take.wish(Want.SHAPE, f"{count} matches", (path, count), at=frame)
        pin = self._take.pins.get(path)
        return pin if type(pin) is int else 1

    def _look(self, path: Any, use: str, *, is_wanted: bool = False) -> tuple[Any, _Entry | None]:
        """Where the path really leads, and what has been arranged there."""
        path = text.plain() if (text := text_of(path)) else plain(path)
        if self._is_busy or not isinstance(path, str | bytes | os.PathLike):
            return path, None
        self._is_busy = True
        try:
            full = os.path.abspath(os.fsdecode(path))
            name = self._name(full)
            if name and name not in self._entries:
                with self._guard.unheard():
                    self._decide(name, full, use, is_wanted)
            return self._place(full) if within(full, self._diverted) else path, self._entries.get(
                name
            )
        except (OSError, ValueError):
            return path, None
        finally:
            self._is_busy = False

    def _name(self, full: str) -> str:
        """As a test says it. Empty for a path that no test arranges."""
        if full.startswith(self._root):
            place, _, name = full.removeprefix(self._root).partition("/")
            return _PLACES[place] + name if place in _PLACES and _PLAIN_PATH.fullmatch(name) else ""
        is_foreign = self._places.kind(full) in ("system", "other")
        is_plain = _PLAIN_PATH.fullmatch(full) and not within(full, ["/dev", "/proc/self"])
        return full if is_foreign and is_plain and not within(self._root, [full]) else ""

    def _place(self, full: str) -> str:
        return f"{self._root}files{full}" if within(full, self._diverted) else full

    def _decide(self, name: str, full: str, use: str, is_wanted: bool) -> None:
        take = self._take
        frame = take.behind()
        if frame is None or take.caller().f_code.co_name.endswith("realpath"):
            return
        is_outside = name == full and not within(full, self._diverted)
        exists = os.path.lexists(self._place(full))
        if exists and (not is_outside or (use == "asked" and os.path.isdir(full))):
            return
        if use == "written" and not is_outside:
            if take.caller() is frame and not os.path.lexists(os.path.dirname(self._place(full))):
                self._decide(os.path.dirname(name), os.path.dirname(full), "listed", is_wanted)
            return
        path = take.site("file", frame)
        is_real = exists and use != "written" and not is_wanted and not within(full, VOLATILE)
        usual = "real" if is_real else _USUALLY.get(use, "file")
        is_direct = frame.f_code.co_filename == take.lines.file
        usual = "nothing" if usual != "real" and use != "read" and not is_direct else usual
        kind = str(take.pins.get(f"{path}?", usual))
        others = {
            "asked": ("file", "folder", "nothing"),
            "found": ("file", "nothing", "folder"),
        }.get(use)
        for other in others or (_USUALLY[use], *["nothing"] * take.catches(FileNotFoundError)):
            if other != kind:
                take.wish(Want.SHAPE, f"{use} {other}", (f"{path}?", other), at=frame)
        self._diverted += [full] * (is_outside and kind != "real")
        self._make(name, self._place(full), _Entry(kind, path), is_outside)

    def _make(self, name: str, place: str, entry: _Entry, needs_folder: bool = False) -> None:
        if entry.kind in ("file", "folder") or (needs_folder and entry.kind == "nothing"):
            os.makedirs(place if entry.kind == "folder" else os.path.dirname(place), exist_ok=True)
        if entry.kind == "file":
            pathlib.Path(place).write_text(entry.path)
        self._entries[name] = entry

    def _listing(self, entry: _Entry, folder: Any) -> list[Any] | None:
        if entry.kind != "folder" or not entry.path or type(folder) is bytes:
            return None
        entry.content = entry.content or Cell(self._take, entry.path, "filenames", "list str")
        names = list(entry.content.value)
        for name in names:
            self._look(os.path.join(os.fsdecode(plain(folder)), plain(name)), "found")
        return names


def _joined(folder: pathlib.Path, pattern: str, *_: Any) -> str:
    return f"{folder}/{plain(pattern)}"
