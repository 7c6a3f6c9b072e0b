"""What the measurements share: results that resume, workers, and child processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

import isolation
import tables
from tables import Row

INTERRUPTED = "Interrupted; the same command goes on from here."
_RUN_SECONDS = 1_800

T = TypeVar("T", bound=tuple[str, ...])


class Results:
    """A CSV file whose first `keys` columns name a run. It is whole after every change."""

    def __init__(self, path: Path, columns: Sequence[str], keys: int) -> None:
        self._path, self._columns, self._keys = path, columns, keys
        self.rows = tables.read(path, columns)

    def missing(self, runs: Iterable[T]) -> list[T]:
        done = set(map(self._key, self.rows))
        return [run for run in runs if run not in done]

    def put(self, rows: list[Row]) -> None:
        """They replace those of the same runs."""
        replaced = set(map(self._key, rows))
        kept = [row for row in self.rows if self._key(row) not in replaced]
        self.rows = sorted(kept + rows, key=self._key)
        if rows:
            tables.write(self._path, self._columns, self.rows)

    def _key(self, row: Row) -> tuple[str, ...]:
        return tuple(row[column] for column in self._columns[: self._keys])


def perform(
    runs: Sequence[T], measure: Callable[[T], Callable[[], str]], workers: int, label: str = ""
) -> None:
    """`measure` runs in a worker. What it returns runs here: it saves, and says how it went.

    So nothing is saved of a run that an interruption has cut short.
    """
    started = time.monotonic()
    pool = ThreadPoolExecutor(workers)
    try:
        for number, done in enumerate(as_completed([pool.submit(measure, r) for r in runs]), 1):
            account = done.result()()
            minutes = (time.monotonic() - started) / number * (len(runs) - number) / 60
            left = f" ({minutes:.0f} min left)" if minutes >= 1 else ""
            print(f"{label} {number}/{len(runs)} {account}{left}".lstrip(), file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)


def python(
    arguments: Sequence[str | os.PathLike[str]],
    folder: Path,
    variables: dict[str, str],
    interpreter: str | Path = sys.executable,
) -> subprocess.CompletedProcess[str] | None:
    """Runs Python without a network. None if it took too long."""
    try:
        return subprocess.run(
            [*isolation.prefix(), interpreter, *arguments],
            cwd=folder,
            env=isolation.environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", **variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_RUN_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return None


def failure(ran: subprocess.CompletedProcess[str] | None) -> str:
    """The status of a run that wrote nothing. Its last words are shown."""
    print(ran.stderr[-2_000:] if ran else "", file=sys.stderr)
    return "timeout" if ran is None else "crashed"
