"""What has worked: which kinds of value each parameter takes, and which values got somewhere."""

import collections
import functools
import random
import re
from collections.abc import Iterator
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Raised, Result
from branchseed.generation.cases import (
    SUBJECT,
    Call,
    Case,
    Display,
    Node,
    is_object,
    kind_of,
    source,
    walk,
)

Slot = tuple[str, str]
"""An action's key and a parameter's name, perhaps with the path to a part of its value."""

_Filled = list[tuple[Slot, Node]]

_WORD = re.compile(r"\w+")
_NAMES_IN_MESSAGES = {
    "callable": "function",
    "namespace": "SimpleNamespace",
    "iterator": "list_iterator",
}
_LACKING = {
    "not callable": "__call__",
    "not iterable": "__iter__",
    "not subscriptable": "__getitem__",
    "support item assignment": "__setitem__",
    "has no len()": "__len__",
    "as an integer": "__index__",
    "indices must be integers": "keys",
    "must be a type": "__mro__",
    "must be real number": "__float__",
    **dict.fromkeys(("'int' and", "and 'int'", "'float' and", "and 'float'"), "__float__"),
}
_REMEMBERED_LENGTH = 400
_SHORT = 60


@functools.lru_cache(maxsize=16_384)
def words(text: str) -> frozenset[str]:
    """Without leading underscores: `self._size` most often holds the parameter `size`."""
    return frozenset(word.lstrip("_") for word in _WORD.findall(text))


def _name_in_messages(kind: str) -> str:
    return _NAMES_IN_MESSAGES.get(kind) or kind.rpartition(".")[2].lstrip("_")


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
        if not is_object(part):  # It means nothing in another test.
            inner = part_slot(slot, node, index)
            yield inner, part
            yield from filled_slots(part, inner)


def outcome_of(case: Case, result: Result) -> Call | None:
    """One expression for what the case has given, if it has only one step."""
    step = case.steps[0]
    if not result.gave or case.steps[1:] or result.consumed or not isinstance(step, Call):
        return None
    receiver = case.subject if step.receiver == SUBJECT else step.receiver
    returned = replace(step, receiver=receiver, kind=result.gave)
    return None if step.form == "set" or any(map(is_object, walk(returned))) else returned


class Shelf:
    """A bounded set of nodes, from which the oldest make way."""

    def __init__(self, capacity: int = limits.REMEMBERED_VALUES) -> None:
        self.nodes: list[Node] = []
        self._texts: dict[str, None] = {}
        self._capacity = capacity

    def add(self, node: Node) -> None:
        text = source(node)
        if text in self._texts or any(map(is_object, walk(node))):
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
        self.incomplete: set[str] = set()
        """Classes that lack an attribute of their own, as a mixin does."""
        self._wanted: dict[Slot, dict[str, None]] = {}

    def inherit(self, parameter: str, value: Node) -> None:
        """A value that a recorded run has passed under that name."""
        self._values[parameter].add(value)
        self._count(self._good, ("", parameter), value, 0.5)
        for node in walk(value):
            if "." in kind_of(node):
                self.instances[kind_of(node)].add(node)

    def wanted(self, slot: Slot) -> list[str]:
        """Attributes whose lack has made a value fail, here or else under the same name."""
        return list(self._wanted.get(slot) or self._wanted.get(("", slot[1]), {}))

    def fitness(self, slot: Slot, kind: str) -> float:
        """Parameters of the same name in other functions count too, for less."""
        return self._rate((slot, kind)) ** 2 * self._rate((("", slot[1]), kind))

    def recall(self, slot: Slot, rng: random.Random) -> Node | None:
        shelf = self._values.get(slot[1])
        node = rng.choice(shelf.nodes) if shelf and shelf.nodes else None
        return node if node and rng.random() < 1.5 * self._rate((slot, kind_of(node))) else None

    def learn(self, case: Case, result: Result, gained: bool) -> list[Slot]:
        """The slots that are to blame, if the test ended in a type error."""
        raised = result.raised
        filled = [list(filled_slots(statement)) for statement in case.statements]
        if raised and raised.mistyped:
            earlier = [entry for entries in filled[:-1] for entry in entries]
            if raised.attribute and case.subject is not None:
                kind = kind_of(case.subject)
                if _name_in_messages(kind) in words(raised.message):
                    self.incomplete.add(kind)
            return self._blame(filled[-1], earlier, raised)
        for index, entries in enumerate(filled):
            returned = raised is None or index < raised.line
            for slot, node in entries:
                if kind_of(node) == "NoneType":
                    continue  # It passes wherever a value goes unused, and a seed is full of those.
                self._count(self._good, slot, node, (0.3 if returned else 0.1) * (1 + 2 * gained))
                if gained and returned and len(source(node)) < _REMEMBERED_LENGTH:
                    self._values[slot[1]].add(node)
        self._keep_instances(case, result, gained)
        return []

    def _blame(self, last: _Filled, earlier: _Filled, raised: Raised) -> list[Slot]:
        """The message most often names the wrong type, and the failing line the parameter."""
        types, names = words(raised.message), words(raised.statement)
        entries = (*last, *earlier)  # A constructor may only have stored the value.
        named = [
            (slot, node) for slot, node in entries if _name_in_messages(kind_of(node)) in types
        ]
        mentioned = [(slot, node) for slot, node in named or entries if slot[1] in names]
        suspects = mentioned or named or ([] if "NoneType" in types else last)
        special = (name for phrase, name in _LACKING.items() if phrase in raised.message)
        lacking = raised.attribute or next(special, "")
        for slot, node in suspects:
            self._count(self._bad, slot, node, (1 if named else 0.7) / len(suspects))
            if named and lacking.isidentifier():
                for key in (slot, ("", slot[1])):
                    self._wanted.setdefault(key, {})[lacking] = None
        return [slot for slot, _ in suspects]

    def soundness(self, node: Node) -> float:
        """An expression is as good as its most doubtful argument."""
        rates = (self._rate((slot, kind_of(part))) for slot, part in filled_slots(node))
        return min(rates, default=0.7) ** 3 * min(1.0, _SHORT / len(source(node)))

    def _keep_instances(self, case: Case, result: Result, gained: bool) -> None:
        made: list[Node] = []
        if case.subject is not None and (result.raised is None or result.raised.line > 0):
            made.append(case.subject)
        returned = outcome_of(case, result)
        if returned and (returned.receiver is None or result.gave not in self.instances):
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
