"""Runs `explore` or Pynguin over the corpus, and scores the written tests with coverage.py.

Each finished run is a row of the output at once. Runs that the output already has are skipped.
"""

import argparse
import itertools
import json
import os
import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import corpus
import curves
import runs
import suites
import tables
from tables import Row

COLUMNS = ("generator", "pool", "module", "seed", "budget", "covered", "total", "seconds", "status")
GENERATORS = ("explore", "pynguin")
POOLS = ("none", "global", "branch")
CONSENT = "PYNGUIN_DANGER_AWARE"


class Run(NamedTuple):
    generator: str
    pool: str
    module: str
    seed: str
    budget: str

    def kept(self, folder: Path) -> Path:
        parts = (self.module.replace(".", "_"), self.generator, self.pool, self.budget, self.seed)
        return folder / f"test_{'_'.join(parts)}.py"

    def generate(self, subjects: corpus.Corpus) -> suites.Suite:
        if self.generator == "pynguin":
            return suites.by_pynguin(self.module, subjects, self.pool, self.budget, self.seed)
        options = ["--pool", self.pool, "--budget", self.budget, "--seed", self.seed]
        return suites.by_explore(self.module, subjects, options)


def results(path: Path) -> runs.Results:
    return runs.Results(path, COLUMNS, keys=len(Run._fields))


def plan(
    generators: Iterable[str],
    pools: Iterable[str],
    modules: Iterable[str],
    seeds: Iterable[int],
    budgets: Iterable[int],
) -> list[Run]:
    """Seeds vary slowest, so that an interrupted measurement has every module."""
    return [
        Run(generator, pool, module, str(seed), str(budget))
        for seed, budget, module, pool, generator in itertools.product(
            seeds, budgets, modules, pools, generators
        )
    ]


def measure(
    planned: Sequence[Run],
    subjects: corpus.Corpus,
    output: runs.Results,
    workers: int,
    keep: Path | None = None,
    histories: runs.Results | None = None,
    label: str = "",
) -> None:
    """A run that crashes stays in the results, with nothing covered."""

    def one(run: Run) -> Callable[[], str]:
        suite = run.generate(subjects)

        def save() -> str:
            if keep and suite.text:
                keep.mkdir(parents=True, exist_ok=True)
                run.kept(keep).write_bytes(suite.text)
                if suite.report:
                    run.kept(keep).with_suffix(".json").write_text(
                        json.dumps(suite.report, indent=2)
                    )
            if histories and run.generator == "explore":
                histories.put(curves.rows(run[1:], suite))
            output.put([row := tables.row(COLUMNS, *run, *suite.cells)])
            return " ".join(list(row.values())[1:])

        return save

    runs.perform(planned, one, workers, label)


def summary(rows: list[Row]) -> str:
    """Mean branch coverage in percent, as a Markdown table. Each module counts the same."""
    shares: dict[tuple[str, int, str], dict[str, list[float]]] = {}
    for row in rows:
        column = shares.setdefault((row["generator"], int(row["budget"]), row["pool"]), {})
        share = 100 * int(row["covered"]) / max(int(row["total"]), 1)
        column.setdefault(row["module"], []).append(share)
    columns = sorted(shares, key=lambda c: (c[:2], POOLS.index(c[2]) if c[2] in POOLS else 0))
    means = [{m: statistics.mean(values) for m, values in shares[c].items()} for c in columns]
    modules = sorted({row["module"] for row in rows})
    titles = [f"{name} {pool} {budget}".removeprefix("explore ") for name, budget, pool in columns]
    table = [["module", *titles], ["---", *["---:"] * len(columns)]]
    table += [[m, *(f"{mean[m]:.1f}" if m in mean else "" for mean in means)] for m in modules]
    table.append(["**mean**", *(f"{statistics.mean(mean.values()):.1f}" for mean in means)])
    width = max(len(line[0]) for line in table)
    lines = [
        f"| {name:{width}} | "
        + " | ".join(cell.rjust(len(title)) for cell, title in zip(cells, titles, strict=True))
        + " |"
        for name, *cells in table
    ]
    failed = sum(row["status"] not in ("ok", "partial") for row in rows)
    return "\n".join((*lines, "", f"{len(rows)} runs, of which {failed} failed and count as 0."))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_options(parser)
    parser.add_argument("--generators", nargs="+", choices=GENERATORS, default=("explore",))
    parser.add_argument("--pools", nargs="+", choices=POOLS, default=POOLS)
    parser.add_argument("--budgets", nargs="+", type=int, default=(200, 2_000), metavar="N")
    parser.add_argument("--seeds", nargs="+", type=int, default=(1, 2, 3), metavar="N")
    parser.add_argument("--output", type=Path, default=corpus.HERE / "results" / "coverage.csv")
    parser.add_argument("--curves", type=Path, metavar="FILE", help="add coverage over executions")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the tests and their reports")
    parser.add_argument("--again", action="store_true", help="repeat runs that the output has")
    parser.add_argument("--summary", action="store_true", help="run nothing; print the table")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if "pynguin" in options.generators and not options.summary and CONSENT not in os.environ:
        sys.exit(f"Pynguin runs the corpus with random inputs; set {CONSENT} to agree.")
    subjects = corpus.prepare(options, install=not options.summary)
    output = results(options.output)
    histories = curves.results(options.curves) if options.curves else None
    planned = plan(
        options.generators, options.pools, subjects.branches, options.seeds, options.budgets
    )
    planned = [] if options.summary else planned if options.again else output.missing(planned)
    try:
        measure(planned, subjects, output, options.workers, options.keep, histories)
    except KeyboardInterrupt:
        sys.exit(runs.INTERRUPTED)
    shown = [row for row in output.rows if row["module"] in subjects.branches]
    print(summary(shown) if shown else f"{options.output} has no results yet.")


if __name__ == "__main__":
    main()
