"""Checks for the packages that the adapters need and branchseed itself does not."""

from __future__ import annotations

import platform
import re
import sys
from importlib import metadata


def require(package: str, *, at_least: str, below: str, python: tuple[int, int] = (3, 10)) -> None:
    """Raises ImportError, naming the supported versions, unless one of them is installed.

    `python` is the oldest that the package runs on. The package is not imported.
    """
    if sys.version_info < python:
        oldest, own = ".".join(map(str, python)), platform.python_version()
        raise ImportError(
            f"{package} needs Python {oldest} or later, and this is {own}.", name=package
        )
    try:
        found = metadata.version(package)
    except metadata.PackageNotFoundError:
        found = None
    if found and _release(at_least) <= _release(found) < _release(below):
        return
    state = f"{found} is installed" if found else "it is not installed"
    wanted = f"{package}>={at_least},<{below}"
    message = f"branchseed needs {wanted}, but {state}; run `pip install '{wanted}'`."
    raise ImportError(message, name=package)


def _release(version: str) -> tuple[int, ...]:
    """A pre-release counts as its release, and 4.1.0 as 4.1."""
    numbers = re.match(r"\d+(\.\d+)*", version)
    release = [int(part) for part in numbers[0].split(".")] if numbers else []
    while release and release[-1] == 0:
        release.pop()
    return tuple(release)
