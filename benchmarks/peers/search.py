"""Gives a tool its time on a module's functions, and saves the calls that it made."""

import functools
import importlib
import json
import random
import time
from pathlib import Path

from peers import harness
from peers.signatures import Signature

_SEEDS = 1 << 30


def search(
    name: str, module: str, signatures: list[Signature], seed: int, seconds: float, folder: Path
) -> None:
    """The clock runs from the module's import. Time that one function leaves goes to the next."""
    containment = harness.Containment(folder)
    tool: harness.Tool = importlib.import_module(f"peers.with_{name}").Tool(containment)
    rng = random.Random(seed)
    end = time.monotonic() + seconds
    loaded = tool.load(module)
    for index, signature in enumerate(signatures):
        turn_end = time.monotonic() + (end - time.monotonic()) / (len(signatures) - index)
        # A call that loops or crashes costs the fork. The tool then goes on with another seed.
        while (left := turn_end - time.monotonic()) > 0:
            work = functools.partial(tool.search, loaded, signature, rng.randrange(_SEEDS), left)
            if containment.run(work, left):
                break
    calls = dict.fromkeys(call for signature in signatures for call in tool.calls(signature))
    (folder / "calls.json").write_text(json.dumps(list(calls)))
