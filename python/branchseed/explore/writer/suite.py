"""From an archive to a file whose text has been run, and what that text covers."""

from dataclasses import dataclass, replace

from branchseed.explore.cases import Call, Case
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Goal, Setup
from branchseed.explore.search.archive import Archive
from branchseed.explore.writer.drafts import settle
from branchseed.explore.writer.render import render
from branchseed.explore.writer.selection import Minimiser

_LAST_HASH_SEED = 4_242


@dataclass(frozen=True, slots=True)
class Suite:
    text: str
    tests: int
    covered: frozenset[Goal]


def write_suite(archive: Archive, catalog: Catalog, sandbox: Sandbox, setup: Setup) -> Suite:
    tests = list(Minimiser(archive, catalog, sandbox.run).scripts())
    tests.sort(key=lambda test: (_place(test[0], catalog), len(test[1].text), test[1].text))
    drafts = settle(tests, setup, catalog.uses_sets) if tests else []
    final = replace(setup, clock="real", hash_seed=_LAST_HASH_SEED, operands=False)
    while True:
        text, names = render(setup.module, drafts, catalog)
        with Sandbox(final) as fresh:
            covered = set(fresh.loaded.covered)
            passed = []
            needs_text = True
            for draft, name in zip(drafts, names, strict=True):
                result = fresh.replay(name, text if needs_text else "")
                needs_text = bool(result.unfit)  # A failure costs the worker.
                if not result.unfit:
                    passed.append(draft)
                    covered.update(result.covered)
        if len(passed) == len(drafts):
            return Suite(text, len(drafts), frozenset(covered))
        drafts = passed


def _place(case: Case, catalog: Catalog) -> int:
    """Tests are in the order of the code that they call."""
    for node in reversed(case.statements):
        action = catalog.actions.get(node.action) if isinstance(node, Call) else None
        if action and action.spans:
            return action.spans[0][0]
    return 0
