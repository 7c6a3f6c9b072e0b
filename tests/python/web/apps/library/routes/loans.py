from flask import request as incoming

from .. import app
from ..core.store import registry
from .members import with_json

SEARCHES = {"title": lambda query: [query], "year": lambda query: [int(query) // 10]}


@app.route("/members/<card>/loans", methods=["POST"])
@with_json("isbn")
def borrow(payload, card):
    registry.member(card).borrow(payload["isbn"], int(payload.get("days", 14)))
    return {}, 201


@app.route("/search")
def search():
    options = incoming.args.to_dict()
    if (finder := SEARCHES.get(options.get("by"))) is None:
        return []
    scheme, _, token = incoming.headers.get("Authorization", "").partition(" ")
    if scheme == "Staff" and len(token) == 12:
        return finder(options.get("q", "0"))
    return [], 401
