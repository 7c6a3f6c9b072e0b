"""The sources of seeds. They are all that differs between `--pool none`, `global` and `branch`."""

import collections
import random

from branchseed.explore import limits
from branchseed.explore.sandbox.checks import ADDRESS
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Objective, Target
from branchseed.explore.search.experience import Shelf
from branchseed.generation.cases import Case, Const, Display, Node, kind_of, literal, walk


class Pool:
    """No seeds at all."""

    puts_operands_back = False
    """Whether a blank is given the values that it has been compared with."""

    def aim(self, target: Target | None) -> None:
        """The goal for which the next test is made, if any."""

    def constant(self, kind: str) -> Node | None:
        """A value of that kind, to build or change a test with."""
        return None

    def case(self, rival: float, *, is_hurried: bool = False) -> Case | None:
        """A whole test that has a better chance to cover something than `rival`."""
        return None

    def rest(self) -> None:
        """The executions from here on are not of the test that `case` gave last."""

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        """Is told of every test that ran, and of what it was the first to cover."""


class Constants:
    """Values by kind, with the items of containers as values of their own."""

    def __init__(self, capacity: int) -> None:
        self._shelves: dict[str, Shelf] = collections.defaultdict(lambda: Shelf(capacity))

    def add(self, node: Node) -> None:
        values = (part.value for part in walk(node) if isinstance(part, Const))
        if any(isinstance(value, str) and ADDRESS.search(value) for value in values):
            return  # It would differ in the next search.
        for part in walk(node):
            if not isinstance(part, Display) or len(part.items) <= 2 * limits.ITEMS:
                self._shelves[kind_of(part)].add(part)

    def of(self, kind: str) -> list[Node]:
        shelf = self._shelves.get(kind)
        return shelf.nodes if shelf else []


class GlobalPool(Pool):
    """The module's constants and the operands of every comparison, drawn uniformly by kind."""

    def __init__(self, constants: list[Node], rng: random.Random) -> None:
        self._rng = rng
        self._static = Constants(capacity=100 * len(constants))
        self._dynamic = Constants(limits.DYNAMIC_CONSTANTS)
        for node in constants:
            self._static.add(node)

    def constant(self, kind: str) -> Node | None:
        filled = [nodes for nodes in (self._static.of(kind), self._dynamic.of(kind)) if nodes]
        return self._rng.choice(self._rng.choice(filled)) if filled else None

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        for operand in result.operands:
            if new or not is_echo(operand, text):
                self._dynamic.add(Const(operand))


def is_echo(operand: object, text: str) -> bool:
    """Most operands are only pieces of the test's own arguments, and would flush out the others."""
    return literal(operand).removeprefix("b").strip("'\"") in text
