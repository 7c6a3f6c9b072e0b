"""Imports the module in a place of its own, and says what each case then does to that place."""

import contextlib
import functools
import gc
import importlib
import logging
import os
import random
import re
import sys
import tempfile
import threading
import time
import types
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from branchseed import UsageError
from branchseed.explore import carried, limits
from branchseed.explore.conditions import MOMENT, NOTHING, Use
from branchseed.explore.places import Places, within
from branchseed.explore.sandbox import guard, loading
from branchseed.explore.sandbox.clock import SHIFT, SLEPT, Clock
from branchseed.explore.sandbox.confinement import Confinement
from branchseed.explore.sandbox.folder import Folder
from branchseed.explore.sandbox.observer import Observer
from branchseed.explore.sandbox.protocol import (
    FOREIGN_STATE,
    NO_STACK,
    Failure,
    Loaded,
    Result,
    Setup,
    Stage,
)
from branchseed.explore.sandbox.resets import Resets
from branchseed.explore.sandbox.settings import Settings, logs_only_for_libraries
from branchseed.explore.sandbox.state import ForeignState, OwnState
from branchseed.explore.sandbox.tracking import Tracker
from branchseed.generation.modules import locate

_STRAYED = "looked for files that may differ when the test runs"
_TRACELESS = {_STRAYED, NO_STACK, SLEPT, guard.NETWORK, guard.PROCESS, guard.OUTSIDE, guard.ITSELF}
# How native code says that Landlock stopped it. Nothing would stop the written test.
_DENIED = re.compile(r"Permission denied|readonly database|unable to open database")
_HELD_DESCRIPTORS = 9
_MANY_DIGITS = 1_234_500
_FAR_ZONE = "FAR-12:45"
_UNDRAWN = random.Random(0).getstate()  # As `fixed_chance` leaves both of its sources.


