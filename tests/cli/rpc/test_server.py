"""The socket, several clients, and the server's end."""

import contextlib
import os
import pty
import re
import signal
import socket
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgpack
import pytest

TOTAL = "shop.py:8"
METHODS = msgpack.packb([0, 7, "methods", []])


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status")
    if not status.exists():
        pytest.skip("needs /proc")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024


def feedback(client):
    """Which of the three kinds the client's answers show."""
    branches = client("branches")
    untried = "discount(code='SPRING', total=101)" in client.calls(TOTAL)
    return [branches[0]["taken_true"], not untried, branches[2]["observed"] > 0]


def give_feedback(client):
    client("covered", "shop.py:7")
    client("tried", TOTAL, client("seeds", TOTAL)["seeds"][0])
    client("observe", "shop.py:18", True, ["a", "b"])


def test_feedback_is_the_clients_own(servers):
    servers.listen()
    one, other = servers.connect(), servers.connect()
    give_feedback(one)
    assert (feedback(one), feedback(other)) == ([True] * 3, [False] * 3)


def test_a_group_shares_feedback_and_outlasts_its_members(servers):
    servers.listen()
    one, two, outsider = servers.connect(), servers.connect(), servers.connect()
    one("join", "a")
    give_feedback(one)
    one.socket.close()
    two("join", "a")
    outsider("join", "b")
    assert (feedback(two), feedback(outsider)) == ([True] * 3, [False] * 3)
    two("join", "")
    assert feedback(two) == [False] * 3


def test_only_a_group_without_members_makes_way(servers):
    servers.listen()
    members = [servers.connect() for _ in range(64)]
    for number, member in enumerate(members):
        member("join", str(number))
    give_feedback(members[0])
    late = servers.connect()
    assert late.refusal("join", "late").startswith("busy: ")
    members[9]("join", "0")
    late("join", "late")
    assert feedback(members[9]) == [True] * 3


@pytest.mark.parametrize("group", ["", "shared"])
def test_clients_at_work_at_once(servers, group):
    servers.listen()

    def work(client):
        client("join", group)
        for _ in range(5):
            client("reset")
            assert len(client("branches")) == 3
            assert client.calls(TOTAL)[0] == "discount(code='SPRING', total=101)"

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [servers.connect() for _ in range(8)]))


def test_one_client_too_many_is_told_so(servers):
    servers.listen()
    clients = [servers.connect() for _ in range(100)]
    assert clients[-1]("version")
    clients += [servers.connect() for _ in range(28)]
    assert servers.connect().error() == (None, "busy")
    assert clients[-1]("version")


def test_a_stalled_request_gets_an_error_and_an_idle_client_stays(servers):
    servers.listen("--timeout", "1")
    idle, stalled = servers.connect(), servers.connect()
    stalled.send(METHODS[:-1])
    assert idle("goals")
    assert stalled.error() == (7, "abandoned")
    assert stalled.response() is None
    assert idle("goals")


def test_many_requests_can_be_sent_before_any_is_read(servers):
    servers.listen()
    request = msgpack.packb([0, 7, "version", {"x" * 300: 1}])
    for client in (servers.connect(), servers.piped()):
        client.send(request * 5000)  # More than the system buffers, in both directions.
        assert {client.error() for _ in range(5000)} == {(7, "usage")}


def test_a_client_that_never_reads_is_dropped_and_harms_no_other(servers):
    server = servers.listen("--timeout", "1")
    deaf, other = servers.connect(), servers.connect()
    before = peak_megabytes(server)
    with ThreadPoolExecutor(1) as pool:
        flood = pool.submit(deaf.send, METHODS * 2_000_000)  # A gigabyte of responses.
        assert other.calls(TOTAL)
        assert isinstance(flood.exception(), ConnectionError)
    assert b"did not read its responses" in server.stderr.readline()
    assert other.calls(TOTAL)
    assert peak_megabytes(server) - before < 300  # Wide enough for a sanitizer.


