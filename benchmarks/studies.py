"""Installs the projects of studies.toml, and runs the suite-size study on each."""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import suite_size
import tables
import tomllib
from kills.server import KillsError, Project

HERE = Path(__file__).resolve().parent
_PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
_WORKERS_PER_CORE = 2  # These tests spend much of their time waiting for their servers.


def run(results: Path, work: Path, workers: int, only: list[str] | None = None) -> None:
    """Projects that the results already have are skipped."""
    listed = tomllib.loads((HERE / "studies.toml").read_text())
    output = results / "suite_size.csv"
    done = {row["project"] for row in tables.read(output, suite_size.COLUMNS)}
    for each in listed["projects"]:
        name = each["name"]
        if name in done or (only and name not in only):
            continue
        python = _environment(listed["packages"], work / "studies" / "venv")
        folder = _unpacked(each, work / "studies")
        source = folder / each["source"]
        variables = {"PYTHONPATH": str(source.parent), **each.get("environment", {})}
        study = suite_size.Study(
            name,
            Project(folder, (source,), ("tests",), python, variables),
            output,
            results / f"kills_{name}.csv",
            each["mutants"],
            workers=workers * _WORKERS_PER_CORE,
            journals=work / "journals",
        )
        suite_size.run(study)


def _environment(packages: list[str], folder: Path) -> str:
    python, stamp = str(folder / "bin" / "python"), folder / "packages.txt"
    wanted = "\n".join((sys.version, *packages))
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing {len(packages)} packages into {folder}", file=sys.stderr)
        _call(sys.executable, "-m", "venv", "--clear", "--without-pip", str(folder))
        _call(*_PIP, "--python", python, "install", "--no-deps", *packages)
        stamp.write_text(wanted)
    return python


def _unpacked(project: dict[str, Any], parent: Path) -> Path:
    name, version = project["name"], project["version"]
    folder = parent / f"{name}-{version}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=parent) as scratch:
            pin = Path(scratch, "pin.txt")
            pin.write_text(f"{name}=={version} --hash=sha256:{project['sha256']}\n")
            _call(
                *_PIP, "download", "--no-deps", "--no-binary", name, "-r", str(pin), "-d", scratch
            )
            with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
                archive.extractall(scratch, filter="data")
            shutil.move(Path(scratch, folder.name), folder)
    return folder


def _call(*command: str) -> None:
    if subprocess.run(command, check=False).returncode:
        raise KillsError("The study's projects could not be installed; see the message above.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--projects", nargs="+", metavar="NAME", help="only these (default: all)")
    parser.add_argument("--results", type=Path, default=HERE / "results", metavar="DIR")
    parser.add_argument("--work", type=Path, default=HERE.parent / "build" / "bench", metavar="DIR")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), metavar="N")
    options = parser.parse_args()
    try:
        run(options.results, options.work.resolve(), options.workers, options.projects)
    except KillsError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted; the same command goes on from here.")
    print(suite_size.summary(tables.read(options.results / "suite_size.csv", suite_size.COLUMNS)))


if __name__ == "__main__":
    main()
