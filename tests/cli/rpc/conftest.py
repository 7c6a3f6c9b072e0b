"""A server to test, and a client that shares no code with it."""

import contextlib
import itertools
import os
import socket
import subprocess

import msgpack
import pytest

PATIENCE = 120  # Seconds. Only a test that fails waits that long.
SHOP = """\
import os

LIMIT = 100


def discount(code, total):
    if code.strip().upper() == "SPRING":
        if total > LIMIT:
            return 2
    return 0


def checkout(order):
    return discount(order["code"], 500)


def unlock(word):
    if not word == os.environ.get("WORD"):
        return False
    return True
"""


class RemoteError(Exception):
    """A response's error."""


class Client:
    def __init__(self, send, receive):
        self.send = send
        self.receive = receive
        self.unpacker = msgpack.Unpacker()
        self.ids = itertools.count(1000)

    def response(self):
        """The next message, or None once the server has hung up."""
        while (message := next(self.unpacker, None)) is None:
            try:
                block = self.receive(1 << 16)
            except ConnectionResetError:
                return None
            if not block:
                return None
            self.unpacker.feed(block)
        return message

    def error(self):
        """The id and the code of the next response, which must be an error."""
        kind, number, error, result = self.response()
        assert (kind, result) == (1, None)
        return number, error.partition(": ")[0]

    def request(self, method, params):
        number = next(self.ids)
        self.send(msgpack.packb([0, number, method, params]))
        kind, answered, error, result = self.response()
        assert (kind, answered) == (1, number)
        if error is not None:
            raise RemoteError(error)
        return result

    def __call__(self, method, *positional, **named):
        return self.request(method, named or positional)

    def refusal(self, method, *positional, **named):
        with pytest.raises(RemoteError) as caught:
            self(method, *positional, **named)
        return str(caught.value)

    def calls(self, *positional):
        return [seed["call"] for seed in self("seeds", *positional)["seeds"]]


class Servers:
    """Starts servers in the scratch folder, and connects to them."""

    def __init__(self, folder, stack):
        self.folder = folder
        self.stack = stack

    def start(self, *words, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([self.folder.program, "serve", *words], **pipes, **options)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def piped(self, *words):
        process = self.start(*words)

        def send(data):
            process.stdin.write(data)
            process.stdin.flush()

        client = Client(send, lambda size: os.read(process.stdout.fileno(), size))
        client.process = process
        return client

    def listen(self, *words, **options):
        process = self.start("--socket", "s", *words, **options)
        assert process.stderr.readline() == b"branchseed: Listening on s\n"
        return process

    def connect(self):
        connection = self.stack.enter_context(socket.socket(socket.AF_UNIX))
        connection.settimeout(PATIENCE)
        connection.connect("s")
        client = Client(connection.sendall, connection.recv)
        client.socket = connection
        return client


@pytest.fixture
def servers(folder, monkeypatch):
    folder.write({"shop.py": SHOP})
    monkeypatch.chdir(folder.path)  # Its absolute path may be too long for a socket.
    with contextlib.ExitStack() as stack:
        yield Servers(folder, stack)


@pytest.fixture
def client(servers):
    return servers.piped()
