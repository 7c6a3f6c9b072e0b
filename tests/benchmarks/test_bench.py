"""A tiny run of every part of `make bench`, and the variants of `explore`."""

import importlib.util
import json
import types

import pytest

GATE = """
    def gate(word: str, turns: int = 0):
        if f"{word}!"[::-1].upper() == "!EMASES":
            return 2 if turns * 2 > 1000 else 1
        if turns == 8:
            open(OUTSIDE, "w")
        return 0


    def words(text, unknown=None):
        for word in text.split():
            yield word


    def takes_an_object(thing):
        return thing.no_such_attribute


    class Door:
        def knock(self, times: int):
            if times > 2:
                return "open"
            return "shut"
"""
TINY = ["--source", "src", "--modules", "gate", "--results", "out", "--work", "work"]
TINY += ["--seeds", "1", "--budgets", "30", "--mutants", "3", "--workers", "1"]


@pytest.fixture
def gate(write, tmp_path):
    return write("src/gate.py", f"{GATE}\n    OUTSIDE = {str(tmp_path / 'outside')!r}\n")


def test_pools_ablations_and_mutants(gate, script, rows, tmp_path):
    call = [*TINY, "--seconds", "0.5", "--parts", "coverage", "ablation", "equal-time", "mutation"]
    first = script("bench.py", *call)
    assert "[seed 1/1, ablation] 4/4 " in first.stderr
    covered = {row["pool"]: int(row["covered"]) for row in rows("out/coverage.csv")}
    assert covered["branch"] == 8 > max(covered["global"], covered["none"])
    ablation = {row["variant"]: row for row in rows("out/ablation.csv")}
    assert {row["status"] for row in ablation.values()} == {"ok"}
    solved = {name for name, row in ablation.items() if row["budget"] and row["covered"] == "8"}
    assert solved == {"static", "poured"}
    assert ablation["global"]["time_limit"] == ablation["branch"]["time_limit"] == "0.5"
    assert [row["executions"] for row in rows("out/curves.csv")] == ["10", "20", "30"] * 7
    mutation = {row["pool"]: row for row in rows("out/mutation.csv")}
    assert mutation["branch"]["mutants"] == mutation["none"]["mutants"] == "3"
    assert (
        0 < float(mutation["branch"]["killed_at_equal_size"]) <= int(mutation["branch"]["killed"])
    )
    page = (tmp_path / "out/results.md").read_text()
    assert page.count("This part has no rows yet") == 2  # Pynguin and the peers.
    plots = sorted(path.name for path in (tmp_path / "out/plots").iterdir())
    assert plots == ["ablation.svg", "coverage.svg", "curves.svg"]

    machine = tmp_path / "work/results/hardware.csv"
    machine.write_text(machine.read_text().replace(" cores of ", " old cores of "))
    assert script("bench.py", *call).stderr == ""
    page = page.replace(" cores of ", " old cores of ")  # With no new run, the machine stays.
    assert (tmp_path / "out/results.md").read_text() == page
    assert not (tmp_path / "outside").exists()


def test_peers_call_the_same_functions_and_are_contained(gate, script, rows, tmp_path):
    script("bench.py", *TINY, "--parts", "peers", "--peer-seconds", "0.2")
    found = {row["tool"]: row for row in rows("out/peers.csv")}
    tools = ("hypothesis", "atheris", "crosshair")
    assert set(found) == {"explore", *filter(importlib.util.find_spec, tools)}
    for row in found.values():
        assert (row["status"], row["functions"], row["time_limit"]) == ("ok", "2", "1")
        assert int(row["covered"]) <= 5  # Not the method's two, nor the one that writes.
    assert "| explore | hypothesis |" in (tmp_path / "out/results.md").read_text()
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("tool", ["hypothesis", "atheris", "crosshair"])
def test_a_peer_finds_a_plain_constant(tool, write, part, script, tmp_path, monkeypatch):
    if not importlib.util.find_spec(tool):
        pytest.skip(f"{tool} does not support this Python")
    write(
        "lock.py",
        "def lock(code, opened):\n    if code == 'sesame' and opened:\n        return 1\n",
    )
    signatures = part("peers.signatures")
    lock = signatures.Signature("lock", {"code": ["str"], "opened": ["bool"]}, 0)
    signatures.save([lock], tmp_path / "signatures.json")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    for seconds in (0.5, 2, 8, 32):  # A busy machine needs more.
        script("peers", "search", "lock", tool, 1, seconds)
        if "lock(code='sesame', opened=True)" in (tmp_path / "calls.json").read_text():
            return
    pytest.fail("it never took the branch")


