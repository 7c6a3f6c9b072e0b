"""An operand that is computed from a parameter."""

import base64
import binascii
import json
import os.path
import re
import struct
from urllib.parse import unquote, urlparse

PAIR = re.compile(r"(?P<key>[a-z]+)=(?P<number>\d+)(?:;(?P<unit>ms|s))?")
PRICES = {"tea": 3, "pie": 11}


def replaced(name: str):
    if name.replace("-", "_").title() == "Long_Name":  # goal
        return "found"


def stripped_prefix(name: str):
    if name.startswith("v") and name.removeprefix("v").rstrip("0") == "12":  # goal
        return "found"


def needs_blanks(name: str):
    if name != name.strip():  # goal
        return "found"


def nested_split(line: str):
    host, port = line.split(",")[1].split(":")
    if host == "db" and int(port) > 5000:  # goal
        return "found"


def last_part(path: str):
    if path.rpartition(".")[2] == "toml" and path.count(".") == 2:  # goal
        return "found"


def lines(text: str):
    rows = text.splitlines()
    if len(rows) > 2 and rows[2].startswith("END"):  # goal
        return "found"


def words(text: str):
    verb, *rest = text.split()
    if verb == "go" and rest[-1] == "home" and len(rest) == 2:  # goal
        return "found"


def joined(parts: list):
    if "/".join(parts) == "usr/local/bin":  # goal
        return "found"


def concatenated(first: str, second: str):
    if first + "@" + second == "ann@host":  # goal
        return "found"


def formatted(number: int, name: str):
    if f"{name}-{number:04d}" == "job-0042":  # goal
        return "found"


def percent(number: int):
    if "id%d" % number == "id77":  # noqa: UP031  # goal
        return "found"


def encoded(text: str):
    if text.encode("utf-8") == b"na\xc3\xafve":  # goal
        return "found"


def decoded(data: bytes):
    if data.decode("ascii").lower().startswith("get "):  # goal
        return "found"


def hexadecimal(text: str):
    if int(text, 16) == 48879:  # goal
        return "found"


def real(text: str):
    if 2.5 < float(text) < 2.6:  # goal
        return "found"


def divided(total: int):
    if (total - 3) // 7 == 100 and total % 7 == 5:  # goal
        return "found"


def scaled(celsius: float):
    if celsius * 9 / 5 + 32 == 212:  # goal
        return "found"


def squared(side: int):
    if side * side + side == 9900:  # goal
        return "found"


def shifted(word: int):
    if (word >> 12) & 0xF == 9 and word ^ 0x5A == 0x9000:  # goal
        return "found"


def code_point(letter: str):
    if ord(letter) - ord("a") == 23:  # goal
        return "found"


def character(number: int):
    if chr(number + 1) == "Q":  # goal
        return "found"


def from_hex(text: str):
    if bytes.fromhex(text) == b"\xca\xfe":  # goal
        return "found"


def to_hex(data: bytes):
    if binascii.hexlify(data).endswith(b"0d0a"):  # goal
        return "found"


def basic_auth(header: str):
    scheme, _, rest = header.partition(" ")
    if scheme != "Basic":
        return None
    user, _, _ = base64.b64decode(rest).decode().partition(":")
    if user == "root":  # goal
        return "found"


def packed(data: bytes):
    magic, size = struct.unpack(">HI", data[:6])
    if magic == 0xBEEF and size == len(data) - 6 and size > 0:  # goal
        return "found"


def little_endian(data: bytes):
    if int.from_bytes(data[2:4], "little") == 513:  # goal
        return "found"


def json_path(body: str):
    document = json.loads(body)
    if document["items"][1]["count"] > 9:  # goal
        return "found"


def named_groups(text: str):
    found = PAIR.fullmatch(text)
    if found is None:
        return None
    if (
        found["key"] == "wait" and found.group("unit") == "ms" and int(found["number"]) > 250
    ):  # goal
        return "found"


