"""What looks like a secret never reaches the store."""

import sys

import pytest

import branchseed

CANARY = "c4nary-Zq81x"
HEAD = "import hmac, os, re\nOTHER = os.getenv('NO_SUCH_VARIABLE', 'other')\n"
ANYWHERE = "\n    if value == OTHER: pass"


def stored(project):
    return b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())


def record(project, load, monkeypatch, code, argument, secrets):
    monkeypatch.setenv("API_KEY", CANARY)
    module = load(HEAD + code)
    with project.engine().recording(secrets=secrets):
        module.f(argument)
    return CANARY.encode() in stored(project)


HIDDEN = {
    "parameter": ("def f(password):\n    if password == OTHER: pass", CANARY),
    "camel case": ("def f(userAPIKey2):\n    if userAPIKey2 == OTHER: pass", CANARY),
    "long token": ("def f(token):\n    if token == OTHER: pass", CANARY),
    "call": ("def f(given):\n    if given == os.environ.get('API_KEY'): pass", "x"),
    "key": ("def f(h):\n    if h['Authorization'] == OTHER: pass", {"Authorization": CANARY}),
    "attribute": (
        "def f(user):\n    f.secret = os.getenv('API' + '_KEY')\n    if user == f.secret: pass",
        "x",
    ),
    "local": (
        "def f(given):\n    a = os.environ['API_KEY']\n    b = a.strip()\n    if given == b: pass",
        "x",
    ),
    "global": ("K = os.environ['API_KEY']\ndef f(given):\n    return K.find(given)", "x"),
    "right guess": (
        """def f(raw):
        if raw != OTHER: pass
        given = raw.strip()
        if hmac.compare_digest(given, os.environ['API_KEY']): pass""",
        CANARY,
    ),
    "helper": (f"def f(password): g('<' + password)\ndef g(value):{ANYWHERE}", CANARY),
    "nested entry": (f"def f(value):{ANYWHERE}", {"db": [{"client_secret": CANARY}]}),
    "authority": (f"def f(value):{ANYWHERE}", f"ann:{CANARY}@example.org"),
    "part of a URL": (
        f"def f(value):{ANYWHERE}\n    g(value[14:26])\ndef g(value):{ANYWHERE}",
        f"https://ann12:{CANARY}@example.org/",
    ),
    "header pair": (f"def f(value):{ANYWHERE}", [(b"x-api-key", CANARY.encode())]),
    "query": (f"def f(value):{ANYWHERE}", f"user=ann&password={CANARY}"),
    "json": (f"def f(value):{ANYWHERE}", f'{{"access_token": "{CANARY}"}}'.encode()),
    "url": (f"def f(value):{ANYWHERE}", f"postgres://ann:{CANARY}@localhost/shop"),
}


@pytest.mark.parametrize("secrets", [None, []], ids=["default", "off"])
@pytest.mark.parametrize("case", HIDDEN)
def test_a_secret_is_withheld_unless_the_list_is_empty(project, load, monkeypatch, case, secrets):
    assert record(project, load, monkeypatch, *HIDDEN[case], secrets) == (secrets == [])


@pytest.mark.parametrize("name", ["tokenizer", "keyword", "secretary", "token_type", "author"])
def test_other_words_are_recorded(project, load, monkeypatch, name):
    code = f"def f({name}):\n    if {name} == OTHER: pass"
    record(project, load, monkeypatch, code, "pl4in-Zq81x", None)
    assert b"pl4in-Zq81x" in stored(project)


def test_what_stands_beside_a_secret_is_recorded(project, load):
    module = load(
        """
        import hashlib, os
        END = os.getenv("NO_SUCH_VARIABLE", "end")
        TOKEN = hashlib.sha256(b"public").hexdigest()

        def f(token, form, given):
            if token == END: pass
            if given == TOKEN: pass
        """
    )
    with project.engine().recording():
        module.f("while", {"user": "ann", "password": "x"}, "y")
    [seen] = project.observations("token == END")
    assert seen.operands == ["while", "end"]
    assert (seen.arguments["token"], seen.arguments["given"]) == ("while", "y")
    assert project.observations("given == TOKEN")[0].operands == ["y", module.TOKEN]
    assert b"ann" in stored(project)


def test_whoever_asks_for_seeds_is_told(project, load, monkeypatch):
    record(project, load, monkeypatch, *HIDDEN["call"], None)
    seeds = project.engine().seeds("subject.py:4")
    for text in [seed.why for seed in seeds] or [seeds.reason]:
        assert "not recorded because API_KEY looks like a secret" in text


@pytest.mark.parametrize(
    ("setting", "option", "recorded"),
    [
        (None, None, ["pin"]),
        (None, "none", ["pin", "password"]),
        (None, "pin", ["password"]),
        ('["+pin"]', None, []),
        ('["+pin"]', "-password,+ssn", ["pin", "password"]),
    ],
)
def test_the_list_can_be_changed(project, setting, option, recorded):
    if setting:
        project.write("pyproject.toml", f"[tool.branchseed]\nsecrets = {setting}")
    body = "def f(pin, password):\n    if pin == OTHER: pass\nf(*os.environ['GIVEN'].split())"
    project.write("app/main.py", HEAD + body)
    options = [f"--secrets={option}"] if option else []
    command = project.trace_command(*options, "--", sys.executable, "app/main.py")
    assert project.run(*command, GIVEN="my.pin my.password") == (0, "", "")
    assert [n for n in ("pin", "password") if f"my.{n}".encode() in stored(project)] == recorded


def test_a_wrong_list_is_refused(project):
    status, output, errors = project.run(
        *project.trace_command("--secrets=+a,b", "--", "echo", "x")
    )
    assert (status, output) == (2, "")
    assert "start every name with + or -, or none" in errors
    status, _, errors = project.run(*project.trace_command("--secrets", "", "--", "echo", "x"))
    assert (status, "--secrets is empty" in errors) == (2, True)
    engine = project.engine()
    for wrong in ("password", ["-pasword"], ["?"]):
        with pytest.raises(branchseed.UsageError), engine.recording(secrets=wrong):
            pass
    with engine.recording(), pytest.raises(branchseed.UsageError, match="other secrets"):
        engine.recording(secrets=[]).__enter__()
