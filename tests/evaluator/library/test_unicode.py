"""The primitives that rest on Unicode's tables, a character at a time."""

import sys
import unicodedata

import pytest

PROPERTIES = "isalpha isalnum isdecimal isdigit isnumeric isspace isprintable isidentifier"
CASES = "islower isupper istitle lower upper title casefold swapcase"
DATA = "category bidirectional combining decimal digit name east_asian_width"
NAMES = [
    *(f"str.{name}" for name in f"{PROPERTIES} {CASES}".split()),
    *(f"unicodedata.{name}" for name in f"{DATA} normalize".split()),
    *("repr", "int"),
]


@pytest.fixture(scope="module")
def characters():
    """All that are assigned, with the large uniform blocks thinned out."""
    uniform = ("CJK UNIFIED", "HANGUL SYLLABLE")
    return [
        c
        for c in map(chr, range(sys.maxunicode + 1))
        if ord(c) % 211 == 0
        or not (
            unicodedata.category(c) in ("Cn", "Co") or unicodedata.name(c, "").startswith(uniform)
        )
        if unicodedata.category(c) != "Cn"
    ]


@pytest.mark.parametrize("stride", [97, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", NAMES)
def test_agrees_with_cpython(library, characters, name, stride):
    form = ("NFKC",) if name.endswith("normalize") else ()
    verdicts = library.check(name, [((*form, c), {}) for c in characters[::stride]])
    declined = verdicts.count("unsupported") / len(verdicts)
    assert declined < (0.99 if name.endswith("width") else 0.25)


@pytest.mark.parametrize("character", ["\u0870", "\U0001f6dc", "\u0264", "\u200d", "\u0378"])
def test_declines_where_versions_differ(library, character):
    assert library.check("str.isidentifier", [((character,), {})]) == ["unsupported"]


@pytest.mark.parametrize("name", ["unicodedata.bidirectional", "unicodedata.name"])
def test_where_libunistring_is_at_fault(library, name):
    assert "ok" in library.check(name, [((c,), {}) for c in "\u2066\u2067\u2068\u2069\ube65"])
