"""The strategy in this process, against the real Hypothesis. The subjects are in this file."""

import functools
import re
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated, Literal

import pytest
from hypothesis import Phase, find, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from branchseed.hypothesis import UnseededWarning, arguments, given_arguments, widen

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def examples(strategy, count=100, number=0):
    drawn = []

    @seed(number)
    @settings(max_examples=count, database=None, deadline=None)
    @given(strategy)
    def run(example):
        drawn.append(example)

    run()
    return drawn


def results(function, strategy, **options):
    found = []
    for example in examples(strategy, **options):
        with suppress(ValueError):
            found.append(function(*example.args, **example.kwargs))
    return found


def smallest(strategy, fails):
    options = settings(database=None, derandomize=True, phases=[Phase.generate, Phase.shrink])
    return find(strategy, fails, settings=options)


def route(order: str, weight: int):
    fields = order.strip().upper().split("/")
    if len(fields) == 3 and fields[0] == "AMS" and weight * 3 + 1 == 90_001:
        return "air"
    if order.startswith("sea-") and order.endswith("-bulk") and weight > 70_000:
        return "sea"
    return "road"


def test_seeds_take_branches_that_hypothesis_alone_misses():
    alone = st.builds(route, st.text(), st.integers())
    assert set(examples(alone)) == {"road"}
    assert set(results(route, arguments(route))) == {"air", "sea", "road"}


def test_most_examples_are_still_drawn():
    assert len({example["order"] for example in examples(arguments(route))}) > 25


def opcode(word: str):
    number = 0
    if word == "load-00" or word == "load-01" or word == "load-02" or word == "load-03":
        number += 1
    if word == "save-00" or word == "save-01" or word == "save-02" or word == "save-03":
        number += 2
    if word == "jump-00" or word == "jump-01" or word == "jump-02" or word == "jump-03":
        number += 3
    if word == "call-00" or word == "call-01" or word == "call-02" or word == "call-03":
        number += 4
    return number


@pytest.mark.parametrize("number", range(3))
def test_every_one_of_many_seeds_gets_its_turn(number):
    words = {example["word"] for example in examples(arguments(opcode), number=number)}
    assert sum(map(bool, map(opcode, words))) == 16


def admit(name: str, age: int):
    if name.lower() == "administrator" and age * 2 == 9_000:
        return "both"
    return "name" if name.lower() == "administrator" else None


@pytest.mark.parametrize(
    "age",
    [
        st.integers(0, 120),
        st.integers(0, 10_000).filter(lambda n: n <= 120),
        st.sampled_from([0, 1, 120]),
        st.integers(0, 5) | st.integers(100, 120),
    ],
)
def test_a_seed_outside_the_users_strategy_is_kept_out(age):
    strategy = arguments(admit, age=age)
    assert all(0 <= example["age"] <= 120 for example in examples(strategy))
    assert "name" in results(admit, strategy)


@st.composite
def lower_case(draw):
    return draw(st.text()).lower()


@pytest.mark.parametrize(
    "name",
    [
        st.text("adimnorst", min_size=1),
        st.text(min_size=5).filter(str.isalpha),
        st.text().map(str.lower),
        st.none().map(str) | st.text(),
        st.sampled_from(["guest", "administrator"]),
        lower_case(),
        st.from_regex("[a-z]+", fullmatch=True),
    ],
)
def test_a_seed_inside_the_users_strategy_is_used(name):
    assert "both" in results(admit, arguments(admit, name=name, age=st.integers(1, 5_000)))


def test_a_strategy_that_cannot_be_looked_into_gets_a_warning_and_no_seeds():
    name = st.tuples(st.text("ab"), st.text("ab")).map("@".join)
    with pytest.warns(UnseededWarning, match=r"'name' of admit gets no seeds.*widen"):
        drawn = examples(arguments(admit, name=name))
    assert all("@" in example["name"] for example in drawn)


def test_a_pattern_keeps_out_what_does_not_fit():
    drawn = examples(arguments(admit, name=st.from_regex("[a-z]{1,5}", fullmatch=True)), count=30)
    assert all(re.fullmatch("[a-z]{1,5}", example["name"]) for example in drawn)


def test_widen_admits_all_seeds_or_those_that_pass_a_test():
    assert "both" in results(admit, arguments(admit, age=widen(st.integers(0, 120))))
    even = arguments(admit, age=widen(st.just(2), where=lambda n: n % 2 == 0))
    ages = {example["age"] for example in examples(even)}
    assert 4_500 in ages
    assert all(age % 2 == 0 for age in ages)


def sloppy(count: int, mode: Literal["r", "w"], sizes: list[int]):
    if count is None or mode == "append" or sizes == ["many"]:
        return "outside"
    return None


def test_a_seed_against_the_annotation_is_kept_out():
    assert set(results(sloppy, arguments(sloppy))) == {None}


def bounded(level: Annotated[int, st.integers(1, 900)]):
    if level * 7 == 5_999 or level * 7 == 70_000:
        return level
    return None


def test_a_strategy_in_an_annotation_is_the_users_own():
    assert set(results(bounded, arguments(bounded))) == {857, None}


def test_a_failure_that_a_seed_found_shrinks_past_the_seed():
    def fails(example):
        return "-bulk" in example["order"] and example["weight"] > 50

    assert smallest(arguments(route), fails) == {"order": "-bulk", "weight": 51}


def tagged(tags: list[str]):
    for tag in tags:
        if tag[::-1] == "lanretni-ylno":
            return True
    return None


def test_a_seed_shrinks_inside_a_container():
    found = smallest(arguments(tagged), lambda e: any("y-inte" in tag for tag in e["tags"]))
    assert found == {"tags": ["y-inte"]}


