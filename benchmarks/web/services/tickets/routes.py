import base64
import re
from datetime import date, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Depends, Header, HTTPException, Path, Query
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from tickets.tables import Event, Order, get_session

router = APIRouter()
Db = Annotated[Session, Depends(get_session)]
Id = Annotated[int, Path(ge=0, le=10**6)]

RATES = {"EUR": 1.0, "USD": 1.1, "GBP": 0.85}
SEAT = re.compile(r"([A-Z])(\d+)")


class NewEvent(BaseModel):
    title: str = Field(min_length=1, max_length=80)
    day: date
    layout: Literal["standing", "seated", "online"] = "standing"
    capacity: int = Field(ge=0, le=50_000)
    price_cents: int = Field(ge=0, le=100_000)
    options: dict[str, Any] = {}


class EventChange(BaseModel):
    title: str | None = Field(None, min_length=1, max_length=80)
    capacity: int = Field(0, ge=0, le=50_000)


class NewOrder(BaseModel):
    quantity: int = Field(ge=1, le=40)
    seat: str | None = Field(None, max_length=8)
    promo: str | None = Field(None, max_length=30)


class Created(BaseModel):
    id: int


def find(session, model, number):
    row = session.get(model, number)
    if row is None:
        raise HTTPException(404)
    return row


def save(session, row):
    session.add(row)
    session.commit()
    return {"id": row.id}


@router.post("/events", status_code=201)
def create_event(new: NewEvent, session: Db) -> Created:
    return save(session, Event(**new.model_dump()))


@router.get("/events")
def list_events(session: Db, cursor: Annotated[str, Query(max_length=16)] = ""):
    after = 0
    if cursor.startswith("c1."):
        after = int(base64.urlsafe_b64decode(cursor[3:]))  # fault: a damaged cursor
    events = session.scalars(select(Event).where(Event.id > after).limit(20)).all()
    return [{"id": event.id, "title": event.title} for event in events]


@router.patch("/events/{event_id}")
def change_event(event_id: Id, change: EventChange, session: Db):
    event = find(session, Event, event_id)
    for name, value in change.model_dump(exclude_unset=True).items():
        setattr(event, name, value)
    session.commit()  # fault: a title set to null
    return {"id": event.id}


@router.get("/events/{event_id}/price")
def price(event_id: Id, session: Db, currency: Literal["EUR", "USD", "GBP", "CHF"] = "EUR"):
    event = find(session, Event, event_id)
    return {"amount": event.price_cents * RATES[currency] / 100}  # fault: a currency with no rate


@router.get("/events/{event_id}/sales")
def sales(event_id: Id, session: Db, least: Annotated[int, Query(ge=0, le=40)] = 0):
    event = find(session, Event, event_id)
    if not event.orders:
        return {"sold": 0}
    sizes = [order.quantity for order in event.orders if order.quantity >= least]
    return {"sold": sum(sizes), "largest": max(sizes)}  # fault: a filter that leaves no order


@router.get("/events/{event_id}/badge")
def badge(event_id: Id, session: Db):
    event = find(session, Event, event_id)
    if event.layout == "online":
        return {"badge": "stream"}
    sold = sum(order.quantity for order in event.orders)
    return {"badge": "hot" if sold / event.capacity > 0.8 else ""}  # fault: no capacity


@router.get("/events/{event_id}/reminder")
def reminder(event_id: Id, session: Db):
    options = find(session, Event, event_id).options
    if options.get("notify") != "sms":
        return {"by": "email"}
    return {"by": "sms", "from": options["sender"]}  # fault: text messages with no sender


@router.get("/events/{event_id}/countdown")
def countdown(event_id: Id, session: Db, x_timezone: Annotated[str, Header()] = "UTC"):
    event = find(session, Event, event_id)
    zone = ZoneInfo(x_timezone) if "/" in x_timezone else None  # fault: an unknown time zone
    return {"days": (event.day - datetime.now(zone).date()).days}


@router.post("/events/{event_id}/repeat", status_code=201)
def repeat(event_id: Id, session: Db) -> Created:
    old = find(session, Event, event_id)
    if old.day.year > 2100:
        raise HTTPException(409)
    year, month = (
        (old.day.year + 1, 1) if old.day.month == 12 else (old.day.year, old.day.month + 1)
    )
    day = date(year, month, old.day.day)  # fault: a day that the next month lacks
    copy = Event(
        title=old.title,
        day=day,
        layout=old.layout,
        capacity=old.capacity,
        price_cents=old.price_cents,
    )
    return save(session, copy)


@router.post("/events/{event_id}/orders", status_code=201)
def create_order(event_id: Id, new: NewOrder, session: Db) -> Created:
    event = find(session, Event, event_id)
    order = Order(event_id=event.id, quantity=new.quantity)
    if event.layout == "seated" and new.seat:
        order.row = SEAT.fullmatch(new.seat).group(1)  # fault: a seat that is no seat
    if new.promo != "PRESS-PASS":
        order.paid_cents = event.price_cents * new.quantity
    return save(session, order)


@router.post("/orders/{order_id}/refund")
def refund(order_id: Id, session: Db):
    order = find(session, Order, order_id)
    if order.status == "refunded":
        raise HTTPException(409)
    cents = order.paid_cents * 9 // 10  # fault: a refund of a free pass
    order.status = "refunded"
    session.commit()
    return {"cents": cents}