def test_a_peer_may_leave_out_an_optional_parameter(write, part, tmp_path):
    write("units.py", "def scale(size: int, unit='m'):\n    return size * {'m': 1}[unit]\n")
    [scale] = part("peers.choice").callable_by_all("units", tmp_path)
    harness, calls = part("peers.harness"), []
    module = types.SimpleNamespace(scale=lambda **arguments: calls.append(arguments))
    spelt = []
    for is_passed in (False, True):
        drawn = dict(zip(scale.drawn, (2, "km", is_passed), strict=True))
        harness.typed(module, scale)(**drawn)
        spelt.append(harness.spell(scale, drawn))
    assert calls == [{"size": 2}, {"size": 2, "unit": "km"}]
    assert spelt == ["scale(size=2)", "scale(size=2, unit='km')"]


def test_pynguin_runs_only_with_consent(gate, script, rows, monkeypatch):
    pytest.importorskip("pynguin")
    monkeypatch.delenv("PYNGUIN_DANGER_AWARE", raising=False)
    assert "Set PYNGUIN_DANGER_AWARE=1" in script("bench.py", *TINY, "--parts", "pynguin").stdout
    gate.write_text("def sign(n: int):\n    if n < 0:\n        return -1\n    return 1\n")
    monkeypatch.setenv("PYNGUIN_DANGER_AWARE", "1")
    one_run = ["--generators", "pynguin", "--pools", "branch", "--seeds", 1, "--budgets", 30]
    script("measure_coverage.py", *TINY[:4], *one_run, "--output", "rows.csv")
    assert [(row["covered"], row["status"]) for row in rows("rows.csv")] == [("2", "ok")]


def test_only_recorded_operands_open_a_computed_lock(write, script, tmp_path):
    write(
        "vault.py",
        """
        import hashlib
        def vault(key: str):
            if key.lower() == hashlib.blake2s(b"x").hexdigest():
                return True
            return False
        """,
    )
    covered = {}
    for variant in ("static", "dynamic"):
        ran = script("variants", variant, "vault", "-o", "out.py", "--budget", 15, "--json")
        covered[variant] = json.loads(ran.stdout)["covered"]
    assert covered == {"static": 1, "dynamic": 2}


def test_a_fresh_workspace_repeats_runs_and_keeps_what_it_has_not_run(part, write, rows, tmp_path):
    subject = write("subject.py", "")
    write("out/coverage.csv", "generator,seed\nexplore,9\npynguin,9\n")

    def workspace(**start):
        made = part("workspace").Workspace(tmp_path / "work", tmp_path / "out", [subject])
        made.open(**{"again": False, "resume": False} | start)
        return made

    first = workspace()
    assert not list(first.results.iterdir())
    with pytest.raises(SystemExit, match="Another benchmark is running"):
        workspace()
    write("work/results/coverage.csv", "generator,seed\nexplore,1\n")
    first.publish()
    assert [tuple(row.values()) for row in rows("out/coverage.csv")] == [
        ("explore", "1"),
        ("pynguin", "9"),
    ]
    first.close()
    subject.write_text("changed = True")
    with pytest.raises(SystemExit, match="has changed since"):
        workspace()
    workspace(resume=True).close()
    assert rows("work/results/coverage.csv")
    workspace(again=True).close()
    assert not list(first.results.iterdir())


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--source src --modules gate", 2, "add --results DIR"),
        ("--source src --modules gate.py --results out", 1, "There is no module gate.py"),
    ],
)
def test_a_mistake_touches_no_result(gate, script, tmp_path, arguments, status, words):
    assert words in script("bench.py", *arguments.split(), status=status).stderr
    assert not (tmp_path / "out").exists()
