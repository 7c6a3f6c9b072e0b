"""Seeds build what a class accepts, and find functions that have no name of their own."""

import textwrap

import pytest

from branchseed import Engine

GOAL = '\n    return "found" if {} else ""\n'
PYDANTIC = """
from typing import Annotated, Literal
from pydantic import BaseModel, Field, PositiveFloat, conlist, field_validator, model_validator
"""
CASES = {
    "a required field": (
        PYDANTIC + "class Item(BaseModel):\n    sku: str = Field(max_length=9)\n    size: int",
        "item: Item",
        "item.size == 4",
    ),
    "constraints": (
        PYDANTIC
        + """
class Item(BaseModel):
    sku: str = Field(..., pattern="^[A-Z]{2}-[0-9]+$")
    count: Annotated[int, Field(ge=12)]
    price: PositiveFloat
    tags: conlist(str, min_length=1)
    lane: Literal["sea", "rail"]
    note: str | None = None
""",
        "item: Item",
        "item.note == 'x'",
    ),
    "an alias": (
        PYDANTIC + "class Item(BaseModel):\n    unit_price: int = Field(alias='unitPrice')",
        "item: Item",
        "item.unit_price > 5",
    ),
    "validators": (
        PYDANTIC
        + """
class Span(BaseModel):
    name: str
    low: int
    high: int

    @field_validator("name")
    @classmethod
    def is_marked(cls, value):
        if not value.startswith("#"):
            raise ValueError("no mark")
        return value

    @model_validator(mode="after")
    def is_ordered(self):
        if self.high <= self.low:
            raise ValueError("empty")
        return self
""",
        "span: Span",
        "span.low == 30",
    ),
    "attrs": (
        """
import attrs
@attrs.define
class Bin:
    _code: int = attrs.field(validator=[attrs.validators.instance_of(int), attrs.validators.gt(9)])
    shape: str = attrs.field()
    floor: int = attrs.field(default="3", converter=int)
    items: list = attrs.Factory(list)

    @shape.validator
    def _check(self, attribute, value):
        if value not in ("round", "square"):
            raise ValueError(attribute.name)
""",
        "bin: Bin",
        "bin.floor == 3 and len(bin.items) == 2",
    ),
    "the older attrs": (
        """
import attr
@attr.s
class Bin:
    size = attr.ib(validator=attr.validators.in_([4, 8]))
    label: str
""",
        "bin: Bin",
        "bin.size == 8",
    ),
    "a TypedDict in a generic class": (
        """
from dataclasses import dataclass
from typing import Generic, Literal, TypedDict, TypeVar
T = TypeVar("T")
class Known(TypedDict):
    lane: Literal["sea", "rail"]
    sizes: list[int]
@dataclass
class Box(Generic[T]):
    item: T
    def __post_init__(self):
        # The solver does not see into this, and has only the annotations to go by.
        eval("self.item['lane'].upper(), sum(self.item['sizes'])")
""",
        "box: Box[Known], n: int",
        "n == 3",
    ),
    "a combination of flags": (
        "import enum\nclass Mode(enum.Flag):\n    A = 1\n    B = 2\n    C = 4",
        "mode: Mode",
        "mode == Mode.A | Mode.C",
    ),
    "a nested enumeration": (
        "import enum\nclass Lamp:\n    class State(enum.Enum):\n        OFF = 0\n        ON = 1",
        "state: Lamp.State",
        "state is Lamp.State.ON",
    ),
    "a word that a filter puts together": (
        "",
        "text: str",
        "'drop' not in text and 'drop' in text.replace('/**/', '')",
    ),
}


def result_of(source, seed):
    names = {}
    exec("\n".join([source, *seed.imports, *seed.setup]), names)
    return eval(seed.call, names)


@pytest.mark.parametrize("case", CASES)
def test_the_first_seed_is_valid_and_takes_the_goal(tmp_path, case):
    definitions, parameters, condition = CASES[case]
    source = f"{definitions}\ndef check({parameters}):" + GOAL.format(condition)
    (tmp_path / "stock.py").write_text(source)
    line = source.count("\n")
    seeds = Engine(tmp_path / "stock.py", store=None).seeds(f"stock.py:{line}", k=1)
    assert seeds, seeds.reason
    assert result_of(source, seeds[0]) == "found"


DISPATCHED = """
    from functools import singledispatch, singledispatchmethod

    @singledispatch
    def render(value):
        return "found" if value is None else ""

    @render.register
    def _(value: int):
        return "found" if value > 99 else ""

    @render.register(str)
    def _(value):
        return "found" if value.startswith("<") else ""

    class Writer:
        @singledispatchmethod
        def write(self, value):
            raise NotImplementedError

        @write.register
        def _(self, value: list):
            return "found" if len(value) == 2 else ""
    """


@pytest.mark.parametrize("line", [6, 10, 14, 23])
def test_an_implementation_is_reached_through_its_dispatcher(tmp_path, line):
    source = textwrap.dedent(DISPATCHED)
    (tmp_path / "shown.py").write_text(source)
    seed = Engine(tmp_path / "shown.py", store=None).seeds(f"shown.py:{line}", k=1)[0]
    assert seed.checked
    assert seed.call.startswith(("render(", "Writer().write("))
    assert result_of(source, seed) == "found"


@pytest.mark.parametrize("entry", ["stock:price", "stock.price", "stock:total"])
def test_an_entry_may_be_named_where_it_is_exported(tmp_path, entry):
    (tmp_path / "stock").mkdir()
    files = {
        "__init__.py": "from ._api import *\nfrom ._api import price as total\n",
        "_api.py": "from ._rules import rate\ndef price(count: int): return rate(count * 2)\n",
        "_rules.py": "def rate(count):" + GOAL.format("count == 14"),
    }
    for name, text in files.items():
        (tmp_path / "stock" / name).write_text(text)
    engine = Engine(tmp_path / "stock", store=None)
    assert engine.seeds("_rules.py:2", entry=entry)[0].call == "price(count=7)"
