"""threading's locks, for a program with one thread."""

from typing import Any

from _evaluator import lacks, put_attribute, sealed, sort_of, unknown


@lacks("__reduce__")
class _Lock:
    _model_depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        is_timed = timeout != -1
        if sort_of(blocking) != "bool" or (is_timed and not (blocking and 0 <= timeout < 1e6)):
            unknown()
        if self._model_depth and not isinstance(self, RLock):
            return unknown() if blocking and not is_timed else False  # Only a thread could free it.
        put_attribute(self, "_model_depth", self._model_depth + 1)
        return True

    def release(self) -> None:
        if not self._model_depth:
            raise RuntimeError("the lock is not held")
        put_attribute(self, "_model_depth", self._model_depth - 1)

    __enter__ = acquire

    def __exit__(self, *_details: Any) -> None:
        self.release()


@lacks("locked")
@sealed()
class RLock(_Lock):
    pass


@lacks("acquire_lock locked_lock release_lock __name__")
@sealed()
class Lock(_Lock):
    def locked(self) -> bool:
        return self._model_depth > 0


@lacks("__name__ __reduce__")
class local:
    pass
