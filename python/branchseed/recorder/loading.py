"""Gets instrumented code to run: as files are loaded, and in functions that exist already.

Each loader does all its usual work, with its errors, warnings and cache, and only its result is
replaced. So instrumented code never reaches `__pycache__`, and `sys.meta_path` stays as it is.
"""

import gc
import os
import runpy
import sys
from _thread import RLock
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from typing import Any

from branchseed import _native
from branchseed.recorder.codes import Contents, Pair, contents, pair_up
from branchseed.recorder.instrumenter import AssertRewriter, Instrumenter, plain_code

_Arguments = tuple[Any, ...]
_PYTEST = "_pytest.assertion.rewrite"
_INHERITED = object()
_OWN_LEVELS = 20  # That our calls take of the depth which Python has for compiling a script.

_lock = RLock()
_instrumenters: list[Instrumenter] = []  # Of those that cover a file, the last one has it.
_patches: dict[tuple[object, str], tuple[object, object]] = {}  # The original, and ours.
_plain: dict[str, dict[int, Pair]] = {}  # By file, then by the id of the instrumented code.
_unpaired: list[Pair] = []  # Modules that are not in there yet. Most runs never swap again.


def install(instrumenter: Instrumenter) -> None:
    with _lock:
        if instrumenter in _instrumenters:
            return
        _instrumenters.append(instrumenter)
        _follow(SourceFileLoader, "get_code", _after_compiling)
        _follow(SourceFileLoader, "exec_module", _after_import)
        _follow(runpy, "_get_code_from_file", _after_compiling)
        _patch_tools()
        _swap_code()


def uninstall(instrumenter: Instrumenter) -> None:
    with _lock:
        if instrumenter not in _instrumenters:
            return
        _instrumenters.remove(instrumenter)
        _swap_code()
        if not _instrumenters:
            _unpatch()
            _plain.clear()


def script_code(path: str) -> CodeType | None:
    """The instrumented code of a script that Python has not compiled yet, if it is to have any."""
    if _owner(path) is None or not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            source = file.read()
        plain = _native.with_headroom(_OWN_LEVELS, lambda: plain_code(path, source))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None  # Python will say so in its own words.
    code = _instrumented(plain)
    if code is plain:
        return None
    # For its warnings.
    _native.with_headroom(_OWN_LEVELS, lambda: compile(source, path, "exec", dont_inherit=True))
    return code


def _owner(filename: str) -> Instrumenter | None:
    return next((each for each in _instrumenters[::-1] if each.covers(filename)), None)


def _instrumented(code: CodeType, asserts: AssertRewriter | None = None) -> CodeType:
    owner = _owner(code.co_filename)
    tapped = owner.instrument(code, asserts) if owner else None
    if tapped is None:
        return code
    _unpaired.append((code, tapped))
    return tapped


def _remember(filename: str, pairs: Iterable[Pair]) -> None:
    for plain, tapped in pairs:
        _plain.setdefault(filename, {})[id(tapped)] = plain, tapped


def _swap_code() -> None:
    """Gives every function the code that the installed instrumenters call for."""
    while _unpaired:
        plain, tapped = _unpaired.pop()
        _remember(plain.co_filename, pair_up(plain, tapped))
    twins: dict[str, Mapping[Contents, Pair]] = {}
    for function in [each for each in gc.get_objects() if type(each) is FunctionType]:
        code = function.__code__
        filename = code.co_filename
        if filename not in twins:
            owner = _owner(filename)
            twins[filename] = owner.twins(filename) if owner else {}
            _remember(filename, twins[filename].values())
        if filename in _plain:
            plain, _ = _plain[filename].get(id(code), (code, code))
            _, wanted = twins[filename].get(contents(plain), (plain, plain))
            if wanted is not code and contents(wanted) != contents(code):
                function.__code__ = wanted


def _follow(owner: object, name: str, then: Callable[[Any, _Arguments], object]) -> None:
    if (owner, name) not in _patches and hasattr(owner, name):
        _patch(owner, name, _native.followed_by(getattr(owner, name), then))


def _patch(owner: object, name: str, replacement: object) -> None:
    _patches[owner, name] = vars(owner).get(name, _INHERITED), replacement
    setattr(owner, name, replacement)


def _unpatch() -> None:
    for (owner, name), (original, ours) in list(_patches.items()):
        if vars(owner).get(name) is not ours:
            continue  # Another tool has wrapped it since. With no instrumenter it does nothing.
        del _patches[owner, name]
        if original is _INHERITED:
            delattr(owner, name)
        else:
            setattr(owner, name, original)


def _patch_tools() -> None:
    """pytest and `coverage run` compile files by themselves."""
    if pytest := sys.modules.get(_PYTEST):
        _follow(pytest, "_read_pyc", _after_pytest_cache)
    if coverage := sys.modules.get("coverage.execfile"):
        _follow(coverage, "make_code_from_py", _after_compiling)


def _after_import(_result: None, _arguments: _Arguments) -> None:
    _patch_tools()


def _after_compiling(result: object, _arguments: _Arguments) -> object:
    if isinstance(result, tuple):  # runpy's code and file name, before Python 3.12.
        return (_instrumented(result[0]), *result[1:])
    return _instrumented(result) if isinstance(result, CodeType) else result


def _after_pytest_cache(cached: CodeType | None, arguments: _Arguments) -> CodeType | None:
    """Answers in place of pytest's cache, so that pytest has nothing to write to it."""
    pytest: ModuleType = sys.modules[_PYTEST]
    path = arguments[0]
    hook = next((each for each in sys.meta_path if type(each).__module__ == _PYTEST), None)
    config = getattr(hook, "config", None)
    if config is None or _owner(str(path)) is None:
        return cached
    try:
        code = cached or pytest._rewrite_test(path, config)[1]
    except Exception:
        return None  # pytest will meet the same error, and report it.
    return _instrumented(
        code.replace(co_filename=str(path)),
        lambda tree, source: pytest.rewrite_asserts(tree, source, str(path), config),
    )
