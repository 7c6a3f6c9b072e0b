"""Starts the recorder in each Python that runs under `branchseed trace`."""

import atexit
import os
import sys
from collections.abc import Set
from contextlib import suppress
from functools import cache
from importlib.machinery import FrozenImporter, PathFinder, SourceFileLoader
from types import CodeType

from branchseed import _native
from branchseed.recorder import loading
from branchseed.recorder.recorder import Recorder


def start(notes: str, modules_before: Set[str]) -> None:
    """Record until the process ends. `notes` is the folder in which `trace` looks afterwards."""

    @cache
    def leave_note(name: str) -> None:
        with suppress(OSError):  # A daemon can outlive `trace`, and the folder.
            os.close(os.open(os.path.join(notes, name), os.O_WRONLY | os.O_CREAT, 0o600))

    store = os.environ["BRANCHSEED_TRACE_STORE"]
    engine = _native.Engine(os.environ["BRANCHSEED_TRACE_SOURCE"], store)
    listed = os.environ.get("BRANCHSEED_TRACE_SECRETS")
    secrets = None if listed is None else listed.split()
    recorder = Recorder(engine, store, lambda: leave_note("ran"), secrets)
    recorder.open(os.environ.get("BRANCHSEED_TRACE_CONTEXT", ""))
    atexit.register(_native.flush_recorders)  # For a daemon thread that never leaves its block.
    script = sys.argv[0] if sys.argv[0] not in ("", "-", "-c", "-m") else None
    # After `python -i`, a script that has ended must not end the process.
    if script and not sys.flags.inspect:
        _native.intercept_script(_prepare_script)
    _forget_shadowed(set(sys.modules) - modules_before, script)
    leave_note("loaded")


def _prepare_script(path: str) -> CodeType | None:
    """Does what Python does before it runs a script, if the script is one to record."""
    code = loading.script_code(path)
    if code is not None:
        loader = SourceFileLoader("__main__", path)
        cached = {"__cached__": None} if sys.version_info < (3, 15) else {}
        vars(sys.modules["__main__"]).update(__file__=path, **cached, __loader__=loader)
    return code


def _forget_shadowed(imported: Set[str], script: str | None) -> None:
    """A program with its own `token.py` must get that, though the recorder has imported Python's.

    The program's folder joins `sys.path` only after start-up.
    """
    if getattr(sys.flags, "safe_path", False):
        return
    with suppress(OSError):
        folder = os.path.dirname(os.path.realpath(script)) if script else os.getcwd()
        names = {entry.partition(".")[0] for entry in os.listdir(folder)}
        for top in names & imported - {"branchseed", *sys.builtin_module_names}:
            spec = PathFinder.find_spec(top, [folder])
            if spec and spec.loader and not FrozenImporter.find_spec(top):
                for name in imported:
                    if name.partition(".")[0] == top:
                        del sys.modules[name]
