"""unittest.mock.Mock, which the solver passes for a function whose result it wants to choose."""

from typing import Any

from _evaluator import unknown, untraced


class Mock:
    def __init__(self, *, return_value: Any, side_effect: Any = None) -> None:
        self.return_value = return_value
        self.side_effect = side_effect

    def __call__(self, /, *_positional: Any, **_named: Any) -> Any:
        effect = untraced(self.side_effect)
        if effect is None:
            return self.return_value
        if isinstance(effect, type) and issubclass(effect, BaseException):
            raise effect
        return unknown()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return unknown()
