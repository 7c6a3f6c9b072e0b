"""What `trace` costs on comparison-heavy code, beside the plain run and coverage.py's.

Each time is the processor's, for the whole command: start-up included, and indexing and rewriting
too while the store is new.
"""

import argparse
import importlib.util
import math
import sys
import sysconfig
import tempfile
from pathlib import Path
from statistics import geometric_mean

from ratios import PROGRAM, cost_of, duration
from workloads import WORKLOADS

SCRIPT = Path(__file__).with_name("workloads.py")
LIBRARY = Path(sysconfig.get_path("stdlib"))


def measure(name: str, scale: float, with_coverage: bool) -> list[float]:
    """Plain, traced into a new store, traced into that again, and under coverage.py."""
    _, part, rounds = WORKLOADS[name]
    source = LIBRARY / part
    work = (SCRIPT, name, str(math.ceil(rounds * scale)))
    with tempfile.TemporaryDirectory() as folder:
        trace = (PROGRAM, "trace", "--source", source, "--store", folder, "--context", name, "--")
        commands = [(sys.executable, *work), *[(*trace, sys.executable, *work)] * 2]
        if with_coverage:
            files = source / "*" if source.is_dir() else source
            settings = Path(folder, "coveragerc")  # coverage.py itself imports some of these.
            settings.write_text("[run]\ndisable_warnings = already-imported\n")
            options = ["--branch", f"--include={files}", f"--rcfile={settings}"]
            options.append(f"--data-file={folder}/coverage")
            commands.append((sys.executable, "-m", "coverage", "run", *options, *work))
        seconds = [cost_of(*command).processor for command in commands]
        if not any(Path(folder, "logs").glob("*.log")):
            sys.exit(f"Nothing was recorded for {name}, so its time says nothing.")
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--scale", type=float, default=1, help="of each workload's length")
    parser.add_argument("--repeats", type=int, default=1, help="of which the least time counts")
    parser.add_argument("--no-coverage", action="store_true", help="leave coverage.py out")
    options = parser.parse_args()
    if unknown := set(options.names) - set(WORKLOADS):
        parser.error(f"there is no workload {min(unknown)}")
    with_coverage = not options.no_coverage and importlib.util.find_spec("coverage") is not None
    names = options.names or [
        name for name, row in WORKLOADS.items() if (LIBRARY / row[1]).exists()
    ]

    tools = ["`trace`, new store", "`trace` again", "`coverage run --branch`"][: 2 + with_coverage]
    print(f"| Traced | Plain | {' | '.join(tools)} |\n|---|---:|{'---:|' * len(tools)}")
    rows = []
    for name in names:
        runs = [measure(name, options.scale, with_coverage) for _ in range(options.repeats)]
        plain, *others = map(min, zip(*runs, strict=True))
        rows.append([seconds / plain for seconds in others])
        ratios = " | ".join(f"{ratio:.2f}" for ratio in rows[-1])
        print(f"| `{WORKLOADS[name][1]}` | {duration(plain)} | {ratios} |", flush=True)
    means = " | ".join(f"{geometric_mean(column):.2f}" for column in zip(*rows, strict=True))
    print(f"| Geometric mean | | {means} |\n")


if __name__ == "__main__":
    main()
