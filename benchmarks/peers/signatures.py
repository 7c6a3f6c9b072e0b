"""The functions that every tool can call, and the plain types that all must keep to."""

import itertools
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

SCALARS = {"str": str, "bytes": bytes, "int": int, "float": float, "bool": bool, "None": type(None)}


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: dict[str, list[str]]
    """Each one's types: a key of SCALARS, or "list[KEY]". Any others keep their defaults."""
    positional: int
    """How many of them must be passed by position."""
    optional: list[str] = field(default_factory=list)
    """Those that a call may leave out."""

    @property
    def drawn(self) -> dict[str, list[str]]:
        """What a peer draws: the parameters, and for each optional one whether to pass it."""
        return self.parameters | {switch(name): ["bool"] for name in self.optional}

    def passed(self, drawn: dict[str, Any]) -> dict[str, Any]:
        return {name: drawn[name] for name in self.parameters if drawn.get(switch(name), True)}

    def call(self, arguments: dict[str, str], *more: str) -> str:
        """From the source of each argument."""
        first = list(itertools.islice(self.parameters, self.positional))
        named = (f"{name}={text}" for name, text in arguments.items() if name not in first)
        return f"{self.name}({', '.join([*(arguments[name] for name in first), *named, *more])})"


def switch(name: str) -> str:
    return f"_pass_{name}_"


def item_type(name: str) -> str:
    """Empty unless it is a list's."""
    return name[len("list[") : -1] if name.startswith("list[") else ""


def fits(value: object, types: list[str]) -> bool:
    if type(value) is list:
        return any(
            all(fits(each, [item]) for each in value) for item in map(item_type, types) if item
        )
    return any(type(value) is SCALARS.get(name) for name in types)


def save(signatures: list[Signature], path: Path) -> None:
    path.write_text(json.dumps([asdict(each) for each in signatures]))


def load(path: str) -> list[Signature]:
    return [Signature(**each) for each in json.loads(Path(path).read_text())]
