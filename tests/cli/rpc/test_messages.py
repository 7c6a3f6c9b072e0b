"""Messages that are cut up, malformed or too large."""

import random
import socket
import struct

import msgpack
import pytest

VERSION = msgpack.packb([0, 1, "version", []])
START = b"\x94\x00\x07\xa5seeds"  # A request with the id 7, up to its params.


def responses(folder, data, status=0):
    result = folder.run("serve", input=data, encoding=None)
    assert result.returncode == status, result.stderr
    unpacker = msgpack.Unpacker()
    unpacker.feed(result.stdout)
    messages = list(unpacker)
    assert unpacker.tell() == len(result.stdout)
    return [(number, error and error.partition(":")[0]) for _, number, error, _ in messages]


def test_no_input_is_no_error(folder):
    assert responses(folder, b"") == []


def test_requests_are_answered_in_order_and_notifications_never(folder):
    ids = [0, 2**32 - 1, 2**64 - 1, -1]
    messages = [[2, "version", []], [2, "nothing", []], *([0, n, "version", []] for n in ids)]
    data = b"".join(map(msgpack.packb, messages)) + b"\xdc\x00\x04\xcc\x00\xd0\x09\xa1?\x90"
    assert responses(folder, data) == [*((n, None) for n in ids), (9, "unknown_method")]


def test_every_format_is_framed_wherever_it_is_cut(client):
    values = [None, True, 1.5, *(sign * 2**bits for bits in (0, 7, 8, 16, 32) for sign in (1, -1))]
    for size in (0, 1, 2, 4, 8, 16, 40, 300, 70_000):
        values += ["x" * size, b"x" * size, msgpack.ExtType(1, b"x" * size), [0] * size]
        values.append(dict.fromkeys(range(size)))
    packed = [*map(msgpack.packb, values), msgpack.packb(1.5, use_single_float=True)]
    for message in (b"\x94\x00\x07\xa5index\x91" + value for value in packed):
        for cut in range(9, min(len(message), 16)):
            # The answer to the first shows that the server has read the start of the second.
            client.send(VERSION + message[:cut])
            assert client.response()[1] == 1
            client.send(message[cut:])
            assert client.response()[1] == 7


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ({"method": "version"}, None),
        ([], None),
        ("version", None),
        ([1, 7, None, None], None),
        ([0, "7", "version", []], None),
        ([0, 7, "version"], 7),
        ([0, 7, "version", [], []], 7),
        ([0, 7, 8, []], 7),
        ([0, 7, "branches", "shop.py"], 7),
    ],
    ids=str,
)
def test_the_conversation_outlives_a_malformed_message(folder, message, number):
    assert responses(folder, msgpack.packb(message) + VERSION) == [(number, "malformed"), (1, None)]


@pytest.mark.parametrize(
    "params",
    [
        b"\x91" * 100 + b"\xc0",
        b"\x91" * 600_000 + b"\xc0",
        msgpack.packb([0] * 600_000),
        b"\x91\xdb" + struct.pack(">I", 9 << 20) + bytes(9 << 20),
    ],
    ids=["deep", "very deep", "many values", "many bytes"],
)
def test_the_conversation_outlives_a_message_that_is_too_large(folder, params):
    assert responses(folder, START + params + VERSION) == [(7, "too_large"), (1, None)]


@pytest.mark.parametrize("header", [b"\xdd", b"\xdf", b"\xdb", b"\xc6", b"\xc9"])
def test_a_claim_of_four_billion_is_refused_at_once(client, header):
    client.send(START + header + b"\xff\xff\xff\xff")
    assert client.error() == (7, "too_large")
    assert client.process.wait() == 1


def test_what_is_not_msgpack_rpc_ends_the_conversation(folder):
    assert responses(folder, START + b"\xc1" + VERSION, 1) == [(7, "malformed")]
    assert responses(folder, b'{"jsonrpc": "2.0"}' * 99, 1) == [(None, "malformed")] * 16


def test_a_message_that_is_cut_short_gets_an_error(folder):
    for length in range(1, len(VERSION)):
        expected = [(1, None), (1 if length >= 3 else None, "abandoned")]
        assert responses(folder, VERSION + VERSION[:length]) == expected


def test_random_damage_never_harms_the_server(servers):
    servers.listen()
    rng = random.Random(0)
    sound = [
        [0, 1, "seeds_batch", [["shop.py:7", {"target": "shop.py:8", "starts": ["f(1)"]}]]],
        [0, 2, "observe", ["shop.py:18", True, [{(1,): [2.5, b"x"]}, "y"], {"word": None}, "f()"]],
        [2, "tried", {"target": "shop.py:8", "seed": {"call": "f()", "setup": ["a"]}}],
    ]
    for _ in range(400):
        data = bytearray(b"".join(map(msgpack.packb, rng.sample(sound, 2))))
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        client = servers.connect()
        client.send(msgpack.packb([2, "join", ["all"]]) + data)
        client.socket.shutdown(socket.SHUT_WR)
        while response := client.response():
            assert not (response[2] or "").startswith("failed"), data
        client.socket.close()
    assert servers.connect().calls("shop.py:8")
