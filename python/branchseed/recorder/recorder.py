"""Recording into the store, for `branchseed trace` and `Engine.recording`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from branchseed import _native
from branchseed.recorder import loading
from branchseed.recorder.instrumenter import Instrumenter


class Recorder:
    """Records while any context is open, under the one that was opened last."""

    def __init__(
        self, engine: _native.Engine, store: str, on_load: Callable[[], None] | None = None
    ) -> None:
        self._session = _native.LogSession(store)
        self._instrumenter = Instrumenter(engine, self._session, on_load=on_load)
        self._contexts: dict[object, str] = {}

    @property
    def active(self) -> bool:
        return bool(self._contexts)

    def open(self, context: str) -> object:
        """Returns the key for `close`. Threads and tasks may close theirs in any order."""
        key = object()
        self._session.start(context)
        self._contexts[key] = context
        loading.install(self._instrumenter)
        return key

    def close(self, key: object) -> None:
        del self._contexts[key]
        if remaining := list(self._contexts.values()):
            self._session.start(remaining[-1])
        else:
            self._session.stop()
            loading.uninstall(self._instrumenter)

    @contextmanager
    def recording(self, context: str) -> Iterator[None]:
        key = self.open(context)
        try:
            yield
        finally:
            self.close(key)

    def take_records(self) -> bytes:
        """What was recorded since the last call, if there is no store."""
        return self._session.take_records()
