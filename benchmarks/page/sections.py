"""Each generated part of the page. One that has no rows says so in a line."""

import collections
import csv
import functools
import json
import statistics
from collections.abc import Callable
from pathlib import Path

import projects
import suite_size
import tables
from measure_ablation import TIMED_POOLS, VARIANTS
from measure_coverage import POOLS
from measure_peers import TOOLS
from tables import Row

from page import comparison, plots
from page.comparison import Samples, samples

_NO_ROWS = "This part has no rows yet; `make bench` measures it."
_RIVALS = ("covered", "coverup")
_COVERAGE = "Branches covered (%)"


class Sections:
    """Each public method gives Markdown, and adds what goes with it to `plots` and `by_module`."""

    def __init__(self, results: Path) -> None:
        self._results = results
        self.plots: dict[str, str] = {}
        """By their path from the page."""
        self.by_module: dict[str, str] = {}
        """Tables with a row for each module, by title. They are too long for the page."""

    def hardware(self) -> str:
        rows = self._rows("hardware")
        return tables.markdown(("", "Measured on"), map(Row.values, rows), 2) if rows else _NO_ROWS

    def headline(self) -> str:
        sets = {
            ("coverage", "explore"): "`explore`, on {} modules from PyPI that guided development",
            ("held_out", "explore"): "`explore`, on {} held-out modules",
            ("coverage", "pynguin"): "Pynguin, on the {}",
        }
        budgets = _numbers(self._rows("coverage", generator="explore"), "budget")
        if not budgets:
            return _NO_ROWS
        columns = [("global", budgets[-1]), *(("branch", budget) for budget in budgets)]
        lines = []
        for (file, generator), words in sets.items():
            rows = self._rows(file, generator=generator)
            arms = [samples(rows, pool=pool, budget=budget) for pool, budget in columns]
            if arms[0]:
                cells = (f"{comparison.overall(arm).value:.1f}%" if arm else "" for arm in arms)
                lines.append([words.format(len(arms[0])), *cells])
        names = {"global": "Global pool", "branch": "Per-branch pools"}
        titles = (f"{names[pool]}, {int(budget):,}" for pool, budget in columns)
        return tables.markdown(("", *titles), lines)

    def coverage(self) -> str:
        rows = self._rows("coverage", generator="explore")
        return self._pools(TITLES[Sections.coverage], rows, POOLS, "coverage")

    def pynguin(self) -> str:
        rows = self._rows("coverage", generator="pynguin")
        return self._pools(TITLES[Sections.pynguin], rows, POOLS, "pynguin")

    def held_out(self) -> str:
        return self._pools("Held-out modules", self._rows("held_out"), TIMED_POOLS, "")

    def applications(self) -> str:
        rows = self._rows("applications", pool="branch")
        if not rows:
            return _NO_ROWS

        def line(name: str, own: list[Row], column: str = "covered") -> list[object]:
            counts = [(int(r[column]), int(r["branches"]), int(r["coverup"])) for r in own]
            pooled = sum(each[0] for each in counts) / sum(each[1] for each in counts)
            mean = statistics.mean(ours / total for ours, total, _ in counts)
            signs = [(ours > theirs) - (ours < theirs) for ours, _, theirs in counts]
            standing = [signs.count(each) if column != "coverup" else "" for each in (1, 0, -1)]
            return [name, len(own), f"{pooled:.1%}", f"{mean:.1%}", *standing]

        others = {"static": "Static pools only", "global": "Global pool"}
        lines = [
            line("Per-branch pools", rows),
            line("The same, without the tests that patch", rows, "unpatched"),
            *(
                line(name, own)
                for pool, name in others.items()
                if (own := self._rows("applications", pool=pool))
            ),
            line("CoverUp with GPT-4o", rows, "coverup"),
        ]
        shares = (
            [r["module"], *(f"{100 * int(r[c]) / int(r['branches']):.0f}" for c in _RIVALS)]
            for r in rows
        )
        self.by_module["Applications"] = tables.markdown(("", "explore", "CoverUp"), shares)
        titles = ("Modules", "Pooled", "Mean", "Ahead of CoverUp", "Level", "Behind")
        return tables.markdown(("", *titles), lines)

    def extend(self) -> str:
        rows = self._rows("extend", recordings="yes")
        without = {row["project"]: row for row in self._rows("extend", recordings="no")}
        if not rows:
            return _NO_ROWS
        names = projects.held_out()
        held_out = [row for row in rows if row["project"] in names]
        known = [row for row in rows if row not in held_out]

        def line(name: str, own: list[Row]) -> list[object]:
            def total(column: str, among: list[Row] = own) -> int:
                return sum(int(row[column]) for row in among)

            others = [without[row["project"]] for row in own if row["project"] in without]
            shares = (
                f"{total('closed', each) / total('missed'):.0%}" if len(each) == len(own) else ""
                for each in (own, others)
            )
            counts = map(total, ("tests", "redundant", "failing", "seconds"))
            return [name, total("missed"), *shares, *counts]

        def costs(row: Row) -> list[object]:
            plain = float(row["plain_seconds"])
            times = (float(row[f"{each}_seconds"]) / plain for each in ("traced", "coverage"))
            return [
                row["project"],
                f"{plain} s",
                *(f"{each:.1f}" for each in times),
                row["store_mb"],
            ]

        causes = sum(
            (collections.Counter(json.loads(row["left"])) for row in rows), collections.Counter()
        )
        titles = (
            "Missed",
            "Closed",
            "Without recordings",
            "Tests",
            "Redundant",
            "Failing",
            "Seconds",
        )
        lines = []
        for name, own in (("Pooled", known), ("Held out, pooled", held_out)):
            lines += [*(line(e["project"], [e]) for e in own), line(name, own)] if own else []
        return _join(
            tables.markdown(("", *titles), lines),
            tables.markdown(("Left, because", "Branches"), causes.most_common()),
            tables.markdown(
                ("", "Plain suite", "`trace`", "`coverage run --branch`", "Store, MB"),
                map(costs, rows),
            ),
        )

    def curves(self) -> str:
        rows = self._curves(POOLS)
        return self._plot_curves("curves", rows, POOLS) if rows else _NO_ROWS

    def ablation(self) -> str:
        rows = self._rows("ablation", time_limit="")
        if not rows:
            return _NO_ROWS
        rows = _with(rows, budget=_numbers(rows, "budget")[-1])
        done = set(map(_run_of, rows))
        whole = [row for row in self._rows("coverage", generator="explore") if _run_of(row) in done]
        arms = {pool: samples(whole, pool=pool) for pool in TIMED_POOLS}
        arms |= {variant: samples(rows, variant=variant) for variant in VARIANTS}
        pairs = [*(("branch", each) for each in VARIANTS), ("constants", "global")]
        pairs.append(("poured", "global"))
        curves = [row for row in self._curves(tuple(arms)) if _run_of(row) in done]
        self.by_module[TITLES[Sections.ablation]] = comparison.by_module(arms, ("branch", "poured"))
        return _join(
            comparison.means(arms, f"At {int(rows[0]['budget']):,} executions", _COVERAGE),
            comparison.contrasts(arms, pairs),
            comparison.failures(rows, "variant"),
            self._plot_curves("ablation", curves, tuple(arms)) if curves else "",
            comparison.over_executions(curves, tuple(arms)),
        )

    def equal_time(self) -> str:
        rows = self._rows("ablation", budget="")
        if not rows:
            return _NO_ROWS
        arms, pairs, pace = {}, [], []
        for limit in _numbers(rows, "time_limit"):
            for pool in TIMED_POOLS:
                own = _with(rows, variant=pool, time_limit=limit)
                arms[f"{pool}, {limit} s"] = samples(own)
                if own:
                    median = statistics.median(int(row["executions"]) for row in own)
                    pace.append(f"{median:,.0f} for {pool} in {limit} s")
            pairs.append((f"branch, {limit} s", f"global, {limit} s"))
        self.by_module[TITLES[Sections.equal_time]] = comparison.by_module(arms, pairs[-1])
        return _join(
            comparison.means(arms, "Pool and time", _COVERAGE),
            comparison.contrasts(arms, pairs),
            f"Median executions: {', '.join(pace)}. {comparison.failures(rows, 'variant')}",
        )

    def peers(self) -> str:
        rows = self._rows("peers")
        if not rows:
            return _NO_ROWS
        arms = {tool: samples(rows, tool=tool) for tool in TOOLS}
        shares = {row["module"]: (int(row["functions"]), float(row["time_limit"])) for row in rows}
        functions, seconds = map(sum, zip(*shares.values(), strict=True))
        strongest = max(TOOLS[1:], key=lambda t: comparison.overall(arms[t] or {"": [0]}).value)
        self.by_module[TITLES[Sections.peers]] = comparison.by_module(arms, ("explore", strongest))
        return _join(
            f"Each tool had {seconds:g} s for the {functions} functions of {len(shares)} modules.",
            comparison.means(arms, "Tool", _COVERAGE),
            comparison.contrasts(arms, (("explore", tool) for tool in TOOLS[1:])),
            comparison.failures(rows, "tool"),
        )

    def mutation(self) -> str:
        rows = self._rows("mutation")
        if not rows:
            return _NO_ROWS
        rows = _with(rows, budget=_numbers(rows, "budget")[-1])
        # Where no line can be mutated, there is nothing to score.
        scored = [row for row in rows if int(row["mutants"]) or row["status"] != "ok"]
        arms: dict[str, Samples] = {}
        pairs = []
        for suffix, column in (("", "killed"), (", equal size", "killed_at_equal_size")):
            score = functools.partial(comparison.percent, part=column, whole="mutants")
            arms |= {pool + suffix: samples(scored, score, pool=pool) for pool in POOLS}
            pairs += [("branch" + suffix, other + suffix) for other in ("global", "none")]
        sizes = [
            f"{statistics.mean(int(row['tests']) for row in _with(rows, pool=pool)):.0f} for {pool}"
            for pool in POOLS
        ]
        sizes.append(f"{statistics.mean(int(row['equal_size']) for row in rows):.0f} at equal size")
        self.by_module[TITLES[Sections.mutation]] = comparison.by_module(arms, pairs[2])
        return _join(
            comparison.means(arms, "Pool", "Mutants killed (%)"),
            comparison.contrasts(arms, pairs),
            f"Mean tests in a suite: {', '.join(sizes)}. {comparison.failures(rows, 'pool')}",
        )

    def suite_size(self) -> str:
        rows = self._rows("suite_size")
        if not rows:
            return _NO_ROWS
        titles = ("Project", "Tests used", "Left out", "Mutants", "Killed by any test", "Runs")
        lines, reasons = [], []
        for project in sorted({row["project"] for row in rows}):
            if matrix := self._rows(f"kills_{project}"):
                left_out = collections.Counter(row["left_out"] for row in matrix if row["left_out"])
                columns = [[row[name] for row in matrix] for name in list(matrix[0])[2:]]
                killed = sum(bool(set(column) - {"", "p"}) for column in columns)
                cells = sum(len(column) - column.count("") for column in columns)
                counts = len(matrix) - left_out.total(), left_out.total(), len(columns), killed
                lines.append([project, *(f"{count:,}" for count in (*counts, cells))])
                listed = ", ".join(f"{why} ({count})" for why, count in left_out.most_common())
                reasons += [f"- Why a test of {project} is left out: it {listed}."] * bool(listed)
        return _join(
            tables.markdown(titles, lines),
            "\n".join(reasons),
            suite_size.summary(rows),
            self._show("suite_size", "Kills against size and coverage", plots.suite_sizes(rows)),
        )

    def _pools(self, title: str, rows: list[Row], pools: tuple[str, ...], plot: str) -> str:
        if not rows:
            return _NO_ROWS
        budgets = {f"{int(budget):,}": budget for budget in _numbers(rows, "budget")}
        panels = {
            shown: {pool: samples(rows, pool=pool, budget=budget) for pool in pools}
            for shown, budget in budgets.items()
        }
        arms = {f"{pool} {shown}": panels[shown][pool] for shown in budgets for pool in pools}
        others = [pool for pool in reversed(pools) if pool != "branch"]
        pairs = [(f"branch {shown}", f"{pool} {shown}") for shown in budgets for pool in others]
        smallest, largest = next(iter(budgets)), list(budgets)[-1]
        pairs += [(f"branch {smallest}", f"global {largest}")] * (smallest != largest)
        titled = {f"{shown} executions": panel for shown, panel in panels.items()}
        tested = f"branch {largest}", f"global {largest}"
        self.by_module[title] = comparison.by_module(arms, tested)
        return _join(
            comparison.means(arms, "Pool and executions", _COVERAGE),
            comparison.contrasts(arms, pairs),
            comparison.failures(rows, "pool"),
            plot and self._show(plot, "Each module's coverage by pool", plots.by_module(titled)),
        )

    def _curves(self, pools: tuple[str, ...]) -> list[Row]:
        """Of the longest runs."""
        rows = [row for row in self._rows("curves") if row["pool"] in pools]
        return rows and _with(rows, budget=_numbers(rows, "budget")[-1])

    def _plot_curves(self, name: str, rows: list[Row], pools: tuple[str, ...]) -> str:
        return self._show(name, "Coverage over executions", plots.over_executions(rows, pools))

    def _show(self, name: str, description: str, svg: str) -> str:
        self.plots[f"plots/{name}.svg"] = svg
        return f"![{description}](plots/{name}.svg)"

    def _rows(self, name: str, **cells: str) -> list[Row]:
        path = self._results / f"{name}.csv"
        lines = path.read_text().splitlines(keepends=True) if path.exists() else []
        return _with(list(csv.DictReader(lines)), **cells)


TITLES: dict[Callable[[Sections], str], str] = {
    Sections.hardware: "Hardware",
    Sections.coverage: "Coverage with explore",
    Sections.curves: "Coverage over executions",
    Sections.pynguin: "Coverage with Pynguin",
    Sections.ablation: "What each part buys",
    Sections.equal_time: "Equal wall time",
    Sections.peers: "Peers",
    Sections.mutation: "Mutation scores",
}
"""The parts of a page of one's own modules."""


def _with(rows: list[Row], **cells: str) -> list[Row]:
    return [row for row in rows if cells.items() <= row.items()]


def _run_of(row: Row) -> tuple[str, str, str]:
    return row["module"], row["seed"], row["budget"]


def _numbers(rows: list[Row], column: str) -> list[str]:
    return sorted({row[column] for row in rows}, key=float)


def _join(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
