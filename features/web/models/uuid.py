"""UUIDs as their text, which the solver can edit and a table can hold. New ones are likely values."""

import re
from typing import Any

from _evaluator import lacks, likely, traced_as, unknown, untraced
from _web.exchange import Counter

_SPELLING = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")
_made = Counter()


@lacks(
    "bytes bytes_le clock_seq clock_seq_hi_variant clock_seq_low fields is_safe node time",
    "time_hi_version time_low time_mid variant",
)
class UUID(str):
    def __new__(cls, hex: Any = None, version: Any = None, **other: Any) -> Any:
        if other or version is not None:
            unknown(hex)  # Some of its bits change.
        if other:
            return unknown(*other.values())
        if not _SPELLING.fullmatch(hex):
            if len(untraced(hex)) >= 32:
                unknown(hex)  # It may be another spelling.
            raise ValueError("not a UUID")
        return traced_as(str.__new__(cls, hex), hex)

    @property
    def hex(self) -> Any:
        return self.replace("-", "")

    @property
    def urn(self) -> Any:
        return "urn:uuid:" + self

    @property
    def version(self) -> Any:
        return int(self[14], 16) if self[19] in "89ab" else None

    @property
    def int(self) -> Any:
        return likely(int(self.hex, 16))


def uuid4() -> Any:
    digit = str(next(_made) % 10)
    return likely(UUID(f"{digit * 8}-0000-4000-8000-{digit * 12}"))


uuid1 = uuid7 = uuid4
