"""Pynguin replaces whatever bears its file's name, so its text goes through branchseed's writer."""

import tempfile
from pathlib import Path
from typing import Any

from pynguin.testcase.export import TestSuiteWriter

from branchseed import _native

_write = TestSuiteWriter.write

crashing_tests: list[Any] = []
"""They join the suite only as it is written, since Pynguin drops what adds no coverage."""


def destination(path: Path, force: bool, module_file: str) -> _native.Destination:
    """Raises UsageError if the file must stay."""
    return _native.Destination(str(path), _native.OutputKind.PYNGUIN, force, [module_file])


def guard_output(force: bool, module_file: str) -> None:
    def write(writer: TestSuiteWriter, suite: Any, module: str, folder: Path, **more: Any) -> Path:
        held = {each.test_case.to_code() for each in suite.test_case_chromosomes}
        suite = suite.clone()
        suite.add_test_case_chromosomes(
            [t for t in crashing_tests if t.test_case.to_code() not in held]
        )
        with tempfile.TemporaryDirectory(prefix="branchseed-") as scratch:
            draft = _write(writer, suite, module, Path(scratch), **more)
            path = Path(folder, draft.name)
            destination(path, force, module_file).write(draft.read_text())
        return path

    TestSuiteWriter.write = write
