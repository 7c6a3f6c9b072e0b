"""Runs tests against mutants, to learn which of their checks would notice a fault."""

from collections.abc import Callable

from branchseed.explore import limits
from branchseed.explore.conditions import Use
from branchseed.explore.mutants import Mutants
from branchseed.explore.sandbox.protocol import HUNG, About, Result
from branchseed.explore.writer.assertions import subject_of
from branchseed.generation.scripts import Script

Alarm = tuple[str, ...]
"""The checks that a mutant breaks, of which one is enough. None is needed if it ends otherwise."""

_SLOW_RUN = 8  # One after which the sandbox needs a new fork counts for this many.


class Faults:
    def __init__(self, file: str, run: Callable[..., Result], is_late: Callable[[], bool]) -> None:
        self.mutants = Mutants(file).all
        self._run, self._is_late = run, is_late
        self._sound: dict[Script, Result] = {}
        self._runs = 0

    @property
    def is_spent(self) -> bool:
        return self._runs >= limits.MUTANT_RUNS or self._is_late()

    def reaches(self, script: Script, number: int) -> bool:
        return self.mutants[number].start in self.observed(script).lines

    def alarm(self, script: Script, number: int) -> Alarm | None:
        """None if nothing that a test would assert is different."""
        sound, faulty = self.observed(script), self._counted(script, number)
        if sound.unfit:
            return None
        if faulty.unfit or _ending(sound) != _ending(faulty):
            return ()
        held = set(faulty.checks)
        broken = (each for each in sound.checks if each not in held and not each.tier)
        kinds = (About.OUTPUT, About.LOG) if sound.raised else About
        public = (e.text for e in broken if e.about in kinds and "._" not in subject_of(e))
        return tuple(public) or None

    def observed(self, script: Script) -> Result:
        if script not in self._sound:
            self._sound[script] = self._counted(script, None)
        return self._sound[script]

    def _counted(self, script: Script, number: int | None) -> Result:
        result = self._run(script, observe=True, mutant=number)
        is_slow = result.unfit or Use.STATE in result.uses
        self._runs += limits.HANG_COST if result.unfit == HUNG else _SLOW_RUN if is_slow else 1
        return result


def _ending(result: Result) -> object:
    raised = result.raised
    return raised and (raised.name, raised.message[: limits.MESSAGE_LENGTH // 2])
