"""The command's arguments, and the files that it writes."""

import argparse
import contextlib
import json
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace

from branchseed import UsageError, _native
from branchseed.engine import Engine
from branchseed.explore import console, limits
from branchseed.explore.errors import ExploreError
from branchseed.explore.gaps import modules
from branchseed.explore.jobs import Jobs, cores
from branchseed.explore.project import project_of
from branchseed.explore.report import document, summary, warnings_of
from branchseed.explore.scope import Scope
from branchseed.explore.session import Options, Progress, Report, explore, import_path
from branchseed.explore.variant import Variant
from branchseed.explore.writer.formatter import formatted
from branchseed.generation.modules import file_of


def main(arguments: Sequence[str], variant: Variant | None = None) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that we clean up.
    try:
        parsed = vars(_parser().parse_intermixed_args(arguments))
        as_json, force, output = parsed.pop("json"), parsed.pop("force"), parsed.pop("output")
        targets = parsed.pop("targets")
        budget = parsed.pop("budget")
        shared = Options("", budget=budget or limits.BUDGET, gives_up=budget is None, **parsed)
        _check(shared)
        tasks = _tasks(targets, shared, output)
        if len(tasks) > 1 or output.endswith(os.sep):
            return _explore_all(tasks, output, force, as_json, variant)
        (options,) = tasks
        destination = _destination(options, output, force)
        report = explore(options, _Meter(options.budget).show, variant)
        _write(destination, output, report)
    except (ExploreError, UsageError) as error:
        console.complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("\nbranchseed: Interrupted; nothing was written.", file=sys.stderr)
        return 128 + signal.SIGINT
    for warning in warnings_of(report):
        console.complain(warning)
    if as_json:
        result = json.dumps(document(options, output, report), indent=2)
    else:
        result = summary(output, report)
    with contextlib.suppress(BrokenPipeError):
        print(result, file=sys.stderr if _is_stdout(output) else sys.stdout, flush=True)
    return 0 if report.tests else 1


def _tasks(targets: Sequence[str], shared: Options, output: str) -> list[Options]:
    """One dotted name for one file may be any importable module, also outside the source."""
    is_folder = output.endswith(os.sep) or os.path.isdir(output)
    project = project_of(output if is_folder else os.path.dirname(output))
    name = targets[0] if len(targets) == 1 else ""
    is_dotted = all(part.isidentifier() for part in name.split(".")) and not os.path.isfile(name)
    if (
        is_dotted
        and not is_folder
        and (output == "-" or output.endswith(".py") or not os.path.isdir(name))
    ):
        return [replace(shared, module=name, project=project)]
    engine = Engine(shared.source or ..., None)
    scope = Scope(engine, modules(engine, project.folders), targets, None)
    tasks = []
    for module in scope.modules():
        goals = scope.goals(module)
        own = replace(project, folders=(*project.folders, module.root))
        wanted = None if goals is None else [[goal] for goal in goals]
        tasks.append(replace(shared, module=module.name, project=own, wanted=wanted))
    if not tasks:
        raise UsageError(f"{engine.source} holds no modules but tests; check --source.")
    return tasks


def _explore_all(
    tasks: list[Options], folder: str, force: bool, as_json: bool, variant: Variant | None
) -> int:
    """A module that fails is named, and the rest go on."""
    if folder == "-" or folder.endswith(".py") or os.path.isfile(folder):
        raise UsageError(
            f"The targets hold {len(tasks)} modules; give -o a folder for their files."
        )
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    paths = [
        os.path.join(folder, task.project.test_file(task.module, "explored")) for task in tasks
    ]
    destinations = [
        _destination(task, path, force) for task, path in zip(tasks, paths, strict=True)
    ]
    jobs = Jobs(
        lambda options, is_stopped: explore(options, variant=variant, is_stopped=is_stopped),
        cores(),
    )
    documents = {}
    warnings: dict[str, None] = {}
    for number, report in jobs.run(tasks):
        if isinstance(report, str):
            console.complain(report)
            continue
        _write(destinations[number], paths[number], report)
        documents[number] = document(tasks[number], paths[number], report)
        warnings |= dict.fromkeys(warnings_of(report))
        print(
            summary(paths[number], report), file=sys.stderr if as_json else sys.stdout, flush=True
        )
    for warning in warnings:
        console.complain(warning)
    if as_json:
        print(json.dumps([documents[number] for number in sorted(documents)], indent=2))
    has_tests = any(each["tests"] for each in documents.values())
    return 128 + signal.SIGINT if jobs.is_interrupted else 0 if has_tests else 1


def _destination(options: Options, path: str, force: bool) -> _native.Destination:
    module = file_of(options.module, import_path(options.source, options.project.folders))
    return _native.Destination(path, _native.OutputKind.EXPLORE, force, [module])


def _write(destination: _native.Destination, path: str, report: Report) -> None:
    try:
        if report.tests:
            destination.write(formatted(report.text, path))
    except OSError as error:
        raise ExploreError(f"{error.strerror}.") from None


def _parser() -> argparse.ArgumentParser:
    parser = console.Parser(
        prog="branchseed explore", description="Generate a pytest file for each module."
    )
    add = parser.add_argument
    console.add_targets(parser)
    add(
        "-o",
        "--output",
        metavar="FILE",
        required=True,
        help="the pytest file to write, or a folder for several",
    )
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
        help="how many test cases to run (default: up to 2000, while they gain)",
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
