"""Combining JSON values: the generator's, a seed's and the user's. No argument is changed."""

from collections.abc import Mapping, Sequence
from typing import Any


def overlaid(base: Any, over: Any) -> Any:
    """`over`, with what its objects lack filled in from `base`."""
    if isinstance(base, Mapping) and isinstance(over, Mapping):
        return {**base, **{key: overlaid(base.get(key), item) for key, item in over.items()}}
    if isinstance(base, list) and isinstance(over, list) and base:
        return [overlaid(base[at % len(base)], item) for at, item in enumerate(over)]
    return over


def changes(before: Any, after: Mapping[str, Any]) -> dict[str, Any]:
    """The part of `after` that is not as it was."""
    before = before if isinstance(before, Mapping) else {}
    changed = {key: item for key, item in after.items() if key not in before or before[key] != item}
    return {
        key: changes(before.get(key), item) if isinstance(item, Mapping) else item
        for key, item in changed.items()
    }


def grafted(base: Any, donor: Any, field: Sequence[str | int]) -> Any:
    """`base`, with the field as the donor has it, or lacks it. A list is taken whole."""
    if not field or not isinstance(base, Mapping) or not isinstance(donor, Mapping):
        return donor
    key = field[0]
    if key not in donor:
        return {name: item for name, item in base.items() if name != key}
    return {**base, key: grafted(base.get(key), donor[key], field[1:])}
