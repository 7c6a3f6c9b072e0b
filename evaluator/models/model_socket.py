"""socket's reading of addresses, which code uses to validate them."""

import ipaddress
import re
import socket
from typing import Any

from _evaluator import is_a, unknown

_BYTE = r"(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_DOTTED = re.compile(r"\.".join([_BYTE] * 4))
_NEVER_AN_ADDRESS = re.compile(r"(?:[a-z.:][ -~]*)?")


def _dotted(text: str) -> bytes | None:
    found = _DOTTED.fullmatch(text)
    return bytes([int(part) for part in found.groups()]) if found else None


def inet_aton(text: str, /) -> Any:
    if not is_a(text, str):
        raise TypeError("not a str")
    packed = _dotted(text)
    if packed is not None:
        return packed
    if _NEVER_AN_ADDRESS.fullmatch(text):
        raise OSError("not an address")
    return unknown(text)


def inet_ntoa(packed: bytes, /) -> str:
    if len(b"" + packed) != 4:
        raise OSError("not an address")
    return ".".join([str(part) for part in packed])


def inet_pton(family: Any, text: str, /) -> Any:
    if not text.isascii() or not text.isprintable() or "%" in text:
        return unknown(text)
    try:
        if family is socket.AF_INET:
            return ipaddress.IPv4Address(text).packed
        if family is socket.AF_INET6:
            return ipaddress.IPv6Address(text).packed
    except ValueError:
        raise OSError("not an address") from None
    return unknown(text)
