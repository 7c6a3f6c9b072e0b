"""Fuzz targets whose fault lies behind something other than a plain comparison.

Run one as `python atheris_cases.py CASE [libFuzzer's options]`.
"""

import struct
import sys

import atheris

HANDLERS = {"chargeback": 1, "settlement": 2}


class FoundError(Exception):
    pass


def membership(data: bytes):
    if data.decode("latin-1") in ("PROPFIND", "MKCALENDAR"):
        raise FoundError


def substring(data: bytes):
    if b"<!ENTITY" in data:
        raise FoundError


def dict_get(data: bytes):
    if HANDLERS.get(data.decode("latin-1")):
        raise FoundError


def parsed_number(data: bytes):
    if data.isdigit() and int(data[:20]) == 20_310_417:
        raise FoundError


def packed_number(data: bytes):
    if len(data) == 4 and struct.unpack(">I", data)[0] in {0xFEEDFACE, 0xCAFEBABE}:
        raise FoundError


def data_provider(data: bytes):
    text = atheris.FuzzedDataProvider(data).ConsumeUnicodeNoSurrogates(64)
    if "größe=" in text:
        raise FoundError


if __name__ == "__main__":
    atheris.enabled_hooks.add("str")
    atheris.Setup([sys.argv[0], *sys.argv[2:]], atheris.instrument_func(globals()[sys.argv[1]]))
    atheris.Fuzz()
