"""Every draw is valid, for classes that check their fields and for generic ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Generic, Literal, NamedTuple, TypedDict, TypeVar

import attrs
import pydantic
import pytest
from attrs import validators
from hypothesis import given, seed, settings
from typing_extensions import NotRequired

from branchseed.hypothesis import arguments

if TYPE_CHECKING:
    from fractions import Fraction

T = TypeVar("T")


def drawn(function):
    found = []

    @seed(0)
    @settings(database=None, deadline=None)
    @given(arguments(function))
    def run(example):
        found.append(next(iter(example.values())))

    run()
    return found


@attrs.define
class Cabin:
    _number: int = attrs.field(validator=[validators.ge(100), validators.lt(400)])
    deck: str = attrs.field(validator=validators.in_({"upper", "lower"}))
    guest: str = attrs.field(validator=validators.matches_re(r"[A-Z]\w+"))
    berths = attrs.field(default=None, validator=validators.optional(validators.instance_of(int)))


@dataclass
class Voyage:
    cabins: list[Cabin]


def fare(voyage: Voyage):
    return 9 if voyage.cabins and voyage.cabins[0].deck == "upper" else 1


def upgrade(cabin: Cabin):
    return 1 if cabin.deck == "bridge" else 0


def test_attrs_validators():
    assert {fare(voyage) for voyage in drawn(fare)} == {1, 9}
    assert {cabin.deck for cabin in drawn(upgrade)} == {"upper", "lower"}


class Line(pydantic.BaseModel):
    sku: str = pydantic.Field(pattern=r"^[A-Z]{3}-\d+$", alias="SKU")
    count: int = pydantic.Field(gt=0, le=500, multiple_of=5)
    share: Annotated[float, pydantic.Field(gt=0, lt=1)] | None = None


class Order(pydantic.BaseModel):
    lines: list[Line] = pydantic.Field(min_length=1, max_length=3)
    code: str
    boxes: pydantic.PositiveInt
    parts: list[Order] = pydantic.Field([], max_length=1)

    @pydantic.field_validator("boxes")
    @classmethod
    def _in_pairs(cls, boxes):
        if boxes % 2:
            raise ValueError(boxes)
        return boxes

    @pydantic.field_validator("code")
    @classmethod
    def _is_ours(cls, code):
        if not code.startswith("ORD/"):
            raise ValueError(code)
        return code


def is_bulk(order: Order):
    return bool(order.lines[0].count > 250)


def test_pydantic_constraints_and_validators():
    orders = drawn(is_bulk)
    assert {is_bulk(order) for order in orders} == {True, False}
    assert all(Order.model_validate(order.model_dump(by_alias=True)) for order in orders)


class Crate(TypedDict):
    way: Literal["road", "air"]
    weights: list[int]
    remark: NotRequired[str]


@dataclass
class Holder(Generic[T]):
    item: T


class Labelled(Holder[Crate]):
    pass


class Row(NamedTuple):
    item: Crate


def way_of(crate):
    if crate["way"] == "air" and sum(crate["weights"]) > 700:
        return "freighter"
    return "remarked" if crate.get("remark", "").endswith("?") else "plain"


def by_argument(holder: Holder[Crate]):
    return way_of(holder.item)


def by_base(holder: Labelled):
    return way_of(holder.item)


def by_field(holder: Row):
    return way_of(holder.item)


@pytest.mark.parametrize("function", [by_argument, by_base, by_field])
def test_a_typed_dict_inside_an_object(function):
    holders = drawn(function)
    for holder in holders:
        assert holder.item["way"] in ("road", "air")
        assert all(isinstance(weight, int) for weight in holder.item["weights"])
    assert {"freighter", "plain"} <= {function(holder) for holder in holders}


def is_whole(part: Fraction):
    return "whole" if part.denominator == 1 else "broken"


def test_a_type_that_is_imported_only_for_type_checkers():
    assert len({part.denominator for part in drawn(is_whole)}) > 10
