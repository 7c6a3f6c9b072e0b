"""Time and chance, as the code under test sees them.

A search runs on a fixed clock and fixed random numbers, so that it can be repeated. One check of
the written tests runs on a shifted clock, which shows the assertions that would fail another day.
"""

import datetime
import gc
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from branchseed.explore import limits

_FIXED_START = 1_750_000_000.0
_TICK = 0.001  # At every look, so that a loop that waits for the clock ends.
_SHIFT = 500 * 86_400 + 7 * 3_600 + 23 * 60 + 17.5  # Changes every field of a date and time.


class Clock:
    """Install it before the module is imported, which may copy the functions."""

    def __init__(self, mode: str, refuse: Callable[[str], None]) -> None:
        self._fixed = mode == "fixed"
        self._refuse = refuse
        self._real_sleep = time.sleep
        self._elapsed = self._slept = 0.0
        self._random = random.Random(0)
        _replace(time, sleep=self._sleep)
        if self._fixed:
            _set_calendar(lambda: _FIXED_START + self._tick())
            for name in ("monotonic", "perf_counter", "process_time"):
                _replace(time, **{name: self._tick, f"{name}_ns": lambda: int(self._tick() * 1e9)})
            _replace(os, urandom=self._random.randbytes)
            _replace(random, _urandom=self._random.randbytes)
        elif mode == "shifted":
            real = time.time
            _set_calendar(lambda: real() + _SHIFT)
        self.reset()

    def reset(self) -> None:
        self._elapsed = self._slept = 0.0
        if self._fixed:
            random.seed(0)
            self._random.seed(0)

    def _tick(self) -> float:
        self._elapsed += _TICK
        return self._elapsed

    def _sleep(self, seconds: float) -> None:
        if isinstance(seconds, int | float) and seconds > 0:
            self._slept += seconds
            if self._slept > limits.SLEEP_SECONDS:
                self._refuse("slept too long")
            if self._fixed:
                self._elapsed += seconds
                return
        self._real_sleep(seconds)


def _replace(module: object, **functions: object) -> None:
    vars(module).update(functions)


def _set_calendar(now: Callable[[], float]) -> None:
    def defaulting(original: Callable[[float], object]) -> Callable[..., object]:
        return lambda seconds=None: original(now() if seconds is None else seconds)

    strftime, localtime = time.strftime, time.localtime
    _replace(
        time,
        time=lambda: now(),  # noqa: PLW0108 (a bound method would show its owner)
        time_ns=lambda: int(now() * 1e9),
        ctime=defaulting(time.ctime),
        gmtime=defaulting(time.gmtime),
        localtime=defaulting(localtime),
        strftime=lambda form, moment=None: strftime(form, moment or localtime(now())),
    )

    def utcnow(cls: Any) -> Any:
        return cls.fromtimestamp(now(), datetime.timezone.utc).replace(tzinfo=None)

    # These classes read the clock in C. A subclass in their place would change what `isinstance`
    # and `repr` say, so their own dictionaries are edited.
    gc.get_referents(vars(datetime.date))[0]["today"] = classmethod(
        lambda cls: cls.fromtimestamp(now())
    )
    gc.get_referents(vars(datetime.datetime))[0].update(
        now=classmethod(lambda cls, tz=None: cls.fromtimestamp(now(), tz)),
        utcnow=classmethod(utcnow),
    )
    getattr(sys, "_clear_internal_caches", getattr(sys, "_clear_type_cache", lambda: None))()
