"""One run of `extend`: record the suite, search each module for what is missed, try the files."""

import collections
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from branchseed import UsageError, _native
from branchseed.__main__ import find_program
from branchseed.engine import Engine
from branchseed.explore import session
from branchseed.explore.console import counted
from branchseed.explore.errors import ExploreError
from branchseed.explore.gaps import Jump, Module, modules
from branchseed.explore.jobs import Jobs
from branchseed.explore.project import project_of
from branchseed.explore.report import warnings_of
from branchseed.explore.scope import Scope
from branchseed.explore.variant import Variant
from branchseed.extend.folder import Folder, Written
from branchseed.extend.trial import Request, Trial, try_out

_LEAST_JUMPS = 6  # A module's budget is as for this many, and at most as for the next number.
_MOST_JUMPS = 120
_SUITE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Options:
    targets: Sequence[str]
    output: str
    source: str
    store: str
    command: Sequence[str]
    diff: str | None
    shard: tuple[int, int]
    jobs: int
    budget: int
    seconds: float
    seed: int
    timeout: float


@dataclass(slots=True)
class Result:
    jumps: list[Jump] = field(default_factory=list)
    """All that the run is about. `taken` is by the suite and the files of earlier runs."""
    files: list[Written] = field(default_factory=list)
    causes: dict[Jump, str] = field(default_factory=dict)
    """For each that is still missed."""
    failures: dict[str, str] = field(default_factory=dict)
    """By module, why it could not be searched."""
    warnings: list[str] = field(default_factory=list)
    suite_status: int | None = None
    executions: int = 0
    is_interrupted: bool = False


def extend(options: Options, say: Callable[[str], None], variant: Variant | None = None) -> Result:
    """`say` is told of the progress."""
    with tempfile.TemporaryDirectory(prefix="branchseed-") as scratch:
        run = _Run(options, say, scratch if options.command else options.store)
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always", RuntimeWarning)
            if options.command:
                run.record()
            run.find_gaps()
        run.result.warnings += (str(each.message) for each in heard)
        run.search(variant or Variant())
        return run.result


