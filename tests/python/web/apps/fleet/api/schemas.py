from dataclasses import dataclass
from enum import IntEnum
from typing import Dict, List, Optional

from pydantic import BaseModel, confloat, constr, model_validator


class Axles(IntEnum):
    TWO = 2
    THREE = 3
    FIVE = 5


@dataclass
class Point:
    lat: float
    lon: float


class Sensor(BaseModel):
    unit: constr(to_lower=True, max_length=8)
    limit: confloat(ge=0) = 1


class Vehicle(BaseModel):
    class Cargo(BaseModel):
        sensors: Dict[str, Sensor] = {}

    plate: str
    axles: Axles = Axles.TWO
    cargo: Optional[Cargo] = None


class Trip(BaseModel):
    vehicle: int
    stops: List[Point]

    @model_validator(mode="after")
    def goes_somewhere(self):
        if len(self.stops) < 2:
            raise ValueError("two stops are needed")
        return self
