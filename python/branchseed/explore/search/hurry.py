"""Keeps slow cases from using up a search that ends on the clock."""

import contextlib
import math
import time
from collections.abc import Iterator

from branchseed.explore import limits
from branchseed.generation.cases import Call, Case


class Hurry:
    """`pace` is the time that there is for one execution. A search that keeps it skips nothing."""

    def __init__(self, pace: float = math.inf) -> None:
        self._pace = pace
        self._started = time.monotonic()
        self._spent = 0.0
        """On slow cases."""
        self._slow: set[str] = set()
        self._quick: set[str] = set()

    @contextlib.contextmanager
    def timing(self, case: Case) -> Iterator[None]:
        started = time.monotonic()
        yield
        seconds, called = time.monotonic() - started, _called(case)
        if seconds > limits.SLOW_SECONDS:
            self._spent += seconds
            self._slow |= called - self._quick or called
        else:
            self._quick |= called

    def skips(self, case: Case, executions: int) -> bool:
        """Whether it calls something that was slow, and such cases have had their share."""
        elapsed = time.monotonic() - self._started
        is_over = executions * self._pace < elapsed < self._spent / limits.SLOW_SHARE
        return is_over and not self._slow.isdisjoint(_called(case))


def _called(case: Case) -> set[str]:
    return {node.action or node.name for node in case.nodes() if isinstance(node, Call)}
