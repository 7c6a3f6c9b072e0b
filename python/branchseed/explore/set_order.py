"""Whether the order of a module's sets can show, so that its tests need more hash seeds.

Most sets only answer `in`. Any use that is not known to be blind to the order counts as showing it.
"""

import ast
import collections
from collections.abc import Iterable

_MAKERS = ("set", "frozenset")
_BLIND_FUNCTIONS = frozenset((*_MAKERS, "bool", "isinstance", "len", "sorted"))
_QUESTIONS = ("isdisjoint", "issubset", "issuperset")
_DERIVING_METHODS = frozenset(("copy", "difference", "intersection", "union"))
_DERIVING_SIGNS = ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub


def shows_set_order(tree: ast.Module, names: Iterable[str]) -> bool:
    """`names` are the module's globals that hold a set, which it may have imported."""
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    readers: dict[str, list[ast.AST]] = collections.defaultdict(list)
    for node in parents:
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                readers[name].append(node)
    sets: list[ast.AST] = [node for node in parents if isinstance(node, ast.Set | ast.SetComp)]
    sets += (node for name in (*_MAKERS, *names) for node in readers.pop(name, ()))
    for node in sets:
        match parent := parents[node]:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                sets += readers.pop(name, ())
            case ast.Call(function) if function is node:
                sets.append(parent)
            case ast.BinOp(op=sign) if isinstance(sign, _DERIVING_SIGNS):
                sets.append(parent)
            case ast.Attribute(_, method) if method in _DERIVING_METHODS:
                sets.append(parent)
            case _ if not _is_blind(parent):
                return True
    return False


def _is_blind(user: ast.AST) -> bool:
    """A sort by a key leaves ties in the order that they came in."""
    match user:
        case ast.Compare() | ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
            return True
        case ast.Call(ast.Name(function), _, []):
            return function in _BLIND_FUNCTIONS
        case ast.Attribute(_, method):
            return method in (*_QUESTIONS, "add", "discard", "remove", "update")
        case ast.Call(ast.Attribute(_, method)):
            return method in _QUESTIONS
    return False
