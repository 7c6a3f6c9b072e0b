"""The conditions that a written test carries. Their text is copied into the file that needs them.

The sandbox runs cases under these same functions. So they use only the standard library, and no
name of this module but its imports.
"""

import atexit
import builtins
import contextlib
import decimal
import functools
import gc
import io
import locale
import logging
import os
import pathlib
import random
import shutil
import signal
import socket
import sqlite3
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock


@contextlib.contextmanager
def own_place(**variables: str) -> Iterator[None]:
    """An empty folder, home and temporary folder, a bare environment, and no input."""
    with contextlib.ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="own-", ignore_cleanup_errors=True)
        root = os.path.realpath(stack.enter_context(scratch))
        for name in ("work", "home", "tmp"):
            os.mkdir(f"{root}/{name}")
        bare = {"HOME": f"{root}/home", "TMPDIR": f"{root}/tmp", "TZ": "UTC"}
        bare.update(USER="user", PATH=os.environ.get("PATH", os.defpath))
        stack.callback(time.tzset)
        stack.enter_context(mock.patch.dict(os.environ, bare | variables, clear=True))
        stack.enter_context(mock.patch.object(tempfile, "tempdir", f"{root}/tmp"))
        path = [os.path.abspath(p) if os.path.exists(p or ".") else p for p in sys.path]
        stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
        stack.enter_context(mock.patch.multiple(sys, path=path, stdin=stdin))
        stack.enter_context(mock.patch.object(sys, "argv", ["program"]))
        stack.callback(os.umask, os.umask(0o022))
        stack.callback(os.chdir, os.getcwd())
        os.chdir(f"{root}/work")
        time.tzset()
        yield


@contextlib.contextmanager
def own_modules(*packages: str) -> Iterator[None]:
    """These packages are imported anew, and other tests keep the copies they had."""

    def take_out() -> dict[str, Any]:
        names = [name for name in sys.modules if name.split(".")[0] in packages]
        files = {n: str(getattr(sys.modules[n], "__file__", "")) for n in names}
        return {n: sys.modules.pop(n) for n in names if not files[n].endswith(".so")}

    theirs = take_out()
    # The other copy's hooks would stay in the chain.
    hooks: Any = {"displayhook": sys.__displayhook__, "excepthook": sys.__excepthook__}
    try:
        with mock.patch.multiple(sys, **hooks):
            yield
    finally:
        take_out()
        sys.modules.update(theirs)


@contextlib.contextmanager
def own_files(folder: str, files: dict[str, str | bool]) -> Iterator[None]:
    """Stand-ins, by path from the folder: a text, True for a copy, False for none."""
    places = {}
    for name, content in files.items():
        real = os.path.abspath(os.path.join(folder, name))
        place = pathlib.Path(os.path.abspath("../files") + real)
        os.makedirs(place if name.endswith("/") else place.parent, exist_ok=True)
        if isinstance(content, str):
            place.write_text(content, "utf-8")
        elif content:
            shutil.copyfile(real, place)
        places[real] = places[os.path.realpath(real)] = str(place)

    def divert(path: Any) -> Any:
        if isinstance(path, str | pathlib.PurePath):
            full = os.path.abspath(path)
            for real, place in places.items():
                if f"{full}/".startswith(f"{real}/"):
                    return place + full.removeprefix(real)
        return path

    def call(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        named = {name: divert(value) for name, value in kwargs.items()}
        return function(*map(divert, args), **named)

    names = "open connect stat lstat access listdir scandir mkdir rmdir remove unlink"
    names += " rename replace truncate chmod utime link symlink"
    old_pathlib = getattr(pathlib, "_normal_accessor", None)  # Python 3.10
    with contextlib.ExitStack() as stack:
        stack.callback(places.clear)
        for owner in (builtins, io, os, sqlite3, sqlite3.dbapi2, old_pathlib):
            for name in {*names.split()} & {*dir(owner)}:
                diverted = functools.partial(call, getattr(owner, name))
                stack.enter_context(mock.patch.object(owner, name, diverted))
        yield


@contextlib.contextmanager
def fixed_chance() -> Iterator[None]:
    """The same random numbers in every run."""
    state, seed, noise = random.getstate(), random.Random.seed, random.Random(0)

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, noise.random() if a is None else a, version)

    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, state)
        stack.enter_context(mock.patch.object(random.Random, "seed", seeded))
        stack.enter_context(mock.patch.object(random, "_urandom", noise.randbytes))
        stack.enter_context(mock.patch.object(os, "urandom", noise.randbytes))
        random.seed(0)
        yield


@contextlib.contextmanager
def no_network() -> Iterator[None]:
    """Every attempt to reach a host fails."""
    refuse = mock.Mock(side_effect=OSError("Network is unreachable"))
    refused = dict.fromkeys(("connect", "connect_ex", "sendto"), refuse)
    with mock.patch.multiple(socket.socket, **refused):
        yield


@contextlib.contextmanager
def no_exit_handlers() -> Iterator[None]:
    """They would run after pytest, in the real folder."""
    with mock.patch.object(atexit, "register", lambda function, /, *_, **__: function):
        yield


@contextlib.contextmanager
def no_warnings() -> Iterator[None]:
    """The code warns, which pytest may be set to treat as an error."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


@contextlib.contextmanager
def finalised() -> Iterator[None]:
    """Objects with a __del__ end here, and not in a later test."""
    try:
        yield
    finally:
        gc.collect()


@contextlib.contextmanager
def kept_logging() -> Iterator[None]:
    """Records go to pytest and not to real files; settings are put back."""
    manager = logging.root.manager

    def settings(logger: logging.Logger) -> dict[str, Any]:
        names = ("level", "handlers", "filters", "propagate", "disabled")
        return {name: getattr(logger, name) for name in names}

    def loggers() -> list[logging.Logger]:
        known = [logging.root, *manager.loggerDict.values()]
        return [each for each in known if isinstance(each, logging.Logger)]

    level = manager.disable
    before = {each: settings(each) for each in loggers()}
    for each in before:
        kept = [h for h in each.handlers if not isinstance(h, logging.FileHandler)]
        each.handlers, each.filters, each.propagate = kept, each.filters[:], True
    try:
        yield
    finally:
        for each in loggers():
            for handler in each.handlers:
                if isinstance(handler, logging.FileHandler):
                    handler.close()
            new = {"level": 0, "handlers": [], "filters": [], "propagate": True}
            vars(each).update(before.get(each, new | {"disabled": False}))
        logging.disable(level)


@contextlib.contextmanager
def kept_decimal() -> Iterator[None]:
    """The decimal context is put back."""
    with decimal.localcontext():
        yield


@contextlib.contextmanager
def kept_interpreter() -> Iterator[None]:
    """The interpreter's settings, streams and signal handlers are put back."""
    with contextlib.ExitStack() as stack:
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        stack.callback(socket.setdefaulttimeout, socket.getdefaulttimeout())
        stack.callback(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        stack.callback(gc.enable if gc.isenabled() else gc.disable)
        for name in ("stdout", "stderr", "excepthook", "displayhook"):
            stack.callback(setattr, sys, name, getattr(sys, name))
        for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
            if (handler := signal.getsignal(number)) is not None:
                stack.callback(signal.signal, number, handler)
        yield
