"""Starts a command with no network at all, where Linux lets a user have a network namespace."""

import functools
import os
import shutil
import subprocess

_UNSHARE = ("unshare", "--net", "--map-root-user")


@functools.cache
def prefix() -> tuple[str, ...]:
    """What to put before the command. Without a namespace, only the guards in Python remain."""
    works = shutil.which(_UNSHARE[0]) and not (
        subprocess.run([*_UNSHARE, "true"], capture_output=True, check=False).returncode
    )
    return _UNSHARE if works else ()


def environment(**added: str) -> dict[str, str]:
    """Without proxies, and without what would make the user's own settings part of a result."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith(("_proxy", "_ca_bundle"))
        and not name.startswith(("PYTEST_", "COVERAGE_", "XDG_", "SSL_CERT_"))
    }
    return kept | {"PYTHONHASHSEED": "0"} | added
