import importlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
APPS = HERE / "apps"
EXAMPLES = HERE.parents[2] / "examples" / "web"

# Schemathesis and FastAPI need Python 3.11.
if sys.version_info < (3, 11):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture
def apps():
    return APPS


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Imports "module:app" or "module:factory()" afresh, so that it has no state."""
    monkeypatch.chdir(tmp_path)
    folders = [str(folder) for folder in (APPS, EXAMPLES, tmp_path)]
    for folder in folders:
        monkeypatch.syspath_prepend(folder)

    def forget():
        for name, module in list(sys.modules.items()):
            if (vars(module).get("__file__") or "").startswith(tuple(folders)):
                del sys.modules[name]

    def application(name):
        forget()
        importlib.invalidate_caches()
        module, _, attribute = name.partition(":")
        found = getattr(importlib.import_module(module), attribute.removesuffix("()"))
        return found() if attribute.endswith("()") else found

    yield application
    forget()


@pytest.fixture
def serve(tmp_path):
    """Starts a module's `app` on a loopback port, behind a command if one is given."""
    servers = []

    def start(file, under=()):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = ["flask", "--app", f"{file.stem}:app", "run"]
        if "fastapi" in file.read_text():
            command = ["uvicorn", f"{file.stem}:app"]
        server = subprocess.Popen(
            [*under, sys.executable, "-m", *command, "--host", "127.0.0.1", "--port", str(port)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(file.parent), "PYTHONDONTWRITEBYTECODE": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        servers.append(server)
        for _ in range(2400):
            assert server.poll() is None, "the server has stopped"
            try:
                socket.create_connection(("127.0.0.1", port)).close()
            except OSError:
                time.sleep(0.05)
            else:
                return f"http://127.0.0.1:{port}"
        pytest.fail("the server did not start")

    yield start
    for server in servers:
        server.terminate()
        server.wait(120)
