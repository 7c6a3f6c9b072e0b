"""Recording into the store, for `branchseed trace` and `Engine.recording`."""

from _thread import RLock
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from branchseed import _native, contexts
from branchseed.recorder import loading
from branchseed.recorder.instrumenter import Instrumenter

_lock = RLock()
_active: list["Recorder"] = []


class Recorder:
    """Records while it is open. Where no context is set, the one that was opened last holds.

    `secrets` is None for the configured list.
    """

    def __init__(
        self,
        engine: _native.Engine,
        store: str,
        on_load: Callable[[], None] | None = None,
        secrets: Sequence[str] | None = None,
    ) -> None:
        self._engine = engine
        self.secrets = secrets
        self._session = _native.LogSession(engine, store, secrets)
        self._instrumenter = Instrumenter(engine, self._session, store, on_load=on_load)
        self._labels: dict[_native.Label, bool] = {}  # Whether each is a default.

    @property
    def active(self) -> bool:
        return bool(self._labels)

    def open(self, context: str, scoped: bool = False) -> _native.Label:
        """Returns the key for `close`. Threads and tasks may close theirs in any order."""
        label = contexts.make_label(context, scoped)
        with _lock:
            # A first block without a name leaves the default as it is.
            self._labels[label] = bool(context) or self.active
            if self._labels[label]:
                contexts.push_default(label)
            if self not in _active:
                _active.append(self)
            self._session.start()
            loading.install(self._instrumenter)
        return label

    def close(self, label: _native.Label) -> None:
        with _lock:
            if self._labels.pop(label):
                contexts.drop_default(label)
            contexts.leave(label)
            if not self._labels:
                _active.remove(self)
                self._session.stop()
                loading.uninstall(self._instrumenter)

    @contextmanager
    def recording(self, context: str) -> Iterator[None]:
        with ExitStack() as stack:
            label = self.open(context, scoped=True)
            stack.callback(self.close, label)
            # Its own thread or task keeps to it, whatever blocks the others open meanwhile.
            if context or _native.label_variable.get(None) in self._labels:
                stack.enter_context(contexts.holding(label))
            yield

    def take_records(self) -> bytes:
        """What was recorded since the last call, if there is no store."""
        return self._session.take_records()

    def strings(self, context: str) -> list[tuple[str, str]]:
        """As `Engine.context_strings`, for a program that has no Engine of its own."""
        self._engine.observe(self.take_records(), "")
        return _native.context_strings(self._engine, context)


def latest_recorder() -> Recorder | None:
    with _lock:
        return _active[-1] if _active else None
