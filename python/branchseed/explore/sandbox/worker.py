"""Runs one test case at a time under the guard, and reports what it did."""

import contextlib
import dis
import functools
import linecache
import os
import shutil
import sys
import tempfile
import threading
import types
from collections.abc import Callable
from typing import Any

from branchseed.explore import limits
from branchseed.explore.catalog import Action, Catalog, Class, Parameter, member_key
from branchseed.explore.sandbox import consumers, loading, replay
from branchseed.explore.sandbox.checks import Checker, public_fields
from branchseed.explore.sandbox.clock import Clock
from branchseed.explore.sandbox.guard import Guard
from branchseed.explore.sandbox.hints import HintReader
from branchseed.explore.sandbox.protocol import (
    Check,
    Loaded,
    Lost,
    Raised,
    Replay,
    Result,
    Run,
    Setup,
)
from branchseed.explore.sandbox.spelling import Speller, class_key, is_name, is_standard
from branchseed.explore.sandbox.state import Snapshot
from branchseed.explore.sandbox.survey import Surveyor, spans_of
from branchseed.explore.sandbox.tracking import Tracker

_SUBJECT = "subject = "
_RAISE = dis.opmap["RAISE_VARARGS"]


class Worker:
    """Making one imports the module. Raises ExploreError, with half a sentence, if that fails."""

    def __init__(self, setup: Setup, scratch: str, descriptors: tuple[int, ...]) -> None:
        self._seconds = setup.seconds
        self._folder = os.path.join(scratch, "test")
        self._tracker = Tracker(setup)
        self._guard = Guard(scratch, descriptors)
        self._clock = Clock(setup.clock, self._guard.refuse)
        sys.path[:] = setup.path
        self._file = loading.locate(setup.module)
        self._tracker.attach(self._file)
        imported = Result()
        with self._guard.armed(0, 0), self._tracker.tracking(imported, lines=False):
            self._module = loading.load(setup.module)
        self.loaded = Loaded(self._file, frozenset(imported.covered))
        self._speller = Speller(self._module)
        self._checker = Checker(self._speller, scratch)
        self._snapshot = Snapshot(self._module)
        self._lines = linecache.getlines(self._file)
        self._seen: set[str] = set()
        self._replayed: dict[str, Any] = {}
        self._tests = 0
        self.spoiled = False
        """Whether the next test needs a new fork."""
        os.makedirs(self._folder, exist_ok=True)
        tempfile.tempdir = self._folder

    def answer(self, request: object) -> Result | Catalog | Lost:
        if isinstance(request, Run):
            return self._test(functools.partial(self._run, request), request.shared)
        if isinstance(request, Replay):
            return self._test(functools.partial(self._replay, request), shared=True)
        self.spoiled = True  # Reading annotations may import more.
        try:
            with self._guard.armed(0, 0):
                return Surveyor(self._module, self._file, self._speller).catalog()
        except Exception as error:
            return Lost(f"that raised {type(error).__name__}: {error}")

    def _test(self, body: Callable[[Result], None], shared: bool) -> Result:
        self._empty_folder()
        self._clock.reset()
        result = Result()
        threads = threading.active_count()
        with self._guard.armed(self._seconds, self._seconds * limits.WALL_FACTOR):
            body(result)
            result.changes_state = self._guard.changed_environment or self._snapshot.changed()
        if threading.active_count() > threads:
            result.unfit = "left a thread running"
        result.unfit = self._guard.refused or result.unfit
        result.uses_surroundings = self._guard.used_surroundings
        self._tests += 1
        worn = result.changes_state or self._tests >= limits.TESTS_PER_FORK
        self.spoiled = bool(result.unfit) or (worn and not shared)
        return result

    def _empty_folder(self) -> None:
        with contextlib.suppress(OSError):
            if not os.listdir(self._folder):
                os.chdir(self._folder)
                return
        shutil.rmtree(self._folder, ignore_errors=True)
        os.makedirs(self._folder, exist_ok=True)
        os.chdir(self._folder)

    def _replay(self, request: Replay, result: Result) -> None:
        try:
            if request.text:
                self._replayed = replay.load(request.text)
            with self._tracker.tracking(result):
                self._replayed[request.test]()
        except BaseException as error:
            result.unfit = f"failed with {type(error).__name__}"

    def _run(self, request: Run, result: Result) -> None:
        namespace = dict(vars(self._module))
        try:
            for need in request.script.needs:
                exec(_compile(need, "exec"), namespace)
            compiled = [_compile_line(line) for line in request.script.lines]
        except Exception as error:
            result.unfit = f"could not be set up ({type(error).__name__})"
            return
        value = None
        index = 0
        has_subject = request.script.lines[0].startswith(_SUBJECT)
        before: list[Check] = []
        try:
            with self._tracker.tracking(result):
                for index, code in enumerate(compiled):
                    if request.observe and has_subject and index:
                        before = self._checker.fields("subject", namespace["subject"])
                    value = eval(code, namespace)
                    if consumer := consumers.consumer_for(value):
                        result.consumed[index] = consumer
                        value, result.consumed[index] = consumers.consume(value, consumer)
        except (MemoryError, RecursionError) as error:
            result.unfit = "ran out of " + ("memory" if type(error) is MemoryError else "stack")
        except (Exception, SystemExit) as error:
            result.raised = self._describe(error, index)
        except BaseException as error:
            result.unfit = f"raised {type(error).__name__}"
        with contextlib.suppress(Exception):  # The objects are the user's, and may do anything.
            if has_subject and index:
                self._discover(namespace["subject"], result)
            if result.raised or result.unfit:
                return
            result.gave = self._discover(value, result)
            if request.observe and _is_expression(request.script.lines[-1]):
                result.checks = self._checker.checks("result", value)
            if request.observe and has_subject and value is None:
                result.checks += self._effects(namespace["subject"], before, bool(result.checks))

    def _effects(self, subject: object, before: list[Check], has_result: bool) -> list[Check]:
        """A step that returns nothing is known by what it did to its subject."""
        fields = self._checker.fields("subject", subject)
        if changed := [check for check in fields if check not in before]:
            return changed[: limits.ASSERTED_ATTRIBUTES]
        return [] if fields and has_result else self._checker.checks("subject", subject)

    def _describe(self, error: BaseException, line: int) -> Raised:
        name = next(filter(None, map(self._speller.spell, type(error).__mro__)))
        try:
            message = replay.message_of(error)[: limits.TEXT_LENGTH]
        except Exception:
            message = ""
        last = error.__traceback__
        number = 0
        while last and last.tb_next:
            last = last.tb_next
            number = last.tb_lineno if last.tb_frame.f_code.co_filename == self._file else number
        deliberate = bool(
            last
            and last.tb_frame.f_code.co_filename == self._file
            and last.tb_frame.f_code.co_code[last.tb_lasti] == _RAISE
            and self._checker.is_stable(message[: limits.MESSAGE_LENGTH])
        )
        mistyped = isinstance(error, TypeError | AttributeError)
        attribute = error.name if isinstance(error, AttributeError) else None
        attribute = attribute if isinstance(attribute, str) else ""
        text = "".join(self._lines[number - 1 : number]) if number else ""
        return Raised(line, name.text, name.needs, message, deliberate, mistyped, attribute, text)

    def _discover(self, value: Any, result: Result) -> str:
        """The value's kind. At its first sight, also what a test could do with it."""
        if type(value) is types.FunctionType and (spans := spans_of(value, self._file)):
            kind = f"function.{spans[0][0]}"
            if kind not in self._seen:
                parameters = self._hints.parameters(value)
                key = member_key(kind, "__call__", "call")
                call = Action(key, "__call__", parameters, kind, spans=spans)
                result.found += [Class(kind, value.__code__.co_name), call]
                for name, attached in vars(value).items():
                    if is_name(name) and name[0] != "_" and (own := spans_of(attached, self._file)):
                        key, parameters = (
                            member_key(kind, name, "call"),
                            self._hints.parameters(attached),
                        )
                        result.found.append(Action(key, name, parameters, kind, spans=own))
        else:
            kind = class_key(type(value))
            if kind not in self._seen and not is_standard(type(value)):
                for name, content in public_fields(value):
                    parameter = Parameter(name, self._hints.of_value(content))
                    key = member_key(kind, name, "set")
                    result.found.append(Action(key, name, (parameter,), kind, "set"))
        self._seen.add(kind)
        return kind

    @functools.cached_property
    def _hints(self) -> HintReader:
        return HintReader(vars(self._module), self._speller, lambda _: None)


@functools.lru_cache(maxsize=256)
def _compile(text: str, mode: str) -> types.CodeType:
    code: types.CodeType = compile(text, "<test>", mode, dont_inherit=True)
    return code


def _is_expression(line: str) -> bool:
    try:
        return not line.startswith(_SUBJECT) and bool(_compile(line, "eval"))
    except SyntaxError:
        return False


def _compile_line(line: str) -> types.CodeType:
    return _compile(line, "eval" if _is_expression(line) else "exec")
