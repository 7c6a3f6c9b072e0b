"""Branch-wise seeding for Python test generation: which inputs take this branch?

PYTEST_DONT_REWRITE, or pytest would warn under `branchseed trace` that this is imported already.
"""

from typing import TYPE_CHECKING

from branchseed._native import UsageError, __version__
from branchseed.contexts import context, current_context, set_context
from branchseed.engine import Engine
from branchseed.results import (
    Branch,
    Context,
    Goal,
    IndexReport,
    Problem,
    Seed,
    Seeds,
    StoreReport,
    Surrounding,
)

if TYPE_CHECKING:
    from branchseed.string_extractor import StringExtractor

__all__ = [
    "Branch",
    "Context",
    "Engine",
    "Goal",
    "IndexReport",
    "Problem",
    "Seed",
    "Seeds",
    "StoreReport",
    "StringExtractor",
    "Surrounding",
    "UsageError",
    "__version__",
    "context",
    "current_context",
    "set_context",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        # On first use, so that a traced program does not pay for the cache's imports.
        if name == "StringExtractor":
            from branchseed.string_extractor import StringExtractor

            return StringExtractor
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
