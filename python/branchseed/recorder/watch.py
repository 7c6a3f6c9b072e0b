"""What a generator sees of each test case: distances, operands and records."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from branchseed import _native
from branchseed.engine import Engine, StrPath
from branchseed.recorder import loading
from branchseed.recorder.instrumenter import Instrumenter


@dataclass(frozen=True, slots=True)
class Execution:
    """What one test case did at the watched branches. It can be pickled."""

    distances: dict[tuple[str, bool], float] = field(default_factory=dict)
    """The least distance by branch id and outcome, for both outcomes of each branch that was
    reached: 0.0 where it was taken, else positive and finite, and not normalised."""
    records: bytes = b""
    """Outcomes and observations in the log's format, for `Engine.observe`."""
    operands: list[str | bytes | int | float] = field(default_factory=list)
    """The distinct texts and numbers among the recorded operands and their items."""


class Watch:
    """Instruments `files` in this process, whether they are imported yet or not.

    A file is absolute, or relative to the source folder. Probes never back off, and nothing is
    written to the store. With `every_comparison`, operands are recorded whatever the pool choice.
    """

    def __init__(
        self, engine: Engine, files: Iterable[StrPath], every_comparison: bool = False
    ) -> None:
        paths = {os.path.realpath(engine.source_folder / file) for file in files}
        self._session = _native.WatchSession(every_comparison)
        self._instrumenter = Instrumenter(engine._native, self._session, only=paths)
        # Asking now leaves the engine alone later, in a child that was forked or confined.
        for path in paths:
            self._instrumenter.prepare(path)
        loading.install(self._instrumenter)

    def begin(self) -> None:
        """Start a test case, and forget any that was not ended."""
        self._session.begin()

    def end(self) -> Execution:
        """What happened since `begin`."""
        return Execution(*self._session.end())

    def close(self) -> None:
        """Give the watched functions their own code back."""
        self._session.stop()
        loading.uninstall(self._instrumenter)
