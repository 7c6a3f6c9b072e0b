import shutil
import subprocess
import sys

import pytest

PATIENCE = 120_000  # Milliseconds.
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


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium or Chrome, or else the one that Playwright has installed."""
    from playwright.sync_api import expect, sync_playwright

    found = shutil.which("chromium") or shutil.which("google-chrome")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=found, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture(scope="module")
def tab(browser):
    """One for all tests, since a new one costs more than most of them do."""
    tab = browser.new_page(permissions=["clipboard-read", "clipboard-write"], offline=True)
    tab.set_default_timeout(PATIENCE)
    return tab


@pytest.fixture
def visit(tab):
    """Writes a folder's report and opens it. Any error, dialog or request fails the test."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error.stack),
        "dialog": lambda dialog: (troubles.append(dialog.message), dialog.dismiss()),
        "console": lambda message: troubles.append(message.text),
        "request": lambda request: request.is_navigation_request() or troubles.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(folder, address="", *options, width=1300):
        assert folder.run("report", "-o", "report.html", *options).returncode == 0
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto((folder.path / "report.html").as_uri() + address)
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert troubles == []
