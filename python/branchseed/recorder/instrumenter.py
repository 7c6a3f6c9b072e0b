"""Compiles the files of one source with taps that report to one session."""

import ast
import gc
import os
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from functools import partial
from io import open_code
from types import CodeType
from typing import Any, NamedTuple, TypeVar, cast

from branchseed import _native
from branchseed.recorder.codes import Contents, Pair, contents, pair_up
from branchseed.recorder.rewrite import Plan, rewrite
from branchseed.recorder.templates import Template, Templates, digest

AssertRewriter = Callable[[ast.Module, bytes], None]
_Result = TypeVar("_Result")

# Python compiles text that is up to three times as deep as any tree that it takes, and taps deepen
# a tree. With no bound at all, a deep one could overflow the C stack.
_HEADROOM = 10_000


class ForeignCodeError(Exception):
    """A module's code is not what its file compiles to."""


class _File(NamedTuple):
    source: bytes
    plan: Plan | None = None
    """None if there is nothing to tap."""
    name: str = ""
    """In the log, as are the lines' keys."""
    line_keys: Mapping[int, int] = {}


def _say_unrecorded(filename: str, error: Exception) -> None:
    if not isinstance(error, ForeignCodeError):
        message = f"branchseed: {filename!r} runs unrecorded ({type(error).__name__}: {error}).\n"
        with suppress(OSError):
            os.write(2, message.encode(errors="backslashreplace"))


