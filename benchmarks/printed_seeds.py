"""Traces real projects with their own suites, and runs the first seed of every outcome not taken.

A seed is run as `show` prints it: its lines alone, in a process that has imported only its module.
"""

import argparse
import collections
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import corpus
import runs
import tomllib

_COLUMNS = {
    "goals": "goals",
    "served": "served",
    "BROKEN": "do not run",
    "checked": "checked",
    "WRONG": "checked, and miss",
    "MOOT": "checked, in a module that Python cannot import",
}


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    source: str
    suite: list[str]
    needs: list[str] = field(default_factory=list)
    tests: str = ""
    """The folder of the source whose goals are left out."""


def _pip(*arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=False).returncode:
        sys.exit("pip failed; see its message above.")


def _fetch(project: Project, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        wanted = f"{project.name}=={project.version}"
        _pip("download", "--no-deps", "--no-binary", project.name, "--dest", scratch, wanted)
        with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
            archive.extractall(scratch, filter="data")
        unpacked = Path(scratch, folder.name)
        if project.needs:
            _pip("install", "--target", unpacked / ".needs", *project.needs)
        unpacked.rename(folder)


def _python(folder: Path, start: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as home:
        path = f"{folder}:{folder / '.needs'}"
        ran = runs.python(arguments, start, {"PYTHONPATH": path, "HOME": home, "TMPDIR": home})
    if ran is None:
        sys.exit(f"This took too long: python {' '.join(map(str, arguments))}")
    return ran


def _goals(project: Project, folder: Path, options: argparse.Namespace) -> list[dict[str, Any]]:
    store, traced = folder / ".branchseed", folder / ".traced"
    places = ["--source", project.source, "--store", str(store)]
    if options.retrace or not traced.exists():
        shutil.rmtree(store, ignore_errors=True)
        suite = [sys.executable, *project.suite]
        ran = _python(folder, folder, "-m", "branchseed", "trace", *places, "--", *suite)
        # Some of a suite fails without a network, so its last words are for the reader to judge.
        print(*(ran.stderr + ran.stdout).splitlines()[-5:], sep="\n", file=sys.stderr)
        traced.touch()
    goals = []
    for target in [[file] for file in options.files] or [[]]:
        query = ["show", *target, *places, "--uncovered", "--json", "-k", "1"]
        shown = _python(folder, folder, "-m", "branchseed", *query)
        if shown.returncode:
            sys.exit(shown.stderr)
        goals += json.loads(shown.stdout)["goals"]
    return [
        goal
        for goal in goals
        if not (project.tests and goal["branch"]["file"].startswith(project.tests))
    ]


def _trials(source: Path, file: str, goals: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """What each goal's seed did; see seed_trials.py."""
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        asked, answered = Path(scratch, "goals.json"), Path(scratch, "trials.json")
        asked.write_text(json.dumps(goals))
        runner = corpus.HERE / "seed_trials.py"
        ran = _python(source.parent, Path(scratch), runner, source, file, asked, answered)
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
    folder = options.folder.resolve() / f"{project.name}-{project.version}"
    if not folder.exists():
        _fetch(project, folder)
    goals = _goals(project, folder, options)
    counts = collections.Counter(goals=len(goals))
    by_file = collections.defaultdict(list)
    for goal in goals:
        if goal["seeds"]:
            by_file[goal["branch"]["file"]].append(goal)
    for file, served in sorted(by_file.items()):
        for goal, trial in zip(served, _trials(folder / project.source, file, served), strict=True):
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
    parser.add_argument("--projects", nargs="+", metavar="NAME", help="only these (default: all)")
    parser.add_argument("--files", nargs="+", default=[], metavar="FILE", help="only their goals")
    parser.add_argument("--retrace", action="store_true", help="record again what was recorded")
    parser.add_argument(
        "--corpus", type=Path, default=corpus.HERE / "printed_seeds.toml", metavar="FILE"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=corpus.HERE.parent / "build" / "projects",
        metavar="DIR",
        help="where the projects and their stores are kept (default: build/projects)",
    )
    options = parser.parse_args()
    listed = tomllib.loads(options.corpus.read_text())["projects"]
    projects = {entry["name"]: Project(**entry) for entry in listed}
    if unknown := [name for name in options.projects or () if name not in projects]:
        sys.exit(f"{unknown[0]} is not in {options.corpus}.")
    rows = {name: measure(projects[name], options) for name in options.projects or projects}
    rows["**all**"] = sum(rows.values(), collections.Counter[str]())
    lines = [["project", *_COLUMNS.values()], ["---", *["---:"] * len(_COLUMNS)]]
    lines += [[name, *(str(int(row[column])) for column in _COLUMNS)] for name, row in rows.items()]
    print(*(f"| {' | '.join(cells)} |" for cells in lines), sep="\n")
    sys.exit(bool(rows["**all**"]["BROKEN"] or rows["**all**"]["WRONG"]))


if __name__ == "__main__":
    main()
