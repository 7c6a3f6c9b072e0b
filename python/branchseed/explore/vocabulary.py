"""What a project's own text says about its names: the kind of value each holds, and examples.

It only tells likely values from unlikely ones. A run decides whether one of them will do.
"""

import ast
import collections
import contextlib
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path

from branchseed import _native
from branchseed.explore import limits, made_up
from branchseed.explore.usage import Usage
from branchseed.generation.cases import Const, Node, kind_of
from branchseed.generation.scripts import singular

_Key = tuple[str, str]
"""A function or a class, or nothing for any of them, and a name in it."""

_BY_METHOD = {
    **dict.fromkeys((name for name in dir(str) if name[0] != "_"), "str"),
    **dict.fromkeys(("get", "items", "keys", "values", "setdefault", "update"), "dict"),
    **dict.fromkeys(("append", "extend", "insert", "sort"), "list"),
    **dict.fromkeys(("add", "clear", "copy", "count", "decode", "index", "pop", "remove"), ""),
}
_DISPLAYS = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.DictComp: "dict"}
_FITTING = {
    "str": ("str", "bytes"),
    "int": ("int", "float"),
    "list": ("list", "tuple", "set", "dict", "iterator"),
}
_ON_FOLDERS = frozenset(("os.listdir", "os.scandir", "os.walk", "path.isdir", "path.join"))
_HINTS = frozenset(("tested", "iterated", "passed", "ordered"))
_PLAIN = ("str", "bytes", "int", "float", "bool", "list", "tuple", "set", "dict")
FLAG = re.compile(
    r"(is|has|can|should|(use|allow|ignore|skip|force|support|need|require|(en|dis)able)s?|no)_"
    r"|(validate|verify|show|keep|with|auto|reuse|capture|preload)_"
    r"|.*_mode$|[a-z_]{3,}ed$|(null|deferr|edit|writ|read)able$|(always|unique)$|.*isatty$"
)
_BY_SHAPE = (
    ("int", re.compile(r"(max|min|num|n|per)_(?!name|ver|date|time$)|.*_per_")),
    ("list", re.compile(r"(?!.*_to_).*_(list|set)$")),
    ("dict", re.compile(r"(?!.*_to_).*_(dict|map|mapping)$")),
)
_ANNOTATED = re.compile(r"(?:\w+\.)?(?:Optional\[)?(?:\w+\.)?(\w+)(?:\[.*\])?\]?(?: \| None)?")
_BY_ANNOTATION = {
    **{each: each for each in ("str", "int", "bool", "list", "dict")},
    **dict.fromkeys(("sequence", "iterable"), "list"),
    "mapping": "dict",
}
FUNCTION = re.compile(r"(^|_)(callback|fn|func|function|predicate)$")
_DOCUMENTED = re.compile(
    r"(?m)^\s*(?::type )?(\w+)\s*(?::|\()\s*(str|int|bool|list|dict)(?:ing|eger|ean)?\b"
)
_SAMPLE = re.compile(r"(?<![^\s'\"])[\w/~][\w~-]*(?:[/.:@=+,]+[\w~-]+)+")
_REAL = re.compile(r"[^_A-Z]*(://|@|\d[.:/]\d|/.*\.)[^_A-Z]*")


