"""Blanks for variables, standard input, the command line, settings and other packages' calls."""

import argparse
import builtins
import contextlib
import enum
import io
import logging
import os
import pkgutil
import re
import sys
import types
from collections.abc import Iterator
from typing import Any

from branchseed.explore.sandbox import clock, guard
from branchseed.explore.sandbox.blanks import commands
from branchseed.explore.sandbox.blanks.blank import cell_of, plain
from branchseed.explore.sandbox.blanks.cell import Cell
from branchseed.explore.sandbox.blanks.files import Replace, Stream
from branchseed.explore.sandbox.blanks.kinds import is_instance, kind_for, kind_of_error
from branchseed.explore.sandbox.blanks.lines import UNKNOWN, Chain, Line, globals_of, named, stored
from branchseed.explore.sandbox.blanks.sources import INFALLIBLE, Source, source_for
from branchseed.explore.sandbox.blanks.take import PACKAGE, Take, outwards
from branchseed.explore.sandbox.blanks.texts import Text, text_of
from branchseed.explore.sandbox.spelling import SCALARS, class_key
from branchseed.explore.wishes import LATER, MOMENT, THROWN, Kind, Pin, Want
from branchseed.generation.cases import (
    PROGRAM,
    Argument,
    Arranged,
    Call,
    Const,
    Display,
    Node,
)

_PATCH = re.compile(r"patch ([\w.]+)")
_VARIABLE = re.compile(r"\w{1,60}", re.ASCII)
_PLUMBING = ("os", "posixpath", "collections.abc", "_collections_abc")
_CONSTANTS = (re.Pattern, enum.Enum, logging.Logger, tuple, frozenset, types.ModuleType)
# Each part of the day, each day of the week, and the edges of months and years.
_MOMENTS = (
    *("2025-06-16 09:00", "2025-06-17 00:30", "2025-06-18 12:00", "2025-06-19 18:30"),
    *("2025-06-20 23:30", "2025-06-21 06:00", "2025-01-01 09:00", "2025-12-31 15:00"),
    *("2024-02-29 09:00", "2001-03-01 09:00", "2041-09-30 09:00"),
)
_PRIMITIVES = {guard.NETWORK: "socket.socket", guard.PROCESS: "subprocess.Popen"}
_OF_THE_PROCESS = (guard.ITSELF, guard.DESCRIPTOR, clock.SLEPT)
_WAITS = (2, 90, 2 * 3_600, 2 * 86_400, 40 * 86_400, 400 * 86_400)


