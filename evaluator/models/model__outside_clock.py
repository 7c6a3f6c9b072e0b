"""The clock, which stands still at one moment, and the timers, which go on between readings."""

import datetime
from typing import Any

from _evaluator import (
    ambient,
    arrange,
    is_sure,
    likely,
    plain,
    put_attribute,
    sort_of,
    traced_as,
    unknown,
    untraced,
)
from _outside.replies import turn, within

_DAY = 86_400
_USUAL = 1_907_496_000  # Noon on Wednesday 12 June 2030.
_LATEST = 7_000_000_000
_EPOCH = 719_163  # As an ordinal.
_MEAN_YEAR = 31_556_952

_timers: dict[str, Any] = {}


def _moment(place: str, sort: str) -> Any:
    moment = ambient("moment", _USUAL)
    if is_sure(moment):
        moment = within(moment, _DAY, _LATEST)
        arrange("moment", "moment", place, sort, moment)
    return moment


def seconds(place: str, /) -> Any:
    return float(_moment(place, "time"))


def _dated(kind: Any, moment: Any) -> Any:
    """Each field is traced by a short way that the rules can invert, if not an exact one."""
    days = moment // _DAY
    real = datetime.date.fromordinal(untraced(days) + _EPOCH)
    new_year = (datetime.date(real.year, 1, 1).toordinal() - _EPOCH) * _DAY
    made = object.__new__(kind)
    put_attribute(made, "year", traced_as(real.year, (moment - 2 * _DAY) // _MEAN_YEAR + 1970))
    rough_month = (moment - (new_year + 2 * _DAY)) // (_MEAN_YEAR // 12) + 1
    put_attribute(made, "month", traced_as(real.month, rough_month))
    put_attribute(made, "day", days - (untraced(days) - real.day))
    put_attribute(made, "_model_days", days + _EPOCH)
    return made


def today(place: str, /) -> Any:
    moment = _moment(place, "date")
    return _dated(datetime.date, moment) if is_sure(moment) else likely(datetime.date(2030, 6, 12))


def now(place: str, /, tz: Any = None) -> Any:
    moment = _moment(place, "datetime")
    if not is_sure(moment) or not datetime._is_modelled_zone(tz):
        return likely(datetime.datetime(2030, 6, 12, 12, 0, 0, 0, tz))
    made = _dated(datetime.datetime, moment)
    put_attribute(made, "hour", moment // 3600 % 24)
    put_attribute(made, "minute", moment // 60 % 60)
    put_attribute(made, "second", moment % 60)
    put_attribute(made, "microsecond", 0)
    put_attribute(made, "tzinfo", tz)
    put_attribute(made, "_model_seconds", moment + _EPOCH * _DAY)
    return made


def stopwatch(place: str, /) -> Any:
    key, is_repeat = turn(place)
    passed = ambient(key, 0.0)
    if not is_sure(passed):
        return likely(1000.0)
    if place not in _timers:
        _timers[place] = 1000.0
    elif not is_repeat:
        # The earlier readings stay as they are, so that a difference is this input alone.
        _timers[place] = plain(_timers[place]) + within(passed, 0.0, 1e9)
    arrange(key, "reply", place, "%", _timers[place])
    return _timers[place]


def sleep(place: str, duration: Any, /) -> None:
    if sort_of(duration) not in ("int", "float"):
        unknown(duration)
    arrange(place, "reply", place, "None")
