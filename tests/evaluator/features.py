"""Each case uses some of the language or a model, and must give what CPython gives."""

import abc
import collections
import collections.abc
import contextlib
import copy
import dataclasses
import datetime
import decimal
import enum
import functools
import itertools
import operator
import re
import socket
import sys
import types
import typing
from urllib import parse

try:
    from urlparse import urljoin
except ImportError:
    urljoin = None

TABLE = {"a": [1]}
for _name in "bc":
    TABLE[_name] = [ord(_name)]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


class Base:
    count = 3

    def __init__(self, value):
        self.trail = ["base", value]

    def __init_subclass__(cls, tag=None):
        cls.tag = tag

    @classmethod
    def make(cls):
        return cls(cls.count)


class Left(Base, tag="left"):
    def __init__(self, value):
        super().__init__(value + 1)
        self.trail.append("left")


class Right(Base):
    def __init__(self, value):
        super().__init__(value * 2)
        self.trail.append("right")


class Both(Left, Right):
    def __getattr__(self, name):
        if name.startswith("x"):
            return name
        raise AttributeError(name)


class Positive:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return getattr(instance, self.name, 0)

    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError(value)
        instance.__dict__[self.name] = value


@functools.total_ordering
class Size:
    amount = Positive()

    def __init__(self, amount):
        self.amount = amount

    def __eq__(self, other):
        return self.amount == other.amount if isinstance(other, Size) else NotImplemented

    def __le__(self, other):
        return self.amount <= other.amount if isinstance(other, Size) else NotImplemented

    def __radd__(self, other):
        return other + self.amount

    def __str__(self):
        return f"{self.amount}u"

    @functools.cached_property
    def double(self):
        return self.amount * 2


class Colour(enum.Enum):
    RED = enum.auto()
    GREEN = enum.auto()
    CRIMSON = 1


class Unit(str, enum.Enum):
    METRE = "m"


@dataclasses.dataclass(order=True, frozen=True)
class Item:
    name: str
    tags: list = dataclasses.field(default_factory=list)
    kind: typing.ClassVar[str] = "item"


class Pair(typing.NamedTuple):
    left: int
    right: int = 5


class Folded(collections.abc.MutableMapping):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key.lower()]

    def __setitem__(self, key, value):
        self.data[key.lower()] = value

    def __delitem__(self, key):
        del self.data[key.lower()]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


class Shout(str):
    def __new__(cls, text):
        return super().__new__(cls, text.upper())


class Abstract(abc.ABC):
    @abc.abstractmethod
    def run(self): ...


def case_module_state():
    return TABLE, urljoin, sys.version_info >= (3, 4), sys.version_info.major


def case_inheritance():
    both = Both.make()
    return both.trail, Left.tag, Right.tag, both.xy, hasattr(both, "y"), issubclass(Both, Right)


def case_descriptors(amount=4):
    size = Size(amount)
    return size.amount, size.double, attempt(Size, 0), sorted(vars(size))


def case_operators():
    one, two = Size(1), Size(2)
    answers = [one < two, one > two, one >= one, one != two, one == 1, two in [one, Size(2)]]
    return answers, attempt(operator.lt, 1, ""), sum([one, two]), f"{one}", (1, one) < (1, two)


def case_enums(value=2):
    found = [Colour(value).name, Colour["RED"].value, Colour.CRIMSON is Colour.RED]
    return found, [each.name for each in Colour], attempt(Colour, 9), Unit.METRE == "m"


def case_records():
    item = Item("a")
    changed = dataclasses.replace(item, tags=[1])
    pair = Pair(1)._replace(left=2)
    left, right = pair
    return item == Item("a"), item < changed, changed.tags, left, right, pair._asdict(), len(pair)


def case_named_tuple_function():
    point = collections.namedtuple("Point", "x, y", defaults=[7])(1)
    return point.x, point[1], point == (1, 7), point._fields


def case_mixins():
    folded = Folded()
    folded.update({"A": 1}, B=2)
    return dict(folded), folded.pop("b"), "a" in folded, folded.get("z"), folded.setdefault("c", 3)


def case_built_in_bases():
    return Shout("hi") + "!", Shout("a").lower(), isinstance(Shout(""), str), attempt(Abstract)


def case_collections(text="abca"):
    groups = collections.defaultdict(list)
    for at, letter in enumerate(text):
        groups[letter].append(at)
    ordered = collections.OrderedDict(a=1, b=2, c=3)
    ordered.move_to_end("a")
    queue = collections.deque(text, maxlen=3)
    queue.rotate()
    counts = collections.Counter(text)
    return (
        dict(groups),
        ordered.popitem(last=False),
        list(ordered),
        list(queue),
        counts.most_common(1),
    )


