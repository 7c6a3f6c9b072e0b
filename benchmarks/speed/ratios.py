"""What the speed benchmarks share: timing a command, and printing a table of ratios."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("branchseed"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    """On the clock."""
    processor: float
    """Seconds, with those of the processes that it waited for."""
    megabytes: float
    """At the peak."""


def cost_of(*command: str | Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed; see its message above.")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"


def print_table(rows: Sequence[tuple[str, float, str, float]]) -> None:
    """Each row is the work, its seconds, what it stands beside, and its seconds."""
    print("| Work | Time | Beside | Time | Ratio |\n|---|---:|---|---:|---:|")
    for work, ours, beside, theirs in rows:
        times = f"{duration(ours)} | {beside} | {duration(theirs)}"
        print(f"| {work} | {times} | {ours / theirs:.2g} |")
    print(flush=True)
