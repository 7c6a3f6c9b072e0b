"""Operands by branch, read from the log's records, and their way back into a test's arguments.

Nothing here looks at the source, which the engine's solver always does.
"""

import io
from collections.abc import Iterator

import msgpack

from branchseed.generation.cases import Case, Const, Node, children, with_child

Scalar = str | bytes | int | float

# Of the format in pools/log.h.
_OBSERVATION = 1
_SEQUENCES = (3, 4, 5, 6, 8)
_DICT, _PART = 7, 10
_MOST_ITEMS = 16


def observations(records: bytes) -> Iterator[tuple[str, bool, list[list[Scalar]]]]:
    """A branch, its outcome, and for each operand itself or its items."""
    settings = {"unicode_errors": "surrogatepass", "strict_map_key": False}
    for *_, payload in msgpack.Unpacker(io.BytesIO(records)):
        kind, branch, *fields = msgpack.unpackb(payload, **settings)
        if kind == _OBSERVATION:
            yield branch, fields[0], [_scalars(operand)[:_MOST_ITEMS] for operand in fields[3]]


def _scalars(value: object) -> list[Scalar]:
    if not isinstance(value, list):
        return [value] if type(value) in (str, bytes, int, float) else []
    tag, *items = value
    items = items[::2] if tag == _DICT else items if tag in (*_SEQUENCES, _PART) else []
    return [scalar for item in items for scalar in _scalars(item)]


def substitutions(case: Case, operands: list[list[Scalar]]) -> Iterator[Case]:
    """Where one operand occurs in an argument, the case with another operand in its place."""
    for side in operands:
        wanted = [value for other in operands if other is not side for value in other]
        for seen in side if wanted else ():
            for index, statement in enumerate(case.statements):
                for changed in _changed(statement, seen, wanted):
                    yield case.with_statement(index, changed)


def _changed(node: Node, seen: Scalar, wanted: list[Scalar]) -> Iterator[Node]:
    if isinstance(node, Const):
        for other in wanted:
            yield from map(Const, _rewritten(node.value, seen, other))
    for index, child in enumerate(children(node)):
        for changed in _changed(child, seen, wanted):
            yield with_child(node, index, changed)


def _rewritten(value: object, seen: Scalar, other: Scalar) -> Iterator[object]:
    """As it is, after a change of case, or as a number's spelling. A number's neighbours too."""
    others = [other, other + 1, other - 1] if isinstance(other, int | float) else [other]
    if type(value) is type(seen) and value == seen:
        yield from others
    elif isinstance(value, str | bytes):
        needle = _spelled(seen, value)
        if needle and (start := value.lower().find(needle.lower())) >= 0:
            for each in others:
                yield value[:start] + _spelled(each, value) + value[start + len(needle) :]


def _spelled(value: Scalar, like: str | bytes) -> str | bytes:
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
    return text if isinstance(like, str) else text.encode("latin-1", "replace")
