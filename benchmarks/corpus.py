"""The corpus of corpus.toml: its modules, and its packages in a folder of their own."""

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import coverage
import tomllib

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Corpus:
    folder: Path
    """Every module can be imported from here."""
    branches: dict[str, int]
    """By module, as coverage.py counts them."""

    def file(self, module: str) -> Path:
        stem = self.folder.joinpath(*module.split("."))
        return (stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")).resolve()


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--modules", nargs="+", metavar="NAME", help="only these (default: all)")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), metavar="N")
    parser.add_argument("--corpus", type=Path, default=HERE / "corpus.toml", metavar="FILE")
    parser.add_argument(
        "--packages",
        type=Path,
        default=HERE.parent / "build" / "corpus",
        metavar="DIR",
        help="where the corpus is installed (default: build/corpus)",
    )
    parser.add_argument(
        "--source",
        type=Path,
        metavar="DIR",
        help="measure your own --modules, which can be imported from here, and not the corpus",
    )


def prepare(options: argparse.Namespace, *, install: bool = True) -> Corpus:
    if options.workers < 1:
        sys.exit("--workers must be at least 1.")
    if options.source:
        return _own(options.source.resolve(), options.modules)
    try:
        listed = tomllib.loads(options.corpus.read_text())
    except (OSError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"Cannot read {options.corpus}: {error}.")
    branches = {module["name"]: module["branches"] for module in listed["modules"]}
    if unknown := [name for name in options.modules or () if name not in branches]:
        sys.exit(f"{unknown[0]} is not in {options.corpus}; for a module of yours, add --source.")
    folder = options.packages.resolve()
    if install and listed["packages"]:
        alone = [] if listed.get("with_dependencies", True) else ["--no-deps"]
        _install([*alone, *listed["packages"]], folder)
    return Corpus(folder, {name: branches[name] for name in options.modules or branches})


def _own(folder: Path, modules: list[str] | None) -> Corpus:
    if not modules:
        sys.exit("--source needs --modules, with the dotted names of those to measure.")
    subjects = Corpus(folder, {})
    counter = coverage.Coverage(data_file=None, config_file=False, branch=True)
    for module in modules:
        if not all(map(str.isidentifier, module.split("."))) or not subjects.file(module).is_file():
            sys.exit(f"There is no module {module} in {folder}; for shop/cart.py, write shop.cart.")
        file = str(subjects.file(module))
        counter.get_data().add_arcs({file: []})
        try:
            counts = counter.branch_stats(file).values()
        except (coverage.CoverageException, SyntaxError) as error:
            sys.exit(f"Cannot read {module}: {error}.")
        subjects.branches[module] = sum(exits for exits, _ in counts)
        if not subjects.branches[module]:
            sys.exit(f"{module} has no branches to cover; leave it out.")
    return subjects


def _install(packages: list[str], folder: Path) -> None:
    stamp = folder / "corpus-packages.txt"
    wanted = "\n".join((sys.implementation.cache_tag, *packages))
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not stamp.exists() and folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} holds something else; give --packages an empty folder.")
    print(f"Installing the packages into {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    stamp.write_text("")  # The folder is ours from here on, even if pip is interrupted.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(folder), *packages]
    if subprocess.run(pip, check=False).returncode:
        sys.exit("pip could not install the corpus; see its message above.")
    stamp.write_text(wanted)
