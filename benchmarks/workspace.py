"""The folder in which `make bench` measures, and how its rows become the published ones.

Measuring apart from the published files makes a fresh clone repeat every run, and keeps the runs
of two builds from being mixed.
"""

import csv
import fcntl
import hashlib
import shutil
import sys
from pathlib import Path

import tables

import branchseed


class Workspace:
    def __init__(
        self, folder: Path, published: Path, subjects: list[Path], settings: object = None
    ) -> None:
        """The results depend on branchseed's own files, the `subjects` and the `settings`."""
        self.folder, self._published = folder, published
        self.results = folder / "results"
        self.suites = folder / "suites"
        self._stamp = folder / "build.txt"
        package = Path(branchseed.__file__).parent
        files = [*sorted(package.rglob("*.py")), *sorted(package.glob("_native*.so")), *subjects]
        contents = [repr(settings).encode(), *(file.read_bytes() for file in files)]
        self._build = hashlib.sha256(b"".join(contents)).hexdigest()
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = (folder / "lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            sys.exit(f"Another benchmark is running in {folder}.")

    def open(self, *, again: bool, resume: bool) -> None:
        if again:
            for folder in (self.results, self.suites, self.folder / "journals"):
                shutil.rmtree(folder, ignore_errors=True)
        has_runs = any(self.results.glob("*.csv"))
        if has_runs and not resume and self._stamp.read_text() != self._build:
            self.close()
            sys.exit(
                f"The code or an option has changed since the runs in {self.folder}; "
                "add --again to repeat them, or --resume to keep them."
            )
        self._stamp.write_text(self._build)
        self.results.mkdir(exist_ok=True)
        for file in self._published.glob("*.csv") if resume else ():
            if not (self.results / file.name).exists():
                shutil.copy(file, self.results)

    def close(self) -> None:
        self._lock.close()

    def contents(self) -> dict[Path, bytes]:
        """They change with each run that is made."""
        return {file: file.read_bytes() for file in self.results.glob("*.csv")}

    def publish(self) -> None:
        """Published rows stay only for a generator, variant, tool or project that has not run."""
        for file in self.results.glob("*.csv"):
            columns, rows = _read(file)
            old_columns, old = _read(self._published / file.name)
            if columns == old_columns and columns[0] in (
                "generator",
                "tool",
                "project",
                "variant",
                "pool",
            ):
                measured = set(map(_part, rows))
                rows += [row for row in old if _part(row) not in measured]
                rows.sort(key=lambda row: row[columns[0]])
            tables.write(self._published / file.name, columns, rows)


def _part(row: tables.Row) -> str:
    return next(iter(row.values()))


def _read(path: Path) -> tuple[list[str], list[tables.Row]]:
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    reader = csv.DictReader(lines)
    return list(reader.fieldnames or ()), list(reader)
