"""A secret under a harmless name is known by where it came from. Every value here is made up."""

import base64
import json
import os
import subprocess
from urllib.parse import quote

import pytest

import branchseed

X = "Zq81xNotReal7k2"
SUBJECT = """
    import os
    OTHER = os.getenv("NO_SUCH_VARIABLE", "other")

    def f(value):
        if value == OTHER: pass
    """


def stored(project):
    return b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())


@pytest.fixture
def kept(project, load):
    """Records `f(value)` after `first()`, and returns the value as the log has it."""
    module = load(SUBJECT)
    # The filter is on for the recorder and off for `dump`, which would hide what it let through.
    project.write("app/pyproject.toml", "[tool.branchseed]\nsecrets = []")

    def record(value, first=lambda: None):
        with project.engine().recording(secrets=["+password"]):
            first()
            module.f(value)
        seen = json.loads(project.engine().dump())["branches"][0]["dynamic"][0]
        assert seen["operands"] == [seen["arguments"]["value"], "'other'"]
        return eval(seen["operands"][0].replace("?", "..."))

    return record


@pytest.mark.parametrize(
    ("name", "value", "met"),
    [
        ("DB_PASS", "x1", "x1"),
        ("DOOR_PIN", "4921", 4921),
        ("ACME", X, X),
        ("ACME", X, f"<{X}>".encode()),
        ("ACME", X, X.upper()),
        ("ACME", X, X[3:12]),
        ("ACME", X, base64.b64encode(X.encode())),
        ("ACME", X, X.encode().hex()),
        ("PGPASSWORD", "open sesame!", quote("open sesame!")),
        ("DATABASE_URL", "postgres://ann:swordfish@db.invalid/x", "swordfish"),
    ],
)
@pytest.mark.parametrize("is_late", [False, True], ids=["at start", "later"])
def test_what_the_environment_held(kept, monkeypatch, name, value, met, is_late):
    if not is_late:
        monkeypatch.setenv(name, value)
    assert kept(met, lambda: is_late and monkeypatch.setenv(name, value)) is ...


def test_a_text_that_was_let_through_is_judged_anew_once_it_is_a_secret(project, load, monkeypatch):
    module = load(SUBJECT + "\n    def g(value):\n        if value == OTHER: pass\n")
    project.write("app/pyproject.toml", "[tool.branchseed]\nsecrets = []")
    with project.engine().recording(secrets=["+password"]):
        module.f("open sesame")
        monkeypatch.setenv("PGPASSWORD", "open sesame")
        module.g("open sesame")
    branches = json.loads(project.engine().dump())["branches"]
    assert [each["dynamic"][0]["operands"][0] for each in branches] == ["'open sesame'", "?"]


def test_a_variable_that_is_gone_again(kept):
    def set_and_remove():
        os.environ["ACME"] = X
        del os.environ["ACME"]

    assert kept(X, set_and_remove) is ...


def test_a_copy_of_the_environment_keeps_what_is_ordinary(kept):
    copy = {"PATH": "/usr/bin", "STAGE": "live", "ACME": X, "DB_PASS": "x1"}
    assert kept(copy) == {"PATH": "/usr/bin", "STAGE": "live", "ACME": ..., "DB_PASS": ...}


