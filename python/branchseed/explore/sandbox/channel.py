"""Carries messages between the host and the sandbox: pickles, each after its length."""

import copyreg
import dataclasses
import io
import operator
import os
import pickle
import select
from collections.abc import Callable
from typing import Any

from branchseed.explore.sandbox.protocol import Check, Fill, Raised, Run
from branchseed.explore.wishes import Kind
from branchseed.generation.cases import Argument, Arranged, Call, Case, Code, Const, Display
from branchseed.generation.scripts import Script


def _by_constructor(cls: Any) -> Callable[[object], Any]:
    """A frozen class with slots would otherwise look up its fields for each object, both ways."""
    names = [each.name for each in dataclasses.fields(cls)]
    read = operator.attrgetter(*names)
    return (lambda value: (cls, read(value))) if names[1:] else lambda value: (cls, (read(value),))


_NUMEROUS = Argument, Arranged, Call, Case, Check, Code, Const, Display, Fill, Kind, Raised, Run


class _Pickler(pickle.Pickler):
    dispatch_table = copyreg.dispatch_table | {e: _by_constructor(e) for e in (*_NUMEROUS, Script)}


def send(descriptor: int, message: object) -> None:
    payload = io.BytesIO()
    _Pickler(payload, pickle.HIGHEST_PROTOCOL).dump(message)
    data = memoryview(payload.tell().to_bytes(4, "big") + payload.getvalue())
    while data:
        data = data[os.write(descriptor, data) :]


def receive(descriptor: int, seconds: float | None = None) -> object:
    """Raises EOFError if the other side is gone, and TimeoutError if it is silent that long."""
    size = int.from_bytes(_read(descriptor, 4, seconds), "big")
    return pickle.loads(_read(descriptor, size, seconds))


def _read(descriptor: int, size: int, seconds: float | None) -> bytes:
    parts = []
    while size:
        if seconds is not None:
            poll = select.poll()
            poll.register(descriptor, select.POLLIN)
            if not poll.poll(seconds * 1000):
                raise TimeoutError
        part = os.read(descriptor, min(size, 1 << 20))
        if not part:
            raise EOFError
        parts.append(part)
        size -= len(part)
    return b"".join(parts)
