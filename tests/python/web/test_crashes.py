"""Requests that crash, rows from earlier requests, and Django, against the real frameworks."""

import functools
import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

import fastapi
import pydantic
import pytest
import schemathesis
import werkzeug.exceptions
from hypothesis import HealthCheck, given, settings

import branchseed
from branchseed.schemathesis import install
from branchseed.web import Application

APPS = Path(__file__).with_name("apps")
SERVICES = [("kennel.py", "kennel"), ("raffle.py", "raffle"), ("school", "school.wsgi")]


@functools.cache
def replayed(source, module):
    command = [sys.executable, "-B", APPS.with_name("replay.py"), APPS / source, module]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


@pytest.mark.parametrize(("source", "module"), SERVICES)
def test_each_line_that_can_raise_gets_a_request_that_makes_it(source, module):
    path = APPS / source
    lines = [
        line.strip()
        for file in (path.glob("*.py") if path.is_dir() else [path])
        for line in file.read_text().splitlines()
        if line.endswith("# crash")
    ]
    crashed = {row["line"] for row in replayed(source, module) if row["expected"] == 500}
    assert lines
    assert set(lines) <= crashed


@pytest.mark.parametrize(("source", "module"), SERVICES)
def test_the_expected_status_is_the_real_one(source, module):
    rows = [row for row in replayed(source, module) if row["is_whole"] or row["checked"]]
    assert [row for row in rows if row["status"] != row["expected"]] == []
    assert len(rows) > 5


def test_a_uuid_has_a_version_and_what_its_model_lacks_is_no_crash():
    rows = [row for row in replayed(*SERVICES[1]) if row["label"] == "POST /scans"]
    assert {row["status"] for row in rows} == {200, 400, 418}


def test_djangos_routes_and_the_parts_of_its_requests():
    rows = replayed(*SERVICES[2])
    assert {row["label"] for row in rows} == {
        *(f"{method} /api/courses/" for method in ("GET", "POST")),
        *(f"{method} /api/courses/{{pk}}/" for method in ("GET", "PUT", "PATCH", "DELETE")),
        "GET /api/courses/{pk}/load/",
        "POST /api/pupils/",
        "GET /courses/{code}/fee",
        "POST /terms/{year}/",
    }
    assert {row["status"] for row in rows if row["label"] == "POST /terms/{year}/"} >= {202, 403}
    assert {row["status"] for row in rows if row["label"] == "POST /api/pupils/"} >= {201, 400, 403}


def test_a_unique_field_gets_a_new_value_in_each_request_that_others_need():
    application = Application(branchseed.Engine(APPS / "kennel.py", store=None))
    needed = [
        parts
        for label in ("GET /dogs/{dog_id}/birthday", "GET /dogs/{dog_id}/menu")
        for request in application.requests(label)
        for operation, parts in request.after
        if operation.label == "POST /dogs"
    ]
    count = len({json.dumps(parts) for parts in needed})
    chips = [application.draw("POST /dogs").parts["body"]["chip"] for _ in range(count)]
    assert len({parts["body"]["chip"] for parts in needed}) < count == len(set(chips))


def test_seeds_gives_commands_that_take_a_handlers_branch(program, serve, tmp_path):
    file = APPS / "raffle.py"
    line = file.read_text().splitlines().index('    if holder.startswith("FRIEND-"):') + 1
    seeds = [program, "seeds", f"{file}:{line}", "--source", file, "--store", ""]
    request = json.loads(subprocess.check_output([*seeds, "--json"]))["request"]
    assert request["references"] == ["path.number"]
    text = subprocess.check_output(seeds, text=True)
    assert "\n    ".join(["As a request (not checked):", *request["commands"]]) in text

    script = "\n".join(f"{command} -s -w '<%{{http_code}}>'" for command in request["commands"])
    environment = {**os.environ, "BASE_URL": serve(file), "no_proxy": "*"}
    answers = subprocess.check_output(["sh", "-c", script], env=environment, text=True)
    assert "<201>" in answers
    assert answers.endswith(f"<{request['status']}>")
    assert '"share"' in answers or request["status"] == 500


@pytest.mark.parametrize(
    ("made", "real"),
    [
        ("uuid.UUID('0' * 8 + '-0000-4000-8000-' + '0' * 12)", uuid.UUID(int=0)),
        ("Item()", pydantic.create_model("Item")()),
        ("fastapi.BackgroundTasks()", fastapi.BackgroundTasks()),
        ("fastapi.HTTPException(404)", fastapi.HTTPException(404)),
        ("fastapi.Response()", fastapi.Response()),
        ("werkzeug.exceptions.NotFound()", werkzeug.exceptions.NotFound()),
    ],
    ids=range(6),
)
def test_no_attribute_of_a_real_object_is_taken_for_a_crash(tmp_path, made, real):
    source = "import fastapi, pydantic, uuid, werkzeug\napp = fastapi.FastAPI()\n"
    source += "class Item(pydantic.BaseModel): pass\n"
    names = [name for name in dir(real) if not name.startswith("_")]
    source += "".join(f"@app.get('/{n}')\ndef read_{n}():\n    {made}.{n}\n" for n in names)
    (tmp_path / "app.py").write_text(source)
    application = Application(branchseed.Engine(tmp_path, store=None))
    assert [n for n in names if application.requests(f"GET /{n}")[0].status == 500] == []


@pytest.mark.parametrize(
    ("paths", "prepare", "crashes"),
    [("/dogs", True, True), ("/dogs", False, False), ("/birthday", True, False)],
    ids=["prepared", "turned off", "the creating operation is left out"],
)
def test_the_hooks_create_what_a_seed_lacks(load, paths, prepare, crashes):
    app, statuses = load("kennel:app"), []
    app.add_exception_handler(ValueError, lambda *_: fastapi.Response(status_code=500))
    schema = schemathesis.openapi.from_asgi("/openapi.json", app).include(path_regex=paths)
    engine = branchseed.Engine(APPS / "kennel.py", store=None)

    with install(engine, schema=schema, prepare=prepare):

        @settings(
            max_examples=20,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(schema["/dogs/{dog_id}/birthday"]["GET"].as_strategy())
        def run(case):
            if abs(int(case.path_parameters["dog_id"])) < 2**63:
                statuses.append(case.call().status_code)

        run()
    assert (500 in statuses) == crashes
    assert crashes or set(statuses) == {404}
