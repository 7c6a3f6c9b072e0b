"""datetime's values, naive or in UTC. Other zones and all but numeric formats are unknown."""

import datetime as real
import math
import re
from collections.abc import Callable
from typing import Any

from _evaluator import (
    half_even,
    is_a,
    lacks,
    likely,
    plain,
    put_attribute,
    sealed,
    sort_of,
    traced_as,
    unknown,
)

_DAY = 86_400_000_000
_LAST_DAY = 3_652_059
_EPOCH = 719_163
_DAYS_BEFORE = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365)
_OWN = ("<date>", "<datetime>", "<time>", "<timedelta>")
_DAY_FIELDS = ("year", "month", "day")
_CLOCK_FIELDS = ("hour", "minute", "second", "microsecond", "tzinfo")

_ISO_DAY = re.compile("([1-9][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")
_ISO_MOMENT = re.compile(_ISO_DAY.pattern + "(?:[T ]([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9]))?")

# By directive: the attribute, and the digits that stand for it.
_DIRECTIVES = {
    "Y": ("year", "[0-9]{4}"),
    "y": ("year", "[0-9]{2}"),
    "m": ("month", "1[0-2]|0[1-9]|[1-9]"),
    "d": ("day", "3[01]|[12][0-9]|0[1-9]|[1-9]| [1-9]"),
    "H": ("hour", "2[0-3]|[01][0-9]|[0-9]| [0-9]"),
    "M": ("minute", "[0-5][0-9]|[0-9]"),
    "S": ("second", "6[01]|[0-5][0-9]|[0-9]"),
}


def _pieces(spec: str) -> list[tuple[str, str]] | None:
    """Each directive with the text after it, behind the leading text. None if any is unusual."""
    first, *rest = plain("" + spec).split("%")
    pieces = [("", first), *[(piece[:1], piece[1:]) for piece in rest]]
    letters = [letter for letter, _ in pieces[1:]]
    is_plain = plain(spec).isascii() and plain(spec).isprintable()
    is_plain = is_plain and all(letter in _DIRECTIVES for letter in letters)
    return pieces if is_plain and len(set(letters)) == len(letters) else None


def _within(value: Any, lowest: int, highest: int, given: tuple[Any, ...]) -> Any:
    """All that is `given` must fit a C int before any of it is out of range."""
    if sort_of(value) == "int" and value >= lowest and value <= highest:
        return value
    for each in given:
        if sort_of(each).startswith("<") or sort_of(each) == "bytes":
            unknown()
        if not isinstance(each, int):
            raise TypeError("an integer is required")
        if abs(plain(each)) >= 2**31 - 1:
            unknown()
    if value < lowest or value > highest:
        raise ValueError("out of range")
    return int(value)


def _days_before(year: int, month: int) -> int:
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return _DAYS_BEFORE[month - 1] + (1 if month > 2 and is_leap else 0)


def _year_start(year: int) -> int:
    past = year - 1
    return past * 365 + past // 4 - past // 100 + past // 400


def _is_modelled_zone(zone: Any) -> bool:
    return sort_of(zone) == "NoneType" or plain(zone) is real.timezone.utc


def _are_mixed(one: Any, other: Any) -> bool:
    """Whether only one of them has a zone."""
    if one._model_sort in ("date", "duration") or sort_of(one.tzinfo) == sort_of(other.tzinfo):
        return False
    return one.tzinfo is not other.tzinfo


def _on_the_clock(moment: Any) -> Any:
    """One number, which orders it against a reading of the clock. That is in whole seconds."""
    if plain(moment._model_seconds) is not None:
        return moment._model_seconds
    whole = _ordinal(moment) * 86_400 + _since_midnight(moment) // 1_000_000
    return whole + 0.5 if plain(moment.microsecond) else whole


def _comparison(compare: Callable[[Any, Any], Any], orders: bool = True) -> Any:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, _Ordered) or other._model_sort != self._model_sort:
            if is_a(other, date) and sort_of(self) not in _OWN:
                unknown()  # From Python 3.13, a subclass of date no longer equals a datetime.
            return NotImplemented
        if _are_mixed(self, other):
            if orders:
                raise TypeError("only one has a zone")
            return False
        if plain(self._model_seconds) is not None or plain(other._model_seconds) is not None:
            return compare(_on_the_clock(self), _on_the_clock(other))
        return compare(self._model_key(), other._model_key())

    return method


@lacks("__hash__ __repr__")
class _Ordered:
    """Compares by its key with values of the same sort."""

    _model_seconds = None
    __eq__ = _comparison(lambda a, b: a == b, False)
    __lt__, __le__ = _comparison(lambda a, b: a < b), _comparison(lambda a, b: not b < a)
    __gt__, __ge__ = _comparison(lambda a, b: b < a), _comparison(lambda a, b: not a < b)


