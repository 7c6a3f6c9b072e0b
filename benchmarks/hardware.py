"""The machine and the versions on which results were measured."""

import contextlib
import importlib.metadata
import os
import platform
from pathlib import Path

import isolation
import tables

COLUMNS = ("what", "value")
_TOOLS = ("coverage", "pytest", "pynguin", "hypothesis", "atheris", "crosshair-tool", "cosmic-ray")


def write(path: Path, workers: int) -> None:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    versions = []
    for tool in _TOOLS:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions.append(f"{tool} {importlib.metadata.version(tool)}")
    facts = {
        "Machine": f"{os.cpu_count()} cores of {_processor()}, {memory:.0f} GiB",
        "Load": f"{os.getloadavg()[2]:.1f} in the last 15 minutes, with {workers} runs at once",
        "System": f"{_system()}, Python {platform.python_version()}",
        "Tools": ", ".join(versions),
        "Network": "None: a namespace of its own"
        if isolation.prefix()
        else "Refused by audit hooks",
    }
    tables.write(path, COLUMNS, (tables.row(COLUMNS, *fact) for fact in facts.items()))


def _processor() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _system() -> str:
    try:
        return platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        return platform.platform(terse=True)
