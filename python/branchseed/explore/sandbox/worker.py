"""Runs one test case at a time under the guard, and reports what it did."""

import contextlib
import functools
import linecache
import re
import sys
import types
from collections.abc import Iterator
from typing import Any

from branchseed.explore import carried, limits
from branchseed.explore.catalog import Action, Catalog, Class, member_key
from branchseed.explore.sandbox import replay
from branchseed.explore.sandbox.blanks.blank import Blank
from branchseed.explore.sandbox.blanks.filling import Filling
from branchseed.explore.sandbox.blanks.lines import Lines
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.checks import Checker
from branchseed.explore.sandbox.effects import Effects
from branchseed.explore.sandbox.endings import Endings
from branchseed.explore.sandbox.hints import HintReader
from branchseed.explore.sandbox.mutating import Mutating
from branchseed.explore.sandbox.protocol import (
    NO_STACK,
    About,
    Check,
    Fill,
    Lost,
    Reenact,
    Replay,
    Result,
    Run,
)
from branchseed.explore.sandbox.rebuilding import Rebuilder
from branchseed.explore.sandbox.reenacting import reenact
from branchseed.explore.sandbox.scene import Scene
from branchseed.explore.sandbox.spelling import Speller, class_key, is_name, is_standard
from branchseed.explore.sandbox.survey import Surveyor, setters, spans_of
from branchseed.generation import consumers
from branchseed.generation.scripts import Script, script_of

_SUBJECT = "subject = "
_STORED_KEY = re.compile(r"""\[['"]([\w .-]+)['"]\] = """)


