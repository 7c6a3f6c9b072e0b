"""Compares arms, such as pools or tools, over modules and seeds. Each module counts the same."""

import functools
import statistics
from collections.abc import Callable, Iterable, Sequence

import effects
import tables
from tables import Row

Samples = dict[str, list[float]]
"""One arm's percentages, by module."""

_TIE = 1e-9


def percent(row: Row, part: str = "covered", whole: str = "total") -> float:
    return 100 * float(row[part]) / max(int(row[whole]), 1)


def samples(rows: Iterable[Row], value: Callable[[Row], float] = percent, **cells: str) -> Samples:
    """Of the rows that have those cells."""
    found: Samples = {}
    for row in rows:
        if cells.items() <= row.items():
            found.setdefault(row["module"], []).append(value(row))
    return found


def overall(arm: Samples) -> effects.Mean:
    return effects.mean([statistics.mean(values) for values in arm.values()])


def means(arms: dict[str, Samples], title: str, measure: str) -> str:
    """Arms without rows are named below the table."""
    lines = []
    for name, arm in arms.items():
        if counts := sorted(map(len, arm.values())):
            seeds = counts[0] if counts[0] == counts[-1] else f"{counts[0]} to {counts[-1]}"
            lines.append([name, len(arm), seeds, overall(arm)])
    table = tables.markdown((title, "Modules", "Seeds", measure), lines)
    empty = [name for name, arm in arms.items() if not arm]
    return table + (f"\n\nNo rows yet for: {'; '.join(empty)}." if empty else "")


def curve(rows: Sequence[Row], pool: str) -> dict[int, effects.Mean]:
    """The goals that a pool has covered, by executions. `rows` are those of curves.csv."""
    marks = sorted({int(row["executions"]) for row in rows if row["pool"] == pool})
    goals = functools.partial(percent, whole="goals")
    return {at: overall(samples(rows, goals, pool=pool, executions=str(at))) for at in marks}


def over_executions(rows: Sequence[Row], pools: Sequence[str]) -> str:
    curves = {pool: points for pool in pools if (points := curve(rows, pool))}
    titles = (f"{at:,}" for at in next(iter(curves.values()), ()))
    lines = [
        [pool, *(f"{mean.value:.1f}" for mean in points.values())]
        for pool, points in curves.items()
    ]
    return tables.markdown(("Goals covered (%) after", *titles), lines) if lines else ""


def contrasts(arms: dict[str, Samples], pairs: Iterable[tuple[str, str]]) -> str:
    """Each first arm against its second, on the modules that both have, and where it loses."""
    lines, losses = [], []
    for first, second in pairs:
        ours, theirs = arms[first], arms[second]
        gaps = {
            module: round(statistics.mean(ours[module]) - statistics.mean(theirs[module]), 9)
            for module in sorted(ours.keys() & theirs.keys())
        }
        if not gaps:
            continue
        behind = {module: gap for module, gap in gaps.items() if gap < -_TIE}
        ahead = sum(gap > _TIE for gap in gaps.values())
        a12 = statistics.mean(effects.a12(ours[module], theirs[module]) for module in gaps)
        p = effects.p_text(effects.paired_p(list(gaps.values())))
        score = f"{ahead} / {len(gaps) - ahead - len(behind)} / {len(behind)}"
        lines.append([first, second, effects.mean(list(gaps.values())), f"{a12:.2f}", p, score])
        if behind:
            named = ", ".join(f"`{module}` ({gap:.1f})" for module, gap in behind.items())
            losses.append(f"- {first} is behind {second} in {named}.")
    if not lines:
        return ""
    titles = ("This", "Against", "Difference", "Â12", "p", "Ahead / level / behind")
    return "\n\n".join(filter(None, (tables.markdown(titles, lines, left=2), "\n".join(losses))))


def by_module(arms: dict[str, Samples], pair: Sequence[str]) -> str:
    """The last two columns compare the pair's first arm with its second."""
    filled = {name: arm for name, arm in arms.items() if arm}
    ours, theirs = (arms[name] for name in pair)
    lines = []
    for module in sorted(set().union(*filled.values())):
        cells = [effects.mean(arm[module]) if module in arm else "" for arm in filled.values()]
        tested = ["", ""]
        if module in ours and module in theirs:
            both = ours[module], theirs[module]
            tested = [f"{effects.a12(*both):.2f}", effects.p_text(effects.unpaired_p(*both))]
        lines.append([f"`{module}`", *cells, *tested])
    table = tables.markdown(("Module", *filled, "Â12", "p"), lines)
    return f"Â12 and p are for {pair[0]} against {pair[1]}.\n\n{table}"


def failures(rows: Sequence[Row], arm: str) -> str:
    """`arm` is the column that names it."""
    failed = [row for row in rows if row["status"] not in ("ok", "partial")]
    named = dict.fromkeys(f"`{row['module']}` ({row[arm]}, {row['status']})" for row in failed)
    if not failed:
        return f"None of the {len(rows)} runs failed."
    return f"{len(failed)} of the {len(rows)} runs failed and count as 0: {', '.join(named)}."
