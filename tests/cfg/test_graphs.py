import os
import random
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

FIXTURES = sorted((Path(__file__).parent / "graphs").glob("*.py"))


def describe(driver, path):
    return subprocess.check_output([driver("cfg_describe"), path], text=True)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_graph_matches_its_snapshot(driver, fixture):
    description = describe(driver, fixture)
    snapshot = fixture.with_suffix(".txt")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(description)
    assert description == snapshot.read_text()


class Program:
    """A random function in which every assignment and every use of `x` has its own number."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = ["def f(x):"]
        self.block(1, in_loop=False)

    def block(self, depth, in_loop):
        for _ in range(self.rng.randint(1, 4)):
            self.statement(depth, in_loop)

    def statement(self, depth, in_loop):
        number = len(self.lines)
        simple = [f"x = {number}", f"use({number}, x)"] * 4 + ["return", "raise KeyError"]
        simple += ["break", "continue"] * in_loop
        compound = [
            ["if flip() and not flip():", "elif flip():", "else:"],
            ["if flip():"],
            ["while flip():", "else:"],
            ["for _ in some():", "else:"],
            ["try:", "except KeyError:", "except OSError:", "else:"],
            ["try:", "except OSError:", "finally:"],
            ["try:", "finally:"],
            ["with suppress(OSError):"],
        ]
        if depth > 3 or self.rng.random() < 0.55:
            self.lines.append("    " * depth + self.rng.choice(simple))
            return
        for header in self.rng.choice(compound):
            self.lines.append("    " * depth + header)
            self.block(depth + 1, in_loop or header.startswith(("while", "for")))


def flows_in_graph(description):
    """Pairs of a use's number and that of an assignment that reaches it; 0 is the parameter."""
    number = dict(re.findall(r"^  (\d+): (?:x = |use\()(\d+)", description, re.MULTILINE))
    flows = set()
    for vertex, sources in re.findall(r"^  x in (\d+) from (.*)", description, re.MULTILINE):
        for source in sources.split(", "):
            origin = 0 if source == "parameter" else number[source.split()[1]]
            flows.add((int(number[vertex]), int(origin)))
    return flows


def flows_in_runs(source, rng):
    flows = set()

    def flip():
        if rng.random() < 0.1:
            raise rng.choice([KeyError, OSError])
        return rng.random() < 0.5

    def use(number, value):
        flows.add((number, value))
        flip()

    names = {"flip": flip, "use": use, "some": lambda: iter(flip, False), "suppress": suppress}
    exec(source, names)
    for _ in range(100):
        with suppress(KeyError, OSError):
            names["f"](0)
    return flows


@pytest.mark.filterwarnings("ignore::SyntaxWarning")  # Python 3.14, of a jump out of `finally`.
def test_every_definition_that_reaches_a_use_in_a_run_does_so_in_the_graph(driver, tmp_path):
    rng = random.Random(1)
    seen = 0
    for _ in range(120):
        source = "\n".join(Program(rng).lines) + "\n"
        (tmp_path / "f.py").write_text(source)
        flows = flows_in_runs(source, rng)
        assert flows <= flows_in_graph(describe(driver, tmp_path / "f.py")), source
        seen += len(flows)
    assert seen > 500
