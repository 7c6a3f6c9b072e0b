"""Puts a seed into a generated case, around what the user has set."""

from typing import Any

from schemathesis import Case
from schemathesis.core import NOT_SET

from branchseed.schemathesis.binding import CONTAINERS, Binding
from branchseed.schemathesis.merging import grafted
from branchseed.web import Draw, Parts


def apply_seed(binding: Binding, case: Case[Any], seed: Draw, users: Parts) -> bool:
    """Whether it did. It does not if the result would break the schema.

    A new seed goes as it is. One that was sent before brings only the fields that matter.
    """
    generated = binding.parts_of(case)
    parts: Parts = {}
    for part in CONTAINERS:
        values = _sendable(part, seed.parts.get(part, {}))
        if not binding.is_valid(case, part, values):
            return False
        values = binding.on_the_wire(part, values)
        parts[part] = {**_mixed(part, generated[part], values, seed), **users[part]}
    for part in ("form", "body"):
        if part not in seed.parts:
            continue
        given = users.get(binding.body_part, NOT_SET)
        whole = _sendable(part, seed.parts[part])
        options = (_mixed(part, generated.get(part, whole), whole, seed), whole)
        kept = [binding.keep_body(option, given) for option in options]
        valid = [body for body in kept if binding.is_valid(case, part, body)]
        if valid:
            parts[part] = valid[0]
        elif part == binding.body_part:
            return False
    binding.put(case, parts)
    return True


def _sendable(part: str, values: Any) -> Any:
    """Without what would vanish on the wire, so that the schema judges what arrives."""
    if part == "body":
        return values
    lost: tuple[object, ...] = ("", ".", "..", None, [], {}) if part == "path" else (None, [], {})
    return {name: item for name, item in values.items() if item not in lost}


def _mixed(part: str, generated: Any, whole: Any, seed: Draw) -> Any:
    if seed.is_new:
        return whole
    for first, *field in seed.essential:
        if first == part:
            generated = grafted(generated, whole, field)
    return generated
