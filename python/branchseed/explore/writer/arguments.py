"""Which of a call's arguments go by position, and which by name."""

from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.generation.cases import Call, Node, source

_MUTE = frozenset(("None", "True", "False", "[]", "{}", "()", "mock.Mock()"))


def respelt(node: Node, catalog: Catalog) -> Node:
    """Required arguments go by position."""
    action = catalog.actions.get(node.action) if isinstance(node, Call) else None
    if action is None or not isinstance(node, Call) or node.form != "call":
        return node
    values = [(each.parameter, each.value) for each in node.arguments]
    arguments = action.call(values).arguments if "" not in dict(values) else ()
    return replace(node, arguments=arguments) if len(arguments) == len(values) else node


def labelled(node: Node, catalog: Catalog) -> Node:
    """Arguments go by name from the first whose value does not say what it is for."""
    action = catalog.actions.get(node.action) if isinstance(node, Call) else None
    if action is None or not isinstance(node, Call) or node.name.endswith("__"):
        return node
    given = [each for each in node.arguments if not each.keyword]
    named = {each.name for each in action.parameters if each.passing == "either"}
    if node.form != "call" or not given[1:] or any(e.parameter not in named for e in given):
        return node
    mute = (i for i, each in enumerate(given) if source(each.value) in _MUTE and i)
    first = 0 if len(given) > limits.POSITIONAL else next(mute, len(given))
    labelled = (replace(each, keyword=True) for each in node.arguments[first:])
    return replace(node, arguments=(*node.arguments[:first], *labelled))
