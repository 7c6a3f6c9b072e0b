"""Gives a case the variables, files and input that it has asked for in vain, and changes them."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.search.primitives import Primitives
from branchseed.generation.cases import Arranged, Case

_KEYS = 3
_MEANT_AS_DATA = (".json", ".yaml", ".yml")


def rearranged(
    case: Case, lacked: Sequence[Arranged], primitives: Primitives, rng: random.Random
) -> Case:
    """With one more of what it has lacked, or with another value for one that it has."""
    known = {(each.kind, each.name): each for each in (*lacked, *case.surroundings)}
    old = rng.choice(list(known.values()))
    new = replace(
        old, text=_text(old, primitives, rng).replace("\0", "").encode("utf-8", "ignore").decode()
    )
    if old.kind == "folder" or (old.kind == "file" and old in lacked and rng.random() < 0.25):
        new = Arranged("folder", old.name)
    others = [each for each in case.surroundings if each != old]
    return replace(case, surroundings=(*others[-limits.SURROUNDINGS + 1 :], new))


def _text(old: Arranged, primitives: Primitives, rng: random.Random) -> str:
    is_data = old.name.endswith(_MEANT_AS_DATA) or old.text.startswith("{")
    if old.kind == "file" and rng.random() < (0.8 if is_data else 0.25):
        entries = _entries(old.text)
        kept = rng.sample(sorted(entries), min(len(entries), rng.randrange(_KEYS)))
        primitives.plain = True
        key = primitives.text()
        return json.dumps({each: entries[each] for each in kept} | {key: _scalar(primitives, rng)})
    if old.text and rng.random() < 0.5:
        separator = {"arguments": " ", "variable": ""}.get(old.kind, "\n")
        is_longer = separator and rng.random() < 0.5
        return (
            old.text + separator + primitives.text()
            if is_longer
            else str(primitives.change(old.text))
        )
    return str(_scalar(primitives, rng))


def _scalar(primitives: Primitives, rng: random.Random) -> object:
    primitives.plain = rng.random() < 0.7
    return primitives.make(rng.choice(("str", "str", "str", "int")))


def _entries(text: str) -> dict[str, object]:
    try:
        return dict(json.loads(text)) if text.startswith("{") else {}
    except ValueError:
        return {}