def case_itertools(items=(3, 1, 1, 2)):
    return (
        list(itertools.islice(itertools.chain(items, "ab"), 1, 6, 2)),
        list(itertools.takewhile(lambda item: item != 2, items)),
        list(itertools.dropwhile(lambda item: item > 1, items)),
        [(key, len(list(group))) for key, group in itertools.groupby(items)],
        list(itertools.zip_longest(items, "x", fillvalue=0)),
        list(itertools.product("ab", repeat=2)),
        list(itertools.islice(itertools.cycle("ab"), 3)),
    )


def case_functools(items=(3, 1, 2)):
    return (
        functools.reduce(lambda a, b: a * 10 + b, items),
        functools.partial(int, base=2)("11"),
        attempt(functools.lru_cache(maxsize=2)(len), []),
        sorted(items, key=lambda item: item % 2, reverse=True),
        min(enumerate(items), key=operator.itemgetter(1)),
        list(filter(None, (0, *items))),
    )


def case_context_managers():
    log = []

    @contextlib.contextmanager
    def noting():
        log.append("in")
        try:
            yield 5
        except KeyError:
            log.append("caught")
        finally:
            log.append("out")

    with noting() as value, contextlib.suppress(ValueError):
        log.append(value)
        int("x")
    with noting():
        raise KeyError(1)
    return log


def case_enum_as_a_sequence():
    return len(Colour), [each.name for each in reversed(Colour)]


def case_generators():
    def running_total():
        total = 0
        while total < 5:
            total += yield total
        return total

    def outer():
        yield (yield from iter([1]))

    generator = running_total()
    return next(generator), generator.send(2), attempt(generator.send, 9), list(outer())


def case_closures():
    count = 0

    def bump():
        nonlocal count
        count += 1
        return count

    late = [lambda: at for at in range(2)]  # noqa: B023
    return bump(), bump(), count, [each() for each in late]


def case_calls():
    def spread(a, /, b=2, *rest, c, **more):
        return a, b, rest, c, more

    return spread(1, c=3), spread(1, 2, 3, c=4, a=5), attempt(spread), attempt(len, 1, 2)


def case_copies():
    space = types.SimpleNamespace(items=[1])
    shallow, deep = copy.copy(space), copy.deepcopy(space)
    space.items.append(2)
    return shallow.items, deep.items


def case_callback_substitution(text="a1b22"):
    return re.sub(r"\d+", lambda found: str(len(found.group())), text)


def case_urls():
    found = []
    for url in ("HTTP://u:p@Host:80/a;b?c=d#e", "//h", "a:b", "/x?#", "h://h:x", ""):
        parts = parse.urlparse(url)
        found += [tuple(parts), parts.hostname, parts.username, parts.password]
        found.append(attempt(getattr, parts, "port"))
    return found, parse.urlunsplit(("s", "h", "p", "q", "f"))


def case_dates():
    found = []
    for days in (0, 1, 59, 60, 365, 366, 1460, -1, -36525, 146096):
        day = datetime.date(2000, 1, 1) + datetime.timedelta(days)
        found.append((day.isoformat(), day.weekday(), day.toordinal()))
    return found, attempt(datetime.date, 2023, 2, 29), attempt(datetime.date, "1", 1, 1)


def case_date_formats():
    found = [datetime.datetime(2024, 2, 9, 7).strftime("%d/%m/%y at %H")]
    for text in ("2024-02-29 7:05", "2023-02-29 7:05", "2024-2-9  23:59", "2024-13-01 0:0", ""):
        moment = attempt(datetime.datetime.strptime, text, "%Y-%m-%d %H:%M")
        found.append(moment if isinstance(moment, str) else (moment.day, moment.minute))
    return found


def case_decimals():
    seven = decimal.Decimal("7")
    return int(seven * 3 - 1), int(-seven // 2), int(-seven % 2), attempt(decimal.Decimal, None)


def case_addresses():
    return [attempt(socket.inet_aton, text) for text in ("10.0.255.1", "", "host", None)]


def case_durations():
    gap = datetime.datetime(2020, 3, 1, 1) - datetime.datetime(2020, 2, 28, 23, 30)
    later = datetime.datetime(2020, 12, 31, 23) + gap
    back = -datetime.timedelta(hours=1.5)
    return gap.days, gap.seconds, later.year, later.hour, back.days, back.seconds, back < gap
