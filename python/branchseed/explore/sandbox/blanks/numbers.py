"""A blank that has become a number."""

from __future__ import annotations

import math
import operator
import types
from typing import Any

from branchseed.explore.sandbox.blanks.blank import cell_of, plain
from branchseed.explore.sandbox.blanks.cell import Cell, Form
from branchseed.explore.sandbox.blanks.kinds import (
    ARITHMETIC,
    ORDERS,
    TYPES,
    ZERO_NAMES,
)
from branchseed.explore.sandbox.spelling import SCALARS
from branchseed.explore.wishes import Kind, Want
from branchseed.generation.cases import Const, Node


class Number(Form, kinds="int float bool"):
    def __init__(self, cell: Cell, kind: str) -> None:
        super().__init__(cell, kind)
        self.python = TYPES[kind]
        usual = 0 if cell.is_empty or ZERO_NAMES.search(cell.name) else 1
        usual = 200 if usual and cell.name.endswith("status_code") else usual
        is_pinned = type(cell.pin) in (int, float)
        self._value: Any = cell.pin if is_pinned else self.python(usual)
        if cell.bounds and not is_pinned:
            self._value = sum(cell.bounds) / 2

    def node(self) -> Node:
        return Const(self._value)

    def plain(self) -> Any:
        return self._value

    def truth(self) -> bool:
        self.take.wish(Want.SHAPE, "truth", (self.path, self.python(not self._value)))
        return bool(self._value)

    def equals(self, other: Any) -> bool:
        other = plain(other)
        if type(other) in (int, float):
            self._wish("==", other + (other == self._value))
        elif type(other) in SCALARS:
            self.take.wish(Want.OPERAND, f"== {other!r}", (self.path, other))
        return bool(self._value == other)

    def special(self, name: str, *arguments: Any) -> Any:
        others = [number_of(each) for each in arguments]
        if name in ORDERS and type(others[0]) in (int, float):
            holds = getattr(operator, name)(self._value, others[0])
            step = 1 if type(others[0]) is int and not self.cell.bounds else 0.25
            edges = (others[0], others[0] + step, others[0] - step)
            turned = (each for each in edges if getattr(operator, name)(each, others[0]) != holds)
            self._wish(name, next(turned, others[0]))
            return holds
        for constant, frame in self.take.constants():
            self._approach(constant, frame)
        self.take.origins[self._value].append(self._approach)
        if name in ARITHMETIC:
            return getattr(operator, f"__{name}__")(self._value, *others)
        if name[1:] in ARITHMETIC:
            return getattr(operator, f"__{name[1:]}__")(*others, self._value)
        if name == "index" and self.python is float:
            self.take.fail(self.path, Kind("int"), TypeError("it is no integer"))
        return super().special(name, *others)

    def _approach(self, number: Any, at: types.FrameType | None) -> None:
        for edge in (0, 1, -1) if type(number) in (int, float) else ():
            self._wish("near", number + edge, at)

    def _wish(self, label: str, value: float, at: types.FrameType | None = None) -> None:
        if abs(value) < math.inf:
            low, high = self.cell.bounds or (value, value)
            pin = self.path, min(max(value, low), high)
            self.take.wish(Want.OPERAND, f"{label} {value}", pin, at=at)


def number_of(value: Any) -> Any:
    cell = cell_of(value)
    return cell.become("int").plain() if cell else value
