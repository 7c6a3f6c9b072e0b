"""How little a case is like a test that a person would write."""

import functools
import linecache
import os
import re
from collections.abc import Iterable, Iterator

from branchseed.explore.catalog import Action, Catalog, Hint, Parameter
from branchseed.explore.sandbox.protocol import Ending, Raised
from branchseed.explore.search.experience import filled_slots
from branchseed.generation.cases import Call, Case, Const, Display, Node, kind_of, walk

STAND_IN = 4
"""The flaw of passing a mock, or some other object that only has the right attributes."""
ACCIDENT = 12
"""The flaw of ending in an exception that nobody meant. With a sound call, that is a finding."""
ILL_FORMED = 24
"""The flaw of a call that no caller would make, as its accident shows. It is never written."""

SLIP = re.compile(
    r"' object (has no attribute|is not \w+able|does not support)|unsupported operand"
)
"""What Python says of a value of the wrong type. Code that catches everything may pass it on."""

_UNKNOWN = ("other", "mock", "namespace")
_OF_TEXT = frozenset(("endswith", "lstrip", "rstrip", "splitlines", "startswith", "strip"))
_ALSO = {"float": ("int",), "complex": ("int", "float"), "list": ("tuple",), "callable": ("type",)}
_CALLERS_FAULTS = ("KeyError", "LookupError", "NotImplementedError")
_REMOVING = re.compile(r"\b(rmtree|remove_tree)\(")
_TOO_FEW = re.compile(r"\(\) missing \d+ required")
_ENDINGS = {Ending.MEANT: 1, Ending.PASSED_ON: 3, Ending.ACCIDENT: ACCIDENT}


def is_stand_in(node: Node) -> bool:
    return isinstance(node, Call) and node.name.endswith(("SimpleNamespace", "Mock"))


def replaces_a_class(case: Case) -> bool:
    mocks = (node for node in case.nodes() if isinstance(node, Call) and node.kind == "mock")
    return any(each.parameter == "spec" for node in mocks for each in node.arguments)


def flaws_of(case: Case, raised: Raised | None, catalog: Catalog) -> int:
    calls = [node for node in case.nodes() if isinstance(node, Call)]
    actions = [catalog.actions[call.action] for call in calls if call.action in catalog.actions]
    nested = (node for each in case.statements for _, node in filled_slots(each))
    arguments = list(_arguments(calls, catalog))
    flaws = 2 * any(action.private and action.spans for action in actions)
    flaws += 2 * any(_bypasses_the_interface(call, catalog) for call in calls)
    flaws += 2 * any(_misfits(call, catalog) for call in calls)
    flaws += 2 * any(isinstance(node, Call) and node.receiver for node in nested)
    flaws += 2 * sum(each.kind == "patch" for each in case.surroundings)
    flaws += any(need.startswith("class Concrete") for call in calls for need in call.needs)
    flaws += 3 * _is_mistyped(arguments, catalog)
    flaws += STAND_IN * any(map(is_stand_in, calls))
    if raised and raised.name == "AssertionError" and not raised.message:
        return ILL_FORMED  # A bare `assert` says what callers must never do.
    if any(e.parameter in _OF_TEXT for call in calls if is_stand_in(call) for e in call.arguments):
        return ILL_FORMED  # A mock of a text can do what no text does.
    if any("MagicMock/" in each.name for each in case.surroundings):
        return ILL_FORMED  # A mock has been taken for a path.
    if _removes_trees(catalog.file) and any(map(_is_real_folder, case.nodes())):
        return ILL_FORMED  # One edit to the code, or one mutant, and the test would remove it.
    if raised and raised.ending is Ending.ACCIDENT:
        is_contrived = flaws or any(call.form == "set" for call in calls) or not raised.place
        has_none = any(value == Const(None) and not each.annotated for each, value in arguments)
        is_misshapen = raised.mistyped and not is_vouched_for(case, catalog)
        kinds = {kind_of(value) for _, value in arguments}
        is_misshapen |= raised.mistyped and {"str", "bytes"} <= kinds and "bytes" in raised.message
        if is_contrived or has_none or is_misshapen or _is_callers_fault(raised, actions, catalog):
            return ILL_FORMED
    flaws += STAND_IN * lacks_input(raised)
    flaws += STAND_IN * bool(
        raised and raised.ending is Ending.MEANT and SLIP.search(raised.message)
    )
    flaws = min(flaws + bool(case.surroundings), ACCIDENT - 4)
    return flaws + (_ENDINGS[raised.ending] if raised else 0)


