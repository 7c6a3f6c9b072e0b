"""Calls two functions with seeds from the global pool, and then from each branch's own pool."""

import sys
import tempfile
from pathlib import Path

import orders

from branchseed import Branch, Engine, Seed

EVERY_CONSTANT = 1000


def outcome_of(seed: Seed) -> object:
    names = dict(vars(orders))
    exec("\n".join([*seed.imports, *seed.setup]), names)
    try:
        return eval(seed.call, names)
    except ValueError as error:
        return error


def compare(engine: Engine, branch: Branch, wanted: str) -> bool:
    """Whether the branch's own pool gets the wanted result and the global pool does not."""
    print(f"\n{branch.file}:{branch.line}  {branch.text}")
    drawn = engine.seeds(branch, pool="global", k=EVERY_CONSTANT)
    hits = sum(outcome_of(seed) == wanted for seed in drawn)
    print(f"  global pool:  {hits} of its {len(drawn)} calls return {wanted!r}")
    best = engine.seeds(branch, k=1)[0]
    result = outcome_of(best)
    print(f"  {best.origin + ' pool:':13} {best.call} returns {result!r}")
    print(f"                {best.why}")
    return result == wanted and hits == 0


def main() -> int:
    with tempfile.TemporaryDirectory() as store:
        engine = Engine(Path(orders.__file__), store=store)
        last = {branch.function: branch for branch in engine.branches()}
        print("From the source alone:", end="")
        static = compare(engine, last["shipping"], "air freight")

        print("\nAfter recording one call that misses, discount('staff:guess'):", end="")
        with engine.recording():
            orders.discount("staff:guess")
        dynamic = compare(engine, last["discount"], "staff price")
    return 0 if static and dynamic else 1


if __name__ == "__main__":
    sys.exit(main())
