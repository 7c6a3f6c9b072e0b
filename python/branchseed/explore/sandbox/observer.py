"""Notes what an import or a case reads from outside, which a written test must carry or avoid."""

import atexit
import contextlib
import functools
import io
import logging
import os
import re
import sys
import tempfile
import types
import warnings
from collections.abc import Callable, Iterable, Iterator
from io import open_code
from typing import Any
from unittest import mock

from branchseed.explore.conditions import NOTHING, Use
from branchseed.explore.places import Places, import_root, within
from branchseed.explore.sandbox import guard
from branchseed.explore.sandbox.protocol import Look

# These look at source files for Python's own purposes.
_MACHINERY = frozenset(("importlib", "inspect", "linecache", "pkgutil", "tokenize", "zipimport"))
_PATH_HELPERS = frozenset(("genericpath", "glob", "os", "pathlib", "posixpath", "_collections_abc"))
# The sandbox has no terminal and no services' files, and its own processes and network devices.
VOLATILE = ("/dev", "/proc", "/run", "/sys")
_STEADY_DEVICE = re.compile(r"/dev/(null|zero|full|u?random|std(out|err))")
_REMOVING = frozenset(("move", "remove", "rename", "rmdir", "rmtree", "unlink", "write_text"))
_CHANGING = re.compile(
    rb"\b(?:unlink|rmtree|rmdir|removedirs|rename|truncate|write_text|write_bytes|shutil|sqlite3)\b"
    rb"|\bos\.(?:remove|replace)\b|\bfrom os import\b.*\b(?:remove|replace)\b"
    rb"""|\bopen\(.*["'][btr]?[wax+][bt+]*["']"""
)


