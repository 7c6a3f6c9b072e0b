"""Runs stock Pynguin, and writes how long each test execution took. Usage: OUTPUT ARGS..."""

import json
import sys
import time
from pathlib import Path

from pynguin.cli import main
from pynguin.testcase.execution import ExecutionResult, TestCaseExecutor
from pynguin.testcase.testcase import TestCase

execute = TestCaseExecutor.execute
seconds = []


def timed(executor: TestCaseExecutor, test: TestCase) -> ExecutionResult:
    start = time.process_time()
    try:
        return execute(executor, test)
    finally:
        seconds.append(time.process_time() - start)


if __name__ == "__main__":
    TestCaseExecutor.execute = timed
    main(["pynguin", *sys.argv[2:]])
    Path(sys.argv[1]).write_text(json.dumps(seconds))
