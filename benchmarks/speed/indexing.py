"""Indexing the standard library and large packages, one `seeds` command, and tenfold growth."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from statistics import median

from ratios import PROGRAM, cost_of, duration, print_table

LEFT_OUT = {"site-packages", "test", "tests", "idle_test"}
PACKAGES = {"django": "django==5.1.4", "ansible": "ansible-core==2.18.1", "sympy": "sympy==1.13.3"}
PARSE = (
    "import ast, pathlib, sys\n"
    "for file in pathlib.Path(sys.argv[1]).rglob('*.py'): ast.parse(file.read_bytes())"
)


def copy_library(library: Path, to: Path, mark: str = "") -> None:
    """A mark makes each file's content its own, so that no copy is served from another's work."""
    for file in library.rglob("*.py"):
        path = file.relative_to(library)
        if LEFT_OUT.isdisjoint(path.parts):
            (to / path).parent.mkdir(parents=True, exist_ok=True)
            (to / path).write_bytes(file.read_bytes() + mark.encode())


def index(source: Path, store: Path) -> list[str | Path]:
    return [PROGRAM, "index", "--source", source, "--store", store]


def measure_index(source: Path, store: Path, rounds: int, commands: int) -> None:
    """The two sides of a ratio take turns, so that a busy spell slows both."""
    parse, cold, warm = [], [], []
    for _ in range(rounds):
        shutil.rmtree(store, ignore_errors=True)
        parse.append(cost_of(sys.executable, "-W", "ignore", "-c", PARSE, source).seconds)
        cold.append(cost_of(*index(source, store)).seconds)
        warm.append(cost_of(*index(source, store)).seconds)

    where = ["--source", source, "--store", store]
    listed = subprocess.check_output([PROGRAM, "branches", "--json", *where])
    start, seeds = [], []
    for branch in random.Random(0).choices(json.loads(listed)["branches"], k=commands):
        start.append(cost_of(sys.executable, "-c", "pass").seconds)
        target = f"{source / branch['file']}:{branch['line']}"
        seeds.append(cost_of(PROGRAM, "seeds", target, *where).seconds)
    print_table(
        [
            ("Index, cold", median(cold), "`ast.parse`", median(parse)),
            ("Index, nothing changed", median(warm), "`ast.parse`", median(parse)),
            ("One `seeds` command", median(seeds), "`python -c pass`", median(start)),
        ]
    )


def measure_packages(names: list[str], folder: Path, store: Path, rounds: int) -> None:
    """The least processor time of the rounds counts."""
    print("| Package | Lines | Index, cold | `ast.parse` | Ratio | Peak memory |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in names:
        source = folder / name
        if not source.is_dir():
            pip = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"
            cost_of(*pip, "--target", folder, PACKAGES[name])
        parse, cold = [], []
        for _ in range(rounds):
            shutil.rmtree(store, ignore_errors=True)
            parse.append(cost_of(sys.executable, "-W", "ignore", "-c", PARSE, source))
            cold.append(cost_of(*index(source, store)))
        ours, theirs = (min(cost.processor for cost in costs) for costs in (cold, parse))
        lines = sum(file.read_bytes().count(b"\n") for file in source.rglob("*.py"))
        times = f"{duration(ours)} | {duration(theirs)} | {ours / theirs:.1f}"
        peak = max(cost.megabytes for cost in cold)
        print(f"| {name} | {lines:,} | {times} | {peak:.0f} MiB |", flush=True)
    print()


def measure_growth(library: Path, scratch: Path, sizes: list[int]) -> None:
    print(
        "| Copies | Cold | Per copy | Nothing changed | Peak memory |\n|---:|---:|---:|---:|---:|"
    )
    source = scratch / "copies"
    for size in range(1, max(sizes) + 1):
        copy_library(library, source / f"copy{size}", f"\n# Copy {size}\n")
        if size in sizes:
            cold = cost_of(*index(source, scratch / f"store{size}"))
            warm = cost_of(*index(source, scratch / f"store{size}"))
            times = map(duration, (cold.seconds, cold.seconds / size, warm.seconds))
            print(f"| {size} | {' | '.join(times)} | {cold.megabytes:.0f} MiB |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=sysconfig.get_path("stdlib"))
    parser.add_argument("--rounds", type=int, default=5, metavar="N")
    parser.add_argument("--commands", type=int, default=100, metavar="N", help="at random branches")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1, 3, 10], metavar="COPIES")
    parser.add_argument("--packages", nargs="*", choices=PACKAGES, default=list(PACKAGES))
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "build" / "indexed",
        metavar="DIR",
        help="where the packages are installed (default: build/indexed)",
    )
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        copy_library(options.library, scratch / "library")
        measure_index(scratch / "library", scratch / "store", options.rounds, options.commands)
        if options.packages:
            measure_packages(options.packages, options.folder, scratch / "store", options.rounds)
        if options.sizes:
            measure_growth(options.library, scratch, options.sizes)


if __name__ == "__main__":
    main()
