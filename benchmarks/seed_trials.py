"""Runs the printed seeds of one file, each in a fork of a process that has imported its module.

The arguments are the source, the file, the goals of `show --uncovered --json`, and where to write.
A seed that is not checked may do anything, so only its imports are run, and its names looked up.
A trial's `runs` is null if Python cannot import the module by itself.
"""

import asyncio
import builtins
import contextlib
import dis
import importlib
import inspect
import itertools
import json
import multiprocessing
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from branchseed import Engine
from branchseed.recorder.watch import Watch

_SECONDS = 20
_ITEMS = 100


def _prepare(script: list[str], names: dict[str, Any]) -> str:
    """Runs the imports, and gives the other lines once all their names are known to exist."""
    imports = [line for line in script if line.startswith(("import ", "from "))]
    exec("\n".join(imports), names)
    rest = "\n".join(script[len(imports) :])
    steps = list(dis.get_instructions(rest))
    bound = {step.argval for step in steps if step.opname == "STORE_NAME"}
    for name in (step.argval for step in steps if step.opname == "LOAD_NAME"):
        if name not in names and name not in bound and not hasattr(builtins, name):
            raise NameError(name)
    return rest


async def _finish(result: Any) -> None:
    if inspect.isasyncgen(result):
        async for _ in result:
            pass
    else:
        await result


def _use(result: Any) -> None:
    if inspect.iscoroutine(result) or inspect.isasyncgen(result):
        asyncio.run(_finish(result))
    elif isinstance(result, Iterator):
        list(itertools.islice(result, _ITEMS))
    else:
        with result:
            pass


def _try(watch: Watch, goal: dict[str, Any], answer: Connection) -> None:
    seed = goal["seeds"][0]
    trial = {"runs": False, "takes": False, "ending": "returned"}
    os.setsid()  # So that whatever the seed starts, such as an editor, ends with it.
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(_SECONDS)
    os.chdir(tempfile.mkdtemp())
    try:
        names: dict[str, Any] = {}
        setup, _, call = _prepare(seed["script"], names).rpartition("\n")
        trial["runs"] = True
        watch.begin()
        if seed["checked"]:
            exec(setup, names)
            result = eval(call, names)
            if "the result must be" in seed["why"]:
                _use(result)
    except BaseException as error:
        trial["ending"] = f"raised {type(error).__name__}: {str(error)[:200]!r}"
    if trial["runs"]:
        trial["takes"] = watch.end().distances.get((goal["branch"]["id"], goal["outcome"])) == 0
    answer.send(trial)


def _in_fork(watch: Watch, goal: dict[str, Any]) -> dict[str, Any]:
    forking = multiprocessing.get_context("fork")
    reading, writing = forking.Pipe(duplex=False)
    child = forking.Process(target=_try, args=(watch, goal, writing))
    child.start()
    writing.close()
    try:
        return reading.recv()
    except EOFError:
        return {"runs": True, "takes": False, "ending": "ended its process"}
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()


def main() -> None:
    source, file, asked, answered = map(Path, sys.argv[1:])
    # A seed may start its own program again, as a server's reloader does.
    del sys.argv[1:], sys.orig_argv[1:]
    watch = Watch(Engine(source, store=None), [source / file])
    parts = (source.name, *file.with_suffix("").parts)
    goals = json.loads(asked.read_text())
    try:
        importlib.import_module(".".join(parts).removesuffix(".__init__"))
    except Exception as error:
        trials = [{"runs": None, "takes": False, "ending": f"its module raised {error!r}"}] * len(
            goals
        )
    else:
        trials = [_in_fork(watch, goal) for goal in goals]
    answered.write_text(json.dumps(trials))


if __name__ == "__main__":
    main()
