"""Runs the README's first command on a small project, with the branchseed beside this Python.

It needs only pytest, so that it can try a fresh installation.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

README = Path(__file__).resolve().parents[2] / "README.md"
PROJECT = {
    "src/shop/__init__.py": "",
    "src/shop/cart.py": """\
def discount(coupon: str, total: int) -> int:
    if coupon.startswith("staff-") and total > 250:
        return 30
    return 0
""",
    "tests/test_cart.py": """\
from shop.cart import discount


def test_no_coupon():
    assert discount("", 10) == 0
""",
    "pytest.ini": "[pytest]\npythonpath = src\n",
}


def main() -> None:
    command = next(line for line in README.read_text().splitlines() if line.startswith("$ "))
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as folder:
        for name, text in PROJECT.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        options = {"cwd": folder, "env": {**os.environ, "PATH": path}, "check": True}
        subprocess.run(shlex.split(command[2:]), **options)
        subprocess.run([sys.executable, "-m", "pytest", "-q", "tests/generated"], **options)
        [written] = Path(folder, "tests/generated").glob("test_*.py")
        assert "staff-" in written.read_text()


if __name__ == "__main__":
    main()
