"""The typed face of the native engine."""

import os
import warnings
from _thread import RLock
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import EllipsisType
from typing import Any, Literal

from branchseed import _native
from branchseed._native import UsageError
from branchseed.contexts import encodable
from branchseed.recorder.recorder import Recorder
from branchseed.results import Branch, Context, Goal, IndexReport, Problem, Seed, Seeds, StoreReport

StrPath = str | os.PathLike[str]
Target = str | Branch | Goal

_MOST_SEEDS = 1_000_000  # More than any request can find.
_MOST_ANSWERS = 10_000  # That are remembered for requests that repeat.

_opening = RLock()  # Threads that begin to record at once must share one recorder.


class Engine:
    """A source, its index, what runs have recorded, and the seeds that follow from them.

    `source` is a folder or a file. It is read, and never imported or run. With `store=None`
    nothing is read from a store or written to one. A wrong path, line or option raises UsageError.
    The defaults are those of `[tool.branchseed]` in pyproject.toml, else "." and ".branchseed".
    """

    def __init__(
        self, source: StrPath | EllipsisType = ..., store: StrPath | EllipsisType | None = ...
    ) -> None:
        source = _native.default_source() if source is ... else source
        folder = _native.default_store() if store is ... else _name(store)
        self._store = os.path.abspath(folder) if folder else ""
        self._native = _native.Engine(os.fspath(source), self._store)
        self._recorder: Recorder | None = None
        self._answers: dict[object, list[object]] = {}  # As `serve_again` takes them.

    def __repr__(self) -> str:
        return f"Engine({self._native.source()!r}, store={self._store or None!r})"

    @property
    def source(self) -> Path:
        """The source's absolute path."""
        return Path(self._native.source())

    @property
    def source_folder(self) -> Path:
        """The folder to which each result's `file` is relative."""
        return Path(self._native.source_folder())

    def index(self) -> IndexReport:
        """Bring the index up to date. The other calls do so on demand."""
        counts, problems = self._native.index()
        return IndexReport(*counts, tuple(Problem(*problem) for problem in problems))

    def refresh(self) -> None:
        """Notice edited files, and read what other processes have recorded."""
        self._native.refresh()
        self._warn()

    def branches(self, file: StrPath | None = None) -> list[Branch]:
        """The branches of one file or of all, in source order."""
        found = self._current().branches(_name(file))
        self._warn()
        return [Branch(*fields) for fields in found]

    def seeds(
        self,
        target: Target,
        outcome: bool = True,
        k: int = 5,
        entry: str | None = None,
        pool: Literal["branch", "global"] = "branch",
        starts: Iterable[str] = (),
        quick: bool = False,
    ) -> Seeds:
        """Up to `k` seeds for "FILE:LINE", "FILE:LINE:COLUMN", a branch id, a Branch or a Goal.

        A Goal brings its own outcome. `entry` names the function whose inputs are wanted. `starts`
        are test cases to extend, each in the form of a seed's `steps`, a line each.
        A `quick` search gives up after a sixteenth of the usual work.
        """
        # A generator repeats most requests, so one that was answered passes as few lines as can be.
        if type(target) is not str or type(outcome) is not bool:
            target, outcome = _aim(target, outcome)
        if type(starts) is not tuple or type(k) is not int:
            starts = _query(k, entry, pool, starts, quick)[3]
        request = (target, outcome, k, entry, pool, starts, quick)
        native = self._native if self._recorder is None else self._current()
        kept = self._answers.get(request)
        if kept is not None and (again := _native.serve_again(native, kept)) is not None:
            return again
        generation = native.generation()
        found = _seeds(*native.seeds(target, outcome, *_query(k, entry, pool, starts, quick)))
        self._warn()
        if len(self._answers) >= _MOST_ANSWERS:
            self._answers.clear()
        served = _native.copy_seeds(found)
        self._answers[request] = [found, served, generation]
        return served

    def seeds_batch(
        self,
        targets: Iterable[Target | tuple[Target, bool]],
        outcome: bool = True,
        k: int = 5,
        entry: str | None = None,
        pool: Literal["branch", "global"] = "branch",
        starts: Iterable[str] = (),
        quick: bool = False,
    ) -> list[Seeds]:
        """The seeds for each target, in their order, searched for on every core.

        A Goal or a (target, outcome) pair brings its own outcome. The options are those of `seeds`.
        """
        if isinstance(targets, str):
            raise UsageError("targets is one string; pass a list of targets.")
        query = _query(k, entry, pool, starts, quick)
        goals = [_aim(*one) if isinstance(one, tuple) else _aim(one, outcome) for one in targets]
        found = self._current().seeds_batch(goals, *query)
        self._warn()
        return [_seeds(*each) for each in found]

    def crashes(
        self, function: str, k: int = 5, starts: Iterable[str] = (), quick: bool = False
    ) -> Seeds:
        """Up to `k` calls that crash, one for each operation that raises by accident.

        `function` is named as an `entry` is. `starts` are calls that get behind its branches.
        """
        if not isinstance(k, int) or k < 1:
            raise UsageError(f"k is {k!r}; ask for at least one seed.")
        if isinstance(starts, str):
            raise UsageError("starts is one string; pass a list of test cases.")
        query = min(k, _MOST_SEEDS), list(starts), bool(quick)
        found, reason = _native.crash_cases(self._native, function, *query)
        self._warn()
        return Seeds((Seed(*fields) for fields, *_ in found), reason)

    def goals(self, file: StrPath | None = None) -> list[Goal]:
        """The goals not yet taken that are within reach of those that are."""
        found = self._current().goals(_name(file))
        self._warn()
        return [Goal(*fields) for fields in found]

    def covered(self, goal: Target, outcome: bool = True) -> None:
        """Report a goal as covered. This is kept in memory only."""
        self._native.covered(*_aim(goal, outcome))

    def tried(self, goal: Target, seed: Seed, outcome: bool = True) -> None:
        """Report that a seed was run, so that later answers make way for others."""
        self._native.tried(*_aim(goal, outcome), seed)

    def entries(self, goal: Target) -> list[str]:
        """The functions and methods of the goal's file that may reach it, nearest first."""
        return self._native.entries(_aim(goal, True)[0])

    def global_pool(self, file: StrPath) -> list[str]:
        """The baseline: a file's constants and recorded operands, as Python expressions."""
        return self._current().global_pool(_name(file))

    def observe(self, records: bytes, start: str = "") -> None:
        """Add log records to the dynamic pools, in memory. `start` is the test that made them."""
        self._native.observe(records, start)

    def contexts(self) -> list[Context]:
        """The contexts under which anything was recorded, by name."""
        found = _native.contexts(self._flushed())
        self._warn()
        return [Context(*fields) for fields in found]

    def executed_lines(self, context: str) -> list[tuple[str, int]]:
        """The absolute file and first line of each statement that the context executed.

        They can be given to `StringExtractor.get_batch` as they are.
        """
        found = _native.executed_lines(self._flushed(), encodable(context))
        self._warn()
        return found

    def context_strings(self, context: str) -> list[tuple[str, str]]:
        """The (kind, text) pairs that the context tested values against, recorded ones included."""
        found = _native.context_strings(self._flushed(), encodable(context))
        self._warn()
        return found

    def context_seeds(self, context: str, k: int = 1, most_goals: int = 50) -> dict[Goal, Seeds]:
        """Seeds for the outcomes that the context missed at the branches that it evaluated."""
        for name, count in (("k", k), ("most_goals", most_goals)):
            if not isinstance(count, int) or count < 1:
                raise UsageError(f"{name} is {count!r}; ask for at least one.")
        counts = min(k, _MOST_SEEDS), min(most_goals, _MOST_SEEDS)
        found = _native.context_seeds(self._flushed(), encodable(context), *counts)
        self._warn()
        return {Goal(*goal): _seeds(seeds, reason) for goal, seeds, reason in found}

    @contextmanager
    def recording(self, context: str = "", secrets: Iterable[str] | None = None) -> Iterator[None]:
        """Record what the source's code does in this process, as `branchseed trace` would.

        Code that is already imported is recorded too. A block inside another only changes the
        context: this thread's or task's, and the default for those that have set none. `secrets`
        are the names whose values are not recorded, in place of the configured list.
        """
        if isinstance(secrets, str):
            raise UsageError("secrets is one string; pass a list of names.")
        listed = None if secrets is None else list(secrets)
        with _opening:
            recorder = self._recorder
            if recorder is None or (recorder.secrets != listed and not recorder.active):
                _native.refuse_newer_store(self._store)
                recorder = self._recorder = Recorder(self._native, self._store, secrets=listed)
            elif listed is not None and recorder.secrets != listed:
                raise UsageError("A recording with other secrets is open; end that one first.")
        try:
            with recorder.recording(context):
                yield
        finally:
            self._take_in_records()

    def dump(
        self,
        file: StrPath | None = None,
        context: str | None = None,
        format: Literal["json", "csv"] = "json",  # noqa: A002 - as the command's option
    ) -> str:
        """The static and dynamic pools of one file or of all, as `branchseed dump` writes them."""
        if format not in ("json", "csv"):
            raise UsageError(f"There is no format {format!r}; use 'json' or 'csv'.")
        name = context and encodable(context)
        text = _native.dump_pools(self._flushed(), _name(file), name, format == "csv")
        self._warn()
        return text

    def merge(self, *stores: StrPath) -> StoreReport:
        """Add what other stores have recorded to this one. They are only read."""
        return self._rewritten(*_native.merge_stores(self._store, [_name(s) for s in stores]))

    def compact(self) -> StoreReport:
        """Replace the store's logs with one that gives the same answers."""
        return self._rewritten(*_native.compact_store(self._store))

    def forget(self, *contexts: str) -> StoreReport:
        """Remove from the store what was recorded under these contexts; "" is for no label."""
        _native.flush_recorders()
        names = [encodable(context) for context in contexts]
        return self._rewritten(*_native.forget_contexts(self._store, names))

    def _rewritten(self, counts: tuple[int, ...], messages: list[str]) -> StoreReport:
        self._native.refresh()
        for message in messages:
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        return StoreReport(*counts)

    def _flushed(self) -> _native.Engine:
        """The native engine, with all that this process has recorded, also under `trace`."""
        _native.flush_recorders()
        return self._current()

    def _current(self) -> _native.Engine:
        """The native engine, with what an open recording has seen so far."""
        if self._recorder is not None and self._recorder.active:
            self._take_in_records()
        return self._native

    def _warn(self) -> None:
        """Tell the caller of each log that could not be read whole."""
        for message in self._native.take_warnings():
            warnings.warn(message, RuntimeWarning, stacklevel=3)

    def _take_in_records(self) -> None:
        if self._store:
            self._native.refresh()
        elif self._recorder is not None:
            self._native.observe(self._recorder.take_records(), "")


