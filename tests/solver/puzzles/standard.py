"""Goals behind modules of the standard library that are written in Python."""

import fnmatch
import ipaddress
import shlex
import textwrap
from decimal import Decimal
from http import HTTPStatus


def globbed(name: str):
    if fnmatch.fnmatchcase(name, "report-??.txt"):  # goal
        return "found"


def valid_address(text: str):
    try:
        ipaddress.IPv4Address(text)
    except ValueError:  # goal false
        return None
    return "found"


def status(code: int):
    if code == HTTPStatus.IM_A_TEAPOT:  # goal
        return "found"


def quoted(word: str):
    if word and shlex.quote(word) != word:  # goal
        return "found"


def indented(text: str):
    if textwrap.indent(text, "> ") == "> hi":  # goal
        return "found"


def price(amount: Decimal):
    if amount * 3 > 1000:  # goal
        return "found"


def chosen_result(measure):
    if measure("abc", 2) > 40:  # goal
        return "found"
