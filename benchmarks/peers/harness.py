"""What the tools share: typed functions to call, and the containment of `explore`'s sandbox."""

import contextlib
import gc
import importlib
import os
import resource
import select
import signal
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from branchseed.explore import limits
from branchseed.explore.sandbox.clock import Clock
from branchseed.explore.sandbox.guard import Guard
from branchseed.generation import consumers
from branchseed.generation.cases import literal
from peers.signatures import Signature, switch


class Containment:
    """One per process. The tools work in `folder`, and the code under test in a folder inside."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.guard = Guard(str(folder), ())
        Clock(self.guard.refuse)  # It refuses long sleeps.
        (folder / "calls").mkdir(exist_ok=True)
        os.chdir(folder / "calls")
        warnings.simplefilter("ignore")

    def load(self, module: str) -> Any:
        with self.guard.armed(0, 0):
            return importlib.import_module(module)

    def run(self, work: Callable[[], object], seconds: float) -> bool:
        """Runs it in a fork, under the guard. Whether it returned within that time on the clock."""
        ours, theirs = os.pipe()
        gc.freeze()
        if (child := os.fork()) == 0:
            try:
                _limit()
                with self.guard.armed(0, 0):
                    work()
                os.write(theirs, b".")
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)
        os.close(theirs)
        try:
            return bool(select.select([ours], [], [], max(seconds, 0))[0] and os.read(ours, 1))
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            os.close(ours)


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (limits.FILE_BYTES, limits.FILE_BYTES))
    with contextlib.suppress(OSError):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + limits.MEMORY_BYTES,) * 2)


def typed(module: Any, signature: Signature) -> Callable[..., None]:
    """An annotated function that calls the module's, as a user would write it for each tool."""
    declared = ", ".join(f"{name}: {'|'.join(types)}" for name, types in signature.drawn.items())
    required = {name: name for name in signature.parameters if name not in signature.optional}
    lines = [f"def harness({declared}):", "_rest_ = {}"]
    lines += [f"if {switch(name)}: _rest_[{name!r}] = {name}" for name in signature.optional]
    lines.append(f"_use_(_module_.{signature.call(required, '**_rest_')})")
    namespace = {"_module_": module, "_use_": use, "__name__": __name__}
    exec("\n    ".join(lines), namespace)
    return namespace["harness"]


def use(value: object) -> None:
    """A generator's code runs only once it is consumed, as `explore` does too."""
    if consumer := consumers.consumer_for(value):
        consumers.consume(value, consumer)


def attempt(function: Callable[..., None], arguments: dict[str, Any]) -> None:
    """An exception is one more way for a call to end. A loop ends the fork."""
    signal.setitimer(signal.ITIMER_PROF, limits.CPU_SECONDS)
    try:  # noqa: SIM105 (this is the fuzzer's inner loop)
        function(**arguments)
    except (Exception, SystemExit):
        pass
    signal.setitimer(signal.ITIMER_PROF, 0)


def spell(signature: Signature, arguments: dict[str, Any]) -> str:
    def source(value: object) -> str:
        return f"[{', '.join(map(literal, value))}]" if type(value) is list else literal(value)

    passed = signature.passed(arguments)
    return signature.call({name: source(value) for name, value in passed.items()})


class Tool:
    """Making one imports and warms up the tool, which is not on the clock."""

    def __init__(self, containment: Containment) -> None:
        self.containment = containment

    def load(self, module: str) -> Any:
        return self.containment.load(module)

    def search(self, module: Any, signature: Signature, seed: int, seconds: float) -> None:
        """Runs in a fork that may be ended at any moment, so it saves its inputs as it goes."""
        raise NotImplementedError

    def calls(self, signature: Signature) -> list[str]:
        """All that the searches have saved."""
        log = self.log(signature)
        lines = log.read_text("ascii").splitlines(keepends=True) if log.exists() else []
        return [line[:-1].encode().decode("unicode_escape") for line in lines if line[-1] == "\n"]

    def log(self, signature: Signature) -> Path:
        return self.containment.folder / f"{signature.name}.log"

    def recorder(self, signature: Signature) -> Callable[[dict[str, Any]], None]:
        descriptor = os.open(self.log(signature), os.O_WRONLY | os.O_CREAT | os.O_APPEND)

        def record(arguments: dict[str, Any]) -> None:
            os.write(descriptor, spell(signature, arguments).encode("unicode_escape") + b"\n")

        return record
