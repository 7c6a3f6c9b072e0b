"""Finds what each test can assert, by running all of them under several conditions.

The module runs as it is here, with no recorder. Between the runs differs all that a written test
does not carry, such as the hash seed, the checkout's path and the system's settings, so an
assertion on that drops out.
"""

import collections
import contextlib
import functools
import itertools
import linecache
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.conditions import Reset, Use
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import (
    FOREIGN_STATE,
    SILENCE,
    About,
    Check,
    Ending,
    Raised,
    Result,
    Stage,
)
from branchseed.explore.writer.assertions import Setting, chosen
from branchseed.explore.writer.faults import Alarm
from branchseed.explore.writer.reasons import Reason, Reasons
from branchseed.explore.writer.selection import Choice
from branchseed.generation.cases import Case, is_object
from branchseed.generation.consumers import CONSUMERS
from branchseed.generation.scripts import Script
from branchseed.generation.targets import Goal
from branchseed.results import Branch

_NEAR_REASONS, _NEAR_LINES = 2, 3
_MOVED = 2  # The hash seed of the run in another checkout. The first run has 1.
_UNSTEADY = "did not end the same way in every run"


@dataclass(slots=True)
class Draft:
    """A test before it is written. If it raises, its last line does."""

    case: Case
    script: Script
    raised: Raised | None
    checks: list[Check]
    uses: Use
    resets: frozenset[Reset]
    packages: frozenset[str]
    message: str
    """The start of the exception's message, as far as that is stable."""
    is_finding: bool
    """Whether it ends in an accident, which is then expected to be mended."""
    reasons: Sequence[Reason]
    """The outcomes that set it apart, the most telling first."""
    alarms: Sequence[Alarm]
    taken: frozenset[Goal] = frozenset()
    """Every outcome of its run."""
    is_aimed: bool = False
    """Whether it is only there for its reasons, as in `extend`."""
    notes: Sequence[str] = ()
    """Comments, each of one printable line."""

    @property
    def carried(self) -> Use:
        """What it uses and does not arrange by itself."""
        has_moment = any(each.kind == "moment" for each in self.case.surroundings)
        return self.uses & ~Use.CLOCK if has_moment else self.uses

    @property
    def status(self) -> str:
        """The number with which it exits, if it does."""
        is_exit = self.raised and self.raised.name == "SystemExit" and not self.is_finding
        return self.message if is_exit and self.message.isdecimal() else ""

    def goes_both_ways(self, branch: Branch) -> bool:
        return {(branch.id, True), (branch.id, False)} <= self.taken

    def agrees_with(self, result: Result) -> bool:
        """Whether it ended in the same way. If so, only what held both times is kept."""
        ours, theirs = self.raised, result.raised
        ending, other = (each and (each.line, each.name) for each in (ours, theirs))
        if result.unfit or ending != other:
            return False
        held = set(result.checks)
        self.checks = [check for check in self.checks if check in held]
        if theirs and theirs.message != self.message:
            words = zip(self.message.split(" "), theirs.message.split(" "), strict=False)
            shared = itertools.takewhile(lambda pair: pair[0] == pair[1], words)
            self.message = " ".join(word for word, _ in shared)
        self.uses |= result.uses & ~Use.STATE  # Only the first run has watched all modules.
        return True


