"""A blank that has become text. Its pieces know their place in the whole, so a wish goes back."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, SupportsIndex

from branchseed import _native
from branchseed.explore import limits
from branchseed.explore.sandbox.blanks.blank import cell_of, plain
from branchseed.explore.sandbox.blanks.cell import Cell, Form, unpacked
from branchseed.explore.sandbox.blanks.lines import UNKNOWN
from branchseed.explore.wishes import Kind, Want
from branchseed.generation.cases import Const, Node

_FILLERS = ("alpha", "beta", "gamma", "delta", "omega", "kappa", "sigma", "theta")
_SPLITS = frozenset(("split", "rsplit", "splitlines"))
_SEARCHES = frozenset(("find", "rfind", "index", "rindex", "count", "partition", "rpartition"))
_CLASSES = {
    **dict.fromkeys(("isdigit", "isdecimal", "isnumeric"), "1"),
    **dict.fromkeys(("isalpha", "isalnum", "islower", "isidentifier", "isascii"), "a"),
    "isupper": "A",
    "istitle": "A",
    "isspace": " ",
}
_SAMPLES = 4


class Text(Form, kinds="str bytes"):
    python = str

    def __init__(self, cell: Cell, kind: str, whole: Text | None = None, start: int = 0) -> None:
        super().__init__(cell, kind)
        self.whole, self._start = whole or self, start
        self.text = " ".join((cell.text, *(str(k) for k, is_in in cell.members.items() if is_in)))
        self.is_bytes = kind == "bytes"
        self.has_lines = False
        self.parsed: Cell | None = None
        self.written: Callable[[], str] | None = None
        """If it has been parsed, the text of what the parser's result has become."""
        if whole is None:
            self.take.origins[self.text].append(self._become)
            # A library may hand on a copy, which the line that has called it then compares.
            for constant, frame in self.take.constants() if self.take.user() is None else ():
                if self.take.line(frame).is_condition:
                    self._become(constant, frame)

    def content(self) -> str:
        return self.written() if self.written else self.text

    def node(self) -> Node:
        return Const(self.content().encode(errors="replace") if self.is_bytes else self.content())

    def plain(self) -> str:
        return self.text

    def truth(self) -> bool:
        self.wish("truth", "" if self.text else _FILLERS[0], Want.SHAPE)
        return bool(self.text)

    def equals(self, other: Any) -> bool:
        wanted = self._given(other)
        if type(wanted) is str:
            self.wish(f"== {wanted!r}" if type(other) is str else "==", self._other_than(wanted))
        elif self.whole is self and (wanted is None or type(wanted) in (bool, int, float)):
            self.take.wish(Want.OPERAND, f"== {wanted}", (self.path, wanted))
        return bool(self.text == wanted)

    def attribute(self, name: str) -> Any:
        if name == "decode":
            self.whole.is_bytes = True
            return lambda *_, **__: self.cell.value
        if not hasattr(str, name) or name.startswith("__"):
            return super().attribute(name)
        return lambda *arguments, **keywords: self._call(name, arguments, keywords)

    def wish(self, label: str, text: str, want: Want = Want.OPERAND, **how: Any) -> None:
        """In a text of lines, the changed line may also be wanted after those that are there."""
        whole, start = self.whole, self._place()
        if start < 0 or text == self.text:
            return
        changed = whole.text[:start] + text + whole.text[start + len(self.text) :]
        if len(changed) <= limits.TEXT_LENGTH:
            self.take.wish(want, label, (whole.path, changed), **how)
            line = changed[changed.rfind("\n", 0, start) + 1 :].partition("\n")[0]
            if whole.has_lines and whole.cell.is_given and whole is not self:
                later = whole.text.removesuffix("\n") + "\n" + line
                self.take.wish(want, f"then {label}", (whole.path, later), **how)

    def grow(self, text: str) -> None:
        """For a use that would otherwise fail. What the code has seen of it so far stays true."""
        whole, start = self.whole, self._place()
        if start >= 0:
            whole.text = whole.text[:start] + text + whole.text[start + len(self.text) :]
            self.take.pins[whole.path] = whole.text
        self.text = text

    def piece(self, text: str, offset: int) -> Any:
        cell = Cell(self.take, f"{self.whole.path}~", self.cell.name, text=text)
        cell.form = Text(cell, "str", self.whole, self._start + max(offset, 0))
        return cell.value

    def pieces(self, texts: Any) -> list[Any]:
        """Of texts that occur in this one in their order. Other values stay as they are."""
        found, offset = [], 0
        for text in texts:
            if type(text) is str:
                offset = max(self.text.find(text, offset), offset)
            found.append(self.piece(text, offset) if type(text) is str else text)
            offset += len(text) if type(text) is str else 0
        return found

    def match(self, pattern: re.Pattern[Any], *, holds: bool, at: Any) -> None:
        source = self._given(pattern.pattern)
        texts = _native.fitting_texts(source, pattern.flags, self.text * holds)[:_SAMPLES]
        for number, text in enumerate(texts):
            want = Want.STATE if number or holds else Want.OPERAND
            self.wish(f"fits {source!r} {number}", text, want, at=at)
        misfits = (each for each in (_FILLERS[0], "?", "") if not re.search(source, each))
        for text in list(misfits)[:holds]:
            self.wish(f"misfits {source!r}", text, Want.SHAPE, at=at)

    def on_contains(self, other: Any) -> bool:
        part = self._given(other)
        if type(part) is not str:
            self.take.fail(self.path, Kind("list"), TypeError("it holds only text"))
        self._wish_to_hold(part)
        return bool(part in self.text)

    def on_getitem(self, key: Any) -> Any:
        key = plain(key)
        if type(key) not in (int, slice):
            self.take.fail(self.path, Kind("dict"), TypeError("its indices are integers"))
        if type(key) is int and self.text and len(self.text) <= key < limits.BLANK_ITEMS:
            self.grow(self.text.ljust(key + 1, "a"))
        places = range(len(self.text))[key]
        return self.piece(self.text[key], places if type(key) is int else places.start)

    def on_iter(self) -> Iterator[Any]:
        if unpacked(self.take) not in (0, len(self.text)):
            self.take.fail(self.path, Kind("tuple"), ValueError("it has another length"))
        self.wish("no characters", "", Want.SHAPE)
        return iter([self.piece(each, index) for index, each in enumerate(self.text)])

    def on_len(self) -> int:
        line = self.take.line()
        for length in (each for each in line.constants if type(each) is int):
            for wanted in range(max(length - 1, 0), length + 2) if "len" in line.called else ():
                if wanted <= limits.TEXT_LENGTH:
                    self.wish(f"length {wanted}", self.text.ljust(wanted, "a")[:wanted])
        return len(self.text)

    def on_int(self) -> int:
        return int(self._numeral(int))

    def on_float(self) -> float:
        return float(self._numeral(float))

    def on_add(self, other: Any) -> Any:
        other = self._given(other)
        return self.text + other if type(other) is str else self._mismatch(other)

    def on_radd(self, other: Any) -> Any:
        other = self._given(other)
        return other + self.text if type(other) is str else self._mismatch(other)

    def special(self, name: str, *arguments: Any) -> Any:
        if name in ("lt", "le", "gt", "ge") and type(other := plain(arguments[0])) is str:
            for text in (other, f"{other}0", other[:-1]):
                self.wish(f"{name} {text!r}", text)
        elif name in ("lt", "le", "gt", "ge", "sub", "rsub"):
            return self._mismatch(plain(arguments[0]))
        return super().special(name, *arguments)

    def _mismatch(self, other: Any) -> Any:
        if self.whole is self and type(other) in (int, float, list, tuple):
            self.take.wish(Want.REPAIR, "like the other", (self.path, Kind(type(other).__name__)))
        return NotImplemented

    def _numeral(self, read: Callable[[str], float]) -> str:
        """It becomes one, unless a run has been asked for in which it is none."""
        stays = f"{self.whole.path}!"
        try:
            read(self.text)
        except ValueError:
            if stays not in self.take.pins:
                self.grow("2")
        if self.take.catches(ValueError) and self._place() >= 0:
            start, whole = self._place(), self.whole.text
            spoilt = whole[:start] + _FILLERS[0] + whole[start + len(self.text) :]
            self.take.wish(Want.SHAPE, "no numeral", (self.whole.path, spoilt), (stays, True))
        for constant, frame in self.take.constants():
            self._approach(constant, frame)
        self.take.origins[read(self.text)].append(self._approach)
        return self.text

    def _approach(self, number: Any, at: Any) -> None:
        for edge in (0, 1, -1) if type(number) in (int, float) else ():
            self.wish(f"near {number + edge}", str(number + edge), at=at)

    def _become(self, text: Any, at: Any) -> None:
        if type(text) is str:
            self.wish(f"== {text!r}", text, at=at)

    def _call(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        given = [self._given(each) for each in arguments]
        first: Any = given[0] if given else keywords.get("sep")
        text = self.text
        if name == "join":
            given = [[plain(each) for each in arguments[0]]]
        result = getattr(text, name)(*given, **keywords) if name not in _SEARCHES else UNKNOWN
        if name in ("startswith", "endswith"):
            for part in map(self._given, first if type(first) is tuple else [first]):
                rest = "" if self.whole.cell.is_word else text
                longer = part + rest if name == "startswith" else rest + part
                self.wish(f"{name} {part!r}", self._filler() if result else longer)
        elif name in _CLASSES:
            self.wish(name, "?" if result else _CLASSES[name])
        elif name in _SEARCHES:
            if name.endswith("index") and first not in text and not self.take.catches(ValueError):
                self.grow(text + first + self._filler())
            self._wish_to_hold(first)
            result = getattr(self.text, name)(*given)
        elif name in _SPLITS:
            self.whole.has_lines |= name == "splitlines" or first == "\n"
            return Parts(self, "\n" if name == "splitlines" else first or " ", result)
        elif name == "strip" and not given and result:
            self.wish("only spaces", " ", Want.STATE)
        if name in ("format", "join", "format_map"):
            return result
        if type(result) is tuple:
            return tuple(self.pieces(result))
        return self.piece(result, text.find(result)) if type(result) is str else result

    def _wish_to_hold(self, part: str) -> None:
        text = self.text
        wanted = text.replace(part, "") if part in text else text + part + self._filler()
        self.wish(f"holds {part!r}", wanted)
        if part not in text and len(part) > 2:
            self.wish(f"holds just {part!r}", f"{part} {text}", Want.STATE)

    def _other_than(self, wanted: str) -> str:
        return wanted if wanted != self.text else self._filler()

    def _filler(self) -> str:
        return next((each for each in _FILLERS if each not in self.whole.text), _FILLERS[0])

    def _given(self, value: Any) -> Any:
        if cell := cell_of(value):
            cell.become("str")
        value = plain(value)
        self.whole.is_bytes |= type(value) is bytes
        if type(value) is tuple:
            return tuple(map(self._given, value))
        return value.decode("latin-1") if type(value) is bytes else value

    def _place(self) -> int:
        """In the whole as it is now, in any case of letters. Negative if it is not there."""
        whole, text = self.whole.text.lower(), self.text.lower()
        if self.whole is self:
            return 0
        if whole.startswith(text, self._start):
            return self._start
        later = whole.find(text, self._start)
        return later if later >= 0 else whole.rfind(text)


class Parts(list[Any]):
    """What `split` gives. The text gets more of them where the code takes them for granted."""

    def __init__(self, text: Text, separator: str, parts: list[str]) -> None:
        super().__init__(text.pieces(parts))
        self._text, self._separator = text, separator

    def __getitem__(self, key: SupportsIndex | slice) -> Any:
        first = (key.start or 0) if type(key) is slice else key.__index__()
        if type(first) is int:
            self._need(first + 1 if first >= 0 else -first)
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[Any]:
        if count := unpacked(self._text.take):
            self._need(count)
        else:
            self._text.wish("no parts", "", Want.SHAPE)
            self._wish(super().__len__() + 1, Want.SHAPE, "one more part")
        return super().__iter__()

    def __len__(self) -> int:
        line = self._text.take.line()
        for count in (each for each in line.constants if type(each) is int):
            for wanted in (count, count + 1, count - 1) if "len" in line.called else ():
                self._wish(wanted, Want.OPERAND, f"{wanted} parts")
        return super().__len__()

    def _need(self, count: int) -> None:
        text, have = self._text, super().__len__()
        stays = f"{text.whole.path}!"
        if have < count <= limits.BLANK_ITEMS and stays not in text.take.pins:
            if text.take.catches(IndexError) or text.take.catches(ValueError):
                short = (text.whole.path, text.whole.text), (stays, True)
                text.take.wish(Want.SHAPE, "too few parts", *short)
            for _ in range(count - have):
                filler, before = text._filler(), text.text
                is_first = not super().__len__()
                text.grow(filler if is_first else before.rstrip() + self._separator + filler)
                self.append(text.piece(filler, len(text.text) - len(filler)))

    def _wish(self, count: int, want: Want, label: str) -> None:
        if 0 < count <= limits.BLANK_ITEMS:
            parts = [plain(each) for each in super().__iter__()]
            parts += (_FILLERS[index % len(_FILLERS)] for index in range(len(parts), count))
            if all(type(each) is str for each in parts):
                self._text.wish(label, self._separator.join(parts[:count]), want)


class Match:
    """A match whose groups are pieces of the blank."""

    def __init__(self, match: re.Match[str], text: Text) -> None:
        self._match, self._text = match, text

    def __getattr__(self, name: str) -> Any:
        return getattr(self._match, name)

    def __getitem__(self, group: int | str) -> Any:
        found = self._match[group]
        return found if found is None else self._text.piece(found, self._match.start(group))

    def group(self, *groups: int | str) -> Any:
        return tuple(self[each] for each in groups) if groups[1:] else self[(*groups, 0)[0]]

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        found = (self[number + 1] for number in range(self._match.re.groups))
        return tuple(default if each is None else each for each in found)

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        found = {name: self[name] for name in self._match.re.groupindex}
        return {name: default if each is None else each for name, each in found.items()}


def text_of(value: object) -> Text | None:
    """If it is a blank that is text, or can become that."""
    cell = cell_of(value)
    form = cell.become("str") if cell else None
    return form if type(form) is Text else None
