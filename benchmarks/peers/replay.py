"""Scores a tool's calls with coverage.py. Those that `explore` would leave out do not count."""

import json
import mmap
from pathlib import Path

import coverage

from branchseed.explore import limits
from peers import harness

_PATIENCE = 600.0
_FIT, _UNFIT = 1, 2


def replay(module: str, file: str, folder: Path) -> None:
    """Leaves coverage.py's data in the folder."""
    calls = json.loads((folder / "calls.json").read_text())
    meter = coverage.Coverage(
        str(folder / ".coverage"), config_file=False, branch=True, include=[file]
    )
    containment = harness.Containment(folder)
    meter.start()
    namespace = vars(containment.load(module))
    meter.stop()
    verdicts = mmap.mmap(-1, len(calls) + 1)  # Shared with the forks.

    def is_fit(call: str, patience: int) -> bool:
        with containment.guard.armed(limits.CPU_SECONDS * patience, _PATIENCE / limits.WALL_FACTOR):
            try:
                harness.use(eval(call, dict(namespace)))
            except (MemoryError, RecursionError):
                return False
            except (Exception, SystemExit):
                pass
        return not containment.guard.refused

    def sift() -> None:
        for index in range(verdicts.find(b"\0", 0), len(calls)):
            verdicts[index] = _UNFIT  # It stays so if the call ends this fork.
            verdicts[index] = _FIT if is_fit(calls[index], 1) else _UNFIT

    def measure() -> None:
        meter.start()
        for index, call in enumerate(calls):
            if verdicts[index] == _FIT:
                is_fit(call, limits.WALL_FACTOR)
        meter.stop()
        meter.save()

    while verdicts.find(b"\0", 0) < len(calls):
        containment.run(sift, _PATIENCE)
    if not containment.run(measure, _PATIENCE):
        raise SystemExit(f"The calls of {module} could not be run again under coverage.py.")
