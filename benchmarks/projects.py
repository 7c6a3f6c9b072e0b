"""Real projects with their own suites, from the source archives that projects.toml pins."""

import argparse
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import corpus
import runs
import tomllib

EXEC = "-S", "-c", "import os, sys; os.execv(sys.argv[1], sys.argv[1:])"
"""Arguments for Python, after which those of another program may follow."""


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    source: str
    suite: list[str]
    needs: list[str] = field(default_factory=list)
    tests: str = ""
    """The folder of the source whose goals are left out."""
    is_held_out: bool = False
    """Whether it has guided no change."""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--projects", nargs="+", metavar="NAME", help="only these (default: all)")
    parser.add_argument(
        "--corpus", type=Path, default=corpus.HERE / "projects.toml", metavar="FILE"
    )
    add_folder_option(parser)


def add_folder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        type=Path,
        default=corpus.HERE.parent / "build" / "projects",
        metavar="DIR",
        help="where the projects and their stores are kept (default: build/projects)",
    )


def chosen(options: argparse.Namespace) -> list[Project]:
    listed = tomllib.loads(options.corpus.read_text())["projects"]
    projects = {entry["name"]: Project(**entry) for entry in listed}
    if unknown := [name for name in options.projects or () if name not in projects]:
        sys.exit(f"{unknown[0]} is not in {options.corpus}.")
    return [projects[name] for name in options.projects or projects]


def held_out() -> set[str]:
    listed = tomllib.loads((corpus.HERE / "projects.toml").read_text())["projects"]
    return {entry["name"] for entry in listed if Project(**entry).is_held_out}


def fetched(project: Project, holder: Path) -> Path:
    """Its folder."""
    folder = holder.resolve() / f"{project.name}-{project.version}"
    if folder.exists():
        return folder
    holder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=holder) as scratch:
        wanted = f"{project.name}=={project.version}"
        _pip("download", "--no-deps", "--no-binary", project.name, "--dest", scratch, wanted)
        with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
            archive.extractall(scratch, filter="data")
        unpacked = Path(scratch, folder.name)
        if project.needs:
            _pip("install", "--target", unpacked / ".needs", *project.needs)
        unpacked.rename(folder)
    return folder


def python(
    project: Project, folder: Path, *arguments: str | Path, start: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """With no network, and a home of its own."""
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as home:
        path = f"{(folder / project.source).parent}:{folder / '.needs'}"
        variables = {"PYTHONPATH": path, "HOME": home, "TMPDIR": home}
        ran = runs.python(arguments, start or folder, variables)
    if ran is None:
        sys.exit(f"This took too long: python {' '.join(map(str, arguments))}")
    return ran


def _pip(*arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=False).returncode:
        sys.exit("pip failed; see its message above.")
