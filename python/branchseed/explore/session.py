"""One run of `explore`: import, search, write."""

import math
import os
import random
import re
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from branchseed import _native
from branchseed.engine import Engine
from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.errors import ExploreError
from branchseed.explore.project import Prelude, Project
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Means, Setup
from branchseed.explore.search.archive import Archive, Wanted
from branchseed.explore.search.hurry import Hurry
from branchseed.explore.search.loop import Search
from branchseed.explore.search.recordings import reenacted
from branchseed.explore.usage import Usage
from branchseed.explore.variant import Parts, Variant
from branchseed.explore.vocabulary import Vocabulary
from branchseed.explore.writer.suite import Suite, write_suite
from branchseed.generation.cases import Const
from branchseed.generation.supply import Supply
from branchseed.results import Branch

MODULE_NAME = re.compile(r"\w[\w-]*(\.\w[\w-]*)*")
CAUSES = "no stable test", "only ill-formed calls", "not taken", "not reached"
"""Of a missed goal, from the nearest miss on."""
_NO_STABLE_TEST, _ILL_FORMED, _NOT_TAKEN, _NOT_REACHED = CAUSES


@dataclass(frozen=True, slots=True)
class Options:
    module: str
    pool: str = "branch"
    budget: int = limits.BUDGET
    seed: int = 0
    timeout: float = limits.CPU_SECONDS
    source: str = ""
    store: str = ""
    seconds: float = math.inf
    """On the clock until the search stops. The import and the indexing may take half of it."""
    project: Project = field(default_factory=Project)
    wanted: Wanted | None = None
    """The only goals to write tests for."""
    gives_up: bool = False
    """Whether the search ends once it has long gained nothing, as it does with `wanted`."""


@dataclass(frozen=True, slots=True)
class Progress:
    executions: int
    covered: int
    goals: int
    searching: bool = True


@dataclass(frozen=True, slots=True)
class Missed:
    branch: Branch
    outcome: bool
    cause: str


@dataclass(frozen=True, slots=True)
class Report:
    text: str
    """The pytest file, or nothing if no case could become a test."""
    tests: int
    executions: int
    goals: int
    missed: tuple[Missed, ...]
    """By the written tests and the module's import."""
    lost: dict[str, int]
    """Executions that could not become tests, by reason."""
    history: tuple[tuple[int, int], ...]
    """The search's executions and covered goals: at its start, and after each gain."""
    needs: tuple[str, ...]
    """The libraries that the file uses, besides pytest."""
    made_up: tuple[str, ...]
    """The variables and files for which the file has stand-ins."""
    confinement: Means
    errors: tuple[str, ...]
    """Faults of our own that the search got past."""
    suite: Suite


def import_path(source: str = "", added: Sequence[str] = ()) -> tuple[str, ...]:
    """The current folder comes first, as with `python -m pytest`."""
    is_root = os.path.isdir(source) and not os.path.exists(os.path.join(source, "__init__.py"))
    folders = [os.getcwd(), *added, *[source] * is_root, *sys.path]
    # An entry that is no path is a name for an import hook, as editable installs have.
    entries = (os.path.abspath(each) if os.path.exists(each or ".") else each for each in folders)
    return tuple(dict.fromkeys(entries))


