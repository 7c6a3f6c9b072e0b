"""Branch-wise seeding for Python test generation: which inputs take this branch?

PYTEST_DONT_REWRITE, or pytest would warn under `branchseed trace` that this is imported already.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from branchseed._native import UsageError, __version__
from branchseed.contexts import context, current_context, set_context

if TYPE_CHECKING:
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

    def __getattr__(name: str) -> object:
        # On first use, since every traced process imports this package and few need these.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = {"Engine": "engine", "StringExtractor": "string_extractor"}.get(name, "results")
        value = globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
