"""A seed's surroundings, as a case has them. What must be absent is so in a test's own place."""

import ast
import collections
import datetime
from collections.abc import Iterator

from branchseed.generation.cases import (
    PROGRAM,
    Argument,
    Arranged,
    Call,
    Code,
    Const,
    Display,
    Node,
    mock_of,
)
from branchseed.generation.names import bound_names, free_names
from branchseed.results import Seed, Surrounding


def surroundings_of(seed: Seed) -> Iterator[Arranged]:
    answers = collections.defaultdict(list)
    for each in seed.surroundings:
        match each:
            case Surrounding("variable" | "file", name, str(text)):
                yield Arranged(each.kind, name, Const(text))
            case Surrounding("folder", name) if name not in (".", "~/"):
                yield Arranged("folder", name)
            case Surrounding("input", _, str(text)):
                stream = Call("io.StringIO", (Argument("", Const(text)),), needs=("import io",))
                yield Arranged("patch", "sys.stdin", stream)
            case Surrounding("arguments", _, list(words)):
                yield Arranged("patch", "sys.argv", Display("list", (PROGRAM, *map(Const, words))))
            case Surrounding("moment", _, int(seconds)):
                moment = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds)
                yield Arranged("moment", value=Const(str(moment)))
            case Surrounding("setting", name, str(text)):
                yield Arranged("patch", name, _node(ast.parse(text, mode="eval").body, seed))
            case Surrounding("reply" | "failure", name, str(text)):
                answers[name].append((each.kind, _node(ast.parse(text, mode="eval").body, seed)))
    for name, given in answers.items():
        kind, node = given[0]
        node = Display("list", tuple(node for _, node in given)) if given[1:] else node
        field = "return_value" if kind == "reply" and not given[1:] else "side_effect"
        yield Arranged("patch", name, mock_of([(field, node)]))


def _node(tree: ast.expr, seed: Seed) -> Node:
    def needs(part: ast.expr) -> tuple[str, ...]:
        return tuple(line for line in seed.imports if {*bound_names(line)} & {*free_names(part)})

    match tree:
        case ast.Constant(value) if value is not ...:
            return Const(value)
        case ast.List(items) | ast.Tuple(items):
            return Display(type(tree).__name__.lower(), tuple(_node(each, seed) for each in items))
        case ast.Dict(keys, values) if all(keys):
            pairs = zip(keys, values, strict=True)
            return Display("dict", tuple(_node(e, seed) for pair in pairs for e in pair if e))
        case ast.Call(function, given, named) if all(each.arg for each in named):
            name = ast.unparse(function)
            fields = [(str(each.arg), _node(each.value, seed)) for each in named]
            if name.endswith("Mock") and not given:
                return mock_of(fields, name.rpartition(".")[2])
            arguments = [Argument("", _node(each, seed)) for each in given]
            arguments += (Argument(field, value, keyword=True) for field, value in fields)
            return Call(name, tuple(arguments), needs=needs(function))
    return Code(ast.unparse(tree), needs(tree))
