"""The parts of a run that an experiment may replace; benchmarks/ has those that do."""

import math
import random
from typing import NamedTuple

from branchseed.explore.catalog import Catalog
from branchseed.explore.search.archive import Archive
from branchseed.explore.search.pools import GlobalPool, Pool
from branchseed.explore.search.seeding import BranchPool
from branchseed.generation.cases import Case
from branchseed.generation.supply import Supply


class Parts(NamedTuple):
    """What a pool is made from."""

    supply: Supply
    archive: Archive
    catalog: Catalog
    rng: random.Random
    pace: float = math.inf
    """The seconds on the clock that there are for each execution of the budget."""


class Variant:
    """This one is `explore` as users run it."""

    every_comparison = False
    """Whether operands are recorded whatever the pool choice."""
    uses_recordings = True
    """Whether the search learns from the store."""
    uses_blanks = True
    """Whether it also runs cases whose inputs take shape from their use."""

    def catalog(self, catalog: Catalog) -> Catalog:
        """What the search may call."""
        return catalog

    def admits(self, case: Case) -> bool:
        """Whether the search may run it."""
        return True

    def pool(self, name: str, file: str, parts: Parts) -> Pool:
        if name == "branch":
            return BranchPool(*parts)
        return GlobalPool(parts.supply.global_pool(file), parts.rng) if name == "global" else Pool()
