"""Everyday uses of the models. The evaluator must be sure of each, and agree with CPython."""

import contextlib
import copy
import dataclasses
import datetime
import enum
import functools
import itertools
import threading
import types
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import ROUND_HALF_UP, Decimal, DivisionByZero, InvalidOperation
from urllib.parse import urlsplit


def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return True
    return False


def traced(function):
    @functools.wraps(function)
    def outer(*arguments):
        return function(*arguments)

    return outer


@traced
def ship():
    """Sends the parcel."""
    return "sent"


@traced
@functools.cache
def stock():
    return {"bolts": 1}


@contextlib.contextmanager
def guarded(log):
    log.append("open")
    yield
    log.append("shut")


class Access(enum.IntFlag):
    READ = 1
    WRITE = 2


class Side(enum.Flag):
    LEFT = 1
    RIGHT = 2


@dataclasses.dataclass(kw_only=True, frozen=True)
class Policy:
    tries: int = 1
    label: str = ""


def case_wrapped_functions():
    return ship.__name__, ship.__doc__, ship.__wrapped__(), stock.__name__, stock.__doc__


def case_a_cache_gives_the_same_object():
    stock()["bolts"] = 8
    return stock()["bolts"], stock() is stock()


def case_counters(text="hello"):
    letters = Counter(text)
    del letters["?"]
    left = letters - Counter("lo")
    return dict(left), dict(letters | Counter("ooo")), left <= letters, letters.copy()["?"]


def case_mappings():
    one, other = OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)
    view = types.MappingProxyType({"a": 1})
    return one == other, one == dict(other), defaultdict(list).copy()[0], isinstance(view, dict)


def case_deques(size=2):
    last = deque("abc", size).copy()
    last += "d"
    return list(last), last == deque("cd"), "c" in last


def case_copies_keep_their_aliases():
    cell = []
    twins = copy.deepcopy([cell, cell])
    twins[0].append(1)
    return twins, cell


def case_iterators():
    stale = [group for _, group in list(itertools.groupby("xxy"))]
    is_generator = isinstance(filter(None, "a"), types.GeneratorType)
    return list(stale[0]), is_generator, raises(ValueError, itertools.islice, "a", 0, 1, 0)


def case_money(text="19.99"):
    taxed = (Decimal(text) * 3 * Decimal("1.075")).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return str(taxed), Decimal("0.1") * 3 == Decimal("0.3"), str(Decimal(1) + Decimal("0.50"))


def case_decimal_errors():
    return (
        raises(DivisionByZero, lambda: Decimal(1) / 0),
        raises(InvalidOperation, lambda: Decimal(1) % 0),
        raises(InvalidOperation, Decimal, "ten"),
    )


def case_dates_as_text(day=9):
    due = datetime.date(2024, 3, day).replace(2025)
    late = raises(ValueError, datetime.datetime.strptime, "131", "%d%m%y")
    return str(due), f"{due:%d.%m}", str(datetime.timedelta(hours=49) / 2), late


def case_flags(bits=3):
    both = Access(bits)
    return (both & Access.READ) is Access.READ, both is Access(3), ~Side.LEFT is Side.RIGHT


def case_records():
    changed = dataclasses.replace(Policy(tries=4), label="x")
    return changed.tries, raises(dataclasses.FrozenInstanceError, setattr, changed, "tries", 0)


def case_a_manager_as_a_decorator():
    log = []
    return guarded(log)(lambda: log.append("run"))(), log


def case_a_held_lock():
    lock = threading.Lock()
    with lock:
        answers = [lock.acquire(blocking=False)]
    return answers, lock.locked(), raises(RuntimeError, lock.release)


def case_namespaces(size=1):
    return types.SimpleNamespace(size=size) == types.SimpleNamespace(size=1)


def case_a_zone_keeps_its_case():
    return urlsplit("//HOST%Eth0").hostname
