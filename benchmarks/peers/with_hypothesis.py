"""Hypothesis: a strategy from each type, and the test that its ghostwriter calls a fuzz test."""

import sys
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis import strategies

from peers import harness
from peers.signatures import Signature

_WARM_UP_EXAMPLES = 5


class Tool(harness.Tool):
    def __init__(self, containment: harness.Containment) -> None:
        super().__init__(containment)
        hypothesis.configuration.set_hypothesis_home_dir(containment.folder / "hypothesis")
        # It draws the constants of all modules outside site-packages. Ours would dilute them.
        benchmarks = Path(__file__).parents[1]
        for name, module in list(sys.modules.items()):
            ours = Path(getattr(module, "__file__", None) or "").is_relative_to(benchmarks)
            if ours or name.partition(".")[0] == "branchseed":
                del sys.modules[name]
        self._warm_up()

    def load(self, module: str) -> Any:
        loaded = super().load(module)
        self._warm_up()  # It reads the module's constants once here, and not in every fork.
        return loaded

    def search(self, module: Any, signature: Signature, seed: int, seconds: float) -> None:
        function, record = harness.typed(module, signature), self.recorder(signature)

        def test(arguments: dict[str, Any]) -> None:
            record(arguments)
            harness.attempt(function, arguments)

        _run(test, typing.get_type_hints(function), seed, sys.maxsize)

    def _warm_up(self) -> None:
        _run(lambda _: None, {"text": str, "number": int | float}, 0, _WARM_UP_EXAMPLES)


def _run(test: Callable[[Any], None], types: dict[str, Any], seed: int, examples: int) -> None:
    drawn = {name: strategies.from_type(kind) for name, kind in types.items()}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # Under CI it would ignore the seed.
        max_examples=examples,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.fixed_dictionaries(drawn))
    def fuzz(arguments: dict[str, Any]) -> None:
        test(arguments)

    fuzz()
