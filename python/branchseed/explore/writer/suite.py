"""From an archive to a file whose text has been run, and what that text covers."""

import collections
from collections.abc import Callable, Container, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from branchseed.explore.catalog import Catalog
from branchseed.explore.conditions import Use
from branchseed.explore.places import import_root
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.observer import changes_files
from branchseed.explore.sandbox.protocol import SILENCE, About, Stage
from branchseed.explore.search.archive import Archive
from branchseed.explore.writer.anchors import Anchor
from branchseed.explore.writer.drafts import Draft, settle
from branchseed.explore.writer.grouping import functions, names_of
from branchseed.explore.writer.preamble import CLOCK_LIBRARY, Plan
from branchseed.explore.writer.render import render
from branchseed.explore.writer.selection import Selection
from branchseed.generation.cases import Call, Case
from branchseed.generation.scripts import Script
from branchseed.generation.targets import Goal

_LAST_HASH_SEED = 4_242
_NO_COPY = "changed what the project's modules hold"
_HARMLESS_AT_IMPORT = Use.WARNINGS | Use.FINALISERS


@dataclass(frozen=True, slots=True)
class Finding:
    """A sound call that ends in an accident."""

    exception: str
    place: str
    call: str
    test: str

    def __str__(self) -> str:
        return f"Likely a bug: {self.exception} at {self.place}, from {self.call}"


@dataclass(frozen=True, slots=True)
class Suite:
    text: str = ""
    tests: int = 0
    covered: frozenset[Goal] = frozenset()
    lost: collections.Counter[str] = field(default_factory=collections.Counter)
    needs: tuple[str, ...] = ()
    """Libraries besides pytest."""
    takes: dict[str, frozenset[Goal]] = field(default_factory=dict)
    """By each test's name."""
    parts: tuple[Plan, list[Draft], Catalog] | None = None

    def findings(self, kept: Container[str] | None = None) -> list[Finding]:
        if self.parts is None or not any(draft.is_finding for draft in self.parts[1]):
            return []
        drafts = self._only(self.takes if kept is None else kept)[1]
        named = zip(self.names(drafts), drafts.values(), strict=True)
        return [
            Finding(d.raised.name, d.raised.place, "; ".join(d.script.lines), name)
            for name, d in named
            if d.raised and d.is_finding
        ]

    def keeping(self, notes: Mapping[str, Sequence[str]]) -> str:
        """The file with only these tests, each under its comments."""
        plan, drafts, catalog = self._only(notes)
        noted = [replace(draft, notes=notes[name]) for name, draft in drafts.items()]
        return render(plan, noted, catalog)[0]

    def names(self, kept: Container[str]) -> list[str]:
        """What these tests are called in a file of their own."""
        _, drafts, catalog = self._only(kept)
        return names_of(functions(list(drafts.values()), catalog))

    def _only(self, kept: Container[str]) -> tuple[Plan, dict[str, Draft], Catalog]:
        assert self.parts
        plan, drafts, catalog = self.parts
        named = zip(self.takes, drafts, strict=True)
        return plan, {name: draft for name, draft in named if name in kept}, catalog


def write_suite(
    archive: Archive,
    catalog: Catalog,
    sandbox: Sandbox,
    constants: Set[object],
    is_late: Callable[[], bool],
) -> Suite:
    """Once it is late, tests are no longer made smaller."""
    tests = Selection(archive, catalog, sandbox, constants, is_late).choices()
    tests.sort(
        key=lambda test: (_place(test.case, catalog), len(test.script.text), test.script.text)
    )
    lost: collections.Counter[str] = collections.Counter()
    drafts = settle(tests, sandbox, catalog, archive.branches, lost) if tests else []
    if sandbox.setup.prelude:
        lost.update(_NO_COPY for draft in drafts if Use.STATE in draft.uses)
        drafts = [draft for draft in drafts if Use.STATE not in draft.uses]
    plan = _plan(sandbox, drafts)
    drafts = [replace(draft, script=plan.anchor.anchored(draft.script)) for draft in drafts]
    suite = Suite()
    if _needs_no_place(plan, drafts):
        suite = _passing(replace(plan, own_place=False), drafts, catalog, sandbox)
    if not suite.tests:
        suite = _passing(plan, drafts, catalog, sandbox)
    if not suite.tests and plan.own_copy and not _has_stand_ins(sandbox):
        # Some modules cannot be imported twice, such as those that fill a library's registry.
        shared = replace(plan, own_copy=False, uses=plan.uses & _HARMLESS_AT_IMPORT)
        suite = _passing(shared, drafts, catalog, sandbox)
    return replace(suite, lost=lost + suite.lost)


