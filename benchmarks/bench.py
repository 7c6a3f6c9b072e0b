"""Runs every benchmark, and writes the CSV files, tables and plots. This is `make bench`.

Runs go seed by seed, and results are published after each seed. The same command resumes.
"""

import argparse
import hashlib
import importlib.util
import os
import signal
import sys
from pathlib import Path

import corpus
import curves
import hardware
import measure_ablation
import measure_coverage
import measure_mutation
import measure_peers
import publish
import runs
import studies
from kills.server import KillsError
from workspace import Workspace

PARTS = ("coverage", "pynguin", "held-out", "ablation", "equal-time", "peers", "mutation", "study")
_OUR_SUBJECTS_ONLY = ("held-out", "study")
_SIDE_PARTS = ("ablation", "equal-time", "peers", "mutation")
_BUILD = corpus.HERE.parent / "build"
# With any other value of these, the rows are not those of the published benchmark.
_DEFINING = ("source", "modules", "corpus", "budgets", "seconds", "peer_seconds", "mutants")


class Bench:
    """Each part's method runs what is missing of one seed."""

    def __init__(self, options: argparse.Namespace, subjects: corpus.Corpus, work: Workspace):
        self._options, self._subjects, self._work = options, subjects, work
        self._modules = list(subjects.branches)
        self._budget = max(options.budgets)
        self._curves = curves.results(work.results / "curves.csv")

    def coverage(self, seed: int, label: str) -> None:
        self._pools("explore", self._options.budgets, seed, label)

    def pynguin(self, seed: int, label: str) -> None:
        self._pools("pynguin", [self._budget], seed, label)

    def held_out(self, seed: int, label: str) -> None:
        places = {"corpus": corpus.HERE / "held_out.toml", "packages": _BUILD / "held_out"}
        subjects = corpus.prepare(argparse.Namespace(**vars(self._options) | places))
        output = measure_coverage.results(self._work.results / "held_out.csv")
        planned = measure_coverage.plan(
            ["explore"], ["global", "branch"], subjects.branches, [seed], self._options.budgets
        )
        workers = self._options.workers
        measure_coverage.measure(output.missing(planned), subjects, output, workers, label=label)

    def ablation(self, seed: int, label: str) -> None:
        self._ablate(measure_ablation.plan(self._modules, seed, self._budget), label)

    def equal_time(self, seed: int, label: str) -> None:
        self._ablate(measure_ablation.timed_plan(self._modules, seed, self._options.seconds), label)

    def peers(self, seed: int, label: str) -> None:
        options = self._options
        output = measure_peers.results(self._work.results / "peers.csv")
        is_first = seed == options.seeds[0]
        planned = measure_peers.plan(
            self._subjects, options.tools, seed, options.peer_seconds, is_first
        )
        measure_peers.measure(
            output.missing(planned), self._subjects, output, options.workers, label
        )

    def mutation(self, seed: int, label: str) -> None:
        output = measure_mutation.results(self._work.results / "mutation.csv")
        planned = output.missing(measure_mutation.plan(self._modules, seed, self._budget))
        count, workers = self._options.mutants, self._options.workers
        measure_mutation.measure(
            planned, self._subjects, output, self._work.suites, count, workers, label
        )

    def study(self, seed: int, _: str) -> None:
        if seed == self._options.seeds[0]:
            studies.run(self._work.results, self._work.folder, self._options.workers)

    def _pools(self, generator: str, budgets: list[int], seed: int, label: str) -> None:
        output = measure_coverage.results(self._work.results / "coverage.csv")
        pools, workers = measure_coverage.POOLS, self._options.workers
        for budget in budgets:
            planned = measure_coverage.plan([generator], pools, self._modules, [seed], [budget])
            # A shorter run's curve is the beginning of the longest's.
            histories = self._curves if budget == self._budget else None
            measure_coverage.measure(
                output.missing(planned),
                self._subjects,
                output,
                workers,
                self._work.suites,
                histories,
                label,
            )

    def _ablate(self, planned: list[measure_ablation.Run], label: str) -> None:
        output = measure_ablation.results(self._work.results / "ablation.csv")
        measure_ablation.measure(
            output.missing(planned),
            self._subjects,
            output,
            self._curves,
            self._options.workers,
            label,
        )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_options(parser)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, metavar="PART", help=f"of {', '.join(PARTS)}")
    add("--seeds", nargs="+", type=int, default=[1, 2, 3, 4, 5], metavar="N")
    add("--side-seeds", type=int, default=1, metavar="N", help=f"for {', '.join(_SIDE_PARTS)}")
    add("--budgets", nargs="+", type=int, default=[200, 2_000], metavar="EXECUTIONS")
    add("--seconds", type=float, default=5.0, help="for each pool at equal wall time")
    add("--peer-seconds", type=float, default=1.0, metavar="SECONDS", help="for each function")
    add("--mutants", type=int, default=40, metavar="N", help="for each module and seed")
    add("--results", type=Path, metavar="DIR", help="where the CSV files and the page go")
    add("--work", type=Path, metavar="DIR", help="where the runs are kept (default: in build/)")
    start = parser.add_mutually_exclusive_group().add_argument
    start("--again", action="store_true", help="repeat the runs that have been made")
    start("--resume", action="store_true", help="keep published runs, and those of an older build")
    options = parser.parse_args()
    if not min(*options.budgets, options.seconds, options.peer_seconds, options.mutants) >= 0.01:
        parser.error("--budgets, --seconds, --peer-seconds and --mutants must be positive")
    changed = [name for name in _DEFINING if getattr(options, name) != parser.get_default(name)]
    if changed and not options.results:
        option = changed[0].replace("_", "-")
        parser.error(f"with --{option} these are not the published results; add --results DIR")
    if options.results and options.results.exists() and not options.results.is_dir():
        parser.error(f"--results {options.results} is not a folder")
    usual = [part for part in PARTS if not changed or part not in _OUR_SUBJECTS_ONLY]
    options.parts = [part for part in PARTS if part in (options.parts or usual)]
    if changed and "held-out" in options.parts and (options.source or options.modules):
        parser.error("the held-out part has its own modules; leave out --source and --modules")
    options.results = (options.results or publish.RESULTS).resolve()
    name = hashlib.sha256(bytes(options.results)).hexdigest()[:8]
    default = "bench" if options.results == publish.RESULTS else f"bench-{name}"
    options.work = (options.work or _BUILD / default).resolve()
    return options


