"""The engine's seeds and pools, as trees."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from branchseed import _native
from branchseed.engine import Engine
from branchseed.generation.arranged import surroundings_of
from branchseed.generation.cases import (
    SUBJECT,
    Argument,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    as_code,
    object_at,
)
from branchseed.generation.recorded import CallReader, RecordedCall
from branchseed.generation.targets import Goal
from branchseed.results import Seed

_Data = tuple[Any, ...]  # As python/native/generation.cc makes it.


@dataclass(frozen=True, slots=True)
class Served:
    seed: Seed
    case: Case
    operand: Node
    """The seed's `value`."""
    outcomes: Set[Goal] = frozenset()
    """All that it should take in its goal's file. Only `Supply.seeds` tells."""


class Supply:
    def __init__(self, engine: Engine, arranges: bool = True) -> None:
        """Unless the generator `arranges` them, no seed has surroundings."""
        self.engine = engine
        self._arranges = arranges

    def seeds(
        self, goal: Goal, k: int, entry: str = "", starts: Sequence[str] = (), quick: bool = False
    ) -> list[Served]:
        """As `Engine.seeds` finds them."""
        native = self.engine._current()
        found = _native.cases(native, *goal, k, entry, list(starts), quick, self._arranges)
        self.engine._warn()
        return [_served(*each) for each in found]

    def crashes(self, function: str, k: int, starts: Sequence[str] = ()) -> list[Served]:
        """As a quick `Engine.crashes` finds them."""
        found, _ = _native.crash_cases(self.engine._native, function, k, list(starts), True)
        return [_served(*each) for each in found]

    def function_seeds(self, file: str, name: str, line: int) -> list[list[Served]] | None:
        """For each goal that the function reaches. None if the file does not define it there."""
        found = _native.function_cases(self.engine._current(), file, name, line)
        self.engine._warn()
        return None if found is None else [[_served(*each) for each in goal] for goal in found]

    def recorded_calls(self, file: str) -> list[RecordedCall]:
        """Those that led to its branches."""
        reader = CallReader()
        return [reader.call(*each) for each in _native.recorded_calls(self.engine._native, file)]

    def static_pool(self, branch: str) -> list[Node]:
        """Without its classes and enum members."""
        return [_node(each, {}) for each in _native.static_values(self.engine._native, branch)]

    def global_pool(self, file: str) -> list[Node]:
        return [_node(each, {}) for each in _native.global_values(self.engine._current(), file)]


def _served(
    fields: _Data, objects: list[_Data], steps: list[_Data], operand: _Data, outcomes: Set[Goal]
) -> Served:
    names = {name: object_at(index) for index, (name, _) in enumerate(objects)}
    case = Case(
        tuple(_node(made, names) for _, made in objects),
        tuple(_node(step, names) for step in steps),
    )
    match case:
        # An object with a name can be given further steps.
        case Case((), (Call(receiver=Call() as made) | Call(receiver=made, form="set") as step,)):
            if made is not None:
                case = Case((made,), (replace(step, receiver=SUBJECT),))
    seed = Seed(*fields)
    case = replace(case, surroundings=tuple(surroundings_of(seed)))
    return Served(seed, case, _node(operand, names), outcomes)


def _node(data: _Data, objects: Mapping[str, Node]) -> Node:
    match data:
        case "value", value:
            return Const(value)
        case "bytearray", value:
            return Call("bytearray", (Argument("", Const(value)),), kind="bytearray")
        case "name", text, line:
            return Code(text, (line,) if line else ())
        case "source", text:
            return Code(text, kind="callable")
        case "object", name:
            return objects.get(name, SUBJECT)
        case "display", "frozenset", parts:
            members = (Argument("", _node(("display", "set", parts), objects)),) if parts else ()
            return Call("frozenset", members, kind="frozenset")
        case "display", kind, parts:
            return Display(kind, tuple(_node(part, objects) for part in parts))
        case "set", name, [owner, value]:
            return Call(name, (Argument("", _node(value, objects)),), _node(owner, objects), "set")
        case "get", name, [owner]:
            read = Call(name, (), _node(owner, objects), "get")
            return read if owner[0] in ("object", "call", "get") else as_code(read)
        case "call", [callee, *given]:
            arguments = tuple(Argument(name, _node(v, objects), named) for name, v, named in given)
            return replace(_callee(_node(callee, objects), callee[0]), arguments=arguments)
    raise AssertionError(data)


def _callee(node: Node, form: str) -> Call:
    if isinstance(node, Call) and node.form == "get":
        return replace(node, form="call")
    if isinstance(node, Code) and form in ("name", "get"):
        return Call(node.text, needs=node.needs)
    return Call("__call__", receiver=node)
