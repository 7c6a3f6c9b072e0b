"""How long `report` takes to write, and Chromium to open it. Needs the `browser` dependency group.

Without arguments, it generates and traces one file of 10,000 branches. Any arguments go to
`branchseed report` instead, as in `--source src --budget 500`.
"""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAM = Path(sys.executable).with_name("branchseed")
FUNCTIONS = 2_500
CONTEXTS = 8
REPEATS = 5
FUNCTION = """
def route_{n}(path, size, limit):
    if path.startswith("/v{n}/") and size > limit:
        return 1
    if path[1:] == SALT or size == {n}:
        return 2
"""
DRIVER = """
import big, sys
for name, route in vars(big).items():
    if name.startswith("route_"):
        route(f"/v{name[6:]}/item/{sys.argv[1]}", int(sys.argv[1]), 3)
"""
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def generate(folder: Path) -> list[str]:
    functions = "".join(FUNCTION.format(n=n) for n in range(FUNCTIONS))
    (folder / "big.py").write_text("import os\nSALT = os.name * 3\n" + functions)
    options = ["--source", str(folder / "big.py"), "--store", str(folder / "store")]
    for context in map(str, range(CONTEXTS)):
        command = [sys.executable, "-c", DRIVER, context]
        trace = [PROGRAM, "trace", *options, "--context", context, "--", *command]
        subprocess.run(trace, cwd=folder, check=True)
    return options


def write(report: Path, options: list[str]) -> None:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, used = time.perf_counter(), cpu()
    subprocess.run([PROGRAM, "report", "-o", report, *options], check=True)
    print(f"Writing: {time.perf_counter() - began:.1f} s, {cpu() - used:.1f} s of CPU")
    print(f"Size: {report.stat().st_size / 1e6:.1f} MB")


def open_in(browser, address: str) -> tuple[float, float]:
    """Seconds to the first frame after loading: on the clock, and of the page's thread's CPU."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    began = time.perf_counter()
    page.goto(address, timeout=0)
    page.evaluate(PAINTED)
    seconds = time.perf_counter() - began
    metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
    page.close()
    return seconds, metrics["ThreadTime"]


def measure(report: Path) -> None:
    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])
        page = browser.new_page()
        page.goto(report.as_uri(), timeout=0)
        print(f"Branches: {page.evaluate('allBranches.length')}, in Chromium {browser.version}")
        longest = "report.files.reduce((a, b) => a.branches.length > b.branches.length ? a : b)"
        last = page.evaluate(f"{longest}.branches.at(-1).id")
        page.close()
        views = {"The overview": "", "A branch": f"#branch={last}", "A search": "#search=path"}
        for name, address in views.items():
            runs = [open_in(browser, report.as_uri() + address) for _ in range(REPEATS)]
            clock, cpu = map(statistics.median, zip(*runs, strict=True))
            print(f"{name}: {clock:.2f} s, {cpu:.2f} s of CPU (medians of {REPEATS})")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        write(report, sys.argv[1:] or generate(Path(folder)))
        measure(report)


if __name__ == "__main__":
    main()