def _name(path: StrPath | None) -> str:
    return "" if path is None else os.fspath(path)


def _query(
    k: int, entry: str | None, pool: str, starts: Iterable[str], quick: bool
) -> tuple[int, str, bool, tuple[str, ...], bool]:
    if not isinstance(k, int) or k < 1:
        raise UsageError(f"k is {k!r}; ask for at least one seed.")
    if pool not in ("branch", "global"):
        raise UsageError(f"There is no pool {pool!r}; use 'branch' or 'global'.")
    if isinstance(starts, str):
        raise UsageError("starts is one string; pass a list of test cases.")
    return min(k, _MOST_SEEDS), entry or "", pool == "global", tuple(starts), bool(quick)


def _seeds(found: Iterable[tuple[Any, ...]], reason: str) -> Seeds:
    return Seeds((Seed(*fields) for fields in found), reason)


def _aim(target: Target, outcome: bool) -> tuple[str, bool]:
    if isinstance(target, Goal):
        return target.branch, target.outcome
    if outcome not in (True, False):
        raise UsageError(f"The outcome is {outcome!r}; use True or False.")
    if isinstance(target, Branch):
        return target.id, bool(outcome)
    if isinstance(target, str):
        return target, bool(outcome)
    raise TypeError(f"A target is a string, a Branch or a Goal, not {type(target).__name__}.")
