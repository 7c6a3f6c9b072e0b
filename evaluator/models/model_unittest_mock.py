"""unittest.mock.Mock, which the solver passes for a function whose result it wants to choose."""

from typing import Any

from _evaluator import lacks, sort_of, unknown, untraced


@lacks(
    "assert_any_call assert_called assert_called_once assert_called_once_with assert_called_with",
    "assert_has_calls assert_not_called attach_mock call_args call_args_list call_count called",
    "configure_mock mock_add_spec mock_calls reset_mock __delattr__ __dict__",
)
class Mock:
    def __init__(self, *, return_value: Any, side_effect: Any = None) -> None:
        self.return_value = return_value
        is_kept = sort_of(side_effect) in ("NoneType", "external", "function", "type")
        self.side_effect = side_effect if is_kept else unknown()  # A list becomes an iterator.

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
