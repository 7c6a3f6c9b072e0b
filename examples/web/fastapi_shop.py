"""A FastAPI application with three planted faults. Its schema has no links."""

from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Depends, FastAPI, HTTPException
from pydantic import BaseModel, Field

app = FastAPI(responses={"default": {"description": "Anything else"}})


class Item(BaseModel):
    sku: str
    quantity: int = Field(1, ge=1, le=500)


class Basket(BaseModel):
    items: list[Item] = []


class NewOrder(BaseModel):
    customer: str
    basket: Basket | None = None


class Order(NewOrder):
    id: UUID


class Refund(BaseModel):
    purchase: UUID


ORDERS: dict[UUID, Order] = {}


def find_order(order_id: UUID) -> Order:
    if order_id not in ORDERS:
        raise HTTPException(404)
    return ORDERS[order_id]


@app.post("/orders", status_code=201)
async def create_order(new: NewOrder) -> Order:
    for item in new.basket.items if new.basket else []:
        if item.sku.lower().startswith("pallet-") and item.quantity > 40:
            raise NotImplementedError("fault: a nested body value")
    order = Order(id=uuid4(), **new.model_dump())
    ORDERS[order.id] = order
    return order


@app.get("/orders/{order_id}/invoice")
async def invoice(order: Annotated[Order, Depends(find_order)]) -> None:
    raise NotImplementedError("fault: a created id in the path")


@app.post("/refunds")
async def refund(request: Refund) -> None:
    find_order(request.purchase)
    raise NotImplementedError("fault: a created id in the body")
