"""The CSV files of results, and Markdown tables."""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

Row = dict[str, str]


def read(path: Path, columns: Sequence[str]) -> list[Row]:
    """A missing file has no rows. A last line that an interruption has cut short is left out."""
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    if lines and lines[0].strip() != ",".join(columns):
        sys.exit(f"{path} is not a file of these results; choose another --output.")
    return list(csv.DictReader(line for line in lines if line.endswith("\n")))


def write(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """The old file stays whole until the new one is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    with draft.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    draft.replace(path)


def row(columns: Sequence[str], *values: object) -> Row:
    return dict(zip(columns, map(str, values), strict=True))


def markdown(titles: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> str:
    """The first `left` columns hold text, and the others numbers."""
    rule = ["---"] * left + ["---:"] * (len(titles) - left)
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in (titles, rule, *rows))
