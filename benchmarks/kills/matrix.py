"""The test-by-mutant kill matrix: each test runs once against each mutant that it reaches."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kills.mutants import Mutant
from kills.server import Project, Server

# A test that is to be of use must pass within these seconds of CPU time, and of waiting.
_FIRST_LIMITS = (20.0, 30.0)
# Under a mutant it gets a multiple of what it needed, and a little more.
_LOOP_FACTOR, _LOOP_SECONDS = 5, 0.25
_STALL_FACTOR, _STALL_SECONDS = 2, 6.0
_REASONS = {"failed": "fails", "skipped": "is skipped", "crashed": "crashes"}

KILLS = ("failed", "crashed", "looped", "stalled")
Statement = tuple[Path, int]
Column = dict[int, str]
"""A mutant's outcome by the index of each test that reaches it."""


@dataclass(frozen=True)
class Test:
    name: str
    statements: frozenset[Statement]
    limits: tuple[float, float]
    """Seconds of CPU time, and of waiting."""
    left_out: str
    """Why, if it is."""


class Journal:
    """The answers so far, so that an interrupted matrix goes on. Other code starts it anew."""

    def __init__(self, path: Path | None, project: Project, tests: list[str]) -> None:
        self._path = path
        self._answers: dict[str, list[dict[str, Any]]] = {}
        if path is None:
            return
        names = [test.partition("[")[0] for test in tests]  # Parameters can hold addresses.
        digest = hashlib.sha256(repr((project, names)).encode())
        test_files = {project.folder / test.partition("::")[0] for test in tests}
        for file in sorted({*project.files(), *filter(Path.is_file, test_files)}):
            digest.update(file.read_bytes())
        heading = digest.hexdigest() + "\n"
        lines = path.read_text().splitlines(keepends=True) if path.exists() else []
        whole = [line for line in lines[1:] if line.endswith("\n")] if heading in lines[:1] else []
        self._answers = dict(map(json.loads, whole))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(heading + "".join(whole))

    def recall(self, key: str, replies: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        """`replies` is lazy, and is read only if the key is new."""
        if key not in self._answers:
            self._answers[key] = list(replies)
            if self._path:
                with self._path.open("a") as stream:
                    stream.write(json.dumps([key, self._answers[key]]) + "\n")
        return self._answers[key]


class Matrix:
    """Making one runs every test twice with no mutant: to see what it reaches, and to time it."""

    def __init__(
        self,
        server: Server,
        journal: Journal,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._server, self._journal = server, journal

        def counted(do: str, tests: Iterable[int]) -> Iterator[dict[str, Any]]:
            jobs = [(test, *_FIRST_LIMITS) for test in tests]
            for count, reply in enumerate(server.ask(do, tests=jobs), 1):
                if count % 100 == 0 or count == len(jobs):
                    progress(f"{'traced' if do == 'trace' else 'timed'} {count}/{len(jobs)} tests")
                yield reply

        traced = journal.recall("trace", counted("trace", range(len(server.tests))))
        list(server.ask("load", modules=[name for r in traced for name in r.get("modules", ())]))
        files = {reply["file"]: reply for reply in server.ask("describe")}
        self._starts = {Path(file): reply["starts"] for file, reply in files.items()}
        self.statements = frozenset(
            (Path(file), line) for file, reply in files.items() for line in reply["statements"]
        )
        self.imported = self._statements({file: reply["imported"] for file, reply in files.items()})
        """What runs before any test does. A mutant there could not be put in place in time."""
        passing = [reply["test"] for reply in traced if not _flaw(reply)]
        timed = {reply["test"]: reply for reply in journal.recall("time", counted("run", passing))}
        self.tests: list[Test] = []
        for reply in sorted(traced, key=lambda reply: reply["test"]):
            last = timed.get(reply["test"], reply)
            statements = self._statements(reply.get("lines", {}))
            name = server.tests[reply["test"]]
            limits = (
                _LOOP_SECONDS + _LOOP_FACTOR * last["seconds"],
                _STALL_SECONDS + _STALL_FACTOR * last["elapsed"],
            )
            self.tests.append(Test(name, statements, limits, _flaw(last)))

    def can_mutate(self, file: Path, line: int) -> bool:
        statement = self._statement(file, line)
        return statement in self.statements and statement not in self.imported

    def reaching(self, file: Path, line: int) -> list[int]:
        statement = self._statement(file, line)
        return [
            index
            for index, test in enumerate(self.tests)
            if not test.left_out and statement in test.statements
        ]

    def column(self, mutant: Mutant, confirmed: int = 0) -> Column | None:
        """None if the mutant changes no function that is loaded.

        Where there are at most `confirmed` kills, one flaky failure would weigh much, so each must
        happen twice.
        """
        tests = self.reaching(mutant.file, mutant.line)
        column = self._run(mutant, tests, "first")
        if tests and not column:
            return None
        killers = [test for test, outcome in column.items() if outcome in KILLS]
        return column | (self._run(mutant, killers, "again") if len(killers) <= confirmed else {})

    def _run(self, mutant: Mutant, tests: list[int], attempt: str) -> Column:
        if not tests:
            return {}
        jobs = [(test, *self.tests[test].limits) for test in tests]
        replies = self._server.ask("run", tests=jobs, file=str(mutant.file), source=mutant.source)
        answers = self._journal.recall(f"{attempt} {mutant}", replies)
        return {answer["test"]: answer["outcome"] for answer in answers}

    def _statement(self, file: Path, line: int) -> Statement:
        starts = self._starts.get(file, ())
        return file, starts[line - 1] if 0 < line <= len(starts) else 0

    def _statements(self, lines: dict[str, list[int]]) -> frozenset[Statement]:
        paths = {file: Path(file) for file in lines}
        found = (self._statement(paths[file], line) for file in lines for line in lines[file])
        return self.statements.intersection(found)


def _flaw(reply: dict[str, Any]) -> str:
    if reply.get("refused") or reply["outcome"] == "passed":
        return reply["refused"]
    return _REASONS.get(reply["outcome"], "takes too long")
