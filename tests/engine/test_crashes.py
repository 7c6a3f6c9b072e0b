"""The goal "this function crashes". Each seed is run in Python."""

import runpy
import traceback

import pytest

import branchseed

SHOP = """
import datetime

RATES = {"EU": 20, "US": 7}

def redeem(code: str, total: int):
    if code.startswith("FRIEND-"):
        return total - int(code[7:])
    if total > 9000:
        raise ValueError("too much")
    return total

def tax(region: str, parts: int, express: bool):
    if express and parts < 5:
        return RATES[region] / parts
    return 0

def anniversary(year: int, day: int):
    if 1 <= year < 3000 and 28 < day < 32:
        return datetime.date(year, 2, day)

def greet(name: str | None):
    return name.title()

def untyped(name, more):
    if more:
        return name.title() + more

def guarded(text: str):
    try:
        return int(text)
    except ValueError:
        return None

class Queue:
    def __init__(self):
        self.items = []

    def take(self, mode: str):
        if mode == "newest":
            return self.items.pop()
"""


@pytest.fixture
def folder(folder):
    folder.write({"shop.py": SHOP})
    return folder


def crashes_of(folder, seeds):
    found = []
    for seed in seeds:
        names = runpy.run_path(str(folder.path / "shop.py"))
        exec("\n".join([*seed["imports"], *seed["setup"]]), names)
        with pytest.raises(Exception) as caught:  # noqa: PT011
            eval(seed["call"], names)
        assert (seed["checked"], seed["ending"], seed["kind"]) == (True, "crashes", "crash")
        line = traceback.extract_tb(caught.tb)[-1].lineno
        assert seed["why"].endswith((f"(line {line})", "a library's function raises"))
        found.append(caught.type.__name__)
    return sorted(found)


@pytest.mark.parametrize(
    ("function", "errors"),
    [
        ("redeem", ["ValueError"]),
        ("tax", ["KeyError", "ZeroDivisionError"]),
        ("anniversary", ["ValueError"]),
        ("greet", ["AttributeError"]),
        ("shop:Queue.take", ["IndexError"]),
        ("untyped", []),
        ("guarded", []),
    ],
)
def test_each_operation_that_can_raise_gets_one_seed(folder, function, errors):
    answer = folder.json("seeds", "--crashes", function)
    assert crashes_of(folder, answer["seeds"]) == errors
    assert ("reason" in answer) == (not errors)


def test_the_command_prints_the_call_and_refuses_a_branchs_options(folder):
    printed = folder.run("seeds", "--crashes", "redeem").stdout
    assert printed.startswith("1 seed for a crash:\n 1. redeem(")
    assert "FRIEND-" in printed
    assert "leave out TARGET" in folder.refusal("seeds", "shop.py:7", "--crashes", "redeem")
    assert "no function absent" in folder.refusal("seeds", "--crashes", "absent")


def test_python_may_start_from_its_own_calls(folder):
    engine = branchseed.Engine(folder.path, store=None)
    assert len(engine.crashes("tax", k=1)) == 1
    [seed] = engine.crashes("redeem", starts=["redeem('FRIEND-12', 345)"], quick=True)
    assert seed.inputs["code"].startswith("'FRIEND-")
    assert engine.crashes("guarded").reason == "no call was found that surely crashes"
    with pytest.raises(branchseed.UsageError, match="at least one"):
        engine.crashes("tax", k=0)
