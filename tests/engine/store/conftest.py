"""Logs are written and read here by the format's description, not by the code under test."""

import json
import os
import struct
import subprocess
import sys
import warnings

import msgpack
import pytest
import xxhash

import branchseed

SHOP = """\
import os


def redeem(code):
    if code == os.environ["VOUCHER"]:
        return "paid"
    return "refused"


def ship(weight):
    if weight > 30:
        return "freight"
    return "parcel"
"""
RECORDER = """\
import sys, branchseed
from branchseed.recorder.recorder import Recorder
import shop
engine = branchseed._native.Engine("shop.py", sys.argv[1])
Recorder(engine, sys.argv[1]).open(sys.argv[2])
"""


class Shop:
    """A source with one dynamic branch and one static, and stores for it."""

    def __init__(self, folder, faults):
        folder.write({"shop.py": SHOP})
        self.folder, self.path, self._faults = folder, folder.path, faults
        self.store = self.path / ".branchseed"
        self.redeem, self.ship = (branch.id for branch in self.engine(None).branches())
        self._clock = 1_700_000_000 * 10**9

    def engine(self, store=".branchseed"):
        return branchseed.Engine(self.path / "shop.py", store and self.path / store)

    @staticmethod
    def record(*fields, version=1):
        payload = msgpack.packb(fields)
        checksum = xxhash.xxh32_intdigest(payload, version)
        frame = struct.pack(">BBIBI", version, 0xCE, checksum, 0xC6, len(payload))
        return b"\x94\xa3bsl" + frame + payload

    def seen(self, code, context="", voucher="V", *more, branch=None):
        """An observation at `redeem` that is newer than the last."""
        self._clock += 1000
        fields = (code == voucher, context, self._clock, [code, voucher], {"code": code})
        return self.record(1, branch or self.redeem, *fields, *more)

    def log(self, *records, store=".branchseed"):
        self._clock += 1
        path = self.path / store / "logs" / f"1700000000-{self._clock}-abcdef.log"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(records))
        return path

    def logs(self, store=".branchseed"):
        return sorted((self.path / store).glob("logs/*.log"))

    def payloads(self, store=".branchseed"):
        reader = msgpack.Unpacker()
        for log in self.logs(store):
            reader.feed(log.read_bytes())
        return [msgpack.unpackb(frame[3]) for frame in reader]

    def files(self, store=".branchseed"):
        """Every file's bytes, and every folder."""
        root = self.path / store
        return {
            str(path.relative_to(root)): path.is_file() and path.read_bytes()
            for path in root.rglob("*")
        }

    def on_disk(self, text):
        return any(text.encode() in content for content in self.files().values() if content)

    def dump(self, store=".branchseed", context=None):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            return json.loads(self.engine(store).dump(context=context))

    def codes(self, store=".branchseed"):
        """The arguments of `redeem` that the store holds, with their contexts."""
        dynamic = self.dump(store)["branches"][0]["dynamic"]
        return {(seen["context"], eval(seen["arguments"]["code"])) for seen in dynamic}

    def fault(self, kind, step):
        """The variables that bring it about; see faults.cc."""
        return {"LD_PRELOAD": self._faults, "FAULT": kind, "FAULT_STEP": str(step)}

    def start(self, *command, variables=None, **options):
        environment = os.environ | {"VOUCHER": "V"} | (variables or {})
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            command, cwd=self.path, env=environment, text=True, **pipes, **options
        )

    def start_recorder(self, code, context="", **options):
        """Runs the code as `trace` would, but as a child of this process."""
        command = [sys.executable, "-B", "-u", "-c", RECORDER + code, self.store, context]
        return self.start(*command, **options)


@pytest.fixture
def shop(folder, driver):
    return Shop(folder, driver("store_faults.so"))
