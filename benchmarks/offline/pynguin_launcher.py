"""Starts Pynguin with or without branchseed's seeds. Usage: POOL ARGS...

Every pool gets the adapter's correction to the instrumentation, so that only the seeds differ.
"""

import gc
import sys

import pynguin.cli

from branchseed.pynguin import cli
from branchseed.pynguin.repairs import repair_instrumentation

# At the usual threshold, an eighth of a run goes to collecting. No choice depends on it.
gc.set_threshold(200_000, 20, 100)
pool, *arguments = sys.argv[1:]
if pool == "branch":
    sys.exit(cli.main(arguments))
repair_instrumentation()
sys.exit(pynguin.cli.main(["pynguin", *arguments]))
