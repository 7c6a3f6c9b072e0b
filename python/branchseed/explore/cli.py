"""The command's arguments, its output file, and what it prints."""

import argparse
import contextlib
import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence

from branchseed import UsageError, _native
from branchseed.explore import console
from branchseed.explore.console import counted, printable
from branchseed.explore.errors import ExploreError
from branchseed.explore.project import project_of
from branchseed.explore.session import Options, Progress, Report, explore, import_path
from branchseed.explore.variant import Variant
from branchseed.generation.modules import file_of

_MISSED_SHOWN = 30
_CONDITION_LENGTH = 60
_BRANCH_FIELDS = ("id", "file", "function", "line", "column", "text")


def main(arguments: Sequence[str], variant: Variant | None = None) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that we clean up.
    try:
        parsed = vars(_parser().parse_args(arguments))
        as_json, force, output = parsed.pop("json"), parsed.pop("force"), parsed.pop("output")
        options = Options(**parsed, project=project_of(os.path.dirname(output)))
        _check(options)
        module = file_of(options.module, import_path(options.source, options.project.folders))
        destination = _native.Destination(output, _native.OutputKind.EXPLORE, force, [module])
        report = explore(options, _Meter(options.budget).show, variant)
        try:
            if report.tests:
                destination.write(report.text)
        except OSError as error:
            raise ExploreError(f"{error.strerror}.") from None
    except (ExploreError, UsageError) as error:
        console.complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("\nbranchseed: Interrupted; nothing was written.", file=sys.stderr)
        return 128 + signal.SIGINT
    for warning in _warnings(report):
        console.complain(warning)
    result = _json(options, output, report) if as_json else _summary(output, report)
    with contextlib.suppress(BrokenPipeError):
        print(result, file=sys.stderr if _is_stdout(output) else sys.stdout, flush=True)
    return 0 if report.tests else 1


def _parser() -> argparse.ArgumentParser:
    parser = console.Parser(
        prog="branchseed explore", description="Generate a pytest file for a module."
    )
    add = parser.add_argument
    add("module", metavar="MODULE", help="a dotted name, importable from the current folder")
    add("-o", "--output", metavar="FILE", required=True, help="the pytest file to write")
    add("--force", action="store_true", help="replace a hand-written or an edited FILE")
    add(
        "--pool",
        choices=("none", "global", "branch"),
        default="branch",
        help="where seeds come from (default: branch)",
    )
    add(
        "--budget",
        metavar="EXECUTIONS",
        type=console.count,
        default=2_000,
        help="how many test cases the search may run (default: 2000)",
    )
    console.add_search_options(parser, "the search")
    add("--source", metavar="PATH", default="", help="what to index (default: the module's file)")
    add(
        "--store", metavar="DIR", default="", help="also use the values that `trace` recorded there"
    )
    add("--json", action="store_true", help="print the result as JSON")
    return parser


def _check(options: Options) -> None:
    """Before the search, so that no work is lost to a mistake."""
    module = options.module
    if module.endswith(".py") or not all(part.isidentifier() for part in module.split(".")):
        raise UsageError(f"{module} is not a dotted name; for shop/cart.py, write shop.cart.")
    if options.source and not os.path.exists(options.source):
        raise UsageError(f"{options.source} does not exist; give --source a folder or a file.")
    if options.store and not os.path.isdir(options.store):
        raise UsageError(f"There is no store at {options.store}; `branchseed trace` makes one.")


def _is_stdout(path: str) -> bool:
    with contextlib.suppress(OSError):
        return path == "-" or os.path.samestat(os.stat(path), os.fstat(1))
    return False


class _Meter:
    """One line that is rewritten on a terminal, and elsewhere a line for each tenth."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._terminal = sys.stderr.isatty()
        self._every = max(1, min(10, budget // 100) if self._terminal else budget // 10)

    def show(self, progress: Progress) -> None:
        if progress.searching and progress.executions % self._every:
            return
        line = f"{progress.executions}/{self._budget} executions, "
        line += f"{progress.covered}/{progress.goals} goals"
        if not progress.searching:
            line += "; minimising and verifying the tests"
        start = "\r" if self._terminal else ""
        end = "" if self._terminal and progress.searching else "\n"
        print(start + line, end=end, file=sys.stderr, flush=True)


def _warnings(report: Report) -> Iterator[str]:
    if report.confinement in console.PROTECTION:
        yield console.PROTECTION[report.confinement]
    for error in report.errors:
        yield f"The search went on after a fault of its own; please report it: {error}"


def _summary(output: str, report: Report) -> str:
    lines = ["Missed:"] if report.missed else []
    for missed in report.missed[:_MISSED_SHOWN]:
        branch, text = missed.branch, console.shortened(missed.branch.text, _CONDITION_LENGTH)
        place = f"{branch.file}:{branch.line}:{branch.column}"
        lines.append(f"  {place}  {str(missed.outcome).lower():5}  {text}  ({missed.cause})")
    if len(report.missed) > _MISSED_SHOWN:
        lines.append(f"  and {len(report.missed) - _MISSED_SHOWN} more; --json lists them all")
    for reason, count in sorted(report.lost.items()):
        lines.append(f"Left out {counted(count, 'test case')} that {reason}.")
    if not report.tests:
        executions = counted(report.executions, "execution")
        lines.append(f"Wrote nothing: {executions} gave no test that could be kept.")
        return "\n".join(map(printable, lines))
    if report.made_up:
        lines.append(f"The tests import the module with stand-ins for {', '.join(report.made_up)}.")
    lines += (f"The tests that read the clock need `pip install {each}`." for each in report.needs)
    covered = report.goals - len(report.missed)
    share = f" ({covered / report.goals:.1%})" if report.goals else ""
    lines.append(
        f"Wrote {counted(report.tests, 'test')} to {output}: {covered} of {report.goals} "
        f"goals{share} in {counted(report.executions, 'execution')}."
    )
    return "\n".join(map(printable, lines))


def _json(options: Options, output: str, report: Report) -> str:
    missed = [
        {name: getattr(each.branch, name) for name in _BRANCH_FIELDS}
        | {"outcome": each.outcome, "cause": each.cause}
        for each in report.missed
    ]
    document = {
        "module": options.module,
        "output": output,
        "pool": options.pool,
        "seed": options.seed,
        "budget": options.budget,
        "executions": report.executions,
        "tests": report.tests,
        "goals": report.goals,
        "covered": report.goals - len(missed),
        "missed": missed,
        "left_out": report.lost,
        "history": report.history,
        "needs": report.needs,
        "made_up": report.made_up,
        "confinement": report.confinement.value,
    }
    return json.dumps(document, indent=2)
