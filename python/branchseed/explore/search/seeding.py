"""`--pool branch`: runs the engine's seeds, and keeps their values for mutation."""

import ast
import contextlib
import math
import random
from collections.abc import Callable, Iterable

from branchseed.engine import Engine
from branchseed.explore import limits
from branchseed.explore.cases import Case, Const, Node
from branchseed.explore.catalog import Catalog
from branchseed.explore.parsing import Parser
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive, Objective, Target
from branchseed.explore.search.experience import filled_slots
from branchseed.explore.search.inquiries import Inquiries
from branchseed.explore.search.pools import Constants, Pool
from branchseed.results import Branch, Seed

_PER_BRANCH = 32


class BranchValues(Pool):
    """Values to build and change tests with: by branch, by function, and all together."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._aimed: Target | None = None
        self._constants: dict[str, Constants] = {"": Constants(limits.DYNAMIC_CONSTANTS)}

    def aim(self, target: Target | None) -> None:
        self._aimed = target

    def constant(self, kind: str) -> Node | None:
        scopes = [self._aimed.branch.id, self._aimed.branch.function] if self._aimed else []
        for scope in scopes:
            nodes = self._constants[scope].of(kind) if scope in self._constants else []
            if nodes and self._rng.random() < 0.4:
                return self._rng.choice(nodes)
        nodes = self._constants[""].of(kind)
        return self._rng.choice(nodes) if nodes else None

    def keep_values(self, branch: Branch, values: Iterable[Node]) -> None:
        for node in values:
            for scope in (branch.id, branch.function, ""):
                if scope not in self._constants:
                    self._constants[scope] = Constants(_PER_BRANCH)
                self._constants[scope].add(node)


class BranchPool(BranchValues):
    """Whole tests from the engine. Their values also serve mutation."""

    def __init__(
        self,
        engine: Engine,
        archive: Archive,
        catalog: Catalog,
        rng: random.Random,
        pace: float = math.inf,
        may_call: Callable[[str], bool] = lambda _: True,
    ) -> None:
        super().__init__(rng)
        self._engine = engine
        self._catalog = catalog
        targets = archive.targets.values()
        self._inquiries = Inquiries(engine, targets, self._build, may_call, pace)
        for branch in {target.branch: None for target in targets}:
            self.keep_values(branch, literals(branch.text))

    def case(self, rival: float) -> Case | None:
        return self._inquiries.next(rival)

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        if result.records and not result.unfit:
            self._engine.observe(result.records, text)
        self._inquiries.learn(text, [goal for goal in new if not isinstance(goal, int)])

    def _build(self, branch: Branch, seed: Seed) -> tuple[str, Case] | None:
        try:
            parser = Parser(self._catalog, seed.imports)
            case = parser.case([*seed.setup, seed.call])
        except (SyntaxError, ValueError):
            return None
        self.keep_values(branch, (n for each in case.statements for _, n in filled_slots(each)))
        with contextlib.suppress(SyntaxError, ValueError):
            self.keep_values(branch, [parser.expression(seed.value or "None")])
        return case.script().text, case


def literals(condition: str) -> list[Node]:
    """They serve mutation even where the solver finds no input."""
    try:
        nodes = ast.walk(ast.parse(f"({condition})"))
    except (SyntaxError, ValueError):
        return []  # A pattern, or text that was cut short.
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [Const(value) for value in values if value is not ...]
