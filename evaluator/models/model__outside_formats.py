"""Files in other formats than lines and JSON.

Where a parser is the first to read a file, what it gives is the input, and the file's text is
written from that. So no parser has to be run backwards.
"""

import json
import re
from typing import Any

from _evaluator import in_part, is_known, outside, plain, sort_of, traced_as, unknown, untraced
from _outside.files import compose, find

_WORD = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_. /@+-]*(?<! )")
_PLAIN_CELL = re.compile(r"[ !#-+\--~]*")
_ABSENT = object()


def _is_simple(value: Any) -> bool:
    """Whether JSON spells it as TOML and YAML do, apart from a table's own marks."""
    if isinstance(value, dict):
        return all([isinstance(key, str) and _is_simple(key) for key in value]) and all(
            [_is_simple(item) for item in value.values()]
        )
    if isinstance(value, list):
        return all([_is_simple(item) for item in value])
    if isinstance(value, str):
        return value.isascii() and value.isprintable()
    return isinstance(value, int) or (isinstance(value, float) and 1e-4 <= abs(value) < 1e15)


def _node_of(stream: Any) -> Any:
    return stream._model_fresh() if sort_of(stream) == "<_Reader>" else None


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{json.dumps(k)} = {_inline(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join([_inline(item) for item in value]) + "]"
    return json.dumps(value)


def _with_values(value: Any) -> Any:
    """TOML has no None, which is what a key that is only asked for holds at first."""
    if isinstance(untraced(value), dict):
        filled = {key: _with_values(value[key]) for key in untraced(value)}
        return traced_as(filled, value)
    return traced_as("", value) if plain(value) is None else value


def toml(fp: Any, /) -> Any:
    node = _node_of(fp)
    if node is None or not isinstance(fp._model_empty, bytes):
        return unknown(fp)
    table = _with_values(outside("toml " + node.key, {}))
    if not _is_simple(untraced(table)):
        return unknown()
    pairs = untraced(table).items()
    compose(node, "".join([f"{json.dumps(key)} = {_inline(item)}\n" for key, item in pairs]))
    return table


def yaml(stream: Any) -> Any:
    """Of the texts that are JSON too."""
    if not is_known(stream):
        return unknown()
    text = stream if isinstance(untraced(stream), (str, bytes)) else stream.read()
    if not plain(text):
        return traced_as(None, json.loads(traced_as("null", text)))
    try:
        value = json.loads(text)
    except ValueError:
        return unknown()
    bare = untraced(value)
    is_same = bare is None or (_is_simple(bare) and json.dumps(bare) == plain(text))
    return value if is_same else unknown()


def csv_rows(lines: Any, /, delimiter: Any = ",") -> Any:
    def cells(line: Any) -> Any:
        text = line.removesuffix("\n")
        if not _PLAIN_CELL.fullmatch(plain(text).replace(delimiter, "").replace(",", "")):
            return unknown()
        row = text.split(delimiter)
        return row if plain(text) else traced_as([], row)

    return map(cells, lines) if sort_of(lines) in ("<_Reader>", "<_Input>") else unknown(lines)


def csv_records(f: Any, *, delimiter: Any = ",") -> Any:
    node = _node_of(f)
    if node is None or not isinstance(f._model_empty, str) or plain(delimiter) not in ",;|\t":
        return unknown(f)
    given = outside("csv " + node.key, [], [{"": ""}])
    rows = untraced(given)
    names = list({name: None for row in rows for name in row}) or ["a"]
    table = [names, *[[row.get(name, "") for name in names] for row in rows]]
    if not all(
        [_PLAIN_CELL.fullmatch(cell) and delimiter not in cell for x in table for cell in x]
    ):
        return unknown()
    # A line with nothing on it is no row.
    compose(node, "".join([(plain(delimiter).join(line) or '""') + "\n" for line in table]))
    records = []
    for index in range(len(rows)):
        row = given[index]
        records.append(traced_as({name: row.get(name, "") for name in names}, row))
    return _Records(traced_as(records, given))


@in_part
class _Records:
    def __init__(self, records: Any) -> None:
        self._model_left = iter(records)

    def __iter__(self) -> Any:
        return self._model_left

    def __next__(self) -> Any:
        return next(self._model_left)


def _boolean(text: Any) -> Any:
    if text.lower() not in ("true", "false", "yes", "no", "on", "off", "1", "0"):
        raise ValueError("not a boolean")
    return text.lower() in ("true", "yes", "on", "1")


def _of_section(convert: Any) -> Any:
    def get(self: Any, option: Any, fallback: Any = None) -> Any:
        table = self._model_table
        if convert is str:
            return table.get(plain(option).lower(), fallback)
        return convert(self[option]) if option in self else fallback

    return get


def _of_parser(name: str) -> Any:
    def get(self: Any, section: Any, option: Any, *, fallback: Any = _ABSENT) -> Any:
        if self.has_option(section, option):
            return getattr(self[section], name)(option)
        # What it raises otherwise has no model.
        return unknown() if plain(fallback) is _ABSENT else fallback

    return get


class _Partial:
    def __iter__(self) -> Any:
        return iter(unknown())

    def __len__(self) -> Any:
        return unknown()

    def __setitem__(self, _key: Any, _value: Any = None) -> None:
        self._model_table = unknown()

    __delitem__ = __setitem__


@in_part
class _Section(_Partial):
    def __init__(self, table: Any) -> None:
        self._model_table = table

    def __getitem__(self, option: Any) -> Any:
        return self._model_table[plain(option).lower()]

    def __contains__(self, option: Any) -> Any:
        return plain(option).lower() in self._model_table

    get, getint = _of_section(str), _of_section(int)
    getfloat, getboolean = _of_section(float), _of_section(_boolean)


@in_part
class Sections(_Partial):
    """configparser.ConfigParser, for one file without defaults or interpolation."""

    def __init__(self) -> None:
        self._model_table: Any = {}
        self._model_has_read = False

    def _model_load(self, node: Any) -> None:
        table = outside("ini " + node.key, {}, {"": {"": ""}})
        text, is_plain = "", not self._model_has_read
        for section, options in untraced(table).items():
            is_plain = is_plain and _WORD.fullmatch(section) and section != "DEFAULT"
            text += f"[{section}]\n"
            for name, value in options.items():
                is_plain = is_plain and _WORD.fullmatch(name) and name == name.lower()
                is_plain = is_plain and (value == "" or _WORD.fullmatch(value.lstrip("-/.")))
                text += f"{name} = {value}\n"
        compose(node, text)
        self._model_table, self._model_has_read = table if is_plain else unknown(), True

    def read(self, filenames: Any, encoding: Any = None) -> Any:
        node = None if isinstance(untraced(filenames), (list, tuple)) else find(filenames, True)
        if node is not None and (not node.exists or node.is_folder):
            return []
        if node is None or node.reads or plain(encoding) not in (None, "utf-8", "utf8"):
            self._model_table = unknown(filenames)
            return self._model_table
        self._model_load(node)
        return [str(filenames)]

    def read_file(self, f: Any) -> None:
        node = _node_of(f)
        if node is None:
            self._model_table = unknown(f)
        else:
            self._model_load(node)

    def sections(self) -> Any:
        return list(self._model_table)

    def has_section(self, section: Any) -> Any:
        return section in self._model_table

    def __contains__(self, section: Any) -> Any:
        return plain(section) == "DEFAULT" or section in self._model_table

    def has_option(self, section: Any, option: Any) -> Any:
        return section in self._model_table and option in self[section]

    def __getitem__(self, section: Any) -> Any:
        return _Section({} if plain(section) == "DEFAULT" else self._model_table[section])

    get, getint = _of_parser("get"), _of_parser("getint")
    getfloat, getboolean = _of_parser("getfloat"), _of_parser("getboolean")


def write_json(obj: Any, fp: Any, **options: Any) -> None:
    fp.write(json.dumps(obj, **options))
