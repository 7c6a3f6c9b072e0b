"""Puts a mutant in the place of one of the module's functions, for one case."""

import contextlib
import functools
import gc
import types
from collections.abc import Iterator

from branchseed.explore.mutants import Mutants


class Mutating:
    """Make it before the collector is frozen, which hides the functions."""

    def __init__(self, file: str) -> None:
        self._mutants = Mutants(file)
        self._code = functools.lru_cache(maxsize=1)(self._mutants.code)
        functions = (each for each in gc.get_objects() if type(each) is types.FunctionType)
        self._functions = [each for each in functions if each.__code__.co_filename == file]

    @contextlib.contextmanager
    def applied(self, number: int | None) -> Iterator[None]:
        """A function that the import has not made, or has made otherwise, stays as it is."""
        with contextlib.ExitStack() as stack:
            if number is not None:
                code = self._code(number)
                for each in self._functions:
                    if _identity(each.__code__) == _identity(code):
                        stack.callback(setattr, each, "__code__", each.__code__)
                        each.__code__ = code
            yield


def _identity(code: types.CodeType) -> object:
    return code.co_name, code.co_firstlineno, code.co_freevars
