"""Reads the process's own settings, to tell which a case has changed, and to put them back."""

import decimal
import gc
import locale
import logging
import operator
import os
import socket
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Container
from typing import Any

from branchseed.explore.conditions import NOTHING, Use

_SIGNALS = range(1, 32)
_BLANK_LOGGER: Any = (0, [], [], True, False)


def _place() -> object:
    mask = os.umask(0o022)
    os.umask(mask)
    variables: Any = os.environ
    return variables._data.copy(), os.getcwd(), mask, sys.argv[:], tempfile.tempdir, sys.stdin


def _put_back_place(before: Any) -> None:
    data, folder, mask, arguments, tempfile.tempdir, stream = before
    stream.readable()  # It raises if the case has detached it.
    sys.stdin = stream
    variables = {os.fsdecode(name): os.fsdecode(value) for name, value in data.items()}
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    os.chdir(folder)
    os.umask(mask)
    sys.argv[:] = arguments


def _loggers() -> list[logging.Logger]:
    known = (logging.root, *logging.root.manager.loggerDict.values())
    return [each for each in known if isinstance(each, logging.Logger)]


def _logging() -> tuple[int, dict[str, object]]:
    """A library's NullHandler changes nothing."""
    found: dict[str, object] = {}
    for logger in _loggers():
        handlers = [h for h in logger.handlers if type(h) is not logging.NullHandler]
        state = logger.level, handlers, logger.filters[:], logger.propagate, logger.disabled
        if state != _BLANK_LOGGER:
            found[logger.name] = state
    return logging.root.manager.disable, found


def _put_back_logging(before: Any, handlers: dict[str, list[logging.Handler]]) -> None:
    for name in _logging()[1].keys() | before[1].keys():
        logger = logging.getLogger(name)
        state = before[1].get(name, _BLANK_LOGGER)
        logger.level, _, filters, logger.propagate, logger.disabled = state
        logger.handlers, logger.filters = [*handlers.get(name, ())], [*filters]
    logging.disable(before[0])


def _decimal() -> object:
    context = decimal.getcontext()
    numbers = operator.attrgetter("prec", "rounding", "Emin", "Emax", "capitals", "clamp")
    return numbers(context), context.traps.copy()


def _interpreter() -> object:
    streams = sys.stdout, sys.stderr, sys.excepthook, sys.displayhook
    limits = sys.getrecursionlimit(), socket.getdefaulttimeout(), gc.isenabled()
    return streams, limits, locale.setlocale(locale.LC_ALL), list(map(_handler, _SIGNALS))


def _put_back_handlers(before: Any) -> None:
    for number, handler in zip(_SIGNALS, before[-1], strict=True):
        if _handler(number) != handler:
            sys.modules["_signal"].signal(number, handler)


_handler = sys.modules["_signal"].getsignal  # The public one spends its time on enums.
_READINGS: dict[Use, Callable[[], object]] = {
    Use.PLACE: _place,
    Use.LOGGING: _logging,
    Use.DECIMAL: _decimal,
    Use.INTERPRETER: _interpreter,
    Use.WARNINGS: lambda: list(warnings.filters),
}


class Settings:
    def __init__(self) -> None:
        self._before = {use: read() for use, read in _READINGS.items()}
        self._handlers = {each.name: each.handlers[:] for each in _loggers()}
        self._forms = self._forms_now()

    def _forms_now(self) -> list[object]:
        handlers = (each for listed in self._handlers.values() for each in listed)
        return [(each.level, each.formatter, each.filters[:]) for each in handlers]

    def changed(self) -> Use:
        found = NOTHING
        for use, read in _READINGS.items():
            try:
                if read() != self._before[use]:
                    found |= use
            except Exception:  # Such as a current folder that is gone.
                found |= use
        return found

    def restore(self, changed: Use) -> bool:
        """Whether all is as it was. The common changes are undone, which spares a new fork."""
        try:
            if Use.PLACE in changed:
                _put_back_place(self._before[Use.PLACE])
            if Use.LOGGING in changed:
                _put_back_logging(self._before[Use.LOGGING], self._handlers)
            if Use.INTERPRETER in changed:
                _put_back_handlers(self._before[Use.INTERPRETER])
        except Exception:
            return False
        return not self.changed() and self._forms_now() == self._forms


def logs_only_for_libraries(own: Container[str]) -> bool:
    """Whether each logger that is set up has the name of a package, and not of one of these."""
    disabled, loggers = _logging()
    is_bare = loggers.pop("root", None) == (logging.WARNING, [], [], True, False) and not disabled
    packages = {name.partition(".")[0] for name in loggers}
    return is_bare and all(each in sys.modules and each not in own for each in packages)
