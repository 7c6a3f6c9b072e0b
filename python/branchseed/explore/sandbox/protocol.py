"""What the host and the sandbox say to each other."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field

from branchseed.explore import limits
from branchseed.explore.catalog import Action, Class
from branchseed.explore.conditions import NOTHING, Arrangement, Reset, Use
from branchseed.explore.project import Prelude
from branchseed.explore.wishes import Filled, Pins
from branchseed.generation.cases import Case, Node
from branchseed.generation.recorded import RecordedCall
from branchseed.generation.scripts import Script
from branchseed.generation.targets import Goal

HUNG = "hung"
"""Why a case is unfit that has run into the timeout, or out of patience."""
FOREIGN_STATE = "changed the state of another library"
NO_STACK = "ran out of stack"


class Stage(enum.Enum):
    SEARCH = enum.auto()
    """Timers are steady, and sleeping takes no time."""
    CHECK = enum.auto()
    """Timers are real, and changes of state are looked for everywhere."""
    ELSEWHERE = enum.auto()
    """The same, with everything different that a written test does not carry."""
    REPLAY = enum.auto()
    """The sandbox's place and clock play the user's, which the written file must leave alone."""


class Means(enum.Enum):
    """Of confinement, the best first."""

    NAMESPACES = "namespaces"
    LANDLOCK = "landlock"
    HOOKS = "hooks"


@dataclass(frozen=True, slots=True)
class View:
    """Which real paths the sandbox sees. The nearest entry decides, and the default is all."""

    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Setup:
    module: str
    path: tuple[str, ...]
    """The sandbox's `sys.path`. The first is the user's current folder."""
    source: str = ""
    """What the engine indexes, if that is more than the module's file."""
    watch: bool = True
    """Whether to report branches. Without it the module runs as it is."""
    operands: bool = False
    """Whether to report the operands of every comparison, in place of the log's records."""
    every_comparison: bool = False
    """Whether the log's records too hold the operands of every comparison."""
    stage: Stage = Stage.SEARCH
    hash_seed: int = 0
    seconds: float = limits.CPU_SECONDS
    means: Means = Means.NAMESPACES
    """The best to try."""
    view: View = View()
    arrangement: Arrangement = field(default_factory=Arrangement)
    moved: bool = False
    """Whether the current folder's modules are imported under another path."""
    secrets: dict[str, frozenset[str]] = field(default_factory=dict)
    """By source file, the literals that get another value."""
    preloaded: tuple[str, ...] = ()
    """Modules that cases import late, and that each new worker would otherwise import again."""
    prelude: Prelude = field(default_factory=Prelude)


@dataclass(frozen=True, slots=True)
class Look:
    """At a path outside the sandbox's own place."""

    listed: bool
    read: bool
    by_changer: bool
    """Whether the code that looked has calls that change files."""


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    """Half a sentence."""
    kind: str = ""
    """The exception's class."""
    lines: tuple[int, ...] = ()
    """How far each of the project's modules had got, the outermost first."""
    message: str = ""
    missing: tuple[str, ...] = ()
    """Variables that a settings model lacks."""
    literals: tuple[str, ...] = ()
    """Of the code that failed."""


@dataclass(slots=True)
class Loaded:
    """How the import went."""

    means: Means
    failure: Failure | None = None
    file: str = ""
    covered: frozenset[Goal] = frozenset()
    uses: Use = NOTHING
    resets: frozenset[Reset] = frozenset()
    """For what the module keeps, and other tests may have changed."""
    modules: dict[str, str] = field(default_factory=dict)
    """The project's, with their files."""
    variables: list[str] = field(default_factory=list)
    """Those that were asked for, the latest last."""
    looked: dict[str, Look] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)
    """The paths outside its own place that its Python code wrote to."""
    escaped: list[str] = field(default_factory=list)
    """The files that were changed in the overlay, by any code."""


@dataclass(frozen=True, slots=True)
class Survey:
    """Asks for the Catalog."""


@dataclass(frozen=True, slots=True)
class Run:
    """Asks for the Result of a script."""

    script: Script
    observe: bool = False
    """Whether to propose assertions."""
    mutant: int | None = None
    """Its number in `Mutants`."""
    patience: int = 0
    """As `Watch.begin` takes it."""
    captures: bool = True
    """Whether an observed run has the streams of `capsys`."""


@dataclass(frozen=True, slots=True)
class Fill:
    """Asks for the Result of a case with blanks."""

    case: Case
    pins: Pins
    patience: int = 0