class Vocabulary:
    """The first file is the module, and counts for more than the others."""

    def __init__(self, files: Iterable[str] = (), usage: Usage | None = None) -> None:
        self._usage = usage or Usage()
        self.texts: list[str] = []
        """Addresses, paths and the like, from comments and docstrings."""
        self.known: set[Node] = set()
        """The examples for all names."""
        self._votes: dict[_Key, collections.Counter[str]] = collections.defaultdict(
            collections.Counter
        )
        self._examples: dict[_Key, collections.Counter[Node]] = collections.defaultdict(
            collections.Counter
        )
        self._results: dict[str, tuple[str, ...]] = {}
        self._parts: dict[str, tuple[str, ...]] = {}
        self._keys: set[str] = set()
        self._questions: set[_Key] = set()
        self._parameters: dict[str, list[str]] = {}
        self._calls: list[ast.Call] = []
        for number, file in enumerate(files):
            with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
                source = Path(file).read_bytes()
                self._read(ast.parse(source), "", "", 1 if number else 3)
                self._read_comments(b"" if number else source)
        for call in self._calls:
            self._read_call(call)
        self._calls.clear()

    def kind(self, scope: str, name: str) -> str:
        """One of "str", "int", "bool", "list", "dict" and "object", or nothing if unknown."""
        name = name.strip("_")
        votes: dict[str, int] = self._votes.get((scope, name), {})
        is_ordered = "ordered" in votes
        if not votes.keys() - _HINTS:
            votes = self._votes.get(("", name), {})
        firm = {kind: count for kind, count in votes.items() if kind not in _HINTS}
        if firm:
            best = max(firm, key=firm.__getitem__)
            return best if best != "any" and firm[best] >= 0.7 * sum(firm.values()) else ""
        if (used := self._usage.kind(name)) in _BY_ANNOTATION.values():
            return used
        if "iterated" in votes:
            return "list"
        if FUNCTION.search(name):
            return "object"
        if FLAG.match(name):
            return "bool"
        if shaped := next((kind for kind, form in _BY_SHAPE if form.match(name)), ""):
            return shaped
        usual = made_up.example(name)
        if is_ordered if usual == made_up.text("value") else usual is None and "ordered" in votes:
            return "int"
        if usual is not None:
            return type(usual).__name__ if usual != made_up.text("value") or name == "name" else ""
        return "list" if singular(name) != name else "bool" if [*votes] == ["tested"] else ""

    def misfits(self, scope: str, name: str, node: Node) -> bool:
        """Whether a plain value stands where the code's use of the name wants another kind."""
        wanted, kind = self.kind(scope, name), kind_of(node)
        return bool(wanted) and kind in _PLAIN and kind not in _FITTING.get(wanted, (wanted,))

    def examples(self, scope: str, name: str) -> list[Node]:
        """The commonest first. What others pass as any `value` or `text` says nothing."""
        is_vague = made_up.text(name) in (made_up.text("value"), made_up.text("text"))
        keys = [(scope, name)] + [("", name)] * (not is_vague or name == "name")
        counts = (self._examples[key].most_common() for key in keys if key in self._examples)
        used = (Const(each) for each in self._usage.examples(name) if _is_example(name, each))
        return list(dict.fromkeys((*(node for each in counts for node, _ in each), *used)))

    def is_key(self, text: str) -> bool:
        """Whether the code looks something up under that name."""
        return text in self._keys

    def is_used(self, name: str) -> bool:
        """Whether the project looks that name up, or gives it a value anywhere."""
        return self.is_key(name) or bool(self._usage.values(name))

    def is_question(self, scope: str, function: str) -> bool:
        """Whether that scope takes what its argument returns for true or false."""
        return (scope, function) in self._questions

    def results(self, function: str) -> tuple[str, ...]:
        """The names into which a caller unpacks what it returns."""
        return self._results.get(function, ())

    def parts(self, name: str) -> tuple[str, ...]:
        """The names into which a value of that name is unpacked."""
        return self._parts.get(name, ())

    def note(self, scope: str, name: str, node: Node, *, is_general: bool = False) -> None:
        """Of a value that has really been passed. A general one is an example in any scope."""
        if isinstance(node, Const) and _is_example(name, node.value):
            for key in {(scope, name), ("", name)} if is_general else {(scope, name)}:
                self._examples[key][node] += 1
            self.known.add(node)
        if kind_of(node) in ("str", "int", "bool", "list", "dict"):
            self._vote(scope, name, kind_of(node), 2)

    def _vote(self, scope: str, name: str, kind: str, weight: int) -> None:
        for key in {(scope, name.strip("_")), ("", name.strip("_"))} if name and kind else ():
            self._votes[key][kind] += weight

    def _read(self, node: ast.AST, scope: str, cls: str, weight: int) -> None:
        if isinstance(node, ast.ClassDef):
            scope = cls = node.name
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            scope = cls if node.name == "__init__" else node.name
            names = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
            self._parameters.setdefault(scope, [e for e in names if e not in ("self", "cls")])
            for name, default in zip(names[::-1], node.args.defaults[::-1], strict=False):
                self._vote(scope, name, _literal_kind(default), 2 * weight)
        elif isinstance(node, ast.Call):
            self._calls.append(node)
        match node:
            case ast.Expr(ast.Constant(str(text))):
                self._read_docstring(text, scope, weight)
            case ast.arg(name, ast.expr() as annotation) | ast.AnnAssign(
                ast.Name(name) | ast.Attribute(_, name), annotation
            ):
                found = _ANNOTATED.fullmatch(ast.unparse(annotation).strip("'"))
                self._vote(
                    scope, name, _BY_ANNOTATION.get(found[1].lower(), "") if found else "", weight
                )
            case ast.Assign([ast.Tuple(targets)], ast.Call(function)) | ast.For(
                ast.Tuple(targets), ast.Call(function)
            ) if _name(function) not in ("enumerate", "items", "zip"):
                self._results.setdefault(_name(function), tuple(map(_name, targets)))
            case ast.Assign([ast.Tuple(targets)], whole) if _name(whole):
                self._parts.setdefault(_name(whole), tuple(map(_name, targets)))
            case ast.For(ast.Tuple(targets), rows) | ast.comprehension(ast.Tuple(targets), rows):
                self._parts.setdefault(singular(_name(rows)), tuple(map(_name, targets)))
            case ast.Call(ast.Attribute(owner, name), [first, *_]) if (
                f"{_name(owner)}.{name}" in _ON_FOLDERS
            ):
                self.note(scope, _name(first), Const(made_up.text("folder")))
        if isinstance(node, ast.Subscript | ast.Call):
            self._keys.add(_name(node))
        for part, kind in _uses(node):
            self._vote(scope, _name(part), kind, weight)
            if kind == "tested" and isinstance(part, ast.Call) and isinstance(part.func, ast.Name):
                self._questions.add((scope, _name(part.func)))
        for child in ast.iter_child_nodes(node):
            self._read(child, scope, cls, weight)

    def _read_docstring(self, text: str, scope: str, weight: int) -> None:
        for name, kind in _DOCUMENTED.findall(text):
            self._vote(scope, name, kind, 4 * weight)
        for line in re.findall(r">>> (.*)", text):
            with contextlib.suppress(SyntaxError):
                self._calls += (n for n in ast.walk(ast.parse(line)) if isinstance(n, ast.Call))
        self._sample(text if weight > 1 else "")

    def _read_comments(self, source: bytes) -> None:
        for token in tokenize.tokenize(io.BytesIO(source).readline):
            is_past_the_head = token.start[0] > limits.HEAD_LINES
            self._sample(
                token.string if token.type == tokenize.COMMENT and is_past_the_head else ""
            )

    def _sample(self, prose: str) -> None:
        for text in _SAMPLE.findall(prose):
            is_short = len(text) <= limits.EXAMPLE_LENGTH and text.isascii()
            if is_short and _REAL.fullmatch(text) and not _native.is_secret("", text):
                self.texts.append(text)

    def _read_call(self, call: ast.Call) -> None:
        function = _name(call.func)
        given = list(zip(self._parameters.get(function, ()), call.args, strict=False))
        given += ((each.arg, each.value) for each in call.keywords if each.arg)
        for name, value in given if function in self._parameters else ():
            if isinstance(value, ast.Constant):
                self.note(function, name, Const(value.value))
            else:
                self._vote(function, name, _literal_kind(value), 2)


