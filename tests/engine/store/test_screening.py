"""A log that was written without the filter gives no secret to a file. All values are made up."""

import os
import sys

import pytest

import branchseed

SOURCE = """
    import os
    ACME = os.getenv("ACME", "").strip()

    def by_name(text: str):
        if text == os.environ["DB_PASS"]: return 1
    def by_origin(text: str):
        if text == ACME: return 1
    def by_form(text: str, other):
        if text == other: return 1
    def by_entry(text: str, table):
        if text in table: return 1
    def ordinary(text: str):
        if text == os.environ["STAGE"]: return 1
    """
TOKEN = "ghp_" + "notRealInAnyWay1"
SECRETS = ["sword-fish", "Zq81xNotReal7k2", TOKEN, "notInATable", "Qx72zInAContext"]
RUN = f"""
import app, branchseed
for function in app.by_name, app.by_origin, app.ordinary:
    function("guess")
app.by_form({TOKEN!r}, app.ACME + "!")
app.by_entry("guess", {{"password": "notInATable", "kept-key": 1}})
with branchseed.context("GET /?token=Qx72zInAContext"):
    app.by_entry("other", {{{TOKEN!r}: 1}})
"""


def files_in(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def found_in(files):
    return [secret for secret in SECRETS if any(secret.encode() in each for each in files.values())]


@pytest.fixture
def unfiltered(folder):
    """The logs of a store, which are merged in from another."""
    folder.write({"app.py": SOURCE})
    variables = {"DB_PASS": SECRETS[0], "ACME": SECRETS[1], "STAGE": "canary-stage"}
    trace = ["trace", "--store", "other", "--secrets", "none", "--", sys.executable, "-c", RUN]
    folder.run(*trace, env=os.environ | variables, check=True)
    folder.run("merge", "other", check=True)
    (folder.path / "out").mkdir()
    logs = files_in(folder.path / ".branchseed/logs")
    assert found_in(logs) == SECRETS
    return logs


@pytest.mark.parametrize("is_edited", [False, True], ids=["current", "edited"])
@pytest.mark.parametrize(
    "command", [["report"], ["dump"], ["dump", "--format", "csv"], ["export"]], ids=" ".join
)
def test_a_file_for_sharing_holds_only_the_ordinary_values(folder, unfiltered, command, is_edited):
    if is_edited:
        folder.write({"app.py": SOURCE.replace("return 1", "return 2")})
    folder.run(*command, "-o", "out/file", check=True)
    written = files_in(folder.path / "out")
    assert found_in(written) == []
    assert b"canary-stage" in written[folder.path / "out/file"]
    assert files_in(folder.path / ".branchseed/logs") == unfiltered


@pytest.mark.parametrize("entry", ["by_name", "by_origin", "by_form", "ordinary"])
def test_nor_does_a_corpus(folder, unfiltered, entry):
    folder.run("export", "--entry", entry, "--corpus", "out/corpus", "-o", "out/d", check=True)
    written = files_in(folder.path / "out")
    assert found_in(written) == []
    assert (b"canary-stage" in written.values()) == (entry == "ordinary")


def test_nor_do_the_seeds_that_show_lists(folder, unfiltered):
    shown = folder.run("show", "--uncovered", "-k", "2", "--json", check=True).stdout
    assert [secret for secret in SECRETS[:4] if secret in shown] == []
    assert "canary-stage" in shown


def test_nor_do_written_tests(folder, unfiltered):
    explore = ["explore", "app", "--store", ".branchseed", "--budget", "150", "-o", "out/test_a.py"]
    folder.run(*explore, check=True)
    assert found_in(files_in(folder.path / "out")) == []


def test_a_condition_that_is_gone_keeps_its_opaque_operands_to_itself(folder, unfiltered):
    folder.write({"app.py": ""})
    dump = folder.run("dump", check=True).stdout
    assert SECRETS[1] not in dump
    assert "canary-stage" in dump


def test_the_store_still_serves_what_it_was_told_to_record(folder, unfiltered):
    engine = branchseed.Engine(folder.path, folder.path / ".branchseed")
    assert SECRETS[0] not in engine.dump()
    assert SECRETS[0] in engine.seeds("app.py:6")[-1].call
    folder.write({"pyproject.toml": "[tool.branchseed]\nsecrets = []"})
    dump = folder.run("dump", check=True).stdout
    assert [secret for secret in SECRETS if secret in dump] == SECRETS
