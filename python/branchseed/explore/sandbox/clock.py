"""Time, as the code under test sees it.

The date and the time of day stand still, as they will in a written test. What such a test cannot
stop, the timers and the times in log records, is steady in a search and moves in the checks.
"""

import contextlib
import datetime
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from branchseed import _native
from branchseed.explore import limits
from branchseed.explore.conditions import MOMENT

SLEPT = "slept too long"
_TICK = 0.001  # At every look at a timer, so that a loop that waits for it ends.
SHIFT = 500 * 86_400 + 7 * 3_600 + 23 * 60 + 17.5  # Changes every field of a date and time.


class Clock:
    """Install it before the module is imported, which may copy the functions."""

    def __init__(
        self,
        refuse: Callable[[str], None],
        on_reading: Callable[[], None] = lambda: None,
        *,
        steady: bool = False,
        moment: float | None = None,
        shift: float = 0.0,
    ) -> None:
        self._refuse = refuse
        self._on_reading = on_reading
        self.overhear: Callable[[], None] = lambda: None
        """Is called at each reading, like `on_reading`."""
        self._steady = steady
        self._moment = moment
        self._real_sleep, real = time.sleep, time.time
        self._moving: Callable[[], float] = lambda: (
            MOMENT + self._tick() if steady else real() + shift
        )
        self.reset()
        vars(time).update(sleep=self._sleep)
        _set_calendar(self._now, self._moving)
        for name in ("monotonic", "perf_counter", "process_time") if steady else ():
            vars(time).update({name: self._tick, f"{name}_ns": lambda: int(self._tick() * 1e9)})

    def reset(self) -> None:
        self._elapsed = self._slept = 0.0
        self._readings = 0

    @contextlib.contextmanager
    def travel(self, moment: float, *, tick: bool) -> Iterator["Clock"]:
        """As time-machine's, for a written file."""
        assert not tick
        before, self._moment = self._moment, moment
        try:
            yield self
        finally:
            self._moment = before

    def fixed(self, moment: str) -> contextlib.AbstractContextManager["Clock"]:
        """As a written file's `_fixed_clock`."""
        self._on_reading()
        seconds = datetime.datetime.fromisoformat(f"{moment}+00:00").timestamp()
        return self.travel(seconds, tick=False)

    def shift(self, seconds: float) -> None:
        self._moment = (self._moment or MOMENT) + seconds

    def _now(self) -> float:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals is globals():
            frame = frame.f_back
        if self._moment is None or frame.f_globals.get("__name__") == "logging":
            return self._moving()
        self._on_reading()
        self.overhear()
        self._readings += 1
        if self._readings > limits.CLOCK_READINGS:
            self._refuse("waited for the clock")
        return float(self._moment)

    def _tick(self) -> float:
        self._elapsed += _TICK
        return self._elapsed

    def _sleep(self, seconds: float) -> None:
        if isinstance(seconds, int | float) and seconds > 0:
            self._slept += seconds
            if self._slept > limits.SLEEP_SECONDS:
                self._refuse(SLEPT)
            if self._steady:
                self._elapsed += seconds
                return
        self._real_sleep(seconds)


def _set_calendar(now: Callable[[], float], moving: Callable[[], float]) -> None:
    def defaulting(original: Callable[[float], object]) -> Callable[..., object]:
        return lambda seconds=None: original(now() if seconds is None else seconds)

    strftime, localtime, ctime, asctime = time.strftime, time.localtime, time.ctime, time.asctime
    vars(time).update(
        time=lambda: now(),  # noqa: PLW0108 (a bound method would show its owner)
        time_ns=lambda: int(now() * 1e9),
        ctime=lambda seconds=None: ctime(moving() if seconds is None else seconds),
        asctime=lambda moment=None: asctime(moment or localtime(moving())),
        gmtime=defaulting(time.gmtime),
        localtime=defaulting(localtime),
        strftime=lambda form, moment=None: strftime(form, moment or localtime(now())),
    )

    def by_id(clock: int, read: Callable[[int], float] = time.clock_gettime) -> float:
        return now() if clock == time.CLOCK_REALTIME else read(clock)

    vars(time).update(clock_gettime=by_id, clock_gettime_ns=lambda clock: int(by_id(clock) * 1e9))

    def utcnow(cls: Any) -> Any:
        return cls.fromtimestamp(now(), datetime.timezone.utc).replace(tzinfo=None)

    # These classes read the clock in C. A subclass in their place would change what `isinstance`
    # and `repr` say, so their own dictionaries are edited.
    for cls, name, function in (
        (datetime.date, "today", lambda cls: cls.fromtimestamp(now())),
        (datetime.datetime, "now", lambda cls, tz=None: cls.fromtimestamp(now(), tz)),
        (datetime.datetime, "utcnow", utcnow),
    ):
        _native.set_on_type(cls, name, classmethod(function))
