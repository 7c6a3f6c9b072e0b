import shutil
import subprocess
import sys

import pytest

CART = '''\
import hashlib

CODE = hashlib.sha256(b"shop").hexdigest()[:8]
SIZES = {"S": 1, "XL": 4}


def discount(coupon, total):
    kind, _, code = coupon.partition(":")
    if kind == "staff":
        if code == CODE:
            if total > 100:
                return rebate(total)
    return 0


def rebate(total):
    return 20 if total % 2 else 10


def weight(size, count):
    """Raises for a count that is no number."""
    count = int(count)
    if size not in SIZES:
        return 0
    return SIZES[size] * count


def parse(text):
    if not text:
        return None
    number = int(text)
    while True:
        if number > 9:
            return number
        number += 5


class Basket:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)

    def is_full(self):
        return "full" if len(self.items) > 1 else "roomy"
'''
RUNS = {
    "staff": "cart.discount('staff:guess', 5)",
    "guest": "cart.discount('none', 5); cart.weight('S', 2); cart.weight('M', 1); cart.parse('x')",
}


@pytest.fixture(scope="session")
def traced(tmp_path_factory, program):
    """A small package, and a store with two contexts. Read only."""
    path = tmp_path_factory.mktemp("traced")
    (path / "shop").mkdir()
    (path / "shop/__init__.py").write_text("")
    (path / "shop/cart.py").write_text(CART)
    (path / "shop/tax.py").write_text("def rate(land):\n    return 9 if land == 'NL' else 0\n")
    for context, calls in RUNS.items():
        code = f"from shop import cart, tax\ntax.rate('NL'), tax.rate('')\n{calls}"
        trace = [program, "trace", "--context", context, "--", sys.executable, "-c", code]
        subprocess.run(trace, cwd=path, capture_output=True)
    return path


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """Emptied and not deleted, since readline sets COLUMNS without os.environ knowing."""
    for name in ("COLUMNS", "NO_COLOR"):
        monkeypatch.setenv(name, "")


@pytest.fixture
def shop(folder, traced):
    shutil.copytree(traced, folder.path, dirs_exist_ok=True)
    return folder
