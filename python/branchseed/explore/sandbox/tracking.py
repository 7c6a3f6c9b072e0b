"""What a test reaches in the module's file: branches, by the recorder, and lines."""

import contextlib
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

from branchseed.engine import Engine
from branchseed.explore.sandbox.protocol import Result, Setup
from branchseed.recorder.watch import Watch


class Tracker:
    def __init__(self, setup: Setup, file: str) -> None:
        self._setup = setup
        self._file = file
        self._watch: Watch | None = None
        if setup.watch:
            engine = Engine(setup.source or file, store=None)
            self._watch = Watch(engine, [file], setup.operands or setup.every_comparison)

    @contextlib.contextmanager
    def tracking(
        self,
        result: Result,
        *,
        lines: bool = True,
        listener: Callable[[types.FrameType], None] | None = None,
    ) -> Iterator[None]:
        """The listener hears of each line before it runs."""
        if self._watch is None:
            yield
            return
        file = self._file
        executed: set[int] = set()

        def on_line(frame: types.FrameType, event: str, _: object) -> Any:
            if event == "line":
                executed.add(frame.f_lineno)
                if listener:
                    listener(frame)
            return on_line

        def on_call(frame: types.FrameType, *_: object) -> Any:
            return on_line if frame.f_code.co_filename == file else None

        self._watch.begin()
        sys.settrace(on_call if lines else None)
        try:
            yield
        finally:
            sys.settrace(None)
            execution = self._watch.end()
            result.lines = frozenset(executed)
            result.distances = execution.distances
            if self._setup.operands:
                result.operands = execution.operands
            else:
                result.records = execution.records
