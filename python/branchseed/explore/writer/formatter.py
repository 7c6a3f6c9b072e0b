"""Gives a written file to the formatter that the project has settings for, if it is installed."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

# By module: its own files of settings, and its arguments before the name of the file.
_FORMATTERS = {
    "black": ((), ("--quiet", "-", "--stdin-filename")),
    "ruff": (("ruff.toml", ".ruff.toml"), ("format", "--no-cache", "-", "--stdin-filename")),
}


def formatted(text: str, path: str) -> str:
    """Without such settings, or if the formatter fails, the text has their common default style."""
    folders = Path(path).absolute().parents
    for module, (files, arguments) in _FORMATTERS.items():
        if any(_has_settings(each, module, files) for each in folders) and _is_installed(module):
            command = [sys.executable, "-I", "-m", module, *arguments, path]
            ran = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
            return ran.stdout.decode() if ran.stdout and not ran.returncode else text
    return text


def _has_settings(folder: Path, module: str, files: tuple[str, ...]) -> bool:
    shared = folder / "pyproject.toml"
    table = re.compile(rf"(?m)^\s*\[tool\.{module}[].]".encode())
    has_table = shared.is_file() and bool(table.search(shared.read_bytes()))
    return has_table or any((folder / each).is_file() for each in files)


def _is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None
