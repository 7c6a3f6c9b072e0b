"""What Schemathesis's own checks report about seeded cases."""

import sys
import textwrap

import pytest
import schemathesis
from schemathesis.engine import events, from_schema

import branchseed
from branchseed.schemathesis import install

APP = """
import base64, os
from flask import Flask, request
app = Flask(__name__)
UNKNOWN = os.urandom(8).hex()
served = []

@app.get("/openapi.json")
def schema():
    return {schema!r}

@app.route("/thing", methods=["GET", "POST"])
def thing():
{handler}
    served.append(request.url)
    return ""
"""
SCHEMES = {
    "header": {"type": "apiKey", "in": "header", "name": "X-Key"},
    "query": {"type": "apiKey", "in": "query", "name": "key"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": "key"},
    "bearer": {"type": "http", "scheme": "bearer"},
    "basic": {"type": "http", "scheme": "basic"},
}


def query(name, required=False, **schema):
    return {"name": name, "in": "query", "required": required, "schema": schema}


@pytest.fixture(params=["in process", "loopback"])
def failures(request, load, serve, tmp_path):
    """Runs a check on seeded cases. Returns the failures, and how many the adapter dropped."""

    def run(check, handler, method="get", **operation):
        operation["responses"] = {"default": {"description": ""}}
        document = {
            "openapi": "3.0.3",
            "info": {"title": "", "version": ""},
            "components": {"securitySchemes": SCHEMES},
            "paths": {"/thing": {method: operation}},
        }
        body = textwrap.indent(textwrap.dedent(handler), "    ")
        (tmp_path / "thing.py").write_text(APP.format(schema=document, handler=body))
        config = schemathesis.Config.from_dict(
            {
                "seed": 1,
                "generation": {"max-examples": 20, "mode": "positive", "no-shrink": True},
                "phases": {"enabled": False, "fuzzing": {"enabled": True}},
                "checks": {"enabled": False, check: {"enabled": True}},
            }
        )
        if request.param == "loopback":
            url = f"{serve(tmp_path / 'thing.py')}/openapi.json"
            schema = schemathesis.openapi.from_url(url, config=config)
        else:
            schema = schemathesis.openapi.from_wsgi(
                "/openapi.json", load("thing:app"), config=config
            )
        with install(branchseed.Engine(tmp_path, store=None)):
            happened = list(from_schema(schema).execute())
        assert not [event.value for event in happened if isinstance(event, events.NonFatalError)]
        ends = [event.recorder for event in happened if isinstance(event, events.ScenarioFinished)]
        checks = [each for end in ends for results in end.checks.values() for each in results]
        found = {type(each.failure_info.failure).__name__ for each in checks if each.failure_info}
        return found, sum(sum(end.filtered_failures.values()) for end in ends)

    return run


in_process = pytest.mark.parametrize("failures", ["in process"], indirect=True)


@in_process
@pytest.mark.parametrize(
    ("scheme", "wrong"),
    [
        ("header", "request.headers.get('X-Key') != 'k-100'"),
        ("query", "request.args.get('key') != 'k'"),
        ("cookie", "request.cookies.get('key') != 'k-1'"),
        ("bearer", "request.headers.get('Authorization') != 'Bearer k-1'"),
        ("basic", "request.headers.get('Authorization') != 'Basic YW5uOnB3ZA=='"),
    ],
)
def test_a_credential_that_was_solved_for_is_no_failure(failures, scheme, wrong):
    found, dropped = failures(
        "ignored_auth", f"if {wrong}: return '', 401", security=[{scheme: []}]
    )
    assert found == set()
    assert dropped > 0


def test_a_solved_credential_may_come_with_a_body(failures):
    handler = """
        if request.get_json()["size"] is None: return "", 400
        if request.headers.get("X-Key") != "k-1": return "", 403
    """
    schema = {"type": "object", "required": ["size"], "properties": {"size": {"type": "integer"}}}
    body = {"required": True, "content": {"application/json": {"schema": schema}}}
    operation = {"security": [{"header": []}], "requestBody": body}
    found, dropped = failures("ignored_auth", handler, "post", **operation)
    assert found == set()
    assert dropped > 0


@in_process
@pytest.mark.parametrize("key", ["UNKNOWN", "'sk_live_123'"])
@pytest.mark.parametrize(
    "malformed", ["False", "not key", "not key.startswith('sk_')", "len(key) != 11"]
)
def test_a_way_around_the_credential_is_reported(failures, malformed, key):
    handler = f"""
        key = request.headers.get("X-Key", "")
        if {malformed}: return "", 401
        if request.args.get("look") == "large-print": return "private"
        if key != {key}: return "", 401
    """
    operation = {"security": [{"header": []}], "parameters": [query("look", type="string")]}
    assert failures("ignored_auth", handler, **operation)[0] == {"IgnoredAuth"}


@in_process
def test_a_blank_credential_is_not_a_valid_one(failures):
    handler = "if request.headers.get('X-Key') != '': return '', 401"
    assert failures("ignored_auth", handler, security=[{"header": []}]) == ({"IgnoredAuth"}, 0)


def test_a_refused_value_that_the_schema_allows_is_reported(failures):
    handler = "if request.args['city'] == 'Valparaiso': return '', 400"
    parameters = [query("city", True, type="string")]
    found = failures("positive_data_acceptance", handler, parameters=parameters)
    assert found == ({"RejectedPositiveData"}, 0)


@in_process
@pytest.mark.parametrize(
    ("schema", "refused"),
    [
        ({"type": "string", "enum": ["a", "b"]}, "request.args['v'] == 'c'"),
        ({"type": "string", "maxLength": 3}, "len(request.args['v']) > 3"),
        ({"type": "string", "format": "date"}, "request.args['v'] == 'tomorrow'"),
        ({"type": "string", "pattern": "^[a-c]+$"}, "'z' in request.args['v']"),
        ({"type": "integer", "minimum": 1}, "int(request.args['v']) < 1"),
        ({"type": "string"}, "'v' not in request.args"),
        ({"type": "array", "minItems": 1, "items": {"type": "string"}}, "'v' not in request.args"),
    ],
)
def test_a_seed_that_breaks_the_schema_is_not_sent_as_positive(failures, schema, refused):
    handler = f"if {refused}: return '', 400"
    parameters = [query("v", True, **schema)]
    assert failures("positive_data_acceptance", handler, parameters=parameters) == (set(), 0)
    assert sys.modules["thing"].served


@in_process
def test_nor_is_a_body_that_breaks_it(failures):
    handler = """
        order = request.get_json()
        if "count" not in order or order["count"] > 9 or order.get("gift") == "yes": return "", 400
    """
    fields = {"count": {"type": "integer", "maximum": 9}}
    schema = {"type": "object", "required": ["count"], "properties": fields}
    content = {"application/json": {"schema": schema | {"additionalProperties": False}}}
    body = {"required": True, "content": content}
    assert failures("positive_data_acceptance", handler, "post", requestBody=body) == (set(), 0)
    assert sys.modules["thing"].served
