"""How little a case is like a test that a person would write."""

from branchseed.explore.sandbox.protocol import Raised
from branchseed.explore.search.experience import filled_slots
from branchseed.generation.cases import Call, Case, Node

ACCIDENT = 8
"""The flaw of ending in an exception that the module did not raise itself. It outweighs all."""
STAND_IN = 4
"""The flaw of passing a mock, or some other object that only has the right attributes."""


def is_stand_in(node: Node) -> bool:
    return isinstance(node, Call) and node.name.endswith(("SimpleNamespace", "Mock"))


def flaws_of(case: Case, raised: Raised | None, is_private: bool, *, minds_stand_ins: bool) -> int:
    """`is_private` says whether it calls something private."""
    fields = (node for node in case.nodes() if isinstance(node, Call) and node.form != "call")
    nested = (node for each in case.statements for _, node in filled_slots(each))
    flaws = 2 * is_private + bool(case.surroundings)
    flaws += 2 * sum(each.kind == "patch" for each in case.surroundings)
    flaws += 2 * any(node.name.startswith("_") and not node.action for node in fields)
    flaws += 2 * any(isinstance(node, Call) and node.receiver for node in nested)
    flaws += STAND_IN * (minds_stand_ins and any(map(is_stand_in, case.nodes())))
    flaws = min(flaws, ACCIDENT - 2)
    if raised:
        flaws += 1 if raised.deliberate else ACCIDENT
    return flaws
