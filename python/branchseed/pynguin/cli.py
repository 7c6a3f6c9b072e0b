"""Takes branchseed's own options out of the arguments, and hands the rest to Pynguin."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from branchseed import UsageError, _native
from branchseed._optional import require

_CONSENT = "PYNGUIN_DANGER_AWARE"


def main(arguments: Sequence[str]) -> int:
    try:
        options, rest = _parser().parse_known_args(arguments)
        require("pynguin", at_least="0.48", below="0.49")
        _check(options.source, options.store, rest)
        from branchseed.pynguin import launch  # It imports Pynguin.

        return 1 if launch.run(rest, options.source, options.store, options.force) else 0
    except (ImportError, UsageError) as error:
        print(f"branchseed: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("\nbranchseed: Interrupted.", file=sys.stderr)
        return 128 + signal.SIGINT


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}; see `branchseed pynguin --help`.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="branchseed pynguin",
        usage="%(prog)s [--source PATH] [--store DIR] [--force] ARGS...",
        description="Run Pynguin with its own arguments, seeded per branch.",
        epilog="Pynguin needs --project-path, --module-name and --output-path; "
        "`pynguin --help` lists the rest.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--source", metavar="PATH", default="", help="what to index (default: --project-path)")
    add(
        "--store",
        metavar="DIR",
        default="",
        help="values that `trace` recorded (default: .branchseed, if there is one)",
    )
    add("--force", action="store_true", help="replace a hand-written or an edited test file")
    return parser


def _check(source: str, store: str, rest: list[str]) -> None:
    if not rest:
        raise UsageError(
            "Give Pynguin's arguments, as in "
            "`branchseed pynguin --project-path . --module-name NAME --output-path tests`."
        )
    if source and not os.path.exists(source):
        raise UsageError(f"There is no {source!r}; give --source a folder or a file.")
    if store and not os.path.isdir(store):
        raise UsageError(f"There is no store {store!r}; record one with `branchseed trace`.")
    _native.refuse_newer_store(store)
    if _CONSENT not in os.environ:
        raise UsageError(
            "Pynguin runs the module with arbitrary inputs and no sandbox; "
            f"set {_CONSENT} if you accept that."
        )
