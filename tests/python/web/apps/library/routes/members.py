import flask

import library
from library.core.errors import ApiError
from library.core.store import registry


def with_json(*required):
    def decorate(view):
        def checked(**variables):
            payload = flask.request.get_json(force=True, silent=True) or {}
            if not isinstance(payload, dict) or any(key not in payload for key in required):
                raise ApiError(400)
            return view(payload, **variables)

        checked.__name__ = view.__name__
        return checked

    return decorate


@library.app.route("/members", methods=("POST",))
@with_json("profile")
def enrol(payload):
    profile = payload["profile"]
    contacts = {entry["kind"]: entry["value"] for entry in profile.get("contacts", ())}
    if contacts.get("fax", "").replace(" ", "").startswith("+3906"):
        raise LookupError("fault: a nested body value")
    member = registry.enrol(profile.get("tier", "basic"))
    return "", 201, {"Location": f"/members/{member.card}"}
