"""The services, and which of their planted faults a run meets.

A fault is an ordinary mistake on a line that ends in `# fault: NAME`. It is met when an exception
from that line ends a request. A service keeps its database in the current folder.
"""

import importlib
import linecache
import sys
import traceback
from pathlib import Path

SERVICES = Path(__file__).resolve().with_name("services")
MODULES = {"rentals": "rentals", "tickets": "tickets", "stockroom": "stockroom.wsgi"}
FRAMEWORKS = {"rentals": "Flask", "tickets": "FastAPI", "stockroom": "Django"}
MARK = "# fault: "


def faults_of(service: str) -> list[str]:
    files = sorted((SERVICES / service).glob("*.py"))
    lines = [line for file in files for line in file.read_text().splitlines()]
    return [line.partition(MARK)[2] for line in lines if MARK in line]


def load(service: str, met: set[str]):
    """Imports the application, which a process can do once. Each fault is added to `met`."""

    def note(*_details, **_more):
        frames = traceback.extract_tb(sys.exc_info()[2])
        own = [frame for frame in frames if frame.filename.startswith(str(SERVICES))]
        for frame in own[-1:]:
            for number in range(frame.lineno, frame.end_lineno + 1):
                met.update(linecache.getline(frame.filename, number).strip().split(MARK)[1:])

    def answer(error):
        note()
        return "", error.code if hasattr(error, "get_response") else 500

    def noting(inner):
        from starlette.responses import Response

        async def middleware(scope, receive, send):
            try:
                await inner(scope, receive, send)
            except Exception:
                note()
                await Response(status_code=500)(scope, receive, send)

        return middleware

    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SERVICES))
    app = importlib.import_module(MODULES[service]).app
    if FRAMEWORKS[service] == "FastAPI":
        app.add_middleware(noting)
    elif FRAMEWORKS[service] == "Flask":
        app.register_error_handler(Exception, answer)
    else:
        from django.core.signals import got_request_exception

        got_request_exception.connect(note, weak=False)
    return app
