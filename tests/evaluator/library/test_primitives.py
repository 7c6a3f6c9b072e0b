"""Every primitive against CPython, on seeded random arguments of the right and the wrong sorts."""

import pytest

from .samples import Samples
from .signatures import SIGNATURES
from .wire import resolve

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

TEXT_KINDS = {
    "str": "str",
    "bytes": "bytes",
    "bytearray": "bytearray",
    "io.StringIO": "str",
    "io.BytesIO": "bytes",
}

# The share of calls that must get a sure answer, where it is not the usual one.
USUAL_SHARE = 0.7
SHARES = {
    "os.path.abspath": 0.15,  # A relative path depends on the working directory.
    "set.pop": 0.5,  # Which item goes is up to CPython.
    "unicodedata.east_asian_width": 0.5,  # Known for a few blocks only.
    "urllib.parse.unquote_plus": 0.3,  # Half of the samples are bytes.
}


def draw(samples, name):
    samples.held.clear()
    chance = samples.random.random
    args, named, ended = [], {}, False
    for parameter in samples.pick(SIGNATURES[name]):
        keyword, _, sorts = parameter.rstrip("?").rpartition("=")
        left_out = parameter.endswith("?") and chance() < 0.3
        ended = ended or (left_out and not keyword)
        if left_out or (ended and not keyword):
            continue
        value = getattr(
            samples, "anything" if chance() < 0.06 else samples.pick(sorts.split("|"))
        )()
        if keyword:
            named[keyword] = value
        else:
            args.append(value)
    if callable(resolve(name)) and chance() < 0.03:
        args = args[:-1] if samples.flag() else [*args, samples.anything()]
    return tuple(args), named


def text_kind(name):
    if name.endswith(".fromhex"):
        return "str"
    return TEXT_KINDS.get(name.rpartition(".")[0]) or TEXT_KINDS.get(name)


@pytest.mark.parametrize("count", [100, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", sorted(SIGNATURES))
def test_agrees_with_cpython(library, name, count):
    samples = Samples(f"{name} {count}", text_kind(name))
    calls = [draw(samples, name) for _ in range(count * len(SIGNATURES[name]))]
    verdicts = library.check(name, calls)
    sure = verdicts.count("ok") + verdicts.count("raised")
    assert sure >= SHARES.get(name, USUAL_SHARE) * len(calls)
    assert "ok" in verdicts or name.endswith("matmul")


@pytest.fixture(scope="module")
def uses(library):
    words = list(library.ask(["list"])[0])
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


def test_every_primitive_has_a_signature(uses):
    assert {name for name in uses if not name.startswith("re.")} == set(SIGNATURES)


def test_properties_are_marked(uses):
    marked = {name for name in SIGNATURES if uses[name] == 2}
    assert marked == {name for name in SIGNATURES if not callable(resolve(name))}
