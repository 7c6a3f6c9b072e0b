"""The last run of the written files, under the project's pytest and after its own tests."""

import sys

import pytest

from branchseed.extend.trial import Request, try_out

PYTEST = sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"
confined = pytest.mark.skipif(sys.platform != "linux", reason="the suite runs again only on Linux")
CLEAN = "from shop import stock\ndef test_clean():\n    assert 'ValueError' not in vars(stock)"
LEAKY = """
    from shop import stock

    def test_leaky():
        stock.ValueError = KeyError
"""


@pytest.fixture
def tried(shop, monkeypatch):
    """The names that pass and that fail, of a file with this text."""
    monkeypatch.chdir(shop.folder)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(text, suite=(), seconds=60):
        file = str(shop.write("tests/new/test_written.py", text).resolve())
        watched = [str(shop.folder / "src/shop/stock.py")]
        trial = try_out(Request([file], str(shop.folder / "src"), watched, suite, None, seconds))
        return {name for _, name in trial.passed}, {name for _, name in trial.failed}

    return run


@confined
def test_a_test_that_fails_on_what_the_suite_leaves_behind_is_taken_out(shop):
    shop.write("tests/test_leaky.py", LEAKY)
    assert [each["line"] for each in shop.extend("shop.stock")["missed"]] == [2]
    assert "2 passed" in shop.run(*PYTEST, "tests/test_leaky.py", "tests/new").stdout


@confined
@pytest.mark.parametrize(
    ("suite", "seconds", "is_run"),
    [((), 60, True), (("-k", "not leaky and not clean"), 60, False), ((), 0, False)],
)
def test_the_suite_runs_only_as_far_as_it_was_asked_for(shop, tried, suite, seconds, is_run):
    shop.write("tests/test_leaky.py", LEAKY)
    clean = {"test_clean"}
    assert tried(CLEAN, suite, seconds) == ((set(), clean) if is_run else (clean, set()))


def test_the_rest_of_a_long_suite_is_skipped(shop, tried):
    shop.write("tests/test_z_leaky.py", LEAKY)
    assert tried(CLEAN, seconds=1e-9) == ({"test_clean"}, set())


@pytest.mark.parametrize("harm", ["sys.stdout.close()", "os._exit(3)"])
def test_one_that_takes_pytest_down_costs_no_other(tried, harm):
    text = f"""
        import os, sys
        def test_first(): pass
        def test_harmful(): {harm}
        def test_last(): pass
    """
    assert tried(text) == ({"test_first", "test_last"}, {"test_harmful"})


def test_a_suite_that_cannot_run_confined_is_only_imported(shop, tried):
    shop.write("tests/test_fatal.py", "import os\ndef test_fatal():\n    os._exit(1)")
    assert tried("def test_ours(): pass") == ({"test_ours"}, set())