@pytest.mark.parametrize("value", ["live", "eu-west-1", "db.invalid", "8080"])
def test_an_ordinary_variable_is_a_seed(project, load, monkeypatch, value):
    monkeypatch.setenv("STAGE", value)
    monkeypatch.setenv("DATABASE_URL", "postgres://ann:swordfish@db.invalid:8080/live")
    module = load("import os\ndef f(given):\n    if given == os.environ['STAGE']: pass")
    with project.engine().recording():
        module.f("guess")
    assert project.engine().seeds("subject.py:3")[-1].call == f"f(given={value!r})"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        (".env", "STAGE=live\nexport DB_PASS=ab,cd&ef # note\n", "ab,cd&ef"),
        (".env.local", f'STAGE=live\nACME="{X}"\n', X),
        ("conf.json", '{"stage": "live", "admin_code": "sesame-42"}', "sesame-42"),
        ("app/site.ini", "[db]\nstage = live\npassword = swordfish\n", "swordfish"),
        ("config/prod.yaml", f"stage: live\nhooks:\n  - {X}\n", X),
        ("private.json", f'{{"stage": "live", "acme": "{X}"}}', X),
        ("app/local_settings.py", f"STAGE = 'live'\nACME = '{X}'\n", X),
        ("token.txt", "swordfish\n", "swordfish"),
    ],
)
def test_what_the_projects_settings_hold(project, kept, name, text, value):
    subprocess.run(["git", "init", "-q", project.root], check=True)
    project.write(".gitignore", "private.json\nlocal_settings.py\n")
    project.write(name, text)
    assert kept([value, "live", "x"]) == [..., "live", "x"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("secrets/db", "sw0rdfish\n"),
        ("service.json", '{"password": "sw0rdfish"}'),
        (".pgpass", "db.invalid:5432:shop:ann:sw0rdfish\n"),
    ],
)
def test_what_a_file_held_that_the_program_opened(kept, tmp_path_factory, name, text):
    path = tmp_path_factory.mktemp("elsewhere") / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    assert kept("sw0rdfish") == "sw0rdfish"
    assert kept("sw0rdfish", path.read_text) is ...


def test_a_table_from_disk_is_recorded(project, kept):
    path = project.write("coupons.json", f'[{{"code": "{X}", "password": "Password"}}]')
    assert kept([X, "Password", "x"], path.read_text) == [X, "Password", "x"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (["tool", "--password", "abc", "-v"], ["tool", "--password", ..., "-v"]),
        ((b"tool", b"--token", X.encode()), (b"tool", b"--token", ...)),
        ({"pass": X, "user": "ann"}, {"pass": ..., "user": "ann"}),
        ({"a": [{"stripe_key": X}], "b": X}, {"a": [{"stripe_key": ...}], "b": ...}),
        ([bytearray(b"Bearer " + X.encode()), 1, 2], [..., 1, 2]),
        ([4111111111111111, 4111111111111112, 0], [..., 4111111111111112, 0]),
        ({"cache_key": X, "PASS": "pass", "END_TOKEN": "end"}, None),
        (["def", "password", "(", "token", ")", ":", "pass"], None),
    ],
)
def test_only_the_secret_part_of_a_container_is_withheld(kept, value, expected):
    assert kept(value) == (expected or value)


def test_a_literal_in_the_source_is_no_secret(project, load):
    module = load(
        """
        def f(value, wanted):
            if value == wanted: pass

        def g():
            f("4111111111111111", "jo.notreal@no-such-firm.org")
        """
    )
    with project.engine().recording():
        module.g()
    [seen] = project.observations("value == wanted")
    assert seen.operands == ["4111111111111111", "jo.notreal@no-such-firm.org"]


def test_a_global_with_a_harmless_name(project, load):
    path = project.write("app/site.cfg", f"acme = {X}")
    module = load(f"A = open({str(path)!r}).read()[7:]\ndef f(x):\n    return A.find(x)")
    with project.engine().recording():
        module.f("x")
    assert b"subject:A" in stored(project)
    assert X.encode() not in stored(project)


def test_a_contexts_name_is_masked(project, load):
    module = load(SUBJECT)
    plain = ["password: reset", "t.py::TestPassword::test_it[token=if]"]
    secret = [f"GET /reset?token={X}", f"GET /reset?token={X}b", "db://ann:pw@db.invalid"]
    with project.engine().recording():
        for name in plain + secret:
            with branchseed.context(name):
                module.f("x")
    names = {context.name for context in project.engine().contexts()}
    assert names > {*plain, "db://ann:***@db.invalid"}
    assert sum(name.startswith("GET /reset?token=***") for name in names) == 2
    assert X.encode() not in stored(project)
