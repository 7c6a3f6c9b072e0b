"""The native program runs this for `branchseed extend`."""

import gc
import sys

from branchseed.extend.cli import main

gc.set_threshold(50_000)  # A search keeps most of what it makes, and makes few cycles.
sys.exit(main(sys.argv[1:]))