def leave_out_what_cannot_run(options: argparse.Namespace) -> list[str]:
    """A sentence for each."""
    notes = []
    peers = measure_peers.TOOLS[1:] if "peers" in options.parts else ()
    absent = [name for name in peers if not importlib.util.find_spec(name)]
    options.tools = [tool for tool in measure_peers.TOOLS if tool not in absent]
    if "pynguin" in options.parts:
        if not importlib.util.find_spec("pynguin"):
            absent.append("pynguin")
            options.parts.remove("pynguin")
        elif measure_coverage.CONSENT not in os.environ:
            notes.append(
                "Pynguin is left out: it runs the modules with random inputs and no sandbox. "
                f"Set {measure_coverage.CONSENT}=1 to agree."
            )
            options.parts.remove("pynguin")
    return notes + [f"{name} is left out: it is not installed." for name in absent]


def main() -> None:
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    notes = leave_out_what_cannot_run(options)
    for note in notes:
        print(note, file=sys.stderr)
    subjects = corpus.prepare(options)
    own = [subjects.file(module) for module in subjects.branches] if options.source else []
    work = Workspace(options.work, options.results, own, (options.peer_seconds, options.mutants))
    work.open(again=options.again, resume=options.resume)
    bench = Bench(options, subjects, work)
    try:
        for number, seed in enumerate(options.seeds, 1):
            before = work.contents()
            for part in options.parts:
                if part in _SIDE_PARTS and number > options.side_seeds:
                    continue
                label = f"[seed {number}/{len(options.seeds)}, {part}]"
                getattr(bench, part.replace("-", "_"))(seed, label)
            if work.contents() != before:
                hardware.write(work.results / "hardware.csv", options.workers)
            work.publish()
            publish.write(options.results)
    except KillsError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(runs.INTERRUPTED)
    is_ours = options.results == publish.RESULTS
    page = publish.ROOT / "docs" if is_ours else options.results
    print(f"The rows are in {options.results}, and the tables in {page / 'results.md'}.", *notes)


if __name__ == "__main__":
    main()