def _is_example(name: str, value: object) -> bool:
    text = value if isinstance(value, str) else ""
    is_short = len(text) <= limits.EXAMPLE_LENGTH and not _native.is_secret(name, ascii(text))
    return bool(value) and type(value) in (str, int, float) and is_short and text.isascii()


def _uses(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """The parts of it whose kind it shows."""
    match node:
        case (
            ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right])
            | ast.BinOp(left, ast.Sub() | ast.FloorDiv() | ast.Pow(), right)
            | ast.AugAssign(left, ast.Sub() | ast.Mult(), right)
        ):
            yield from ((left, "ordered"), (right, "ordered"))
    match node:
        case ast.Attribute(owner, name) if not name.startswith("__"):
            yield owner, _BY_METHOD.get(name, "object")
        case ast.Subscript(owner, ast.Constant(str())):
            yield owner, "dict"
        case ast.For(iter=items) | ast.comprehension(iter=items) | ast.Starred(items):
            yield items, "iterated"
        case ast.Call(ast.Name("enumerate" | "list" | "set" | "sorted" | "tuple"), [items]):
            yield items, "iterated"
        case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test):
            yield test, "tested"
        case ast.BoolOp(_, values):
            yield from ((each, "tested") for each in values)
        case ast.Assign([target], value):
            yield target, _literal_kind(value)
        case ast.Compare(
            left, [ast.In() | ast.NotIn()], [ast.Tuple([one, *_]) | ast.List([one, *_])]
        ):
            yield left, _literal_kind(one)
        case ast.Compare(_, [ast.In() | ast.NotIn()]) | ast.BinOp(_, ast.Mod() | ast.Mult()):
            pass
        case ast.Compare(left, _, [right]) | ast.BinOp(left, _, right):
            yield from ((left, _literal_kind(right)), (right, _literal_kind(left)))
        case ast.Call(ast.Name("isinstance" | "callable"), [value, *_]):
            yield from [(value, "any")] * 3
        case ast.Call(ast.Attribute(ast.Attribute(_, "path") | ast.Name("re")), values):
            yield from ((each, "str") for each in values[:2])
        case ast.Call(ast.Name("range"), values):
            yield from ((each, "int") for each in values)
        case ast.Call(ast.Name("dict"), [value]):
            yield value, "dict"
        case ast.Call(ast.Name() as function):
            yield function, "object"
    if isinstance(
        node, ast.Call | ast.List | ast.Tuple | ast.Dict | ast.FormattedValue | ast.Return
    ):
        parts = ast.iter_child_nodes(node)
        yield from ((each, "passed") for each in parts if isinstance(each, ast.expr))


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
        case ast.Call(ast.Attribute(_, method), [ast.Constant(str(name)), *_]):
            return name if method.partition("_")[0] in ("get", "pop") else ""
    return ""


def _literal_kind(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        kind = type(node.value).__name__
        return kind if kind in ("str", "int", "bool") else ""
    return "str" if isinstance(node, ast.JoinedStr) else _DISPLAYS.get(type(node), "")
