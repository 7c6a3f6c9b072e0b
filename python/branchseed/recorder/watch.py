"""What a generator sees of each test case: distances, operands and records."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import FrameType

from branchseed import _native
from branchseed._native import UsageError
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
    lines: list[int] = field(default_factory=list)
    """If lines are watched, those that start a statement which has run."""
    repeats: int = 0
    """And the most statements in a row that had run before."""


class Watch:
    """Instruments `files` in this process, whether they are imported yet or not.

    A file is tried against the current folder, then the source folder. Probes never back off, and
    the store gets only caches. With `every_comparison`, operands are recorded whatever the
    pool choice. A file that is not indexed or cannot be instrumented raises UsageError: here, or
    from `begin` and `end` if only its import shows that.
    """

    def __init__(
        self,
        engine: Engine,
        files: Iterable[StrPath],
        every_comparison: bool = False,
        *,
        lines: bool = False,
    ) -> None:
        if isinstance(files, str | bytes | os.PathLike):
            raise UsageError("files is one path; pass a list of them.")
        paths = [_indexed(engine, os.fsdecode(file)) for file in files]
        self._failure = ""
        self._session = _native.WatchSession(every_comparison)
        self._instrumenter = Instrumenter(
            engine._native,
            self._session,
            engine._store,
            only={os.path.realpath(path) for path in paths},
            on_failure=self._note_failure,
            lines=lines,
        )
        # Asking now leaves the engine alone later, in a child that was forked or confined.
        for path in paths:
            self._instrumenter.prepare(path)
        loading.install(self._instrumenter)
        if self._failure:
            self.close()
        self._check()

    def _note_failure(self, file: str, error: Exception) -> None:
        self._failure = f"{file} cannot be watched ({type(error).__name__}: {error})."

    def _check(self) -> None:
        if self._failure:
            raise UsageError(self._failure)

    def begin(
        self, on_line: Callable[[FrameType, int], None] | None = None, patience: int = 0
    ) -> None:
        """Start a test case, and forget any that was not ended.

        If lines are watched, `on_line` hears of each before it first runs. With a `patience`, the
        code raises TimeoutError at every statement once its `repeats` exceed that.
        """
        self._check()
        self._session.begin(on_line, patience)

    def end(self) -> Execution:
        """What happened since `begin`."""
        execution = Execution(*self._session.end())
        self._check()
        return execution

    def close(self) -> None:
        """Give the watched functions their own code back."""
        self._session.stop()
        loading.uninstall(self._instrumenter)


def _indexed(engine: Engine, file: str) -> str:
    for path in (os.path.join(os.getcwd(), file), os.path.join(engine.source_folder, file)):
        if engine._native.probes(path) is not None:
            return path
    engine._native.branches(file or ".")  # It says why, unless the file is merely left out.
    raise UsageError(f"'{file}' is left out of the source {engine.source}; pass it as the source.")
