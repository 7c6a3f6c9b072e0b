"""New tokens as likely values, so that what is stored under one can be found again."""

from hmac import compare_digest  # noqa: F401
from typing import Any

from _web.exchange import Counter

_made = Counter()


def token_hex(nbytes: int = 32) -> Any:
    return ("a" + str(next(_made) % 10)) * nbytes


token_urlsafe = token_hex


def randbelow(limit: int) -> Any:
    return (limit // 2 + next(_made)) % limit