def test_claims_and_skipped_bytes_take_no_memory(servers):
    server = servers.listen()
    before = peak_megabytes(server)
    client = servers.connect()
    client.send(b"\x94\x00\x07\xa5seeds\xc6" + (200 << 20).to_bytes(4, "big"))
    assert client.error() == (7, "too_large")
    for _ in range(200):
        client.send(bytes(1 << 20))
    assert client("version")
    for liar in [servers.connect() for _ in range(20)]:
        liar.send(b"\xdd\x00\x07\x00\x00" * 3)
        assert liar.error() == (None, "too_large")
    assert peak_megabytes(server) - before < 100


def test_a_client_that_leaves_mid_answer_harms_no_other(servers):
    servers.listen()
    for _ in range(5):
        with servers.connect().socket as leaving:
            leaving.sendall(msgpack.packb([0, 1, "seeds_batch", [[TOTAL] * 5000]]) + METHODS)
    assert servers.connect().calls(TOTAL)


def test_the_socket_is_private_whatever_the_umask(servers):
    servers.listen(umask=0)
    assert stat.S_IMODE(os.stat("s").st_mode) == 0o600


def test_a_stale_socket_is_replaced(servers):
    first = servers.listen()
    first.kill()
    first.wait()
    assert os.path.exists("s")
    servers.listen()
    assert servers.connect()("version")


def test_of_servers_that_start_at_once_one_listens(servers):
    started = [servers.start("--socket", "s") for _ in range(4)]
    first_lines = sorted(process.stderr.readline() for process in started)
    assert [line.split()[1] for line in first_lines] == [b"Another"] * 3 + [b"Listening"]
    assert servers.connect()("version")


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_live_socket_stays(servers, folder, kind):
    with socket.socket(socket.AF_UNIX, kind) as live:
        live.bind("s")
        if kind == socket.SOCK_STREAM:
            live.listen()
        before = os.stat("s").st_ino
        result = folder.run("serve", "--socket", "s")
        assert (result.returncode, os.stat("s").st_ino) == (1, before)
        assert "Another server is listening on 's'" in result.stderr


def test_another_kind_of_file_stays(servers, folder):
    os.mkdir("folder")
    os.mkfifo("pipe")
    os.symlink("nowhere", "link")
    for name in ("shop.py", "folder", "pipe", "link"):
        assert "is not a socket" in folder.refusal("serve", "--socket", name)
        assert os.path.lexists(name)


def test_wrong_calls(servers, folder):
    assert "short or a relative" in folder.refusal("serve", "--socket", "s" * 200)
    assert "short or a relative" in folder.refusal("serve", "--socket", "")
    assert "no file or folder" in folder.refusal("serve", "--socket", "s", "--source", "gone")
    assert "only with --socket" in folder.refusal("serve", "--timeout", "1")
    assert not os.path.exists("s")
    missing = folder.run("serve", "--socket", "gone/s")
    assert (missing.returncode, missing.stderr.count("Cannot listen on 'gone/s'")) == (1, 1)
    with contextlib.ExitStack() as stack:
        _, terminal = (stack.enter_context(open(end, "rb")) for end in pty.openpty())
        assert folder.run("serve", stdin=terminal).returncode == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_server_cleanly(servers, number):
    server, piped = servers.listen(), servers.piped()
    idle, deaf = servers.connect(), servers.connect()
    for client in (idle, deaf, piped):
        assert client("version")
    for client in (deaf, piped):
        client.send(METHODS * 2000)
    for process in (server, piped.process):
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (0, b"")
    assert idle.response() is None
    assert not os.path.exists("s")


def test_a_successors_socket_is_not_removed(servers):
    first = servers.listen()
    os.remove("s")
    servers.listen()
    first.terminate()
    assert first.wait() == 0
    assert servers.connect()("version")


def test_output_that_cannot_be_written(servers, folder):
    client = servers.piped()
    client.process.stdout.close()
    client.send(METHODS)
    assert (client.process.wait(), client.process.stderr.read()) == (0, b"")
    if os.path.exists("/dev/full"):
        with open("/dev/full", "wb") as full:
            command = [folder.program, "serve"]
            result = subprocess.run(command, input=METHODS, stdout=full, stderr=subprocess.PIPE)
        assert (result.returncode, b"Cannot write a response" in result.stderr) == (1, True)
