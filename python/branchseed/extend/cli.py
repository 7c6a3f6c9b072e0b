"""The command's arguments, and what it prints."""

import argparse
import contextlib
import re
import signal
import sys
from collections.abc import Sequence

from branchseed import UsageError, _native
from branchseed.explore import console
from branchseed.explore.errors import ExploreError
from branchseed.explore.jobs import cores
from branchseed.explore.variant import Variant
from branchseed.extend.report import FORMATS
from branchseed.extend.session import Options, extend

_BUDGET = 100
_SECONDS = 90


def main(arguments: Sequence[str], variant: Variant | None = None) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that we clean up.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    try:
        parsed = vars(_parser().parse_intermixed_args(arguments[:end]))
        shown_as = FORMATS[parsed.pop("format")]
        parsed["source"] = parsed["source"] or _native.default_source()
        parsed["store"] = parsed["store"] or _native.default_store()
        result = extend(Options(**parsed, command=arguments[end + 1 :]), _say, variant)
    except (ExploreError, UsageError, OSError) as error:
        console.complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        console.complain("Interrupted; nothing was written.")
        return 128 + signal.SIGINT
    for warning in result.warnings:
        console.complain(warning)
    with contextlib.suppress(BrokenPipeError):
        print(shown_as(result), flush=True)
    return 128 + signal.SIGINT if result.is_interrupted else 0


def _say(line: str) -> None:
    print(console.printable(line), file=sys.stderr, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = console.Parser(
        prog="branchseed extend",
        usage="%(prog)s [TARGET...] -o FOLDER [OPTIONS] [-- COMMAND...]",
        description="Write tests for the branches that a suite misses.",
        epilog="COMMAND runs the suite, as in `-- python -m pytest`; else the store serves.",
    )
    add = parser.add_argument
    console.add_targets(parser)
    add("-o", "--output", metavar="FOLDER", required=True, help="where the test files go")
    add("--source", metavar="PATH", help="the project's code (default: [tool.branchseed]'s, or .)")
    add(
        "--store",
        metavar="DIR",
        help="for recordings (default: [tool.branchseed]'s, or .branchseed)",
    )
    add("--diff", metavar="REV", help="keep to the lines changed since then, committed or not")
    add(
        "--shard",
        metavar="I/N",
        type=_shard,
        default=(1, 1),
        help="take every Nth module, from the Ith",
    )
    add(
        "-j",
        "--jobs",
        metavar="N",
        type=console.count,
        default=cores(),
        help="modules at once (default: the cores)",
    )
    add(
        "--budget",
        metavar="EXECUTIONS",
        type=console.count,
        default=_BUDGET,
        help=f"test cases to run for each missed branch (default: {_BUDGET})",
    )
    console.add_search_options(parser, "each module's search", _SECONDS)
    add("--format", choices=tuple(FORMATS), default="text", help="of the result (default: text)")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    return parser


def _shard(text: str) -> tuple[int, int]:
    numbers = re.fullmatch(r"(\d+)/(\d+)", text)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a shard such as 1/4 or 4/4")
    return int(numbers[1]), int(numbers[2])
