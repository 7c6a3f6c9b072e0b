"""One run of a case with blanks, and the same case with the values that they have come to."""

import contextlib
import inspect
import re
import traceback
import types
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from branchseed.explore import limits, made_up
from branchseed.explore.sandbox.blanks import commands, containers, numbers
from branchseed.explore.sandbox.blanks.blank import cell_of
from branchseed.explore.sandbox.blanks.cell import Cell
from branchseed.explore.sandbox.blanks.files import Files
from branchseed.explore.sandbox.blanks.intercepts import intercept
from branchseed.explore.sandbox.blanks.kinds import is_instance, kind_for
from branchseed.explore.sandbox.blanks.lines import UNKNOWN, Chain, Line, named, stored
from branchseed.explore.sandbox.blanks.outside import Outside
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.blanks.texts import Text
from branchseed.explore.sandbox.blanks.things import Thing
from branchseed.explore.sandbox.scene import Scene
from branchseed.explore.sandbox.spelling import is_name
from branchseed.explore.wishes import BLANK, Filled, Kind, Pin, Want, field_pin
from branchseed.generation.cases import Call, Case, Const, Node, mapped, object_at

_CODE = (types.FunctionType, classmethod, staticmethod, type, types.ModuleType)
_PLAIN = (str, int, float, list, dict, tuple, set)
_BLAMED = 4  # The innermost frames of an error.
_FORMS = containers, numbers  # Importing them makes their kinds known.


