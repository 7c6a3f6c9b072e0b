"""Comparison-heavy work for the standard library: `python workloads.py NAME ROUNDS`.

Each workload takes a random source, and returns one round of work on inputs drawn from it.
"""

import random
import sys
from collections.abc import Callable

Round = Callable[[], object]


def words(source: random.Random, count: int) -> list[str]:
    return ["".join(source.choices("etaoinshrdlu", k=source.randint(2, 9))) for _ in range(count)]


def diff(source: random.Random) -> Round:
    import difflib

    before = [" ".join(words(source, 7)) + "\n" for _ in range(60)]
    after = [line.replace("e", "a") if source.random() < 0.4 else line for line in before]
    return lambda: list(difflib.ndiff(before, after))


def toml(source: random.Random) -> Round:
    import tomllib

    text = "".join(
        f'[t{i}]\nname = "{name}"  # A note.\nsize = {source.randint(0, 9999)}\n'
        f"tags = {words(source, 3)}\nmore = {{on = true, ratio = {source.random()}}}\n"
        for i, name in enumerate(words(source, 100))
    )
    return lambda: tomllib.loads(text)


def html(source: random.Random) -> Round:
    from html.parser import HTMLParser

    text = "".join(
        f'<p class="{a}">{b} &amp; <a href="/{c}?n=1">{d}</a><br/><!-- {a} --></p>\n'
        for a, b, c, d in (words(source, 4) for _ in range(200))
    )
    return lambda: HTMLParser().feed(text)


def decimals(source: random.Random) -> Round:
    from importlib import import_module

    decimal = import_module("_pydecimal").Decimal
    texts = [f"{source.uniform(-999, 999):.4f}" for _ in range(300)]
    return lambda: sum(n * n / 7 for n in sorted(map(decimal, texts)))


def shell(source: random.Random) -> Round:
    import shlex

    lines = ["{} --{}='{} x' \"{}\" a\\ b".format(*words(source, 4)) for _ in range(200)]
    return lambda: [shlex.split(line) for line in lines]


def addresses(source: random.Random) -> Round:
    import ipaddress

    texts = [".".join(str(source.randrange(256)) for _ in range(4)) for _ in range(300)]
    return lambda: [(a, a.is_multicast) for a in sorted(map(ipaddress.IPv4Address, texts))]


def mail(source: random.Random) -> Round:
    from email import message_from_string, policy

    texts = [
        'From: "{} {}" <{}@example.org>\nTo: {}@example.org\nSubject: {}\n\nHello.\n'.format(
            *words(source, 5)
        )
        for _ in range(20)
    ]
    return lambda: [message_from_string(text, policy=policy.default).items() for text in texts]


def wrapping(source: random.Random) -> Round:
    import textwrap

    text, width = " ".join(words(source, 3000)), source.randint(20, 80)
    return lambda: textwrap.wrap(text, width)


# With the part of the standard library that is traced, and rounds for some seconds' work.
WORKLOADS = {
    "diff": (diff, "difflib.py", 600),
    "toml": (toml, "tomllib", 700),
    "html": (html, "html", 700),
    "decimals": (decimals, "_pydecimal.py", 450),
    "shell": (shell, "shlex.py", 1000),
    "addresses": (addresses, "ipaddress.py", 2500),
    "mail": (mail, "email", 500),
    "wrapping": (wrapping, "textwrap.py", 1000),
}

if __name__ == "__main__":
    source = random.Random(1)
    rounds = [WORKLOADS[sys.argv[1]][0](source) for _ in range(10)]
    for number in range(int(sys.argv[2])):
        rounds[number % len(rounds)]()
