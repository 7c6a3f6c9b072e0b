"""What each line of the user's source names, and the values of those names in a running frame."""

import ast
import builtins
import collections
import contextlib
import functools
import inspect
import linecache
import re
import symtable
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Chain = tuple[str, ...]
"""A name and its attributes."""

UNKNOWN: Any = object()
_CHAIN = re.compile(r"""(?<![\w.'"])([A-Za-z_][\w.]*\w|[A-Za-z_])(\s*\()?""")
_TESTS = (ast.If, ast.IfExp, ast.While, ast.Assert)


@dataclass(slots=True)
class Line:
    chains: dict[Chain, bool] = field(default_factory=dict)
    """Each with whether it is called."""
    called: set[str] = field(default_factory=set)
    discarded: set[str] = field(default_factory=set)
    """The functions and methods whose result it does not use."""
    awaited: set[str] = field(default_factory=set)
    constants: list[Any] = field(default_factory=list)
    keys: list[Any] = field(default_factory=list)
    """The constants in its sets, and the keys of its dicts."""
    identities: list[tuple[Chain, Any]] = field(default_factory=list)
    """Its tests with `is`. The chain is empty for another expression."""
    handlers: dict[Chain, int] = field(default_factory=dict)
    """The exceptions that its function catches around it, with their handlers' lines."""
    hands_over: bool = False
    """Whether it is the `yield` of a context manager."""
    targets: list[str] = field(default_factory=list)
    """The names that it assigns."""
    is_condition: bool = False
    more: int = 0
    """The further lines of the statement that starts here, or of its header."""


class Lines:
    """Only the module under test is parsed. Of other files, the line's own text must do."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._own: dict[int, Line] = collections.defaultdict(Line)
        with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
            self._read(ast.parse(Path(file).read_bytes()))

    def at(self, frame: types.FrameType) -> Line:
        if frame.f_code.co_filename == self.file:
            return self._own[frame.f_lineno]
        return _line_like(linecache.getline(frame.f_code.co_filename, frame.f_lineno))

    def statement(self, start: int) -> Iterator[tuple[int, Line]]:
        return ((n, self._own[n]) for n in range(start, start + self._own[start].more + 1))

    def _read(self, tree: ast.AST) -> None:
        inner: set[ast.AST] = set()
        callees: set[ast.AST] = set()
        for node in ast.walk(tree):
            line = self._own[getattr(node, "lineno", 0)]
            match node:
                case ast.Call(func=function):
                    callees.add(function)
                    for each in self._spanned(function):
                        each.called.add(_last_name(function))
                case ast.Attribute(ctx=ast.Load()) | ast.Name(ctx=ast.Load()):
                    if node not in inner and (chain := _chain(node)):
                        line.chains[chain] = node in callees or line.chains.get(chain, False)
                    inner.add(getattr(node, "value", node))
                case ast.Name(id=name) | ast.Attribute(attr=name):
                    line.targets.append(name)
                case ast.Constant(value=value) if type(value) in (str, bytes, int, float):
                    line.constants.append(value)
                case ast.Set(elts=keys) | ast.Subscript(ast.Dict(keys=keys)):
                    line.keys += (each.value for each in keys if isinstance(each, ast.Constant))
                case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(n) | float(n))):
                    line.constants.append(-n)
                case ast.Expr(ast.Call() as call) | ast.Expr(ast.Await(ast.Call() as call)):
                    for each in self._spanned(call.func):
                        each.discarded.add(_last_name(call.func))
                case ast.Await(ast.Call(func=function)):
                    for each in self._spanned(function):
                        each.awaited.add(_last_name(function))
                case ast.Compare(left, [ast.Is() | ast.IsNot()], [ast.Constant(value=value)]):
                    line.identities.append((_chain(left), value))
                case ast.Try(body=body, handlers=handlers):
                    caught = {chain: each.lineno for each in handlers for chain in _caught(each)}
                    for each in (each for statement in body for each in self._spanned(statement)):
                        each.handlers = caught | each.handlers | caught
                case ast.FunctionDef(decorator_list=[*_, maker]):
                    parts = ast.walk(node) if _last_name(maker) == "contextmanager" else ()
                    for part in (each for each in parts if isinstance(each, ast.Yield)):
                        self._own[part.lineno].hands_over = True
            if isinstance(node, ast.stmt):
                body = getattr(node, "body", None) or [
                    c.pattern for c in getattr(node, "cases", ())
                ]
                last = body[0].lineno - 1 if body else node.end_lineno or 0
                line.more = max(line.more, last - node.lineno)
            if isinstance(node, _TESTS):
                for each in self._spanned(node.test):
                    each.is_condition = True
            elif isinstance(node, ast.For):
                line.is_condition = True

    def _spanned(self, node: ast.expr | ast.stmt) -> Iterator[Line]:
        return (self._own[n] for n in range(node.lineno, (node.end_lineno or node.lineno) + 1))


@functools.cache
def globals_of(file: str) -> dict[str, bool]:
    """The names that its top level may bind, each with whether an import does."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        symbols = symtable.symtable("".join(linecache.getlines(file)), file, "exec").get_symbols()
        bound = (each for each in symbols if each.is_imported() or each.is_assigned())
        return {each.get_name(): each.is_imported() for each in bound}
    return {}


@functools.lru_cache(maxsize=1024)
def _line_like(text: str) -> Line:
    chains = {tuple(each.split(".")): bool(call) for each, call in _CHAIN.findall(text)}
    awaited = re.findall(r"\bawait [\w.]*?(\w+)\(", text)
    return Line(chains, set(re.findall(r"(\w+)\(", text)), awaited=set(awaited))


def _chain(node: ast.AST | None) -> Chain:
    if isinstance(node, ast.Attribute):
        return (*way, node.attr) if (way := _chain(node.value)) else ()
    return (node.id,) if isinstance(node, ast.Name) else ()


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def _caught(handler: ast.ExceptHandler) -> list[Chain]:
    classes = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    chains = (_chain(each) for each in classes)
    return [("Exception",) if each in ((), ("BaseException",)) else each for each in chains]


def named(frame: types.FrameType, name: str) -> Any:
    """Before Python 3.13 reading `f_locals` copies them, so it is done only for a local name."""
    code = frame.f_code
    if name in code.co_varnames or name in code.co_cellvars or name in code.co_freevars:
        return frame.f_locals.get(name, UNKNOWN)
    return frame.f_globals.get(name, getattr(builtins, name, UNKNOWN))


def stored(owner: Any, name: str) -> Any:
    """The attribute, if reading it runs no code. A method comes as its function."""
    value = inspect.getattr_static(owner, name, UNKNOWN)
    if type(value) is types.MemberDescriptorType:
        with contextlib.suppress(AttributeError, TypeError):
            return value.__get__(owner)
        return UNKNOWN
    return value
