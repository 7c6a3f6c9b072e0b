"""time's clocks. A likely reading lets the evaluator go on with deadlines."""

from _evaluator import likely


def time() -> float:
    return likely(1_900_000_000.0)


def monotonic() -> float:
    return likely(1000.0)


perf_counter = monotonic
