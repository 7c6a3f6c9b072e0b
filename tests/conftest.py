import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def driver():
    """Maps the name of a file in tests/drivers to the built program."""
    folder = Path(os.environ.get("BRANCHSEED_BUILD", ROOT / "build" / "dev")) / "tests"

    def find(name):
        path = folder / name
        assert path.exists(), f"{path} is not built; run `make`"
        return str(path)

    return find


@pytest.fixture(scope="session")
def program():
    """The branchseed command that was installed with this Python."""
    return str(Path(sys.executable).parent / "branchseed")
