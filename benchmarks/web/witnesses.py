"""Sends a service requests that meet each of its faults, and prints those that they miss."""

import contextlib
import logging
import sys
import tempfile

import planted

MEMBER = {"name": "Ada", "joined": "2024-02-29", "plan": "family"}
TOOL = {"name": "Cart", "category": "trailer", "daily_cents": 0, "serial": "1"}
LOAN = {"member_id": 1, "tool_id": 1, "days": 2}
EVENT = {"title": "Gig", "day": "2030-01-31", "layout": "seated", "capacity": 0, "price_cents": 9}
PRODUCT = {"supplier": 1, "sku": "a", "cost_cents": 900, "price_cents": 0}
REQUESTS = {
    "rentals": [
        ("POST /members", {**MEMBER, "voucher": "GIFT-x"}),
        ("POST /members", MEMBER),
        ("GET /members/1/card", None),
        ("GET /members/1/renewal", None),
        ("POST /tools", TOOL),
        ("POST /tools", TOOL),
        ("GET /tools?sort=-x", None),
        ("GET /tools/1/quote?days=30", None),
        ("POST /loans", {**LOAN, "insured": True}),
        ("POST /loans", LOAN),
        ("POST /loans/1/return", {"condition": "damaged"}),
        ("DELETE /tools/1", None),
        ("GET /loans/1", None),
        ("GET /reports/joiners?year=2024&month=12", None),
    ],
    "tickets": [
        ("POST /events", {**EVENT, "options": {"notify": "sms"}}),
        ("GET /events?cursor=c1.x", None),
        ("PATCH /events/1", {"title": None}),
        ("GET /events/1/price?currency=CHF", None),
        ("GET /events/1/badge", None),
        ("GET /events/1/reminder", None),
        ("GET /events/1/countdown", None),
        ("POST /events/1/repeat", None),
        ("POST /events/1/orders", {"quantity": 1, "seat": "x"}),
        ("POST /events/1/orders", {"quantity": 1, "promo": "PRESS-PASS"}),
        ("GET /events/1/sales?least=2", None),
        ("POST /orders/1/refund", None),
    ],
    "stockroom": [
        ("POST /api/suppliers/", {"name": "Alp", "country": "CH"}),
        ("GET /api/suppliers/1/customs/", None),
        ("POST /api/products/", {**PRODUCT, "barcode": "978000000000x"}),
        ("POST /api/products/", {**PRODUCT, "unit": "case", "pack_size": 0}),
        ("DELETE /api/suppliers/1/", None),
        ("GET /api/products/?ordering=x", None),
        ("GET /api/products/?page=0", None),
        ("GET /api/products/1/margin/", None),
        ("POST /api/products/1/restock/", {"quantity": 1}),
        ("POST /api/write-offs/", {"sku": "a", "quantity": 1, "reason": "stolen"}),
        ("POST /api/imports/", {"text": "sku;count\na"}),
        ("POST /api/imports/", {"text": "sku;count\nb;1"}),
    ],
}


def missed(service: str) -> list[str]:
    from schemathesis.python import asgi, wsgi

    met: set[str] = set()
    app = planted.load(service, met)
    client = (asgi if planted.FRAMEWORKS[service] == "FastAPI" else wsgi).get_client(app)
    for line, body in REQUESTS[service]:
        method, url = line.split()
        getattr(client, method.lower())(url, json=body, headers={"X-Timezone": "No/Where"})
    return [fault for fault in planted.faults_of(service) if fault not in met]


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print(missed(sys.argv[1]))
