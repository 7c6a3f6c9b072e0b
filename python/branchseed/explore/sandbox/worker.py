"""Runs one test case at a time under the guard, and reports what it did."""

import contextlib
import dis
import functools
import linecache
import types
from typing import Any

from branchseed.explore import carried, limits
from branchseed.explore.catalog import Action, Catalog, Class, member_key
from branchseed.explore.sandbox import replay
from branchseed.explore.sandbox.blanks.blank import Blank
from branchseed.explore.sandbox.blanks.filling import Filling
from branchseed.explore.sandbox.blanks.lines import Lines
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.checks import Checker
from branchseed.explore.sandbox.hints import HintReader
from branchseed.explore.sandbox.protocol import (
    Check,
    Fill,
    Lost,
    Raised,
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
_RAISE = dis.opmap["RAISE_VARARGS"]


class Worker:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._module, self._file, self._tracker = scene.module, scene.loaded.file, scene.tracker
        self._speller = Speller(self._module)
        self._checker = Checker(self._speller, scene.local_texts())
        self._lines = linecache.getlines(self._file)
        self._facts = Lines(self._file)
        self._seen: set[str] = set()
        self._written: replay.WrittenFile | None = None
        self._cases = 0

    @property
    def spoiled(self) -> bool:
        """Whether the next request needs a new fork."""
        return self._scene.spoiled or self._cases >= limits.TESTS_PER_FORK

    def answer(self, request: object) -> Result | Catalog | Lost:
        result = Result()
        if isinstance(request, Run):
            self._cases += 1
            with self._scene.case(result):
                self._run(request.script, result, observe=request.observe)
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
            with self._tracker.tracking(result, lines=False):
                if request.text or self._written is None:
                    self._written = replay.WrittenFile(request.text, self._scene.clock)
                self._written.run(request.test)
        except BaseException as error:
            result.unfit = f"failed with {type(error).__name__} when run from the written file"

    def _fill(self, request: Fill, result: Result) -> None:
        scene, namespace = self._scene, dict(vars(self._module))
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
        observe: bool = False,
        namespace: dict[str, Any] | None = None,
        filling: Filling | None = None,
    ) -> None:
        if self._checker.is_local(script.text):
            result.unfit = "held a path of this machine, or today's date"
            return
        namespace = namespace or dict(vars(self._module))
        namespace.update(_fixed_clock=self._scene.clock.fixed, _own_files=carried.own_files)
        with contextlib.ExitStack() as stack:
            try:
                for line in (*script.needs, *script.before):
                    exec(_compile(line, "exec"), namespace)
                compiled = [_compile_line(line) for line in script.lines]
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
            self._perform(script, compiled, namespace, result, observe, filling)

    def _perform(
        self,
        script: Script,
        compiled: list[types.CodeType],
        namespace: dict[str, Any],
        result: Result,
        observe: bool,
        filling: Filling | None,
    ) -> None:
        value = None
        index = 0
        has_subject = script.lines[0].startswith(_SUBJECT)
        before: list[Check] = []
        try:
            with (
                filling.running() if filling else contextlib.nullcontext(),
                self._tracker.tracking(result, listener=filling.on_line if filling else None),
            ):
                for index, code in enumerate(compiled):
                    if observe and has_subject and index:
                        before = self._checker.fields("subject", namespace["subject"])
                    value = eval(code, namespace)
                    if type(value) is not Blank and (consumer := consumers.consumer_for(value)):
                        result.consumed[index] = consumer
                        value, result.consumed[index] = consumers.consume(value, consumer)
        except (MemoryError, RecursionError) as error:
            result.unfit = "ran out of " + ("memory" if type(error) is MemoryError else "stack")
        except (Exception, SystemExit) as error:
            result.raised = self._describe(error, index)
        except BaseException as error:
            result.unfit = f"raised {type(error).__name__}"
        if filling:
            return
        with contextlib.suppress(Exception):  # The objects are the user's, and may do anything.
            if has_subject and index:
                self._discover(namespace["subject"], result)
            if result.raised or result.unfit:
                return
            result.gave = self._discover(value, result)
            if observe and _is_expression(script.lines[-1]):
                result.checks = self._checker.checks("result", value)
            if observe and has_subject and value is None:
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
