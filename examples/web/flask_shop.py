"""A Flask application with three planted faults. Its schema has no links."""

import json
import uuid
from pathlib import Path

from flask import Flask, abort, request

app = Flask(__name__)
ORDERS = {}


@app.get("/openapi.json")
def schema():
    return json.loads(Path(__file__).with_suffix(".json").read_text())


def shipping_cost(shipping):
    address = shipping["address"]
    if address["country"].upper() == "NO" and address["postcode"].startswith("917"):
        raise NotImplementedError("fault: a nested body value")
    return 5


@app.post("/orders")
def create_order():
    body = request.get_json(silent=True)
    try:
        order = {"sku": body["sku"].strip(), "cost": 0}
        if "shipping" in body:
            order["cost"] = shipping_cost(body["shipping"])
    except (AttributeError, KeyError, TypeError):
        abort(400)
    order["id"] = uuid.uuid4().hex
    ORDERS[order["id"]] = order
    return order, 201


@app.get("/orders/<order_id>/invoice")
def invoice(order_id):
    order = ORDERS.get(order_id)
    if order is None:
        abort(404)
    raise NotImplementedError("fault: a created id in the path")


@app.post("/refunds")
def refund():
    body = request.get_json(silent=True)
    if not isinstance(body, dict) or not isinstance(body.get("purchase"), str):
        abort(400)
    if body["purchase"] not in ORDERS:
        abort(404)
    raise NotImplementedError("fault: a created id in the body")
