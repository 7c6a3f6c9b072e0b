"""Proposes assertions about what a case's last line does besides giving a result."""

import contextlib
import enum
import io
import logging
import os
import re
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

from branchseed.explore import limits
from branchseed.explore.sandbox.checks import Checker, public_fields
from branchseed.explore.sandbox.protocol import SILENCE, About, Check
from branchseed.explore.sandbox.spelling import Speller, is_name
from branchseed.generation.scripts import Script

_ASSIGNED = re.compile(r"(\w+) = ")
_ASKING = re.compile(
    r"\._?((get|is|has|can|to|as)_\w+|keys|items|values|tell|copy|isatty|communicate|poll|wait"
    r"|lower|upper|[lr]?strip|split|format|encode|decode|startswith|endswith)$"
)
_DRAWN = re.compile(r"[0-9a-f-]{16,}")
_Files = dict[str, bytes | None]


class Effects:
    def __init__(
        self,
        script: Script,
        namespace: dict[str, Any],
        checker: Checker,
        speller: Speller,
        is_own: Callable[[str], bool],
        *,
        captures: bool,
    ) -> None:
        """Unless it `captures` them, the streams are left alone, and nothing is said of output."""
        self._script, self._namespace = script, namespace
        self._checker, self._speller = checker, speller
        self._is_own = is_own
        assigned = (_ASSIGNED.match(line) for line in (*script.before, *script.lines[:-1]))
        self._names = list(dict.fromkeys(found[1] for found in assigned if found))
        self._streams = {
            n: io.TextIOWrapper(io.BytesIO(), "utf-8") for n in ("out", "err") * captures
        }
        self._logged: list[str] = []
        self._informed: list[tuple[str, object, tuple[object, ...]]] = []
        self._warned: list[type[Warning]] = []
        self._states: dict[str, set[Check]] = {}
        self._calls: dict[str, int] = {}
        self._files: _Files = {}
        self._work = ""
        self._has_bypassed = False
        self._logged_before = 0
        self._said_before: dict[str, str] = {}

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """As pytest's capsys and caplog do. What the case itself replaces stays replaced."""
        handle, show = logging.Logger.callHandlers, warnings.showwarning
        inform = logging.Logger.info

        def informing(logger: logging.Logger, msg: object, *values: Any, **named: Any) -> None:
            """No level is changed to hear of it, since the code could see that."""
            if _reaches_the_root(logger) and not logger.disabled:
                self._informed.append((logger.name, msg, values))
            inform(logger, msg, *values, **named | {"stacklevel": named.get("stacklevel", 1) + 1})

        def handling(logger: logging.Logger, record: logging.LogRecord) -> None:
            if _reaches_the_root(logger) and record.levelno >= logging.WARNING:
                with contextlib.suppress(Exception):
                    self._logged.append(record.getMessage())
            handle(logger, record)

        def showing(message: Any, category: type[Warning], *more: Any, **named: Any) -> None:
            frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
            warner = next(f for f in frames if "warnings" not in str(f.f_globals.get("__name__")))
            is_meant = self._is_own(warner.f_code.co_filename) and category is not ResourceWarning
            self._warned += [category] * is_meant
            show(message, category, *more, **named)

        hooks: list[Any] = [
            (logging.Logger, "callHandlers", handling),
            (warnings, "showwarning", showing),
        ]
        hooks.append((logging.Logger, "info", informing))
        if type(usual := sys.stdout) is io.TextIOWrapper:  # The module may have kept that one.
            write = usual.write

            def writing(text: str) -> int:
                self._has_bypassed = True
                return write(text)

            hooks.append((usual, "write", writing))
        streams = [(sys, f"std{name}", stream) for name, stream in self._streams.items()]
        swaps: list[Any] = [(o, name, getattr(o, name), new) for o, name, new in (*hooks, *streams)]
        for owner, name, _, new in swaps:
            setattr(owner, name, new)
        try:
            yield
        finally:
            for owner, name, old, new in swaps:
                if getattr(owner, name) is new:
                    setattr(owner, name, old)

    @property
    def has_closed_a_stream(self) -> bool:
        return any(each.closed for each in self._streams.values())

    def before_last_line(self) -> None:
        self._checker.named = {name: self._namespace.get(name) for name in self._names}
        with contextlib.suppress(Exception):
            self._states = {name: set(self._state(name)) for name in self._names}
            self._calls = {name: len(each.mock_calls) for name, each in self._mocks().items()}
        self._work = os.getcwd()
        self._files = self._read_files()
        self._warned.clear()
        self._informed.clear()
        self._logged_before = len(self._logged)
        self._said_before = {name: _content(each) for name, each in self._streams.items()}

    def identities(self, value: object) -> Iterator[Check]:
        """A result that is one of the case's objects, a field of one, or what a mock has given."""
        for name in self._names:
            is_shared = type(value).__module__ != "builtins" or type(value) in (list, dict, set)
            if value is self._namespace.get(name) and is_shared:
                yield Check(f"result is {name}")
        is_plain = type(value).__module__ == "builtins" and not callable(value)
        for name in self._names if not is_plain and not isinstance(value, enum.Enum) else ():
            fields = public_fields(self._namespace.get(name))
            yield from (Check(f"result is {name}.{e}") for e, item in fields if item is value)
        yield from (Check(f"result is {each}") for each in self._paths_to(value))

    def _paths_to(self, value: object) -> Iterator[str]:
        """For a mock that one of the case's mocks has made."""
        for name, root in self._mocks().items() if isinstance(value, mock.NonCallableMock) else ():
            steps: list[str] = []
            part: Any = value
            while part is not root and part is not None:
                step = part._mock_new_name
                steps.append("return_value" if step == "()" else step)
                part = part._mock_new_parent
            if steps and part is root and all(map(is_name, steps)):
                yield ".".join((name, *reversed(steps)))

    def checks(self) -> list[Check]:
        found = [*self._changes(), *self._calls_on_mocks(), *self._written(), *self._said()]
        found += self._records()
        if self._warned and (category := self._speller.spell(self._warned[0])):
            found.append(
                Check(f"pytest.warns({category.text})", category.needs, about=About.WARNING)
            )
        return found

    def holds(self, check: Check, result: object) -> bool:
        """Parts are read as they are stored, and a class may give something else when asked."""
        is_of_parts = check.about in (About.RESULT, About.CHANGE, About.UNCHANGED, About.ABSENCE)
        is_of_parts |= ".call_args." in check.text
        if not is_of_parts or check.text == SILENCE or "pytest." in check.text:
            return True
        namespace = self._namespace | {"result": result}
        try:
            exec("\n".join(check.needs), namespace)
            return bool(eval(check.text, namespace))
        except Exception:
            return False

    def _state(self, name: str) -> list[Check]:
        value = self._namespace.get(name)
        if not isinstance(value, mock.NonCallableMock):
            return self._checker.state(name, value)
        fields = [pair for pair in public_fields(value) if pair[0] != "method_calls"]
        return self._checker.state(name, types.SimpleNamespace(**dict(fields)))

    def _changes(self) -> Iterator[Check]:
        for name, before in self._states.items():
            for check in self._state(name):
                about = About.UNCHANGED if check in before else About.CHANGE
                yield Check(check.text, check.needs, check.tier, about)

    def _mocks(self) -> dict[str, Any]:
        values = {name: self._namespace.get(name) for name in self._names}
        return {name: v for name, v in values.items() if isinstance(v, mock.NonCallableMock)}

    def _calls_on_mocks(self) -> Iterator[Check]:
        """A call whose result the case has scripted is a question, and any other an order."""
        for name, root in self._mocks().items():
            if not root.mock_calls:
                yield Check(f"{name}.mock_calls == []", about=About.QUESTION)
            by_method: dict[str, list[Any]] = {}
            for call in root.mock_calls:
                path = f"{name}.{call[0]}".replace("()", ".return_value").replace("..", ".")
                by_method.setdefault(path.rstrip("."), []).append(call)
            for method, calls in by_method.items():
                if "__" in method or not any(
                    c is e for c in root.mock_calls[self._calls.get(name, 0) :] for e in calls
                ):
                    continue
                scripted = (f"{method}.return_value", f"{method}.side_effect")
                given = [line for line in self._script.before if line.startswith(scripted)]
                is_order = all(line.endswith(".return_value = None") for line in given)
                is_order &= not _ASKING.search(method)
                about = About.ORDER if is_order else About.QUESTION
                verb = "assert_called_once_with" if len(calls) == 1 else "assert_called_with"
                spelt = self._arguments(*calls[-1][1:])
                if spelt or (spelt is not None and len(calls) == 1):
                    yield self._with_pipes_named(Check(f"{method}.{verb}({spelt})", about=about))
                is_told_in_parts = is_order and spelt is None
                counted = f"{method}.call_count == {len(calls)}"
                yield Check(
                    counted if calls[1:] else f"{method}.assert_called_once()", (), 1, about
                )
                yield from self._handed_over(method, *calls[-1][1:]) if is_told_in_parts else ()

    def _handed_over(
        self, method: str, values: tuple[Any, ...], named: dict[str, Any]
    ) -> Iterator[Check]:
        """The parts of a call's arguments, where some of those cannot be spelt whole."""
        given = [(f"args[{place}]", each) for place, each in enumerate(values)]
        given += ((f"kwargs[{key!r}]", each) for key, each in named.items() if is_name(key))
        for place, value in given[: limits.ASSERTED_ATTRIBUTES]:
            parts = self._checker.state(f"{method}.call_args.{place}", value)
            public = (each for each in parts if "._" not in each.text.partition(".call_args")[2])
            yield from (replace(each, about=About.ORDER) for each in public)

    def _with_pipes_named(self, check: Check) -> Check:
        for number, name in enumerate(("PIPE", "STDOUT", "DEVNULL"), 1):
            stream = re.compile(rf"(?<=[( ])(std(?:in|out|err)=)-{number}(?=\)$|, \w+=)")
            if stream.search(check.text):
                spelt = self._speller.dotted("subprocess", name)
                text = stream.sub(rf"\1{spelt.text}", check.text)
                check = replace(check, text=text, needs=spelt.needs)
        return check

    def _arguments(self, values: tuple[Any, ...], named: dict[str, Any]) -> str | None:
        def spelt(value: object) -> str | None:
            own = (name for name in self._names if self._namespace.get(name) is value)
            plain = next(self._fields_with(value), None) or self._checker.literal(value)
            return plain or next(own, None) or next(self._paths_to(value), None)

        pairs = [("", spelt(each)) for each in values]
        pairs += ((f"{key}=", spelt(each) if is_name(key) else None) for key, each in named.items())
        text = ", ".join(f"{label}{value}" for label, value in pairs)
        return text if all(v for _, v in pairs) and len(text) <= limits.LITERAL_LENGTH else None

    def _fields_with(self, value: object) -> Iterator[str]:
        """For an id that was drawn, and so means nothing to a reader."""
        is_drawn = type(value) is str and _DRAWN.fullmatch(value) and value not in self._script.text
        for name in self._names if is_drawn else ():
            owner = self._namespace.get(name)
            for field, held in public_fields(owner, private=True):
                public = field.lstrip("_")
                if held is value and (field == public or hasattr(type(owner), public)):
                    yield f"{name}.{public}"

    def _read_files(self) -> _Files:
        """A folder has no content."""
        found: _Files = {}
        for start, prefix in ((self._work, ""), (os.path.expanduser("~"), "~/")):
            for path in sorted(Path(start).rglob("*"))[: limits.ITEMS]:
                with contextlib.suppress(OSError):
                    is_file = path.is_file() and not path.is_symlink()
                    found[f"{prefix}{path.relative_to(start)}"] = (
                        path.read_bytes() if is_file else None
                    )
        return found

    def _written(self) -> Iterator[Check]:
        now, maker = self._read_files(), self._speller.dotted("pathlib", "Path")
        for name in {**self._files, **now} if os.getcwd() == self._work else ():
            path = f"{maker.text}({name!r})" + ".expanduser()" * name.startswith("~/")
            content = now.get(name)
            if name not in now:
                yield Check(f"not {path}.exists()", maker.needs, about=About.FILE)
            elif content is None:
                is_bare = name not in self._files and not any(e.startswith(f"{name}/") for e in now)
                yield from [Check(f"{path}.is_dir()", maker.needs, about=About.FILE)] * is_bare
            else:
                about = About.UNCHANGED if content == self._files.get(name) else About.FILE
                is_text = content.isascii() and b"\r" not in content
                if text := self._checker.literal(content.decode() if is_text else content):
                    read = "read_text" if is_text else "read_bytes"
                    yield Check(f"{path}.{read}() == {text}", maker.needs, about=about)
                yield Check(f"{path}.is_file()", maker.needs, 1, about)

    def _records(self) -> Iterator[Check]:
        for name, form, values in self._informed[-limits.ASSERTED_LINES :]:
            with contextlib.suppress(Exception):
                if text := self._logging(str(form) % values if values else str(form)):
                    before = f"caplog.set_level('INFO', logger={name!r})"
                    yield Check(text, (), 0, About.NOTE, before)
        logged = self._logged[self._logged_before :][-limits.ASSERTED_LINES :]
        for place, text in enumerate(map(self._logging, logged), 1):
            about = About.LOG if place == len(logged) else About.NOTE
            yield from [Check(text, about=about)] * bool(text)

    def _logging(self, message: str) -> str:
        """The advice at the end of a long message is soon reworded."""
        start = self._start(message, limits.MESSAGE_LENGTH)
        is_long = len(message) > limits.LOGGED_LENGTH and start and start.isprintable()
        text = self._checker.literal(start if is_long else message)
        return f"{text} in caplog.{'text' if is_long else 'messages'}" if text else ""

    def _said(self) -> Iterator[Check]:
        for name, stream in self._streams.items():
            said = _content(stream)
            is_silent = not said.removeprefix(self._said_before.get(name, "")).strip()
            if is_silent or (name == "err" and self._logged):
                continue
            # The layout of a usage message depends on the terminal and on Python's version.
            is_brief = said.count("\n") < limits.ASSERTED_LINES and not said.startswith("usage: ")
            if is_brief and (text := self._checker.literal(said)):
                yield Check(f"capsys.readouterr().{name} == {text}", about=About.OUTPUT)
            start = self._start(_telling_line(said), limits.OUTPUT_LENGTH)
            if start and (text := self._checker.literal(start)):
                yield Check(f"{text} in capsys.readouterr().{name}", (), 1, About.OUTPUT)
            return
        if self._streams and not self._has_bypassed and not _content(self._streams["out"]):
            yield Check(SILENCE, about=About.UNCHANGED)

    def _start(self, text: str, length: int) -> str:
        """In whole words, if it has several."""
        start = self._checker.cut(text, length + 1)
        return start if start == text else start.rpartition(" ")[0] or start


def _telling_line(output: str) -> str:
    lines = output.strip().splitlines()
    if output.startswith("usage: "):
        return next((line for line in lines if "error: " in line.lower()), "usage: ")
    return lines[-1]


def _content(stream: Any) -> str:
    if stream.closed:
        return ""
    stream.flush()
    return str(stream.buffer.getvalue().decode(errors="replace"))


def _reaches_the_root(logger: logging.Logger) -> bool:
    above: logging.Logger | None = logger
    while above and above.propagate:
        above = above.parent
    return above is None
