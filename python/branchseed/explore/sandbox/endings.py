"""Tells an exception that the project means from one that has happened to it."""

import _sitebuiltins
import ast
import contextlib
import dis
import inspect
import linecache
import os
import re
import textwrap
import traceback
import types
from collections.abc import Callable

from branchseed.explore import limits
from branchseed.explore.sandbox import replay
from branchseed.explore.sandbox.blanks.lines import globals_of
from branchseed.explore.sandbox.checks import Checker
from branchseed.explore.sandbox.protocol import Ending, Raised
from branchseed.explore.sandbox.spelling import Speller
from branchseed.generation.consumers import THROW

_RAISE = dis.opmap["RAISE_VARARGS"]
_QUIT = _sitebuiltins.Quitter.__call__.__code__
_SLIPS = (TypeError, AttributeError, LookupError, NameError, ArithmeticError, StopIteration)
_OF_RAISE_ITSELF = "must derive from Base", "No active exception"
_LOOKUPS = frozenset(("__getitem__", "__delitem__", "__next__", "pop", "popitem", "remove"))


class Endings:
    def __init__(
        self, file: str, is_own: Callable[[str], bool], speller: Speller, checker: Checker
    ) -> None:
        self._file, self._is_own, self._speller, self._checker = file, is_own, speller, checker
        self._lines = linecache.getlines(file)

    def describe(self, error: BaseException, line: int) -> Raised:
        """`line` is the index in the script."""
        name = next(filter(None, map(self._speller.spell, type(error).__mro__)))
        try:
            message = replay.message_of(error)[: limits.TEXT_LENGTH]
        except Exception:
            message = ""
        frames = list(traceback.walk_tb(error.__traceback__))
        own = [(f.f_code, n) for f, n in frames if self._is_own(f.f_code.co_filename)]
        number = next((n for code, n in reversed(own) if code.co_filename == self._file), 0)
        ending = self._ending(error, message, [code for code, _ in own])
        if ending is Ending.MEANT and not self._checker.is_stable(message):
            start = self._checker.stable_start(message, limits.MESSAGE_LENGTH)
            ending, message = (ending, start) if " " in start else (Ending.PASSED_ON, message)
        attribute = error.name if isinstance(error, AttributeError) else None
        return Raised(
            line,
            name.text,
            name.needs,
            message,
            ending,
            isinstance(error, TypeError | AttributeError),
            attribute if type(attribute) is str else "",
            "".join(self._lines[number - 1 : number]) if number else "",
            f"{os.path.basename(own[-1][0].co_filename)}:{own[-1][1]}" if own else "",
            self._speller.spell(type(error)) == name,
            ending is Ending.ACCIDENT and bool(frames) and _lacks_a_global(error, *frames[-1]),
        )

    def _ending(self, error: BaseException, message: str, own: list[types.CodeType]) -> Ending:
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if (
            last
            and last.tb_frame.f_code.co_name == THROW
            and _is_stated(last)
            and "must derive" not in message
        ):
            return Ending.PASSED_ON
        if not own or last is None:
            return Ending.ACCIDENT
        code = last.tb_frame.f_code
        is_stated = _is_stated(last) and not any(each in message for each in _OF_RAISE_ITSELF)
        if type(error) is NotImplementedError and own[1:] and _is_stub(code):
            return Ending.ACCIDENT  # The case has used an abstract class as if it were whole.
        is_exit = type(error) is SystemExit and (code is own[-1] or code is _QUIT)
        if is_exit or (is_stated and code is own[-1]):
            return Ending.MEANT
        said = (each.co_consts[0] for each in own if each.co_consts)
        is_promised = any(type(text) is str and type(error).__name__ in text for text in said)
        is_lookup = isinstance(error, LookupError | StopIteration) and own[0].co_name in _LOOKUPS
        is_scripted = is_stated and code.co_name == "_execute_mock_call"
        is_refusal = is_stated and type(error).__module__ != "builtins"
        is_slip = isinstance(error, _SLIPS) or "values to unpack" in message
        is_slip |= isinstance(error, AssertionError | RuntimeError) or "empty sequence" in message
        return (
            Ending.ACCIDENT
            if is_slip and not (is_promised or is_lookup or is_scripted or is_refusal)
            else Ending.PASSED_ON
        )


def _lacks_a_global(error: BaseException, frame: types.FrameType, number: int) -> bool:
    """One that its file does bind, but not here: an optional library's, or another platform's."""
    file = frame.f_code.co_filename
    if type(error) is NameError:
        return error.name in globals_of(file)
    used = re.findall(r"(?<![.\w])(\w+)[.(]", linecache.getline(file, number))
    is_none = any(frame.f_globals.get(name, error) is None for name in used)
    return is_none and "'NoneType' object" in str(error)


def _is_stated(last: types.TracebackType) -> bool:
    return last.tb_frame.f_code.co_code[last.tb_lasti] == _RAISE


def _is_stub(code: types.CodeType) -> bool:
    """Whether it is a method that does nothing but raise."""
    with contextlib.suppress(OSError, SyntaxError):
        match ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]:
            case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body):
                is_method = code.co_varnames[:1] in (("self",), ("cls",))
                return is_method and [type(e) for e in body] in ([ast.Raise], [ast.Expr, ast.Raise])
    return False
