"""Finds what each test can assert, by running all of them under several conditions.

The module runs as it is here, with no recorder. Between the runs differs all that a written test
does not carry, such as the hash seed and the checkout's path, so an assertion on that drops out.
"""

import collections
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from branchseed.explore import limits
from branchseed.explore.conditions import Use
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Check, Raised, Result, Stage
from branchseed.generation.cases import Case
from branchseed.generation.consumers import CONSUMERS
from branchseed.generation.scripts import Script

_UNSTEADY = "did not end the same way in every run"


@dataclass(slots=True)
class Draft:
    """A test before it is written. If it raises, its last line does."""

    case: Case
    script: Script
    raised: Raised | None
    checks: list[Check]
    uses: Use
    packages: frozenset[str]
    message: str
    """The start of the exception's message, as far as that is stable."""
    notes: Sequence[str] = ()
    """Comments, each of one printable line."""

    @property
    def carried(self) -> Use:
        """What it uses and does not arrange by itself."""
        has_moment = any(each.kind == "moment" for each in self.case.surroundings)
        return self.uses & ~Use.CLOCK if has_moment else self.uses

    def agrees_with(self, result: Result) -> bool:
        """Whether it ended in the same way. If so, only what held both times is kept."""
        ours, theirs = self.raised, result.raised
        ending, other = (each and (each.line, each.name) for each in (ours, theirs))
        if result.unfit or ending != other:
            return False
        self.checks = [check for check in self.checks if check in result.checks]
        if theirs and theirs.message != self.message:
            words = zip(self.message.split(" "), theirs.message.split(" "), strict=False)
            shared = itertools.takewhile(lambda pair: pair[0] == pair[1], words)
            self.message = " ".join(word for word, _ in shared)
        self.uses |= result.uses
        return True


def settle(
    tests: Sequence[tuple[Case, Script]],
    origin: Sandbox,
    uses_sets: bool,
    lost: collections.Counter[str],
) -> list[Draft]:
    """The tests that always end the same way. The others are counted in `lost`."""
    drafts = []
    libraries = _libraries(tests, origin)
    with origin.another(Stage.CHECK, watch=False, hash_seed=1, preloaded=libraries) as sandbox:
        for case, script in tests:
            result = sandbox.run(script, observe=True)
            if result.unfit:
                lost[result.unfit] += 1
            else:
                drafts.append(_draft(case, script, result))
    proposed = _assertions(drafts)
    elsewhere = functools.partial(origin.another, Stage.ELSEWHERE, watch=False)
    try:
        sandbox = elsewhere(hash_seed=2, moved=True)
    except ExploreError:  # The import reaches above the current folder, or checks a secret's form.
        sandbox = elsewhere(hash_seed=2, secrets={})
    drafts = _agreeing(drafts, sandbox, lost)
    for hash_seed in range(3, limits.HASH_SEEDS_WITH_SETS + 1):
        if hash_seed > limits.HASH_SEEDS and not uses_sets and _assertions(drafts) == proposed:
            break
        drafts = _agreeing(drafts, elsewhere(hash_seed=hash_seed, secrets={}), lost)
    return [draft for draft in drafts if draft.raised or draft.checks]


def _libraries(tests: Sequence[tuple[Case, Script]], origin: Sandbox) -> tuple[str, ...]:
    """The file imports these at its top, so what that registers is no test's doing."""
    own = {name.partition(".")[0] for name in (origin.setup.module, *origin.loaded.modules)}
    needs = (need.split() for _, script in tests for need in script.needs)
    modules = {words[1] for words in needs if words[0] in ("import", "from")}
    return tuple(sorted(name for name in modules if name.partition(".")[0] not in own))


def _assertions(drafts: list[Draft]) -> int:
    return sum(len(draft.checks) + len(draft.message) for draft in drafts)


def _draft(case: Case, script: Script, result: Result) -> Draft:
    lines, needs = list(script.lines), list(script.needs)
    for index, consumer in result.consumed.items():
        template, more = CONSUMERS[consumer]
        lines[index] = template.format(lines[index])
        needs += more
    if raised := result.raised:
        del lines[raised.line + 1 :]
    explicit = replace(script, lines=tuple(lines), needs=tuple(dict.fromkeys(needs)))
    message = raised.message if raised and raised.deliberate else ""
    return Draft(case, explicit, raised, result.checks, result.uses, result.packages, message)


def _agreeing(drafts: list[Draft], sandbox: Sandbox, lost: collections.Counter[str]) -> list[Draft]:
    kept = []
    with sandbox:
        for draft in drafts:
            result = sandbox.run(draft.script, observe=True)
            if draft.agrees_with(result):
                kept.append(draft)
            else:
                lost[result.unfit or _UNSTEADY] += 1
    return kept
