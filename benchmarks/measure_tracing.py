"""What `trace` costs on real projects' suites, beside the plain run and coverage.py's.

Each time is the processor's, for the whole command, and the least of the repeats.
"""

import argparse
import resource
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import projects
from projects import Project

_COLUMNS = "`trace`, new store", "`trace` again", "`coverage run --branch`"
_PROGRAM = str(Path(sys.executable).with_name("branchseed"))


def _seconds(project: Project, folder: Path, *arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    projects.python(project, folder, *arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(project: Project, folder: Path) -> list[float]:
    """Plain, and then as the columns say."""
    with tempfile.TemporaryDirectory() as scratch:
        settings, store = Path(scratch, "coveragerc"), Path(scratch, "store")
        settings.write_text(f"[run]\nbranch = True\nsource = {project.source}\n")
        trace = (
            *projects.EXEC,
            _PROGRAM,
            "trace",
            "--source",
            project.source,
            "--store",
            store,
            "--",
        )
        cover = "-m", "coverage", "run", f"--rcfile={settings}", f"--data-file={scratch}/coverage"
        starts = (), (*trace, sys.executable), (*trace, sys.executable), cover
        seconds = [_seconds(project, folder, *start, *project.suite) for start in starts]
        if not any(store.glob("logs/*.log")):
            sys.exit(f"Nothing was recorded for {project.name}, so its time says nothing.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    projects.add_options(parser)
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    options = parser.parse_args()
    print(f"| Suite | Plain | {' | '.join(_COLUMNS)} |\n|---|---:|{'---:|' * len(_COLUMNS)}")
    rows = []
    for project in projects.chosen(options):
        folder = projects.fetched(project, options.folder)
        projects.python(project, folder, "-m", "compileall", "-q", ".")
        runs = [measure(project, folder) for _ in range(options.repeats)]
        plain, *others = map(min, zip(*runs, strict=True))
        rows.append([seconds / plain for seconds in others])
        ratios = " | ".join(f"{ratio:.2f}" for ratio in rows[-1])
        print(f"| {project.name} | {plain:.2f} s | {ratios} |", flush=True)
    means = " | ".join(f"{geometric_mean(column):.2f}" for column in zip(*rows, strict=True))
    print(f"| Geometric mean | | {means} |")


if __name__ == "__main__":
    main()