def settle(
    tests: Sequence[Choice],
    origin: Sandbox,
    catalog: Catalog,
    branches: Sequence[Branch],
    lost: collections.Counter[str],
) -> list[Draft]:
    """The tests that always end the same way. The others are counted in `lost`."""
    drafts, by_id, reading = [], {branch.id: branch for branch in branches}, Reasons(catalog.file)
    looked: set[str] = set()
    for test, result in zip(tests, _checked(tests, origin), strict=True):
        is_accident = result.raised and not result.raised.deliberate
        if result.unfit or (is_accident and not test.is_finding):
            lost[result.unfit or _UNSTEADY] += 1
        else:
            reasons = [
                each
                for each in _reasons(test, by_id, reading)
                if not origin.leaks(each.branch.text)
            ]
            drafts.append(_draft(test, result, reasons))
            looked.update(result.looked)
    proposed = _assertions(drafts)
    elsewhere = functools.partial(origin.another, Stage.ELSEWHERE, watch=False)
    arrangement = origin.setup.arrangement
    settings = (
        each for each in sorted(looked) if each.startswith("/etc/") and os.path.isfile(each)
    )
    without = replace(arrangement, files=dict.fromkeys(settings, False) | arrangement.files)

    def start(hash_seed: int) -> Sandbox:
        if hash_seed == _MOVED:
            # Unless the import reaches above the current folder, or checks a secret's form.
            with contextlib.suppress(ExploreError):
                return elsewhere(hash_seed=hash_seed, moved=True, arrangement=without)
        return elsewhere(hash_seed=hash_seed, secrets={})

    drafts = _agreeing(drafts, start, range(_MOVED, limits.HASH_SEEDS + 1), lost)
    if catalog.shows_set_order or _assertions(drafts) != proposed:
        further = range(limits.HASH_SEEDS + 1, limits.HASH_SEEDS_WITH_SETS + 1)
        drafts = _agreeing(drafts, start, further, lost)
    _choose_checks(drafts, catalog)
    return [draft for draft in drafts if draft.raised or draft.checks]


def _reasons(test: Choice, branches: dict[str, Branch], reading: Reasons) -> Iterator[Reason]:
    fewest = min(test.goals.values(), default=0)
    for (branch, outcome), holders in list(test.goals.items())[: limits.NAMING_GOALS]:
        reason = reading.of(
            branches[branch], outcome, is_both_ways=(branch, not outcome) in test.taken
        )
        yield replace(reason, is_own=holders == fewest)


def _checked(tests: Sequence[Choice], origin: Sandbox) -> list[Result]:
    """To import more modules changes no state, where that import uses nothing new."""
    checking = functools.partial(origin.another, Stage.CHECK, watch=False, hash_seed=1)
    libraries = _libraries(tests, origin)
    with checking(preloaded=libraries) as first:
        results = [first.run(test.script, observe=True) for test in tests]
        late = {n: own for n, test in enumerate(tests) if (own := _late(test, results[n], first))}
    if late:
        more = dict.fromkeys(name for names in late.values() for name in names)
        with checking(preloaded=(*libraries, *more)) as second:
            was, now = first.loaded, second.loaded
            is_quiet = now.uses in was.uses and now.looked.keys() <= was.looked.keys()
            for number in late if is_quiet and now.escaped == was.escaped else ():
                result = second.run(tests[number].script, observe=True)
                results[number] = results[number] if result.unfit else result
    return results


def _late(test: Choice, result: Result, sandbox: Sandbox) -> list[str]:
    """Its imports that may be what has changed state, unless one could keep a patch of the test."""
    packages = {name.partition(".")[0] for name in sandbox.loaded.modules}
    is_foreign = result.unfit == FOREIGN_STATE
    if not result.packages <= packages or not (is_foreign if result.unfit else result.packages):
        return []
    own = [name for name in result.imported if is_foreign or name.partition(".")[0] in packages]
    if test.script.within:
        beforehand = sandbox.run(Script(("None",), test.script.needs)).imported
        return own if set(own) <= set(beforehand) else []
    return own


def _choose_checks(drafts: list[Draft], catalog: Catalog) -> None:
    lines = linecache.getlines(catalog.file)
    held = [(draft.case.action, _usable(draft)) for draft in drafts]
    for draft, (key, checks) in zip(drafts, held, strict=True):
        starts = (each.branch.line - 1 for each in draft.reasons[:_NEAR_REASONS])
        near = "".join(line for start in starts for line in lines[start : start + _NEAR_LINES])
        rivals = [
            theirs for other, theirs in held if other == key and theirs and theirs is not checks
        ]
        words = set(re.findall(r"\w+", near))
        given = getattr(draft.case.steps[-1], "arguments", ())
        names = {each.value.text: each.parameter for each in given if is_object(each.value)}
        code = catalog.code(draft.case)
        is_first = (
            next((theirs for other, theirs in held if other == key and theirs), None) is checks
        )
        setting = Setting(draft.script, rivals, code, names, words, draft.alarms, is_first)
        draft.checks = chosen(checks, setting)
        is_noted = any(check.about is About.NOTE for check in draft.checks)
        if is_noted or any(check.about is About.LOG for check in checks):
            draft.uses |= Use.LOGGING  # Another test may have cut its logger off from pytest.


