import subprocess
import sys
from pathlib import Path

DEMO = Path(__file__).parent.parent / "examples" / "demo.py"


def test_each_branch_pool_takes_what_the_global_pool_misses():
    done = subprocess.run([sys.executable, "-B", DEMO], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "static pool:  shipping(order='AMS/30001/air-') returns 'air freight'" in done.stdout
    assert done.stdout.count("global pool:  0 of its") == 2
