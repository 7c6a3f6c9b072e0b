"""datetime's naive values. Time zones, the clock and all but numeric formats are unknown."""

import re
from functools import total_ordering
from typing import Any

from _evaluator import likely, unknown, untraced

_DAY = 86_400_000_000
_DAYS_BEFORE = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365)

# By directive: the attribute, and the digits that stand for it.
_DIRECTIVES = {
    "Y": ("year", "[0-9]{4}"),
    "y": ("year", "[0-9]{2}"),
    "m": ("month", "1[0-2]|0[1-9]|[1-9]"),
    "d": ("day", "3[01]|[12][0-9]|0[1-9]|[1-9]| [1-9]"),
    "H": ("hour", "2[0-3]|[01][0-9]|[0-9]"),
    "M": ("minute", "[0-5][0-9]|[0-9]"),
    "S": ("second", "6[01]|[0-5][0-9]|[0-9]"),
}


def _pieces(spec: str) -> list[tuple[str, str]] | None:
    """Each directive with the text after it, behind the leading text. None if any is unusual."""
    first, *rest = untraced("" + spec).split("%")
    pieces = [("", first), *[(piece[:1], piece[1:]) for piece in rest]]
    letters = [letter for letter, _ in pieces[1:]]
    is_plain = all(letter in _DIRECTIVES for letter in letters)
    return pieces if is_plain and len(set(letters)) == len(letters) else None


def _within(value: Any, lowest: int, highest: int) -> Any:
    if not isinstance(value, int):
        raise TypeError("an integer is required")
    if value < lowest or value > highest:
        raise ValueError("out of range")
    return value


def _days_before(year: int, month: int) -> int:
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return _DAYS_BEFORE[month - 1] + (1 if month > 2 and is_leap else 0)


def _year_start(year: int) -> int:
    past = year - 1
    return past * 365 + past // 4 - past // 100 + past // 400


@total_ordering
class _Ordered:
    """Compares by `_key` with values of the same `_sort`."""

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, _Ordered) or other._sort != self._sort:
            return NotImplemented
        return self._key() == other._key()

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, _Ordered) or other._sort != self._sort:
            return NotImplemented
        return self._key() < other._key()

    def __hash__(self) -> int:
        return likely(0)

    def __format__(self, spec: str) -> str:
        return likely("<time>")

    def _unknown(self, *arguments: Any, **_options: Any) -> Any:
        return unknown(*arguments)


