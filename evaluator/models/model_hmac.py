"""hmac.compare_digest, which is an equality."""

from typing import Any


def compare_digest(a: Any, b: Any, /) -> bool:
    if isinstance(a, str):
        if not (a.isascii() and b.isascii() and isinstance(b, str)):
            raise TypeError("both must be ASCII text")
        return a == b
    return b"" + a == b"" + b
