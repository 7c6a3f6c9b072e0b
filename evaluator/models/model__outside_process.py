"""What a process is given: its variables, its command line and its standard input."""

from collections.abc import Callable
from typing import Any

from _evaluator import (
    ambient,
    arrange,
    in_part,
    is_sure,
    likely,
    outside,
    plain,
    regrettably,
    sort_of,
    traced_as,
    unknown,
    untraced,
)
from _outside.files import expand_user
from _outside.replies import fact
from _outside.streams import lines_of

_USUAL_LINES = 3
_MOST_LINES = 8

_variables: dict[str, Any] = {}
_questions: list[str] = []
_state: dict[str, Any] = {"typed": "", "lines": 0, "has_ended": False}


def _entry(name: Any) -> Any:
    """A dict with that variable or without it. The rules for dicts then do the rest."""
    if not isinstance(name, str):
        raise TypeError("the name must be a str")
    if regrettably(name == "") or not plain(name).isprintable() or "=" in plain(name):
        return unknown(name)
    bare = untraced(name)
    if bare in _variables:
        return _variables[bare]
    if bare == "HOME":
        return {bare: expand_user("~")}
    table = _variables[bare] = ambient("variable " + bare, {}, {"": ""})
    if is_sure(table):
        arrange("variable " + bare, "variable", bare, "", untraced(table).get(bare))
    return table


@in_part
class _Environment:
    """os.environ, or a copy of it."""

    _model_source = True

    def __init__(self, changed: dict[str, Any]) -> None:
        self._model_changed = changed

    def _model_entry(self, key: Any) -> Any:
        if sort_of(key) == "str" and plain(key) in self._model_changed:
            return self._model_changed[plain(key)]
        return _entry(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self._model_entry(key).get(plain(key), default)

    def __getitem__(self, key: Any) -> Any:
        return self._model_entry(key)[plain(key)]

    def __contains__(self, key: Any) -> Any:
        return plain(key) in self._model_entry(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        if self is _ENVIRONMENT:
            # To read it first has the seed put it back.
            _entry(key)
            if not isinstance(value, str):
                raise TypeError("the value must be a str")
            if not plain(value).isprintable() or plain(key) == "HOME":
                unknown()
        self._model_changed[plain(key)] = {plain(key): value}

    def update(self, more: Any = (), /, **named: Any) -> None:
        for key, value in dict(more, **named).items():
            self[key] = value

    def setdefault(self, key: Any, value: Any) -> Any:
        if key not in self:
            self[key] = value
        return self[key]

    def pop(self, key: Any, /, *default: Any) -> Any:
        value = self.get(key, *default) if default else self[key]
        if plain(key) == "HOME":
            unknown()
        self._model_changed[plain(key)] = {}
        return value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def copy(self) -> Any:
        return _Environment(dict(self._model_changed))

    def __iter__(self) -> Any:
        return iter(unknown())

    def __len__(self) -> Any:
        return unknown()

    def __eq__(self, _other: object) -> Any:
        return unknown()

    __or__ = __ror__ = __ior__ = __eq__


_ENVIRONMENT = _Environment({})


def getenv(key: Any, default: Any = None) -> Any:
    return _ENVIRONMENT.get(key, default)


def environment() -> Any:
    return _ENVIRONMENT


def command_line(compose: Callable[[], list[str]] | None = None) -> Any:
    """sys.argv. A parser that is the first to read it can `compose` the words from its options."""
    if "words" not in _state:
        words = outside("arguments", [], [""]) if compose is None else compose()
        arrange("arguments", "arguments", "", "", words)
        _state["words"] = ["program"] + words
    return _state["words"]


def _typed(text: str) -> None:
    _state["typed"] += untraced(text)
    arrange("input", "input", "", "", _state["typed"])


def _next_line(question: Any = "") -> Any:
    """Without its end. None if the input has ended, as it usually has once a loop comes round."""
    count = _state["lines"]
    is_again = question in _questions if question else count >= _USUAL_LINES
    _questions.append(question)
    if _state["has_ended"] or count == _MOST_LINES or outside(f"input ends {count}", is_again):
        _state["has_ended"] = True
        return _typed("")
    line = outside(f"input line {count}", "")
    line = traced_as(untraced(line).replace("\n", " ").replace("\r", " "), line)
    _state["lines"] = count + 1
    _typed(line + "\n")
    return line


def prompt(text: Any = "", /) -> Any:
    line = _next_line(untraced(text) if sort_of(text) == "str" else "")
    if plain(line) is None:
        raise EOFError("the input has ended")
    return line


@in_part
class _Input:
    def readline(self) -> Any:
        line = _next_line()
        return "" if plain(line) is None else line + "\n"

    def read(self) -> Any:
        if _state["has_ended"]:
            return ""
        rest = outside("input rest", "")
        _state["has_ended"] = True
        _typed(rest)
        return rest

    def readlines(self) -> Any:
        return lines_of(self.read())

    def __iter__(self) -> Any:
        lines = self.readlines()
        # How much of it a loop takes is not followed.
        _state["has_ended"] = likely(True)
        return iter(lines)

    def __next__(self) -> Any:
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def isatty(self) -> Any:
        return fact("sys.stdin.isatty", False)

    def __enter__(self) -> Any:
        return unknown()

    def __exit__(self, *_exception: Any) -> None:
        return None


_INPUT = _Input()


def standard_input() -> Any:
    _typed("")
    return _INPUT