@dataclass(frozen=True, slots=True)
class Reenact:
    """Asks for a Result with the cases that make a recorded call again."""

    call: RecordedCall
    words: frozenset[str]
    """The attributes that matter."""


@dataclass(frozen=True, slots=True)
class Reenacted:
    cases: Sequence[Case] = ()
    values: Sequence[tuple[str, Node]] = ()
    """The arguments that could be built, by parameter."""


@dataclass(frozen=True, slots=True)
class Replay:
    """Asks for the Result of one function of a written file. State is shared, as under pytest."""

    test: str
    text: str = ""
    """The file, if it is not that of the last request."""


@dataclass(frozen=True, slots=True)
class Lost:
    """The answer to a request that could not be met."""

    reason: str


class About(enum.Enum):
    RESULT = enum.auto()
    CHANGE = enum.auto()
    """To one of the case's objects."""
    UNCHANGED = enum.auto()
    ABSENCE = enum.auto()
    """Of a key in the result, which the code puts there in other cases."""
    ORDER = enum.auto()
    """A call of a mock, whose result is not used."""
    QUESTION = enum.auto()
    FILE = enum.auto()
    OUTPUT = enum.auto()
    LOG = enum.auto()
    NOTE = enum.auto()
    """A log record that matters less: one of level INFO, or not the last."""
    WARNING = enum.auto()


class Ending(enum.Enum):
    MEANT = enum.auto()
    """A `raise` statement of the project made it."""
    PASSED_ON = enum.auto()
    """A library has refused a value, a mock was told to raise, or a docstring promises it."""
    ACCIDENT = enum.auto()


@dataclass(frozen=True, slots=True)
class Check:
    """A condition that held. One of a higher tier is of use only where the lower are unstable."""

    text: str
    needs: tuple[str, ...] = ()
    tier: int = 0
    about: About = About.RESULT
    before: str = ""
    """A statement with which the test must then begin."""


SILENCE = "capsys.readouterr().out == ''"
"""The text of the check that a call has printed nothing."""


@dataclass(frozen=True, slots=True)
class Raised:
    line: int
    """Its index in the script."""
    name: str
    """The class, as a test can spell it."""
    needs: tuple[str, ...]
    message: str
    ending: Ending
    mistyped: bool
    """Whether it is a TypeError or an AttributeError."""
    attribute: str
    """The one that was missing, if any."""
    statement: str
    """The innermost line of the module that it passed through."""
    place: str
    """The project's innermost file and line."""
    is_exact: bool = True
    """Whether `name` is its class, and not a base."""
    lacks_global: bool = False
    """Whether it has used one that is missing or None here, as an optional library is."""

    @property
    def site(self) -> tuple[str, str]:
        return self.name, self.place

    @property
    def deliberate(self) -> bool:
        return self.ending is not Ending.ACCIDENT


@dataclass(slots=True)
class Result:
    unfit: str = ""
    """Why the script must not become a test: it hung, crashed, or did something refused."""
    distances: dict[Goal, float] = field(default_factory=dict)
    lines: frozenset[int] = frozenset()
    """Those that start a statement which has run."""
    repeats: int = 0
    """The most statements in a row that had run before."""
    records: bytes = b""
    operands: list[str | bytes | int | float] = field(default_factory=list)
    raised: Raised | None = None
    slip: str = ""
    """In an observed run, the message of the last TypeError or AttributeError that was caught."""
    gave: str = ""
    """The class of the last line's value."""
    consumed: dict[int, str] = field(default_factory=dict)
    """By line, the key in consumers.CONSUMERS of what was done with its value."""
    found: list[Action | Class] = field(default_factory=list)
    """What only a live object shows: its attributes, a returned function's parameters."""
    reenacted: Reenacted = Reenacted()
    checks: list[Check] = field(default_factory=list)
    uses: Use = NOTHING
    resets: frozenset[Reset] = frozenset()
    looked: tuple[str, ...] = ()
    """The paths outside its own place that it looked at."""
    filled: Filled | None = None
    packages: frozenset[str] = frozenset()
    """The project's outermost modules that it was the first to import."""
    imported: tuple[str, ...] = ()
    """All the modules that it was the first to import."""
    escaped: bool = False
    """Whether it has changed the overlay, so that the next script needs a new one."""

    @property
    def has_timed_out(self) -> bool:
        return self.unfit == HUNG and not self.repeats

    @property
    def covered(self) -> list[Goal]:
        return [goal for goal, distance in self.distances.items() if distance == 0]
