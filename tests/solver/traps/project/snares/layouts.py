import abc
import collections.abc
import contextlib
import dataclasses
import datetime
import decimal
import typing


class Slotted:
    __slots__ = ("__secret", "size")
    limit = 3

    def __init__(self):
        self.size = self.__secret = 0

    def large(self):
        return 1 if self.size > 5 else 0  # sure

    def limited(self):
        return 1 if self.limit > 5 else 0

    def tagged(self):
        return 1 if hasattr(self, "tag") or hasattr(self, "__dict__") else 0


class Roomy(Slotted):
    pass


@dataclasses.dataclass(slots=True)
class Record:
    size: int = 0


class Pair(typing.NamedTuple):
    left: int = 0


def stores(made):
    try:
        made.extra = 1
    except AttributeError:
        return 0
    return 1


def slots(n: int):
    return 1 if n == stores(Slotted()) + 2 * stores(Roomy()) + 4 * stores(Pair()) else 0  # sure


def record_slots(n: int):
    return 1 if n == stores(Record()) else 0  # sure


class Sized(collections.abc.Sized):
    pass


class Half(collections.abc.Mapping):
    def __getitem__(self, key):
        return key


class Managed(abc.ABC):
    @abc.abstractmethod
    @contextlib.contextmanager
    def use(self):
        yield


class Settable(abc.ABC):
    @property
    def size(self):
        return 1

    @size.setter
    @abc.abstractmethod
    def size(self, value): ...


class Table(dict, abc.ABC):
    @abc.abstractmethod
    def load(self): ...


class Shape(typing.Protocol):
    @abc.abstractmethod
    def area(self): ...


class Blob(Shape):
    pass


class Outsider:
    pass


Settable.register(Outsider)


def makes(cls):
    try:
        cls()
    except TypeError:
        return 0
    return 1


def abstract(n: int):
    made = [makes(cls) for cls in (Sized, Half, Managed, Settable, Table, Blob)]
    return 1 if n == int("".join(map(str, made)), 2) else 0  # sure


def protocol(n: int):
    return 1 if n == makes(Shape) else 0


def registered(n: int):
    return 1 if n == isinstance(Outsider(), Settable) else 0


class Day(datetime.date):
    def __init__(self, year: int, month: int, day: int):
        self.note = ""

    def check(self, n: int):
        return 1 if n == 3 else 0  # sure

    def late(self):
        return 1 if self.month > 12 else 0


class Moment(datetime.datetime):
    def __new__(cls, year: int, month: int):
        return super().__new__(cls, year, month, 1)

    def check(self, n: int):
        return 1 if n == 3 else 0  # sure


class Passing(datetime.date):
    def __init__(self, year: int, month: int, day: int):
        super().__init__(year, month, day)

    def check(self, n: int):
        return 1 if n == 3 else 0


class Money(decimal.Decimal):
    def __new__(cls, text: str):
        return super().__new__(cls, text)

    def check(self, n: int):
        return 1 if n == 3 else 0


class Undecodable(UnicodeDecodeError):
    def check(self, n: int):
        return 1 if n == 3 else 0
