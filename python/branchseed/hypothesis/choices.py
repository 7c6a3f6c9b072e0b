"""The choices from which a strategy makes a given value.

Hypothesis shrinks and replays an example as a sequence of choices. Finding those for a seed proves
that the strategy holds it, and lets the shrinker go on from it. There is no public way to do that,
so this is the one module that uses Hypothesis's internals. If a search for choices goes wrong, it
only finds none.
"""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.control import BuildContext, current_build_context
from hypothesis.errors import StopTest

_PRIMITIVES = (bool, int, float, str, bytes)
_ALTERNATIVES = 4  # Of a `one_of`, that a guess tries.
_MEMBERS = 32  # Of a `sampled_from`.
_REPEATED_BYTES = 1_000  # An example may have about 8,000.


@dataclass(frozen=True)
class Finding:
    choices: Sequence[Any] | None = None
    """None unless the strategy was seen to make the value."""
    is_refuted: bool = False
    """Whether Hypothesis knows that it cannot."""


def find(strategy: st.SearchStrategy[Any], value: object) -> Finding:
    inverted = None
    with suppress(Exception):
        inverted = strategy._invert(value)  # Only recent versions have it.
    if type(inverted).__name__ == "Impossible":
        return Finding(is_refuted=True)
    for attempt in _attempts(inverted, value):
        with suppress(Exception, StopTest):
            from hypothesis.internal.conjecture.data import ConjectureData

            data = ConjectureData.for_choices(attempt)
            with BuildContext(data, wrapped_test=find):
                if _same(data.draw(strategy), value):
                    return Finding(data.nodes if data.length <= _REPEATED_BYTES else ())
    return Finding()


def below(count: int) -> int:
    """Not through `st.integers`, whose draws Hypothesis spends examples on copying about."""
    return current_build_context().data.draw_integer(0, count - 1)


def fixed(value: int) -> int:
    return current_build_context().data.draw_integer(forced=value)


def repeat(choices: Sequence[Any]) -> None:
    """Makes those choices in the running example, as if its strategy had been drawn from."""
    for node in choices:
        draw = getattr(current_build_context().data, f"draw_{node.type}")
        draw(**node.constraints, forced=node.value)


def pattern_test(strategy: Any) -> Callable[[Any], object] | None:
    """For a plain `from_regex`, which is to make any text that fits, the test of that."""
    with suppress(Exception):
        options = inspect.signature(st.from_regex).bind(
            *strategy._LazyStrategy__args, **strategy._LazyStrategy__kwargs
        )
        is_plain = not strategy._transformations and options.arguments.get("alphabet") is None
        if strategy.function.__name__ == "from_regex" and is_plain:
            pattern = re.compile(options.arguments["regex"])
            return pattern.fullmatch if options.arguments.get("fullmatch") else pattern.search
    return None


def is_registered(hint: object) -> bool:
    """Whether `register_type_strategy` was given a class from outside the standard library."""
    with suppress(Exception):
        from hypothesis.strategies._internal.types import _global_type_lookup

        is_standard = hint.__module__.partition(".")[0] in sys.stdlib_module_names
        return not is_standard and hint in _global_type_lookup
    return False


def _attempts(inverted: object, value: object) -> Iterator[tuple[Any, ...]]:
    if isinstance(inverted, tuple) and all(type(choice) in _PRIMITIVES for choice in inverted):
        yield inverted
    # These get through a `map` or a composite that returns what it drew.
    if (guess := _guess(value)) is not None:
        yield guess
        yield from ((index, *guess) for index in range(_ALTERNATIVES))
    yield from ((index,) for index in range(_MEMBERS))


def _guess(value: Any) -> tuple[Any, ...] | None:
    """The choices of the plainest strategy for such a value."""
    if type(value) in _PRIMITIVES:
        return (value,)
    if value is None:
        return ()
    if not isinstance(value, list | tuple | set | frozenset | dict):
        return None
    choices: list[Any] = []
    for item in value.items() if isinstance(value, dict) else value:
        if (part := _guess(item)) is None:
            return None
        choices += part if isinstance(value, tuple) else (True, *part)
    return tuple(choices) if isinstance(value, tuple) else (*choices, False)


def _same(a: Any, b: Any) -> bool:
    """1, 1.0 and True are different seeds, and NaN is itself."""
    if type(a) is not type(b):
        return False
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    return repr(a) == repr(b) if isinstance(a, float) else a is b or bool(a == b)
