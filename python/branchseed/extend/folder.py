"""The folder of written tests. A file that was there before is never changed."""

import collections
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from branchseed import UsageError, _native
from branchseed.explore.console import printable, shortened
from branchseed.explore.gaps import Jump, Module
from branchseed.explore.project import Project
from branchseed.explore.writer.formatter import formatted
from branchseed.explore.writer.suite import Suite
from branchseed.extend.trial import Trial
from branchseed.generation.targets import Goal

_MARK = "extended"
_NOTES = 3


@dataclass(slots=True)
class Written:
    module: Module
    path: str
    suite: Suite
    takes: dict[str, list[Jump]]
    """By each test that it holds, the jumps that the suite misses."""


class Folder:
    def __init__(self, path: str, project: Project) -> None:
        holder = next(each for each in (Path(path), *Path(path).parents) if each.exists())
        if path.endswith(".py") or not holder.is_dir():
            raise UsageError(f"{path} is not a folder; give -o one, such as tests/generated.")
        if not os.access(holder, os.W_OK | os.X_OK):
            raise UsageError(f"The folder {holder} cannot be written to; give -o another.")
        self._path = Path(path)
        self._project = project
        self.files: list[Written] = []
        self._missed: dict[Goal, Jump] = {}
        self._elsewhere = set(_written_names())

    def earlier(self) -> list[str]:
        """The files of earlier runs, edited or not."""
        return sorted(map(os.path.realpath, self._path.glob(f"*_{_MARK}*.py")))

    def aim_at(self, missed: Iterable[Jump]) -> None:
        self._missed = {goal: jump for jump in missed for goal in jump.goals}

    def add(self, module: Module, suite: Suite) -> None:
        marks = (f"{_MARK}_{number}" if number > 1 else _MARK for number in itertools.count(1))
        names = (self._project.test_file(module.name, mark) for mark in marks)
        paths = (self._path / name for name in names if name not in self._elsewhere)
        path = next(each for each in paths if not os.path.lexists(each))
        takes = {name: self._jumps(goals) for name, goals in suite.takes.items()}
        if takes := {name: jumps for name, jumps in takes.items() if jumps}:
            self._path.mkdir(parents=True, exist_ok=True)
            self.files.append(Written(module, str(path), suite, takes))
            self._write(self.files[-1])

    def settle(self, trial: Trial) -> tuple[list[Jump], int]:
        """Takes out the tests that failed or add nothing.

        Returns what the failed ones were for, and how many of the others pytest did not run.
        """
        lost: list[Jump] = []
        untried = set()
        for file in self.files:
            for name, new_name in zip(list(file.takes), file.suite.names(file.takes), strict=True):
                test = os.path.realpath(file.path), new_name
                if test in trial.failed or test[0] in trial.broken:
                    lost += file.takes.pop(name)
                elif test in trial.passed:
                    file.takes[name] = self._jumps(trial.passed[test])
                else:
                    untried.add((file.path, name))
        self._drop_redundant()
        for file in self.files:
            if file.takes:
                self._write(file)
            else:
                os.remove(file.path)
        self.files = sorted((file for file in self.files if file.takes), key=lambda f: f.path)
        return lost, sum((f.path, name) in untried for f in self.files for name in f.takes)

    def _drop_redundant(self) -> None:
        tests = [(file, name) for file in self.files for name in file.takes]
        holders = self._holders()
        tests.sort(key=lambda test: (len(test[0].takes[test[1]]), test[0].path, test[1]))
        for file, name in tests:
            if all(holders[jump] > 1 for jump in file.takes[name]):
                holders.subtract(file.takes.pop(name))

    def _holders(self) -> collections.Counter[Jump]:
        """How many tests take each."""
        return collections.Counter(j for f in self.files for js in f.takes.values() for j in js)

    def _jumps(self, goals: Iterable[Goal]) -> list[Jump]:
        found = {self._missed[goal] for goal in goals if goal in self._missed}
        return sorted(found, key=lambda jump: (jump.file, jump.header, not jump.outcome))

    def _write(self, file: Written) -> None:
        holders = self._holders()
        notes = {name: _notes(jumps, holders) for name, jumps in file.takes.items()}
        destination = _native.Destination(file.path, _native.OutputKind.EXTEND, False, [])
        destination.write(formatted(file.suite.keeping(notes), file.path))


def _written_names() -> Iterator[str]:
    """In any folder of the project. pytest cannot import two files of one name."""
    for _, folders, files in os.walk("."):
        is_foreign = "pyvenv.cfg" in files
        folders[:] = (e for e in folders if not (is_foreign or e[0] == "." or e == "node_modules"))
        yield from (name for name in files if f"_{_MARK}" in name)


def _notes(jumps: Sequence[Jump], holders: Mapping[Jump, int]) -> list[str]:
    """Only what no other test takes, if there is any."""
    own = [jump for jump in jumps if holders[jump] == 1] or jumps
    notes = []
    for jump in own[-_NOTES:]:
        room = 76 - len(jump.place) - len(jump.event)
        notes.append(printable(f"{jump.place}: `{shortened(jump.text, room)}` {jump.event}."))
    return notes + [f"And {len(own) - _NOTES} more."] * (len(own) > _NOTES)
