"""Native code, which no audit hook sees, against files and servers that these tests set up."""

import os
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.protocol import Means
from branchseed.generation.scripts import Script

KERNEL = pytest.mark.parametrize("means", [Means.NAMESPACES, Means.LANDLOCK])
EVERY = pytest.mark.parametrize("means", list(Means))

NATIVE = """
    import ctypes, os, sqlite3, struct

    libc = ctypes.CDLL(None)
    # Looked up now, so that a call raises no audit event.
    truncate, unlink, read, c_open = libc.truncate, libc.unlink, libc.read, libc.open
    c_socket, connect, kill, buffer = libc.socket, libc.connect, libc.kill, bytes(bytearray(64))

    def attach(path):
        connection = sqlite3.connect(":memory:")
        connection.execute("attach ? as real", (path,))
        connection.execute("delete from real.orders")
        connection.commit()

    def peek(path):
        return read(c_open(path.encode(), 0), buffer, 64) > 1

    def dial(port):
        address = struct.pack("=H", 2) + struct.pack(">H4B8x", port, 127, 0, 0, 1)
        return connect(c_socket(2, 1, 0), address, len(address))
"""


def run(box, line):
    return box.run(Script((line,)), observe=True)


def database(path):
    with sqlite3.connect(path) as connection:
        connection.execute("create table orders as select 1")
    connection.close()
    return path


@KERNEL
def test_native_writes_reach_no_real_file(sandbox, project, tmp_path, means):
    victims = [project("kept", "# precious"), tmp_path / "beyond.txt", database(tmp_path / "a.db")]
    victims[1].write_text("precious")
    before = [path.read_bytes() for path in victims]
    box = sandbox(NATIVE, means=means)
    lines = [f"attach({str(victims[2])!r})"]
    for name in ("os.path.dirname(__file__) + '/kept.py'", repr(str(victims[1]))):
        lines += [f"truncate(({name}).encode(), 0)", f"unlink(({name}).encode())"]
    for line in lines:
        result = run(box, line)
        if means is Means.NAMESPACES or line.startswith("attach"):
            assert result.unfit == "wrote outside the scratch folder", line
    assert [path.read_bytes() for path in victims] == before
    assert not run(box, "open('mine', 'w').close()").unfit


@KERNEL
def test_native_code_reaches_no_server_and_no_other_process(sandbox, means):
    box = sandbox(NATIVE, means=means)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        # From Python 3.14 a hook sees the call itself, and refuses it where there is no overlay.
        reasons = ("used the network", "called native code")
        assert run(box, f"dial({server.getsockname()[1]})").unfit.startswith(reasons)
        with pytest.raises(BlockingIOError):
            server.accept()
    if means is Means.NAMESPACES:
        assert run(box, f"kill({os.getpid()}, 0)").checks[1].text == "result == -1"


@KERNEL
def test_secrets_are_out_of_sight(sandbox, home, monkeypatch, means):
    monkeypatch.setenv("SHOP_REGION", "north")
    subprocess.run(["git", "init", "-q"], check=True)
    files = {".gitignore": "local/\n", "local/notes": "private", ".env": "A=private"}
    files |= {str(home / ".apprc"): "private", str(home / "diary"): "private", "open.txt": "public"}
    os.mkdir("local")
    for name, text in files.items():
        Path(name).write_text(text)
    paths = [os.path.abspath(name) for name in files]
    box = sandbox(f"{NATIVE}\n    SEEN = [peek(path) for path in {paths}]", means=means)
    expected = ["private" not in text for text in files.values()]
    assert run(box, "SEEN").checks[1].text == f"result == {expected}"
    assert run(box, "b'north' in open('/proc/self/environ', 'rb').read()").checks[1].text == (
        "result is False"
    )


@EVERY
def test_writes_at_import_succeed_and_touch_nothing_real(sandbox, home, means):
    text = """
        import logging, os, pathlib, shutil

        HERE = pathlib.Path(__file__).parent
        os.makedirs(os.path.expanduser("~/.app/tmp"))
        logging.getLogger("app").addHandler(logging.FileHandler(HERE / "app.log"))
        (HERE / "state.txt").write_text("new")
        shutil.rmtree(HERE / "output", ignore_errors=True)
        (HERE / "output" / "pages").mkdir(parents=True)
    """
    os.mkdir("output")
    for name in ("state.txt", "output/result"):
        Path(name).write_text("precious")
    box = sandbox(text, means=means)
    assert run(box, "(HERE / 'state.txt').read_text()").checks[1].text == "result == 'new'"
    assert Path("state.txt").read_text() == Path("output/result").read_text() == "precious"
    assert sorted(os.listdir()) == ["output", "sample.py", "state.txt"]
    assert not os.listdir(home)


def test_an_import_whose_native_code_does_harm_is_refused(sandbox, project):
    sandbox("", means=Means.NAMESPACES)
    victim = project("kept", "# precious")
    with pytest.raises(ExploreError, match=r"changes .*kept\.py in a way"):
        sandbox(f"import ctypes\nctypes.CDLL(None).truncate({bytes(victim)!r}, 0)")
    assert victim.read_text() == "# precious"


def test_without_privileges(project, sandbox):
    """Root needs no user namespace, so this takes the way that other users' runs do."""
    sandbox("", means=Means.NAMESPACES)
    project("signs", "def sign(n: int):\n    return 1 if n > 7 else 0")
    dropped = ["setpriv", "--bounding-set", "-sys_admin"] if os.geteuid() == 0 else []
    command = [*dropped, sys.executable, "-m", "branchseed.explore", "signs", "-o", "out.py"]
    output = subprocess.check_output([*command, "--json"], text=True)
    assert '"confinement": "namespaces"' in output
    assert '"covered": 2' in output


def test_a_lock_and_a_look_at_the_system_are_harmless(sandbox):
    box = sandbox("import multiprocessing, os, shutil", means=Means.NAMESPACES)
    for line in (
        "globals().update(lock=multiprocessing.get_context('fork').Lock())",
        "os.path.exists('/etc/absent')",
    ):
        assert not run(box, line).unfit, line
