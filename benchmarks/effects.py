"""Intervals, effect sizes, tests and correlations, from SciPy."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from scipy import stats

LEVEL = 0.95


class Mean(NamedTuple):
    value: float
    margin: float
    """Half of Student's interval; NaN for a single value."""

    def __str__(self) -> str:
        return f"{self.value:.1f}" + ("" if math.isnan(self.margin) else f" ± {self.margin:.1f}")


class Correlation(NamedTuple):
    """Both are NaN where a variable does not vary."""

    rho: float
    p: float

    def __str__(self) -> str:
        return "undefined" if math.isnan(self.rho) else f"{self.rho:.2f} (p {p_text(self.p)})"


def mean(values: Sequence[float]) -> Mean:
    if len(values) < 2:
        return Mean(values[0], math.nan)
    error = statistics.stdev(values) / math.sqrt(len(values))
    return Mean(statistics.mean(values), error * stats.t.ppf((1 + LEVEL) / 2, len(values) - 1))


def a12(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Vargha and Delaney's: the chance that a run of ours beats one of theirs. Ties count half."""
    return float(stats.mannwhitneyu(ours, theirs).statistic) / (len(ours) * len(theirs))


def unpaired_p(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Mann-Whitney, two-sided."""
    return 1.0 if len({*ours, *theirs}) == 1 else float(stats.mannwhitneyu(ours, theirs).pvalue)


def paired_p(differences: Sequence[float]) -> float:
    """Wilcoxon's signed ranks, two-sided."""
    nonzero = [each for each in differences if each]
    return float(stats.wilcoxon(nonzero).pvalue) if len(nonzero) > 1 else 1.0


def correlation(
    x: Sequence[float], y: Sequence[float], fixed: Sequence[float] | None = None
) -> Correlation:
    """Spearman's, or with `fixed` the partial correlation of the ranks."""
    rho, freedom = _spearman(x, y), len(x) - 2
    if fixed is not None:
        with_x, with_y = _spearman(x, fixed), _spearman(y, fixed)
        rest = (1 - with_x**2) * (1 - with_y**2)
        rho = (rho - with_x * with_y) / math.sqrt(rest) if rest > 1e-12 else math.nan
        freedom -= 1
    if math.isnan(rho) or freedom < 1:
        return Correlation(math.nan, math.nan)
    t = abs(rho) * math.sqrt(freedom / max(1 - rho**2, 1e-300))
    return Correlation(rho, 2 * float(stats.t.sf(t, freedom)))


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _spearman(x: Sequence[float], y: Sequence[float]) -> float:
    return float(stats.spearmanr(x, y).statistic) if min(len({*x}), len({*y})) > 1 else math.nan