class Scene:
    """If `loaded` has a failure, nothing else may be used."""

    _folder: Folder
    _is_untidy: bool
    _imports_escape: bool

    def __init__(self, setup: Setup, confinement: Confinement, pipes: tuple[int, ...]) -> None:
        self._setup = setup = _moved(setup, confinement.moved) if setup.moved else setup
        self._overlay = confinement.overlay
        self._replaying = setup.stage is Stage.REPLAY
        self.is_searching = setup.stage is Stage.SEARCH
        self.is_checking = setup.stage is Stage.CHECK
        self.loaded = Loaded(confinement.means)
        self.places = Places(setup.path)
        self._process = 0
        self.spoiled = False
        """Whether the next case needs a new fork."""
        sys.path[:] = setup.path
        try:
            self.loaded.file = locate(setup.module)
            self.tracker = Tracker(setup, self.loaded.file)
        except UsageError as error:
            self.loaded.failure = Failure(str(error).rstrip("."))
            return
        self._arrange(pipes)
        self._import()
        if not self.loaded.failure:
            self._remember()

    @contextlib.contextmanager
    def case(self, result: Result) -> Iterator[None]:
        if self._is_untidy:
            self._folder.restore()
            os.chdir(self._work)
            self._is_untidy = False
        self.clock.reset()
        self._observer.reset()
        threads = set(threading.enumerate())
        modules = len(sys.modules)
        seconds = self._setup.seconds
        with self._chance(), self.guard.armed(seconds, seconds * limits.WALL_FACTOR):
            yield
            if self.is_checking:
                gc.collect()
        started = set(threading.enumerate()) - threads
        if any(not (self._replaying and thread.daemon) for thread in started):
            result.unfit, self.spoiled = "left a thread running", True
        if any(stream and stream.closed for stream in (sys.__stdout__, sys.__stderr__)):
            result.unfit, self.spoiled = "closed a standard stream", True
        if self._replaying:
            self._judge_test(result)
        else:
            result.imported = tuple(sys.modules)[modules:] if len(sys.modules) > modules else ()
            self._judge_case(result, imported=len(sys.modules) != modules)
        if self._overlay and self._overlay.changed() and not self._imports_escape:
            result.unfit, result.escaped, self.spoiled = guard.OUTSIDE, True, True
        if not self._overlay and result.raised and _DENIED.search(result.raised.message):
            result.unfit = guard.OUTSIDE
        reasons = {result.unfit, self.guard.refused} - {""}
        self.spoiled |= bool(reasons - _TRACELESS if self.is_searching else reasons)
        result.unfit = self.guard.refused or result.unfit

    def local_texts(self) -> list[str]:
        """What holds only here and now. Native code and files' times know the real date."""
        scratch = os.path.dirname(self._root)
        today = time.strftime("%Y-%m-%d", time.gmtime(os.stat(scratch).st_mtime))
        folders = *self.places.project, *self.places.libraries, *self._setup.view.hidden
        return [today, scratch, os.path.dirname(self.loaded.file), sys.prefix, *folders]

    def versions(self) -> list[str]:
        """The project's own, which its next release changes."""
        found = [vars(each).get("__version__") for each in self._modules.values()]
        if metadata := sys.modules.get("importlib.metadata"):  # Then the code may ask that.
            with contextlib.suppress(Exception):
                found.append(metadata.version(self._setup.module.partition(".")[0]))
        return [each for each in found if type(each) is str and each.count(".") > 1]

    def _judge_case(self, result: Result, *, imported: bool) -> None:
        changed, put_back = self._settings.changed(), NOTHING
        is_spoiled = sys.stdin.closed or imported or not self.is_searching
        if changed and not is_spoiled and self._settings.restore(changed):
            changed, put_back = NOTHING, changed
        changed |= Use.PLACE if sys.stdin.closed else NOTHING
        if imported:
            new = self._own_modules().keys() - self.loaded.modules.keys()
            result.packages = frozenset(name.partition(".")[0] for name in new)
        # A search keeps its fork after a late import, which would be slow to repeat.
        is_late = result.packages and not self.is_searching
        if self._state.changed():
            result.resets = self._resets.restore()
            is_undone = 0 < len(result.resets) <= limits.RESETS and not self._state.changed()
            if not is_undone and self.is_searching and not imported and self._state.restore():
                put_back |= Use.STATE
            elif not is_undone:
                changed |= Use.STATE
        if is_late or sys.path != self._path:
            changed |= Use.STATE
        result.uses = self._observer.uses | changed | put_back
        if self._folder.changed():
            result.uses |= Use.PLACE
            self._is_untidy = True
            self.spoiled |= self._folder.has_files
        if self._foreign and self._foreign.changed():
            result.unfit = FOREIGN_STATE
        if self._observer.strays():
            self.spoiled |= bool(result.unfit and result.unfit not in _TRACELESS)
            result.unfit = _STRAYED
        result.looked = tuple(self._observer.looks)
        self.spoiled |= bool(changed or result.uses & Use.EXIT_HANDLERS)

    def _judge_test(self, result: Result) -> None:
        """Here the sandbox's place is the user's, as a module imported there remembers it."""
        looked = any(within(path, [self._root]) for path in self._observer.looks)
        if looked or self._folder.changed():
            result.unfit = "used a real file or folder that was found at import"

    def _arrange(self, pipes: tuple[int, ...]) -> None:
        setup, stage = self._setup, self._setup.stage
        confined = self._overlay is not None
        self._observer = Observer(setup.module, self.loaded.file, self.places, confined=confined)
        if stage in (Stage.ELSEWHERE, Stage.REPLAY):
            _as_under_pytest()
        self._place = carried.own_place(**setup.arrangement.variables)
        self._place.__enter__()  # It is never left: the host removes the folder.
        self._root = os.path.dirname(os.getcwd())
        self.guard = guard.Guard(self._root, pipes, self._observer)
        self.guard.refuses_native_calls = not confined
        self._observer.own = self.guard.own
        self.is_own = functools.cache(self._observer.is_own)
        self.clock = Clock(
            self.guard.refuse,
            lambda: self._observer.note(Use.CLOCK),
            steady=stage is Stage.SEARCH,
            moment=None if self._replaying else MOMENT,
            shift=SHIFT if stage in (Stage.ELSEWHERE, Stage.REPLAY) else 0,
        )
        self._stand_ins = contextlib.ExitStack()
        if setup.arrangement.files:
            self._stand_ins.enter_context(carried.own_files("/", setup.arrangement.files))
        loading.alter_literals(setup.secrets)

    def _import(self) -> None:
        loaded, observer, imported = self.loaded, self._observer, Result()
        settings, folder = Settings(), Folder(self._root)
        try:
            with (
                self._chance(),
                observer.first_import(),
                self.guard.armed(0, 0),
                self.tracker.tracking(imported),
            ):
                urandom = os.urandom
                loading.run_prelude(self._setup.prelude)
                self.module = loading.load(self._setup.module)
        except BaseException as error:
            loaded.failure = loading.failure_of(error, observer.is_own)
        if not loaded.failure:
            self._preload()
        self._modules = self._own_modules()
        self._finalised: list[type] = []
        loaded.modules = {name: str(each.__file__) for name, each in self._modules.items()}
        loaded.covered = frozenset(imported.covered)
        excused = Use.LOGGING if logs_only_for_libraries(self._modules) else NOTHING
        loaded.uses = observer.uses | (settings.changed() & ~excused)
        loaded.uses |= Use.PLACE if folder.changed() else NOTHING
        for value in (v for each in self._modules.values() for v in list(vars(each).values())):
            if value is urandom:
                loaded.uses |= Use.CHANCE
            elif issubclass(type(value), type) and "__del__" in vars(value):
                self._finalised += [value] * (value.__module__ in self._modules)
        if self._finalised and {*map(type, gc.get_objects())}.intersection(
            subclass for each in self._finalised for subclass in (each, *type.__subclasses__(each))
        ):
            loaded.uses |= Use.FINALISERS
        loaded.variables, loaded.looked = observer.variables, observer.looks
        loaded.changed = observer.changed
        changes = self._overlay.changes() if self._overlay else []
        loaded.escaped = [each for each in changes if self.places.kind(each) != "library"]

    def _preload(self) -> None:
        with self._observer.first_import(), self.guard.armed(0, 0):
            for name in self._setup.preloaded:
                with contextlib.suppress(BaseException):
                    importlib.import_module(name)

    def _remember(self) -> None:
        self._work, self._path = os.getcwd(), sys.path[:]
        self._is_untidy = True  # As each new fork finds it.
        if self.is_checking:
            self._observer.hear_of_views(lambda: self.guard.is_armed)
            self._observer.hear_of_finalisers(self._finalised)
        if self._replaying:
            os.environ["TZ"] = _FAR_ZONE
            time.tzset()
        self._settings = Settings()
        self._imports_escape = self._replaying and bool(self.loaded.escaped)
        thorough = self.is_checking
        modules = list(dict.fromkeys((self.module, *self._modules.values())))
        source = Path(self.loaded.file).read_text("utf-8", "replace")
        self._resets = Resets(modules if thorough else modules[:1])
        awaited = self._resets.awaited(self.module, source)
        self.loaded.uses |= Use.STATE if awaited is None else NOTHING
        self.loaded.resets = awaited or frozenset()
        self._foreign = ForeignState(modules, source) if thorough else None
        self._state = OwnState(modules, thorough=thorough)
        if self._replaying:
            self._stand_ins.close()
            self.guard.own = self._observer.own = f"{self._root}/tmp/own-"
            self._observer.lenient = True
        self._folder = Folder(self._root, self.guard.own if self._replaying else "\0")
        if self._overlay:
            self._overlay.mark()

    def _own_modules(self) -> dict[str, types.ModuleType]:
        return {
            name: module
            for name, module in list(sys.modules.items())
            if issubclass(type(module), types.ModuleType)
            and isinstance(file := object.__getattribute__(module, "__dict__").get("__file__"), str)
            and self._observer.is_own(file)
        }

    @contextlib.contextmanager
    def _chance(self) -> Iterator[None]:
        if self._replaying:
            yield
            return
        if self._process != os.getpid():
            self._process = os.getpid()
            tempfile.mktemp()  # Its names stay random, so that no assertion holds one.
        with carried.fixed_chance():
            noise: Any = os.urandom
            yield
            if random.getstate() != _UNDRAWN or noise.__self__.getstate() != _UNDRAWN:
                self._observer.uses |= Use.CHANCE


