"""urllib.parse's splitting and joining of text. Whatever Python's versions differ on is unknown."""

import re
from collections import namedtuple
from typing import Any

from _evaluator import is_a, lacks, likely, plain, unknown

_URL = re.compile(
    r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?"
)
_UNUSUAL = re.compile(r"^[\x00- ]|[^ -~]|[\[\]]")
# Python 3.10 takes these for a scheme and for a port.
_ODD_SCHEME = re.compile(r"[0-9+.-][a-zA-Z0-9+.-]*:")
_ODD_PORT = re.compile(r"\s*[+-]?[0-9_]+\s*")
_WITH_PARAMETERS = ("", "ftp", "http", "https", "imap", "sftp", "sip", "sips", "tel")


def _address(parts: Any) -> str:
    if not is_a(parts.netloc, str) or _UNUSUAL.search(plain(parts.netloc)):
        unknown()
    return parts.netloc.rpartition("@")[2]


@lacks("encode")
class _Location:
    __slots__ = ()

    @property
    def username(self) -> str | None:
        return self.netloc.rpartition("@")[0].partition(":")[0] if "@" in self.netloc else None

    @property
    def password(self) -> str | None:
        user = self.netloc.rpartition("@")[0]
        return user.partition(":")[2] if ":" in user else None

    @property
    def hostname(self) -> str | None:
        host = _address(self).partition(":")[0]
        if "%" in plain(host):
            name, _, zone = host.partition("%")
            return f"{name.lower()}%{zone}"
        return host.lower() or None

    @property
    def port(self) -> int | None:
        digits = _address(self).partition(":")[2]
        if not digits:
            return None
        if not plain(digits).isdigit() and _ODD_PORT.fullmatch(plain(digits)):
            unknown()
        if not digits.isdigit() or int(digits) > 65535:
            raise ValueError("not a port")
        return int(digits)


class SplitResult(namedtuple("SplitResult", "scheme netloc path query fragment"), _Location):
    __slots__ = ()

    def geturl(self) -> str:
        return urlunsplit(self)


class ParseResult(namedtuple("ParseResult", "scheme netloc path params query fragment"), _Location):
    __slots__ = ()

    def geturl(self) -> str:
        return urlunparse(self)


def urlsplit(url: Any, scheme: str = "", allow_fragments: bool = True) -> Any:
    if not isinstance(url, str) or _UNUSUAL.search(url) or allow_fragments is not True:
        return unknown(url)
    if not is_a(scheme, str) or (plain(scheme) != "" and not plain(scheme).isalnum()):
        return unknown(url)
    if _ODD_SCHEME.match(plain(url)):
        url = likely(url)
    found = _URL.fullmatch(url)
    if found.group(1):
        scheme = found.group(1).lower()
    host, path, query, fragment = (found.group(number) or "" for number in (2, 3, 4, 5))
    return SplitResult(scheme, host, path, query, fragment)


def urlparse(url: Any, scheme: str = "", allow_fragments: bool = True) -> Any:
    scheme, host, path, query, fragment = urlsplit(url, scheme, allow_fragments)
    parameters = ""
    if ";" in path and ";" in path.rpartition("/")[2]:
        if scheme not in _WITH_PARAMETERS:
            return unknown(url)
        cut = path.index(";", path.rfind("/") + 1)
        path, parameters = path[:cut], path[cut + 1 :]
    return ParseResult(scheme, host, path, parameters, query, fragment)


def _fits(components: Any, count: int) -> bool:
    is_listed = is_a(components, (list, tuple))
    return is_listed and plain(len(components)) == count and is_a(components[0], str)


def urlunsplit(components: Any) -> Any:
    if not _fits(components, 5):
        return unknown(components)
    scheme, host, path, query, fragment = components
    if not host and (scheme or path.startswith("//")):
        return unknown(scheme, path)
    text = scheme + ":" if scheme else ""
    if host:
        text += "//" + host + ("/" if path and not path.startswith("/") else "")
    return text + path + ("?" + query if query else "") + ("#" + fragment if fragment else "")


def urlunparse(components: Any) -> Any:
    if not _fits(components, 6):
        return unknown(components)
    scheme, host, path, parameters, query, fragment = components
    if parameters:
        path += ";" + parameters
    return urlunsplit((scheme, host, path, query, fragment))
