import os
import resource
import stat
import subprocess

import pytest

APP = """
    from flask import Flask, request

    app = Flask(__name__)

    @app.get("/greet")
    def greet():
        return "yes" if request.args.get("word") == "hello" else "no"

    def parse(data: bytes):
        return 1 if data == b"magic" else 0
"""
COMMANDS = {
    "json": "dump",
    "csv": "dump --format csv",
    "report": "report",
    "libfuzzer": "export",
    "afl": "export --format afl",
    "schemathesis": "export --format schemathesis",
}
MINE = [
    "def test_mine():\n    assert True\n",
    '{"branches":["main"],"globals":[]}\n',
    '{"branches":[\n{"id":"main"}\n]}\n',
    "file,function,line\r\n",
    "<!doctype html>\n<title>branchseed report</title>\n",
    '# Written by me, not by `branchseed export`.\n"token"\n',
    "[dictionaries.words]\nvalues = []\n",
    "\n",
    "\0\1\2",
]


@pytest.fixture
def out(folder):
    folder.write({"app.py": APP})
    return folder.path / "out"


@pytest.fixture(params=COMMANDS.values(), ids=COMMANDS)
def command(request):
    return request.param.split()


def test_a_users_file_needs_force(folder, out, command):
    for text in MINE:
        out.write_bytes(text.encode())
        assert "add --force" in folder.refusal(*command, "-o", "out")
        assert out.read_bytes() == text.encode()
    assert not (folder.path / ".branchseed").exists()  # No work was begun.
    folder.run(*command, "-o", "out", "--force", check=True)
    assert out.read_bytes() == folder.run(*command, "-o", "-", encoding=None).stdout


def test_its_own_output_is_replaced_whatever_the_line_ends(folder, out, command):
    out.touch()
    folder.run(*command, "-o", "out", check=True)
    lines = out.read_bytes().splitlines()
    folder.write({"app.py": APP.replace("hello", "goodbye")})
    for end in (b"\n", b"\r\n"):
        out.write_bytes(end.join(lines) + end)
        out.chmod(0o644)
        folder.run(*command, "-o", "out", check=True)
        assert b"goodbye" in out.read_bytes()
        assert stat.S_IMODE(out.stat().st_mode) == 0o600


@pytest.mark.parametrize("call", ["dump", "dump --format csv", "report", "export"])
def test_output_with_nothing_in_it_is_recognised(folder, call):
    for _ in range(2):
        assert folder.run(*call.split(), "-o", "out").returncode == 0


def test_another_commands_output_is_refused(folder, out, command):
    for other in ["branches --json", "show --json", "dump", "export", "report -o -"]:
        if not other.startswith(command[0]):
            out.write_text(folder.run(*other.split(), check=True).stdout)
            assert "no sign that" in folder.refusal(*command, "-o", "out")


@pytest.mark.parametrize(
    ("form", "unsealed"),
    [
        ("libfuzzer", '# Written by `branchseed export`, the best token first.\n"old"\n'),
        ("schemathesis", "# Written by `branchseed export --format schemathesis`.\n"),
    ],
)
def test_an_export_of_the_first_release_is_replaced_and_an_edited_one_is_not(
    folder, out, form, unsealed
):
    out.write_text(unsealed)
    folder.run("export", "--format", form, "-o", "out", check=True)
    out.write_text(out.read_text() + "# mine\n")
    assert "has been edited" in folder.refusal("export", "--format", form, "-o", "out")


def test_a_failed_write_keeps_the_old_file(folder, out, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    out.write_text("old")
    result = folder.run(*command, "-o", "out", "--force", "--store", "", preexec_fn=limit_files)
    assert result.returncode == 1
    assert result.stderr == "branchseed: Cannot write out: File too large\n"
    assert (out.read_text(), sorted(os.listdir(folder.path))) == ("old", ["app.py", "out"])


@pytest.mark.parametrize(
    "call",
    [
        "dump app.py",
        "report --source app.py",
        "export --source app.py",
        "export --entry app.py:parse",
    ],
)
def test_not_even_force_replaces_the_module_that_is_named(folder, out, call):
    out.symlink_to("app.py")
    for name in ("app.py", "out"):
        assert "module under test" in folder.refusal(*call.split(), "-o", name, "--force")


def test_links(folder, out):
    out.symlink_to("app.py")
    assert "no sign that" in folder.refusal("dump", "-o", "out")
    (folder.path / "early").symlink_to("later")
    folder.run("dump", "-o", "early", check=True)
    assert (folder.path / "later").read_text() == folder.run("dump").stdout
    (folder.path / "round").symlink_to("round")
    assert "in a circle" in folder.refusal("dump", "-o", "round", "--force")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_written_to_as_the_shell_opened_it(folder, out, name):
    dump = folder.run("dump").stdout
    assert folder.run("dump", "-o", name).stdout == dump
    out.write_text("earlier\n")
    with out.open("a") as file:
        subprocess.run([folder.program, "dump", "-o", name], cwd=folder.path, stdout=file)
    assert out.read_text() == "earlier\n" + dump


def test_a_corpus_is_private_and_replaces_nothing(folder, out):
    call = ["export", "--entry", "parse", "--corpus", "out/inputs"]
    folder.run(*call, check=True)
    [magic] = [path for path in (out / "inputs").iterdir() if path.read_bytes() == b"magic"]
    assert stat.S_IMODE(magic.stat().st_mode) == 0o600
    folder.run(*call, check=True)
    magic.write_bytes(b"mine")
    assert "add --force" in folder.refusal(*call)
    assert magic.read_bytes() == b"mine"
    folder.run(*call, "--force", check=True)
    assert magic.read_bytes() == b"magic"
    assert "is not a folder" in folder.refusal(*call[:-1], "app.py/inputs")
