"""Asks for seeds for every goal of the corpus, calls each in the sandbox, and sees what it takes.

Nothing is recorded first, so these are the seeds of the static pools alone. Goals of code that runs
only on import are left out, since no input reaches them. A call ends well if it returns, or
raises on purpose.
"""

import argparse
import collections
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import corpus

from branchseed import Branch, Engine, Seed
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Result, Setup
from branchseed.generation.scripts import Script

_TOP = 3
_SHOWN_LENGTH = 300
_SHARES = {
    "checked seeds that take their goal": ("confirmed", "checked"),
    "served seeds that are checked": ("checked", "served"),
    "goals taken by the top three": ("taken", "goals"),
    "first seeds that take their goal and end well": ("ends", "first"),
    "goals whose first seed takes them and ends well": ("ends", "goals"),
}


@dataclass
class Quality:
    module: str
    counts: collections.Counter[str] = field(default_factory=collections.Counter)
    findings: list[str] = field(default_factory=list)


def measure(module: str, folder: Path) -> Quality:
    quality = Quality(module)
    with Sandbox(Setup(module, (str(folder), *sys.path[1:]))) as sandbox:
        engine = Engine(sandbox.loaded.file, store=None)
        for branch in engine.branches():
            for outcome in branch.outcomes if branch.function != "<module>" else ():
                _measure_goal(engine, sandbox, branch, outcome, quality)
    return quality


def _measure_goal(
    engine: Engine, sandbox: Sandbox, branch: Branch, outcome: bool, quality: Quality
) -> None:
    started = time.process_time()
    seeds = engine.seeds(branch, outcome, k=_TOP)
    quality.counts["microseconds"] += round((time.process_time() - started) * 1e6)
    goal = f"{quality.module}:{branch.line}:{branch.column} {branch.function}"
    goal += f" [{branch.text[:100]}] {str(outcome).lower()}"
    taken = False
    best = f"no seed: {seeds.reason}"
    for rank, seed in enumerate(seeds):
        result = sandbox.run(Script((*seed.setup, seed.call), tuple(seed.imports)))
        takes = result.distances.get((branch.id, outcome)) == 0
        taken |= takes
        quality.counts.update(served=1, checked=seed.checked, confirmed=seed.checked and takes)
        account = _account(seed, branch, result)
        if seed.checked and not takes:
            quality.findings.append(f"WRONG  {goal}\n       {account}")
        if rank == 0:
            best = account
            ends = takes and not result.unfit and (not result.raised or result.raised.deliberate)
            quality.counts.update(first=1, ends=ends)
            if takes and not ends:
                quality.findings.append(f"CRASH  {goal}\n       {account}")
    quality.counts.update(goals=1, taken=taken)
    if not taken:
        quality.findings.append(f"MISSED {goal}\n       {best}")


def _account(seed: Seed, branch: Branch, result: Result) -> str:
    reached = (branch.id, True) in result.distances
    ending = result.unfit or ("took the other outcome" if reached else "did not reach it")
    if result.raised and (not reached or not result.raised.deliberate):
        ending = f"raised {result.raised.name}: {result.raised.message[:120]!r}"
    return "; ".join((*seed.setup, seed.call))[:_SHOWN_LENGTH] + f"  -> {ending}"


def table(qualities: list[Quality]) -> str:
    def share(counts: collections.Counter[str], part: str, whole: str) -> str:
        return f"{counts[part] / counts[whole]:.1%} of {counts[whole]}" if counts[whole] else "-"

    total = sum((quality.counts for quality in qualities), collections.Counter[str]())
    rows = [*((quality.module, quality.counts) for quality in qualities), ("**all**", total)]
    lines = [["module", *_SHARES, "ms per request"], ["---", *["---:"] * (len(_SHARES) + 1)]]
    for name, counts in rows:
        milliseconds = counts["microseconds"] / 1e3 / max(counts["goals"], 1)
        shares = (share(counts, *parts) for parts in _SHARES.values())
        lines.append([name, *shares, f"{milliseconds:.1f}"])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_options(parser)
    parser.add_argument(
        "--list",
        action="store_true",
        help="also list each wrongly checked seed, each first seed that crashes after its goal, "
        "and each missed goal with its best seed",
    )
    options = parser.parse_args()
    subjects = corpus.prepare(options)
    qualities = []
    with ProcessPoolExecutor(options.workers) as workers:
        pending = [workers.submit(measure, name, subjects.folder) for name in subjects.branches]
        for number, future in enumerate(pending, 1):
            try:
                qualities.append(future.result())
            except ExploreError as error:
                workers.shutdown(cancel_futures=True)
                sys.exit(str(error))
            print(f"{number}/{len(pending)} {qualities[-1].module}", file=sys.stderr)
            if options.list:
                print(*qualities[-1].findings, sep="\n", flush=True)
    print(table(qualities))


if __name__ == "__main__":
    main()
