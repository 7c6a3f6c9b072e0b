"""A replacement for python-string-extractor: the strings that lines of code test values against."""

import hashlib
import json
import os
import threading
from collections.abc import Collection, Iterable
from typing import Literal, SupportsIndex, TypeVar, overload

from branchseed import _native

StrPath = str | os.PathLike[str]
Pair = tuple[str, str]
Result = list[Pair] | Literal["IGNORE", "ERROR"]
_File = TypeVar("_File", bound=StrPath)
_Results = dict[tuple[str, int], Result]

_KINDS = ("FULL", "PREFIX", "SUFFIX", "FRAGMENT")
_TEMPLATES = (".html", ".j2")  # Jinja reports its templates' lines to a tracer.
_FORMAT = f"branchseed {_native.__version__} strings"  # Another release may find other strings.


class StringExtractor:
    """Lists ("FULL" | "PREFIX" | "SUFFIX" | "FRAGMENT", text) pairs. Threads can share one.

    Results are cached until their file's content changes. `persistent_cache_file` is read now, if
    it is a cache of this release, and written by `save()`.
    """

    _lock = threading.Lock()  # The class's, so that an extractor can be sent to a worker process.

    def __init__(
        self, use_cache: bool = True, persistent_cache_file: StrPath | None = None
    ) -> None:
        self.use_cache = use_cache
        self.cache_file = persistent_cache_file
        self.cache: _Results = {}
        self._digests: dict[str, str] = {}  # Of the content that each file's results are for.
        if use_cache and persistent_cache_file is not None:
            self.cache, self._digests = _load(persistent_cache_file)

    def extract_strings(self, statement: str) -> list[Pair]:
        """The pairs of a statement, or of a header without its block. Raises SyntaxError."""
        if not isinstance(statement, str):
            raise TypeError(f"A statement is a string, not {type(statement).__name__}.")
        return _native.statement_strings(statement.encode("utf-8", "surrogatepass"))

    getInterestingStrings = extract_strings  # noqa: N815

    @overload
    def get_batch(
        self, lines: Iterable[tuple[_File, int]], collapse_output: Literal[False] = False
    ) -> list[tuple[_File, int, Result]]: ...
    @overload
    def get_batch(
        self, lines: Iterable[tuple[_File, int]], collapse_output: Literal[True]
    ) -> list[Pair]: ...
    @overload
    def get_batch(
        self, lines: Iterable[tuple[_File, int]], collapse_output: bool
    ) -> list[tuple[_File, int, Result]] | list[Pair]: ...
    def get_batch(
        self, lines: Iterable[tuple[_File, int]], collapse_output: bool = False
    ) -> list[tuple[_File, int, Result]] | list[Pair]:
        """A (file, line, result) for each (file, line). Raises OSError if a file cannot be read.

        Collapsed, it is one list of pairs without repeats, by kind and then first seen first.
        """
        asked = [(file, os.fsdecode(file), line) for file, line in lines]
        wanted: dict[str, set[int]] = {}
        for _, name, line in asked:
            if not isinstance(line, SupportsIndex):
                raise TypeError(f"A line of {name} is given as {line!r}; pass an integer.")
            wanted.setdefault(name, set()).add(line)
        with self._lock:
            found = {name: self._results(name, numbers) for name, numbers in wanted.items()}
        if collapse_output:
            return _collapse(found[name][line] for _, name, line in asked)
        return [(file, line, _copy(found[name][line])) for file, name, line in asked]

    def save(self) -> None:
        """Write the cache to its file, if it has one. A reader never sees half of it."""
        if not self.use_cache or self.cache_file is None:
            return
        with self._lock:
            for name in {name for name, _ in self.cache} - self._digests.keys():
                self._read(name)
            rows = [[name, line, result] for (name, line), result in self.cache.items()]
            text = json.dumps({"format": _FORMAT, "digests": self._digests, "lines": rows})
        _native.write_private(os.path.realpath(self.cache_file), text)

    def _read(self, name: str) -> bytes:
        """The file's content. What was cached for any other content is dropped."""
        with open(name, "rb") as file:
            content = file.read()
        digest = hashlib.sha256(content).hexdigest()
        if self._digests.get(name, digest) != digest:
            self.cache = {key: result for key, result in self.cache.items() if key[0] != name}
        self._digests[name] = digest
        return content

    def _results(self, name: str, numbers: Collection[int]) -> dict[int, Result]:
        if name.endswith(_TEMPLATES):
            return dict.fromkeys(numbers, "IGNORE")
        content = self._read(name)
        cache = self.cache if self.use_cache else {}
        if missing := [line for line in numbers if (name, line) not in cache]:
            for line, result in zip(missing, _native.line_strings(content, missing), strict=True):
                cache[name, line] = result
        return {line: cache[name, line] for line in numbers}


def _copy(result: Result) -> Result:
    """So that a caller who changes it does not change the cache."""
    return result if isinstance(result, str) else list(result)


def _collapse(results: Iterable[Result]) -> list[Pair]:
    pairs = dict.fromkeys(p for result in results if not isinstance(result, str) for p in result)
    return sorted(pairs, key=lambda pair: _KINDS.index(pair[0]))


def _load(path: StrPath) -> tuple[_Results, dict[str, str]]:
    """A saved cache and its digests. Anything else, such as the original's pickle, is empty."""
    try:
        with open(path, encoding="ascii") as file:
            saved = json.load(file)
        if saved["format"] == _FORMAT:
            digests = dict(saved["digests"])
            rows = [row for row in saved["lines"] if row[0] in digests]
            return {(name, line): _checked(result) for name, line, result in rows}, digests
    except (FileNotFoundError, ValueError, TypeError, LookupError, RecursionError):
        pass
    return {}, {}


def _checked(result: Result) -> Result:
    if result in ("IGNORE", "ERROR"):
        return result
    if not isinstance(result, list) or any(
        kind not in _KINDS or not isinstance(text, str) for kind, text in result
    ):
        raise ValueError(result)
    return [(kind, text) for kind, text in result]
