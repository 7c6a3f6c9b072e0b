"""Names for a test's local variables."""

import builtins
import keyword
from collections.abc import Container

FIXTURES = ("caplog", "capsys")
# pytest has fixtures of these names, or a test file has other uses for them.
RESERVED = frozenset((*FIXTURES, "cache", "clock", "mock", "pytest", "raised", "request", "result"))


def free_name(wanted: str, taken: Container[str]) -> str:
    """For a local variable, or empty if there is none like it."""
    for name in (wanted, f"other_{wanted}", f"third_{wanted}") if wanted else ():
        is_reserved = keyword.iskeyword(name) or hasattr(builtins, name) or name in RESERVED
        if name.isidentifier() and name not in taken and not name.startswith("test"):
            if not is_reserved:
                return name
            return free_name(f"given_{wanted}", taken)
    return ""
