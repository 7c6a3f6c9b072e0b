"""Labels on what a recorder writes: a test, a request, a user's action.

A label lives in a context variable, so it follows a thread or an asyncio task. Code that has none
runs under the process's default. All of this works, and costs next to nothing, with no recorder.
"""

from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from branchseed import _native

_lock = RLock()
_defaults = [_native.Label("", False)]  # The last one holds.


def current_context() -> str:
    """The name under which this thread or task records now. It is empty if there is none."""
    return _native.current_context()


def set_context(name: str | None) -> None:
    """Label what this thread or task records from now on. None is the process's default."""
    _native.label_variable.set(None if name is None else make_label(name, scoped=False))
    _native.context_changed()


@contextmanager
def context(name: str, *, process: bool = False) -> Iterator[None]:
    """Label what this thread or task records in the block, and the tasks that it starts there.

    With `process`, the name is also the default for other threads, and nothing keeps it afterwards.
    """
    label = make_label(name, scoped=True)
    if process:
        push_default(label)
    try:
        with holding(label):
            yield
    finally:
        if process:
            drop_default(label)
        leave(label)


def make_label(name: str, scoped: bool) -> _native.Label:
    """If it is `scoped`, `leave` must follow."""
    return _native.Label(encodable(name), scoped)


def encodable(name: str) -> str:
    """A test's name can hold a lone surrogate, and a log's text is UTF-8."""
    if not isinstance(name, str):
        raise TypeError(f"A context's name is a string, not {type(name).__name__}.")
    return name.encode("utf-8", "backslashreplace").decode("utf-8")


def leave(label: _native.Label) -> None:
    label.leave()
    _native.flush_recorders()


@contextmanager
def holding(label: _native.Label | None) -> Iterator[None]:
    token = _native.label_variable.set(label)
    _native.context_changed()
    try:
        yield
    finally:
        # A fixture or a generator can end in another task, whose label is not ours to change.
        with suppress(ValueError):
            _native.label_variable.reset(token)
        _native.context_changed()


def push_default(label: _native.Label) -> None:
    with _lock:
        _defaults.append(label)
        _native.set_default_label(label)


def drop_default(label: _native.Label) -> None:
    """Threads and tasks may drop theirs in any order."""
    with _lock:
        _defaults.remove(label)
        _native.set_default_label(_defaults[-1])
        label.end()
