"""Values that stand in for the user's environment variables and private files."""

import functools
import json
import re

TEXT = "made-up"
_NAME_LENGTH = 48

# The first row that has a word of the name.
_BY_WORD = (
    ("port", "8080"),
    ("count days id limit max min num retries seconds size timeout ttl workers", "1"),
    ("debug disable disabled enable enabled verbose", "false"),
    ("host hostname domain server", "example.invalid"),
    ("email mail sender", "someone@example.invalid"),
    ("dir directory folder root", "."),
    ("level", "INFO"),
    ("timezone tz", "UTC"),
)
# By the last word of a parameter's or an attribute's name.
_EXAMPLES: tuple[tuple[str, str | int], ...] = (
    ("amount price total balance size length height timeout age", 10),
    ("limit width columns", 80),
    ("indent", "  "),
    ("count index number quantity level depth retries days seconds delay interval", 2),
    ("backlog workers threads attempts lineno", 4),
    ("pid ppid uid gid", 1234),
    ("port", 8080),
    ("scheme protocol", "https"),
    ("loglevel", "info"),
    ("lang language locale", "en"),
    ("schema", "public"),
    ("table tablename", "orders"),
    ("mimetype", "text/plain"),
    ("plan kind category mode tier role", "basic"),
    ("title label description message msg reason comment", "A short note"),
    ("url uri endpoint link href", "https://example.invalid/items"),
    ("host hostname domain server", "example.invalid"),
    ("email mail sender recipient", "someone@example.invalid"),
    ("path file filename filepath src dest", "data.txt"),
    ("dir directory folder basedir dirname", "folder"),
    ("owner user username author", "alice"),
    ("encoding charset", "utf-8"),
    ("errors", "strict"),
    ("cmd command commandline executable program", "ls"),
    ("status state", "ready"),
    ("action task job", "deploy"),
    ("group team", "staff"),
    ("package pkg project module repo", "toolbox"),
    ("method", "GET"),
    ("sep separator delimiter", ","),
    ("pattern regex", "[a-z]+"),
    ("id ident identifier", "a1b2c3"),
    ("err stderr", ""),
    ("rc returncode", 0),
    ("version release", "1.2"),
    ("ip address addr", "192.0.2.1"),
    ("date isoformat", "2025-03-14"),
    ("uuid", "01234567-89ab-cdef-0123-456789abcdef"),
    ("text line content body source out output stdout string str word", "hello"),
    ("read readline recv communicate", "hello"),
    ("failure", "out of order"),
    ("answer stdin", "no"),
    ("value val item data obj arg argv other result key name", "example"),
)
_BY_LAST_WORD = {last: value for words, value in _EXAMPLES for last in words.split()}
SAMPLES = (
    "report.txt",
    "docs/index.html",
    "/srv/app/settings.ini",
    "archive.tar.gz",
    "https://example.invalid/items?page=2#top",
    "https://example.invalid/team/project.git",
    "git+https://example.invalid/team/project.git",
    "https://www.example.com",
    "someone@example.invalid",
    "someone@example.com",
    "example.invalid:8080",
    "192.0.2.0/24",
    "2025-03-14",
    "09:30",
    "09:30:15",
    "2025-03-14T09:30:15+01:00",
    "1.2.3",
    "12.5",
    "50%",
    "red,green",
    "red,green,blue",
    "first second",
    "first-second",
    "name=value",
    "name=value; other=thing",
    "Name: value",
    "text/html",
    "--verbose",
    "# A comment",
    "<b>bold</b>",
    "Hello, world!",
    "*.txt",
    "C:\\Users\\alice",
)
"""Texts of common forms, for a branch that needs only their signs."""
_URL_WORDS = frozenset(("url", "uri", "dsn", "endpoint"))
_URLS = (("redis", "redis://example.invalid"), ("database db sqlalchemy", "sqlite://"))
# A number, a flag, JSON, and keys of 32 bytes in hexadecimal and in base 64.
_OF_ANY_NAME = (TEXT, "1", "true", "{}", "0" * 64, "A" * 43 + "=", "https://example.invalid")
_SETTING = re.compile(r"""(\s*(?:export\s+|- )?["']?([\w.-]+)["']?\s*[=:]\s*)(.*)""")
_SECTION = re.compile(r"\s*\[+[\w.\- ]+\]+\s*")
# Names are made of words. A token or an address in the place of one is left out.
_WORD = re.compile(
    r"[A-Z]{2,20}\d?(?![a-z])|[A-Z]?[a-z]{2,20}\d?|(?<![^_.-])[A-Za-z]\d?(?![^_.-])|[_.-]"
)
_PLAIN = re.compile(r"true|false|yes|no|on|off|null|none|[01]|\[\]|\{\}|", re.IGNORECASE)


