"""Variants of a test with the values that a person would have chosen."""

import builtins
import errno
import functools
import itertools
import os
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog
from branchseed.explore.search.flaws import is_stand_in
from branchseed.explore.vocabulary import FLAG, FUNCTION
from branchseed.explore.writer.phrases import snake
from branchseed.explore.writer.staging import with_folders_named, with_real_paths
from branchseed.explore.writer.texts import Texts
from branchseed.generation.cases import (
    ABSENT,
    SCRIPTED,
    Argument,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    children,
    is_object,
    kind_of,
    mapped,
    mock_of,
    source,
    walk,
    with_child,
)
from branchseed.generation.scripts import singular

_VALUES = ("datetime.", "decimal.", "fractions.")
_IDENTIFYING = re.compile(r"(?:^|_)(?:id|key|name)$")
_QUESTION = re.compile(r"^_?(is|has|can|should)|exists|able$|ed$|(starts|ends)with")
_OUTPUTS = ("out", "stdout", "output", "err", "stderr")
_ANSWERS = [Code(f"lambda *args: {each}", kind="callable") for each in (False, True)]
_EXAMPLES = 3
_YEAR = 2025
_ERROR = re.compile(r"(?i)(error|exception)$")
_TIME = re.compile(r"(^|_)(now|moment|datetime)$|\w_(time|at)$")
_MOMENT = Code(
    f"datetime.datetime({_YEAR}, 3, 14, 9, 30)", ("import datetime",), "datetime.datetime"
)
_TELLING = (3, 5, 7, 12, 20, 45, 250)
_ROUND = (1, 2, 10, 100)


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a value stands."""

    scope: str
    name: str
    is_typed: bool = False
    """Whether an annotation or a default has settled its kind."""
    parts: tuple[str, ...] = ()
    """For a reply, the names that it is unpacked into."""
    is_reply: bool = False
    """Whether it is one of those parts."""
    is_result: bool = False
    """Whether a mock returns it."""
    is_item: bool = False


class Plainer:
    """`constants` are the module's own. They stay where they matter, as do numbers beside them."""

    def __init__(self, catalog: Catalog, constants: Set[object]) -> None:
        self._catalog, self._vocabulary = catalog, catalog.vocabulary
        numbers = [each for each in constants if isinstance(each, int | float)]
        self._kept = {*constants, *(each + step for each in numbers for step in (-1, 1))}
        self._texts = Texts(constants, self._vocabulary.texts)
        self._nodes: list[Node] = []

    def cases(self, case: Case) -> Iterator[Case]:
        """Each differs in one value, which changes everywhere at once if it can."""
        nodes = self._nodes = list(case.nodes())
        for each in case.surroundings:
            usual = made_up.text(each.kind)
            is_free = all(other.name != usual for other in case.surroundings)
            is_named = each.name in self._kept and len(each.name) > 1  # "a" is also a mode.
            if each.kind in ("file", "folder") and is_free and not is_named:
                yield _renamed(case, Const(each.name), Const(usual))
        yield from with_real_paths(case)
        yield from with_folders_named(case)
        yield from self._shifted(case)
        ways = (
            self._with_plain_keyword,
            _with_exact_decimal,
            _with_usual_complaint,
            _with_plain_reply,
        )
        yield from (mapped(case, way) for way in ways)
        yield from _with_twin(case)
        yield from self._with_names_for_none(case)
        for index, statement in enumerate(case.statements):
            for old, new, changed in self._within(statement, _Place("", "", True)):
                is_plain = isinstance(old, Const) and isinstance(new, Const) and new != Const(None)
                is_key = kind_of(new) == "str" or kind_of(new) != kind_of(old)
                is_made = any(Const(e.name) == old for e in case.surroundings)
                if is_plain and is_key and (is_made or nodes.count(old) > 1):
                    yield _renamed(case, old, new)
                yield case.with_statement(index, changed)
        for index, each in enumerate(case.surroundings):
            name = each.name.rpartition(".")[2] if each.kind != "file" else "text"
            is_setting = each.kind == "patch" and isinstance(each.value, Display)
            place = _Place("", name, not is_setting, self._vocabulary.results(name))
            nameless = set(map(id, _nameless(each.value)))
            for old, _, changed in self._within(each.value, place) if each.kind != "moment" else ():
                if id(old) not in nameless:
                    yield case.with_arranged(index, changed)

    def is_odd(self, case: Case) -> bool:
        """Whether it has a long number or a control character that the project never mentions."""
        known = self._vocabulary.known
        plain = (each for each in case.nodes() if isinstance(each, Const) and each not in known)
        return any(_is_odd(each.value) and each.value not in self._kept for each in plain)

    def _shifted(self, case: Case) -> Iterator[Case]:
        """Numbers that are compared with each other can leave zero only together."""
        calls = (each for each in self._nodes if isinstance(each, Call) and each.action)
        dates = {id(a.value) for c in calls if c.kind.startswith(_VALUES) for a in c.arguments}
        numbers = {
            id(each): each.value
            for each in self._nodes
            if isinstance(each, Const) and type(each.value) is int and id(each) not in dates
        }
        if len(numbers) > 1 and -_TELLING[-1] < (least := min(numbers.values())) <= 0:
            step = _TELLING[0] - least
            yield mapped(case, lambda e: Const(numbers[id(e)] + step) if id(e) in numbers else e)

    def _with_plain_keyword(self, node: Node) -> Node:
        """For one that only `**options` takes, and that the code does not know."""
        action = self._catalog.actions.get(node.action) if isinstance(node, Call) else None
        if not action or not isinstance(node, Call):
            return node
        known = {*self._kept, *(each.name for each in action.parameters)}
        odd = [e for e in node.arguments if e.keyword and e.parameter not in known]
        if (
            len(odd) != 1
            or self._vocabulary.is_key(odd[0].parameter)
            or self._vocabulary.examples("", odd[0].parameter)
        ):
            return node
        extra = replace(odd[0], parameter="extra")
        return replace(node, arguments=tuple(extra if e in odd else e for e in node.arguments))

    def _with_names_for_none(self, case: Case) -> Iterator[Case]:
        """For all that are passed as one key or id, and in the keys that were made of them."""
        calls = (each for each in self._nodes if isinstance(each, Call))
        given = (a.parameter for c in calls for a in c.arguments if a.value == Const(None))
        for name in dict.fromkeys(filter(_IDENTIFYING.search, given)):
            yield mapped(case, functools.partial(_with_text_as, name))

    def _within(self, node: Node, place: _Place) -> Iterator[tuple[Node, Node, Node]]:
        """A part of it, what takes that part's place, and the whole after that."""
        if node == ABSENT or _errno_of(node):
            return
        yield from ((node, new, new) for new in self._others(node, place))
        if isinstance(node, Call) and node.name.rpartition(".")[2] in ("date", "datetime"):
            if node.arguments[:1] and node.arguments[0].value != Const(_YEAR):
                yield node, node, with_child(node, 0, Const(_YEAR))
            return
        for index, child in enumerate(children(node)):
            if kind_of(node).startswith("ast.") and kind_of(child) == "int":
                continue  # A flag or a level.
            for old, new, changed in self._within(child, self._inner(node, index, place)):
                yield old, new, with_child(node, index, changed)

    def _inner(self, node: Node, index: int, place: _Place) -> _Place:
        if isinstance(node, Call):
            given = node.arguments[index].parameter if index < len(node.arguments) else ""
            if given in SCRIPTED:
                is_typed = given == "side_effect" or not place.name.startswith(("is_", "has_"))
                return replace(place, is_typed=is_typed, is_result=True)
            if is_stand_in(node) or node.form == "set":
                name = node.name if node.form == "set" else given
                return _Place("", name, name == "spec", self._vocabulary.results(name))
            if not given and not index and _ERROR.search(node.name):
                return _Place("", "failure", True)
            action = self._catalog.actions.get(node.action)
            parameter = action.parameter(given) if action else None
            is_typed = parameter is None or parameter.hint.kind != "any"
            name = place.name if given in ("", "text", "*") and is_typed else given
            return _Place(node.name.rpartition(".")[2], name, is_typed)
        assert isinstance(node, Display)
        if node.kind == "dict":
            key = node.items[index - index % 2]
            if (
                index % 2
                and isinstance(key, Const)
                and type(key.value) is str
                and (key.value in self._kept or self._vocabulary.is_used(key.value))
            ):
                return _Place("", str(key.value))
            return _Place("", "value" if index % 2 else "name", place.is_typed or bool(index % 2))
        if node.kind == "tuple" and len(place.parts) == len(node.items):
            name = place.parts[index]
            return _Place("", name, made_up.example(name) is not None, is_reply=True)
        if place.name and len(parts := self._vocabulary.parts(place.name)) == len(node.items):
            return _Place(place.scope, parts[index])
        if self._vocabulary.kind(place.scope, singular(place.name)) == "list":
            return replace(place, name="item")  # Else lists would be put in lists for ever.
        return replace(place, name=singular(place.name), is_item=True)

    def _others(self, node: Node, place: _Place) -> Iterator[Node]:
        """Each is plainer than the one that it replaces, so that trying them comes to an end."""
        wanted = "" if place.is_typed else self._vocabulary.kind(place.scope, place.name)
        is_blank = node == Const(None) and wanted not in ("", "object")
        is_stray = isinstance(node, Code) and not is_object(node) and kind_of(node) == "other"
        is_stray |= wanted in ("str", "list") and kind_of(node).startswith(_VALUES)
        if wanted and (
            is_blank or is_stray or self._vocabulary.misfits(place.scope, place.name, node)
        ):
            yield from self._of_kind(wanted, place, node)
        elif wanted == "str" and is_stand_in(node):
            yield from (each for each in walk(node) if kind_of(each) == "str")
        elif not place.is_typed and self._is_foreign(node, place.name):
            yield from self._of_kind(wanted or "object", place, node)
        elif not place.is_typed and isinstance(node, Code) and not is_object(node):
            yield from [Const(made_up.text(place.name))] * bool(_IDENTIFYING.search(place.name))
        value = node.value if isinstance(node, Const) else None
        if self._vocabulary.is_question(place.scope, place.name):
            yield from _as_answers(node, place)
            if place.is_result and type(value) is bool:
                return
        is_odd = kind_of(node) in ("callable", "list", "dict", "tuple") and not children(node)
        is_odd &= place.is_item and not wanted
        if is_stand_in(node) and not (children(node) or place.is_typed or wanted == "object"):
            is_odd = type(made_up.example(place.name)) is str
        yield from [Const(made_up.text(place.name))] * is_odd
        is_nothing = value is False and place.is_result and not _QUESTION.search(place.name)
        yield from [Const(None)] * (is_nothing and self._vocabulary.kind("", place.name) != "bool")
        is_code = (
            type(value) is int
            or (place.is_reply and type(value) is str)
            or (value == made_up.text(place.name) and "exit" in place.name)
        )
        if is_code and (codes := made_up.codes(place.name)):
            yield from map(Const, itertools.takewhile(lambda code: code != value, codes))
            return
        is_output = place.name in _OUTPUTS and place.is_reply and value is not None
        is_idle = is_output and value in ("", b"")
        if is_output and not is_idle:
            yield Const(b"" if type(value) is bytes else "")
        examples = self._vocabulary.examples(place.scope, place.name)
        if value is None or is_idle or node in examples:
            return
        if value in (made_up.example(place.name), made_up.text(place.name)):
            yield from [each for each in examples if kind_of(each) == kind_of(node)][:_EXAMPLES]
        if value == made_up.example(place.name):
            return
        if value == made_up.text(place.name) and not wanted and _TIME.search(place.name):
            yield _MOMENT
        if FLAG.match(place.name) and not (wanted or place.is_typed or place.is_item):
            yield from [Const(True)] * (value == made_up.text(place.name))
            if type(value) is bool:
                return
        is_open = not wanted and not place.is_typed and (type(value) in (bool, bytes) or value == 0)
        is_text = type(made_up.example(place.name)) is str and wanted != "bool"
        if is_open or (value is True and is_text):
            yield from map(Const, (made_up.text(place.name), "other"))
        if type(value) is bytes and wanted == "str" and value.isascii():
            yield Const(value.decode())
        if isinstance(value, str | bytes):
            text = value if isinstance(value, str) else value.decode("latin-1")
            known = [e.value for e in examples if isinstance(e, Const) and type(e.value) is str]
            usual = "" if made_up.example(place.name) == "" else made_up.text(place.name)
            for each in self._texts.instead_of(text, usual, known) if text != usual else ():
                yield Const(each if isinstance(value, str) else each.encode("latin-1", "replace"))
        elif isinstance(value, int | float) and type(value) is not bool:
            is_real = node in self._vocabulary.known and value not in _ROUND
            named = made_up.example(place.name)
            if type(named) is str and named != made_up.text("value") and value not in self._kept:
                yield Const(named)
            if not is_real:
                yield from (each for each in examples[:1] if kind_of(each) == kind_of(node))
                yield from map(Const, self._numbers(value, named))

    def _numbers(self, value: float, usual: object) -> Iterator[float]:
        """With 0, 1, 2 or two alike, a wrong operator would often give the right result."""
        if isinstance(usual, int) and usual > _ROUND[-2]:
            yield type(value)(usual)
        others = [each for each in _TELLING if Const(each) not in self._nodes]
        if value not in _TELLING or self._nodes.count(Const(value)) > 1:
            yield from (type(value)(each) for each in others[:1] + others[-1:])
        if value not in (0, -1, *_ROUND, *_TELLING, *self._kept):
            yield from (type(value)(each) for each in (*_ROUND, -1))

    def _is_foreign(self, node: Node, name: str) -> bool:
        """Whether it is an object of the project's, with nothing of that name about its classes."""
        cls = self._catalog.classes.get(kind_of(node))
        if cls is None or cls.is_value or not isinstance(node, Call) or node.arguments:
            return False
        names = " ".join(key.rpartition(".")[2] for key in self._catalog.lineage(cls.key)).lower()
        return not any(word in names for word in name.split("_"))

    def _of_kind(self, kind: str, place: _Place, node: Node) -> Iterator[Node]:
        usual = made_up.example(place.name)
        if kind == "bool":
            is_true = bool(node.value if isinstance(node, Const) else children(node))
            yield Const(is_true)
        elif kind == "str":
            yield from (Const(made_up.text(place.name)), Const(None), Const(""))
        elif kind == "int":
            yield from map(Const, dict.fromkeys((usual if type(usual) is int else 1, 0)))
        elif kind == "list":
            item = Const(made_up.text(singular(place.name)))
            held = ((), (item,), (node,)) if place.name != "item" else ()
            yield from (Display("list", each) for each in held)
        elif kind == "dict":
            yield from (Display("dict", each) for each in ((), (Const("name"), Const("example"))))
        else:
            yield from [Code("lambda: None", kind="callable")] * bool(FUNCTION.search(place.name))
            for action in self._catalog.actions.values():
                is_named = snake(action.name.rpartition(".")[2]) == place.name.strip("_")
                if is_named and action.gives in self._catalog.classes and not action.owner:
                    yield from [action.call([])] * (not any(e.required for e in action.parameters))
            yield from (mock_of(()), Const(None))[
                :: 1 if any(map(is_stand_in, self._nodes)) else -1
            ]