class Worker:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._module, self._file, self._tracker = scene.module, scene.loaded.file, scene.tracker
        self._speller = Speller(self._module)
        self._checker = Checker(self._speller, scene.local_texts(), scene.versions())
        self._endings = Endings(self._file, scene.is_own, self._speller, self._checker)
        # Only the search's sandbox needs these, and its forks share them.
        self._facts = Lines(self._file) if scene.is_searching else None
        self._mutating = Mutating(self._file) if scene.is_searching else None
        stores = _STORED_KEY.findall("".join(linecache.getlines(self._file)))
        self._stored_keys = list(dict.fromkeys(stores))
        self._seen: set[str] = set()
        self._written: replay.WrittenFile | None = None
        self._cases = self._patience = 0

    @property
    def spoiled(self) -> bool:
        """Whether the next request needs a new fork."""
        return self._scene.spoiled or self._cases >= limits.TESTS_PER_FORK

    def answer(self, request: object) -> Result | Catalog | Lost:
        result = Result()
        self._patience = request.patience if isinstance(request, Run | Fill) else 0
        if isinstance(request, Run):
            self._cases += 1
            mutated = self._mutating and self._mutating.applied(request.mutant)
            with mutated or contextlib.nullcontext(), self._scene.case(result):
                self._run(request.script, result, observing=request if request.observe else None)
        elif isinstance(request, Fill):
            self._cases += 1
            with self._scene.case(result):
                self._fill(request, result)
        elif isinstance(request, Replay):
            with self._scene.case(result):
                self._replay(request, result)
        elif isinstance(request, Reenact):
            with self._scene.case(result), contextlib.suppress(Exception):
                result.reenacted = reenact(request.call, request.words, self._rebuilder)
            result.found, self._rebuilder.found = self._rebuilder.found, []
        else:
            return self._survey()
        return result

    def _survey(self) -> Catalog | Lost:
        self._scene.spoiled = True  # Reading annotations may import more.
        try:
            with self._scene.guard.armed(0, 0):
                return Surveyor(self._module, self._file, self._speller).catalog()
        except Exception as error:
            return Lost(f"that raised {type(error).__name__}: {error}")

    def _replay(self, request: Replay, result: Result) -> None:
        try:
            with self._tracker.tracking(result):
                if request.text or self._written is None:
                    self._written = replay.WrittenFile(request.text, self._scene.clock)
                self._written.run(request.test)
        except BaseException as error:
            result.unfit = f"failed with {type(error).__name__} when run from the written file"

    def _fill(self, request: Fill, result: Result) -> None:
        scene, namespace = self._scene, dict(vars(self._module))
        assert self._facts
        take = Take(request.pins, self._facts, scene.is_own, self._speller, self._hints)
        filling = Filling(request.case, take, scene, namespace)
        self._run(script_of(request.case), result, namespace=namespace, filling=filling)
        with contextlib.suppress(Exception):
            result.filled = filling.filled()

    def _run(
        self,
        script: Script,
        result: Result,
        *,
        observing: Run | None = None,
        namespace: dict[str, Any] | None = None,
        filling: Filling | None = None,
    ) -> None:
        if self._checker.is_local(script.text):
            result.unfit = "held a path of this machine, or today's date"
            return
        namespace = namespace or dict(vars(self._module))
        namespace.update(_fixed_clock=self._scene.clock.fixed, _own_files=self._own_files)
        tools = self._checker, self._speller, self._scene.is_own
        effects = (
            Effects(script, namespace, *tools, captures=observing.captures) if observing else None
        )
        with contextlib.ExitStack() as stack:
            try:
                for line in (*script.needs, *script.before):
                    exec(_compile(line, "exec"), namespace)
                compiled = [_compile_line(line) for line in script.lines]
                if effects:  # As under pytest, a patch finds the capturing streams in place.
                    stack.enter_context(effects.listening())
                for item in script.within:
                    manager, _, name = (
                        item.rpartition(" as ") if item[-1] != ")" else (item, "", "_")
                    )
                    namespace[name] = stack.enter_context(
                        eval(_compile(manager, "eval"), namespace)
                    )
            except Exception as error:
                result.unfit = f"could not be set up ({type(error).__name__})"
                return
            self._perform(script, compiled, namespace, result, effects, filling)

    @contextlib.contextmanager
    def _own_files(self, folder: str, files: dict[str, str | bool]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            with self._scene.guard.unheard():  # It looks at the real paths, and the code does not.
                stack.enter_context(carried.own_files(folder, files))
            yield

    def _perform(
        self,
        script: Script,
        compiled: list[types.CodeType],
        namespace: dict[str, Any],
        result: Result,
        effects: Effects | None,
        filling: Filling | None,
    ) -> None:
        value, index = None, 0
        listener = functools.partial(_note_slip, result) if effects else None
        try:
            with (
                filling.running() if filling else contextlib.nullcontext(),
                self._tracker.tracking(
                    result, filling.on_line if filling else listener, self._patience
                ),
            ):
                for index, code in enumerate(compiled):
                    if effects and index == len(compiled) - 1:
                        with self._scene.guard.unheard():
                            effects.before_last_line()
                    value = eval(code, namespace)
                    if type(value) is not Blank and (consumer := consumers.consumer_for(value)):
                        result.consumed[index] = consumer
                        value, result.consumed[index] = consumers.consume(value, consumer)
        except (MemoryError, RecursionError) as error:
            result.unfit = "ran out of memory" if type(error) is MemoryError else NO_STACK
        except (Exception, SystemExit) as error:
            result.raised = self._endings.describe(error, index)
        except BaseException as error:
            result.unfit = f"raised {type(error).__name__}"
        if effects and effects.has_closed_a_stream:
            result.unfit = "closed a standard stream"
        with contextlib.suppress(Exception):  # The objects are the user's, and may do anything.
            if not filling and script.lines[0].startswith(_SUBJECT) and index:
                self._discover(namespace["subject"], result)
            if not (filling or result.raised or result.unfit):
                result.gave = self._discover(value, result)
            if effects and not result.unfit and index == len(compiled) - 1:
                self._propose(script, effects, value, result)
        self._checker.named = {}

    def _propose(self, script: Script, effects: Effects, value: object, result: Result) -> None:
        with self._scene.guard.unheard():
            result.checks = effects.checks()
        if not result.raised and _is_expression(script.lines[-1]):
            same = list(effects.identities(value))[:1]
            is_changed = any(check.about is About.CHANGE for check in result.checks)
            is_told = same and (is_changed or type(value) not in (list, dict, set))
            result.checks[:0] = same if is_told else self._checker.checks("result", value)
            result.checks += self._absences(value, result.checks)
        if self._scene.is_checking:
            with self._scene.guard.unheard():
                result.checks = [each for each in result.checks if effects.holds(each, value)]

    def _absences(self, value: Any, checks: list[Check]) -> list[Check]:
        """For a dict that is only asserted in parts."""
        is_whole = any(
            e.text.startswith(("result ==", "set(result)")) and not e.tier for e in checks
        )
        keys = self._stored_keys if issubclass(type(value), dict) and not is_whole else ()
        absent = (each for each in keys if not dict.__contains__(value, each))
        return [Check(f"{each!r} not in result", about=About.ABSENCE) for each in absent]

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
                        key = member_key(kind, name, "call")
                        parameters = self._hints.parameters(attached)
                        result.found.append(Action(key, name, parameters, kind, spans=own))
        else:
            kind = class_key(type(value))
            if kind not in self._seen and not is_standard(type(value)):
                result.found += setters(value, self._hints)
        self._seen.add(kind)
        return kind

    @functools.cached_property
    def _hints(self) -> HintReader:
        return HintReader(vars(self._module), self._speller, lambda _: None)

    @functools.cached_property
    def _rebuilder(self) -> Rebuilder:
        return Rebuilder(self._speller, self._hints)


def _note_slip(result: Result, *_: object) -> None:
    match sys.exc_info()[1]:
        case TypeError(args=[str(message)]) | AttributeError(args=[str(message)]):
            result.slip = message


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
