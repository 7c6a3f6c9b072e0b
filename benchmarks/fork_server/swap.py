"""Puts a mutant in place in memory, by giving live functions other code."""

import collections
import contextlib
import functools
import gc
import importlib.util
import os
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from unittest import mock


class Functions:
    """Those that exist now in the given files. Later ones get their code from these."""

    def __init__(self, files: set[str]) -> None:
        resolved = functools.cache(os.path.realpath)
        self._by_file: dict[str, list[FunctionType]] = collections.defaultdict(list)
        for each in gc.get_objects():
            if type(each) is FunctionType and resolved(each.__code__.co_filename) in files:
                self._by_file[resolved(each.__code__.co_filename)].append(each)

    @contextlib.contextmanager
    def mutated(self, file: str, source: str) -> Iterator[bool]:
        """Gives whether any function has changed. A later import gets the mutant too."""
        functions = self._by_file[file]
        name = functions[0].__code__.co_filename if functions else file
        old, new = _original(file, name), _parts(source, name)
        changes = {code: new[key] for key, code in old.items() if new.get(key, code) != code}
        changed = [(each, each.__code__) for each in functions if each.__code__ in changes]
        get_code = SourceFileLoader.get_code

        def loaded(loader: SourceFileLoader, module: str) -> CodeType | None:
            if os.path.realpath(loader.path) != file:
                return get_code(loader, module)
            return compile(source, loader.path, "exec", dont_inherit=True)

        try:
            for function, code in changed:
                function.__code__ = changes[code]
            with mock.patch.object(SourceFileLoader, "get_code", loaded):
                yield bool(changed)
        finally:
            for function, code in changed:
                function.__code__ = code


@functools.cache
def _original(file: str, name: str) -> dict[tuple[str, int, int], CodeType]:
    return _parts(importlib.util.decode_source(Path(file).read_bytes()), name)


def _parts(source: str, name: str) -> dict[tuple[str, int, int], CodeType]:
    """A mutant moves no line, so a name, a line and an ordinal find the same code in both."""
    found = {}
    ordinals: collections.Counter[tuple[str, int]] = collections.Counter()
    pending = [compile(source, name, "exec", dont_inherit=True)]
    while pending:
        code = pending.pop()
        place = code.co_name, code.co_firstlineno
        ordinals[place] += 1
        found[(*place, ordinals[place])] = code
        pending += (each for each in code.co_consts if isinstance(each, CodeType))
    return found
