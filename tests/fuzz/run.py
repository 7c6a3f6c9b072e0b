"""Runs the fuzz targets of a build, each from inputs that the project's own files suggest."""

import argparse
import ast
import hashlib
import io
import os
import re
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgpack

HERE = Path(__file__).resolve().parent
TESTS = HERE.parent
LONGEST = 600


def nodes(folder, *types):
    for file in sorted((TESTS / folder).rglob("*.py")):
        text = file.read_text()
        try:
            found = [node for node in ast.walk(ast.parse(text)) if isinstance(node, types)]
        except SyntaxError:  # It is for a newer Python.
            continue
        lines = text.splitlines(keepends=True)
        for node in found:
            yield node, lambda node=node, lines=lines: lines[node.lineno - 1 : node.end_lineno]


def texts(folder):
    for node, _ in nodes(folder, ast.Constant):
        if isinstance(node.value, str):
            yield node.value.encode(errors="surrogatepass")


def lowering():
    yield from texts("extractor/syntax")
    for _, lines in nodes("cfg", ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef):
        yield textwrap.dedent("".join(lines())).encode()


def literals():
    return (text for text in texts("extractor/syntax") if re.match(rb"[\d.]|\w{0,2}['\"]", text))


def regex():
    return (b"\0" + text + b"\nab1" for text in texts("value/regex"))


def log():
    for file in (TESTS / "engine/store/version1/store/logs").iterdir():
        for record in msgpack.Unpacker(io.BytesIO(file.read_bytes())):
            yield record[3]
        yield file.read_bytes()[:LONGEST]
    yield msgpack.packb([2, "desk.py", [1, 2], "context"])
    yield msgpack.packb([3, "branch", "password", "context"])


def rpc():
    goal = "desk.py:5"
    calls = {
        "seeds": {"target": goal, "k": 1, "starts": ["x = 1\ncheck('a', code=[x])"]},
        "seeds_batch": [[goal, [goal, False]], True, 1, "check", "global"],
        "tried": [goal, {"call": "check(1, 2)", "setup": []}],
        "observe": [goal, False, ["a", [1.5, b"b", {"c": None}]], {"word": "a"}, "check('a', 1)"],
        "covered": [goal],
        "entries": [goal],
        "global_pool": ["desk.py"],
        "join": ["group"],
    } | {name: [] for name in ("version", "methods", "index", "branches", "goals", "reset")}
    for name, params in calls.items():
        yield msgpack.packb([0, 1, name, params])
        yield msgpack.packb([2, name, params]) + msgpack.packb([0, 2, "seeds", [goal, True, 1]])


TARGETS = {inputs.__name__: inputs for inputs in (lowering, literals, regex, log, rpc)}


def fuzz(build, name, seconds):
    """The corpus stays in the build folder, so that the next run goes on from it."""
    corpus = build / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for data in TARGETS[name]():
        (corpus / hashlib.sha1(data[:LONGEST]).hexdigest()).write_bytes(data[:LONGEST])
    command = [
        build / "tests" / "fuzz" / f"fuzz_{name}",
        corpus,
        f"-max_total_time={seconds}",
        f"-max_len={LONGEST}",
        "-timeout=30",
        f"-artifact_prefix={HERE / 'findings' / name}-",
        "-report_slow_units=30",
    ]
    output = build / f"{name}.log"
    with output.open("w") as file:
        status = subprocess.run(command, stderr=file).returncode
    last = output.read_text(errors="replace").splitlines()[-1]
    print(f"{name}: {f'FAILED, see {output}' if status else last}", flush=True)
    return status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    options = parser.parse_args()
    if unknown := set(options.names) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    (HERE / "findings").mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        names = options.names or TARGETS
        statuses = list(pool.map(lambda name: fuzz(options.build, name, options.seconds), names))
    sys.exit(any(statuses))


if __name__ == "__main__":
    main()