def _declined(_self: Any, _other: Any, /) -> Any:
    return NotImplemented


def _duration(microseconds: Any) -> Any:
    return timedelta(0, 0, microseconds)


@sealed("days seconds microseconds")
class timedelta(_Ordered):
    _model_sort = "duration"

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        whole = (0 + days + weeks * 7) * 86_400 + (0 + seconds + minutes * 60 + hours * 3600)
        total = whole * 1_000_000 + (0 + microseconds + milliseconds * 1000)
        if sort_of(total) == "float":
            if not math.isfinite(plain(total)):
                unknown()
            parts = (days * 86_400, weeks * 604_800, seconds, minutes * 60, hours * 3600)
            is_exact = plain(max([abs(part) for part in parts]) < 1e9 and abs(total) < 1e15)
            total = int(total) if is_exact and total.is_integer() else likely(round(total))
        elif sort_of(total) != "int":
            unknown()
        made = object.__new__(cls)
        put_attribute(made, "_model_total", total)
        put_attribute(made, "days", total // _DAY)
        put_attribute(made, "seconds", total // 1_000_000 % 86_400)
        put_attribute(made, "microseconds", total % 1_000_000)
        if abs(made.days) > 999_999_999:
            raise OverflowError("too many days")
        return made

    def _model_key(self) -> int:
        return self._model_total

    def total_seconds(self) -> float:
        return self._model_total / 1_000_000

    def __str__(self) -> str:
        days, seconds, fraction = plain(self.days), plain(self.seconds), plain(self.microseconds)
        text = f"{seconds // 3600}:{seconds // 60 % 60:02d}:{seconds % 60:02d}"
        text += f".{fraction:06d}" if fraction else ""
        return f"{days} day{'' if abs(days) == 1 else 's'}, {text}" if days else text

    def __bool__(self) -> bool:
        return self._model_total != 0

    def __neg__(self) -> Any:
        return _duration(-self._model_total)

    def __pos__(self) -> Any:
        return _duration(self._model_total)

    def __abs__(self) -> Any:
        return _duration(abs(self._model_total))

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return _duration(self._model_total + other._model_total)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return _duration(self._model_total - other._model_total)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        return _duration(self._model_total * other)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._model_total / other._model_total
        if not isinstance(other, (int, float)):
            return NotImplemented
        if is_a(other, int):
            rough = self._model_total // other
            return _duration(traced_as(half_even(plain(self._model_total), plain(other)), rough))
        if not math.isfinite(plain(other)):
            unknown()
        return _duration(self._model_total / other)

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._model_total // other._model_total
        return _duration(self._model_total // other) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return _duration(self._model_total % other._model_total)

    __radd__ = __rsub__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rdivmod__ = _declined

    def __divmod__(self, other: Any) -> Any:
        return (self // other, self % other) if isinstance(other, timedelta) else unknown()


def _set_clock(made: Any, given: tuple[Any, ...], zone: Any) -> Any:
    hour, minute, second, microsecond = given[-4:]
    is_modelled = _is_modelled_zone(zone)
    if not is_modelled:
        unknown()
        made = likely(made)
    put_attribute(made, "hour", _within(hour, 0, 23, given))
    put_attribute(made, "minute", _within(minute, 0, 59, given))
    put_attribute(made, "second", _within(second, 0, 59, given))
    put_attribute(made, "microsecond", _within(microsecond, 0, 999_999, given))
    put_attribute(made, "tzinfo", zone)
    if not is_modelled and isinstance(zone, (int, float, str, bytes, list, tuple, dict)):
        raise TypeError("not a time zone")
    return made


def _since_midnight(clock: Any) -> int:
    return ((clock.hour * 60 + clock.minute) * 60 + clock.second) * 1_000_000 + clock.microsecond


def _clock_text(clock: Any, timespec: str) -> Any:
    text = f"{clock.hour:02d}:{clock.minute:02d}:{clock.second:02d}"
    if timespec not in ("auto", "seconds"):
        return unknown(text)
    if timespec == "auto" and plain(clock.microsecond):
        text += f".{clock.microsecond:06d}"
    if not _is_modelled_zone(clock.tzinfo):
        return likely(text)
    return text if clock.tzinfo is None else text + "+00:00"


def _formatted(value: Any, spec: str, /) -> Any:
    return value.strftime(spec) if plain("" + spec) else str(value)


def _replaced(value: Any, names: tuple[str, ...], first: Any, changes: Any) -> Any:
    if sort_of(value) not in _OWN:
        unknown()  # Python 3.13 calls a subclass's constructor, and earlier ones do not.
    kept = {name: getattr(value, name) for name in names[len(first) :]}
    return type(plain(value))(*first, **{**kept, **changes})


class _Clock(_Ordered):
    fold = 0

    def utcoffset(self) -> Any:
        return None if self.tzinfo is None else unknown()

    dst = tzname = utcoffset


@sealed("hour minute second microsecond tzinfo fold")
@lacks("fromisoformat strftime strptime __replace__")
class time(_Clock):
    _model_sort = "time"
    _model_key = _since_midnight
    __format__ = _formatted

    def __new__(
        cls,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
    ) -> Any:
        return _set_clock(object.__new__(cls), (hour, minute, second, microsecond), tzinfo)

    def replace(self, /, *first: Any, **changes: Any) -> Any:
        return _replaced(self, _CLOCK_FIELDS, first, changes)

    def isoformat(self, timespec: str = "auto") -> str:
        return _clock_text(self, timespec)

    def __str__(self) -> str:
        return self.isoformat()


def _set_day(made: Any, given: tuple[Any, ...]) -> Any:
    year = _within(given[0], 1, 9999, given)
    month = _within(given[1], 1, 12, given)
    day = _within(given[2], 1, 31, given)
    if day > 28 and day > _days_before(year, month + 1) - _days_before(year, month):
        _within(given[2], 1, 28, given)
    put_attribute(made, "year", year)
    put_attribute(made, "month", month)
    put_attribute(made, "day", day)
    return made


def _ordinal(day: Any) -> int:
    if plain(day._model_days) is not None:
        return day._model_days
    return _year_start(day.year) + _days_before(day.year, day.month) + day.day


def _day_of(ordinal: int) -> tuple[int, int, int]:
    year = ordinal * 400 // 146_097 + 1
    if _year_start(year) >= ordinal:
        year -= 1
    elif _year_start(year + 1) < ordinal:
        year += 1
    day = ordinal - _year_start(year)
    month = day // 32 + 1
    if day > _days_before(year, month + 1):
        month += 1
    return year, month, day - _days_before(year, month)


def _moved(start: Any, days: int, *clock: Any) -> Any:
    ordinal = _ordinal(start) + days
    if ordinal < 1 or ordinal > _LAST_DAY:
        raise OverflowError("out of range")
    return type(plain(start))(*_day_of(ordinal), *clock)


@sealed("year month day")
@lacks("ctime fromisocalendar fromtimestamp isocalendar strptime timetuple __replace__")
class date(_Ordered):
    _model_sort = "date"
    _model_days = None  # The ordinal, where the fields were computed from that.
    __format__ = _formatted

    def __new__(cls, year: int, month: int, day: int) -> Any:
        return _set_day(object.__new__(cls), (year, month, day))

    @classmethod
    def today(cls) -> Any:
        return likely(cls(2030, 6, 15))

    @classmethod
    def fromordinal(cls, ordinal: int, /) -> Any:
        return cls(*_day_of(_within(ordinal, 1, _LAST_DAY, (ordinal,))))

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        """Python 3.11 takes many more forms, but each starts with the year."""
        if not isinstance(text, str):
            raise TypeError("not a text")
        found = (_ISO_MOMENT if issubclass(cls, datetime) else _ISO_DAY).fullmatch(text)
        if not found:
            if re.match("[0-9]{4}", plain(text)):
                return unknown()
            raise ValueError("not in that format")
        groups = [found.group(at) for at in range(1, 7 if issubclass(cls, datetime) else 4)]
        return cls(*[int(group) for group in groups if plain(group) is not None])

    toordinal = _ordinal

    def _model_key(self) -> Any:
        return (self.year, self.month, self.day)

    def weekday(self) -> int:
        return (_ordinal(self) + 6) % 7

    def isoweekday(self) -> int:
        return date.weekday(self) + 1

    def replace(self, /, *first: Any, **changes: Any) -> Any:
        return _replaced(self, _DAY_FIELDS, first, changes)

    def __add__(self, other: Any) -> Any:
        return _moved(self, other.days) if isinstance(other, timedelta) else NotImplemented

    __radd__, __rsub__ = __add__, _declined

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return _moved(self, -other.days)
        if not isinstance(other, date) or other._model_sort != self._model_sort:
            return NotImplemented
        return timedelta(_ordinal(self) - _ordinal(other))

    def isoformat(self) -> str:
        return f"{self.year:04d}-{self.month:02d}-{self.day:02d}"

    def __str__(self) -> str:
        return self.isoformat()

    def strftime(self, format: str) -> str:
        pieces = _pieces(format)
        if pieces is None:
            return likely(format) if plain(format).isascii() else unknown(format)
        text = ""
        for letter, after in pieces:
            if letter:
                number = getattr(self, _DIRECTIVES[letter][0], 0)
                digits = str(number) if letter == "Y" else f"{number % 100:02d}"
                text += likely(digits) if letter == "Y" and plain(number) < 1000 else digits
            text += after
        return text


def _later(moment: Any, microseconds: int) -> Any:
    total = _since_midnight(moment) + microseconds
    seconds = total // 1_000_000 % 86_400
    clock = (seconds // 3600, seconds // 60 % 60, seconds % 60, total % 1_000_000)
    return _moved(moment, total // _DAY, *clock, moment.tzinfo)


@sealed("year month day hour minute second microsecond tzinfo fold")
@lacks("astimezone timetz utcfromtimestamp utctimetuple")
class datetime(date, _Clock):
    _model_sort = "moment"

    def __new__(
        cls,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
    ) -> Any:
        given = (year, month, day, hour, minute, second, microsecond)
        return _set_clock(_set_day(object.__new__(cls), given), given, tzinfo)

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return likely(cls(2030, 6, 15, 12, 0, 0, 0, tz))

    @classmethod
    def utcnow(cls) -> Any:
        return likely(cls(2030, 6, 15, 12, 0, 0, 0, None))

    @classmethod
    def strptime(cls, text: str, spec: str, /) -> Any:
        pieces = _pieces(spec)
        if pieces is None or not text.isascii():
            return unknown(text)
        pattern = "(?i)"
        for letter, after in pieces:
            pattern += f"({_DIRECTIVES[letter][1]})" if letter else ""
            pattern += r"\s+".join([re.escape(word) for word in re.split(r"\s+", after)])
        found = re.fullmatch(pattern, text)
        # The real one does not go back to try a longer match.
        if not found or re.match(pattern, plain(text)).end() != len(plain(text)):
            raise ValueError("the text does not fit the format")
        parts = dict(zip(_DAY_FIELDS + _CLOCK_FIELDS[:4], (1900, 1, 1, 0, 0, 0, 0)))
        for group, (letter, _) in enumerate(pieces[1:], 1):
            if letter == "H" and plain(found.group(group))[0] == " ":
                unknown()  # Only the latest versions take a blank for a zero.
            number = int(found.group(group))
            century = 0 if letter != "y" else 2000 if number < 69 else 1900
            parts[_DIRECTIVES[letter][0]] = number + century
        return cls(*parts.values())

    @classmethod
    def combine(cls, day: Any, clock: Any, /) -> Any:
        if not isinstance(day, date) or not isinstance(clock, time):
            raise TypeError("a date and a time are required")
        parts = (clock.hour, clock.minute, clock.second, clock.microsecond, clock.tzinfo)
        return cls(day.year, day.month, day.day, *parts)

    def _model_key(self) -> Any:
        return (self.year, self.month, self.day, _since_midnight(self))

    def replace(self, /, *first: Any, **changes: Any) -> Any:
        return _replaced(self, _DAY_FIELDS + _CLOCK_FIELDS, first, changes)

    def __add__(self, other: Any) -> Any:
        return _later(self, other._model_total) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return _later(self, -other._model_total)
        if not isinstance(other, datetime):
            return NotImplemented
        if _are_mixed(self, other):
            raise TypeError("only one has a zone")
        days = _ordinal(self) - _ordinal(other)
        return timedelta(days, 0, _since_midnight(self) - _since_midnight(other))

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if len("" + sep) != 1:
            raise TypeError("the separator must be one character")
        return date.isoformat(self) + sep + _clock_text(self, timespec)

    def __str__(self) -> str:
        return self.isoformat(" ")

    def timestamp(self) -> Any:
        """Local time is likely to be UTC."""
        if plain(self.microsecond) or not 1970 < plain(self.year) < 3000:
            return unknown(self.year)
        seconds = float(_on_the_clock(self) - _EPOCH * 86_400)
        return seconds if self.tzinfo is real.timezone.utc else likely(seconds)

    def date(self) -> Any:
        return date(self.year, self.month, self.day)

    def time(self) -> Any:
        return time(self.hour, self.minute, self.second, self.microsecond)


timedelta.min, timedelta.resolution = timedelta(-999_999_999), timedelta(0, 0, 1)
timedelta.max = timedelta(999_999_999, 86_399, 999_999)
date.min, date.max = date(1, 1, 1), date(9999, 12, 31)
time.min, time.max = time(), time(23, 59, 59, 999_999)
datetime.min, datetime.max = datetime(1, 1, 1), datetime(9999, 12, 31, 23, 59, 59, 999_999)
date.resolution = timedelta(1)
time.resolution = datetime.resolution = timedelta.resolution
