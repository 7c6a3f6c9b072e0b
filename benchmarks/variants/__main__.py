"""`explore` with a part replaced: `python benchmarks/variants VARIANT ARGUMENTS...`.

VARIANT is a name in ablations.POOLS, or a file of the signatures to which the search must keep.
"unrecorded" is `extend`, whose search then learns nothing from the store.
"""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).parents[1])

from peers import signatures  # noqa: E402

from branchseed.explore.cli import main  # noqa: E402
from branchseed.extend import cli as extend  # noqa: E402
from variants.ablations import POOLS, Ablation, Unrecorded  # noqa: E402
from variants.restriction import Restriction  # noqa: E402

sys.path.pop(0)  # None of the benchmark's modules may hide one of the subject's.
name, *arguments = sys.argv[1:]
if name == "unrecorded":
    sys.exit(extend.main(arguments, Unrecorded()))
sys.exit(main(arguments, Ablation(name) if name in POOLS else Restriction(signatures.load(name))))
