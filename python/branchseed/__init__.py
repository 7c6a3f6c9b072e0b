"""Branch-wise seeding for Python test generation: which inputs take this branch?"""

from branchseed._native import UsageError, __version__
from branchseed.engine import Engine
from branchseed.results import Branch, Goal, IndexReport, Problem, Seed, Seeds

__all__ = [
    "Branch",
    "Engine",
    "Goal",
    "IndexReport",
    "Problem",
    "Seed",
    "Seeds",
    "UsageError",
    "__version__",
]