def _plan(sandbox: Sandbox, drafts: list[Draft]) -> Plan:
    setup, loaded = sandbox.setup, sandbox.loaded
    packages = {name.partition(".")[0] for name in (setup.module, *loaded.modules)}
    packages = packages.union(*(draft.packages for draft in drafts))
    # Where there is state, even a test that changes none here could meet or clear another's.
    has_state = any(Use.STATE in draft.uses for draft in drafts)
    own_copy = bool(loaded.uses & ~_HARMLESS_AT_IMPORT) or has_state or _has_stand_ins(sandbox)
    if setup.prelude and not _has_stand_ins(sandbox):  # A second import would lack its effects.
        own_copy = False
    names = tuple(sorted(packages))
    found = setup.arrangement, loaded.uses, loaded.resets
    sources = loaded.file, *loaded.modules.values()
    anchor = Anchor(import_root(setup.module, loaded.file), sources, setup.path[0])
    return Plan(setup.module, loaded.file, anchor, names, *found, own_copy)


def _needs_no_place(plan: Plan, drafts: list[Draft]) -> bool:
    """Code that can change files gets one anyway, since an edit may lead a test there."""
    uses = (draft.uses & (Use.PLACE | Use.VIEW | Use.STATE | Use.CLOCK) for draft in drafts)
    around = {each.kind for draft in drafts for each in draft.case.surroundings}
    is_bare = not any(uses) and around <= {"patch", "thrown"}
    return is_bare and not plan.own_copy and not changes_files(plan.file)


def _has_stand_ins(sandbox: Sandbox) -> bool:
    return bool(sandbox.setup.arrangement.variables or sandbox.setup.arrangement.files)


def _passing(plan: Plan, drafts: list[Draft], catalog: Catalog, origin: Sandbox) -> Suite:
    """A test that fails asserts less, then gets its own copy of the module, then is given up."""
    lost: collections.Counter[str] = collections.Counter()
    proven: dict[Script, frozenset[Goal]] = {}
    while drafts:
        text, names = render(plan, drafts, catalog)
        # A test with its own copy is slow, and meets no other, so one run of it is enough.
        apart = {n: d.script for n, d in zip(names, drafts, strict=True) if plan.is_fresh(d.uses)}
        order = [name for name in names if apart.get(name) not in proven]
        order += [name for name in reversed(names) if name not in apart]
        ran, failures = _replay(text, order, origin)
        proven |= {apart[name]: ran[name] for name in ran.keys() & apart.keys() - failures.keys()}
        takes = {name: ran[name] if name in ran else proven[apart[name]] for name in names}
        if not failures:
            needs = (CLOCK_LIBRARY,) * plan.needs_clock(draft.uses for draft in drafts)
            covered = frozenset[Goal]().union(*takes.values())
            covered |= frozenset() if plan.own_copy else origin.loaded.covered
            return Suite(text, len(drafts), covered, lost, needs, takes, (plan, drafts, catalog))
        if not plan.own_place:
            break
        kept = []
        for draft, name in zip(drafts, names, strict=True):
            if name not in failures:
                kept.append(draft)
            elif plan.moves(draft.uses):
                kept.append(replace(draft, uses=draft.uses | Use.STATE))
            elif (quiet := _without_output(draft)) != draft:
                kept.append(quiet)
            elif plan.is_fresh(draft.uses) or origin.setup.prelude:
                lost[failures[name]] += 1
            else:
                kept.append(replace(draft, uses=draft.uses | Use.STATE))
        drafts = kept
    return Suite(lost=lost)


def _without_output(draft: Draft) -> Draft:
    """A stream that the module keeps from its import need not be the one that pytest captures."""
    heard = About.OUTPUT, About.LOG, About.NOTE
    checks = [e for e in draft.checks if e.about not in heard and e.text != SILENCE]
    return replace(draft, checks=checks) if checks or draft.raised else draft


def _replay(
    text: str, names: list[str], origin: Sandbox
) -> tuple[dict[str, frozenset[Goal]], dict[str, str]]:
    """In one process, where other tests have imported the module already."""
    failures: dict[str, str] = {}
    takes = dict.fromkeys(names, frozenset[Goal]())
    with origin.another(Stage.REPLAY, hash_seed=_LAST_HASH_SEED) as sandbox:
        needs_text = True
        for name in names:
            if name not in failures:
                result = sandbox.replay(name, text if needs_text else "")
                needs_text = bool(result.unfit)  # A failure costs the worker.
                takes[name] |= frozenset(result.covered)
                if result.unfit:
                    failures[name] = result.unfit
    return takes, failures


def _place(case: Case, catalog: Catalog) -> int:
    """Tests are in the order of the code that they call."""
    for node in reversed(case.statements):
        action = catalog.actions.get(node.action) if isinstance(node, Call) else None
        if action and action.spans:
            return action.spans[0][0]
    return 0
