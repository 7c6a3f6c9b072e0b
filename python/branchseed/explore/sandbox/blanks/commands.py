"""The words of a command line, from the grammar that argparse, click or typer has for it."""

import argparse
import enum
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from branchseed.explore.sandbox.blanks.blank import plain
from branchseed.explore.sandbox.blanks.cell import Cell, Fixed
from branchseed.explore.sandbox.blanks.kinds import is_instance
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.wishes import Want
from branchseed.generation.cases import Const, Display

_CHOICES = 12


@dataclass(frozen=True, slots=True)
class _Slot:
    """An option or a positional argument."""

    name: str
    flags: tuple[str, ...]
    """One of these is typed before its values."""
    values: int
    is_required: bool
    choices: tuple[str, ...] = ()
    commands: Any = None
    """By each choice, the grammar of the words that follow it."""
    is_file: bool = False


def words(take: Take, path: str, grammar: Any) -> list[Any]:
    """Blanks and plain text. Each option that is left out becomes a wish."""
    options: list[Any] = []
    positional: list[Any] = []
    frame = take.behind()
    for slot in _slots(grammar):
        own = f"{path}/{slot.flags[0] if slot.flags else slot.name}"
        typed = take.pins.get(f"{own}?", int(slot.is_required))
        for number in range(1, max(len(slot.flags), 1) + 1):
            if number != typed and not slot.is_required:
                take.offer(Want.SHAPE, f"{slot.name} {number}", (f"{own}?", number), at=frame)
        if not typed or type(typed) is not int:
            continue
        given = options if slot.flags else positional
        given += slot.flags[typed - 1 : typed]
        for index in range(slot.values):
            for choice in slot.choices[:_CHOICES]:
                take.offer(
                    Want.SHAPE, f"{slot.name} {choice}", (f"{own}/{index}", choice), at=frame
                )
            cell = Cell(take, f"{own}/{index}", slot.name, "str", (*slot.choices, None)[0])
            given.append(cell.value)
            if slot.is_file:
                take.provide(cell.text)
            if slot.commands and cell.text in slot.commands:
                given += words(take, f"{own}/{cell.text}", slot.commands[cell.text])
    return options + positional


def spelt(typed: list[Any]) -> Display:
    return Display("list", tuple(Const(str(plain(each))) for each in typed))


def fix(cell: Cell, typed: list[Any]) -> None:
    cell.form = Fixed(cell, lambda: spelt(typed), typed)


def _slots(grammar: Any) -> Iterator[_Slot]:
    if is_instance(grammar, argparse.ArgumentParser):
        yield from map(
            _of_action, (a for a in grammar._actions if a.dest not in ("help", "version"))
        )
        return
    if type(grammar).__module__.startswith("typer.main"):
        grammar = sys.modules["typer.main"].get_command(grammar)
    yield from map(_of_parameter, grammar.params)
    if commands := getattr(grammar, "commands", None):
        yield _Slot("command", (), 1, True, tuple(commands), commands)


def _of_action(action: argparse.Action) -> _Slot:
    flags = tuple(sorted(action.option_strings, key=len, reverse=True))
    has_opposite = is_instance(action, argparse.BooleanOptionalAction)
    commands = action.choices if action.nargs == argparse.PARSER else None
    return _Slot(
        action.dest if action.dest != argparse.SUPPRESS else "command",
        flags[: 1 + has_opposite],
        action.nargs if type(action.nargs) is int else 1,
        bool(commands) or (action.required and action.nargs not in ("*", "...")),
        tuple(map(str, action.choices or ())),
        commands,
    )


def _of_parameter(parameter: Any) -> _Slot:
    is_option = parameter.param_type_name == "option"
    flags = (max(parameter.opts, key=len), *parameter.secondary_opts[:1]) if is_option else ()
    is_flag = is_option and (parameter.is_flag or parameter.count)
    kind = getattr(parameter, "type", None)  # typer has the annotation instead.
    annotation = getattr(getattr(parameter, "type_descriptor", None), "annotation", None)
    choices: Any = (
        annotation if is_instance(annotation, enum.EnumMeta) else getattr(kind, "choices", ())
    )
    return _Slot(
        parameter.name or "value",
        flags,
        0 if is_flag else max(parameter.nargs, 1),
        bool(parameter.required or (getattr(parameter, "prompt", None) and not is_flag)),
        tuple(str(getattr(each, "value", each)) for each in choices),
        is_file=getattr(kind, "exists", False) or "r" in getattr(kind, "mode", ""),
    )
