"""Variants of a test whose files and replies are arranged as a person would arrange them."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog
from branchseed.generation.cases import (
    Argument,
    Arranged,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    children,
    mapped,
    mock_of,
    walk,
    with_child,
)

_EXISTENCE = ("os.access", "os.path.exists", "os.path.isdir", "os.path.isfile")
_PATHS = "file", "folder", "nothing"
_FOLDERS = "folder", "other_folder"
_RELATIVE = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")
_CLIENT = re.compile(r"(?:^|_)(?:api|backend|client|gateway|http|redis|repo|repository|service)$")
_ASKS = re.compile(r"get|exists|(^|_)(is|has|can)_")
_FIRST_ERROR = 400
_STREAM = Call("io.StringIO", kind="_io.StringIO", needs=("import io",))
_ECHO = mock_of([("side_effect", Code("lambda value, *_, **__: value", kind="callable"))])


def with_real_paths(case: Case) -> Iterator[Case]:
    """A folder for a file that is named as one, and either for a patch that says it is there."""
    texts = (n.value for e in case.statements for n in walk(e) if isinstance(n, Const))
    paths = dict.fromkeys(e for e in texts if type(e) is str and _RELATIVE.fullmatch(e))
    for index, each in enumerate(case.surroundings):
        others = case.with_arranged(index, None).surroundings
        names = [each.name] * (each.kind == "file" and each.name == made_up.text("folder"))
        names += paths if each.kind == "patch" and each.name in _EXISTENCE else ()
        for name in names:
            real = Arranged("file" if PurePath(name).suffix else "folder", name)
            yield replace(case, surroundings=(*others, real))


def with_folders_named(case: Case) -> Iterator[Case]:
    """A text that is named as a file, and has come to hold files, gets the name of a folder."""
    tops = {each.name.partition("/")[0] for each in case.surroundings if each.kind in _PATHS}
    holders = (e.name.partition("/")[0] for e in case.surroundings if "/" in e.name)
    for old in dict.fromkeys(each for each in holders if PurePath(each).suffix):
        new = next((each for each in _FOLDERS if each not in tops), old)
        around = (
            replace(each, name=new + each.name.removeprefix(old))
            if each.kind in _PATHS and each.name.partition("/")[0] == old
            else each
            for each in case.surroundings
        )
        yield replace(case, surroundings=tuple(around)).swapped(Const(old), Const(new))


def with_files_arranged(case: Case) -> Iterator[Case]:
    """Each has a file among its surroundings in the place of the step that wrote it."""
    for index, step in enumerate(case.steps[:-1]):
        match step:
            case Call("write_text", (Argument(value=Const(str()) as text), *_), receiver):
                match receiver and case.resolved(receiver):
                    case Call(_, (Argument(value=Const(str(name))),)) if _RELATIVE.fullmatch(name):
                        steps = case.steps[:index] + case.steps[index + 1 :]
                        file = Arranged("file", name, text)
                        yield Case(case.objects, steps, (*case.surroundings, file))


def with_streams(case: Case, catalog: Catalog) -> Iterator[Case]:
    """Each passes a stream in memory, where the last call could take one and gets none."""
    last = case.steps[-1]
    if isinstance(last, Call) and (action := catalog.actions.get(last.action)):
        given = {each.parameter for each in last.arguments}
        for each in action.parameters if "" not in given else ():
            is_stream = _STREAM.kind in (part.kind for part in (each.hint, *each.hint.parts))
            if is_stream and each.name not in given and each.passing in ("either", "keyword"):
                arguments = (*last.arguments, Argument(each.name, _STREAM, keyword=True))
                yield case.with_last(replace(last, arguments=arguments))


def with_echoes(case: Case) -> Iterator[Case]:
    """A method that replies with its own name, for want of a better text, echoes its argument."""
    fields = (each for node in case.nodes() if isinstance(node, Call) for each in node.arguments)
    for field in dict.fromkeys(fields):
        own = Const(made_up.text(field.parameter))
        is_made_up = made_up.example(field.parameter) is None
        is_made_up &= not _ASKS.search(field.parameter)
        if is_made_up and field.value == mock_of([("return_value", own)]):
            yield case.swapped(field.value, _ECHO)


def with_mock_replies(case: Case) -> Iterator[Case]:
    yield from (mapped(case, way) for way in (_as_mock_reply, _with_mock_clients))


def _with_mock_clients(node: Node) -> Node:
    """A dict has a `get` too, but nobody passes one as a client."""
    for index, each in enumerate(node.arguments if isinstance(node, Call) else ()):
        match each:
            case Argument(name, Display("dict", (_, reply))) if _CLIENT.search(name):
                client = mock_of([("get", mock_of([("return_value", reply)]))])
                node = with_child(node, index, client)
    return node


def _as_mock_reply(node: Node) -> Node:
    """The engine builds a library's real response, which takes three calls to spell."""
    if isinstance(node, Call) and node.name.endswith("addinfourl") and node.arguments:
        return node.arguments[0].value
    is_built = isinstance(node, Call) and node.name.endswith("().build_response")
    match children(children(node)[-1]) if is_built and children(node) else ():
        case Call(arguments=(Argument(value=Const(bytes(content))),)), headers, Const(int(code)), _:
            return _mock_reply(content, headers, code)
    return node


def _mock_reply(content: bytes, headers: Node, code: int) -> Node:
    text = content.decode(errors="replace")
    fields: list[tuple[str, Node]] = [("status_code", Const(code)), ("headers", headers)]
    fields += ("ok", Const(code < _FIRST_ERROR)), ("text", Const(text)), ("content", Const(content))
    try:
        reply = "return_value", _spelt(json.loads(text))
    except ValueError:
        return mock_of(fields)
    return mock_of([*fields, ("json", mock_of([reply]))])


def _spelt(data: object) -> Node:
    if isinstance(data, dict):
        return Display("dict", tuple(_spelt(part) for pair in data.items() for part in pair))
    return Display("list", tuple(map(_spelt, data))) if isinstance(data, list) else Const(data)
