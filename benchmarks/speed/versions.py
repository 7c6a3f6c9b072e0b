"""`report` and `explore`, beside those of another version. The two take turns.

Each environment needs pytest.
"""

import argparse
import collections
import json
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from ratios import cost_of, duration

sys.path.append(str(Path(__file__).resolve().parent.parent))
import corpus
import measure_applications
import projects

# Two of its test files leave about 400 outcomes untaken.
TOMLKIT = projects.Project(
    "tomlkit", "0.13.2", "tomlkit", ["-m", "pytest", "tests/test_api.py", "tests/test_items.py"]
)
Arms = dict[str, tuple[Path, tuple[str, ...]]]
"""By name, the folder of its programs and its further options."""

_BLOCK = re.compile(r'<script type="application/json" id="([\w-]+)">(.*?)</script>', re.DOTALL)


def calls_in(page: str) -> str:
    """For how many of the untaken outcomes a report has a call, and of the taken ones."""
    blocks = {name: json.loads(text) for name, text in _BLOCK.findall(page)}
    counts = collections.Counter[tuple[bool, bool]]()
    for number, file in enumerate(blocks["summary"]["files"]):
        for brief, full in zip(file["branches"], blocks[f"file-{number}"]["branches"], strict=True):
            for takers, outcome in zip(brief["takenBy"], full["outcomes"], strict=True):
                counts[bool(takers), bool(outcome["seeds"])] += 1
    return f"{counts[False, True]} | {counts[True, True]}"


def measure_report(environments: dict[str, Path], holder: Path, rounds: int) -> None:
    """The least processor time of the rounds counts."""
    folder = projects.fetched(TOMLKIT, holder)
    seconds, calls = collections.defaultdict(list), {}
    for name, programs in [*environments.items()] * rounds:
        with tempfile.TemporaryDirectory() as scratch:
            program, page = programs / "branchseed", Path(scratch, "report.html")
            where = "--source", folder / TOMLKIT.source, "--store", Path(scratch, "store")
            suite = programs / "python", *TOMLKIT.suite
            trace = *projects.EXEC, program, "trace", *where, "--", *suite
            traced = projects.python(TOMLKIT, folder, *trace)
            if traced.returncode:
                sys.exit(f"tomlkit's tests failed under {program}:\n{traced.stdout}{traced.stderr}")
            seconds[name].append(cost_of(program, "report", *where, "-o", page).processor)
            calls[name] = calls_in(page.read_text())
    print("| `report` | Processor time | Ratio | Calls for untaken outcomes | For taken ones |")
    print("|---|---:|---:|---:|---:|")
    for name, times in seconds.items():
        ratio = min(times) / min(seconds["Other"])
        print(f"| {name} | {duration(min(times))} | {ratio:.2f} | {calls[name]} |", flush=True)
    print()


def _explored(subjects: corpus.Corpus, module: str, arms: Arms) -> dict[str, tuple[float, int]]:
    """Each arm's seconds and covered branches, or nothing if one fails."""
    row = {}
    for name, (programs, more) in arms.items():
        with tempfile.TemporaryDirectory(prefix="branchseed-benchmark-") as scratch:
            trial = measure_applications.Trial(subjects, module, Path(scratch))
            started = time.monotonic()
            if isinstance(trial.explore("branch", 0, *more, interpreter=programs / "python"), str):
                return {}
            row[name] = time.monotonic() - started, trial.cover()[1]
    return row


def measure_explore(environments: dict[str, Path], options: argparse.Namespace) -> None:
    """On the clock, since the sandbox's processes are killed and so report no time."""
    subjects = corpus.prepare(options)
    modules = list(subjects.branches)[:: options.stride]
    arms: Arms = {name: (programs, ()) for name, programs in environments.items()}
    brief = "--budget", str(options.budget)
    arms[f"This, `{' '.join(brief)}`"] = environments["This"], brief
    rows = {module: _explored(subjects, module, arms) for module in modules}
    if failed := [module for module, row in rows.items() if not row]:
        print(f"Left out, as one version wrote nothing: {', '.join(failed)}.\n")
    modules = [module for module in modules if rows[module]]
    if not modules:
        sys.exit("No module is left to compare.")
    seconds = {name: [rows[module][name][0] for module in modules] for name in arms}
    covered = {name: sum(rows[module][name][1] for module in modules) for name in arms}
    total = sum(subjects.branches[module] for module in modules)
    print(f"| `explore`, {len(modules)} modules | Median | Ratio | Slowest | Branches covered |")
    print("|---|---:|---:|---:|---:|")
    for name, times in seconds.items():
        ratio, share = median(times) / median(seconds["Other"]), covered[name] / total
        middle, most = duration(median(times)), duration(max(times))
        print(f"| {name} | {middle} | {ratio:.2f} | {most} | {share:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, metavar="VENV", help="where the other is installed")
    measure_applications.add_options(parser)
    parser.add_argument("--rounds", type=int, default=2, metavar="N", help="of the report")
    parser.add_argument("--stride", type=int, default=5, metavar="N", help="take every Nth module")
    parser.add_argument("--budget", type=int, default=200, metavar="N", help="of the brief run")
    projects.add_folder_option(parser)
    options = parser.parse_args()
    environments = {"Other": options.other.absolute() / "bin", "This": Path(sys.executable).parent}
    if not (environments["Other"] / "branchseed").exists():
        parser.error(f"{options.other} holds no bin/branchseed")
    if options.rounds:
        measure_report(environments, options.folder, options.rounds)
    measure_explore(environments, options)


if __name__ == "__main__":
    main()
