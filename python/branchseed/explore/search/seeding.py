"""`--pool branch`: runs the engine's seeds, and keeps their values for mutation."""

import math
import random
from collections.abc import Callable, Iterable

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import Result
from branchseed.explore.search.archive import Archive, Objective, Target
from branchseed.explore.search.experience import filled_slots
from branchseed.explore.search.pools import Constants, Pool
from branchseed.generation.cases import Case, Node
from branchseed.generation.inquiries import Inquiries
from branchseed.generation.scripts import script_of
from branchseed.generation.supply import Served, Supply
from branchseed.results import Branch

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

    puts_operands_back = True

    def __init__(
        self,
        supply: Supply,
        archive: Archive,
        catalog: Catalog,
        rng: random.Random,
        pace: float = math.inf,
        may_call: Callable[[str], bool] = lambda _: True,
    ) -> None:
        super().__init__(rng)
        self._engine = supply.engine
        self._catalog = catalog
        self._is_focused = archive.is_focused
        targets = archive.targets.values()
        self._inquiries = Inquiries(supply, targets, self._build, may_call, pace)
        # These serve mutation even where the solver finds no input.
        for branch in {target.branch: None for target in targets}:
            self.keep_values(branch, supply.static_pool(branch.id))

    def case(self, rival: float, *, is_hurried: bool = False) -> Case | None:
        return self._inquiries.next(rival, is_hurried=is_hurried) or self.crash()

    def crash(self) -> Case | None:
        """A call that may show a bug in a function whose goals are covered."""
        return None if self._is_focused else self._inquiries.next_crash()

    def rest(self) -> None:
        self._inquiries.rest()

    def learn(self, text: str, result: Result, new: list[Objective]) -> None:
        if result.records and not result.unfit:
            self._engine.observe(result.records, text)
        self._inquiries.learn(text, [goal for goal in new if not isinstance(goal, int)])

    def _build(self, branch: Branch, served: Served) -> tuple[str, Case]:
        case = self._catalog.recognise(served.case)
        self.keep_values(branch, (n for each in case.statements for _, n in filled_slots(each)))
        self.keep_values(branch, [self._catalog.recognise_node(served.operand, {})])
        return script_of(case).text, case
