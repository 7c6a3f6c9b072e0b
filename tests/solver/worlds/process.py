import os
import sys
from os import environ, getenv


def stage():
    if os.environ.get("DEPOT_STAGE") == "live":
        return "live"
    if int(getenv("DEPOT_WORKERS", "2")) > 16:
        return "many"
    if "DEPOT_DRY_RUN" in environ:
        return "dry"
    return "plain"


def address():
    try:
        url = os.environ["DEPOT_URL"]
    except KeyError:
        return None
    return "secure" if url.startswith("https://") else "open"


def enabled(name: str):
    if os.environ.get(name, "").lower() in ("yes", "on"):
        return True
    return False


def remembered(level: str):
    os.environ.setdefault("DEPOT_LEVEL", level)
    os.environ["DEPOT_SEEN"] = "1"
    if os.environ["DEPOT_LEVEL"] == "debug":
        return True
    return False


def is_authorised(given: str):
    token = os.environ.get("DEPOT_TOKEN")
    if token and given == token:
        return True
    return False


def command():
    if len(sys.argv) < 2:
        return "usage"
    if sys.argv[1] == "sync" and "--all" in sys.argv[2:]:
        return "all"
    return "one"


def dialogue():
    name = input("Name: ").strip()
    if not name:
        return "nobody"
    try:
        age = int(input("Age: "))
    except ValueError:
        return "no number"
    except EOFError:
        return "gone"
    return "adult" if age >= 18 else "minor"


def totals():
    total = 0
    for line in sys.stdin:
        if line.startswith("add "):
            total += 1
    return total


class Gate:
    def __init__(self):
        self._is_open = os.getenv("DEPOT_GATE") == "open"

    def passes(self, weight: int):
        if self._is_open and weight > 40:
            return True
        return False


def levels(count: int):
    for level in range(count):
        if os.environ.get("DEPOT_QUIET"):
            return
        yield level


async def region():
    return "north" if os.getenv("DEPOT_REGION") == "n1" else "south"


def is_interactive():
    return "yes" if sys.stdin.isatty() and sys.stdout.isatty() else "no"


def for_a_child():
    variables = os.environ.copy()
    variables["DEPOT_PATH"] = "bin:" + variables["DEPOT_PATH"]
    variables.update(DEPOT_CHILD="1")
    return "own" if variables["DEPOT_PATH"].endswith(":own") else os.getenv("DEPOT_CHILD")
