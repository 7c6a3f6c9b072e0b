"""The runs by which tests are chosen and polished. Many passes ask about the same script."""

from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Check, Result
from branchseed.generation.scripts import Script


class Trials:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._results: dict[Script, Result] = {}
        self._observed: dict[Script, Result] = {}

    def result(self, script: Script) -> Result:
        """It need not have checks."""
        if script not in self._results:
            self._results[script] = self._observed.get(script) or self._sandbox.run(script)
        return self._results[script]

    def observed(self, script: Script) -> Result:
        if script not in self._observed:
            self._observed[script] = self._sandbox.run(script, observe=True)
        return self._observed[script]

    def checks(self, script: Script) -> list[Check]:
        return self.observed(script).checks

    def mutated(self, script: Script, mutant: int) -> Result:
        return self._sandbox.run(script, observe=True, mutant=mutant)
