"""A blank that has become a list, a tuple, a set or a dict, which the code may also change."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

from branchseed.explore import limits
from branchseed.explore.sandbox.blanks.blank import cell_of, plain
from branchseed.explore.sandbox.blanks.cell import Cell, Form, unpacked
from branchseed.explore.sandbox.blanks.lines import UNKNOWN
from branchseed.explore.sandbox.spelling import SCALARS
from branchseed.explore.wishes import EMPTY, Kind, Want
from branchseed.generation.cases import Const, Display, Node
from branchseed.generation.scripts import singular


class Items(Form, kinds="list tuple set"):
    def __init__(self, cell: Cell, kind: str) -> None:
        super().__init__(cell, kind)
        self.python = {"list": list, "tuple": tuple, "set": set}[kind]
        self._members = [key for key, is_in in cell.members.items() if is_in]
        self._cells: list[Cell] = []
        self.now: list[Any] = list(self._members)
        self._is_counted = False

    def node(self) -> Node:
        self._count(asking=False)
        items = (*map(Const, self._members), *(each.node() for each in self._cells))
        return Display(self.python.__name__, items)

    def plain(self) -> Any:
        self._count()
        return self.now if self.python is list else self.python(self.now)

    def truth(self) -> bool:
        return bool(self.on_len())

    def add(self, cell: Cell) -> None:
        """For a list whose items the caller knows better."""
        self._is_counted = True
        self._cells.append(cell)
        self.now.append(cell.value)

    def attribute(self, name: str) -> Any:
        if self.python is set and name in ("add", "update", "discard", "remove"):
            self._count()
            return getattr(self.now, {"add": "append", "update": "extend"}.get(name, "count"))
        if name in ("get", "items", "keys", "values", "setdefault", "update"):
            self.take.fail(self.path, Kind("dict"), AttributeError(name))
        return super().attribute(name)

    def on_len(self) -> int:
        self._count()
        self.cell.count(len(self._cells))
        return len(self.now)

    def on_iter(self) -> Iterator[Any]:
        if count := unpacked(self.take):
            names = self.take.line().targets[-count:]
            self._need(count, names if len(names) == count else [])
        else:
            self._count(self.take.line().targets[-1:])
            self.cell.count(len(self._cells))
        return iter(self.now)

    def on_getitem(self, key: Any) -> Any:
        key = plain(key)
        if type(key) not in (int, slice):
            self.take.fail(self.path, Kind("dict"), TypeError("its indices are integers"))
        self._count()
        first = (plain(key.start) or 0) if type(key) is slice else key
        if type(first) is int and not self.cell.is_empty and f"{self.path}#" not in self.take.pins:
            self._need(first + 1 if first >= 0 else -first, [])
        elif type(key) is int and key >= len(self.now):
            self.take.wish(Want.REPAIR, "longer", (f"{self.path}#", key + 1))
        if self.take.catches(IndexError):
            self.take.wish(Want.SHAPE, "too short", (f"{self.path}#", 0))
        return self.now[key]

    def on_setitem(self, key: Any, value: Any) -> None:
        self.on_getitem(key)
        self.now[plain(key)] = value

    def on_contains(self, item: Any) -> bool:
        key = plain(item)
        if type(key) not in SCALARS:
            return any(each is item for each in self.plain())
        if key not in map(plain, self.now) and self.cell.has(key, usually=False):
            self._members.append(key)
            self.now.append(key)
        return key in map(plain, self.now)

    def on_radd(self, other: Any) -> Any:
        return plain(other) + self.plain()

    def _count(self, names: list[str] | None = None, *, asking: bool = True) -> None:
        if not self._is_counted:
            usual = 0 if self._members else 1
            pinned = self.take.pins.get(f"{self.path}#", usual)
            count = self.cell.count(usual) if asking else 0 if self.cell.is_empty else pinned
            self._need(len(self.now) + (count if type(count) is int else 0), (names or []) * 9)

    def _need(self, count: int, names: list[str]) -> None:
        self._is_counted = True
        while len(self.now) < min(count, limits.BLANK_ITEMS):
            index = len(self._cells)
            name = names[index] if index < len(names) else singular(self.cell.name)
            self.add(self.cell.child(str(index), name, self.cell.inner))


class Table(Form, kinds="dict"):
    """A key that the code subscripts is there, and one that it only asks for is not."""

    python = dict

    def __init__(self, cell: Cell, kind: str) -> None:
        super().__init__(cell, kind)
        self._entries: dict[Any, tuple[Cell | None, Cell]] = {}
        self._now: dict[Any, tuple[Any, Any]] = {}
        self._absent = {key for key, is_in in cell.members.items() if not is_in}
        self._is_listed = False
        for key in (key for key, is_in in cell.members.items() if is_in):
            self._add(key)

    def node(self) -> Node:
        if self.cell.is_tested and not self._entries:
            self._list()
        parts = (
            part
            for key, (name, cell) in self._entries.items()
            for part in (name.node() if name else Const(key), cell.node())
        )
        return Display("dict", tuple(parts))

    def plain(self) -> dict[Any, Any]:
        self._list()
        return dict(self._now.values())

    def truth(self) -> bool:
        is_empty = self.cell.is_empty
        self.take.wish(Want.SHAPE, "truth", (self.path, Kind("dict") if is_empty else EMPTY))
        return bool(self._now) or not is_empty

    def attribute(self, name: str) -> Any:
        if name in ("get", "pop", "setdefault", "update", "copy", "clear", "keys"):
            return getattr(self, f"_{name}")
        return super().attribute(name)

    def on_contains(self, key: Any) -> bool:
        return self._find(key, usually=False) is not UNKNOWN

    def on_getitem(self, key: Any) -> Any:
        if (value := self._find(key, usually=True)) is UNKNOWN:
            if not self.take.catches(KeyError):
                self.take.wish(Want.REPAIR, "key", (f"{self.path}/{_key(key)!r}?", True))
            raise KeyError(plain(key))
        return value

    def on_setitem(self, key: Any, value: Any) -> None:
        self._now[_key(key)] = key, value

    def on_delitem(self, key: Any) -> None:
        self.on_getitem(key)
        self._pop(key)

    def on_iter(self) -> Iterator[Any]:
        return iter(self.plain())

    def _find(self, key: Any, *, usually: bool) -> Any:
        key = _key(key)
        if key in self._now:
            if key in self._entries and not usually:
                self.cell.has(key, usually=False)
        elif key not in self._absent and key not in self._entries and type(key) in SCALARS:
            self._add(key) if self.cell.has(key, usually=usually) else self._absent.add(key)
        return self._now[key][1] if key in self._now else UNKNOWN

    def _add(self, key: Any) -> None:
        cell = self.cell.child(repr(key), key if type(key) is str else "value", self.cell.inner)
        self._entries[key], self._now[key] = (None, cell), (key, cell.value)

    def _list(self) -> None:
        """Code that goes through it finds the keys that are pinned, and some that are blanks."""
        if self._is_listed:
            return
        self._is_listed = True
        self._add_pinned()
        is_asked = bool(self._entries or self._absent)
        for index in range(self.cell.count(0 if is_asked else 1)):
            name = self.cell.child(f"key {index}", "key", "str")
            cell = self.cell.child(str(index), "value", self.cell.inner)
            if name.text not in self._entries:
                self._entries[name.text] = name, cell
                self._now[name.text] = name.value, cell.value

    def _add_pinned(self) -> None:
        start = f"{self.path}/"
        for path, pin in list(self.take.pins.items()):
            if pin is True and path.startswith(start) and path.endswith("?"):
                with contextlib.suppress(SyntaxError, ValueError):
                    key = ast.literal_eval(path[len(start) : -1])
                    if type(key) in SCALARS and key not in self._entries:
                        self._add(key)

    def _get(self, key: Any, default: Any = None, **options: Any) -> Any:
        if options.keys() - {"default"}:
            self.take.fail(self.path, Kind("object"), TypeError("get() takes no keywords"))
        value = self._find(key, usually=False)
        return default if value is UNKNOWN else value

    def _pop(self, key: Any = UNKNOWN, default: Any = UNKNOWN) -> Any:
        if key is UNKNOWN or (type(key) is int and default is UNKNOWN):
            self.take.fail(self.path, Kind("list"), TypeError("pop() needs a key"))
        value = self.on_getitem(key) if default is UNKNOWN else self._get(key, default)
        self._now.pop(_key(key), None)
        return value

    def _setdefault(self, key: Any, default: Any = None) -> Any:
        if not self.on_contains(key):
            self.on_setitem(key, default)
        return self.on_getitem(key)

    def _update(self, other: Any = (), **more: Any) -> None:
        for key, value in dict(other, **more).items():
            self.on_setitem(key, value)

    def _copy(self) -> Any:
        return self.cell.value

    def _clear(self) -> None:
        self._list()
        self._now.clear()

    def _keys(self) -> Any:
        """Native code asks for them to copy it, or to pass it as `**options`."""
        if "keys" not in self.take.line().called:
            self._is_listed = True
            self._add_pinned()
            self.take.copied.append(self.path)
        return self.plain().keys()


def _key(key: Any) -> Any:
    cell = cell_of(key)
    return key if cell is None or type(plain(key)) not in SCALARS else plain(key)