def _is_odd(value: object) -> bool:
    if isinstance(value, str):
        return not "".join(value.split()).isprintable()
    return type(value) is int and len(str(abs(value)).rstrip("0")) > len(str(_YEAR)) - (value < 0)


def _as_answers(node: Node, place: _Place) -> Iterator[Node]:
    """For a function that the code only asks, or for its reply."""
    if place.is_result and not (isinstance(node, Const) and type(node.value) is bool):
        yield from map(Const, (False, True))
    elif isinstance(node, Code) and node.kind in ("callable", "type") and node not in _ANSWERS:
        yield from _ANSWERS


def _with_plain_reply(node: Node) -> Node:
    """Of a function that gives one text, whatever it is asked."""
    is_function = isinstance(node, Code) and node.kind == "callable"
    found = re.fullmatch(r"(lambda [^:]*: )(['\"]).*\2", source(node)) if is_function else None
    return Code(f"{found[1]}'result'", kind="callable") if found else node


def _with_exact_decimal(node: Node) -> Node:
    match node:
        case Call(name, (Argument(value=Const(float(number))),)) if name.endswith("Decimal"):
            return with_child(node, 0, Const(repr(number)))
        case Call(name, (Argument(value=Const(str(text))),)) if name.endswith("Decimal"):
            return with_child(node, 0, Const(int(text))) if text.isdecimal() else node
    return node


