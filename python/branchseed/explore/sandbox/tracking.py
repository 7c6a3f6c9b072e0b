"""What a test reaches in the module's file: its branches and its lines."""

import contextlib
import types
from collections.abc import Callable, Iterator

from branchseed.engine import Engine
from branchseed.explore.sandbox.protocol import HUNG, Result, Setup, Stage
from branchseed.recorder.watch import Watch


class Tracker:
    def __init__(self, setup: Setup, file: str) -> None:
        self._setup = setup
        self._watch: Watch | None = None
        if setup.watch:
            engine = Engine(setup.source or file, store=None)
            every_comparison = setup.operands or setup.every_comparison
            self._watch = Watch(engine, [file], every_comparison, lines=setup.stage is Stage.SEARCH)

    @contextlib.contextmanager
    def tracking(
        self,
        result: Result,
        listener: Callable[[types.FrameType, int], None] | None = None,
        patience: int = 0,
    ) -> Iterator[None]:
        """The listener and the patience are those of `Watch.begin`."""
        if self._watch is None:
            yield
            return
        self._watch.begin(listener, patience)
        try:
            yield
        finally:
            execution = self._watch.end()
            result.lines, result.repeats = frozenset(execution.lines), execution.repeats
            if 0 < patience < execution.repeats:
                result.unfit = HUNG
            result.distances = execution.distances
            if self._setup.operands:
                result.operands = execution.operands
            else:
                result.records = execution.records
