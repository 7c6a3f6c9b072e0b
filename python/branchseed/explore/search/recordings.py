"""Chooses the recorded calls that came nearest to the open goals, to start the search from."""

import ast
import collections
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.search.archive import Archive
from branchseed.generation.cases import Case, Const, Display, Node
from branchseed.generation.recorded import Instance, Items, Recorded, RecordedCall
from branchseed.generation.scripts import singular
from branchseed.generation.supply import Supply
from branchseed.results import Branch

_ITEMS = 2


def reenacted(
    supply: Supply,
    branches: Sequence[Branch],
    archive: Archive,
    catalog: Catalog,
    sandbox: Sandbox,
    most: int,
    deadline: float,
) -> list[Case]:
    """The most promising first. The catalog learns of their classes, functions and values."""
    cases: list[Case] = []
    values: list[tuple[str, Node]] = []
    file = sandbox.loaded.file
    calls = supply.recorded_calls(file)
    if not calls or not archive.targets:
        return []
    for call in calls:
        for scope, name, value in _passed(call.function.path, call.arguments):
            catalog.vocabulary.note(scope, name, value, is_general=True)
    words = _words(file)
    for call, is_near in _chosen(calls, {b.id: b for b in branches}, archive, supply, most):
        if time.monotonic() > deadline:
            break
        result = sandbox.reenact(call, words)
        for item in result.found:
            catalog.adopt(item)
        cases += result.reenacted.cases if is_near else ()
        values += result.reenacted.values
    catalog.recorded += ((name, catalog.recognise_node(node, {})) for name, node in values)
    return list(dict.fromkeys(map(catalog.recognise, cases)))


def _chosen(
    calls: list[RecordedCall],
    branches: dict[str, Branch],
    archive: Archive,
    supply: Supply,
    most: int,
) -> Iterator[tuple[RecordedCall, bool]]:
    """Each goal's nearest in turn, then those of its callers, and some others for their objects."""
    by_function = collections.defaultdict(list)
    for call in calls:
        by_function[branches[call.branch].function].append(call)
    queues = []
    for branch in {target.branch: None for target in archive.targets.values()}:
        functions = (branch.function, *supply.engine.entries(branch.id))
        own = next((by_function[name] for name in functions if name in by_function), [])

        def distance(call: RecordedCall, line: int = branch.line) -> int:
            gap = line - branches[call.branch].line
            return gap if gap >= 0 else -2 * gap

        queues.append(sorted(own, key=distance)[: limits.CALLS_PER_GOAL])
    turns = range(limits.CALLS_PER_GOAL)
    near = {id(queue[turn]): queue[turn] for turn in turns for queue in queues if queue[turn:]}
    yield from ((call, True) for call in list(near.values())[:most])
    others = [each[-1] for each in by_function.values() if id(each[-1]) not in near]
    yield from ((call, False) for call in others[: limits.CALLS_FOR_OBJECTS])


def _passed(path: str, arguments: dict[str, Recorded]) -> Iterator[tuple[str, str, Node]]:
    """Each with its function or class and its name, those that the objects hold too."""
    scope = path.removesuffix(".__init__").rpartition(".")[2]
    for name, value in arguments.items():
        if isinstance(value, Items):
            kind = "dict" if value.kind == "dict" else "list"
            yield scope, name, Display(kind, ())
            for item in value.parts[:_ITEMS] if kind == "list" and singular(name) != name else ():
                yield from _passed(scope, {singular(name): item})
        elif isinstance(value, Instance):
            # Every kind of object has a name, and those of a library's parts suit no other.
            parts = {key: each for key, each in value.fields.items() if key != "name"} | value.made
            yield from _passed(value.classes[0].path, parts) if value.classes else ()
        elif isinstance(value, str | int | float):
            yield scope, name, Const(value)


def _words(file: str) -> frozenset[str]:
    """The attributes and the keys that the file reads."""
    words = set()
    for node in ast.walk(ast.parse(Path(file).read_bytes())):
        match node:
            case ast.Attribute(attr=word, ctx=ast.Load()) | ast.Constant(value=str(word)):
                words.add(word)
    return frozenset(filter(str.isidentifier, words))