def _as_under_pytest() -> None:
    """It has its own log handlers and open files, and another process id and PATH."""
    logging.root.addHandler(logging.NullHandler())
    for _ in range(_HELD_DESCRIPTORS):
        os.open(os.devnull, os.O_RDONLY)
    if child := os.fork():
        os.waitpid(child, 0)
    else:
        os._exit(0)
    real = os.getpid
    os.getpid = lambda: real() + _MANY_DIGITS  # A namespace's own ids have one.
    os.environ["PATH"] = f"/usr/elsewhere{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    # Command-line libraries take the program's name from it, and `python -m pytest` has one.
    vars(sys.modules["__main__"]).update(__package__="runner", __file__="/runner/__main__.py")


def _moved(setup: Setup, place: str) -> Setup:
    folder, places = setup.path[0], Places(setup.path)

    def move(path: str) -> str:
        is_inside = within(path, [folder]) and places.kind(path) == "project"
        return place + path.removeprefix(folder) if is_inside else path

    files = setup.arrangement.files
    arrangement = replace(setup.arrangement, files=files | {move(k): v for k, v in files.items()})
    secrets = {move(file): literals for file, literals in setup.secrets.items()}
    path = tuple(map(move, setup.path))
    prelude = replace(setup.prelude, conftests=tuple(map(move, setup.prelude.conftests)))
    return replace(setup, path=path, arrangement=arrangement, secrets=secrets, prelude=prelude)
