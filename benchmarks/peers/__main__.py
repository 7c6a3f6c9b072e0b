"""The child processes of measure_peers.py, which runs this folder in a scratch folder.

choose MODULE PACKAGES
search MODULE TOOL SEED SECONDS
replay MODULE FILE
"""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).parents[1])

from peers import signatures  # noqa: E402


def main(step: str, module: str, *rest: str) -> None:
    folder = Path.cwd()
    listed = folder / "signatures.json"
    sys.dont_write_bytecode = step != "choose"
    if step == "choose":
        from peers.choice import callable_by_all

        signatures.save(callable_by_all(module, Path(rest[0])), listed)
        return
    # None of the benchmark's modules may hide one of the subject's.
    sys.path.pop(0)
    if step == "search":
        from peers.search import search

        tool, seed, seconds = rest
        search(tool, module, signatures.load(str(listed)), int(seed), float(seconds), folder)
    else:
        from peers.replay import replay

        replay(module, rest[0], folder)


main(*sys.argv[1:])
