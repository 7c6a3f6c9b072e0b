"""Goals that only a run can explain. `exercise` calls each function once, and misses."""

import ast
import csv
import hashlib
import re
import uuid

DIGEST = hashlib.sha1(b"kiln").hexdigest()
SERIAL = uuid.uuid5(uuid.NAMESPACE_DNS, "kiln").int % 100_000
GLOB = re.compile(DIGEST[:4] + r"-\d+\.txt")
SESSIONS = {}
ROLES = {DIGEST[:3]: "guest", DIGEST[3:6]: "owner"}


def token(header: str):
    if header.removeprefix("Token ").strip() == DIGEST:  # goal
        return "found"


def threshold(text: str):
    if int(text) - 1 > SERIAL:  # goal
        return "found"


def suffix(name: str):
    if name.startswith("x") and name.endswith(DIGEST[:6]):  # goal
        return "found"


def table(session: str):
    if session.lower() in SESSIONS:  # goal
        return "found"


def pattern(name: str):
    if GLOB.match(name):  # goal
        return "found"


def signed(message: bytes, signature: str):
    if hashlib.sha256(message).hexdigest() == signature:  # goal
        return "found"


def behind_a_library(command: str):
    if next(csv.reader([command]))[1] == "--purge":  # goal
        return "found"


def in_another_case(source: str):
    if ast.literal_eval(source)["page"].upper() == "INDEX":  # goal
        return "found"


def spelled_number(source: str):
    if ast.literal_eval(source)[1] == 404:  # goal
        return "found"


def past_the_parent(key: str, amount: int):
    if key != DIGEST[::-1]:
        return None
    if amount > 70:  # goal
        return "found"


def matched_earlier(name: str):
    found = GLOB.search(name)
    if found is not None:  # goal
        return "found"


def looked_up(key: str):
    if ROLES.get(key) == "owner":  # goal
        return "found"


def _is_known(text):
    return text == DIGEST


def in_a_predicate(text: str):
    if _is_known(text.strip()):  # goal
        return "found"


def exercise():
    matched_earlier("guess")
    looked_up("guess")
    in_a_predicate("guess")
    SESSIONS[DIGEST[:8]] = "ann"
    token("Token guess")
    threshold("0")
    suffix("x")
    table("guess")
    pattern("guess")
    signed(b"hello", "guess")
    behind_a_library("tool,--list,all")
    in_another_case("{'page': 'about'}")
    spelled_number("[0, 500]")
    past_the_parent("guess", 0)
