"""Sends each planned request to the real application, on an empty database, and prints the results.

Usage: replay.py SOURCE MODULE. A process can set up Django only once, so this is one of its own.
"""

import importlib
import json
import logging
import sqlite3
import sys
import traceback
from pathlib import Path
from urllib.parse import quote

from schemathesis.python import asgi
from werkzeug.test import Client

from branchseed import Engine
from branchseed.web import Application


def connection_of(module):
    if hasattr(module, "engine"):
        return module.engine.raw_connection().driver_connection
    if hasattr(module, "db"):
        with module.app.app_context():
            return module.db.engine.raw_connection().driver_connection
    return importlib.import_module("django.db").connection.connection


def send(app, operation, parts):
    """The status. An exception is left to the caller."""
    path = {name: quote(str(value), safe="") for name, value in parts.get("path", {}).items()}
    headers = {name: str(value) for name, value in parts.get("header", {}).items()}
    headers["Cookie"] = "; ".join(f"{k}={v}" for k, v in parts.get("cookie", {}).items())
    query = {k: json.dumps(v).strip('"') for k, v in parts.get("query", {}).items()}
    url, options = (
        operation.path.format(**path),
        {"headers": headers, "json": parts.get("body", {})},
    )
    if hasattr(app, "openapi"):
        return asgi.get_client(app).request(operation.method, url, params=query, **options)
    client = Client(app, use_cookies=False)
    return client.open(url, method=operation.method, query_string=query, **options)


def main(source, name):
    logging.disable(logging.CRITICAL)
    sys.path.insert(0, str(Path(source).parent))
    module = importlib.import_module(name)
    if hasattr(module.app, "config"):
        module.app.config["PROPAGATE_EXCEPTIONS"] = True
    elif not hasattr(module.app, "openapi"):
        importlib.import_module("django.conf").settings.DEBUG_PROPAGATE_EXCEPTIONS = True
    empty, database = sqlite3.connect(":memory:"), connection_of(module)
    database.backup(empty)
    application = Application(Engine(source, store=None))
    for operation in application.operations:
        for request in application.requests(operation):
            empty.backup(database)
            line = ""
            try:
                for step in [*request.after, (operation, request.parts)]:
                    status = send(module.app, *step).status_code
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                own = [frame.line for frame in frames if frame.filename.startswith(source)]
                status, line = 500, own[-1] if own else repr(error)
            is_whole = bool(request.after or not request.references)
            row = {"label": operation.label, "parts": request.parts, "is_whole": is_whole}
            row |= {"checked": request.checked, "expected": request.status}
            print(json.dumps({**row, "status": status, "line": line}))


if __name__ == "__main__":
    main(*sys.argv[1:])