def _errno_of(node: Node) -> int:
    """Of a built-in OSError that is made with a number and a text."""
    match node:
        case Call(name, (Argument(value=Const(int(code))), _)) if code in errno.errorcode:
            return code * (OSError in getattr(vars(builtins).get(name), "__mro__", ()))
    return 0


def _with_usual_complaint(node: Node) -> Node:
    return with_child(node, 1, Const(os.strerror(code))) if (code := _errno_of(node)) else node


def _with_twin(case: Case) -> Iterator[Case]:
    """An object meets one that is built alike, where it met itself."""
    last = case.steps[-1]
    if isinstance(last, Call) and last.receiver and is_object(last.receiver):
        for index, each in enumerate(last.arguments):
            if each.value == last.receiver:
                twin = with_child(last, index, case.resolved(each.value))
                yield case.with_last(twin)


def _nameless(reply: Node) -> Iterator[Node]:
    """The parts of a library's reply or error, of which nothing says what they are for."""
    for call in walk(reply):
        if isinstance(call, Call) and not call.action and len(call.arguments) > 1:
            yield from (part for e in call.arguments if not e.parameter for part in walk(e.value))


def _with_text_as(name: str, node: Node) -> Node:
    text = made_up.text(name)
    if isinstance(node, Const) and type(node.value) is str:
        return Const(node.value.replace("None", text))
    for index, each in enumerate(node.arguments if isinstance(node, Call) else ()):
        if (each.parameter, each.value) == (name, Const(None)):
            node = with_child(node, index, Const(text))
    return node


def _renamed(case: Case, old: Node, new: Node) -> Case:
    """A path changes where it is made and where it is passed at once."""
    assert isinstance(new, Const)
    around = (
        replace(e, name=str(new.value)) if e.kind != "variable" and Const(e.name) == old else e
        for e in case.surroundings
    )
    return replace(case, surroundings=(*around,)).swapped(old, new)
