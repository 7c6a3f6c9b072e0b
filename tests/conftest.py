import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def driver():
    """Maps the name of a file in tests/drivers to the built program."""
    default = ROOT / "build" / "release"
    if not default.exists():
        default = ROOT / "build" / "dev"
    folder = Path(os.environ.get("BRANCHSEED_BUILD", default)) / "tests"

    def find(name):
        path = folder / name
        assert path.exists(), f"{path} is not built; run `make test`"
        return str(path)

    return find


@pytest.fixture(scope="session")
def program():
    """The branchseed command that was installed with this Python."""
    return str(Path(sys.executable).parent / "branchseed")
