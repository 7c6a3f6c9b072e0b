from __future__ import annotations

import enum
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic.alias_generators import to_camel


class Urgency(str, enum.Enum):
    ROUTINE = "routine"
    SOON = "soon"
    ACUTE = "acute"


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Card(BaseModel):
    method: Literal["card"]
    last_digits: Annotated[str, Field(pattern=r"^\d{4}$", alias="last4")]


class Insurer(BaseModel):
    method: Literal["insurer"]
    policy: str = Field(min_length=6)


class Visit(Camel):
    patient: Patient
    urgency: Urgency = Urgency.ROUTINE
    payment: Card | Insurer | None = Field(None, discriminator="method")
    test_codes: list[str] = Field(default_factory=list, max_length=8)
    notes: dict[str, int] = {}


class Dose(Camel):
    drug_name: str
    milligrams: float = Field(gt=0)


class Patient(Camel):
    full_name: str
    born: date
    doses: list[Dose] = []

    @field_validator("full_name")
    @classmethod
    def named(cls, value: str) -> str:
        if value.strip() == "anonymous":
            raise ValueError("a name is needed")
        return value.strip()