class Observer(guard.Listener):
    """What other projects' modules do while they are imported is not noted: any test has that."""

    def __init__(self, module: str, file: str, places: Places, *, confined: bool) -> None:
        self._file = file
        outermost = os.path.join(import_root(module, file), module.partition(".")[0])
        self._package = (outermost, file)
        self._places = places
        self._confined = confined
        self.own = ""
        """How the paths of the case's own place begin."""
        self.lenient = False
        """Whether a module that a case imports may do what the first import may."""
        self.variables: list[str] = []
        self.changed: set[str] = set()
        self.reset()
        self._first_import = False
        warnings.simplefilter("always")
        warnings.showwarning = self._warned
        atexit.register = self._noting(atexit.register, Use.EXIT_HANDLERS, directly=True)

    def reset(self) -> None:
        self.uses = NOTHING
        self.looks: dict[str, Look] = {}

    def is_own(self, file: str) -> bool:
        if file.startswith("<"):
            return False
        return within(file, self._package) or self._places.kind(file) == "project"

    def note(self, use: Use) -> None:
        if use not in self.uses and self._is_ours():
            self.uses |= use

    @contextlib.contextmanager
    def first_import(self) -> Iterator[None]:
        """A case may read the environment freely. An import keeps what it reads."""
        environment: Any = type(os.environ)
        read = environment.__getitem__

        def reading(mapping: object, name: str) -> Any:
            if isinstance(name, str):
                self.note(Use.PLACE)
                if _caller_package() not in sys.stdlib_module_names:
                    self.variables.append(name)
            return read(mapping, name)

        class Arguments(list[str]):
            __getitem__ = self._noting(list.__getitem__, Use.PLACE)
            __iter__ = self._noting(list.__iter__, Use.PLACE)
            __len__ = self._noting(list.__len__, Use.PLACE)
            __contains__ = self._noting(list.__contains__, Use.PLACE)

        listing = self._noting(environment.__iter__, Use.PLACE)
        setters = {
            name: self._noting(getattr(logging.Logger, name), Use.LOGGING)
            for name in ("setLevel", "addFilter")
        }
        add = logging.Logger.addHandler

        def adding(logger: logging.Logger, handler: logging.Handler) -> None:
            if type(handler) is not logging.NullHandler:
                self.note(Use.LOGGING)
            add(logger, handler)

        sys.argv = Arguments(sys.argv)
        self._first_import = True
        with (
            mock.patch.multiple(environment, __getitem__=reading, __iter__=listing),
            mock.patch.multiple(logging.Logger, addHandler=adding, **setters),
            mock.patch.multiple(os, getcwd=self._noting(os.getcwd, Use.PLACE)),
            mock.patch.multiple(tempfile, gettempdir=self._noting(tempfile.gettempdir, Use.PLACE)),
        ):
            try:
                yield
            finally:
                self._first_import = False
                sys.argv = list.copy(sys.argv)

    def hear_of_views(self, is_armed: Callable[[], bool]) -> None:
        def noting(function: Callable[..., Any]) -> Any:
            def call(*arguments: Any, **keywords: Any) -> Any:
                self.uses |= Use.VIEW if is_armed() else NOTHING
                return function(*arguments, **keywords)

            return call

        class Arguments(list[str]):
            __getattribute__ = noting(list.__getattribute__)
            __getitem__, __iter__ = noting(list.__getitem__), noting(list.__iter__)
            __len__, __contains__ = noting(list.__len__), noting(list.__contains__)

        class Input(io.TextIOWrapper):
            __getattribute__ = noting(io.TextIOWrapper.__getattribute__)
            __next__ = noting(io.TextIOWrapper.__next__)

        environment: Any = type(os.environ)
        for owner, name in (
            (environment, "__getitem__"),
            (environment, "__iter__"),
            (os, "getcwd"),
        ):
            setattr(owner, name, noting(getattr(owner, name)))
        sys.argv, sys.stdin = Arguments(sys.argv), Input(io.BytesIO(), "utf-8")

    def hear_of_finalisers(self, classes: Iterable[Any]) -> None:
        for cls in classes:
            cls.__del__ = self._noting(cls.__del__, Use.FINALISERS)

    def is_importing(self) -> bool:
        return self._first_import or (self.lenient and bool(_importer()))

    def used_own_files(self) -> None:
        self.note(Use.PLACE)

    def excuses(self, reason: str, detail: str) -> bool:
        if not self.is_importing():
            return False
        if reason == guard.OUTSIDE and self._is_ours():
            self.changed.add(detail)
        if detail in ("socket.connect", "socket.sendto") or (
            reason == guard.NETWORK and not self._confined
        ):
            self.note(Use.NETWORK)
        if reason == guard.PROCESS:
            self.note(Use.PLACE)
        return self._confined and reason in (guard.OUTSIDE, guard.NETWORK, guard.PROCESS)

    def looked(self, path: Any, how: str) -> None:
        if not isinstance(path, str | bytes | os.PathLike) or _caller_package() in _MACHINERY:
            return
        if how == "asked" and path in sys.path:  # It may be a name for an import hook.
            return
        try:
            full = os.path.abspath(os.fsdecode(path))
        except (OSError, TypeError):
            return
        if f"{full}/".startswith(self.own):
            self.note(Use.PLACE)
        elif self._places.kind(full) != "library" and self._is_ours():
            if how == "asked" and os.path.isdir(full):
                return
            before = self.looks.get(full, Look(False, False, False))
            self.looks[full] = Look(
                before.listed or how == "listed",
                before.read or (how == "read" and os.path.isfile(full)),
                before.by_changer or self._is_in_changer(full),
            )

    def strays(self) -> bool:
        """Whether a case has looked at something that may differ when its test runs.

        What is absent now may be there then, and code that can change files may then change it.
        """
        for path, look in self.looks.items():
            kind = self._places.kind(path)
            is_doubtful = look.by_changer or kind == "other" or (look.listed and kind != "system")
            if within(path, VOLATILE) and not _STEADY_DEVICE.fullmatch(path):
                return True
            if is_doubtful and not look.read:
                return True
        return False

    def _warned(self, message: object, category: type[Warning], *_: object, **__: object) -> None:
        """A file that is left open must be collected in its test, or it warns in another."""
        self.note(Use.WARNINGS)
        if category is ResourceWarning and not self._first_import:
            self.note(Use.FINALISERS)

    def _is_ours(self) -> bool:
        importer = _importer()
        return self.is_own(importer) if importer else not self._first_import

    def _is_in_changer(self, path: str) -> bool:
        """Few programs change the system's files, so there only the functions themselves count."""
        codes = [frame.f_code for frame in _frames() if self.is_own(frame.f_code.co_filename)]
        if self._places.kind(path) == "system":
            return any(_REMOVING.intersection(c.co_names) for c in codes if c.co_name != "<module>")
        files = {code.co_filename for code in codes}
        return any(changes_files(each) for each in {self._file, *files})

    def _noting(self, function: Callable[..., Any], use: Use, *, directly: bool = False) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            if not directly or self.is_own(sys._getframe(1).f_code.co_filename):
                self.note(use)
            return function(*arguments, **keywords)

        return call


def _frames() -> Iterator[types.FrameType]:
    frame: types.FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _importer() -> str:
    """The file of the innermost module that is being imported, if any."""
    for frame in _frames():
        code = frame.f_code
        if code.co_name == "<module>" and not code.co_filename.startswith("<"):
            return code.co_filename
    return ""


def _caller_package() -> str:
    for frame in _frames():
        module = str(frame.f_globals.get("__name__"))
        package = module.partition(".")[0]
        is_plumbing = package in _PATH_HELPERS or module == "collections.abc"
        if package != "branchseed" and not is_plumbing:
            return "importlib" if package.startswith("_frozen_importlib") else package
    return ""


@functools.cache
def changes_files(source: str) -> bool:
    with contextlib.suppress(OSError), open_code(source) as file:
        return bool(_CHANGING.search(file.read()))
    return False
