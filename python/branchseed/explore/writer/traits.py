"""What a case gives that another of the same callable may not, in words for its name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog
from branchseed.explore.search.flaws import is_stand_in
from branchseed.explore.writer.phrases import snake
from branchseed.generation.cases import (
    SCRIPTED,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    children,
    kind_of,
)

_ERROR = re.compile(r"(Error|Exception|Interrupt|Timeout)$")
_MADE_UP = re.compile(r"data|example|folder|sample|.{0,2}$")
_WORD = re.compile(r"(?!example|hello|sample)[a-z]{2,16}")
_LETTERS = 2  # A name with no more says nothing.


@dataclass(frozen=True, slots=True)
class Trait:
    phrase: str
    name: str
    """Of the parameter, the field or the key that it is about."""
    is_chosen: bool = True
    """Whether the case could have gone without, so that it has this for a reason."""
    is_vague: bool = False
    is_key: bool = False


def traits(case: Case, catalog: Catalog) -> Iterator[Trait]:
    """The call's own come first."""
    for node in reversed(case.statements):
        if not isinstance(node, Call):
            continue
        action = catalog.actions.get(node.action)
        if node.form == "set" and node.arguments[0].value == Const(None):
            yield Trait(f"when_{snake(node.name)}_is_none", node.name)
        elif node.form == "set":
            yield from _of_value(snake(node.name), node.arguments[0].value, case, is_chosen=True)
        elif node.receiver and node is not case.steps[-1]:
            yield Trait(f"after_{snake(node.name)}", node.name)
        for each in node.arguments if node.form != "set" else ():
            if not each.parameter.isidentifier() and kind_of(each.value) in ("str", "int"):
                continue
            parameter = action.parameter(each.parameter) if action else None
            is_chosen = not parameter.required if parameter else False
            name = snake(each.parameter) or "value"
            # An object gets its name, say, so that the result shows where that came from.
            is_first = action and parameter is action.parameters[0] if parameter else False
            is_chosen &= not (is_first and each.value == Const(made_up.text(name)))
            yield from _of_value(name, each.value, case, is_chosen=is_chosen)
    for around in case.surroundings:
        name = snake(around.name.rpartition("." if around.kind == "patch" else "/")[2])
        if around.kind == "patch":
            yield from _of_value(name, around.value, case, is_chosen=False)
        elif around.kind == "variable":
            yield Trait(f"with_{name}_set", name)
        elif around.kind in ("file", "folder"):
            is_empty = around.kind == "file" and around.value == Const("")
            is_usual = bool(_MADE_UP.match(name))
            words = (*["empty"] * is_empty, *[name] * (not is_usual), around.kind)
            yield Trait(f"with_{'_'.join(words)}", name, is_chosen=not is_usual or is_empty)


def _of_value(name: str, node: Node, case: Case, *, is_chosen: bool) -> Iterator[Trait]:
    node = case.resolved(node)
    match node:
        case Const(None):
            yield Trait(f"without_{name}", name, is_chosen, is_vague=not is_chosen)
        case Const(bool(value)):
            yield Trait(f"with_{name}" + "_off" * (not value), name, is_chosen)
        case Const("" | b"") | Display(_, ()):
            yield Trait(f"with_empty_{name}", name, is_chosen)
        case Const(int(number) | float(number)) if number <= 0:
            yield Trait(f"with_{'negative' if number else 'zero'}_{name}", name, is_chosen)
        case Call() if is_stand_in(node):
            for each in node.arguments:
                if each.parameter == "side_effect" and _is_error(each.value):
                    yield Trait(f"when_{name}_fails", name)
                elif each.parameter not in ("spec", "side_effect"):
                    is_reply = each.parameter in SCRIPTED
                    inner = f"{name}_result" if is_reply else snake(each.parameter)
                    yield from _of_value(inner, each.value, case, is_chosen=False)
        case _ if is_chosen:
            yield Trait(f"with_{name}", name, is_vague=len(name) <= _LETTERS)
    match node:
        case Display("dict", items):
            for key, item in zip(items[::2], items[1::2], strict=True):
                inner = snake(str(key.value)) if isinstance(key, Const) else ""
                if inner := inner.removeprefix("example"):
                    found = _of_value(inner, item, case, is_chosen=True)
                    yield from (replace(each, is_key=True) for each in found)
                elif kind_of(item) == "dict" and children(item):
                    yield from _of_value(name, item, case, is_chosen=False)
        case Display("list" | "tuple", (first, *_)) if isinstance(first, Call | Display):
            yield from _of_value(name, first, case, is_chosen=False)
        case Call(receiver=None) if not is_stand_in(node):
            yield Trait(f"with_{snake(node.name.rpartition('.')[2])}", name, is_vague=True)
        case Const() if kind_of(node) not in ("str", "bool", "NoneType"):
            yield Trait(f"with_{kind_of(node)}_{name}", name, is_vague=True)
        case Const(str(word)) if word == made_up.text(name):
            yield Trait(f"with_ordinary_{name}", name, is_vague=True)
        case Const(str(word)) if _WORD.fullmatch(word):
            yield Trait(f"when_{name}_is_{word}", name, is_vague=True)
    if isinstance(node, Display) or kind_of(node) == "str":
        yield Trait(f"with_{kind_of(node)}_{name}", name, is_vague=True)


def _is_error(effect: Node) -> bool:
    """A mock's `side_effect` may also be a function that gives its replies."""
    first = effect.items[0] if isinstance(effect, Display) and effect.items else effect
    is_function = kind_of(first) == "callable" or getattr(first, "form", "") == "get"
    name = first.name if isinstance(first, Call) else first.text if isinstance(first, Code) else ""
    return not is_function and bool(_ERROR.search(name) if first is not effect else name)
