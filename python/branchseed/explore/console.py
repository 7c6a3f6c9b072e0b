"""The options and the wording that `explore` and `extend` share."""

import argparse
import contextlib
import math
import sys
from collections.abc import Callable
from typing import NoReturn

from branchseed import UsageError
from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import Means

_LONGEST_TIMEOUT = 3_600
_SHORTEST_SHOWN = 24
PROTECTION = {
    Means.LANDLOCK: "This system allows no user namespaces, so Landlock confines the code. It "
    "stops writes by native code but cannot see them, so read the tests of such code before you "
    "run them.",
    Means.HOOKS: "This system offers neither user namespaces nor Landlock. Only Python's audit "
    "hooks guard your files and the network, and native code passes them by.",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


def _within(
    convert: Callable[[str], float], low: float, high: float, wanted: str
) -> Callable[[str], float]:
    def read(text: str) -> float:
        with contextlib.suppress(ValueError):
            if low <= (value := convert(text)) <= high:
                return value
        raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")

    return read


count = _within(int, 1, sys.maxsize, "a whole number from 1")


def add_targets(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        metavar="TARGET",
        nargs="*",
        help="a module, package, file or folder, MODULE:FUNCTION or FILE:FIRST-LAST "
        "(default: the source without its tests)",
    )


def add_search_options(
    parser: argparse.ArgumentParser, search: str, seconds: float = math.inf
) -> None:
    add = parser.add_argument
    add(
        "--seconds",
        metavar="SECONDS",
        type=_within(float, 0.01, math.inf, "a number from 0.01"),
        default=seconds,
        help=f"also stop {search} after this time on the clock"
        + f" (default: {seconds})" * (seconds < math.inf),
    )
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same tests")
    add(
        "--timeout",
        metavar="SECONDS",
        type=_within(float, 0.01, _LONGEST_TIMEOUT, f"a number from 0.01 to {_LONGEST_TIMEOUT}"),
        default=limits.CPU_SECONDS,
        help=f"CPU time for one test case (default: {limits.CPU_SECONDS})",
    )


def complain(message: str) -> None:
    print(f"branchseed: {printable(message)}", file=sys.stderr)


def shortened(text: str, length: int) -> str:
    length = max(length, _SHORTEST_SHOWN)
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def printable(text: str) -> str:
    """Source and messages are the user's text, and must not steer a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