def values(name: str) -> list[str]:
    """For a variable of that name, the likeliest first."""
    words = set(re.split(r"[^a-z]+", name.lower()))
    rows = _URLS if words & _URL_WORDS else _BY_WORD
    fitting = [value for keys, value in rows if words.intersection(keys.split())]
    if words & _URL_WORDS:
        fitting.append("https://example.invalid")
    return list(dict.fromkeys((*fitting[:1], *_OF_ANY_NAME)))


@functools.lru_cache(maxsize=4096)
def text(name: str) -> str:
    """What a person might pass under that name."""
    usual = example(name)
    return usual if isinstance(usual, str) and usual else word(name)


def word(name: str) -> str:
    """For a name that suggests nothing."""
    words = re.findall(r"[a-z]+", name.lower())
    return "_".join(words) if len("".join(words)) > 2 else "sample"


def named(name: str) -> str:
    """A text that says where it has been passed."""
    return "my_" + "_".join(re.findall(r"[a-z]+", name.lower()))


@functools.lru_cache(maxsize=4096)
def example(name: str) -> str | int | None:
    """A value of the type that the name suggests, if it does."""
    last = ("value", *re.findall(r"[a-z]+", name.lower()))[-1]
    if re.search(r"(^|_)(bin|binary|exe)(_?path)?$", name):
        return "/usr/bin/tool"
    ending = re.search(r"(file|path|name|dir|url)$", last)
    return _BY_LAST_WORD.get(last, _BY_LAST_WORD[ending[0]] if ending else None)


def codes(name: str) -> tuple[int, ...]:
    """The usual numbers under a name that stands for a status, the likeliest first."""
    if re.search(r"(status|status_?code)$", name) and "exit" not in name:
        return 200, 404, 500
    return (0, 1, 2) if re.search(r"^rc$|(return|exit)_?(code|status)$", name) else ()


def another(text: str, count: int) -> str:
    """The same with a number, which leaves an address or a file's name what it is."""
    stem, mark, rest = re.split(r"([.@]|$)", text, maxsplit=1)
    return f"{stem}{count + 1}{mark}{rest}"


def settings(text: str) -> list[tuple[str, str]]:
    """The names and values in a file of JSON or of `name = value` lines."""
    found: list[tuple[str, str]] = []
    _rewritten(text, found)
    return found


def file_like(text: str) -> str:
    """The same names and layout, with other values and no comments."""
    return _rewritten(text, [])


def _rewritten(text: str, found: list[tuple[str, str]]) -> str:
    try:
        return json.dumps(_json_like("", json.loads(text), found)) + "\n"
    except (ValueError, RecursionError):
        lines = [line for each in text.splitlines() if (line := _line_like(each, found))]
        return "\n".join(lines or [TEXT]) + "\n"


def _json_like(name: str, value: object, found: list[tuple[str, str]]) -> object:
    if isinstance(value, dict):
        items = {key: _json_like(key, item, found) for key, item in value.items()}
        return {key: item for key, item in items.items() if _is_name(key)}
    if isinstance(value, list):
        return [_json_like(name, item, found) for item in value][:1]
    if value is None or isinstance(value, bool):
        return value
    found.append((name, str(value)))
    return values(name)[0] if isinstance(value, str) else type(value)(1)  # type: ignore[call-arg]


def _line_like(line: str, found: list[tuple[str, str]]) -> str:
    if _SECTION.fullmatch(line):
        return line
    setting = _SETTING.fullmatch(line)
    if setting is None:
        return ""
    start, name, written = setting.groups()
    value = written.strip().strip("\"'")
    if _PLAIN.fullmatch(value):
        return start + written.strip() if _is_name(name) else ""
    found.append((name, value))
    if not _is_name(name) or value.startswith(("//", "=")):  # An address, or a line of base 64.
        return ""
    if re.fullmatch(r"-?[\d.]+", written.strip()):
        return start + "1"
    quote = written[0] if written[0] in "\"'" else ""
    return start + (written[0] + "]" if written[0] == "[" else quote + values(name)[0] + quote)


def _is_name(text: str) -> bool:
    return len(text) <= _NAME_LENGTH and not _WORD.sub("", text)
