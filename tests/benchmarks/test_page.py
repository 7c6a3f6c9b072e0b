"""The statistics, and the page that is made of them."""

import math

import pytest
import tomllib


def test_the_published_tables_and_plots_are_those_of_the_csv_files(part):
    publish = part("publish")
    assert not list(publish.outdated(publish.RESULTS)), "run benchmarks/publish.py"


def test_every_planned_coverage_run_is_published(part):
    coverage, published = part("measure_coverage"), part("publish").RESULTS
    listed = tomllib.loads((published.parent / "corpus.toml").read_text())["modules"]
    runs = coverage.POOLS, [module["name"] for module in listed], range(1, 6)
    planned = coverage.plan(["explore"], *runs, [200, 2_000])
    planned += coverage.plan(["pynguin"], *runs, [2_000])
    assert coverage.results(published / "coverage.csv").missing(planned) == []
    assert "no rows yet" not in (published.parents[1] / "docs/results.md").read_text().lower()


def test_statistics_agree_with_those_worked_out_from_their_definitions(part):
    effects = part("effects")
    assert str(effects.mean([1, 2, 3])) == "2.0 ± 2.5"  # 4.303 / sqrt(3)
    assert str(effects.mean([7])) == "7.0"
    assert effects.a12([3, 4], [1, 3]) == 3.5 / 4
    assert effects.unpaired_p([6, 7, 8, 9, 10], [1, 2, 3, 4, 5]) == pytest.approx(2 / 252)
    assert effects.paired_p([1, 2, 3, 4, 5, 6, 0]) == pytest.approx(2 / 64)
    assert effects.unpaired_p([1, 1], [1, 1]) == effects.paired_p([0, 0]) == 1


def test_a_partial_correlation_removes_what_the_third_explains(part):
    correlation = part("effects").correlation
    third = [1, 2, 3, 4, 5, 6, 7, 8]
    x, y = [2, 1, 3, 4, 6, 5, 7, 8], [1, 2, 4, 3, 5, 6, 8, 7]
    assert correlation(x, y).rho == pytest.approx(19 / 21)
    assert correlation(x, y, third).rho == pytest.approx(-1 / 41)
    assert math.isnan(correlation(x, y, x).rho)
    assert str(correlation(x, [1] * 8)) == "undefined"


def test_each_loss_is_named_and_only_shared_modules_are_compared(part):
    arms = {
        "ours": {"a": [90, 92], "b": [40, 40], "c": [5, 5], "alone": [100]},
        "theirs": {"a": [70, 72], "b": [45, 45], "c": [5, 5]},
    }
    *_, row, _, losses = part("page.comparison").contrasts(arms, [("ours", "theirs")]).splitlines()
    assert row == "| ours | theirs | 5.0 ± 32.9 | 0.50 | 1.000 | 1 / 1 / 1 |"
    assert losses == "- ours is behind theirs in `b` (-5.0)."


def test_each_modules_row_stands_beside_the_csv_files_and_not_in_the_manual(part):
    publish = part("publish")
    row = "\n| `tomli._parser` |"
    assert row in (publish.RESULTS / "modules.md").read_text(encoding="utf-8")
    assert row not in (publish.ROOT / "docs/results.md").read_text(encoding="utf-8")


def test_a_part_without_rows_says_so(part, tmp_path):
    publish = part("publish")
    publish.write(tmp_path)
    page = (tmp_path / "results.md").read_text()
    assert page.count("no rows yet") == page.count("\n## ") > 0
    assert not publish.outdated(tmp_path)
