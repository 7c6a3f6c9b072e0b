import functools
import re

from flask import abort, current_app, request

TRACKING = re.compile(r"([A-Z]{2})(\d{9})$")


def staff_only(view):
    @functools.wraps(view)
    def guarded(*args, **kwargs):
        if request.headers.get("X-Staff-Key") != current_app.config["STAFF_KEY"]:
            abort(403)
        return view(*args, **kwargs)

    return guarded


def carrier_of(code):
    found = TRACKING.match(code)
    if not found:
        return None
    if found[1] == "RR":
        return "registered"
    return "plain"