def _usable(draft: Draft) -> list[Check]:
    # A fresh import also writes inside the test.
    is_alone = not draft.uses & (Use.STATE | Use.INTERPRETER)
    held = [c for c in draft.checks if is_alone or c.about is not About.OUTPUT or c.tier]
    held = [c for c in held if is_alone or c.text != SILENCE]
    if draft.raised:
        # What matters about an error that is passed on is the tidying up, and about an exit why.
        is_told_by_calls = draft.raised.ending is Ending.PASSED_ON or bool(draft.status)
        kinds = [About.OUTPUT, About.LOG] + [About.ORDER] * is_told_by_calls
        return [c for c in held if c.about in kinds and not draft.is_finding]
    return held


def _libraries(tests: Sequence[Choice], origin: Sandbox) -> tuple[str, ...]:
    """The file imports these at its top, so what that registers is no test's doing."""
    own = {name.partition(".")[0] for name in (origin.setup.module, *origin.loaded.modules)}
    needs = (need.split() for test in tests for need in test.script.needs)
    modules = {words[1] for words in needs if words[0] in ("import", "from")}
    return tuple(sorted(name for name in modules if name.partition(".")[0] not in own))


def _assertions(drafts: list[Draft]) -> int:
    return sum(len(draft.checks) + len(draft.message) for draft in drafts)


def _draft(test: Choice, result: Result, reasons: Sequence[Reason]) -> Draft:
    script = test.script
    lines, needs = list(script.lines), list(script.needs)
    for index, consumer in result.consumed.items():
        template, more = CONSUMERS[consumer]
        lines[index] = template.format(lines[index])
        needs += more
    if raised := result.raised:
        del lines[raised.line + 1 :]
    explicit = replace(script, lines=tuple(lines), needs=tuple(dict.fromkeys(needs)))
    is_told = raised and (raised.ending is Ending.MEANT or re.fullmatch(r"\d{1,3}", raised.message))
    message = raised.message if raised and is_told else ""
    # The name that it has imported would stay with the old value.
    names = (each.target.rpartition(".")[2] for each in result.resets)
    is_named = any(re.search(rf"(?<![.\w]){name}\b(?!=)", explicit.text) for name in names)
    uses = result.uses | Use.STATE if is_named else result.uses
    found = result.checks, uses, result.resets, result.packages, message
    return Draft(
        test.case,
        explicit,
        raised,
        *found,
        test.is_finding and bool(raised),
        reasons,
        test.alarms,
        test.taken,
        test.is_aimed,
    )


def _agreeing(
    drafts: list[Draft],
    start: Callable[[int], Sandbox],
    hash_seeds: range,
    lost: collections.Counter[str],
) -> list[Draft]:
    """Each hash seed has a sandbox, and these run side by side."""
    is_over = threading.Event()

    def run(hash_seed: int) -> list[Result]:
        with start(hash_seed) as sandbox:
            wanted = itertools.takewhile(lambda _: not is_over.is_set(), drafts)
            return [sandbox.run(each.script, observe=True) for each in wanted]

    with ThreadPoolExecutor(limits.SANDBOXES) as pool:
        try:
            runs = list(pool.map(run, hash_seeds))
        finally:
            is_over.set()
    kept = []
    for draft, *results in zip(drafts, *runs, strict=True):
        if odd := next((each for each in results if not draft.agrees_with(each)), None):
            lost[odd.unfit or _UNSTEADY] += 1
        else:
            kept.append(draft)
    return kept
