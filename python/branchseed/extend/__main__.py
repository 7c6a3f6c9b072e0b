"""The native program runs this for `branchseed extend`."""

import sys

from branchseed.extend.cli import main

sys.exit(main(sys.argv[1:]))
