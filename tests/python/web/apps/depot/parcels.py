from flask import Blueprint, abort, current_app, jsonify, request

from . import rules

api = Blueprint("api", __name__)
parcels = Blueprint("parcels", __name__, url_prefix="/parcels")
api.register_blueprint(parcels)


@parcels.route("", methods=["GET"])
def search():
    limit = request.args.get("limit", 20, type=int)
    if limit * 2 > 500:
        return {"error": "too many"}, 400
    if "fragile" in request.args.getlist("tag"):
        return jsonify([])
    if request.args.get("sort", "").lstrip("-") == "weight":
        return jsonify([1])
    return jsonify([2])


@parcels.get("/<int:number>/track/<code>")
def track(number, code):
    if number % 97 != 13:
        abort(404)
    return {"carrier": rules.carrier_of(code)}


@parcels.post("")
@rules.staff_only
def register():
    data = request.get_json()
    size = data.get("size", {})
    if size.get("grams", 0) > current_app.config["HEAVIEST"]:
        return "too heavy", 413
    for stop in data.get("route", []):
        if stop["hub"]["code"].lower() == "osl":
            return "customs", 202
    return "", 201
