"""The requests that the engine finds, sent to the real frameworks."""

import sys
import textwrap
from urllib.parse import quote

import flask
import pytest
from schemathesis.python.asgi import get_client

import branchseed
from branchseed.recorder.watch import Watch
from branchseed.web import Application


def text(value):
    if isinstance(value, list):
        return [text(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def send(app, operation, parts):
    """Returns the status and the JSON body."""
    path, query, headers, cookies, form = (
        {name: text(value) for name, value in parts.get(part, {}).items()}
        for part in ("path", "query", "header", "cookie", "form")
    )
    url = operation.path.format(**{name: quote(value, safe="") for name, value in path.items()})
    if cookies:
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
    body = {"data": form} if form else {"json": parts.get("body", {})}
    if isinstance(app, flask.Flask):
        response = app.test_client(use_cookies=False).open(
            url, method=operation.method, query_string=query, headers=headers, **body
        )
        return response.status_code, response.get_json(silent=True)
    try:
        response = get_client(app).request(
            operation.method, url, params=query, headers=headers, **body
        )
    except Exception:  # An ASGI application passes its crash on.
        return 500, None
    return response.status_code, response.json() if response.content else None


def application_of(source):
    return Application(branchseed.Engine(source, store=None))


def write(folder, **modules):
    for name, source in modules.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(source))
    return folder


@pytest.mark.parametrize("name", ["depot:create_app()", "clinic.main:app", "resources:app"])
def test_every_goal_has_a_checked_request_that_takes_it(name, apps, load):
    engine = branchseed.Engine(apps / name.split(":")[0].split(".")[0], store=None)
    application = Application(engine)
    branches = engine.branches()
    watch = Watch(engine, {branch.file for branch in branches})
    taken = set()
    try:
        app = load(name)
        for operation in application.operations:
            for request in application.requests(operation):
                watch.begin()
                status, _ = send(app, operation, request.parts)
                distances = watch.end().distances
                assert request.checked or not request.goals, request
                assert status // 100 == request.status // 100, request
                for goal in request.goals:
                    assert distances.get((goal.branch, goal.outcome)) == 0, (goal, request.parts)
                    taken.add((goal.branch, goal.outcome))
    finally:
        watch.close()
    assert taken == {(branch.id, outcome) for branch in branches for outcome in (True, False)}


@pytest.mark.parametrize(
    ("source", "ties"),
    [
        (
            "depot",
            {
                ("GET /greeting", "cookie.locale", 'g.locale.split("_")[0] == "nb"'),
                ("GET /racks/{side}", "path.side", 'side == "south"'),
                ("POST /labels", "form.copies", "copies == 144"),
                ("GET /api/v2/parcels", "query.limit", "limit * 2 > 500"),
                ("GET /api/v2/parcels/{number}/track/{code}", "path.code", 'found[1] == "RR"'),
                (
                    "POST /api/v2/parcels",
                    "body.route[0].hub.code",
                    'stop["hub"]["code"].lower() == "osl"',
                ),
            },
        ),
        (
            "clinic",
            {
                ("POST /v1/visits", "header.x-token", 'role == "doctor"'),
                ("POST /v1/visits", "body.patient.doses[0].milligrams", "dose.milligrams > 7.5"),
                ("POST /v1/visits", "body.payment.last4", 'visit.payment.last_digits == "4242"'),
                ("POST /v1/visits", "body.testCodes", "len(visit.test_codes) > 3"),
                ("GET /v1/visits/{number}", "query.v", 'view == "audit"'),
                ("GET /v1/visits/{number}", "cookie.ward", "ward == 12"),
                ("PUT /v1/visits/{number}/room", "body.hours", "hours > 48"),
            },
        ),
    ],
)
def test_a_branch_is_tied_to_its_operation_and_field(source, ties, apps):
    application = application_of(apps / source)
    found = {
        (operation.label, *goal.fields, goal.text)
        for operation in application.operations
        for request in application.requests(operation)
        for goal in request.goals
    }
    assert ties <= found


def test_requests_stay_within_a_schema_and_keep_what_is_given(tmp_path):
    source = """
        from flask import Flask, request
        app = Flask(__name__)

        @app.post("/gifts")
        def gift():
            if request.json.get("wrap") and request.json["count"] > 10:
                return "many"
            if request.json["owner"]["name"] == "root" or request.json["count"] > 99:
                return "not for this client"
            return "plain"
    """
    owner = {"type": "object", "required": ["name", "mail"]}
    owner["properties"] = {"mail": {"type": "string", "format": "email"}}
    properties = {
        "wrap": {"type": "boolean"},
        "count": {"type": "integer", "maximum": 50},
        "owner": {"$ref": "#/$defs/owner"},
    }
    schema = {"properties": properties, "required": ["count", "owner"], "$defs": {"owner": owner}}
    application = application_of(write(tmp_path, app=source))
    application.describe("POST /gifts", {"body": schema}, {"body": {"owner": {"name": "ada"}}})
    requests = application.requests("POST /gifts")
    bodies = [request.parts["body"] for request in requests]
    assert {"wrap": True, "count": 11, "owner": {"name": "ada", "mail": "a@example.com"}} in bodies
    assert all(body["owner"]["name"] == "ada" and body["count"] <= 50 for body in bodies)
    taken = {goal.text for request in requests for goal in request.goals if goal.outcome}
    assert taken == {'request.json.get("wrap")', 'request.json["count"] > 10'}


def test_a_goal_may_need_an_earlier_request_with_values_of_its_own(tmp_path, load):
    source = """
        import itertools
        from flask import Flask, abort, request
        app = Flask(__name__)
        tickets, numbers = [], itertools.count(7000)

        @app.post("/tickets")
        def open_ticket():
            tickets.append({"number": next(numbers), "topic": request.json.get("topic", "")})
            return tickets[-1], 201

        @app.get("/tickets/<int:number>")
        def show(number):
            for ticket in tickets:
                if ticket["number"] == number:
                    return ("", 503) if ticket["topic"] == "outage" else ticket
            abort(404)
    """
    application = application_of(write(tmp_path, desk=source))
    create, show = application.operations
    (request,) = [one for one in application.requests(show) if one.status == 503]
    assert request.after == [(create, {"body": {"topic": "outage"}})]
    assert request.references == ["path.number"]

    app = load("desk:app")
    statuses = []
    for operation in (create, show):
        while draw := application.draw(operation, again=False):
            status, body = send(app, operation, draw.parts)
            application.answered(operation, status, draw.parts, {"body": body}, draw)
            statuses.append(status)
    assert {200, 404, 503} <= set(statuses)
    # No condition of its own reads the topic, and yet it must not be varied.
    repeats = [application.draw(create) for _ in application.requests(create)]
    (outage,) = [draw for draw in repeats if draw.parts == {"body": {"topic": "outage"}}]
    assert ["body"] in outage.essential


def test_a_returned_token_takes_its_place_in_a_header(tmp_path):
    source = """
        from fastapi import Depends, FastAPI, HTTPException
        from fastapi.security import HTTPBearer
        import some_database
        app = FastAPI()

        @app.post("/login")
        def login():
            return {"access_token": some_database.new_session(), "expires": 60}

        def user(bearer=Depends(HTTPBearer())):
            found = some_database.sessions.find(token=bearer.credentials)
            if found is None:
                raise HTTPException(401)
            return found

        @app.get("/me", dependencies=[Depends(user)])
        def me(view: str = ""):
            return 1 if view == "full" else 2
    """
    application = application_of(write(tmp_path, app=source))
    application.answered("POST /login", 200, {}, {"body": {"expires": 60, "access_token": "s3"}})
    draws = list(iter(lambda: application.draw("GET /me", again=False), None))
    wanted = {"query": {"view": "full"}, "header": {"authorization": "Bearer s3"}}
    assert wanted in [draw.parts for draw in draws]


def test_routes_are_found_past_code_that_cannot_be_followed(tmp_path):
    main = """
        import importlib, os
        from flask import Flask
        import limits

        def create_app(name):
            app = Flask(__name__)
            app.config.from_object(os.environ["SETTINGS"])
            {}[name or "missing"]
            app.register_blueprint(importlib.import_module("plugin").routes)

            @app.get("/ping")
            @limits.per_minute(5)
            def ping():
                return "pong"

            return app
    """
    plugin = """
        import flask
        routes = flask.Blueprint("plugin", __name__, url_prefix="/plugin")
        routes.add_url_rule("/<name>", view_func=lambda name: name, methods=["DELETE"])
    """
    test = "from flask import Flask\nFlask('').get('/only-in-a-test')(lambda: '')\n"
    application = application_of(write(tmp_path, main=main, plugin=plugin, test_main=test))
    assert [one.label for one in application.operations] == ["GET /ping", "DELETE /plugin/{name}"]
    with pytest.raises(branchseed.UsageError, match="no operation 'GET /pong'"):
        application.requests("GET /pong")


@pytest.mark.parametrize(
    ("source", "name", "faults"),
    [("library", "library:app", {"enrol", "borrow"}), ("fleet", "fleet.main:app", {"build.plan"})],
)
def test_draws_reach_faults_behind_ids_in_objects_and_databases(source, name, faults, apps, load):
    application = application_of(apps / source)
    app = load(name)
    crashed = set()
    for operation in sorted(application.operations, key=lambda one: one.path.count("{")):
        while draw := application.draw(operation, again=False):
            status, body = send(app, operation, draw.parts)
            if source == "library" and status == 201:
                cards = sys.modules["library.core.store"].registry._members
                body = {"card": list(cards)[-1]}  # It comes in Location, which `send` drops.
            application.answered(operation, status, draw.parts, {"body": body}, draw)
            if status == 500:
                crashed.add(operation.function)
    assert faults <= crashed
