"""The built-in functions, patterns and parsers that would not see a blank for what it is."""

import builtins
import configparser
import contextlib
import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from branchseed import _native
from branchseed.explore.sandbox.blanks.blank import cell_of, plain
from branchseed.explore.sandbox.blanks.cell import Cell
from branchseed.explore.sandbox.blanks.files import Replace, Stream
from branchseed.explore.sandbox.blanks.take import Take
from branchseed.explore.sandbox.blanks.texts import Match, Text, text_of
from branchseed.explore.sandbox.blanks.things import Thing
from branchseed.explore.wishes import Kind, Want
from branchseed.generation.cases import Const, Display, Node

_MATCHING = ("match", "search", "fullmatch")
_SCANNING = {"findall": 0, "finditer": 0, "split": 0, "sub": 1}  # With the subject's position.
_MALFORMED = "{"


def intercept(take: Take, replace: Replace, stack: contextlib.ExitStack) -> None:
    _built_ins(take, replace)
    for name in (*_MATCHING, *_SCANNING):
        real = vars(re.Pattern)[name]
        stack.callback(_native.set_on_type, re.Pattern, name, real)
        _native.set_on_type(re.Pattern, name, _matching(take, name, real))
    for dotted, (position, kind, write) in _PARSERS.items():
        module, *path, name = dotted.split(".")
        owner: Any = sys.modules.get(module)
        for part in path:
            owner = getattr(owner, part, None)
        if hasattr(owner, name):
            replace(owner, name, _parsing(take, getattr(owner, name), position, kind, write))
    replace(csv, "reader", _rows(csv.reader))
    replace(configparser.RawConfigParser, "_read", _sections(take))


def _built_ins(take: Take, replace: Replace) -> None:
    real_isinstance, real_getattr, real_hasattr = isinstance, getattr, hasattr

    def is_instance(value: Any, classes: Any, /) -> bool:
        cell = cell_of(value)
        return cell.is_a(classes) if cell else real_isinstance(value, classes)

    def has_attribute(value: Any, name: str, /) -> bool:
        cell = cell_of(value)
        if cell is None or name in ("__copy__", "__deepcopy__"):
            return real_hasattr(value, name)
        if cell.form is None and take.user() is None:
            return real_hasattr(str, name)
        if name.startswith("__") or name in ("keys", "items"):
            kind = {"__iter__": "list", "__len__": "list", "__call__": "callable"}.get(name, "dict")
            holds = real_hasattr(cell.form.python if cell.form else str, name)
            take.wish(Want.SHAPE, f"has {name}", (cell.path, Kind("int" if holds else kind)))
            return holds
        form = cell.become("object")
        return form.has(plain(name)) if type(form) is Thing else real_hasattr(form.python, name)

    def get_attribute(value: Any, name: str, /, *default: Any) -> Any:
        if default and cell_of(value) and not has_attribute(value, name):
            return default[0]
        return real_getattr(value, plain(name), *default)

    replace(builtins, "isinstance", is_instance)
    replace(builtins, "hasattr", has_attribute)
    replace(builtins, "getattr", get_attribute)


def _matching(take: Take, name: str, real: Callable[..., Any]) -> Callable[..., Any]:
    position = _SCANNING.get(name, 0)

    def call(pattern: re.Pattern[Any], *arguments: Any, **keywords: Any) -> Any:
        text = text_of(arguments[position]) if arguments[position:] else None
        if text is None:
            return real(pattern, *arguments, **keywords)
        is_text = type(pattern.pattern) is str
        subject = text.text if is_text else text.text.encode(errors="replace")
        result = real(
            pattern, *arguments[:position], subject, *arguments[position + 1 :], **keywords
        )
        if frame := take.behind():
            holds = result if name in _MATCHING else pattern.search(subject)
            text.match(pattern, holds=bool(holds), at=frame)
        if not is_text or not result:
            return result
        if name in _MATCHING:
            return Match(result, text)
        if name == "finditer":
            return (Match(each, text) for each in result)
        if name == "sub":
            return text.pieces([result])[0]
        return [tuple(text.pieces(e)) if type(e) is tuple else text.pieces([e])[0] for e in result]

    return call