class timedelta(_Ordered):
    _sort = "duration"

    def __init__(
        self,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> None:
        whole = (0 + days + weeks * 7) * 86_400 + (0 + seconds + minutes * 60 + hours * 3600)
        total = whole * 1_000_000 + (0 + microseconds + milliseconds * 1000)
        if isinstance(total, float):
            total = int(total) if total.is_integer() and abs(total) < 1e15 else likely(round(total))
        self._total = total
        self.days = total // _DAY
        self.seconds = total // 1_000_000 % 86_400
        self.microseconds = total % 1_000_000
        if abs(self.days) > 999_999_999:
            raise OverflowError("too many days")

    def _key(self) -> int:
        return self._total

    def total_seconds(self) -> float:
        return self._total / 1_000_000

    def __bool__(self) -> bool:
        return self._total != 0

    def __neg__(self) -> Any:
        return timedelta(0, 0, -self._total)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return -self if self._total < 0 else self

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return timedelta(0, 0, self._total + other._total)

    def __sub__(self, other: Any) -> Any:
        return self + -other if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        return timedelta(0, 0, self._total * other)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._total / other._total
        return timedelta(0, 0, self._total / other)

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._total // other._total
        return timedelta(0, 0, self._total // other) if isinstance(other, int) else NotImplemented

    __mod__ = __divmod__ = _Ordered._unknown


class _Clock(_Ordered):
    def _set_clock(self, hour: Any, minute: Any, second: Any, microsecond: Any, zone: Any) -> None:
        self.hour = _within(hour, 0, 23)
        self.minute = _within(minute, 0, 59)
        self.second = _within(second, 0, 59)
        self.microsecond = _within(microsecond, 0, 999_999)
        self.tzinfo = zone
        self.fold = 0
        if isinstance(zone, (int, float, str, bytes, list, tuple, dict)):
            raise TypeError("not a time zone")
        if zone is not None:
            unknown()

    def _since_midnight(self) -> int:
        return ((self.hour * 60 + self.minute) * 60 + self.second) * 1_000_000 + self.microsecond

    def utcoffset(self) -> Any:
        return None if self.tzinfo is None else unknown()

    dst = tzname = utcoffset


class time(_Clock):
    _sort = "time"

    def __init__(
        self,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
    ) -> None:
        self._set_clock(hour, minute, second, microsecond, tzinfo)

    _key = _Clock._since_midnight
    isoformat = strftime = replace = fromisoformat = _Ordered._unknown


class date(_Ordered):
    _sort = "date"

    def __init__(self, year: int, month: int, day: int) -> None:
        self.year = _within(year, 1, 9999)
        self.month = _within(month, 1, 12)
        self.day = _within(day, 1, 31)
        if day > 28 and day > _days_before(year, month + 1) - _days_before(year, month):
            raise ValueError("the month has no such day")

    @classmethod
    def today(cls) -> Any:
        return likely(cls(2030, 6, 15))

    @classmethod
    def fromordinal(cls, ordinal: int) -> Any:
        year = _within(ordinal, 1, 3_652_059) * 400 // 146_097 + 1
        if _year_start(year) >= ordinal:
            year -= 1
        elif _year_start(year + 1) < ordinal:
            year += 1
        day = ordinal - _year_start(year)
        month = day // 32 + 1
        if day > _days_before(year, month + 1):
            month += 1
        return cls(year, month, day - _days_before(year, month))

    def toordinal(self) -> int:
        return _year_start(self.year) + _days_before(self.year, self.month) + self.day

    def _key(self) -> Any:
        return (self.year, self.month, self.day)

    def weekday(self) -> int:
        return (self.toordinal() + 6) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def replace(self, **changes: Any) -> Any:
        return date(**{"year": self.year, "month": self.month, "day": self.day, **changes})

    def _moved(self, days: int) -> Any:
        ordinal = self.toordinal() + days
        if ordinal < 1 or ordinal > 3_652_059:
            raise OverflowError("out of range")
        return date.fromordinal(ordinal)

    def __add__(self, other: Any) -> Any:
        return self._moved(other.days) if isinstance(other, timedelta) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return self.__add__(other)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._moved(-other.days)
        if not isinstance(other, date) or other._sort != self._sort:
            return NotImplemented
        return timedelta(self.toordinal() - other.toordinal())

    def isoformat(self, *_parts: Any, **_options: Any) -> str:
        text = f"{self.year:04d}-{self.month:02d}-{self.day:02d}"
        return text if self._sort == "date" else likely(text)

    def strftime(self, spec: str) -> str:
        pieces = _pieces(spec)
        if pieces is None:
            return likely(spec)
        text = ""
        for letter, after in pieces:
            if letter:
                number = getattr(self, _DIRECTIVES[letter][0], 0)
                digits = str(number) if letter == "Y" else f"{number % 100:02d}"
                text += likely(digits) if letter == "Y" and untraced(number) < 1000 else digits
            text += after
        return text

    ctime = isocalendar = timetuple = _Ordered._unknown
    fromisoformat = fromisocalendar = fromtimestamp = staticmethod(unknown)


class datetime(date, _Clock):
    _sort = "moment"

    def __init__(
        self,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
    ) -> None:
        date.__init__(self, year, month, day)
        self._set_clock(hour, minute, second, microsecond, tzinfo)

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return likely(cls(2030, 6, 15, 12, tzinfo=tz))

    utcnow = now

    @classmethod
    def strptime(cls, text: str, spec: str, /) -> Any:
        pieces = _pieces(spec)
        if pieces is None or not text.isascii():
            return unknown(text)
        pattern = ""
        for letter, after in pieces:
            pattern += f"({_DIRECTIVES[letter][1]})" if letter else ""
            pattern += r"\s+".join([re.escape(word) for word in re.split(r"\s+", after)])
        found = re.fullmatch(f"(?i){pattern}", text)
        if not found:
            raise ValueError("the text does not fit the format")
        parts = {"year": 1900, "month": 1, "day": 1}
        for group, (letter, _) in enumerate(pieces[1:], 1):
            number = int(found.group(group))
            century = 0 if letter != "y" else 2000 if number < 69 else 1900
            parts[_DIRECTIVES[letter][0]] = number + century
        return cls(**parts)

    @classmethod
    def combine(cls, day: Any, clock: Any) -> Any:
        parts = (clock.hour, clock.minute, clock.second, clock.microsecond, clock.tzinfo)
        return cls(day.year, day.month, day.day, *parts)

    def _key(self) -> Any:
        return (self.year, self.month, self.day, self._since_midnight())

    def replace(self, **changes: Any) -> Any:
        names = ("year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo")
        return datetime(**{**{name: getattr(self, name) for name in names}, **changes})

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        total = self._since_midnight() + other._total
        day = self._moved(total // _DAY)
        seconds = total // 1_000_000 % 86_400
        clock = (seconds // 3600, seconds // 60 % 60, seconds % 60, total % 1_000_000)
        return datetime(day.year, day.month, day.day, *clock, self.tzinfo)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self + -other
        if not isinstance(other, datetime):
            return NotImplemented
        days = self.toordinal() - other.toordinal()
        return timedelta(days, 0, self._since_midnight() - other._since_midnight())

    def date(self) -> Any:
        return date(self.year, self.month, self.day)

    def time(self) -> Any:
        return time(self.hour, self.minute, self.second, self.microsecond)

    astimezone = timestamp = timetz = utctimetuple = _Ordered._unknown
    utcfromtimestamp = staticmethod(unknown)


timedelta.min, timedelta.resolution = timedelta(-999_999_999), timedelta(0, 0, 1)
timedelta.max = timedelta(999_999_999, 86_399, 999_999)
date.min, date.max = date(1, 1, 1), date(9999, 12, 31)
time.min, time.max = time(), time(23, 59, 59, 999_999)
datetime.min, datetime.max = datetime(1, 1, 1), datetime(9999, 12, 31, 23, 59, 59, 999_999)
