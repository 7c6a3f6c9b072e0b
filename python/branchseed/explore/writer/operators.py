"""Writes calls of special methods as a person would: `subject == other`, `len(subject)`."""

import ast
import keyword
from collections.abc import Container
from dataclasses import replace

from branchseed.generation.scripts import Script

_ARITHMETIC = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
    "lshift": "<<",
    "rshift": ">>",
}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FUNCTIONS = (
    *("abs", "bool", "bytes", "complex", "dir", "float", "hash", "int", "iter", "len"),
    *("next", "repr", "reversed", "round", "str"),
)
# By the method's name and its number of arguments. {0} is the receiver.
_FORMS = {
    **{(name, 1): f"{{0}} {sign} {{1}}" for name, sign in (_ARITHMETIC | _COMPARISONS).items()},
    **{(f"r{name}", 1): f"{{1}} {sign} {{0}}" for name, sign in _ARITHMETIC.items()},
    **{(name, 0): f"{name}({{0}})" for name in _FUNCTIONS},
    **{(name, 1): f"{name}({{0}}, {{1}})" for name in ("divmod", "format", "getattr", "delattr")},
    ("neg", 0): "-{0}",
    ("pos", 0): "+{0}",
    ("invert", 0): "~{0}",
    ("contains", 1): "{1} in {0}",
    ("getitem", 1): "{0}[{1}]",
    ("setitem", 2): "{0}[{1}] = {2}",
    ("delitem", 1): "del {0}[{1}]",
    ("setattr", 2): "setattr({0}, {1}, {2})",
}

_HASHES = "hash(subject) == hash("


def with_operators(script: Script, shadowed: Container[str]) -> Script:
    """An operator may try the other operand too, so the caller must see that nothing changed."""
    lines = tuple(_rewrite(line, shadowed) for line in script.lines)
    # A hash's number is no one's to rely on, but it must be that of an equal object.
    if lines[1:] == ("hash(subject)",) and lines[0].startswith("subject = "):
        lines = lines[0], f"{_HASHES}{lines[0].removeprefix('subject = ')})"
    return replace(script, lines=lines)


def compares_hashes(script: Script) -> bool:
    return script.lines[-1].startswith(_HASHES)


def _rewrite(line: str, shadowed: Container[str]) -> str:
    """A statement can only stand for the whole line."""

    def spelt(node: ast.AST) -> ast.stmt | None:
        match node:
            case ast.Call(ast.Attribute(owner, method), operands, []):
                name = method.removeprefix("__").removesuffix("__")
                form = _FORMS.get((name, len(operands)))
                if form and method == f"__{name}__" and name not in shadowed:
                    match name, operands:
                        case "getattr", [ast.Constant(str(field))] if _is_public(field):
                            form = f"{{0}}.{field}"
                    parts = (f"({ast.unparse(each)})" for each in (owner, *operands))
                    return ast.parse(form.format(*parts)).body[0]
        return None

    class Operators(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            natural = spelt(self.generic_visit(node))
            return natural.value if isinstance(natural, ast.Expr) else node

        def visit_Expr(self, node: ast.Expr) -> ast.AST:
            return spelt(self.visit(node.value)) or self.generic_visit(node)

    return ast.unparse(Operators().visit(ast.parse(line))) if "__(" in line else line


def _is_public(name: str) -> bool:
    return name.isidentifier() and name[0] != "_" and not keyword.iskeyword(name)
