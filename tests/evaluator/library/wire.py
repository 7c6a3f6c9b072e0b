"""Talks to tests/drivers/evaluator_library.cc, and finds CPython's own version of a primitive."""

import builtins
import functools
import importlib
import io
import operator
import struct
import subprocess
from dataclasses import dataclass

UNKNOWN = "?"
SINGLETONS = {"None": None, "True": True, "False": False}
TEXTS = ("str", "bytes", "bytearray")
CONTAINERS = ("tuple", "list", "set", "frozenset", "dict")


@dataclass
class Made:
    """An argument that each side builds by calling a primitive, such as a range."""

    name: str
    arguments: tuple


def unpack(iterable, count, star):
    if not 0 < operator.index(count) < 9 or operator.index(star) >= count:
        raise NotImplementedError
    targets = [f"v{i}" for i in range(count)]
    starred = [f"*{name}" if i == star else name for i, name in enumerate(targets)]
    scope = {"iterable": iterable}
    exec(f"[{', '.join(starred)}] = iterable", scope)
    return tuple(scope[name] for name in targets)


OPERATORS = {
    "and": operator.and_,
    "or": operator.or_,
    "is": operator.is_,
    "concat": lambda *parts: "".join(parts),
    "unpack": unpack,
    "NoneType": type(None),
    "callable_iterator": type(iter(int, 0)),
    **{
        type(sample).__name__: type(sample)
        for view in ({}.keys(), {}.values(), {}.items(), [], range(0))
        for sample in (view, reversed(view))
    },
}


@functools.cache
def resolve(name):
    """The object of that name in CPython."""
    if name in OPERATORS:
        return OPERATORS[name]
    if "." not in name:
        return getattr(builtins if hasattr(builtins, name) else operator, name)
    owner, attribute = name.rsplit(".", 1)
    try:
        return getattr(importlib.import_module(owner), attribute)
    except ImportError:
        return getattr(resolve(owner), attribute)


def build(value):
    """A fresh copy, with every Made called."""
    if isinstance(value, Made):
        return resolve(value.name)(*build(value.arguments))
    if isinstance(value, dict):
        return {key: build(item) for key, item in value.items()}
    if isinstance(value, (tuple, list)):
        return type(value)(map(build, value))
    return value.copy() if isinstance(value, (set, bytearray)) else value


def encode(value):
    kind = type(value).__name__
    if value is None or kind == "bool":
        return str(value)
    if value is ...:
        return UNKNOWN
    if kind == "Made":
        return f"made {value.name} {encode(value.arguments)}"
    if kind == "int":
        return f"int {value:x}"
    if kind == "float":
        return f"float {int.from_bytes(struct.pack('>d', value), 'big')}"
    if kind in TEXTS:
        parts = map(str, map(ord, value) if kind == "str" else value)
    else:
        parts = map(encode, value.items() if kind == "dict" else value)
    return " ".join([kind, str(len(value)), *parts])


class Opaque:
    """The state of an iterator that the library declines to tell."""

    def __eq__(self, other):
        return True

    __hash__ = None


def container(kind, items):
    return (kind, sorted(items, key=repr) if "set" in kind else items)


def decode(words):
    """The next value, in the form that `exact` gives."""
    kind = next(words)
    if kind in SINGLETONS:
        return exact(SINGLETONS[kind])
    if kind == UNKNOWN:
        return Opaque()
    if kind == "int":
        return exact(int(next(words), 16))
    if kind == "float":
        return exact(struct.unpack(">d", int(next(words)).to_bytes(8, "big"))[0])
    if kind == "object":
        return (next(words).rpartition(".")[2], decode(words))
    size = int(next(words))
    if kind in TEXTS:
        return (kind, "".join(chr(int(next(words))) for _ in range(size)))
    return container(kind, [decode(words) for _ in range(size)])


def state(value):
    if isinstance(value, range):
        return repr(value)
    if isinstance(value, slice):
        return (value.start, value.stop, value.step)
    if isinstance(value, struct.Struct):
        return value.format
    if isinstance(value, io.IOBase):
        return None if value.closed else (value.getvalue(), value.tell())
    return list(value)


def exact(value):
    """A form that is equal only for the same types and contents, in which NaN equals itself."""
    kind = type(value).__name__
    if value is None or kind in ("bool", "float"):
        return (kind, repr(value))
    if isinstance(value, int):
        return ("int", hex(value))
    if kind in TEXTS:
        return (kind, value if kind == "str" else value.decode("latin-1"))
    if kind in CONTAINERS:
        return container(kind, [exact(x) for x in (value.items() if kind == "dict" else value)])
    return (kind.removeprefix("long"), exact(state(value)))


class Library:
    def __init__(self, program):
        self.program = program

    def ask(self, requests):
        """An iterator over the words of each answer."""
        text = "".join(f"{request}\n" for request in requests)
        done = subprocess.run([self.program], input=text, capture_output=True, text=True)
        lines = done.stdout.splitlines()
        assert done.returncode == 0, done.stderr
        assert len(lines) == text.count("\n")
        return [iter(line.split()) for line in lines]

    def call(self, name, calls):
        return self.ask(f"call {name} {encode(args)} {encode(named)}" for args, named in calls)

    def check(self, name, calls):
        """Fails unless each sure answer is CPython's. Returns the verdict on each call."""
        function = resolve(name)
        if not callable(function):
            function = function.__get__
        verdicts, wrong = [], []
        for (args, named), words in zip(calls, self.call(name, calls), strict=True):
            verdict = next(words)
            verdicts.append(verdict)
            if verdict in ("guess", "unsupported"):
                continue
            actual = build(args)
            ours = [decode(words)] if verdict == "ok" else [resolve(next(words)), decode(words)]
            try:
                theirs = [exact((function(*actual, **build(named)), actual))]
            except NotImplementedError:
                continue
            except Exception as error:
                # IDNA and Punycode raise subclasses of UnicodeError in newer versions.
                vague = ours[0] is UnicodeError and isinstance(error, UnicodeError)
                theirs = [UnicodeError if vague else type(error), exact(actual)]
            if ours != theirs:
                wrong.append(f"{name}{args!a} {named!a}\n  gave {ours!a}\n  not  {theirs!a}")
        assert not wrong, f"{len(wrong)} wrong:\n" + "\n".join(sorted(wrong, key=len)[:3])
        return verdicts
