"""A module's rewritten code as plain data, which the store's cache keeps between processes.

Only this user's own files are read back; engine/index/sealed.h says how they are told apart.
"""

import marshal
import os
import sys
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from types import CodeType
from typing import Any, NamedTuple

from branchseed import _native

Recipe = tuple[Any, ...]
"""A tap's kind, and what its maker is given. Another tap is given by its place, an earlier one."""

MARK = 6.3179402587196e-283
"""The real part of each constant that stands for a tap or a gate. No program holds such a one."""

_CANONICAL = 2  # Later formats of `marshal` depend on which objects are shared or interned.


class Template(NamedTuple):
    """In `code`, the imaginary part of a marked constant is a place in `taps`, or ~ of a gate's."""

    code: CodeType
    taps: Sequence[Recipe]
    gates: Sequence[Sequence[tuple[int, bool | None]]]
    """The claims on each."""
    replaces: int = 0
    """The digest of the plain code that the file was seen to compile to."""

    def bind(self, session: _native.Session, file: str, keys: Mapping[int, int]) -> CodeType:
        """Code with taps of its own. `file` and `keys` are the log's names for its lines."""
        taps: list[object] = []
        for recipe in self.taps:
            match recipe:
                case "line", lines:
                    tap = _native.line_tap(session, file, [keys[line] for line in lines])
                case "operand", branch, position, is_receiver:
                    tap = _native.operand_tap(taps[branch], position, is_receiver)
                case "branch", entry, *rest:
                    tap = _native.branch_tap(session, None if entry is None else taps[entry], *rest)
                case ("unbox",):
                    tap = _native.unbox_tap()
                case kind, *rest:
                    tap = getattr(_native, f"{kind}_tap")(session, *rest)
            taps.append(tap)
        return _native.bind_taps(self.code, MARK, taps, self.gates)


def digest(code: CodeType) -> int:
    """0 for code that `marshal` refuses."""
    try:
        return _native.digest(marshal.dumps(code, _CANONICAL))
    except ValueError:
        return 0


def _rewriter_version() -> list[tuple[str, int, int]]:
    """An editable install's rewriter can change while the native build stays the same."""
    with os.scandir(os.path.dirname(__file__)) as entries:
        files = [(each.name, each.stat()) for each in entries if each.name.endswith(".py")]
    return sorted((name, about.st_size, about.st_mtime_ns) for name, about in files)


class Templates:
    """One for each file and kind of session. With an empty `store`, none is kept."""

    def __init__(self, store: str, session: _native.Session) -> None:
        self._cache: _native.SealedCache | None = None
        self._kind = f"{type(session).__name__} {sys.implementation.cache_tag} {sys.flags.optimize}"
        with suppress(OSError):
            options = sorted(map(str, getattr(sys, "_xoptions", {}).items()))
            python = sys.version, MAGIC_NUMBER, options, os.environ.get("PYTHONNODEBUGRANGES")
            self._versions = python, _rewriter_version()
            self._cache = _native.SealedCache(store) if store else None

    def find(self, filename: str, inputs: Any) -> Template | None:
        """`inputs` is all that the rewriting depends on, as plain data."""
        kept = self._cache and self._cache.read(*self._name(filename, inputs))
        return Template(*marshal.loads(zlib.decompress(kept))) if kept else None

    def keep(self, filename: str, inputs: Any, template: Template) -> None:
        if self._cache:
            with suppress(ValueError):  # It is nested too deeply for `marshal`.
                fields: Any = tuple(template)
                packed = zlib.compress(marshal.dumps(fields), 1)
                self._cache.write(*self._name(filename, inputs), packed)

    def _name(self, filename: str, inputs: Any) -> tuple[str, bytes]:
        return f"{self._kind} {filename!a}", marshal.dumps((self._versions, inputs), _CANONICAL)
