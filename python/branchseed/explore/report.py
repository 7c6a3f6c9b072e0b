"""How a run ended, for a terminal and for a program."""

from collections.abc import Iterator
from dataclasses import asdict

from branchseed.explore import console
from branchseed.explore.console import counted, printable
from branchseed.explore.session import Options, Report

_MISSED_SHOWN = 30
_FINDING_LENGTH = 200
_CONDITION_LENGTH = 60
_BRANCH_FIELDS = ("id", "file", "function", "line", "column", "text")


def warnings_of(report: Report) -> Iterator[str]:
    if report.confinement in console.PROTECTION:
        yield console.PROTECTION[report.confinement]
    for error in report.errors:
        yield f"The search went on after a fault of its own; please report it: {error}"


def summary(output: str, report: Report) -> str:
    lines = ["Missed:"] if report.missed else []
    for missed in report.missed[:_MISSED_SHOWN]:
        branch, text = missed.branch, console.shortened(missed.branch.text, _CONDITION_LENGTH)
        place = f"{branch.file}:{branch.line}:{branch.column}"
        lines.append(f"  {place}  {str(missed.outcome).lower():5}  {text}  ({missed.cause})")
    if len(report.missed) > _MISSED_SHOWN:
        lines.append(f"  and {len(report.missed) - _MISSED_SHOWN} more; --json lists them all")
    for reason, count in sorted(report.lost.items()):
        lines.append(f"Left out {counted(count, 'test case')} that {reason}.")
    if not report.tests:
        executions = counted(report.executions, "execution")
        lines.append(f"Wrote nothing: {executions} gave no test that could be kept.")
        return "\n".join(map(printable, lines))
    lines += (console.shortened(str(each), _FINDING_LENGTH) for each in report.suite.findings())
    if report.made_up:
        lines.append(f"The tests import the module with stand-ins for {', '.join(report.made_up)}.")
    lines += (f"The tests that read the clock need `pip install {each}`." for each in report.needs)
    covered = report.goals - len(report.missed)
    share = f" ({covered / report.goals:.1%})" if report.goals else ""
    lines.append(
        f"Wrote {counted(report.tests, 'test')} to {output}: {covered} of {report.goals} "
        f"goals{share} in {counted(report.executions, 'execution')}."
    )
    return "\n".join(map(printable, lines))


def document(options: Options, output: str, report: Report) -> dict[str, object]:
    missed = [
        {name: getattr(each.branch, name) for name in _BRANCH_FIELDS}
        | {"outcome": each.outcome, "cause": each.cause}
        for each in report.missed
    ]
    return {
        "module": options.module,
        "output": output,
        "pool": options.pool,
        "seed": options.seed,
        "budget": options.budget,
        "executions": report.executions,
        "tests": report.tests,
        "goals": report.goals,
        "covered": report.goals - len(missed),
        "missed": missed,
        "findings": list(map(asdict, report.suite.findings())),
        "left_out": report.lost,
        "history": report.history,
        "needs": report.needs,
        "made_up": report.made_up,
        "confinement": report.confinement.value,
    }
