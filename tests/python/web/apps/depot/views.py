from flask import request
from flask.views import MethodView


class Racks(MethodView):
    def get(self, side):
        return "cold" if side == "south" else "warm"

    def put(self, side):
        match request.json:
            case {"action": "lock", "minutes": 45}:
                return "locked"
        return "open"


def label():
    try:
        copies = int(request.form["copies"])
    except ValueError:
        return "not a number", 400
    if copies == 144:
        return "a gross"
    return "printed"