def explore(
    options: Options,
    progress: Callable[[Progress], None] = lambda _: None,
    variant: Variant | None = None,
    engine: Engine | None = None,
    is_stopped: Callable[[], bool] = lambda: False,
) -> Report:
    """`engine` is that of the options' source and store, if the caller has it already."""
    deadline = time.monotonic() + options.seconds
    if not MODULE_NAME.fullmatch(options.module):
        raise ExploreError(f"Cannot import {options.module}: that is no module's name.")
    variant = variant or Variant()
    source = options.source or ("." if options.store else "")
    setup = Setup(
        options.module,
        import_path(source, options.project.folders),
        source and os.path.abspath(source),
        operands=options.pool == "global",
        every_comparison=variant.every_comparison,
        seconds=options.timeout,
    )
    with _sandbox(setup, options.project) as sandbox:
        file = sandbox.loaded.file
        if engine is None or not variant.uses_recordings:
            store = options.store if variant.uses_recordings else ""
            engine = Engine(setup.source or file, store or None)
        _native.withhold_secrets(engine._native)
        branches = engine.branches(file)
        catalog = variant.catalog(sandbox.catalog())
        if not any(action.spans for action in catalog.actions.values()):
            if len(catalog.homes) != 1:
                raise ExploreError(_nothing_to_call(options.module, catalog.homes))
            sandbox.close()
            home = replace(options, module=catalog.homes[0])
            return explore(home, progress, variant, is_stopped=is_stopped)
        catalog.vocabulary = _vocabulary(catalog, sandbox)
        archive = Archive(branches, sandbox.loaded.covered, options.wanted)
        rng = random.Random(options.seed)
        supply = Supply(engine)
        most = min(options.budget // limits.BUDGET_PER_CALL, limits.REENACTED_CALLS)
        late = time.monotonic() + options.seconds / 4
        is_seeded = options.pool == "branch"
        recorded = (
            reenacted(supply, branches, archive, catalog, sandbox, most, late) if is_seeded else []
        )
        pace = options.seconds / max(options.budget, 1)
        parts = Parts(supply, archive, catalog, rng, pace)
        pool = variant.pool(options.pool, file, parts)
        fill = sandbox.fill if variant.uses_blanks else None
        search = Search(catalog, archive, pool, sandbox.run, rng, variant.admits, recorded, fill)
        search.gives_up, search.hurry = options.gives_up, Hurry(pace)
        history = [(0, archive.covered)]
        deadline = max(deadline, time.monotonic() + options.seconds / 2)
        while search.executions + search.wasted < options.budget and search.step():
            if archive.covered > history[-1][1]:
                history.append((search.executions, archive.covered))
            progress(Progress(search.executions, archive.covered, archive.total))
            if time.monotonic() >= deadline or is_stopped():
                break
        progress(Progress(search.executions, archive.covered, archive.total, searching=False))
        # A recorded call can be both long and slow to run.
        end = time.monotonic() + max(options.seconds / 2, limits.SHRINK_SECONDS)
        constants = {node.value for node in supply.global_pool(file) if isinstance(node, Const)}
        suite = write_suite(archive, catalog, sandbox, constants, lambda: time.monotonic() > end)
    missed = tuple(
        Missed(branch, outcome, _cause(archive, branch, outcome))
        for branch in branches
        for outcome in branch.outcomes
        if (branch.id, outcome) not in suite.covered and archive.prizes([(branch.id, outcome)])
    )
    arrangement = sandbox.setup.arrangement
    return Report(
        suite.text,
        suite.tests,
        search.executions,
        archive.total,
        missed,
        dict(search.lost + suite.lost),
        tuple(history),
        suite.needs,
        (*arrangement.variables, *map(os.path.relpath, arrangement.files)),
        sandbox.setup.means,
        tuple(dict.fromkeys(search.errors)),
        suite,
    )


def _sandbox(setup: Setup, project: Project) -> Sandbox:
    """Tests that need none of the project's set-up can have a copy of the module of their own."""
    preludes = [project.prelude, Prelude()] if project.uses_django else [Prelude(), project.prelude]
    failures = []
    for prelude in dict.fromkeys(preludes):
        try:
            return Sandbox(replace(setup, prelude=prelude))
        except ExploreError as error:
            failures.append(error)
    raise failures[0]


def _nothing_to_call(module: str, homes: Sequence[str]) -> str:
    advice = "name the module that holds the code"
    if homes:
        advice = f"its code is in {', '.join(homes)}, so name one of those or give -o a folder"
    return f"{module} defines nothing to call; {advice}."


def _vocabulary(catalog: Catalog, sandbox: Sandbox) -> Vocabulary:
    """Of the module, and of the project's modules that hold the classes which it uses."""
    loaded = sandbox.loaded
    classes = sorted(catalog.classes.values(), key=lambda cls: -cls.affinity)
    keys = (key for cls in classes for key in (cls.key, *cls.bases))
    files = (loaded.modules.get(key.rpartition(".")[0]) for key in keys)
    found = dict.fromkeys((loaded.file, *filter(None, files)))
    usage = Usage(sandbox.setup.module, loaded.file, sandbox.is_published)
    return Vocabulary(list(found)[: limits.VOCABULARY_FILES], usage)


def _cause(archive: Archive, branch: Branch, outcome: bool) -> str:
    if (branch.id, outcome) not in archive.targets:
        return _NO_STABLE_TEST
    if (branch.id, outcome) in archive.best:
        return _ILL_FORMED
    return _NOT_TAKEN if archive.targets[branch.id, outcome].visits else _NOT_REACHED
