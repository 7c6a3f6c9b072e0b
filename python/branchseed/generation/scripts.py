"""A case as source text, in which each mock has a name and is set up line by line."""

import builtins
import functools
import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass

from branchseed.generation.cases import (
    ABSENT,
    MOCK,
    SCRIPTED,
    Arranged,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    children,
    needs_of,
    object_at,
    source,
    with_child,
)
from branchseed.generation.consumers import THROW, THROWING

_OPTIONS = ("spec",)
_TAKEN = frozenset(("clock", "io", "mock", "os", "outcome", "pathlib", "pytest", "result", "types"))


@dataclass(frozen=True, slots=True)
class Script:
    """A case as the sandbox takes it: one statement per line."""

    lines: tuple[str, ...]
    needs: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    """The lines that make its classes, its files and its mocks."""
    within: tuple[str, ...] = ()
    """The items of a `with` statement around `lines`, which arrange the other surroundings."""

    @property
    def text(self) -> str:
        return "\n".join((*self.before, *(f"# with {each}" for each in self.within), *self.lines))


def script_of(case: Case) -> Script:
    nodes = list(case.nodes())
    mocks = _Mocks(nodes)
    files, within, needs = _arranging(case.surroundings, mocks)
    lines = [
        f"{object_at(index).text} = " * (index < len(case.objects)) + source(mocks.named(node))
        for index, node in enumerate(case.statements)
    ]
    for each in (each for each in case.surroundings if each.kind == "thrown"):
        lines[-1] = f"{THROW}({lines[-1]}, {source(mocks.named(each.value))})"
        needs.append(THROWING)
    needs += needs_of((*(each.value for each in case.surroundings), *case.statements))
    # Another test may have other classes of the same names.
    passed = (node for node in nodes if isinstance(node, Code) and node.kind == "type")
    classes = dict.fromkeys(need for need in needs_of(passed) if need.startswith("class "))
    shared = tuple(dict.fromkeys(need for need in needs if need not in classes))
    return Script(tuple(lines), shared, (*classes, *files, *mocks.lines), tuple(within))


def _arranging(
    surroundings: Iterable[Arranged], mocks: "_Mocks"
) -> tuple[list[str], list[str], list[str]]:
    """The lines, the items of `with`, and their imports."""
    lines: list[str] = []
    within: list[str] = []
    variables: list[Node] = []
    diverted: list[Node] = []
    for each in (each for each in surroundings if each.kind != "thrown"):
        value = source(mocks.named(each.value, each.name.rpartition(".")[2]))
        if each.kind == "variable":
            variables += Const(each.name), each.value
        elif each.kind == "moment":
            within.append(f"_fixed_clock({value}) as clock")
        elif each.kind == "patch":
            within.append(f"mock.patch({each.name!r}, {value}{', create=True' * each.creates})")
        elif each.name.startswith("/"):
            is_folder = each.kind == "folder"
            content = Const(False) if is_folder or each.kind == "nothing" else each.value
            diverted += Const(each.name + "/" * is_folder), content
        else:
            lines += [line for line in _making(each, value) if line not in lines]
    if variables:
        within.insert(0, f"mock.patch.dict(os.environ, {source(Display('dict', (*variables,)))})")
    if diverted:
        within.insert(0, f"_own_files('/', {source(Display('dict', (*diverted,)))})")
    needs = ["import os"] * bool(variables) + ["import pathlib"] * bool(lines)
    return lines, within, needs + [MOCK] * any(each.startswith("mock.") for each in within)


def _making(entry: Arranged, text: str) -> list[str]:
    def path(name: str) -> str:
        return f"pathlib.Path({name!r})" + ".expanduser()" * name.startswith("~/")

    folder = entry.name if entry.kind == "folder" else entry.name.rpartition("/")[0]
    lines = [f"{path(folder)}.mkdir(parents=True, exist_ok=True)"] * (folder not in ("", "~"))
    is_ascii = isinstance(entry.value, Const) and str(entry.value.value).isascii()
    given = text if is_ascii else f"{text}, 'utf-8'"
    return lines + [f"{path(entry.name)}.write_text({given})"] * (entry.kind != "folder")


class _Mocks:
    """A constructor's keywords would not do: `name`, `parent` and others mean something else."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.lines: list[str] = []
        self._nodes = iter(nodes)
        self._taken: set[str] = set()

    def named(self, node: Node, name: str = "", *, is_assigned: bool = False) -> Node:
        """With a name in the place of each mock that is set up, or assigned to an object."""
        if _is_mock(node) and (children(node) or is_assigned):
            name = self._free(name)
            self._assign(name, node)
            return Code(name)
        for index, child in enumerate(children(node)):
            if not isinstance(child, Const | Code):
                given = node.arguments[index : index + 1] if isinstance(node, Call) else ()
                inner = (
                    (given[0].parameter or getattr(node, "name", "")) if given else singular(name)
                )
                is_value = bool(given) and getattr(node, "form", "") == "set"
                if (changed := self.named(child, inner, is_assigned=is_value)) is not child:
                    node = with_child(node, index, changed)
        return node

    def _assign(self, target: str, node: Node, given: str = "") -> None:
        """`given` is the class of the mock that is there already, if any."""
        if node == ABSENT:
            self.lines.append(f"del {target}")
            return
        if not _is_mock(node):
            parts = [each for each in target.split(".") if each not in SCRIPTED]
            name = "reply" if target.endswith(SCRIPTED) else parts[-1]
            self.lines.append(f"{target} = {source(self.named(node, name))}")
            return
        assert isinstance(node, Call)
        options = tuple(each for each in node.arguments if each.parameter in _OPTIONS)
        if options or (
            given != node.name and (given, node.name) != ("mock.MagicMock", "mock.Mock")
        ):
            self.lines.append(f"{target} = {source(Call(node.name, options))}")
            given = node.name
        for each in node.arguments:
            if each not in options:
                is_there = not options and given != "mock.AsyncMock"
                self._assign(f"{target}.{each.parameter}", each.value, given * is_there)

    def _free(self, wanted: str) -> str:
        for node in self._nodes:
            if isinstance(node, Code) or (isinstance(node, Call) and node.receiver is None):
                text = node.text if isinstance(node, Code) else node.name
                self._taken.update(re.findall(r"(?<![.\w])\w+", text))
        stem = wanted.strip("_").lower() if wanted.strip("_").isidentifier() else "item"
        is_reserved = stem in _TAKEN or hasattr(builtins, stem) or keyword.iskeyword(stem)
        name = f"fake_{stem}" if is_reserved or stem.startswith(("subject", "test")) else stem
        for other in (name, f"fake_{stem}", f"other_{stem}"):
            if other not in self._taken:
                name = other
                break
        count = 2
        while name in self._taken:
            name, count = f"{stem}_{count}", count + 1
        self._taken.add(name)
        return name


def _is_mock(node: Node) -> bool:
    return isinstance(node, Call) and node.kind == "mock"


@functools.lru_cache(maxsize=4096)
def singular(name: str) -> str:
    if re.search(r"\w[^aeioukv]ies$", name):
        return f"{name[:-3]}y"
    if re.search(r"(x|ss|sh|[^a]ch)es$", name):
        return name[:-2]
    return name[:-1] if re.search(r"[^su]s$", name) else name
