"""UUIDs as their text, which the solver can edit and a table can hold. New ones are likely values."""

import re
from typing import Any

from _evaluator import likely, traced_as
from _web.exchange import Counter

_SPELLING = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")
_made = Counter()


class UUID(str):
    def __new__(cls, hex: Any, version: Any = None) -> Any:
        if not _SPELLING.fullmatch(hex):
            raise ValueError("not a UUID")
        return traced_as(str.__new__(cls, hex), hex)

    @property
    def hex(self) -> Any:
        return self.replace("-", "")

    @property
    def int(self) -> Any:
        return likely(int(self.hex, 16))


def uuid4() -> Any:
    digit = str(next(_made) % 10)
    return likely(UUID(f"{digit * 8}-0000-4000-8000-{digit * 12}"))


uuid1 = uuid7 = uuid4
