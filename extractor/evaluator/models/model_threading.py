"""threading's locks, for a program with one thread."""

from typing import Any


class RLock:
    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        return True

    def release(self) -> None:
        return None

    def __enter__(self) -> bool:
        return True

    def __exit__(self, *_details: Any) -> None:
        return None


class Lock(RLock):
    pass


class local:
    pass
