"""What has worked: which kinds of value each parameter takes, and which values got somewhere."""

import collections
import random
import re
from collections.abc import Iterator
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.cases import SUBJECT, Call, Case, Display, Node, kind_of, source, walk
from branchseed.explore.sandbox.protocol import Result

Slot = tuple[str, str]
"""An action's key and a parameter's name, perhaps with the path to a part of its value."""

_WORD = re.compile(r"\w+")
_NAMES_IN_MESSAGES = {"callable": "function", "namespace": "SimpleNamespace"}
_REMEMBERED_LENGTH = 400


def part_slot(slot: Slot, node: Node, index: int) -> Slot:
    """The slot of a node's child."""
    if isinstance(node, Call):
        name = node.arguments[index].parameter if index < len(node.arguments) else "self"
        return (node.action, name) if node.action else (slot[0], f"{slot[1]}.{name}")
    is_key = isinstance(node, Display) and node.kind == "dict" and index % 2 == 0
    return slot[0], slot[1] + ("{}" if is_key else "[]")


def filled_slots(node: Node, slot: Slot = ("", "")) -> Iterator[tuple[Slot, Node]]:
    parts: tuple[Node, ...] = ()
    if isinstance(node, Call):
        parts = tuple(argument.value for argument in node.arguments)
    elif isinstance(node, Display):
        parts = node.items
    for index, part in enumerate(parts):
        inner = part_slot(slot, node, index)
        yield inner, part
        yield from filled_slots(part, inner)


class Shelf:
    """A bounded set of nodes, from which the oldest make way."""

    def __init__(self, capacity: int = limits.REMEMBERED_VALUES) -> None:
        self.nodes: list[Node] = []
        self._texts: dict[str, None] = {}
        self._capacity = capacity

    def add(self, node: Node) -> None:
        text = source(node)
        if text in self._texts:
            return
        self._texts[text] = None
        self.nodes.append(node)
        if len(self.nodes) > self._capacity:
            del self._texts[source(self.nodes.pop(0))]


class Experience:
    def __init__(self) -> None:
        self._good: dict[tuple[Slot, str], float] = collections.defaultdict(float)
        self._bad: dict[tuple[Slot, str], float] = collections.defaultdict(float)
        self._values: dict[str, Shelf] = collections.defaultdict(Shelf)
        self.instances: dict[str, Shelf] = collections.defaultdict(Shelf)
        """By class, expressions that are known to make one."""
        self.wanted: dict[Slot, dict[str, None]] = {}
        """Attributes whose lack has made a value fail."""

    def fitness(self, slot: Slot, kind: str) -> float:
        """Parameters of the same name in other functions count too, for less."""
        return self._rate((slot, kind)) ** 2 * self._rate((("", slot[1]), kind))

    def recall(self, slot: Slot, rng: random.Random) -> Node | None:
        shelf = self._values.get(slot[1])
        return rng.choice(shelf.nodes) if shelf else None

    def learn(self, case: Case, result: Result, gained: bool) -> None:
        raised = result.raised
        for index, statement in enumerate(case.statements):
            filled = list(filled_slots(statement))
            if raised is None or index < raised.line:
                for slot, node in filled:
                    self._count(self._good, slot, node, 1.0 if gained else 0.3)
                    if gained and len(source(node)) < _REMEMBERED_LENGTH:
                        self._values[slot[1]].add(node)
            elif raised.mistyped:
                self._blame(filled, raised.message, raised.attribute)
            else:
                for slot, node in filled:
                    self._count(self._good, slot, node, 0.5 if gained else 0.05)
        self._keep_instances(case, result, gained)

    def _blame(self, filled: list[tuple[Slot, Node]], message: str, attribute: str) -> None:
        """A type error's message most often names the type that was wrong."""
        words = set(_WORD.findall(message))
        kinds = ((kind_of(node).rpartition(".")[2], slot, node) for slot, node in filled)
        named = [
            (slot, node)
            for kind, slot, node in kinds
            if _NAMES_IN_MESSAGES.get(kind, kind) in words
        ]
        for slot, node in named or filled:
            self._count(self._bad, slot, node, 1 / len(named) if named else 0.7 / len(filled))
        if attribute.isidentifier():
            for slot, _ in named:
                self.wanted.setdefault(slot, {})[attribute] = None

    def _keep_instances(self, case: Case, result: Result, gained: bool) -> None:
        made: list[Node] = []
        if case.subject is not None and (result.raised is None or result.raised.line > 0):
            made.append(case.subject)
        if result.gave and len(case.steps) == 1 and not result.consumed:
            step = case.steps[0]
            if isinstance(step, Call) and step.form != "set":
                receiver = case.subject if step.receiver == SUBJECT else step.receiver
                returned = replace(step, receiver=receiver, kind=result.gave)
                if SUBJECT not in walk(returned):
                    made.append(returned)
        for node in made:
            kind = kind_of(node)
            wanted = gained or kind not in self.instances or len(self.instances[kind].nodes) < 3
            if "." in kind and wanted and len(source(node)) < _REMEMBERED_LENGTH:
                self.instances[kind].add(node)

    def _rate(self, key: tuple[Slot, str]) -> float:
        good, bad = self._good.get(key, 0.0), self._bad.get(key, 0.0)
        return (good + 0.5) / (good + bad + 1)

    @staticmethod
    def _count(tally: dict[tuple[Slot, str], float], slot: Slot, node: Node, much: float) -> None:
        tally[slot, kind_of(node)] += much
        tally[("", slot[1]), kind_of(node)] += much
