"""Makes test cases of a recorded call: its objects, the state that they were in, and the call."""

import inspect
from collections.abc import Iterator, MutableMapping, Set
from dataclasses import replace
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import Action, member_key
from branchseed.explore.sandbox.matching import MISSING, is_same, resolve, stored_fields
from branchseed.explore.sandbox.protocol import Reenacted
from branchseed.explore.sandbox.rebuilding import Rebuilder, Values
from branchseed.explore.sandbox.spelling import class_key, is_name
from branchseed.generation.cases import (
    Argument,
    Call,
    Case,
    Const,
    Node,
    object_at,
    substituted,
)
from branchseed.generation.recorded import Instance, Name, Recorded, RecordedCall, by_name

_STATE_DEPTH = 2


def reenact(call: RecordedCall, words: Set[str], rebuilder: Rebuilder) -> Reenacted:
    """Of an object's state, only the fields that `words` name are restored."""
    nodes = {name: rebuilder.node(value) for name, value in call.arguments.items()}
    values = [(name, node) for name, node in nodes.items() if node]
    last = _spelt(call, rebuilder)
    if last is None:
        return Reenacted([], values)
    objects = [] if last.receiver is None else [last.receiver]
    plain = _case(objects, [], last)
    steps: list[Node] = []
    for name, node in values:
        value = call.arguments[name]
        is_passed = node == last.receiver or any(node == each.value for each in last.arguments)
        if isinstance(value, Instance) and is_passed:
            place = object_at(objects.index(node) if node in objects else len(objects))
            more = list(_restoring(place, value, rebuilder.value_of(node), words, rebuilder))
            objects += [node] if more and node not in objects else []
            steps += more
    restored = [_case(objects, steps[: limits.RESTORING_STEPS], last)] if steps else []
    return Reenacted([plain, *restored], values)


def _case(objects: list[Node], steps: list[Node], last: Call) -> Case:
    """What was one object when it was recorded is spelt alike, and is one object again."""
    statements = [*objects, *steps, last]
    for index in range(len(objects)):
        made = statements[index]
        if isinstance(made, Call) or index == 0:
            later = (substituted(each, made, object_at(index)) for each in statements[index + 1 :])
            statements[index + 1 :] = later
    return Case(tuple(statements[: len(objects)]), tuple(statements[len(objects) :]))


def _restoring(
    place: Node, value: Instance, built: Any, words: Set[str], rebuilder: Rebuilder, depth: int = 1
) -> Iterator[Node]:
    own = stored_fields(built)
    if isinstance(built, MutableMapping):
        yield from _entries(place, value, built, words, rebuilder)
    for name, field in value.fields.items():
        had = own.get(name, MISSING)
        if name not in words or not is_name(name) or is_same(field, had):
            continue
        classes = field.classes if isinstance(field, Instance) else ()
        is_alike = classes and classes[0].path == type(had).__qualname__
        if isinstance(field, Instance) and is_alike and field.base is ... and depth < _STATE_DEPTH:
            part = Call(name, (), place, "get", kind=class_key(type(had)))
            yield from _restoring(part, field, had, words, rebuilder, depth + 1)
        elif node := rebuilder.node(field):
            public = inspect.getattr_static(type(built), name.lstrip("_"), None)
            has_setter = isinstance(public, property) and public.fset
            attribute = name.lstrip("_") if has_setter else name
            yield Call(attribute, (Argument("", node),), place, "set")


def _entries(
    place: Node, value: Instance, built: Any, words: Set[str], rebuilder: Rebuilder
) -> Iterator[Node]:
    """Of a mapping, which holds them itself or, as a UserDict does, in `data`."""
    for key, item in (by_name(value.base) or by_name(value.fields.get("data"))).items():
        is_new = key in words and not is_same(item, built.get(key, MISSING))
        if is_new and (node := rebuilder.node(item)):
            yield Call("__setitem__", (Argument("", Const(key)), Argument("", node)), place)


def _spelt(call: RecordedCall, rebuilder: Rebuilder) -> Call | None:
    owner_name, _, name = _qualified(call).rpartition(".")
    owner = resolve(Name(call.function.module, owner_name))
    member = inspect.getattr_static(owner, name, None) if is_name(name) else None
    if owner is MISSING or member is None:
        return None
    first: Recorded = next(iter(call.arguments.values()), ...)
    if name in ("__init__", "__new__") and isinstance(owner, type):
        action = rebuilder.constructor(owner)
        if action is None:
            return None
        rebuilder.found.append(action)
        function = getattr(owner, name)
        own = replace(action, parameters=rebuilder.hints.parameters(function, bound=True))
        return own.call(_arguments(function, call, rebuilder, bound=True))
    if not owner_name or isinstance(member, staticmethod | classmethod):
        return _of_function(call, owner, name, first, rebuilder)
    receiver = rebuilder.node(first)
    if receiver is None:
        return None
    if isinstance(member, property) and len(call.arguments) == 2:
        value = rebuilder.node(list(call.arguments.values())[1]) or Const(None)
        return Call(name, (Argument("", value),), receiver, "set")
    if not callable(member):
        return Call(name, (), receiver, "get")
    key = class_key(owner)
    parameters = rebuilder.hints.parameters(member, bound=True)
    action = Action(member_key(key, name, "call"), name, parameters, key, private=name[0] == "_")
    rebuilder.found.append(action)
    return action.call(_arguments(member, call, rebuilder, bound=True), receiver)


def _of_function(
    call: RecordedCall, owner: Any, name: str, first: Recorded, rebuilder: Rebuilder
) -> Call | None:
    speller = rebuilder.speller
    if isinstance(owner, type):
        is_bound = isinstance(inspect.getattr_static(owner, name), classmethod)
        given = resolve(first) if is_bound and isinstance(first, Name) else None
        cls = speller.spell(given if isinstance(given, type) else owner)
        code = cls and replace(cls, text=f"{cls.text}.{name}")
    else:
        code = speller.spell(getattr(owner, name)) or speller.dotted(owner.__name__, name)
    function = getattr(owner, name)
    if code is None or not callable(function):
        return None
    parameters = rebuilder.hints.parameters(function)
    action = Action(code.text, code.text, parameters, private=name[0] == "_", needs=code.needs)
    rebuilder.found.append(action)
    return action.call(_arguments(function, call, rebuilder, bound=False))


def _arguments(function: Any, call: RecordedCall, rebuilder: Rebuilder, *, bound: bool) -> Values:
    needed, optional, unknown = rebuilder.arguments(function, call.arguments, bound=bound)
    return [*needed, *optional, *((name, Const(None)) for name in unknown)]


def _qualified(call: RecordedCall) -> str:
    """Python 3.10 gives a method's name without its class's."""
    path, module = call.function.path, resolve(Name(call.function.module, ""))
    if "." in path or module is MISSING or hasattr(module, path):
        return path
    first = next(iter(call.arguments.values()), None)
    own = first.classes if isinstance(first, Instance) else (first,)
    classes = [resolve(each) for each in own if isinstance(each, Name)]
    bases = (base for cls in classes if isinstance(cls, type) for base in cls.__mro__)
    holders = (
        cls
        for cls in (*bases, *vars(module).values())
        if isinstance(cls, type) and cls.__module__ == module.__name__ and path in vars(cls)
    )
    return next((f"{cls.__qualname__}.{path}" for cls in holders), path)
