"""`export --format schemathesis`, loaded by the real Schemathesis."""

import subprocess
import textwrap

import pytest
import schemathesis
import tomllib
from hypothesis import HealthCheck, Phase, find, settings


def export(program, source, *options):
    command = [program, "export", "--format", "schemathesis", "--source", source, *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def bindings_of(text):
    config = tomllib.loads(text)
    return {
        (operation["include-name"], key): config["dictionaries"][binding["dictionary"]]["values"]
        for operation in config["operations"]
        for key, binding in operation["parameters"].items()
    }


def test_values_are_bound_to_their_operation_and_field(program, apps, load):
    result = export(program, apps / "clinic", "-o", "schemathesis.toml")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    with open("schemathesis.toml") as file:
        bindings = bindings_of(file.read())
    assert bindings["GET /v1/visits/{number}", "path.number"] == [90210]
    assert bindings["GET /v1/visits/{number}", "query.v"] == ["audit"]
    assert bindings["POST /v1/visits", "body.patient.doses[*].drugName"] == ["warfarin"]
    assert "hba1c" in bindings["POST /v1/visits", "body.testCodes[*]"]
    assert set(bindings["POST /v1/visits", "header.X-Token"]) == {"t-nurse", "t-doctor"}
    assert ("PUT /v1/visits/{number}/room", "path.number") not in bindings

    config = schemathesis.Config.from_path("schemathesis.toml")
    schema = schemathesis.openapi.from_asgi("/openapi.json", load("clinic.main:app"), config=config)
    quick = settings(
        phases=[Phase.generate], database=None, suppress_health_check=list(HealthCheck)
    )
    find(
        schema["/v1/visits"]["POST"].as_strategy(),
        lambda case: case.headers["X-Token"] == "t-doctor" and "warfarin" in str(case.body),
        settings=settings(quick, max_examples=500),
    )


def test_odd_names_and_values_leave_a_file_that_loads(program, load, tmp_path):
    source = r"""
        from flask import Flask, request
        app = Flask(__name__)

        @app.post('/a"b/$HOME')
        def odd():
            if request.args.get("q") == 'x"\\\n\x7f é \U0001f600 ${HOME} # ]':
                return "text"
            if request.json.get("two words") == "lost" or request.json.get("big") == 2**70:
                return "no binding can hold these"
            return "list" if request.json["grid"][0][0] == 7.5 else ""
    """
    (tmp_path / "odd.py").write_text(textwrap.dedent(source))
    text = export(program, tmp_path).stdout
    assert bindings_of(text) == {
        ('POST /a"b/$HOME', "query.q"): ['x"\\\n\x7f é \U0001f600 ${HOME} # ]'],
        ('POST /a"b/$HOME', "body.grid[*].[*]"): [7.5],
    }
    schemathesis.Config.from_dict(tomllib.loads(text))


@pytest.mark.usefixtures("load")
@pytest.mark.parametrize("entry", ["label", "POST /labels"])
def test_an_entry_is_a_handler_or_an_operation(entry, program, apps):
    text = export(program, apps / "depot", "--entry", entry).stdout
    ((key, values),) = bindings_of(text).items()
    assert key == ("POST /labels", "body.copies")
    assert 144 in values


@pytest.mark.usefixtures("load")
def test_a_wrong_call_says_what_to_do(program, apps, tmp_path):
    for source, options, message in [
        (tmp_path, [], "No Flask, FastAPI or Django operation was found"),
        (apps / "depot", ["--entry", "nothing"], "There is no operation nothing"),
        (apps / "depot", ["-k", "3"], "-k and --corpus are for fuzzers"),
    ]:
        result = export(program, source, *options)
        assert (result.returncode, result.stdout) == (2, "")
        assert message in result.stderr