class Instrumenter:
    """`only` narrows the source to some real paths. `on_load` hears that one of them is in use.

    With `lines`, a watch too gets taps for lines.
    Rewritten code is kept in the `store`, if there is one.
    Whatever goes wrong with a file, the program still runs, and `on_failure` hears of it.
    """

    def __init__(
        self,
        engine: _native.Engine,
        session: _native.Session,
        store: str,
        only: Set[str] | None = None,
        on_load: Callable[[], None] | None = None,
        on_failure: Callable[[str, Exception], None] = _say_unrecorded,
        lines: bool = False,
    ) -> None:
        self._lines = lines
        self._engine = engine
        self._session = session
        self._templates = Templates(store, session)
        self._only = only
        self._on_load = on_load
        self._on_failure = on_failure
        self._source = engine.source()
        self._real_source = os.path.realpath(self._source)
        self._paths: dict[str, str | None] = {}
        self._files: dict[str, _File] = {}
        self._loaded: set[str] = set()
        self._twins: dict[str, tuple[bytes, dict[Contents, Pair]]] = {}

    def covers(self, filename: str) -> bool:
        """Whether a code object's file lies in the source. Cheap enough to ask of every one."""
        return self._path_of(filename) is not None

    def prepare(self, filename: str) -> None:
        """Ask the engine about a file and compile it now, and not when it is loaded."""

        def work() -> None:
            with suppress(SyntaxError):  # Its import will say so in Python's own words.
                self._twins_of(filename)

        self._attempt(filename, work)

    def instrument(self, code: CodeType, asserts: AssertRewriter | None = None) -> CodeType | None:
        """What to run in the place of a module's code, or None if that is to run as it is.

        Code that is not what the file compiles to is another tool's work, such as a run-time type
        checker's, and stays. pytest's is the exception: `asserts` repeats its pass over the tree.
        """
        filename = code.co_filename
        if filename in self._loaded:
            # It takes its names from its imports anew, so its stamps must follow their edits.
            self._files.pop(self._path_of(filename) or "", None)
            self._twins.pop(filename, None)
        self._loaded.add(filename)
        return self._attempt(filename, partial(self._instrumented, code, asserts))

    def twins(self, filename: str) -> Mapping[Contents, Pair]:
        """The instrumented code for each plain code object that the file compiles to now.

        They go by their contents. So a function whose file has been edited since it was imported,
        or that another tool has rewritten, has no twin.
        """
        return self._attempt(filename, partial(self._twins_of, filename)) or {}

    def _attempt(self, filename: str, work: Callable[[], _Result]) -> _Result | None:
        try:
            return _native.with_headroom(_HEADROOM, work)
        except Exception as error:
            self._on_failure(filename, error)
            return None

    def _instrumented(self, code: CodeType, asserts: AssertRewriter | None) -> CodeType | None:
        filename = code.co_filename
        file = self._file(filename)
        if not file.plan:
            return None
        compiled, twins = self._twins.get(filename, (None, {}))
        if not asserts and compiled == file.source and (pair := twins.get(contents(code))):
            return pair[1]

        def check() -> None:
            if not asserts and contents(code) != contents(plain_code(filename, file.source)):
                raise ForeignCodeError("another tool has rewritten it, or its .pyc file is stale")

        return self._tapped(code, file, file.plan, asserts, check)

    def _twins_of(self, filename: str) -> Mapping[Contents, Pair]:
        file = self._file(filename)
        if not file.plan:
            return {}
        if filename not in self._twins or self._twins[filename][0] != file.source:
            plain = plain_code(filename, file.source)
            tapped = self._tapped(plain, file, file.plan, None, lambda: None)
            twins = {contents(pair[0]): pair for pair in pair_up(plain, tapped)}
            self._twins[filename] = file.source, twins
        return self._twins[filename][1]

    def _tapped(
        self,
        code: CodeType,
        file: _File,
        plan: Plan,
        asserts: AssertRewriter | None,
        check: Callable[[], None],
    ) -> CodeType:
        """`check` raises unless the file compiles to the code. A kept template may vouch for it."""
        filename, given = code.co_filename, digest(code)
        # What pytest has made of the file stands for its version and its settings.
        inputs = file.source, tuple(plan), given if asserts else None
        with _collector_paused():
            template = self._templates.find(filename, inputs) if given else None
            if not template or template.replaces != given:
                check()
            if not template:
                template = _rewritten(filename, file.source, plan, asserts)._replace(replaces=given)
                self._templates.keep(filename, inputs, template)
            tapped = template.bind(self._session, file.name, file.line_keys)
            del template  # So that the collector never has to look at it.
            return tapped

    def _file(self, filename: str) -> _File:
        path = self._path_of(filename)
        if path is None or not os.path.isfile(path):
            return _File(b"")
        with open_code(path) as stream:  # The program may have put a mock in the place of `open`.
            source = stream.read()
        if path not in self._files or self._files[path].source != source:
            found = self._engine.probes(path)
            self._files[path] = _File(source) if found is None else self._plan(path, source, found)
            if found is not None and self._on_load:
                self._on_load()
            for _, line, message in self._engine.problems(path) if found == [] else ():
                if not line:  # The engine has read none of the file.
                    raise _native.UsageError(message.removesuffix("."))
        return self._files[path]

    def _plan(self, path: str, source: bytes, found: list[tuple[Any, ...]]) -> _File:
        gated = not self._session.taps_every_operand()
        if not isinstance(self._session, _native.LogSession):
            numbers = {n: n for n, _ in enumerate(source.splitlines(), 1) if self._lines}
            plan = Plan(found, gated, list(numbers))
            return _File(source, plan if found or numbers else None, "", numbers)
        name, line_keys, dynamic, secrets = self._session.learn(self._engine, path)
        plan = Plan(found + secrets, gated, list(line_keys), dynamic)
        return _File(source, plan if line_keys else None, name, line_keys)

    def _path_of(self, filename: str) -> str | None:
        """The name by which the engine knows the file. Either may lead through a link."""
        if filename.startswith("<"):
            return None
        if filename not in self._paths:
            self._paths[filename] = None
            with suppress(Exception):
                absolute, real = os.path.abspath(filename), os.path.realpath(filename)
                if self._only is None or real in self._only:
                    if _within(real, self._real_source):
                        self._paths[filename] = self._source + real[len(self._real_source) :]
                    elif _within(absolute, self._source):
                        self._paths[filename] = absolute
        return self._paths[filename]


def plain_code(filename: str, source: bytes) -> CodeType:
    with _compiler_silenced(filename):
        return compile(source, filename, "exec", dont_inherit=True)


def _rewritten(
    filename: str, source: bytes, plan: Plan, asserts: AssertRewriter | None
) -> Template:
    with _compiler_silenced(filename):
        tree = ast.parse(source, filename)
    taps = rewrite(tree, source, plan, tap_asserts=asserts is None)
    with _compiler_silenced(filename):
        if asserts:
            asserts(tree, source)
        return taps.template(compile(tree, filename, "exec", dont_inherit=True))


def _within(path: str, root: str) -> bool:
    return path == root or path.startswith(root.rstrip(os.sep) + os.sep)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A tree's nodes are many and all in use, so to search them for garbage is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _compiler_silenced(filename: str) -> Iterator[None]:
    """Python has given this file's warnings already, and taps and gates earn more.

    `catch_warnings` would affect other threads, and make warnings that show once show again.
    """
    entry = ("ignore", None, Warning, re.compile(re.escape(filename.removesuffix(".py"))), 0)
    filters = cast("list[Any]", warnings.filters)
    filters.insert(0, entry)
    try:
        yield
    finally:
        with suppress(ValueError):
            filters.remove(entry)
