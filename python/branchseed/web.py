"""A web application's operations, and the requests that take their branches."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from branchseed import _native
from branchseed._native import UsageError
from branchseed.engine import Engine

Parts = dict[str, Any]
"""By part: "path", "query", "header" (with lower-case names), "cookie", "form" and "body"."""


@dataclass(frozen=True, slots=True)
class Operation:
    """A method and a path, with `{name}` for each parameter, and where its handler is."""

    method: str
    path: str
    file: str
    function: str
    line: int

    @property
    def label(self) -> str:
        return f"{self.method} {self.path}"


@dataclass(frozen=True, slots=True)
class Tie:
    """A goal, and the fields that its condition reads, such as "body.items[0].sku"."""

    branch: str
    outcome: bool
    file: str
    line: int
    text: str
    fields: list[str] = field(hash=False)


@dataclass(frozen=True, slots=True)
class Request:
    """A whole request, and the goals that it is aimed at."""

    parts: Parts = field(hash=False)
    goals: list[Tie] = field(hash=False)
    references: list[str] = field(hash=False)
    """The fields that name something on the server. A draw fills them from responses."""
    after: list[tuple[Operation, Parts]] = field(hash=False)
    """The requests that create what it needs."""
    status: int
    """What the evaluator expects: 500 for an uncaught exception, 0 if it cannot tell."""
    checked: bool
    """Whether the evaluator saw it take a goal on a server that has just started."""


@dataclass(frozen=True, slots=True)
class Draw:
    """A request to send now."""

    number: int
    parts: Parts = field(hash=False)
    essential: list[list[str | int]] = field(hash=False)
    """The fields that matter, each as its part, keys and indices."""
    is_new: bool
    """If not, it was drawn before, and its other fields are best varied."""


class Application:
    """The engine's source as a web application. It is read once, and never imported or run."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._native = _native.Application(engine._native)
        self.operations = [Operation(*fields) for fields in self._native.operations()]
        self._indices: dict[Operation | str, int] = {}
        for index, operation in enumerate(self.operations):
            self._indices[operation] = index
            self._indices.setdefault(operation.label, index)

    def describe(
        self, operation: Operation | str, schemas: Mapping[str, Any], given: Mapping[str, Any]
    ) -> None:
        """Keep the requests within a JSON schema for each part, and put `given` into each."""
        self._native.describe(self._index(operation), _json(schemas), _json(given))

    def requests(self, operation: Operation | str) -> list[Request]:
        """The requests for an Operation or a "METHOD /path"."""
        self._engine._current()
        return [
            Request(
                json.loads(parts),
                [Tie(*fields) for fields in goals],
                references,
                [(self.operations[index], json.loads(earlier)) for index, earlier in after],
                status,
                checked,
            )
            for parts, goals, references, after, status, checked in self._native.requests(
                self._index(operation)
            )
        ]

    def draw(self, operation: Operation | str, again: bool = True) -> Draw | None:
        """The request that is most due. Without `again`, None once all have had their turn."""
        self._engine._current()
        drawn = self._native.draw(self._index(operation), again)
        return None if drawn is None else _draw(*drawn)

    def answered(
        self,
        operation: Operation | str,
        status: int,
        sent: Parts,
        returned: Parts,
        draw: Draw | None = None,
    ) -> Iterator[tuple[Operation, Draw]]:
        """Report a response, so that its values can reach later draws.

        If the draw lacked what earlier requests create, the result has those. A caller that sends
        and reports each in turn gets the draw again, with the new ids.
        """
        index, number = self._index(operation), 0 if draw is None else draw.number
        tickets = self._native.answered(index, number, status, _json(sent), _json(returned))
        redeemed = (self._native.redeem(index, ticket) for ticket in tickets)
        return ((self.operations[own], _draw(*fields)) for own, fields in redeemed)

    def _index(self, operation: Operation | str) -> int:
        if operation not in self._indices:
            raise UsageError(f"The source has no operation {operation!r}; see `operations`.")
        return self._indices[operation]


def _draw(number: int, parts: str, essential: str, is_new: bool) -> Draw:
    return Draw(number, json.loads(parts), json.loads(essential), is_new)


def _json(value: object) -> str:
    return json.dumps(value, skipkeys=True, default=lambda _: None)
