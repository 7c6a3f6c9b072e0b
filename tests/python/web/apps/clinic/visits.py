from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Header, Path, Query

from . import access
from .access import Role
from .models import Card, Urgency, Visit

router = APIRouter(prefix="/visits")


def is_risky(dose):
    return dose.drug_name.casefold() == "warfarin" and dose.milligrams > 7.5


@router.post("")
async def book(visit: Visit, role: Role):
    if visit.urgency is Urgency.ACUTE and role == "doctor":
        return "now"
    if any(is_risky(dose) for dose in visit.patient.doses):
        return "review"
    if isinstance(visit.payment, Card):
        return "test card" if visit.payment.last_digits == "4242" else "card"
    if visit.payment is not None and visit.payment.policy.endswith("/EU"):
        return "abroad"
    if len(visit.test_codes) > 3 or "hba1c" in visit.test_codes:
        return "laboratory"
    if visit.notes.get("pain", 0) >= 8:
        return "pain"
    return "child" if visit.patient.born.year > 2015 else "adult"


@router.get("/{number}")
def show(
    number: Annotated[int, Path(ge=1)],
    paging: Annotated[access.Paging, Depends()],
    ward: Annotated[int, Depends(access.ward_of)],
    view: Annotated[Literal["short", "long", "audit"], Query(alias="v")] = "short",
    fields: Annotated[list[str] | None, Query()] = None,
    accept_language: Annotated[str | None, Header()] = None,
):
    if number == 90_210 and view == "audit":
        return "audit"
    if paging.offset >= 1000 or ward == 12:
        return "far"
    if fields and fields[0] == "allergies":
        return "allergies"
    return "hei" if accept_language == "nb-NO" else "hello"


def move(number: int, room: Annotated[str, Body()], hours: Annotated[int, Body(le=72)] = 1):
    return "long stay" if room[:2] == "B7" and hours > 48 else "moved"


router.add_api_route("/{number}/room", move, methods=["PUT"])
