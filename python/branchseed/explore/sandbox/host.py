"""Runs cases in the sandbox, starts it again if it is lost, and keeps secrets out of results."""

import collections
import os
import re
from dataclasses import replace
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.errors import ExploreError
from branchseed.explore.privacy import Privacy
from branchseed.explore.sandbox.arranging import arrange
from branchseed.explore.sandbox.child import Child
from branchseed.explore.sandbox.protocol import (
    Fill,
    Lost,
    Reenact,
    Replay,
    Result,
    Run,
    Setup,
    Stage,
    Survey,
)
from branchseed.explore.wishes import Pins
from branchseed.generation.cases import Case
from branchseed.generation.recorded import RecordedCall
from branchseed.generation.scripts import Script

_OF_A_FILE = re.compile(r"fileno|'_io\.(BytesIO|TextIOWrapper)' object has no attribute '\w+'")


class Sandbox:
    """A child process that has imported the module. Raises ExploreError if it cannot.

    With `privacy`, the set-up is one that has been arranged already.
    """

    def __init__(self, setup: Setup, privacy: Privacy | None = None) -> None:
        self._privacy = privacy or Privacy(setup.path, setup.source)
        self._imports = collections.Counter[str]()
        self._patience = limits.REPEATS
        self._met: set[object] = set()
        """The lines and goals of all runs."""
        if privacy:
            self.setup = setup
            self._child = self._start()
        else:
            setup, self._child = arrange(setup, self._privacy)
            self.setup = replace(setup, means=self._child.loaded.means)
        self.loaded = self._child.loaded
        others = (file for file in self.loaded.modules.values() if file != self.loaded.file)
        self._secrets = self._privacy.secrets_in_code(() if privacy else others)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._child.stop()

    def another(self, stage: Stage, **changes: Any) -> "Sandbox":
        """A replay only passes or fails, so it may see the data that a real run could harm."""
        view = self._privacy.view(with_data=stage is Stage.REPLAY)
        secrets = self._secrets if stage is Stage.ELSEWHERE else {}
        setup = replace(
            self.setup, stage=stage, view=view, secrets=secrets, operands=False, preloaded=()
        )
        return Sandbox(replace(setup, **changes), self._privacy)

    def catalog(self) -> Catalog:
        reply = self._ask(Survey(), limits.IMPORT_SECONDS)
        if isinstance(reply, Lost):
            raise ExploreError(f"Cannot list the contents of {self.setup.module}: {reply.reason}.")
        assert isinstance(reply, Catalog)
        return reply

    def run(self, script: Script, *, observe: bool = False, mutant: int | None = None) -> Result:
        result, privacy = self._patient(Run(script, observe, mutant)), self._privacy
        if observe and result.raised and _OF_A_FILE.fullmatch(result.raised.message):
            # Under `capsys` a stream is no file, so this test must go without that.
            result = self._patient(Run(script, observe, mutant, captures=False))
        if any(os.path.exists(path) and privacy.is_private(path) for path in result.looked):
            result.unfit = "looked at a private file"
        elif privacy.leaks(script.text):
            result.unfit = "held a secret"
        result.checks = [check for check in result.checks if not privacy.leaks(check.text)]
        if result.raised and privacy.leaks(result.raised.message):
            result.raised = replace(result.raised, message="")
        return result

    def leaks(self, text: str) -> bool:
        return self._privacy.leaks(text)

    def is_published(self, path: str) -> bool:
        return self._privacy.is_published(path)

    def fill(self, case: Case, pins: Pins) -> Result:
        return self._patient(Fill(case, pins))

    def reenact(self, call: RecordedCall, words: frozenset[str]) -> Result:
        return self._result(Reenact(call, words))

    def replay(self, test: str, text: str = "") -> Result:
        return self._result(Replay(test, text))

    def _patient(self, request: Run | Fill) -> Result:
        """A run that goes round in circles is cut short, unless it has got somewhere new."""
        result = self._result(replace(request, patience=self._patience))
        known = len(self._met)
        self._met.update(result.lines, result.covered)
        if result.repeats > self._patience and len(self._met) > known:
            result = self._result(request)
        if not result.unfit:
            self._patience = max(self._patience, limits.REPEATS_FACTOR * result.repeats)
        return result

    def _result(self, request: Run | Fill | Reenact | Replay) -> Result:
        allowed = (self.setup.seconds + limits.LATE_IMPORT_SECONDS) * limits.WALL_FACTOR
        reply = self._ask(request, allowed)
        if isinstance(reply, Lost):
            return Result(unfit=reply.reason)
        assert isinstance(reply, Result)
        if reply.escaped:
            self._child.stop()
        elif reply.imported and self.setup.stage is Stage.SEARCH:
            self._note_imports(reply.imported)
        return reply

    def _note_imports(self, modules: tuple[str, ...]) -> None:
        """Once workers keep importing the same, the sandbox starts again with those imported."""
        self._imports.update(modules)
        if sum(self._imports.values()) - len(self._imports) >= limits.REPEATED_IMPORTS:
            repeated = (name for name, count in self._imports.items() if count > 1)
            preloaded = tuple(dict.fromkeys((*self.setup.preloaded, *repeated)))
            self._imports.clear()
            if preloaded != self.setup.preloaded:
                self.setup = replace(self.setup, preloaded=preloaded)
                self._child.stop()

    def _ask(self, request: object, seconds: float) -> object:
        if not self._child.is_running:
            self._child = self._start()
        return self._child.ask(request, seconds)

    def _start(self) -> Child:
        child = Child(self.setup)
        if child.loaded.failure:
            child.stop()
            raise ExploreError(f"Cannot import {self.setup.module}: {child.loaded.failure.reason}.")
        return child
