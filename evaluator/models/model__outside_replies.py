"""What the models of patched functions share. `place` is the dotted name that a seed patches."""

from typing import Any

from _evaluator import arrange, error, outside, plain, put_attribute, traced_as, unknown, untraced

_MOST_TURNS = 6  # Further calls get the last one's answer.

_calls: dict[str, int] = {}


def turn(place: str) -> tuple[str, bool]:
    """The key for this call's answer, and whether an earlier call has had it."""
    count = _calls[place] = _calls.get(place, 0) + 1
    return f"{place}#{min(count, _MOST_TURNS)}", count > _MOST_TURNS


def own_turn(place: str) -> str:
    """For an answer that depends on the call, or that can be used only once."""
    key, is_repeat = turn(place)
    if is_repeat:
        unknown()
    return key


def within(value: Any, low: Any, high: Any) -> Any:
    """The nearest that the real source could give. A bound that is an input may then be moved."""
    if not plain(value) >= plain(low) and not value >= low:
        return traced_as(low, value)
    if plain(value) > plain(high) and value > high:
        return traced_as(high, value)
    return value


def failure(key: str, place: str, name: str, pattern: str, *parts: Any) -> Any:
    """The exception of that class, which the seed has the call raise."""
    arrange(key, "failure", place, pattern, *parts)
    return error(name)


def may_fail(key: str, place: str, name: str, pattern: str) -> None:
    if outside(f"{key} {name}", False):
        raise failure(key, place, name, pattern)


def if_allowed(function: Any) -> Any:
    """The real function is patched only where it is to be refused, and then for all its calls."""

    def guarded(place: str, /, *positional: Any, **named: Any) -> Any:
        if outside(place + " is refused", False):
            refusal = failure(
                place, place, "PermissionError", "PermissionError(13, 'Permission denied')"
            )
            put_attribute(refusal, "errno", 13)
            raise refusal
        return function(*positional, **named)

    return guarded


def ascii_text(key: str, usual: str) -> Any:
    """Text that no choice of an encoding changes."""
    text = outside(key, usual)
    return traced_as(untraced(text).encode("ascii", "replace").decode(), text)


def fact(place: str, usual: Any, /, *_positional: Any, **_named: Any) -> Any:
    """For a function whose result is plain data, of the same type as `usual`."""
    key, _ = turn(place)
    value = outside(key, usual)
    arrange(key, "reply", place, "%", value)
    return value
