"""Chooses a module's public functions whose required parameters are all of plain types."""

import itertools
import sys
from pathlib import Path

from branchseed.explore.catalog import ANY, Action, Hint
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Setup
from branchseed.generation.scripts import Script
from peers.signatures import SCALARS, Signature, item_type

_SAMPLES = {
    "str": "'a'",
    "int": "1",
    "bytes": "b'a'",
    "float": "1.0",
    "bool": "True",
    "None": "None",
}
_GUESSES = ("str", "int", "bytes")
_MOST_GUESSED = 3


def callable_by_all(module: str, folder: Path) -> list[Signature]:
    """Raises ExploreError if the module cannot be imported."""
    with Sandbox(Setup(module, (str(folder), *sys.path[1:]), watch=False)) as sandbox:
        catalog = sandbox.catalog()
        classes = {each.spelling.text for each in catalog.classes.values() if each.spelling}
        functions = [
            action
            for action in catalog.actions.values()
            if action.spans and action.name.isidentifier() and action.name not in classes
            if not action.owner and not action.private
        ]
        return [signature for each in functions if (signature := _signature(each, sandbox))]


def _signature(action: Action, sandbox: Sandbox) -> Signature | None:
    """Where nothing gives a type, the first guess holds that makes no type error.

    That is what the author of a harness would find out, and every tool is told.
    """
    parameters = {}
    positional = 0
    for each in action.parameters:
        by_position = each.passing == "position"
        if each.passing in ("*", "**") or (by_position and not each.required):
            continue
        types = _plain(each.hint)
        if types not in ([], ["None"]) or (each.required and each.hint == ANY):
            parameters[each.name] = types
            positional += by_position
        elif each.required:
            return None
    unknown = [name for name, types in parameters.items() if not types]
    if not parameters or len(unknown) > _MOST_GUESSED:
        return None
    required = [each.name for each in action.parameters if each.required]
    optional = [name for name in parameters if name not in required]
    if not unknown:
        return Signature(action.name, parameters, positional, optional)
    for guess in itertools.product(_GUESSES, repeat=len(unknown)):
        typed = parameters | {name: [kind] for name, kind in zip(unknown, guess, strict=True)}
        signature = Signature(action.name, typed, positional, optional)
        call = signature.call({name: _sample(typed[name][0]) for name in required})
        result = sandbox.run(Script((call,)))
        if not result.unfit and not (result.raised and result.raised.mistyped):
            return signature
    return None


def _plain(hint: Hint) -> list[str]:
    """A union keeps its plain members."""
    if hint.kind == "union":
        return list(dict.fromkeys(name for part in hint.parts for name in _plain(part)))
    if hint.kind == "list" and hint.parts:
        return [f"list[{name}]" for name in _plain(hint.parts[0]) if name in SCALARS]
    name = hint.kind.removesuffix("Type")
    return [name] if name in SCALARS else []


def _sample(name: str) -> str:
    return f"[{_SAMPLES[item_type(name)]}]" if item_type(name) else _SAMPLES[name]
