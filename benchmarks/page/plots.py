"""SVG plots. The same rows give the same bytes."""

import io
import statistics
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from tables import Row

from page import comparison
from page.comparison import Samples

# Okabe and Ito's colours, each with a marker of its own for print.
_LOOKS = {
    "branch": ("#0072b2", "o"),
    "global": ("#d55e00", "s"),
    "none": ("#777777", "x"),
    "static": ("#009e73", "^"),
    "dynamic": ("#cc79a7", "v"),
    "constants": ("#e69f00", "D"),
    "poured": ("#56b4e9", "P"),
}
_STYLE = {
    "svg.hashsalt": "branchseed",
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


@matplotlib.rc_context(_STYLE)
def over_executions(rows: Sequence[Row], pools: Sequence[str]) -> str:
    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    marks = sorted({int(row["executions"]) for row in rows})
    for pool in pools:
        points = comparison.curve(rows, pool)
        colour, marker = _LOOKS[pool]
        if points:
            middle = [mean.value for mean in points.values()]
            axes.plot(list(points), middle, color=colour, marker=marker, markersize=4, label=pool)
        if points and len(pools) <= 3:  # More bands would hide each other.
            low = [mean.value - mean.margin for mean in points.values()]
            high = [mean.value + mean.margin for mean in points.values()]
            axes.fill_between(list(points), low, high, color=colour, alpha=0.15, linewidth=0)
    axes.set(xscale="log", xlabel="Executions", ylabel="Goals covered (%)", ylim=(0, 101))
    axes.set_xticks(marks, [f"{at:,}" for at in marks])
    axes.xaxis.set_minor_locator(NullLocator())
    figure.legend(loc="outside right upper")
    return _svg(figure)


@matplotlib.rc_context(_STYLE)
def by_module(panels: dict[str, dict[str, Samples]]) -> str:
    """A panel for each title, with a mark for each pool."""
    last = [arm for arm in list(panels.values())[-1].values() if arm][-1]
    modules = {module for arms in panels.values() for arm in arms.values() for module in arm}
    order = sorted(modules, key=lambda module: (statistics.mean(last.get(module, [0])), module))
    figure = Figure((8, 1.1 + 0.18 * len(order)), layout="constrained")
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, arms) in zip(grid, panels.items(), strict=True):
        for pool, arm in arms.items():
            if arm:
                means = [statistics.mean(values) for values in arm.values()]
                _scatter(axes, means, list(map(order.index, arm)), pool)
        axes.set(title=title, xlabel="Branches covered (%)", xlim=(0, 103))
        axes.set_ylim(-1, len(order))
        axes.set_yticks(range(len(order)), order)
    figure.legend(*grid[-1].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return _svg(figure)


@matplotlib.rc_context(_STYLE)
def suite_sizes(rows: Sequence[Row]) -> str:
    projects = sorted({row["project"] for row in rows})
    figure = Figure((7, 2.5 * len(projects)), layout="constrained")
    grid = figure.subplots(len(projects), 2, sharey="row", squeeze=False)
    across = {"size": "Tests in the suite", "coverage": "Statements covered (%)"}
    for pair, project in zip(grid, projects, strict=True):
        own = [row for row in rows if row["project"] == project]
        kills = [comparison.percent(row, "killed", "mutants") for row in own]
        for axes, (column, label) in zip(pair, across.items(), strict=True):
            _scatter(axes, [float(row[column]) for row in own], kills, "branch")
            axes.set_xlabel(label)
        pair[0].set(ylabel="Mutants killed (%)", ylim=(0, 100))
        pair[0].set_title(project, loc="left", fontweight="bold")
    return _svg(figure)


def _scatter(axes: Axes, x: Sequence[float], y: Sequence[float], pool: str) -> None:
    colour, marker = _LOOKS[pool]
    axes.plot(x, y, linestyle="", color=colour, marker=marker, markersize=4, label=pool)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return "".join(line.rstrip() + "\n" for line in text.getvalue().splitlines())