class Filling:
    """`namespace` is that of the case's lines."""

    def __init__(self, case: Case, take: Take, scene: Scene, namespace: dict[str, Any]) -> None:
        self._case, self._take, self._scene, self._namespace = case, take, scene, namespace
        self._cells: dict[str, Cell] = {}
        self._objects = [object_at(index).text for index in range(len(case.objects))]
        self._stack = contextlib.ExitStack()
        namespace[BLANK] = self._blank
        take.member = _member

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        take, scene = self._take, self._scene
        with self._stack:
            self._files = Files(take, scene.guard, scene.places, self._replace)
            take.provide = self._files.provide
            intercept(take, self._replace, self._stack)
            self._outside = Outside(take, self._replace)
            self._replace(scene.guard, "overhear", self._outside.on_refusal)
            self._replace(scene.clock, "overhear", self._outside.on_clock)
            try:
                yield
            except Exception as error:
                with contextlib.suppress(Exception):
                    self._on_error(error)
                raise
            finally:
                take.is_over = True

    def filled(self) -> Filled:
        wishes, case = self._take.wishes(), mapped(self._case, self._valued)
        around = (*case.surroundings, *self._files.arranged(), *self._outside.arranged())
        return Filled(replace(case, surroundings=around), self._take.pins, wishes, self._take.uses)

    def on_line(self, frame: types.FrameType, start: int) -> None:
        """Before a statement of the module under test runs for the first time."""
        take = self._take
        take.first_line = take.first_line or start
        for number, line in take.lines.statement(start):
            take.ahead = frame, number
            self._look_ahead(frame, line)
        take.ahead = None, 0

    def _look_ahead(self, frame: types.FrameType, line: Line) -> None:
        with contextlib.suppress(Exception):
            for chain, value in line.identities:
                if chain and (cell := cell_of(self._take.value(frame, chain))):
                    self._take.wish(Want.SHAPE, f"{chain} is {value}", (cell.path, value), at=frame)
            for chain in line.chains:
                self._open_fields(frame, chain, line)
            self._wish_for_keywords(frame, line)
            if self._take.copied:
                self._wish_for_keys(frame, line)
            if line.is_condition:
                self._put_back(frame, line)
            self._outside.on_line(frame, line)
            if line.handlers:
                self._outside.on_guarded_line(frame, line)

    def _on_error(self, error: Exception) -> None:
        """The project's other files are not watched, but what their failing lines read matters."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        for frame in [f for f in frames if self._take.is_own(f.f_code.co_filename)][-_BLAMED:]:
            if frame.f_code.co_filename != self._take.lines.file:
                line = replace(self._take.lines.at(frame), is_condition=True)
                for chain in _attributes_of_self(frame) + list(line.chains):
                    self._open_fields(frame, chain, line)
                self._outside.on_line(frame, line)
        own = [each for each in frames if each.f_code.co_filename == self._take.lines.file]
        if own and type(error) is TypeError and re.search("bytes|encoded", str(error)):
            self._files.wish_for_real_bytes(own[-1])
        if own and isinstance(error, ValueError | OSError):
            self._wish_for_formats(own[-1], str(error))

    def _wish_for_formats(self, frame: types.FrameType, complaint: str) -> None:
        """A library has refused a text. Its name or the complaint may say what it should be."""
        for chain in self._take.line(frame).chains:
            cell = cell_of(self._take.value(frame, chain))
            if cell and isinstance(form := cell.become("str"), Text):
                for word in (chain[-1], *re.findall(r"\w+", complaint)[: limits.ITEMS]):
                    if type(text := made_up.example(word)) is str and not text.isalpha():
                        form.wish(f"like {text}", text, Want.REPAIR, at=frame)

    def _wish_for_keys(self, frame: types.FrameType, line: Line) -> None:
        values = [self._take.value(frame, chain) for chain in line.chains]
        tables = [t for c in line.chains if type(t := self._take.value(frame, c[:1])) is dict]
        for key in (each for each in (*values, *line.constants) if type(each) is str):
            for path in self._take.copied[-2:] if any(key not in each for each in tables) else ():
                self._take.wish(Want.SHAPE, f"has {key!r}", (f"{path}/{key!r}?", True), at=frame)

    def _open_fields(self, frame: types.FrameType, chain: Chain, line: Line) -> None:
        owner = named(frame, chain[0]) if chain[1:] else None
        way = next((n for n in self._objects if self._namespace.get(n, UNKNOWN) is owner), "")
        for count, name in enumerate(chain[1:], 2) if way else ():
            value = stored(owner, name)
            is_own = name in getattr(owner, "__dict__", ())
            if cell_of(value) or name.isupper() or name.startswith("__"):
                return
            if is_instance(value, property):
                if value.fset is None:
                    return
            elif not is_own and (is_instance(value, _CODE) or inspect.ismethoddescriptor(value)):
                return
            way += f".{name}"
            kind = kind_for(type(value)) if type(value) in _PLAIN else ""
            pin: Pin = not value if type(value) is bool else Kind(kind)
            if line.is_condition or not self._take.ordinal(f"{frame.f_code.co_name} {way}"):
                self._take.wish(
                    Want.STATE, ".".join(chain[:count]), (field_pin(way), pin), at=frame
                )
            if value is None or value is UNKNOWN or is_instance(value, (property, *_PLAIN)):
                return
            owner = value

    def _wish_for_keywords(self, frame: types.FrameType, line: Line) -> None:
        code = frame.f_code
        if code.co_flags & inspect.CO_VARKEYWORDS:
            place = code.co_argcount + code.co_kwonlyargcount
            options = code.co_varnames[place + bool(code.co_flags & inspect.CO_VARARGS)]
            if any(chain[0] == options for chain in line.chains):
                for name in filter(is_name, line.constants):
                    self._take.wish(Want.SHAPE, name, (f"keyword {name}", True), at=frame)

    def _put_back(self, frame: types.FrameType, line: Line) -> None:
        """A plain number or text that equals one that has left a blank most likely came from it."""
        values = [self._take.value(frame, chain) for chain in line.chains]
        plain = [each for each in values if type(each) in (str, int, float)]
        for value in plain:
            others = [each for each in (*line.constants, *plain) if each != value]
            for wish in self._take.origins.get(value, ()):
                for other in others:
                    wish(other, frame)

    def _blank(self, path: str, name: str, kind: str, text: str | None) -> Any:
        if path not in self._cells and kind == "words":
            self._cells[path] = Cell(self._take, path, name)
            commands.fix(
                self._cells[path], commands.words(self._take, path, self._namespace[str(text)])
            )
        elif path not in self._cells:
            self._cells[path] = Cell(self._take, path, name, kind, text)
        return self._cells[path].value

    def _valued(self, node: Node) -> Node:
        if isinstance(node, Call) and node.kind == "blank":
            path = node.arguments[0].value
            cell = self._cells.get(str(path.value)) if isinstance(path, Const) else None
            return cell.node() if cell else Const(None)
        return node

    def _replace(self, owner: Any, name: str, value: Any) -> None:
        """The module under test may have imported the same function by its name."""
        old = vars(owner).get(name, UNKNOWN) if hasattr(owner, "__dict__") else UNKNOWN
        setattr(owner, name, value)
        undo = (delattr, owner, name) if old is UNKNOWN else (setattr, owner, name, old)
        self._stack.callback(*undo)
        module = self._scene.module
        if callable(old) and not cell_of(value) and vars(module).get(name) is old:
            self._replace(module, name, value)


def _attributes_of_self(frame: types.FrameType) -> list[Chain]:
    fields = getattr(named(frame, "self"), "__dict__", ())
    return [("self", name) for name in frame.f_code.co_names if name in fields]


def _member(owner: Any, name: str) -> Any:
    if cell := cell_of(owner):
        return cell.form.known(name) if type(cell.form) is Thing else UNKNOWN
    return stored(owner, name)
