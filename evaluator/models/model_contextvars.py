"""contextvars, for a program with one context."""

from typing import Any

from _evaluator import lacks, put_attribute, sealed, unknown

_UNSET = object()


@sealed("var")
@lacks("MISSING old_value __enter__ __exit__ __reduce__")
class Token:
    __hash__ = None

    def __new__(cls) -> Any:
        raise RuntimeError("only a variable makes tokens")


@sealed("name")
@lacks("__reduce__")
class ContextVar:
    _model_value = _UNSET

    def __init__(self, name: str, /, *, default: Any = _UNSET) -> None:
        if not isinstance(name, str):
            raise TypeError("the name must be a str")
        put_attribute(self, "name", name)
        put_attribute(self, "_model_default", default)

    def get(self, default: Any = _UNSET, /) -> Any:
        for value in (self._model_value, default, self._model_default):
            if value is not _UNSET:
                return value
        raise LookupError(self)

    def set(self, value: Any, /) -> Any:
        token = object.__new__(Token)
        put_attribute(token, "var", self)
        put_attribute(token, "_model_earlier", [self._model_value])
        put_attribute(self, "_model_value", value)
        return token

    def reset(self, token: Any, /) -> None:
        if not token._model_earlier or token.var is not self:
            unknown()
        put_attribute(self, "_model_value", token._model_earlier.pop())
