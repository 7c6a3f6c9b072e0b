"""How a run ended: for a terminal, a program, a pull request's comment, or its annotations."""

import collections
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

from branchseed.explore.console import counted, printable, shortened
from branchseed.explore.gaps import Jump
from branchseed.extend.session import Result

_MISSED_SHOWN = 30
_FINDING_LENGTH = 200
_TEXT_LENGTH = 60
_MARKUP = re.compile(r"[^\w ]|_")


def as_text(result: Result) -> str:
    lines = ["Still missed:"] if result.causes else []
    for jump, cause in list(result.causes.items())[:_MISSED_SHOWN]:
        lines.append(f"  {jump.place}  {_what(jump)}  ({cause})")
    lines += _left_over(result, "  ")
    lines += (*result.failures.values(), *_findings(result))
    lines += (f"Wrote {counted(len(f.takes), 'test')} to {f.path}." for f in result.files)
    return "\n".join(map(printable, (*lines, *_needs(result), _headline(result))))


def as_json(result: Result) -> str:
    total, before, after = _counts(result)
    files = [
        {
            "path": file.path,
            "module": file.module.name,
            "needs": file.suite.needs,
            "findings": list(map(asdict, file.suite.findings(file.takes))),
            "tests": [
                {"name": name, "takes": list(map(_fields, jumps))}
                for name, jumps in zip(
                    file.suite.names(file.takes), file.takes.values(), strict=True
                )
            ],
        }
        for file in result.files
    ]
    document = {
        "branches": total,
        "before": before,
        "after": after,
        "tests": _tests(result),
        "executions": result.executions,
        "suite_status": result.suite_status,
        "interrupted": result.is_interrupted,
        "files": files,
        "missed": [_fields(jump) | {"cause": cause} for jump, cause in result.causes.items()],
        "failures": result.failures,
        "warnings": result.warnings,
    }
    return json.dumps(document, indent=2)


def as_markdown(result: Result) -> str:
    written = [(file.path, str(len(file.takes))) for file in result.files]
    shown = list(result.causes.items())[:_MISSED_SHOWN]
    missed = [(jump.place, _what(jump), cause) for jump, cause in shown]
    notes = (
        *_left_over(result, ""),
        *_findings(result),
        *result.failures.values(),
        *result.warnings,
        *_needs(result),
    )
    blocks = [
        f"**{_headline(result)}**",
        _table(("Written", "Tests"), written),
        _table(("Still missed", "Outcome", "Why"), missed),
        *map(_escaped, notes),
    ]
    return "\n\n".join(filter(None, blocks))


def as_annotations(result: Result) -> str:
    """GitHub's workflow commands."""

    def data(text: str) -> str:
        return printable(text).replace("%", "%25")

    def at(level: str, jump: Jump, message: str) -> str:
        file = data(os.path.relpath(jump.file)).replace(":", "%3A").replace(",", "%2C")
        return f"::{level} file={file},line={jump.header[0]},title=branchseed::{data(message)}"

    lines = [at("warning", j, f"No test: {_what(j)} ({why}).") for j, why in result.causes.items()]
    closers = {j: f.path for f in result.files for jumps in f.takes.values() for j in jumps}
    lines += (at("notice", j, f"{_what(j)} in {path}.") for j, path in closers.items())
    notes = (*_findings(result), *result.failures.values(), *result.warnings, *_needs(result))
    lines += (f"::warning title=branchseed::{data(note)}" for note in notes)
    return "\n".join((*lines, f"::notice title=branchseed::{data(_headline(result))}"))


FORMATS: dict[str, Callable[[Result], str]] = {
    "text": as_text,
    "json": as_json,
    "markdown": as_markdown,
    "github": as_annotations,
}


def _counts(result: Result) -> tuple[int, int, int]:
    branches = [jump for jump in result.jumps if jump.is_branch]
    after = sum(jump not in result.causes for jump in branches)
    return len(branches), sum(jump.taken for jump in branches), after


def _tests(result: Result) -> int:
    return sum(len(file.takes) for file in result.files)


def _headline(result: Result) -> str:
    total, before, after = _counts(result)
    tests = counted(_tests(result), "new test")
    if not total:
        return f"There are no branches to cover here; {tests}."
    return (
        f"Branches covered: {before} of {total} ({before / total:.1%}) before, "
        f"{after} ({after / total:.1%}) with {tests}."
    )


def _left_over(result: Result, indent: str) -> Iterator[str]:
    if len(result.causes) > _MISSED_SHOWN:
        tally = collections.Counter(result.causes.values()).most_common()
        causes = ", ".join(f"{count} {cause}" for cause, count in tally)
        yield f"{indent}--json lists all {len(result.causes)}: {causes}."


def _findings(result: Result) -> list[str]:
    found = (each for file in result.files for each in file.suite.findings(file.takes))
    return [shortened(str(each), _FINDING_LENGTH) for each in found]


def _needs(result: Result) -> list[str]:
    needs = sorted({each for file in result.files for each in file.suite.needs})
    return [f"The tests that read the clock need `pip install {each}`." for each in needs]


def _what(jump: Jump) -> str:
    return f"`{shortened(jump.text, _TEXT_LENGTH)}` {jump.event}"


def _fields(jump: Jump) -> dict[str, object]:
    return {
        "file": os.path.relpath(jump.file),
        "line": jump.header[0],
        "function": jump.function,
        "kind": jump.kind,
        "text": jump.text,
        "outcome": jump.outcome,
    }


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    body = [tuple(map(_escaped, row)) for row in rows]
    lines = (head, ("---",) * len(head), *body) if body else ()
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escaped(text: str) -> str:
    """In a code span, no text is markup, a link or a mention."""
    text = printable(text).replace("`", "").replace("|", "\\|")
    return f"`{text}`" if _MARKUP.search(text) else text
