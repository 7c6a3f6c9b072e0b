"""Reads the source of seeds and constants into trees that mutation can work on."""

import ast
import keyword
from collections.abc import Sequence

from branchseed.explore.cases import SUBJECT, Argument, Call, Case, Code, Const, Display, Node
from branchseed.explore.catalog import Action, Catalog

_DISPLAYS = {ast.List: "list", ast.Tuple: "tuple", ast.Set: "set"}
_BUILT_IN_KINDS = {"bytearray": "bytearray", "frozenset": "frozenset", "iter": "iterator"}


def bound_names(statement: str) -> list[str]:
    """The names that an import or a definition binds."""
    node = ast.parse(statement).body[0]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    return []


def free_names(tree: ast.AST) -> list[str]:
    return list(dict.fromkeys(node.id for node in ast.walk(tree) if isinstance(node, ast.Name)))


class Parser:
    """Its methods raise SyntaxError for what is not Python."""

    def __init__(self, catalog: Catalog, imports: Sequence[str] = ()) -> None:
        self._catalog = catalog
        self._imports = [(name, line) for line in imports for name in bound_names(line)]
        self._subject_kind = "other"

    def expression(self, text: str) -> Node:
        return self._node(ast.parse(text, mode="eval").body)

    def case(self, lines: Sequence[str]) -> Case:
        statements = ast.parse("\n".join(lines)).body
        subject = None
        match statements:
            case [ast.Expr(ast.Call(ast.Name("setattr"), [owner, ast.Constant(str(name)), value]))]:
                if name.isidentifier() and not keyword.iskeyword(name):
                    setting = f"subject.{name} = {ast.unparse(value)}"
                    return self.case([f"subject = {ast.unparse(owner)}", setting])
            case [ast.Assign(targets=[ast.Name(id="subject")], value=value), _, *_]:
                subject = self._node(value)
                self._subject_kind = "other" if isinstance(subject, Const) else subject.kind
                statements = statements[1:]
        steps = tuple(self._statement(statement) for statement in statements)
        match subject, steps:
            case None, (Call(receiver=Call() as receiver) as only,):
                step = Call(only.name, only.arguments, SUBJECT, only.form, only.action, only.kind)
                return Case(receiver, (step,))
        return Case(subject, steps)

    def _statement(self, statement: ast.stmt) -> Node:
        match statement:
            case ast.Expr(value=value):
                return self._node(value)
            case ast.Assign(
                targets=[ast.Attribute(value=ast.Name(id="subject"), attr=name)], value=value
            ):
                action = self._catalog.member(self._subject_kind, name, "set")
                argument = Argument(action.parameters[0].name if action else "", self._node(value))
                return Call(name, (argument,), SUBJECT, "set", action.key if action else "")
        return self._code(statement)

    def _node(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Constant(value=value) if value is not ...:
                return Const(value)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return Const(-number)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                if not any(isinstance(item, ast.Starred) for item in items):
                    return Display(_DISPLAYS[type(tree)], tuple(map(self._node, items)))
            case ast.Dict(keys=keys, values=values) if None not in keys:
                parts = (part for pair in zip(keys, values, strict=True) for part in pair if part)
                return Display("dict", tuple(map(self._node, parts)))
            case ast.Call(func=ast.Name(id="set"), args=[], keywords=[]):
                return Display("set", ())
            case ast.Call(
                func=ast.Name(id="float"), args=[ast.Constant(value="nan" | "inf" | "-inf" as text)]
            ):
                return Const(float(text))
            case ast.Call():
                return self._call(tree)
            case ast.Attribute(value=value, attr=name) if _is_receiver(value):
                receiver, action = self._member(value, name)
                return Call(name, (), receiver, "get", action.key if action else "")
        return self._code(tree)

    def _call(self, tree: ast.Call) -> Node:
        if any(isinstance(value, ast.Starred) for value in tree.args) or any(
            named.arg is None for named in tree.keywords
        ):
            return self._code(tree)
        receiver: Node | None = None
        needs: tuple[str, ...] = ()
        if isinstance(tree.func, ast.Attribute) and _is_receiver(tree.func.value):
            name = tree.func.attr
            receiver, action = self._member(tree.func.value, name)
        elif _is_receiver(tree.func):
            name = "__call__"
            receiver, action = self._member(tree.func, name)
        elif _is_dotted(tree.func):
            name, needs = ast.unparse(tree.func), self._needs(tree.func)
            action = self._catalog.actions.get(name)
        else:
            return self._code(tree)
        names = [
            parameter.name
            for parameter in (action.parameters if action else ())
            if parameter.passing in ("either", "position")
        ]
        names += ["*" if action else ""] * len(tree.args)
        arguments = [
            Argument(parameter, self._node(value))
            for parameter, value in zip(names, tree.args, strict=False)
        ]
        arguments += (Argument(k.arg or "", self._node(k.value), True) for k in tree.keywords)
        if action:
            return Call(name, tuple(arguments), receiver, "call", action.key, action.gives, needs)
        kind = "namespace" if name.endswith("SimpleNamespace") else _BUILT_IN_KINDS.get(name)
        return Call(name, tuple(arguments), receiver, kind=kind or "other", needs=needs)

    def _member(self, tree: ast.expr, name: str) -> tuple[Node, Action | None]:
        if isinstance(tree, ast.Name):
            return SUBJECT, self._catalog.member(self._subject_kind, name, "call")
        receiver = self._node(tree)
        kind = "other" if isinstance(receiver, Const) else receiver.kind
        return receiver, self._catalog.member(kind, name, "call")

    def _code(self, tree: ast.AST) -> Code:
        kind = "callable" if isinstance(tree, ast.Lambda) else "other"
        return Code(ast.unparse(tree), self._needs(tree), kind)

    def _needs(self, tree: ast.AST) -> tuple[str, ...]:
        used = free_names(tree) if self._imports else []
        return tuple(line for name, line in self._imports if name in used)


def _is_receiver(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Call) or (isinstance(tree, ast.Name) and tree.id == "subject")


def _is_dotted(tree: ast.expr) -> bool:
    while isinstance(tree, ast.Attribute):
        tree = tree.value
    return isinstance(tree, ast.Name)
