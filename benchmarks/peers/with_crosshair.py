"""CrossHair: what `crosshair cover --coverage_type path` does, kept going for all of its time."""

import inspect
import math
import sys
from typing import Any

import crosshair.core_and_libs  # noqa: F401 (it registers the library's models)
from crosshair.core import deep_realize
from crosshair.fnutil import FunctionInfo
from crosshair.options import DEFAULT_OPTIONS
from crosshair.path_cover import CoverageType, path_cover
from crosshair.pure_importer import prefer_pure_python_imports
from crosshair.tracers import NoTracing

from peers import harness
from peers.signatures import Signature


class Tool(harness.Tool):
    def load(self, module: str) -> Any:
        with prefer_pure_python_imports():
            return super().load(module)

    def search(self, module: Any, signature: Signature, seed: int, seconds: float) -> None:
        record = self.recorder(signature)

        # The command prints only at its end, and then only paths that add to the function's own
        # coverage. Here every path counts, as soon as it is solved.
        def save(bound: inspect.BoundArguments) -> str:
            arguments = deep_realize(dict(bound.arguments))
            with NoTracing():
                record(arguments)
            return ""

        options = DEFAULT_OPTIONS.overlay(
            per_condition_timeout=seconds,
            per_path_timeout=min(math.sqrt(seconds), seconds / 2),
            max_uninteresting_iterations=sys.maxsize,
        )
        function = FunctionInfo.from_fn(harness.typed(module, signature))
        path_cover(function, options, CoverageType.PATH, save, on_nondeterminism=lambda: None)
