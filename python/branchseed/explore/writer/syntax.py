"""Real nodes of `ast`, for the stand-ins and stray values that a case passes as syntax trees."""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import Any

from branchseed.generation.cases import (
    ABSENT,
    Argument,
    Call,
    Case,
    Const,
    Display,
    Node,
    kind_of,
    source,
)

_FIELD = re.compile(r"(\w+)([*?]*) (\w+)[,)]")
_USUAL = {"expr": "Name", "stmt": "Pass", "expr_context": "Load", "operator": "Add"}
_USUAL |= {"boolop": "And", "cmpop": "Eq", "unaryop": "Not", "excepthandler": "ExceptHandler"}
_PLACES = frozenset(("lineno", "col_offset", "end_lineno", "end_col_offset"))
_NO_FIELDS = frozenset(("_fields", "spec"))
_PLAIN = ("identifier", "string", "int", "constant")


def with_real_nodes(case: Case) -> Iterator[Case]:
    """One stand-in at a time, the outermost first."""
    for call in (each for each in case.nodes() if isinstance(each, Call)):
        visited = call.name.partition("visit_")[2]
        given = [(case.resolved(each.value), visited) for each in call.arguments]
        for old, name in (*given, (call, "")):
            if (cls := _class_of(old, name)) and (new := _Tree().node(old, cls)) != old:
                yield case.swapped(old, new)


def _node_class(name: str) -> Any:
    cls = vars(ast).get(name)
    return cls if isinstance(cls, type) and issubclass(cls, ast.AST) else None


def _fields(node: Node) -> dict[str, Node]:
    given = node.arguments if isinstance(node, Call) else ()
    return {each.parameter: each.value for each in given if each.value != ABSENT}


def _class_of(node: Node, visited: str = "") -> Any:
    """As far as its spelling, or the method that gets it, says so."""
    if not isinstance(node, Call):
        return None
    fields, is_stand_in = _fields(node), node.kind in ("mock", "namespace")
    home, _, name = (source(fields["spec"]) if "spec" in fields else node.name).rpartition(".")
    if home in ("ast", "_ast"):
        return _node_class(name)
    usual = ast.expr if "_fields" in fields else None
    return (_node_class(visited) or usual) if is_stand_in else None


class _Tree:
    def __init__(self) -> None:
        self._names = itertools.cycle("abcdefgh")

    def node(self, old: Node | None, base: Any) -> Node:
        """It stays as it is if no class under `base` has its fields."""
        fields = {k: v for k, v in (_fields(old) if old else {}).items() if k not in _NO_FIELDS}
        said = _class_of(old) if old else None
        if isinstance(old, Call) and not said and old.kind not in ("mock", "namespace"):
            return old
        base = said if said and issubclass(said, base) else base
        usual = _node_class(_USUAL.get(base.__name__, base.__name__))
        family = [usual, *base.__subclasses__()] if base.__name__ in _USUAL else [base]
        fitting = (cls for cls in family if fields.keys() <= {*cls._fields, *_PLACES})
        if (cls := next(fitting, None)) is None:
            return old or Const(None)
        # The docstring of each class is its line of Python's grammar.
        for kind, amount, name in _FIELD.findall(cls.__doc__ or ""):
            if value := self._part(fields.get(name), kind, amount):
                fields[name] = value
        order = [name for name in (*cls._fields, *sorted(_PLACES)) if name in fields]
        arguments = tuple(Argument(name, fields[name], keyword=True) for name in order)
        name = f"ast.{cls.__name__}"
        return Call(name, arguments, kind=name, needs=("import ast",))

    def _part(self, old: Node | None, kind: str, amount: str) -> Node | None:
        if "*" in amount:
            items = old.items if isinstance(old, Display) and old.kind != "dict" else ()
            parts = (self._part(each, kind, amount.replace("*", "")) for each in items)
            return Display("list", tuple(filter(None, parts)))
        if amount and old in (None, Const(None)):
            return old
        if kind not in _PLAIN:
            return self.node(old if isinstance(old, Call) else None, _node_class(kind))
        if kind in ("int", "constant"):
            return old if isinstance(old, Const) else Const(int(kind == "constant"))
        return old if old and kind_of(old) == "str" else Const(next(self._names))
