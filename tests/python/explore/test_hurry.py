"""Slow cases get only a share of a search that ends on the clock."""

import math
import types

import pytest

from branchseed.explore.search import hurry
from branchseed.generation.cases import Call, Case


@pytest.mark.parametrize(("pace", "is_short"), [(0.01, True), (math.inf, False)])
def test_a_slow_call_rests_until_the_others_have_had_their_time(monkeypatch, pace, is_short):
    clock = types.SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(hurry, "time", clock)
    slow, quick = (Case((Call("Shop"),), (Call(name),)) for name in ("rebuild", "count"))
    watch = hurry.Hurry(pace)
    for case, seconds in ((quick, 0.01), (slow, 3)):
        with watch.timing(case):
            clock.now += seconds
    assert (watch.skips(slow, 2), watch.skips(quick, 2)) == (is_short, False)
    clock.now += 20
    assert not watch.skips(slow, 2)