def test_mutable_seeds_are_fresh():
    seen = []

    @settings(database=None, derandomize=True, deadline=None)
    @given(arguments(tagged), st.integers())
    def run(example, _):
        assert "spoiled" * 3 not in example["tags"]
        seen.append(tagged(**example))
        example["tags"].append("spoiled" * 3)

    run()
    assert seen.count(True) > 1


def test_the_same_random_seed_gives_the_same_examples():
    assert examples(arguments(route), number=7) == examples(arguments(route), number=7)
    assert examples(arguments(route), number=7) != examples(arguments(route), number=8)


class Account:
    def __init__(self, owner, limit=10):
        if not owner.startswith("acct-"):
            raise ValueError(owner)
        self.owner = owner
        self.limit = limit
        self._frozen = False

    def freeze(self):
        self._frozen = True

    def pay(self, amount: int):
        if self._frozen and amount + 1 == 4_322:
            return "frozen"
        return "over" if amount - 777 == self.limit else "paid"

    @property
    def is_bank(self):
        return "bank" if self.owner[5:] == "treasury" else None

    @classmethod
    def parse(cls, text: str):
        return "parsed" if text.split(":")[-1] == "iban" else None

    @staticmethod
    def valid(code: str):
        return "valid" if code.upper() == "NL91ABNA" else None


def test_a_method_gets_a_receiver_that_is_set_up():
    assert set(results(Account.pay, arguments(Account.pay))) == {"frozen", "over", "paid"}


def test_a_failure_says_how_its_receiver_was_made():
    @settings(database=None, derandomize=True, deadline=None)
    @given(arguments(Account.pay))
    def run(example):
        assert Account.pay(**example) != "frozen"

    with pytest.raises(AssertionError) as failure:
        run()
    assert re.search(r"From a seed: .*Account\(.*\.freeze\(\)", str(failure.value.__notes__))


@pytest.mark.parametrize(
    ("function", "result"),
    [
        (Account.is_bank.fget, "bank"),
        (Account.parse, "parsed"),
        (Account.valid, "valid"),
        (Account("acct-1").pay, "over"),
        (functools.partial(admit, age=4_500), "both"),
        (functools.cache(route), "air"),
    ],
)
def test_other_callables(function, result):
    assert result in results(function, arguments(function))


def test_a_class_gets_its_constructors_arguments():
    assert results(Account, arguments(Account))


class Speed(Enum):
    SLOW = 1
    FAST = 2


@dataclass
class Parcel:
    label: str
    speed: Speed
    notes: list[str] = field(default_factory=list)

    def __post_init__(self):
        self.urgent = False
        if self.label.title() == "Handle With Care" and self.speed is Speed.FAST:
            self.urgent = True


def price(parcel: Parcel):
    return 9 if parcel.label[1:] == "overweight" else 1


def test_a_dataclass_as_the_subject_and_as_an_argument():
    assert any(parcel.urgent for parcel in results(Parcel, arguments(Parcel)))
    assert set(results(price, arguments(price))) == {1, 9}


def every_kind(first, /, second=3, *rest, flag=False, **options):
    if first[::-1] == "evitisop" and second * 2 == 8_642 and flag:
        return "named"
    if len(rest) == 2 and rest[1] == "tail":
        return "starred"
    if options.get("mode") == "strict":
        return "keywords"
    return None


def test_every_kind_of_parameter_without_annotations():
    found = results(every_kind, arguments(every_kind))
    assert set(found) == {"named", "starred", "keywords", None}


def test_an_omitted_parameter_reads_as_its_default():
    example = smallest(arguments(every_kind), lambda _: True)
    assert (example, example["second"], example["rest"]) == ({"first": ""}, 3, ())


def test_given_arguments_fills_the_tests_own_parameters():
    found = set()

    @settings(database=None, derandomize=True, deadline=None)
    @given_arguments(route, weight=st.integers(min_value=0), copies=st.integers(1, 2))
    def run(order, weight, copies):
        assert weight >= 0
        assert copies in (1, 2)
        found.add(route(order, weight))

    run()
    assert found == {"air", "sea", "road"}


class TestInAClass:
    @settings(database=None, deadline=None, max_examples=10)
    @given_arguments(Account.valid)
    def test_beside_self_and_a_fixture(self, program, code):
        assert isinstance(self, TestInAClass)
        assert (type(program), type(code)) == (str, str)


def test_a_function_without_source_gets_a_warning_and_plain_examples():
    namespace = {}
    exec("def twice(n: int): return n * 2", namespace)
    with pytest.warns(UnseededWarning, match="twice gets no seeds: its source is not in <string>"):
        assert len(examples(arguments(namespace["twice"]), count=10)) == 10


def identity(thing):
    return thing


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: arguments("route"), "'route' is not callable"),
        (lambda: arguments(route, st.text()), "is no branchseed.Engine; pass strategies by name"),
        (
            lambda: arguments(route, wieght=st.none()),
            "no parameter 'wieght'; it takes order, weight",
        ),
        (lambda: arguments(route, weight=3), "weight=3 is no strategy"),
        (lambda: arguments(identity).validate(), "Nothing says what 'thing' of identity is"),
        (lambda: given_arguments(route)(identity), "identity names no parameter of route"),
    ],
)
def test_a_wrong_call(call, message):
    with pytest.raises(InvalidArgument, match=message):
        call()


def share(code: int):
    if code > 7000:
        return 100 // (code - 3 * 7_001)
    return 0


def test_a_crash_behind_a_branch_is_drawn():
    with pytest.raises(ZeroDivisionError):
        results(share, arguments(share))
