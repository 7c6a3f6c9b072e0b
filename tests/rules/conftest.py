"""Asks the rules through their driver, and runs their answers in CPython."""

import builtins
import copy
import io
import json
import operator
import pkgutil
import re
import struct
import subprocess
from dataclasses import dataclass

import pytest


def unpack(iterable, count, star):
    targets = ", ".join(f"*v{i}" if i == star else f"v{i}" for i in range(count))
    scope = {"iterable": iterable}
    exec(f"{targets}, = iterable", scope)
    return tuple(scope[f"v{i}"] for i in range(count))


NAMES = {"io": io, "re": re, "UNKNOWN": ...}
SPECIAL = {
    "and": operator.and_,
    "or": operator.or_,
    "is": operator.is_,
    "concat": lambda *parts: "".join(parts),
    "unpack": unpack,
}


def primitive(name, arguments):
    if name in SPECIAL:
        return SPECIAL[name]
    if "." not in name:
        return getattr(builtins, name, None) or getattr(operator, name)
    owner, _, method = name.rpartition(".")
    found = pkgutil.resolve_name(f"builtins:{name}" if hasattr(builtins, owner) else name)
    if method.startswith("__") or (owner in ("str", "bytes") and method != "fromhex"):
        return getattr(type(arguments[0]), method)
    return found if callable(found) else found.__get__


@dataclass
class Input:
    """Marks a value as coming from an input. Those with one `origin` are the same input."""

    value: object
    origin: int


def unmarked(value):
    if isinstance(value, Input):
        return value.value
    return type(value)(map(unmarked, value)) if type(value) in (tuple, list) else value


def encode(value):
    def call(name, *arguments):
        return ["call", name, [encode(argument) for argument in arguments]]

    tag = type(value).__name__
    match value:
        case Input():
            return ["input", encode(value.value), value.origin]
        case None | bool():
            return [tag, value]
        case int() | float():
            return [tag, repr(value)]
        case str():
            return [tag, [ord(c) for c in value]]
        case bytes() | bytearray():
            return [tag, list(value)]
        case dict():
            return [tag, [[encode(k), encode(v)] for k, v in value.items()]]
        case list() | tuple():
            return [tag, [encode(item) for item in value]]
        case set() | frozenset():
            return [tag, [encode(item) for item in sorted(value, key=repr)]]
        case range() | slice():
            return call(tag, value.start, value.stop, value.step)
        case re.Pattern():
            return call("re.compile", value.pattern, value.flags)
        case re.Match():
            return call("re.Pattern.search", value.re, value.string)
        case struct.Struct():
            return call("struct.Struct", value.format)
        case io.StringIO() | io.BytesIO():
            return call(f"io.{tag}", value.getvalue())
    assert value is ..., value
    return ["unknown", None]


@dataclass
class Answer:
    arguments: list
    kind: str
    near: bool


class Rules:
    """`movable` lists the positions that may change, and `...` is an unknown value."""

    Input = Input

    def __init__(self, process):
        self.process = process

    def send(self, request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, f"the driver died at {request}"
        return json.loads(line)

    def ask(self, task, name, arguments, movable, goal=None, keywords=None):
        request = {
            "task": task,
            "primitive": name,
            "arguments": [encode(argument) for argument in arguments],
            "keywords": {key: encode(value) for key, value in (keywords or {}).items()},
            "movable": sum(1 << i for i in movable),
            "goal": encode(goal),
        }
        answers = []
        for rewrite in self.send(request):
            changed = unmarked(list(arguments))
            for i, source in rewrite["changes"]:
                assert i in movable
                changed[i] = eval(source, NAMES)
            answers.append(Answer(changed, rewrite["kind"], rewrite["near"]))
        return answers

    def invert(self, name, arguments, movable, wanted, keywords=None):
        return self.ask("invert", name, arguments, movable, wanted, keywords)

    def names(self):
        return self.send({"task": "list"})

    @staticmethod
    def run(name, arguments, keywords=None):
        """CPython's result, with a lazy one as a list."""
        copies = [a if isinstance(a, struct.Struct) else copy.copy(a) for a in arguments]
        result = primitive(name, arguments)(*copies, **keywords or {})
        lazy = hasattr(result, "__next__") or isinstance(result, range)
        if isinstance(result, io.IOBase):
            return result
        return list(result) if lazy or type(result).__name__.startswith("dict_") else result


@pytest.fixture
def rules(driver):
    pipe = subprocess.PIPE
    with subprocess.Popen([driver("rules_rewrite")], stdin=pipe, stdout=pipe, text=True) as process:
        yield Rules(process)
