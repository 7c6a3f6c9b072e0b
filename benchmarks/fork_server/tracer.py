"""Which lines of some files run. Starting coverage.py in each fork costs more than a test."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any


class Tracer:
    def __init__(self, files: Iterable[str]) -> None:
        self._lines: dict[str, set[int]] = {file: set() for file in files}
        self._followers: dict[str, Callable[..., Any] | None] = {}

    def start(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(None)
        threading.settrace(None)

    def forget(self) -> None:
        for lines in self._lines.values():
            lines.clear()

    def lines(self) -> dict[str, list[int]]:
        return {
            file: sorted(filter(None, [*lines])) for file, lines in self._lines.items() if lines
        }

    def _on_call(self, frame: FrameType, *_: object) -> Callable[..., Any] | None:
        name = frame.f_code.co_filename
        if name not in self._followers:
            self._followers[name] = self._follower(name)
        return self._followers[name]

    def _follower(self, name: str) -> Callable[..., Any] | None:
        try:
            lines = self._lines[os.path.realpath(name)]
        except Exception:  # Mostly another file, but the test may also have mocked `os`.
            return None

        def on_line(frame: FrameType, event: str, _: object) -> Callable[..., Any]:
            if event == "line":
                lines.add(frame.f_lineno)
            return on_line

        return on_line