def absent_group(text: str):
    found = PAIR.match(text)
    if found and found.groupdict()["unit"] is None:  # goal
        return "found"


def substituted(text: str):
    if re.sub(r"\s+", " ", text).strip() == "a b":  # goal
        return "found"


def deep(config: dict):
    if config["servers"][0]["ports"][-1] == 443:  # goal
        return "found"


def entries(headers: dict):
    for name, value in headers.items():
        if name.lower() == "accept" and "json" in value:  # goal
            return "found"


def rows(table: list):
    for number, (name, score) in enumerate(table):
        if number == 2 and name == "bo" and score < 0:  # goal
            return "found"


def paired(left: list, right: list):
    for one, other in zip(left, right, strict=False):
        if one == "x" and other == 5:  # goal
            return "found"


def some(numbers: list[int]):
    if any(number > 900 for number in numbers):  # goal
        return "found"


def every(names: list[str]):
    if len(names) == 3 and all(name.endswith(".py") for name in names):  # goal
        return "found"


def mapped(version: str):
    if tuple(int(part) for part in version.split(".")) == (4, 11, 2):  # goal
        return "found"


def mapped_by_function(version: str):
    major, minor = map(int, version.split("."))
    if major == 2 and minor > 30:  # goal
        return "found"


def cleaned(number: str):
    digits = "".join(character for character in number if character not in " -")
    if digits == "4111":  # goal
        return "found"


def summed(amounts: list[int]):
    if len(amounts) == 3 and sum(amounts) == 1000 and min(amounts) > 0:  # goal
        return "found"


def accumulated(amounts: list[int]):
    total = 0
    for amount in amounts:
        total += amount
    if total == 321:  # goal
        return "found"


def counted(text: str):
    depth = 0
    for character in text:
        if character == "(":
            depth += 1
    if depth == 3:  # goal
        return "found"


def looked_up(item: str):
    if PRICES.get(item, 0) > 10:  # goal
        return "found"


def popped(path: str):
    parts = path.split("/")
    parts.pop(0)
    if len(parts) == 2 and parts[0] == "users":  # goal
        return "found"


def check_digit(number: str):
    if len(number) != 6 or not number.isdigit():
        return None
    if sum(int(digit) * (at + 1) for at, digit in enumerate(number)) % 11 == 7:  # goal
        return "found"


def reversed_text(text: str):
    if text[::-1] == "stressed":  # goal
        return "found"


def extension(path: str):
    if os.path.splitext(path)[1] == ".csv":  # goal
        return "found"


def address(url: str):
    parts = urlparse(url)
    if parts.scheme == "https" and parts.hostname == "example.org" and parts.port == 8443:  # goal
        return "found"


def quoted(text: str):
    if unquote(text) == "a b":  # goal
        return "found"


def first_line(stream):
    if stream.readline().strip() == "[main]":  # goal
        return "found"


def padded(code: str):
    if code.lstrip("-") == "x" and len(code) == 5:  # goal
        return "found"


def two_equations(a: int, b: int):
    if a + 2 * b == 70 and a - b == 4:  # goal
        return "found"


def power_of_two(size: int):
    if size & (size - 1) == 0 and size > 70000:  # goal
        return "found"


def unpadded(part: str):
    if base64.urlsafe_b64decode(part + "==") == b"abc":  # goal
        return "found"


def pairs(query: str):
    if dict(pair.split(":") for pair in query.split(",")).get("sort") == "name":  # goal
        return "found"


def gathered(header: str):
    options = {}
    for part in header.split(";"):
        name, _, value = part.partition("=")
        options[name.strip()] = value
    if options.get("q") == "0.5":  # goal
        return "found"


def spread(text: str):
    if "{1}{0}".format(*text.split("|")) == "ba":  # goal
        return "found"


def shifted_letters(word: str):
    if "".join(chr(ord(letter) + 3) for letter in word) == "nloq":  # goal
        return "found"


def some_row(table: list):
    if any(row["size"] > 9 and row["name"].endswith("z") for row in table):  # goal
        return "found"
