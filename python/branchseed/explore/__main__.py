"""The native program runs this for `branchseed explore`."""

import sys

from branchseed.explore.cli import main

sys.exit(main(sys.argv[1:]))
