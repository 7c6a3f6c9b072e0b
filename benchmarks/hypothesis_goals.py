"""Counts the marked goals that Hypothesis takes, with and without seeds.

A goal is a line that ends in `# goal`, and is taken when a call returns "HIT". The call is of the
function around the line, or of NAME after `# goal from NAME`.
"""

import argparse
import ast
import importlib
import re
import sys
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from branchseed.hypothesis import arguments

MARK = re.compile(r"#\s*goal\b(?:.*\bfrom (\w+))?")


def marked_functions(path):
    path = path.resolve()
    root = path.parent
    while (root / "__init__.py").exists():
        root = root.parent
    sys.path.insert(0, str(root))
    module = importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    text = path.read_text()
    lines = text.splitlines()
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef):
            marks = filter(None, map(MARK.search, lines[node.lineno - 1 : node.end_lineno]))
            yield from (getattr(module, mark[1] or node.name) for mark in marks)


def plain(function):
    hints = {name: hint for name, hint in function.__annotations__.items() if name != "return"}
    return st.fixed_dictionaries({name: st.from_type(hint) for name, hint in hints.items()})


def takes(function, strategy, examples, random_seed):
    results = []

    @seed(random_seed)
    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(strategy)
    def test(values):
        results.append(None)
        with suppress(Exception):
            results[-1] = function(**values)

    test()
    return "HIT" in results[:examples]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--examples", type=int, default=100, help="per function (default: 100)")
    parser.add_argument("--seeds", type=int, default=5, help="random seeds (default: 5)")
    options = parser.parse_args()
    sys.dont_write_bytecode = True
    functions = [function for path in options.files for function in marked_functions(path)]
    if not functions:
        parser.error("these files mark no goals")
    for label, make in (("plain", plain), ("seeded", arguments)):
        runs = [
            [takes(function, make(function), options.examples, number) for function in functions]
            for number in range(options.seeds)
        ]
        counts = [sum(run) for run in runs]
        share = sum(counts) / (len(runs) * len(functions))
        print(f"{label}: {share:.1%} of {len(functions)} goals; by random seed {counts}")
        missed = [f.__name__ for f, *taken in zip(functions, *runs, strict=True) if not all(taken)]
        print(f"  missed at least once: {', '.join(missed) or 'none'}")


if __name__ == "__main__":
    main()