class _Run:
    """Only this suite's run counts, so `store` is a new one if there is a command."""

    def __init__(self, options: Options, say: Callable[[str], None], store: str) -> None:
        self._options, self._say, self._store = options, say, store
        self._project = project_of(options.output)
        self._folder = Folder(options.output, self._project)
        _native.refuse_newer_store(options.store)
        self._engine = Engine(options.source, store)
        known = modules(self._engine, self._project.folders)
        self._scope = Scope(self._engine, known, options.targets, options.diff)
        index, count = options.shard
        self._modules = self._scope.modules()[index - 1 :: count]
        self._missed: dict[Module, list[Jump]] = {}
        self.result = Result()

    def record(self) -> None:
        if not self._modules:
            return
        places = "--source", self._options.source, "--store", self._store
        command = [str(find_program()), "trace", *places, "--", *self._options.command]
        status = subprocess.run(command, stdout=sys.stderr, check=False).returncode
        if status in (-signal.SIGINT, 128 + signal.SIGINT):
            raise KeyboardInterrupt
        if not os.path.isdir(f"{self._store}/logs"):
            raise ExploreError("The command recorded nothing, so what the suite misses is unknown.")
        self.result.suite_status = status
        if status:
            self.result.warnings.append(
                f"The suite ended with status {status}; what it did not get to counts as missed."
            )
        self._engine.refresh()
        try:
            Engine(self._options.source, self._options.store).merge(self._store)
        except OSError as error:
            self.result.warnings.append(f"The recording was not kept: {error.strerror}.")

    def find_gaps(self) -> None:
        found = {module: self._scope.jumps(module) for module in self._modules}
        if not self._options.command:
            self._check_store(jump for each in found.values() for jump in each)
        self._missed = {m: [j for j in jumps if not j.taken] for m, jumps in found.items()}
        files = self._folder.earlier()
        earlier = self._try_out(files).passed
        ran = {file for file, _ in earlier}
        earlier |= self._try_out([file for file in files if file not in ran], bare=True).passed
        taken = frozenset().union(*earlier.values())
        for module, jumps in found.items():
            jumps[:] = (replace(j, taken=j.taken or not taken.isdisjoint(j.goals)) for j in jumps)
            self.result.jumps += jumps
            self._missed[module] = [jump for jump in jumps if not jump.taken]
        _native.withhold_secrets(self._engine._native)

    def search(self, variant: Variant) -> None:
        result = self.result
        result.causes = {jump: "not searched" for jump in result.jumps if not jump.taken}
        self._folder.aim_at(result.causes)
        result.causes |= {j: "runs only at import" for j in result.causes if _is_at_import(j)}
        open_ = [m for m, jumps in self._missed.items() if not all(map(_is_at_import, jumps))]
        open_.sort(key=lambda module: -len(self._missed[module]))

        def work(options: session.Options, is_stopped: Callable[[], bool]) -> session.Report:
            return session.explore(
                options, variant=variant, engine=self._engine, is_stopped=is_stopped
            )

        jobs = Jobs(work, self._options.jobs)
        if open_:
            self._say(f"Searching {counted(len(open_), 'module')}.")
        try:
            for done, (number, report) in enumerate(jobs.run(list(map(self._task, open_))), 1):
                account = self._take(open_[number], report)
                self._say(f"[{done}/{len(open_)}] {open_[number].name}: {account}")
            trial = self._try_written()
            result.is_interrupted = jobs.is_interrupted
        except KeyboardInterrupt:
            trial, result.is_interrupted = Trial(), True
        self._settle(trial)

    def _task(self, module: Module) -> session.Options:
        options = self._options
        wanted = [jump.goals for jump in self._missed[module] if not _is_at_import(jump)]
        return session.Options(
            module.name,
            budget=options.budget * min(max(len(wanted), _LEAST_JUMPS), _MOST_JUMPS),
            seed=options.seed,
            timeout=options.timeout,
            source=options.source,
            store=self._store,
            seconds=options.seconds,
            project=replace(self._project, folders=(*self._project.folders, module.root)),
            wanted=wanted,
        )

    def _take(self, module: Module, report: session.Report | str) -> str:
        result = self.result
        missed = [jump for jump in self._missed[module] if not _is_at_import(jump)]
        if isinstance(report, str):
            result.failures[module.name] = report
            result.causes |= dict.fromkeys(missed, "its module could not be searched")
            return report
        result.executions += report.executions
        result.warnings += warnings_of(report)
        causes = {(each.branch.id, each.outcome): each.cause for each in report.missed}
        for jump in missed:
            known = [causes[goal] for goal in jump.goals if goal in causes]
            result.causes[jump] = min(known, key=session.CAUSES.index, default=session.CAUSES[0])
        self._folder.add(module, report.suite)
        closed = sum(not report.suite.covered.isdisjoint(jump.goals) for jump in missed)
        return f"{closed} of {len(missed)}"

    def _settle(self, trial: Trial) -> None:
        result = self.result
        for file in self._folder.files:
            if (error := trial.broken.get(os.path.realpath(file.path))) is not None:
                root = os.path.relpath(file.module.root)
                advice = f"; add {root} to its `pythonpath`" * ("No module named" in error)
                message = f"pytest cannot import the tests of {file.module.name} ({error}){advice}."
                result.failures[file.module.name] = message
        lost, untried = self._folder.settle(trial)
        result.causes |= dict.fromkeys(lost, "its test failed under the project's pytest")
        result.files = self._folder.files
        for jump in (j for file in result.files for jumps in file.takes.values() for j in jumps):
            result.causes.pop(jump, None)
        if untried:
            result.warnings.append(
                f"pytest did not run {counted(untried, 'written test')} here: it skipped them, "
                "does not collect them, or needs a service. They have passed only in the sandbox."
            )
        result.warnings = list(dict.fromkeys(result.warnings))

    def _try_written(self) -> Trial:
        """After the suite if pytest collects them there, and else alone."""
        files = [os.path.realpath(file.path) for file in self._folder.files]
        words = [os.path.basename(word) for word in self._options.command]
        is_known = "pytest" in words
        suite = self._options.command[words.index("pytest") + 1 :] if is_known else ()
        trial = self._try_out(files, suite=suite, seconds=_SUITE_SECONDS * is_known)
        heard_of = trial.files()
        alone = self._try_out([file for file in files if file not in heard_of])
        if alone.passed:
            self.result.warnings.append(
                "pytest does not collect all written tests together with the suite; check its "
                "`python_files` and hooks, or give it the files by name."
            )
        trial.add(alone)
        return trial

    def _try_out(
        self,
        files: list[str],
        *,
        suite: Sequence[str] | None = None,
        seconds: float = 0,
        bare: bool = False,
    ) -> Trial:
        watched = [module for module, missed in self._missed.items() if missed]
        if not files or not watched:
            return Trial()
        self._say(f"Running {counted(len(files), 'written file')} under pytest.")
        roots = list(dict.fromkeys(module.root for module in watched)) if bare else None
        sources = str(self._engine.source), [module.file for module in watched]
        return try_out(Request(files, *sources, suite, roots, seconds))

    def _check_store(self, jumps: Iterable[Jump]) -> None:
        advice = "give the suite's command after --, as in `-- python -m pytest`"
        if not os.path.isdir(f"{self._store}/logs"):
            raise UsageError(f"Nothing is recorded in {self._store}; {advice}.")
        by_function = collections.defaultdict(list)
        for jump in jumps:
            by_function[jump.file, jump.function].append(jump)
        for (file, function), own in by_function.items():
            if any(jump.stale for jump in own):
                branches = [b for b in self._engine.branches(file) if b.function == function]
                if not any(branch.taken_true or branch.taken_false for branch in branches):
                    where = f"{function} in {os.path.relpath(file)}"
                    raise UsageError(f"{where} has changed since it was recorded; {advice}.")


def _is_at_import(jump: Jump) -> bool:
    return jump.function == "<module>"
