import contextlib
import os
import sys

import faraway

PRESENT = True
try:
    import no_such_package
except ImportError:
    PRESENT = False

QUICK = False
with contextlib.suppress(ImportError):
    import no_such_package

    QUICK = True

OLD = NEW = 1
if sys.version_info < (3, 12):
    OLD = 2
if sys.version_info >= (3, 13):
    NEW = 2


class Settings:
    def __init__(self):
        self.size = 1

    def load(self):
        if os.getpid():
            self.size = 5


LOADED = Settings()
LOADED.load()
FILLED = Settings()
faraway.fill(FILLED)
PLAIN = Settings()


def present(n: int):
    return 1 if n == PRESENT else 0


def quick(n: int):
    return 1 if n == QUICK else 0


def by_version(n: int):
    return 1 if n == OLD + NEW else 0


def loaded(n: int):
    return 1 if n == LOADED.size else 0


def filled(n: int):
    return 1 if n == FILLED.size else 0


def plain(n: int):
    return 1 if n == PLAIN.size else 0  # sure
