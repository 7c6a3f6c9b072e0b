"""re.sub with a function for the replacement."""

import re
from typing import Any

from _evaluator import plain


def _substitute(pattern: Any, repl: Any, string: Any, count: int = 0) -> Any:
    if not callable(repl):
        return pattern.sub(repl + repl[:0], string + string[:0], count)
    count += 0
    result = string[:0]
    done = 0
    for number, found in enumerate(pattern.finditer(string)):
        if count and number >= count:
            break
        piece = repl(found)
        result += string[done : found.start()] + (string[:0] if plain(piece) is None else piece)
        done = found.end()
    return result + string[done:]


def _substitute_and_count(pattern: Any, repl: Any, string: Any, count: int = 0) -> Any:
    found = len(list(pattern.finditer(string)))
    return _substitute(pattern, repl, string, count), max(0, min(found, count or found))


def _sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return _substitute(re.compile(pattern, flags), repl, string, count)
