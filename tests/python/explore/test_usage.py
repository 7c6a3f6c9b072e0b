"""Values from the project's defaults, tests and docs."""

import subprocess
from pathlib import Path

import pytest

from branchseed.explore.usage import Usage

PAGES = """
    def title(settings):
        if settings["DRAFT"]:
            return "draft"
        return settings["SLUG_SOURCE"] + "/" + str(settings["THEME"])
"""


@pytest.fixture
def usage(project):
    def of(text, name="tests/test_other.py"):
        file = project("blog/pages", "")
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        return Usage("blog.pages", str(file))

    return of


@pytest.mark.parametrize(
    "text",
    [
        'render(out_markup="rst")',
        "def render(out_markup: str | None = 'rst'):",
        '{"OUT_MARKUP": "rst"}',
        'options["out_markup"] = "rst"\n',
        'self._out_markup = "rst"  # By default.\n',
        'if out_markup == "rst":',
        'options.get("out_markup", "rst")',
        'render(out_markups=["rst"])',
        '\ufeffout_markup = "rst"\r\n',
    ],
)
def test_the_ways_to_give_a_value(usage, text):
    assert usage(text).examples("out_markup") == ["rst"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('f(out_markup="r" + other)', "out_markup"),
        ('f(out_markup=", ".join(parts))', "out_markup"),
        ('f(name="eth0")', "name"),
        ('f(cache_dir="/var/cache/blog")', "cache_dir"),
        ('f(api_url="https://blog.example/api")', "api_url"),
        ('f(db_password="made-up-Secret-42")', "db_password"),
        ('# branchseed extend seal: 0\nf(out_markup="filler")', "out_markup"),
    ],
)
def test_what_is_no_example(usage, text, name):
    assert usage(text).examples(name) == []


def test_a_near_file_counts_for_more(usage):
    usage('f(theme="far")', "README.md")
    assert usage('f(theme="near")', "tests/test_pages.py").examples("theme") == ["near", "far"]


def test_a_name_has_the_kind_of_its_values(usage):
    found = usage('f(ignored=["*.pyc"], mixed=1)\nf(mixed="all")')
    assert (found.kind("ignored"), found.kind("mixed"), found.kind("other")) == ("list", "", "")


def test_written_tests_take_committed_values_and_no_others(generate, project):
    project("blog/__init__", "")
    project("blog/defaults", 'CONFIG = {"SLUG_SOURCE": "basename", "THEME": "simple"}')
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "-A"], check=True)
    for name in ("a_settings", "b_settings"):
        project(f"blog/{name}", 'SLUG_SOURCE = "planted"\nTHEME = "planted"\n')
    text = generate("blog/pages", PAGES, budget=150).text
    assert '"basename/simple"' in text
    assert "planted" not in text


def test_the_fields_of_a_row_suit_the_names_that_it_is_unpacked_into(generate):
    text = """
        def lines(rows):
            found = []
            for title, author in rows:
                found.append(title.strip() + " by " + author.strip())
            return found
    """
    assert '["A short note by alice"]' in generate("feed", text, budget=150).text
