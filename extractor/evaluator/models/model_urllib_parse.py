"""urllib.parse's splitting and joining of text. Whatever Python's versions differ on is unknown."""

import re
from collections import namedtuple
from typing import Any

from _evaluator import unknown

_URL = re.compile(
    r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?"
)
_UNUSUAL = re.compile(r"^[\x00- ]|[^ -~]|[\[\]]")
_WITH_PARAMETERS = ("", "ftp", "http", "https", "imap", "sftp", "sip", "sips", "tel")


class _Location:
    @property
    def username(self) -> str | None:
        return self.netloc.rpartition("@")[0].partition(":")[0] if "@" in self.netloc else None

    @property
    def password(self) -> str | None:
        user = self.netloc.rpartition("@")[0]
        return user.partition(":")[2] if ":" in user else None

    @property
    def hostname(self) -> str | None:
        return self.netloc.rpartition("@")[2].partition(":")[0].lower() or None

    @property
    def port(self) -> int | None:
        digits = self.netloc.rpartition("@")[2].partition(":")[2]
        if not digits:
            return None
        if not digits.isdigit() or int(digits) > 65535:
            raise ValueError("not a port")
        return int(digits)


class SplitResult(namedtuple("SplitResult", "scheme netloc path query fragment"), _Location):
    def geturl(self) -> str:
        return urlunsplit(self)


class ParseResult(namedtuple("ParseResult", "scheme netloc path params query fragment"), _Location):
    def geturl(self) -> str:
        return urlunparse(self)


def urlsplit(url: Any, scheme: str = "", allow_fragments: bool = True) -> Any:
    if not isinstance(url, str) or _UNUSUAL.search(url) or not allow_fragments:
        return unknown(url)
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


def urlunsplit(components: Any) -> Any:
    scheme, host, path, query, fragment = components
    if not host and (scheme or path.startswith("//")):
        return unknown(scheme, path)
    text = scheme + ":" if scheme else ""
    if host:
        text += "//" + host + ("/" if path and not path.startswith("/") else "")
    return text + path + ("?" + query if query else "") + ("#" + fragment if fragment else "")


def urlunparse(components: Any) -> Any:
    scheme, host, path, parameters, query, fragment = components
    if parameters:
        path += ";" + parameters
    return urlunsplit((scheme, host, path, query, fragment))