def _parsing(
    take: Take, real: Callable[..., Any], position: int, kind: str, write: Callable[[Any], str]
) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        given = arguments[position] if arguments[position:] else None
        text = text_of(given.read() if type(given) is Stream else given)
        if text is None:
            return real(*arguments, **keywords)
        if (cell := _parsed(take, text, kind, write)) is not None:
            return cell.value
        source = io.StringIO(text.text) if type(given) is Stream else text.text
        return real(*arguments[:position], source, *arguments[position + 1 :], **keywords)

    return call


def _parsed(take: Take, text: Text, kind: str, write: Callable[[Any], str]) -> Cell | None:
    """A blank for the parser's result, unless the text has been settled in another way."""
    whole = text.whole
    if whole.cell.is_empty or whole.path in take.pins or whole.text != text.text:
        return None
    if take.caught():
        take.wish(Want.SHAPE, "malformed", (whole.path, _MALFORMED), at=take.behind())
    if whole.parsed is None:
        cell = whole.parsed = whole.cell.child("parsed", "data", kind)
        whole.written = lambda: write(_data(cell.node()))
    return whole.parsed


def _rows(real: Callable[..., Any]) -> Callable[..., Any]:
    def reader(source: Any, *arguments: Any, **keywords: Any) -> Any:
        if type(source) is not Stream:
            return real(source, *arguments, **keywords)
        return (line.split(keywords.get("delimiter", ",")) for line in source)

    return reader


def _sections(take: Take) -> Callable[..., None]:
    real = vars(configparser.RawConfigParser)["_read"]

    class Proxies(dict[str, Any]):
        def __missing__(self, name: str) -> Any:
            return configparser.SectionProxy(self["parser"], name)

    def read(parser: Any, source: Any, name: str) -> None:
        is_blank = type(source) is Stream
        if is_blank and (cell := _parsed(take, source.text, "dict dict str", _ini)):
            parser._sections, parser._proxies = cell.value, Proxies(parser._proxies, parser=parser)
        else:
            real(parser, io.StringIO(source.text.text) if is_blank else source, name)

    return read


def _data(node: Node) -> Any:
    if isinstance(node, Display):
        items = [_data(each) for each in node.items]
        pairs = zip(map(str, items[::2]), items[1::2], strict=False)
        return dict(pairs) if node.kind == "dict" else items
    value = node.value if isinstance(node, Const) else None
    return value.decode("latin-1") if type(value) is bytes else value


def _toml(value: Any, separator: str = "\n") -> str:
    if type(value) is dict:
        pairs = ((k if k.isidentifier() else json.dumps(k), v) for k, v in value.items())
        text = separator.join(f"{k} = {_toml(v, ', ')}" for k, v in pairs if v is not None)
        return text if separator == "\n" else f"{{{text}}}"
    if type(value) is list:
        return f"[{', '.join(_toml(each, ', ') for each in value)}]"
    return json.dumps(value)


def _ini(sections: dict[str, Any]) -> str:
    def lines() -> Iterator[str]:
        for name, options in sections.items():
            yield f"[{name}]\n"
            for key, value in options.items() if type(options) is dict else ():
                yield f"{key} = {value}\n"

    return "".join(lines())


def _csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    tables = [row for row in rows if type(row) is dict]
    names = list(dict.fromkeys(key for row in tables for key in row)) or ["name"]
    writer = csv.DictWriter(text, names, restval="1", lineterminator="\n")
    writer.writeheader()
    writer.writerows(tables)
    return text.getvalue()


# By function: the position of its text, the kind of its result, and how to write that as text.
_PARSERS: dict[str, tuple[int, str, Callable[[Any], str]]] = {
    "ast.literal_eval": (0, "", repr),
    "csv.DictReader": (0, "list dict str", _csv),
    "json.JSONDecoder.decode": (1, "", json.dumps),
    "tomli.load": (0, "dict", _toml),
    "tomli.loads": (0, "dict", _toml),
    "tomllib.load": (0, "dict", _toml),
    "tomllib.loads": (0, "dict", _toml),
    "yaml.load": (0, "", json.dumps),  # JSON is YAML too.
}