class Outside:
    def __init__(self, take: Take, replace: Replace) -> None:
        self._take, self._replace = take, replace
        self._variables: dict[str, Cell] = {}
        self._patches: dict[str, Cell] = {}
        self._missing: set[str] = set()
        self._words: list[Any] = []
        self._input = Stream(Text(Cell(take, "input", "answer"), "str"), "<stdin>")
        self._input.text.cell.form = self._input.text
        if type(sys.stdin) is io.TextIOWrapper:  # Else the case has arranged it.
            replace(sys, "stdin", self._input)
            replace(builtins, "input", self._answer)
        self._hear_of_variables()
        self._hear_of_parsers()
        for path in list(take.pins):
            if found := _PATCH.fullmatch(path):
                with contextlib.suppress(Exception):
                    self._patch(found[1])

    def arranged(self) -> Iterator[Arranged]:
        for name, cell in self._variables.items():
            text = text_of(cell.value)
            yield Arranged(
                "variable", name, Const(text.content() if text else str(plain(cell.value)))
            )
        if self._input.is_read:
            typed = self._input.text.content().removesuffix("\n") + "\n"
            stream = self._made("StringIO", Const(typed))
            if self._input.is_binary:
                data = self._made("BytesIO", Const(typed.encode(errors="replace")))
                stream = self._made("TextIOWrapper", data)
            yield Arranged("patch", "sys.stdin", stream)
        if words := commands.spelt(self._words).items:
            yield Arranged("patch", "sys.argv", Display("list", (PROGRAM, *words)))
        for name, cell in self._patches.items():
            is_idle = cell.kind == "callable" and not getattr(cell.form, "is_used", True)
            if not is_idle and not (self._words and name == "sys.argv"):
                yield Arranged(
                    "patch", name, _with_program(cell.node(), name), name in self._missing
                )

    def on_line(self, frame: types.FrameType, line: Line) -> None:
        for chain, is_called in line.chains.items():
            name, value = self._global(frame, chain)
            if _is_missing_import(frame, chain[0]):
                absent = f"{frame.f_globals['__name__']}.{chain[0]}"
                self._take.wish(Want.REPAIR, absent, (f"patch {absent}", Kind()), at=frame)
            if not name or name in self._patches or cell_of(value):
                continue
            is_own = self._is_own(name.rpartition(".")[0])
            if callable(value):
                is_wanted = is_called and self._is_outside(name, value)
            elif is_own or not _is_standard(name):
                is_flag = value is None or type(value) is bool
                is_table = type(value) in (dict, list, set) and not value
                is_read = line.is_condition or (line.targets and type(value) not in SCALARS)
                is_wanted = bool(is_flag or is_table or is_read) and not is_instance(
                    value, _CONSTANTS
                )
            else:
                is_wanted = source_for(name) is not None
            if is_wanted:
                pin: Pin = not value if type(value) is bool else Kind()
                want = Want.STATE if name == "sys.argv" else Want.PATCH
                self._take.wish(want, name, (f"patch {name}", pin), at=frame)

    def on_guarded_line(self, frame: types.FrameType, line: Line) -> None:
        """For each handler around it, a library's function may fail, or a `with` block."""
        take, names = self._take, []
        for chain in (chain for chain, is_called in line.chains.items() if is_called):
            name, value = self._global(frame, chain)
            if name and callable(value) and not cell_of(value) and self._can_fail(value):
                names.append(name)
            elif value is builtins.open:
                names.append("builtins.open")
        for error, handler in take.handled(frame, line).items():
            take.ahead, key = (frame, handler), kind_of_error(error)
            for name in names:
                pins = (f"patch {name}", Kind()), (f"patch {name}!", Kind(key))
                take.wish(Want.PATCH, f"{name} raises {key}", *pins, at=frame)
            if line.hands_over:
                take.wish(Want.SHAPE, f"throw {key}", (THROWN, Kind(key, is_real=True)), at=frame)

    def on_clock(self) -> None:
        frame = self._innermost()[0]
        if frame and not self._take.ordinal(f"clock {frame.f_code.co_name}:{frame.f_lineno}"):
            for moment in _MOMENTS:
                self._take.wish(Want.SHAPE, moment, (MOMENT, f"{moment}:00"), at=frame)
            for seconds in _WAITS if self._take.ordinal("clock") else ():
                self._take.wish(Want.SHAPE, f"after {seconds}", (LATER, seconds), at=frame)

    def on_refusal(self, reason: str, function: str) -> None:
        """The call by which the project's code led to what the sandbox refuses must be patched."""
        frame, callee = self._innermost()
        if frame is None or reason not in (*_PRIMITIVES, *_OF_THE_PROCESS):
            return
        if reason == guard.DESCRIPTOR and not function:
            return  # It has opened a number, and a path is the better cure.
        found = []
        for chain in (c for c, is_called in self._take.line(frame).chains.items() if is_called):
            name, value = self._global(frame, chain)
            if not callable(value) or not name:
                owner = self._take.value(frame, chain[:-1] or chain)
                value = self._take.value(frame, chain)
                name = f"{class_key(type(owner))}.{chain[-1]}" if chain[1:] else _home(value)
            if callable(value) and not self._is_own(_home(value)) and not cell_of(value):
                code = getattr(
                    stored(value, "__init__") if type(value) is type else value, "__code__", None
                )
                is_entered = code is callee.f_code if callee else _home(value) == function
                found.append((is_entered, _home(value).startswith("builtins.") is False, name))
        if callee and not any(each[0] for each in found) and "self" in callee.f_locals:
            method = f"{class_key(type(callee.f_locals['self']))}.{callee.f_code.co_name}"
            found.append((not method.endswith("__"), True, method))
        if callee and reason in _PRIMITIVES and not any(each[0] for each in found):
            found = [(True, True, _PRIMITIVES[reason])]  # As in a library's base class.
        if found:
            name = max(found, key=lambda each: each[:2])[2]
            self._take.wish(Want.REPAIR, name, (f"patch {name}", Kind()), at=frame)

    def _made(self, stream: str, content: Node) -> Call:
        maker = self._take.speller.dotted("io", stream)
        return Call(maker.text, (Argument("", content),), needs=maker.needs)

    def _innermost(self) -> tuple[types.FrameType | None, types.FrameType | None]:
        """The project's frame, and the one that it has called."""
        callee = None
        for frame in outwards(sys._getframe(), 200):
            if self._take.is_own(frame.f_code.co_filename):
                return frame, callee
            callee = None if frame.f_code.co_filename.startswith(PACKAGE) else frame
        return None, None

    def _global(self, frame: types.FrameType, chain: Chain) -> tuple[str, Any]:
        """The first thing along the chain that is no module, by the name that patches it."""
        value = named(frame, chain[0])
        if type(value) is types.ModuleType:
            name = value.__name__.replace("posixpath", "os.path")
            for part in chain[1:]:
                name, value = f"{name}.{part}", stored(value, part)
                is_stream = name.startswith("sys.std") and name.count(".") == 1
                if type(value) is not types.ModuleType and not is_stream:
                    break
            return name if value is not UNKNOWN else "", value
        is_global = frame.f_globals.get(chain[0], UNKNOWN) is value is not UNKNOWN
        is_global &= chain[0] not in frame.f_code.co_varnames and not chain[0].startswith("__")
        return f"{frame.f_globals['__name__']}.{chain[0]}" * is_global, value

    def _is_outside(self, name: str, function: Any) -> bool:
        home = _home(function)
        if not self._is_patchable(function, home):
            return False
        return not _is_standard(home) or bool(source_for(name) or source_for(home))

    def _can_fail(self, function: Any) -> bool:
        home = _home(function)
        return self._is_patchable(function, home) and home.partition(".")[0] not in INFALLIBLE

    def _is_patchable(self, function: Any, home: str) -> bool:
        """Neither the project's own code nor an exception's class ever is."""
        is_error = is_instance(function, type) and issubclass(function, BaseException)
        return not is_error and not self._is_own(home)

    def _is_own(self, dotted: str) -> bool:
        while dotted and dotted not in sys.modules:
            dotted = dotted.rpartition(".")[0]
        return self._take.is_own(str(getattr(sys.modules.get(dotted), "__file__", "<")))

    def _patch(self, name: str) -> None:
        holder, _, attribute = name.rpartition(".")
        owner = pkgutil.resolve_name(holder)
        file = getattr(owner, "__file__", None) or ""
        if not hasattr(owner, attribute) and globals_of(file).get(attribute):
            self._missing.add(name)
        old = None if name in self._missing else getattr(owner, attribute)
        source = source_for(name) or source_for(_home(old)) or Source()
        kind = source.kind or (
            kind_for(type(old)) if type(old) in (str, int, float, list, dict) else ""
        )
        kind = f"callable {source.kind}" if callable(old) else kind
        text = old if type(old) is str else None
        cell = Cell(self._take, f"patch {name}", attribute, kind, text, source.bounds)
        cell.is_word = text is not None
        self._patches[name] = cell
        self._replace(owner, attribute, cell.value)

    def _answer(self, _: object = "") -> Any:
        text = self._input.text
        if self._take.catches(EOFError):
            text.wish("no answer", "", Want.SHAPE)
        if not text.text and text.cell.is_given:
            raise EOFError
        try:
            return self._input.readline(is_needed=True)
        except IndexError:
            raise EOFError from None

    def _hear_of_variables(self) -> None:
        environment: Any = type(os.environ)
        read, take = environment.__getitem__, self._take

        def reading(mapping: object, name: Any) -> Any:
            name = plain(name)
            with contextlib.suppress(KeyError):
                return read(mapping, name)
            frames = (
                f for f in outwards(take.caller()) if f.f_globals.get("__name__") not in _PLUMBING
            )
            frame = next(frames)
            is_ours = take.is_own(frame.f_code.co_filename) and frame is take.behind()
            if name not in self._variables and is_ours and _VARIABLE.fullmatch(str(name)):
                path = f"variable {name}"
                is_there = take.pins.get(f"{path}?", frame is take.caller())
                take.wish(Want.SHAPE, path, (f"{path}?", not is_there), at=frame)
                if is_there:
                    self._variables[name] = Cell(take, path, name, "str")
            if name not in self._variables:
                raise KeyError(name)
            return self._variables[name].value

        self._replace(environment, "__getitem__", reading)

    def _hear_of_parsers(self) -> None:
        parse, take = argparse.ArgumentParser.parse_known_args, self._take

        def parsing(parser: Any, args: Any = None, *more: Any, **named: Any) -> Any:
            cell = cell_of(args)
            if cell:
                args = commands.words(take, cell.path, parser)
                commands.fix(cell, args)
            elif args is None or (not args and not take.ordinal("words")):
                args = self._words = self._words or commands.words(take, "words", parser)
            return parse(parser, args, *more, **named)

        self._replace(argparse.ArgumentParser, "parse_known_args", parsing)


def _is_missing_import(frame: types.FrameType, name: str) -> bool:
    """Whether the module has got past an import of that name which failed, or was skipped."""
    code = frame.f_code
    is_unbound = (
        name in code.co_names and name not in frame.f_globals and name not in vars(builtins)
    )
    return is_unbound and globals_of(code.co_filename).get(name, False)


def _with_program(value: Node, name: str) -> Node:
    """A list that the code has only searched would start with an argument."""
    if name == "sys.argv" and isinstance(value, Display):
        is_option = value.items and str(getattr(value.items[0], "value", "")).startswith("-")
        return Display("list", (PROGRAM, *value.items[not is_option :]))
    return value


def _home(value: Any) -> str:
    """Where a function or a class is defined, with its name."""
    owner = getattr(value, "__self__", None)
    module = getattr(value, "__module__", None) or type(owner).__module__
    return f"{'os' if module == 'posix' else module}.{getattr(value, '__name__', '')}"


def _is_standard(dotted: str) -> bool:
    return dotted.partition(".")[0] in sys.stdlib_module_names
