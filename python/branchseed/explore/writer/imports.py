"""Collects what a test file must import and define, and writes its head."""

import ast
import builtins
import re
import sys
import textwrap
from collections.abc import Mapping, Sequence

from branchseed.explore import limits
from branchseed.explore.sandbox.spelling import UNSPELT
from branchseed.explore.writer import layout
from branchseed.generation.names import bound_names, free_names

# pytest would take these for tests, fixtures or settings of the file's own.
_MEANS_SOMETHING = re.compile(r"test|Test|pytest|(setup|teardown|setUp|tearDown)(_?[a-zA-Z]+)?$")


class Imports:
    def __init__(self, module: str, module_names: Mapping[str, str]) -> None:
        self._module = module
        self._module_names = module_names
        self._bound: dict[str, str] = {}
        self._plain: set[tuple[str, str]] = set()
        self._from: dict[str, set[str]] = {}
        self._definitions: dict[str, None] = {}
        self._outer = self
        self._packages: Sequence[str] = ()

    def within_a_function(self, packages: Sequence[str]) -> "Imports":
        """One for a test that imports from these packages by itself, and defines what it needs."""
        inner = Imports(self._module, self._module_names)
        inner._bound, inner._outer, inner._packages = self._bound, self, packages
        return inner

    def claim(self, name: str) -> bool:
        """For a function of the file. False if the name means something else already."""
        return self._bound.setdefault(name, "a fixture") == "a fixture"

    def reserve(self, tree: ast.AST, needs: Sequence[str]) -> None:
        """Sees to the names of code that cannot be renamed, built-in ones included."""
        offered = {name: need for need in needs for name in bound_names(need)}
        functions = (node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        self._bound.update(dict.fromkeys((name for name in functions if name[0] == "_"), ""))
        for name in free_names(tree):
            if name in offered:
                self._bind(name, offered[name], ())
            elif hasattr(builtins, name):
                self._bound[name] = ""

    def provide(self, tree: ast.AST, needs: Sequence[str], local: Sequence[str] = ()) -> None:
        """Sees to every name in the tree but the local ones, and renames those that would clash."""
        offered: dict[str, list[str]] = {}
        for need in needs:
            for name in bound_names(need):
                offered.setdefault(name, []).append(need)
        renamed = {}
        for name in free_names(tree):
            known = [self._module_names[name]] if name in self._module_names else []
            for statement in offered.get(name, known) if name not in local else ():
                renamed[name] = self._bind(name, statement, needs)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = renamed.get(node.id, node.id)

    def _bind(self, name: str, statement: str, needs: Sequence[str]) -> str:
        node = ast.parse(statement).body[0]
        if not isinstance(node, ast.Import | ast.ImportFrom):
            own = [inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)]
            own += (
                inner.id
                for inner in ast.walk(node)
                if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
            )
            self.provide(node, [need for need in needs if need != statement], own)
            self._definitions[ast.unparse(node).replace(":\n\n", ":\n")] = None
            return name
        alias = next(a for a in node.names if (a.asname or a.name.partition(".")[0]) == name)
        home = node.module if isinstance(node, ast.ImportFrom) else None
        meaning = f"{home}:{alias.name}" if home else alias.name if alias.asname else name
        free = f"_{name}" if _MEANS_SOMETHING.match(name) and meaning != "pytest" else name
        while self._bound.setdefault(free, meaning) != meaning:
            free += "_"
        holder = self if (home or alias.name).partition(".")[0] in self._packages else self._outer
        if home == UNSPELT:
            self._bind("importlib", "import importlib", ())
            module = layout.flat(ast.Constant(self._module))
            self._definitions[f"{free} = importlib.import_module({module}).{alias.name}"] = None
        elif home:
            entry = alias.name if free == alias.name else f"{alias.name} as {free}"
            holder._from.setdefault(home, set()).add(entry)
        elif alias.asname or free == name:
            holder._plain.add((alias.name, free if alias.asname else ""))
        else:
            holder._plain.add((name, free))
            if alias.name != name:  # Only this loads the submodule.
                holder._plain.add((alias.name, ""))
        return free

    def blocks(self, package: str, indent: str = "") -> list[str]:
        """The standard library, other packages, and the one under test, then definitions."""
        groups: list[list[str]] = [[], [], []]

        def group(module: str) -> list[str]:
            root = module.partition(".")[0]
            return groups[2 if root == package else 0 if root in sys.stdlib_module_names else 1]

        for module, alias in sorted(self._plain):
            group(module).append(f"import {module} as {alias}" if alias else f"import {module}")
        for module, names in sorted(self._from.items()):
            ordered = sorted(names, key=_constants_then_classes)
            line = f"from {module} import {', '.join(ordered)}"
            if len(indent + line) > limits.LINE_LENGTH:
                line = f"from {module} import (\n" + "".join(f"    {n},\n" for n in ordered) + ")"
            group(module).append(line)
        head = "\n\n".join("\n".join(lines) for lines in groups if lines)
        return [textwrap.indent(block, indent) for block in (head, *self._definitions) if block]


def _constants_then_classes(entry: str) -> tuple[int, str, str]:
    name = entry.partition(" ")[0]
    rank = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    return rank, name.lower(), entry
