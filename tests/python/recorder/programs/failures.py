"""Tracebacks and warnings name the same places."""

import traceback
import warnings


class Vague:
    def __bool__(self):
        raise ValueError("neither true nor false")


def less(a, b):
    if a < b:
        return a
    return None


def truth(value):
    if value:
        return 1
    return 0


def either(value):
    return value or 1


def method(text):
    if text.startswith(1):
        return 1
    return 0


def loop(items):
    for _ in items:
        pass


def claim(a, b):
    assert a == b, "differs"


def endless(n):
    if n >= 0:
        endless(n + 1)


def old(value):
    if warnings.warn("old", UserWarning, stacklevel=2) is value:
        return value
    return None


CALLS = [(less, 1, ""), (truth, Vague()), (either, Vague()), (method, ""), (loop, 1), (claim, 1, 2)]
for function, *arguments in CALLS:
    try:
        function(*arguments)
    except (TypeError, ValueError, AssertionError):
        traceback.print_exc(limit=-2)
try:
    endless(0)
except RecursionError:
    print("too deep")
for _ in range(2):
    old(None)
