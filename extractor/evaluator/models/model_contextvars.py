"""contextvars, for a program with one context."""

from typing import Any

_UNSET = object()


class ContextVar:
    def __init__(self, name: str, *, default: Any = _UNSET) -> None:
        self.name = name
        self._default = default
        self._value = _UNSET

    def get(self, default: Any = _UNSET, /) -> Any:
        for value in (self._value, default, self._default):
            if value is not _UNSET:
                return value
        raise LookupError(self.name)

    def set(self, value: Any, /) -> Any:
        token = [self._value]
        self._value = value
        return token

    def reset(self, token: Any, /) -> None:
        self._value = token[0]