@functools.cache
def _removes_trees(file: str) -> bool:
    return any(_REMOVING.search(line) for line in linecache.getlines(file))


def _is_real_folder(node: Node) -> bool:
    """Outside the test's own, which lies two levels below the temporary folder."""
    if not isinstance(node, Const) or type(node.value) is not str:
        return False
    path = os.path.normpath(node.value)
    return os.path.isdir(path) if os.path.isabs(path) else f"{path}/".startswith("../../")


def lacks_input(raised: Raised | None) -> bool:
    """Whether the code has asked a question, and the case had no answer."""
    return bool(raised and raised.name == "EOFError" and raised.ending is not Ending.MEANT)


def _is_callers_fault(raised: Raised, actions: list[Action], catalog: Catalog) -> bool:
    """Such as too few arguments to pass on, or the use of a field that is only set later."""
    if raised.lacks_global:
        return True
    if _TOO_FEW.search(raised.message):
        return any(each.passing in ("*", "**") for a in actions for each in a.parameters)
    if "'NoneType'" in raised.message:
        text = "".join(linecache.getlines(catalog.file))
        fields = re.findall(r"\bself\.(\w+)", raised.statement)
        return any(re.search(rf"(?m)^\s+self\.{each}(:.*)? = None\b", text) for each in fields)
    return raised.name in _CALLERS_FAULTS


def defies_annotations(case: Case, catalog: Catalog) -> bool:
    calls = [node for node in case.nodes() if isinstance(node, Call)]
    return _is_mistyped(_arguments(calls, catalog), catalog)


def _is_mistyped(arguments: Iterable[tuple[Parameter, Node]], catalog: Catalog) -> bool:
    return any(e.annotated and not fits(value, e.hint, catalog) for e, value in arguments)


def is_vouched_for(case: Case, catalog: Catalog) -> bool:
    """Whether its arguments are plain values of their annotated types. An object may lack parts."""
    calls = [node for node in case.nodes() if isinstance(node, Call)]
    arguments = list(_arguments(calls, catalog))
    parts = (part for _, value in arguments for part in walk(value))
    is_plain = all(isinstance(each, Const | Display) for each in parts)
    is_named = all(each.name.isidentifier() for each, _ in arguments)
    is_said = all(each.annotated and _is_exact(each.hint) for each, _ in arguments)
    return bool(arguments) and is_plain and is_named and is_said


def _bypasses_the_interface(call: Call, catalog: Catalog) -> bool:
    """By assigning a plain field, or reading a private one."""
    action = catalog.actions.get(call.action)
    is_hidden = call.form == "get" and call.name.startswith("_") and not action
    return is_hidden or (call.form == "set" and not (action and action.spans))


def _misfits(call: Call, catalog: Catalog) -> bool:
    scope = call.name.rpartition(".")[2]
    return bool(call.action) and any(
        not each.annotated and catalog.vocabulary.misfits(scope, each.name, value)
        for each, value in _arguments([call], catalog)
    )


def _arguments(calls: list[Call], catalog: Catalog) -> Iterator[tuple[Parameter, Node]]:
    for call in calls:
        action = catalog.actions.get(call.action)
        for argument in call.arguments:
            parameter = action.parameter(argument.parameter) if action else None
            yield parameter or Parameter(argument.parameter), argument.value


def _is_exact(hint: Hint) -> bool:
    has_items = hint.kind in ("list", "tuple", "set", "dict", "iterator")
    is_vague = hint.kind in ("any", "callable", "type") or (has_items and not hint.parts)
    return not is_vague and all(map(_is_exact, hint.parts))


def fits(node: Node, hint: Hint, catalog: Catalog) -> bool:
    """What is of no known kind is given the benefit of the doubt."""
    kind = kind_of(node)
    if hint.kind in ("any", "range", "words", "iterator", "frozenset") or kind in _UNKNOWN:
        return True
    if hint.kind == "union":
        return any(fits(node, each, catalog) for each in hint.parts)
    if hint.kind == "choice":
        return node in hint.choices
    if hint.kind not in catalog.lineage(kind) and kind not in _ALSO.get(hint.kind, ()):
        return False
    if not isinstance(node, Display) or not hint.parts or (hint.fixed and kind == "dict"):
        return True
    parts = hint.parts if hint.fixed else hint.parts * len(node.items)
    has_length = not hint.fixed or len(parts) == len(node.items)
    return has_length and all(fits(*each, catalog) for each in zip(node.items, parts, strict=False))
