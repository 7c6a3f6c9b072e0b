"""Finds what each test can assert, by running all of them under several conditions.

The module runs as it is here, with no recorder. Between the runs the hash seed, the date, the
environment and the order differ, so an assertion that rests on any of them drops out.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from branchseed.explore import limits
from branchseed.explore.cases import Case, Script
from branchseed.explore.sandbox.consumers import CONSUMERS
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Check, Raised, Result, Setup


@dataclass(slots=True)
class Draft:
    """A test before it is written. If it raises, its last line does."""

    case: Case
    script: Script
    raised: Raised | None
    checks: list[Check]
    changes_state: bool
    uses_surroundings: bool
    message: str = field(init=False)
    """The start of the exception's message, as far as that is stable."""

    def __post_init__(self) -> None:
        deliberate = self.raised is not None and self.raised.deliberate
        self.message = self.raised.message if self.raised and deliberate else ""

    def agrees_with(self, result: Result) -> bool:
        """Whether it ended in the same way. If so, only what held both times is kept."""
        ours, theirs = self.raised, result.raised
        if result.unfit or (ours and (ours.line, ours.name)) != (
            theirs and (theirs.line, theirs.name)
        ):
            return False
        self.checks = [check for check in self.checks if check in result.checks]
        if theirs and theirs.message != self.message:
            words = zip(self.message.split(" "), theirs.message.split(" "), strict=False)
            shared = itertools.takewhile(lambda pair: pair[0] == pair[1], words)
            self.message = " ".join(word for word, _ in shared)
        self.uses_surroundings |= result.uses_surroundings
        return True


def settle(tests: Sequence[tuple[Case, Script]], setup: Setup, uses_sets: bool) -> list[Draft]:
    """The tests that end the same way alone and in the order returned."""
    plain = replace(setup, watch=False, clock="real", hash_seed=1)
    with Sandbox(plain) as sandbox:
        alone = [draft for case, script in tests if (draft := _draft(sandbox, case, script))]
    drafts = sorted(alone, key=lambda draft: draft.changes_state)
    proposed = _assertions(drafts)
    elsewhere = replace(plain, clock="shifted", hash_seed=2, bare_environment=True)
    drafts = _agreeing(drafts, elsewhere)
    # The reverse order only weakens assertions. A test is not given up for it.
    _agreeing(drafts[::-1], replace(plain, hash_seed=3))
    if uses_sets or _assertions(drafts) != proposed:
        for hash_seed in range(limits.HASH_SEEDS + 1, limits.HASH_SEEDS_WITH_SETS + 1):
            drafts = _agreeing(drafts, replace(plain, hash_seed=hash_seed))
    return [draft for draft in drafts if draft.raised or draft.checks]


def _assertions(drafts: list[Draft]) -> int:
    return sum(len(draft.checks) + len(draft.message) for draft in drafts)


def _draft(sandbox: Sandbox, case: Case, script: Script) -> Draft | None:
    result = sandbox.run(script, observe=True)
    if result.unfit:
        return None
    lines, needs = list(script.lines), list(script.needs)
    for index, consumer in result.consumed.items():
        template, more = CONSUMERS[consumer]
        lines[index] = template.format(lines[index])
        needs += more
    if result.raised:
        del lines[result.raised.line + 1 :]
    explicit = Script(tuple(lines), tuple(dict.fromkeys(needs)))
    return Draft(
        case, explicit, result.raised, result.checks, result.changes_state, result.uses_surroundings
    )


def _agreeing(drafts: list[Draft], setup: Setup) -> list[Draft]:
    with Sandbox(setup) as sandbox:
        return [
            draft
            for draft in drafts
            if draft.agrees_with(sandbox.run(draft.script, observe=True, shared=True))
        ]
