"""The adapter, with the real Schemathesis."""

import os
import re
import subprocess
import sys
import textwrap
from importlib import metadata

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.engine import events, from_schema

import branchseed
from branchseed.schemathesis import install

FAULTS = {"POST /orders", "GET /orders/{order_id}/invoice", "POST /refunds"}


def examples_of(count, *phases):
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate, *phases],
        suppress_health_check=list(HealthCheck),
    )


def cases_of(strategy, count=25):
    cases = []

    @examples_of(count)
    @given(strategy)
    def collect(case):
        cases.append(case)

    collect()
    return cases


def engine_for(source):
    return branchseed.Engine(source, store=None)


def run_command(url, folder, hooks, *options):
    """The operations for which `schemathesis run` reports a server error."""
    command = ["-m", "schemathesis.cli", "run", f"{url}/openapi.json", "--seed", "1", "-n", "25"]
    result = subprocess.run(
        [sys.executable, *command, "--no-shrink", "-c", "not_a_server_error", *options],
        cwd=folder,
        env={**os.environ, "SCHEMATHESIS_HOOKS": hooks},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert "ERRORS" not in result.stdout + result.stderr, result.stdout + result.stderr
    return set(re.findall(r"^_+ ([A-Z]+ /\S*) _+$", result.stdout, re.MULTILINE))


@pytest.mark.parametrize("name", ["flask_shop.py", "fastapi_shop.py"])
def test_the_command_finds_the_faults_of_a_running_server(name, examples, serve, tmp_path):
    (tmp_path / "pyproject.toml").write_text(f"[tool.branchseed]\nsource = '{examples / name}'\n")
    url = serve(examples / name)
    found = run_command(url, tmp_path, "branchseed.schemathesis.hooks", "--phases", "fuzzing")
    assert found == FAULTS


VAULT = """
    import hashlib, os
    from flask import Flask, request
    app = Flask(__name__)
    CODE = hashlib.sha256(os.urandom(8)).hexdigest()

    @app.get("/openapi.json")
    def schema():
        code = {"name": "code", "in": "query", "required": True, "schema": {"type": "string"}}
        door = {"parameters": [code], "responses": {"default": {"description": ""}}}
        info = {"title": "", "version": ""}
        return {"openapi": "3.0.3", "info": info, "paths": {"/door": {"get": door}}}

    @app.get("/door")
    def door():
        return ("", 500) if request.args.get("code") == CODE else ""
"""


def test_a_traced_server_gives_a_value_that_no_response_has(program, serve, tmp_path):
    (tmp_path / "vault.py").write_text(textwrap.dedent(VAULT))
    url = serve(tmp_path / "vault.py", under=[program, "trace", "--"])
    found = run_command(url, tmp_path, "branchseed.schemathesis.hooks", "--phases", "fuzzing")
    assert found == {"GET /door"}


@pytest.mark.parametrize("record", [True, False])
def test_an_application_in_process_can_be_recorded(record, load, tmp_path):
    (tmp_path / "vault.py").write_text(textwrap.dedent(VAULT))
    schema = schemathesis.openapi.from_wsgi("/openapi.json", load("vault:app"))
    statuses = set()
    with install(engine_for(tmp_path), schema=schema, record=record):

        @examples_of(20)
        @given(schema["/door"]["GET"].as_strategy())
        def call(case):
            statuses.add(case.call().status_code)

        call()
    assert (500 in statuses) == record


@pytest.mark.slow
def test_pytest_reports_a_seeded_failure_that_shrinks_and_replays(examples, tmp_path):
    test = f"""
        import schemathesis, branchseed.schemathesis
        from flask_shop import app

        schema = schemathesis.openapi.from_wsgi("/openapi.json", app)
        schema.config.phases.coverage.enabled = False
        schema.config.generation.update(max_examples=25)
        branchseed.schemathesis.install({str(examples / "flask_shop.py")!r})

        @schema.parametrize()
        def test_api(case):
            case.call_and_validate(checks=[schemathesis.checks.not_a_server_error])
    """
    (tmp_path / "test_api.py").write_text(textwrap.dedent(test))
    result = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "--tb=short", "--show-capture=no"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(examples)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert set(re.findall(r"^FAILED .*?\[(.*?)\]", result.stdout, re.MULTILINE)) == FAULTS
    assert re.search(r"curl .*\"postcode\": \"917", result.stdout)
    assert "Flaky" not in result.stdout


PARTIAL = {"customer": "ada", "basket": {"items": [{"quantity": 77}]}}


@pytest.mark.parametrize("explicit", [True, False])
def test_a_partial_body_is_kept_and_filled_in(explicit, examples, load):
    schema = schemathesis.openapi.from_asgi("/openapi.json", load("fastapi_shop:app"))
    operation = schema["/orders"]["POST"]
    bodies = None if explicit else {"POST /orders": PARTIAL}
    with install(engine_for(examples / "fastapi_shop.py"), schema=schema, bodies=bodies):
        cases = cases_of(operation.as_strategy(**{"body": PARTIAL} if explicit else {}))
    skus = set()
    for case in cases:
        (item,) = case.body["basket"]["items"]
        assert (case.body["customer"], item["quantity"]) == ("ada", 77)
        assert case.meta.generation.mode.is_positive
        skus.add(item["sku"])
    assert "pallet-" in skus
    assert skus - {"", "a", "pallet-"}
    assert PARTIAL == {"customer": "ada", "basket": {"items": [{"quantity": 77}]}}


def test_what_the_user_sets_wins_over_a_seed(apps, load):
    config = schemathesis.Config.from_dict({"parameters": {"body.patient.fullName": "Ada"}})
    schema = schemathesis.openapi.from_asgi("/openapi.json", load("clinic.main:app"), config=config)
    with install(engine_for(apps / "clinic"), schema=schema):
        strategy = schema["/v1/visits"]["POST"].as_strategy(headers={"X-Token": "t-doctor"})
        cases = cases_of(strategy, 40)
    assert {case.headers["X-Token"] for case in cases} == {"t-doctor"}
    assert {case.body["patient"]["fullName"] for case in cases} == {"Ada"}
    assert any("warfarin" in str(case.body) for case in cases)


STRICT = """
    from typing import Annotated
    from fastapi import Depends, FastAPI, HTTPException, Query, Request
    from fastapi.security import APIKeyHeader
    app = FastAPI(responses={"default": {"description": ""}})
    seen = set()

    @app.get("/stock")
    async def stock(
        request: Request,
        key: Annotated[str, Depends(APIKeyHeader(name="X-Key"))],
        count: Annotated[int, Query(le=9000)] = 1,
    ):
        if key != "k-" + "9" * 12:
            raise HTTPException(401)
        if request.query_params.get("undocumented") == "yes":
            seen.add("undocumented")
        if count * 3 == 12_963:
            seen.add("solved")
        if count > 9000:
            seen.add("beyond the schema")
"""


def test_seeds_cause_no_false_failure_in_any_phase_or_mode(load, tmp_path):
    (tmp_path / "strict.py").write_text(textwrap.dedent(STRICT))
    config = schemathesis.Config.from_dict({"seed": 1, "generation": {"max-examples": 40}})
    schema = schemathesis.openapi.from_asgi("/openapi.json", load("strict:app"), config=config)
    with install(engine_for(tmp_path)):
        happened = list(from_schema(schema).execute())
    assert not [event for event in happened if isinstance(event, events.NonFatalError)]
    checks = [
        check
        for event in happened
        if isinstance(event, events.ScenarioFinished)
        for results in event.recorder.checks.values()
        for check in results
    ]
    assert {"negative_data_rejection", "ignored_auth"} <= {check.name for check in checks}
    assert [check.failure_info.failure for check in checks if check.failure_info] == []
    assert sys.modules["strict"].seen == {"undocumented", "solved"}


def test_a_schema_may_name_its_prefix_and_parameters_otherwise(apps):
    number = {"name": "n", "in": "path", "required": True, "schema": {"type": "integer"}}
    code = {"name": "trackingCode", "in": "path", "required": True, "schema": {"type": "string"}}
    track = {"parameters": [number, code], "responses": {"default": {"description": ""}}}
    schema = schemathesis.openapi.from_dict(
        {
            "openapi": "3.0.3",
            "info": {"title": "", "version": ""},
            "servers": [{"url": "/api/v2"}],
            "paths": {"/parcels/{n}/track/{trackingCode}": {"get": track}},
        }
    )
    operation = schema["/parcels/{n}/track/{trackingCode}"]["GET"]
    with install(engine_for(apps / "depot")):
        paths = [case.formatted_path for case in cases_of(operation.as_strategy())]
    assert any(re.fullmatch(r"/parcels/13/track/RR\d{9}", path) for path in paths)
    assert not any("/RR" in case.formatted_path for case in cases_of(operation.as_strategy()))


def test_mistakes_are_named(apps, load, tmp_path):
    with pytest.raises(
        branchseed.UsageError, match="No Flask, FastAPI or Django operation was found"
    ):
        install(engine_for(tmp_path))
    schema = schemathesis.openapi.from_asgi("/openapi.json", load("fastapi_shop:app"))
    with (
        install(engine_for(apps / "depot"), bodies={"POST /order": {}}),
        pytest.warns(UserWarning, match="schema") as caught,
    ):
        schema["/orders"]["POST"].as_strategy()
    assert [str(warning.message) for warning in caught] == [
        "No operation of the schema matches a route of the source.",
        "`bodies` names 'POST /order', which the schema lacks.",
    ]


def test_another_version_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda _: "3.39.0")
    monkeypatch.delitem(sys.modules, "branchseed.schemathesis")
    with pytest.raises(ImportError, match=r">=4\.32\.5,<4\.33, but 3\.39\.0 is installed"):
        import branchseed.schemathesis  # noqa: F401
