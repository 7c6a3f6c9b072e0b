"""Pynguin replaces whatever bears its file's name, so its text goes through branchseed's writer."""

import tempfile
from pathlib import Path
from typing import Any

from pynguin.testcase.export import TestSuiteWriter

from branchseed import _native

_write = TestSuiteWriter.write


def destination(path: Path, force: bool, module_file: str) -> _native.Destination:
    """Raises UsageError if the file must stay."""
    return _native.Destination(str(path), _native.OutputKind.PYNGUIN, force, [module_file])


def guard_output(force: bool, module_file: str) -> None:
    def write(writer: TestSuiteWriter, suite: Any, module: str, folder: Path, **more: Any) -> Path:
        with tempfile.TemporaryDirectory(prefix="branchseed-") as scratch:
            draft = _write(writer, suite, module, Path(scratch), **more)
            path = Path(folder, draft.name)
            destination(path, force, module_file).write(draft.read_text())
        return path

    TestSuiteWriter.write = write
