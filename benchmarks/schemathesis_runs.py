"""Which planted faults Schemathesis finds, with the adapter and without it.

Both run every phase and mode, and go on after a failure. Stock Schemathesis has the application in
process, which turns its constant pool on. The seeded one calls a loopback server, unrecorded.
"""

import argparse
import contextlib
import importlib
import logging
import socket
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

import flask
import schemathesis
import uvicorn
from schemathesis.engine import events, from_schema
from starlette.responses import Response
from werkzeug.serving import make_server

import branchseed
from branchseed.schemathesis import install

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES, APPS = ROOT / "examples/web", ROOT / "tests/python/web/apps"
SOURCES = {
    "flask_shop": EXAMPLES / "flask_shop.py",
    "fastapi_shop": EXAMPLES / "fastapi_shop.py",
    "library": APPS / "library",
    "fleet.main": APPS / "fleet",
}


def fresh_application(module, faults):
    """Imports it anew. Each planted fault that it raises is added to `faults`."""
    for name in [name for name in sys.modules if name.split(".")[0] == module.split(".")[0]]:
        del sys.modules[name]
    app = importlib.import_module(module).app

    def note(*arguments):
        if str(arguments[-1]).startswith("fault: "):
            faults.add(str(arguments[-1]).removeprefix("fault: "))
        return ("", 500) if isinstance(app, flask.Flask) else Response(status_code=500)

    for kind in (ArithmeticError, LookupError, RuntimeError):
        if isinstance(app, flask.Flask):
            app.register_error_handler(kind, note)
        else:
            app.add_exception_handler(kind, note)
    return app


@contextlib.contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        if isinstance(app, flask.Flask):
            server = make_server("127.0.0.1", port, app, fd=listener.fileno())
            thread = threading.Thread(target=server.serve_forever)
        else:
            server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
            thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.should_exit = True
            if isinstance(app, flask.Flask):
                server.shutdown()
            thread.join()


def run(module, is_seeded, seed, examples):
    """The faults, the number of requests, and how many of them drew from the constant pool."""
    faults = set()
    app = fresh_application(module, faults)
    config = schemathesis.Config.from_dict(
        {
            "seed": seed,
            "continue-on-failure": True,
            "generation": {"max-examples": examples, "database": "none", "no-shrink": True},
            "checks": {"enabled": False, "not_a_server_error": {"enabled": True}},
        }
    )
    loaders = schemathesis.openapi
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(stack.enter_context(tempfile.TemporaryDirectory())))
        if is_seeded:
            url = stack.enter_context(serving(app))
            schema = loaders.from_url(f"{url}/openapi.json", config=config)
            stack.enter_context(install(branchseed.Engine(SOURCES[module], store=None)))
        else:
            load = loaders.from_wsgi if isinstance(app, flask.Flask) else loaders.from_asgi
            schema = load("/openapi.json", app, config=config)
        cases = [
            node.value
            for event in from_schema(schema).execute()
            if isinstance(event, events.ScenarioFinished)
            for node in event.recorder.cases.values()
        ]
    return faults, len(cases), sum(bool(case.meta and case.meta.constants_draws) for case in cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--max-examples", type=int, default=50)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("modules", nargs="*", default=list(SOURCES))
    options = parser.parse_args()
    sys.dont_write_bytecode = True
    sys.path[:0] = [str(EXAMPLES), str(APPS)]
    logging.disable(logging.ERROR)
    found = Counter()
    for seed in range(1, options.seeds + 1):
        for module in options.modules:
            for arm in ("stock", "seeded"):
                faults, requests, drawn = run(module, arm == "seeded", seed, options.max_examples)
                found.update((module, fault, arm) for fault in faults)
                counts = f"{requests} requests, {drawn} from the constant pool"
                print(f"{module} {arm} seed {seed}: {counts}: {sorted(faults)}", flush=True)
    for (module, fault, arm), count in sorted(found.items()):
        print(f"{module}: {fault}: {arm} {count} of {options.seeds}")


if __name__ == "__main__":
    main()
