"""Which file a module's name stands for, as seen from the process of a command."""

import sys
from collections.abc import Sequence

from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.loading import locate


def file_of(module: str, import_path: Sequence[str]) -> str:
    """Found without importing it. Empty if there is none, which its import will then explain."""
    usual, sys.path = sys.path, list(import_path)
    try:
        return locate(module)
    except (ExploreError, ValueError):
        return ""
    finally:
        sys.path = usual
