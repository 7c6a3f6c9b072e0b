"""Does a test suite kill mutants by its coverage, or by its size? Asks that of any pytest project.

Builds a kill matrix, draws random suites from it, and writes each one's size, statement coverage
and kills. The project's files are only read. Arguments after `--` go to pytest.
"""

import argparse
import collections
import hashlib
import itertools
import os
import random
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import tables
from kills import mutants
from kills.matrix import KILLS, Column, Journal, Matrix
from kills.server import KillsError, Project, Server
from tables import Row

COLUMNS = ("project", "suite", "size", "covered", "statements", "coverage", "killed", "mutants")
_JOURNALS = Path(__file__).resolve().parents[1] / "build" / "bench" / "journals"
_CONFIRMED_KILLS = 10


@dataclass(frozen=True)
class Study:
    name: str
    project: Project
    output: Path
    matrix: Path | None = None
    mutants: int = 100
    suites: int = 50
    largest: int = 100
    seed: int = 1
    workers: int = 1
    journals: Path = _JOURNALS
    again: bool = False


def run(study: Study) -> None:
    """Replaces the project's rows in the output. Raises KillsError."""
    tables.read(study.output, COLUMNS)  # A wrong file is refused before the work.
    matrix, columns = _kill_matrix(study)
    if study.matrix:
        _write_matrix(study.matrix, matrix, columns)
    usable = [index for index, test in enumerate(matrix.tests) if not test.left_out]
    killers = [{test for test in each if each[test] in KILLS} for each in columns.values()]
    rng = random.Random(study.seed)
    rows = []
    for number in range(1, study.suites + 1):
        suite = rng.sample(usable, rng.randint(1, min(study.largest, len(usable))))
        covered = len(matrix.imported.union(*(matrix.tests[test].statements for test in suite)))
        total = len(matrix.statements)
        killed = sum(not tests.isdisjoint(suite) for tests in killers)
        values = len(suite), covered, total, f"{100 * covered / total:.2f}", killed, len(columns)
        rows.append(tables.row(COLUMNS, study.name, number, *values))
    others = [row for row in tables.read(study.output, COLUMNS) if row["project"] != study.name]
    tables.write(study.output, COLUMNS, sorted(others + rows, key=lambda row: row["project"]))


def _kill_matrix(study: Study) -> tuple[Matrix, dict[str, Column]]:
    def progress(text: str) -> None:
        print(f"{study.name}: {text}", file=sys.stderr, flush=True)

    project = study.project
    path = study.journals / hashlib.sha256(repr(project).encode()).hexdigest()[:16]
    if study.again:
        path.unlink(missing_ok=True)
    with Server(project, study.workers) as server:
        for file in server.errors:
            progress(f"left out {file}, which pytest cannot collect")
        if not server.tests:
            raise KillsError(f"pytest finds no tests in {project.folder}; name them after `--`.")
        matrix = Matrix(server, Journal(path, project, server.tests), progress)
        reasons = collections.Counter(test.left_out for test in matrix.tests if test.left_out)
        for reason, count in reasons.most_common():
            progress(f"left out {count} of {len(matrix.tests)} tests: each {reason}")
        reached = set().union(*(test.statements for test in matrix.tests if not test.left_out))
        drawn = mutants.draw(
            {file for file, _ in reached},
            lambda file, line: matrix.can_mutate(file, line) and bool(matrix.reaching(file, line)),
            random.Random(study.seed),
        )
        tried = ((mutant, matrix.column(mutant, _CONFIRMED_KILLS)) for mutant in drawn)
        columns = {}
        for mutant, column in itertools.islice((t for t in tried if t[1]), study.mutants):
            file = os.path.relpath(mutant.file, project.folder)
            name = f"{file}:{mutant.line}:{mutant.column} {mutant.operator}"
            columns[name] = column
            kills = sum(outcome in KILLS for outcome in column.values())
            progress(
                f"{len(columns)}/{study.mutants} {name}: {kills} of {len(column)} tests kill it"
            )
    if not columns:
        raise KillsError("No passing test reaches a mutant; do the tests import --source's code?")
    return matrix, columns


def _write_matrix(path: Path, matrix: Matrix, columns: dict[str, Column]) -> None:
    """A cell is its outcome's initial, or empty where the test does not reach the mutant."""
    initials = {"skipped": "p"}
    titles = ("test", "left_out", *columns)
    rows = []
    for index, test in enumerate(matrix.tests):
        outcomes = (column.get(index, "") for column in columns.values())
        cells = (initials.get(outcome, outcome[:1]) for outcome in outcomes)
        # The parameters in a test's id can be long, and can hold anything.
        rows.append(tables.row(titles, test.name.partition("[")[0], test.left_out, *cells))
    tables.write(path, titles, rows)


def summary(rows: list[Row]) -> str:
    """Spearman's rank correlations with the number of mutants killed."""
    import effects  # Late: SciPy takes a second to load.

    lines = []
    for project in sorted({row["project"] for row in rows}):
        size, covered, killed = (
            [int(row[column]) for row in rows if row["project"] == project]
            for column in ("size", "covered", "killed")
        )
        pairs = (size, None), (covered, None), (size, covered), (covered, size)
        lines.append([project, *(effects.correlation(x, killed, fixed) for x, fixed in pairs)])
    titles = ("Kills against", "Size", "Coverage", "Size, coverage fixed", "Coverage, size fixed")
    return tables.markdown(titles, lines)


def parse_options() -> Study:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT", help="the folder in which pytest runs")
    add("--source", type=Path, nargs="+", required=True, metavar="PATH", help="what to mutate")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the suites, as CSV")
    add("--matrix", type=Path, metavar="FILE", help="also write the kill matrix, as CSV")
    add("--python", default=sys.executable, help="the project's, with pytest and coverage.py")
    add("--mutants", type=int, default=Study.mutants, metavar="N")
    add("--suites", type=int, default=Study.suites, metavar="N")
    add("--largest", type=int, default=Study.largest, metavar="N", help="tests in a suite")
    add("--seed", type=int, default=Study.seed, metavar="N")
    add("--workers", type=int, default=os.cpu_count(), metavar="N", help="tests that run at once")
    add("--journals", type=Path, default=_JOURNALS, metavar="DIR", help="where runs are noted")
    add("--again", action="store_true", help="repeat the runs that an earlier call has made")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = vars(parser.parse_args(sys.argv[1:split]))
    folder = options.pop("project").resolve()
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")
    sources = [folder / each if (folder / each).exists() else each for each in options["source"]]
    if missing := [source for source in sources if not source.exists()]:
        parser.error(f"--source {missing[0]} does not exist")
    if min(options[name] for name in ("mutants", "suites", "largest", "workers")) < 1:
        parser.error("--mutants, --suites, --largest and --workers must be at least 1")
    if not (python := shutil.which(options["python"])):
        parser.error(f"--python {options['python']} is not a program")
    del options["source"], options["python"]
    project = Project(
        folder,
        tuple(source.resolve() for source in sources),
        tuple(sys.argv[split + 1 :]),
        os.path.abspath(python),
    )
    return Study(folder.name, project, **options)


def main() -> None:
    study = parse_options()
    try:
        run(study)
    except KillsError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted; the same command goes on from here.")
    print(summary(tables.read(study.output, COLUMNS)))


if __name__ == "__main__":
    main()
