"""Runs `extend` on real projects, with and without recordings, and counts by coverage.py."""

import argparse
import collections
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import corpus
import projects
import runs
import tables
from coverage import CoverageData
from projects import Project

COLUMNS = (
    *("project", "recordings", "missed", "closed", "tests", "redundant", "failing", "executions"),
    *("seconds", "plain_seconds", "coverage_seconds", "traced_seconds", "store_mb", "left"),
)
_OUTPUT = "written_tests"
_CHANGED = 30  # Lines.
_FAILED = re.compile(r"(?m)^(?:FAILED|ERROR) (\S+)")
# A plugin for pytest. coverage.py's own contexts do not tell a function's cases apart.
_BY_CASE = """\
import coverage

def pytest_runtest_setup(item):
    coverage.Coverage.current().switch_context(item.nodeid)
"""

Arc = tuple[str, int, int]


class Subject:
    """Making one runs its suite three times: plain, under coverage.py, and traced."""

    def __init__(self, project: Project, holder: Path) -> None:
        self._project, self._folder = project, projects.fetched(project, holder)
        self._written = self._folder / _OUTPUT
        store = self._folder / ".branchseed"
        for stale in (store, self._written):
            shutil.rmtree(stale, ignore_errors=True)
        self._python("-m", "compileall", "-q", ".")
        plain, output = self._timed(*project.suite)
        self._failing = set(_FAILED.findall(output))
        covered = self._cover(*project.suite)
        self._missed, self._unrun = self._missing()
        tracing = "-m", "branchseed", "trace", "--source", project.source, "--", sys.executable
        traced, _ = self._timed(*tracing, *project.suite)
        size = sum(log.stat().st_size for log in store.glob("logs/*")) / 1e6
        self._costs = [f"{each:.1f}" for each in (plain, covered, traced, size)]

    def measure(self, recordings: str) -> tables.Row:
        project = self._project
        shutil.rmtree(self._written, ignore_errors=True)
        program = ["-m", "branchseed", "extend"]
        if recordings == "no":
            program = [str(corpus.HERE / "variants"), "unrecorded"]
        options = "--source", project.source, "-o", _OUTPUT, "--json"
        seconds, output = self._timed(*program, *options, "--", sys.executable, *project.suite)
        report = json.loads(output)
        (self._folder / f"extend-{recordings}.json").write_text(output)
        files = [file["path"] for file in report["files"]]
        (self._folder / "by_case.py").write_text(_BY_CASE)
        self._cover("-m", "pytest", "-q", "-p", "by_case", *files)
        left = self._missed & self._missing()[0]
        together = set(_FAILED.findall(self._timed(*project.suite, *files)[1]))
        counts = len(self._missed), len(self._missed - left), report["tests"]
        faults = report["tests"] - self._needed(left), len(together - self._failing)
        causes = json.dumps(dict(self._causes(left, report).most_common()))
        values = *counts, *faults, report["executions"], f"{seconds:.0f}", *self._costs, causes
        return tables.row(COLUMNS, project.name, recordings, *values)

    def measure_diff(self) -> str:
        """For a change to the lines that hold the most missed branches."""

        def held(place: tuple[str, int]) -> int:
            return sum(f == place[0] and 0 <= n - place[1] < _CHANGED for f, n, _ in self._missed)

        name, first = max(sorted(arc[:2] for arc in self._missed), key=held)
        file, changed = self._folder / name, slice(first - 1, first - 1 + _CHANGED)
        shutil.rmtree(self._written, ignore_errors=True)
        text = file.read_bytes()
        lines = text.splitlines(keepends=True)
        lines[changed] = (b" " + each for each in lines[changed])
        git = "git", "-C", self._folder, "-c", "user.name=Test", "-c", "user.email=t@example.com"
        options = "--diff", "HEAD", "--source", self._project.source, "-o", _OUTPUT, "--json"
        try:
            file.write_bytes(b"".join(lines))
            for command in (
                ["init", "-q"],
                ["add", self._project.source],
                ["commit", "-qm", "All"],
            ):
                subprocess.run([*git, *command], check=True)
            file.write_bytes(text)
            suite = sys.executable, *self._project.suite
            seconds, output = self._timed("-m", "branchseed", "extend", *options, "--", *suite)
        finally:
            file.write_bytes(text)
            shutil.rmtree(self._folder / ".git", ignore_errors=True)
        report = json.loads(output)
        closed = f"{report['after'] - report['before']} of {report['branches'] - report['before']}"
        return f"{name}:{first}: {closed} in {seconds:.1f} s; traced suite {self._costs[2]} s"

    def _python(self, *arguments: str | Path) -> str:
        ran = projects.python(self._project, self._folder, *arguments)
        if not ran.stdout:
            print(ran.stderr[-2_000:], end="", file=sys.stderr)
        return ran.stdout

    def _timed(self, *arguments: str | Path) -> tuple[float, str]:
        started = time.monotonic()
        output = self._python(*arguments)
        return time.monotonic() - started, output

    def _cover(self, *arguments: str) -> float:
        """The projects' own settings for coverage.py differ, and are not read."""
        source, tests = self._project.source, self._project.tests
        settings = f"[run]\nbranch = True\nsource = {source}\n"
        settings += f"omit = {source}/{tests}*\n" * bool(tests)
        (self._folder / ".measuring").write_text(settings)
        return self._timed("-m", "coverage", "run", "--rcfile=.measuring", *arguments)[0]

    def _missing(self) -> tuple[set[Arc], set[tuple[str, int]]]:
        self._python("-m", "coverage", "json", "--rcfile=.measuring", "-qi", "-o", ".measured")
        files = json.loads((self._folder / ".measured").read_text())["files"].items()
        arcs = {(name, *arc) for name, file in files for arc in file["missing_branches"]}
        return arcs, {(name, line) for name, file in files for line in file["missing_lines"]}

    def _needed(self, left: set[Arc]) -> int:
        """The tests that alone take a missed branch or run a missed line."""
        data = CoverageData(str(self._folder / ".coverage"))
        data.read()
        forks = {arc[:2] for arc in self._missed - left}
        holders = collections.defaultdict(set)
        for test in data.measured_contexts() - {""}:
            data.set_query_context(test)
            for file in data.measured_files():
                name = str(Path(file).relative_to(self._folder))
                for start, end in data.arcs(file) or ():
                    if (name, end) in self._unrun or (name, start) in forks:
                        holders[name, start, end].add(test)
        return len({next(iter(tests)) for tests in holders.values() if len(tests) == 1})

    def _causes(self, left: set[Arc], report: dict[str, Any]) -> collections.Counter[str]:
        known = {(each["file"], each["line"]): each["cause"] for each in report["missed"]}
        return collections.Counter(known.get(arc[:2], "no goal") for arc in left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    projects.add_options(parser)
    parser.add_argument("--diff", action="store_true", help="also time a run on a small change")
    parser.add_argument("--recordings", nargs="*", choices=("yes", "no"), default=["yes", "no"])
    parser.add_argument(
        "--output", type=Path, default=corpus.HERE / "results" / "extend.csv", metavar="FILE"
    )
    options = parser.parse_args()
    results = runs.Results(options.output, COLUMNS, keys=2)
    for project in projects.chosen(options):
        subject = Subject(project, options.folder)
        if options.diff:
            print(subject.measure_diff(), flush=True)
        for recordings in options.recordings:
            row = subject.measure(recordings)
            results.put([row])
            print(*(f"{name}={value}" for name, value in row.items()), flush=True)


if __name__ == "__main__":
    main()
