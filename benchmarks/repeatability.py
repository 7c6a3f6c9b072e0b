"""Runs the files that measure_coverage.py has kept, under conditions unlike those of their making.

Each of the five runs has another date, time zone, hash seed and order of tests. They start in turn
in the tests' folder and in another, and use in turn the subjects' folder and a copy of it.
"""

import argparse
import datetime
import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import corpus
import runs

MOMENTS = (
    ("2027-01-03T00:30", "UTC"),  # A Sunday.
    ("2027-07-14T09:15", "America/Los_Angeles"),
    ("2028-02-29T12:00", "Asia/Kolkata"),
    ("2029-12-31T23:59", "Pacific/Auckland"),
    ("2038-03-06T18:45", "Europe/Berlin"),
)
_MOMENT = "REPEATABILITY_MOMENT"


def pytest_configure(config: Any) -> None:
    """This file is also the plugin of each run."""
    import time_machine

    journey = time_machine.travel(datetime.datetime.fromisoformat(f"{os.environ[_MOMENT]}+00:00"))
    journey.start()
    config.add_cleanup(journey.stop)


def pytest_collection_modifyitems(items: list[Any]) -> None:
    random.Random(os.environ[_MOMENT]).shuffle(items)


def run(files: list[Path], subjects: Path, start: Path, number: int) -> tuple[int, list[str]]:
    """How many tests passed, and what else happened."""
    moment, zone = MOMENTS[number]
    variables = {"PYTHONPATH": f"{subjects}{os.pathsep}{corpus.HERE}", _MOMENT: moment}
    variables |= {"TZ": zone, "PYTHONHASHSEED": str(1_000 + number)}
    options = ["-q", "-rfEs", "--tb=no", "--assert=plain", "-pno:cacheprovider", "-prepeatability"]
    ran = runs.python(["-m", "pytest", *options, *files], start, variables)
    if ran is None:
        return 0, ["timeout"]
    passed = re.search(r"(\d+) passed", ran.stdout)
    others = re.findall(r"(?m)^(?:FAILED|ERROR|SKIPPED) .*", ran.stdout)
    return int(passed[1]) if passed else 0, others or [ran.stderr[-500:]] * bool(ran.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_options(parser)
    parser.add_argument("kept", type=Path, metavar="DIR", help="measure_coverage.py's --keep")
    options = parser.parse_args()
    subjects = corpus.prepare(options)
    files = {
        module: sorted(options.kept.resolve().glob(f"test_{module.replace('.', '_')}_explore_*.py"))
        for module in subjects.branches
    }
    planned = [(module, str(n)) for module in files if files[module] for n in range(len(MOMENTS))]
    if not planned:
        sys.exit(f"{options.kept} holds no tests of these modules.")
    passed, problems = [], []
    with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
        moved = shutil.copytree(subjects.folder, Path(scratch, "moved"))

        def one(job: tuple[str, str]) -> Callable[[], str]:
            number = int(job[1])
            folder = moved if number % 2 else subjects.folder
            start = Path(scratch) if number // 2 % 2 else options.kept
            count, others = run(files[job[0]], folder, start, number)

            def save() -> str:
                passed.append(count)
                problems.extend(f"{MOMENTS[number][0]} {each}" for each in others)
                return f"{job[0]}: {count} passed, {len(others)} did not"

            return save

        runs.perform(planned, one, options.workers)
    print(*problems, sep="\n")
    total = sum(map(len, files.values()))
    print(f"{total} files, {len(MOMENTS)} runs: {sum(passed)} passed, {len(problems)} did not.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
