"""Runs tests against mutants, to learn which of their checks would notice a fault."""

from collections.abc import Callable

from branchseed.explore import limits
from branchseed.explore.conditions import Use
from branchseed.explore.mutants import Mutants
from branchseed.explore.sandbox.protocol import HUNG, About, Result
from branchseed.explore.writer.assertions import subject_of
from branchseed.explore.writer.trials import Trials
from branchseed.generation.scripts import Script

Alarm = tuple[str, ...]
"""The checks that a mutant breaks, of which one is enough. None is needed if it ends otherwise."""

_SLOW_RUN = 8  # One after which the sandbox needs a new fork counts for this many.


class Faults:
    def __init__(self, file: str, trials: Trials, is_late: Callable[[], bool]) -> None:
        self.mutants = Mutants(file).all
        self._trials, self._is_late = trials, is_late
        self._runs = 0

    @property
    def is_spent(self) -> bool:
        return self._runs >= limits.MUTANT_RUNS or self._is_late()

    def reaches(self, script: Script, number: int) -> bool:
        return self.mutants[number].start in self._trials.observed(script).lines

    def alarm(self, script: Script, number: int) -> Alarm | None:
        """None if nothing that a test would assert is different."""
        if (sound := self._trials.observed(script)).unfit:
            return None
        faulty = self._counted(script, number)
        if faulty.unfit or _ending(sound) != _ending(faulty):
            return ()
        held = set(faulty.checks)
        broken = (each for each in sound.checks if each not in held and not each.tier)
        # A field that the call leaves alone either way is the set-up's business.
        still = {subject_of(each) for each in held if each.about is About.UNCHANGED}
        broken = (e for e in broken if e.about is not About.UNCHANGED or subject_of(e) not in still)
        kinds = (About.OUTPUT, About.LOG) if sound.raised else About
        public = (e.text for e in broken if e.about in kinds and "._" not in subject_of(e))
        return tuple(public) or None

    def _counted(self, script: Script, number: int) -> Result:
        result = self._trials.mutated(script, number)
        is_slow = result.unfit or Use.STATE in result.uses
        self._runs += limits.HANG_COST if result.unfit == HUNG else _SLOW_RUN if is_slow else 1
        return result


def _ending(result: Result) -> object:
    raised = result.raised
    return raised and (raised.name, raised.message[: limits.MESSAGE_LENGTH // 2])
