"""The web benchmark's services."""

import subprocess
import sys
from pathlib import Path

import pytest

WEB = Path(__file__).resolve().parents[2] / "benchmarks" / "web"


@pytest.mark.parametrize("service", ["rentals", "tickets", "stockroom"])
def test_ten_faults_are_planted_and_each_can_be_met(service):
    source = "".join(path.read_text() for path in (WEB / "services" / service).glob("*.py"))
    assert source.count("# fault: ") == 10
    assert subprocess.check_output([sys.executable, WEB / "witnesses.py", service]) == b"[]\n"
