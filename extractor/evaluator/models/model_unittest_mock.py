"""unittest.mock.Mock, which the solver passes for a function whose result it wants to choose."""

from typing import Any

from _evaluator import unknown


class Mock:
    def __init__(self, *, return_value: Any) -> None:
        self.return_value = return_value

    def __call__(self, /, *_positional: Any, **_named: Any) -> Any:
        return self.return_value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return unknown()
