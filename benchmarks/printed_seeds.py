"""Traces real projects with their own suites, and runs the first seed of every outcome not taken.

A seed is run as `show` prints it: its lines alone, in a process that has imported only its module.
"""

import argparse
import collections
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import corpus
import projects
from projects import Project

_COLUMNS = {
    "goals": "goals",
    "served": "served",
    "BROKEN": "do not run",
    "checked": "checked",
    "WRONG": "checked, and miss",
    "MOOT": "checked, in a module that Python cannot import",
}


def _goals(project: Project, folder: Path, options: argparse.Namespace) -> list[dict[str, Any]]:
    store, traced = folder / ".branchseed", folder / ".traced"
    places = ["--source", project.source, "--store", str(store)]
    if options.retrace or not traced.exists():
        shutil.rmtree(store, ignore_errors=True)
        suite = [sys.executable, *project.suite]
        ran = projects.python(project, folder, "-m", "branchseed", "trace", *places, "--", *suite)
        # Some of a suite fails without a network, so its last words are for the reader to judge.
        print(*(ran.stderr + ran.stdout).splitlines()[-5:], sep="\n", file=sys.stderr)
        traced.touch()
    goals = []
    for target in [[file] for file in options.files] or [[]]:
        query = ["show", *target, *places, "--uncovered", "--json", "-k", "1"]
        shown = projects.python(project, folder, "-m", "branchseed", *query)
        if shown.returncode:
            sys.exit(shown.stderr)
        goals += json.loads(shown.stdout)["goals"]
    return [
        goal
        for goal in goals
        if not (project.tests and goal["branch"]["file"].startswith(project.tests))
    ]


def _trials(
    project: Project, folder: Path, file: str, goals: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """What each goal's seed did; see seed_trials.py."""
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        asked, answered = Path(scratch, "goals.json"), Path(scratch, "trials.json")
        asked.write_text(json.dumps(goals))
        runner = corpus.HERE / "seed_trials.py"
        arguments = folder / project.source, file, asked, answered
        ran = projects.python(project, folder, runner, *arguments, start=Path(scratch))
        if ran.returncode:
            sys.exit(f"The seeds of {file} could not be tried:\n{ran.stderr[-2_000:]}")
        return json.loads(answered.read_text())


def _verdict(seed: dict[str, Any], trial: dict[str, Any]) -> str:
    if trial["runs"] is None:
        return "MOOT" if seed["checked"] else ""
    if not trial["runs"]:
        return "BROKEN"
    return "WRONG" if seed["checked"] and not trial["takes"] else ""


def measure(project: Project, options: argparse.Namespace) -> collections.Counter[str]:
    folder = projects.fetched(project, options.folder)
    goals = _goals(project, folder, options)
    counts = collections.Counter(goals=len(goals))
    by_file = collections.defaultdict(list)
    for goal in goals:
        if goal["seeds"]:
            by_file[goal["branch"]["file"]].append(goal)
    for file, served in sorted(by_file.items()):
        for goal, trial in zip(served, _trials(project, folder, file, served), strict=True):
            seed, branch = goal["seeds"][0], goal["branch"]
            counts.update(served=1, checked=seed["checked"])
            if verdict := _verdict(seed, trial):
                counts[verdict] += 1
                where = f"{project.source}/{file}:{branch['line']}:{branch['column']}"
                print(f"{verdict:6} {where} [{branch['text'][:80]}] {str(goal['outcome']).lower()}")
                print(f"       {'; '.join(seed['script'])[:600]}\n       -> {trial['ending']}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    projects.add_options(parser)
    parser.add_argument("--files", nargs="+", default=[], metavar="FILE", help="only their goals")
    parser.add_argument("--retrace", action="store_true", help="record again what was recorded")
    options = parser.parse_args()
    rows = {each.name: measure(each, options) for each in projects.chosen(options)}
    rows["**all**"] = sum(rows.values(), collections.Counter[str]())
    lines = [["project", *_COLUMNS.values()], ["---", *["---:"] * len(_COLUMNS)]]
    lines += [[name, *(str(int(row[column])) for column in _COLUMNS)] for name, row in rows.items()]
    print(*(f"| {' | '.join(cells)} |" for cells in lines), sep="\n")
    sys.exit(bool(rows["**all**"]["BROKEN"] or rows["**all**"]["WRONG"]))


if __name__ == "__main__":
    main()
