"""Each `hit` lies behind another kind of call, and needs a value that chance will not find."""

import contextlib
import hashlib
import os

TOKEN = hashlib.sha256(b"depot").hexdigest()


def hit(name):
    if log := os.environ.get("DEPOT_HITS"):  # pragma: no cover
        with open(log, "a") as stream:
            print(name, file=stream)
    return name


def route(line: str):
    verb, _, count = line.partition(":")
    if verb.strip().upper() == "SHIP" and int(count) * 3 == 21_021:
        return hit("function")
    return None


def unlock(token: str):
    if token == TOKEN:
        return hit("run-time value")
    return None


def quote(code: str):
    return _surcharge(code[2:])


def _surcharge(zone):
    if zone[::-1] == "dnalsi":
        return hit("private helper")
    return None


def labels(prefix: str):
    if prefix.lower() + "!" == "fragile!":
        yield hit("generator")


async def fetch(size: int):
    if size * 7 == 700_007:
        return hit("coroutine")
    return None


@contextlib.contextmanager
def opened(door: int):
    if door - 5 == 90_000:
        hit("context manager")
    yield


class Crate:
    def __init__(self, weight: int = 0):
        if weight + 1 == 77_778:
            hit("constructor")
        self.weight = weight
        self._seal = ""

    @classmethod
    def parse(cls, text: str):
        if text.split("=") == ["kg", "heavy"]:
            hit("class method")
        return cls()

    @property
    def grade(self):
        if self.weight * 2 == 123_456:
            return hit("property")
        return None

    def __add__(self, other: int):
        if other - self.weight == 55_555:
            return hit("operator")
        return None

    def seal(self, mark: str):
        self._seal = mark.upper()

    def inspect(self):
        if self._seal + "." == "CUSTOMS.":
            return hit("set-up step")
        return None
