"""What an Engine answers with. The fields are those of the command's JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Branch:
    """One atomic condition. Lines and columns count from 1, columns in characters."""

    id: str
    file: str
    """Relative to the source folder."""
    function: str
    line: int
    column: int
    kind: str
    text: str
    pool: Literal["static", "dynamic", "both", "none"]
    observed: int
    """How many distinct operands its dynamic pool holds."""
    reason: str
    """Why it has that pool."""
    end_line: int
    end_column: int
    taken_true: bool
    """Whether that outcome was recorded, or reported as covered."""
    taken_false: bool
    goal_true: bool
    """Whether that outcome is a goal: not dead, constant, up to the interpreter, or exempted."""
    goal_false: bool
    stale_true: bool
    """Whether it was taken only by code that has changed since."""
    stale_false: bool

    @property
    def outcomes(self) -> tuple[bool, ...]:
        """Those that are goals."""
        return (True,) * self.goal_true + (False,) * self.goal_false


@dataclass(frozen=True, slots=True)
class Goal:
    """A branch, by its id, with an outcome."""

    branch: str
    outcome: bool
    file: str
    function: str
    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Surrounding:
    """One thing outside the call that a seed arranges. docs/seeds.md says what each kind holds."""

    kind: Literal[
        "variable", "file", "folder", "input", "arguments", "moment", "setting", "reply", "failure"
    ]
    name: str
    value: str | int | list[str] | None = field(hash=False)


@dataclass(frozen=True, slots=True)
class Seed:
    """A value for a branch's operand, and the inputs that produce it.

    `value`, `call` and each of `inputs` are Python expressions, valid in the module's namespace
    once the statements in `imports` and `setup` have run. If there are `surroundings`, `setup`
    defines a function that arranges them, takes the `steps` and undoes it all, and `call` calls it.
    """

    value: str
    kind: str
    inputs: dict[str, str] = field(hash=False)
    call: str
    imports: list[str] = field(hash=False)
    setup: list[str] = field(hash=False)
    origin: Literal["static", "dynamic"]
    checked: bool
    """Whether the evaluator saw the call take the goal."""
    score: float
    why: str
    surroundings: list[Surrounding] = field(default_factory=list, hash=False)
    steps: list[str] = field(default_factory=list, hash=False)
    """The set-up and then the call, for whoever arranges the surroundings in another way."""
    ending: Literal["returns", "raises", "crashes", "unknown"] = "unknown"
    """It "raises" on purpose, and "crashes" by accident."""


class Seeds(list[Seed]):
    """Seeds, best first. If there are none, `reason` says why."""

    reason = ""

    def __init__(self, seeds: Iterable[Seed] = (), reason: str = "") -> None:
        super().__init__(seeds)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Context:
    """A label on what was recorded. The counts are of the source as it is now."""

    name: str
    lines: int
    branches: int
    """How many it evaluated."""
    observations: int


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a file was skipped or read in part. The line is 0 if it concerns the whole file."""

    file: str
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class IndexReport:
    """Counts for the whole source. The `_pools` fields count branches by pool choice."""

    files: int
    reused: int
    """Files that had not changed since they were last indexed."""
    functions: int
    decisions: int
    branches: int
    static_pools: int
    dynamic_pools: int
    both_pools: int
    no_pools: int
    problems: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class StoreReport:
    """What merging, compacting or forgetting has read, and what the store now holds."""

    logs_read: int
    records_read: int
    bytes_read: int
    records_kept: int
    bytes_kept: int
    records_forgotten: int
