"""What a module's import and a test case need from their surroundings, as plain data."""

import enum
from dataclasses import dataclass, field

MOMENT = 1_750_000_000
"""The time of day and date of every case: 15 June 2025, 15:06:40 UTC."""
MOMENT_TEXT = "2025-06-15 15:06:40"


class Use(enum.Flag):
    """Something outside its arguments that code reads or changes."""

    PLACE = enum.auto()
    """Files, the folder, the environment or the command line."""
    VIEW = enum.auto()
    """It only reads the environment, the command line, standard input or its folder's name."""
    STATE = enum.auto()
    """It changes what the project's modules hold, in a way that no `Reset` undoes."""
    CLOCK = enum.auto()
    CHANCE = enum.auto()
    NETWORK = enum.auto()
    EXIT_HANDLERS = enum.auto()
    WARNINGS = enum.auto()
    LOGGING = enum.auto()
    DECIMAL = enum.auto()
    INTERPRETER = enum.auto()
    FINALISERS = enum.auto()


NOTHING = Use(0)


@dataclass(frozen=True, slots=True, order=True)
class Reset:
    """An attribute that a test changes, and which it can set back to what the import left."""

    target: str
    """Its dotted name, from the module on."""
    value: str
    """A literal."""


@dataclass(frozen=True, slots=True)
class Arrangement:
    """What it takes to import the module with nothing of the user's."""

    variables: dict[str, str] = field(default_factory=dict)
    """Made-up environment variables."""
    files: dict[str, str | bool] = field(default_factory=dict)
    """By real path, as `carried.own_files` takes them. A folder's path ends in a slash."""
