"""What each method answers, and that no answer is stale."""

import dataclasses
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest

import branchseed

CODE, TOTAL, WORD = "shop.py:7", "shop.py:8", "shop.py:18"
ROOT = Path(__file__).resolve().parents[3]


def as_dicts(results):
    return [dataclasses.asdict(result) for result in results]


def record(folder, *options):
    run = [sys.executable, "-c", "import shop; shop.unlock('guess')"]
    folder.run("trace", *options, "--", *run, env=os.environ | {"WORD": "sesame"}, check=True)


def test_results_are_those_of_the_commands(client, folder):
    assert client("index") == folder.json("index", "--store", "")
    assert client("seeds", CODE, False, 2) == {"reason": ""} | folder.json(
        "seeds", CODE, "--outcome", "false", "-k", "2"
    )


def test_results_are_those_of_the_python_api(client):
    engine = branchseed.Engine(".", store=None)
    assert client("branches") == client("branches", "shop.py") == as_dicts(engine.branches())
    assert client("goals") == as_dicts(engine.goals())
    assert client("entries", TOTAL) == engine.entries(TOTAL) == ["discount", "checkout"]
    assert client("global_pool", "shop.py") == engine.global_pool("shop.py")
    starts = ["discount(code=' spring ', total=0)"]
    for options in (
        {"entry": "checkout"},
        {"pool": "global", "k": 2},
        {"starts": starts},
        {"quick": True},
    ):
        seeds = client("seeds", target=TOTAL, **options)["seeds"]
        assert seeds
        assert seeds == as_dicts(engine.seeds(TOTAL, **options))


def test_a_seed_takes_its_branch(client):
    assert eval(client.calls(TOTAL)[0], runpy.run_path("shop.py")) == 2


def test_every_way_to_give_parameters(client):
    expected = client("seeds", TOTAL, False, 1)
    branch = client("branches")[1]
    named = {"k": 1, "target": TOTAL, "outcome": False, "entry": None}
    for params in (
        named,
        [named],
        [TOTAL.encode(), False, 1, None, None, None],
        [branch, False, 1],
        [{"branch": branch["id"], "outcome": False}, True, 1],
    ):
        assert client.request("seeds", params) == expected
    assert client.request("seeds", [branch]) == client("seeds", branch["id"])
    assert client.request("goals", None) == client.request("goals", [{}]) == client("goals")


def test_a_batch_has_an_answer_for_each_request(client):
    goal = client("goals")[1]
    requests = [TOTAL, goal, "shop.py:1", [CODE, False, 2], {"target": CODE, "pool": "global"}, 7]
    answers = client("seeds_batch", requests=requests, k=1)
    errors = [answer.pop("error", "").partition(":")[0] for answer in answers]
    assert errors == ["", "", "usage", "", "", "usage"]
    assert answers == [
        client("seeds", TOTAL, True, 1),
        client("seeds", target=goal, k=1),
        {"seeds": [], "reason": "shop.py:1 has no decision; try the nearest, on line 7."},
        client("seeds", CODE, False, 2),
        client("seeds", target=CODE, pool="global", k=1),
        {"seeds": [], "reason": "'target' must be a string, a branch or a goal."},
    ]


def test_a_large_batch_has_the_same_answers_and_errors(client):
    requests = [TOTAL, "shop.py:1", [CODE, False, 2], 7, "absent.py:1"]
    large = client("seeds_batch", requests=requests * 20, k=1)
    assert large == client("seeds_batch", requests=requests, k=1) * 20


def test_covering_a_goal_brings_the_next_within_reach(client):
    def goals():
        return {(goal["line"], goal["outcome"]) for goal in client("goals", "shop.py")}

    before = goals()
    assert client("covered", client("goals")[0]) is None
    assert goals() ^ before == {(7, True), (8, True), (8, False)}
    client("reset")
    assert goals() == before


def test_a_tried_seed_makes_way_also_by_notification(client):
    first = client("seeds", TOTAL)["seeds"][0]
    client.send(msgpack.packb([2, "tried", [TOTAL, first]]))
    assert first["call"] not in client.calls(TOTAL)
    assert client.calls(TOTAL)


@pytest.mark.parametrize(
    "value",
    ["sésame", b"\xff", -7, 2**64 - 1, 1.0, ["a", None, True], {"k": [1], (1, 2): 3}],
    ids=str,
)
def test_a_pushed_operand_becomes_a_seed(client, value):
    # The line's outcome is the decision's, which has a `not`.
    client("observe", WORD, True, ["guess", value], {"word": "guess"})
    branch = client("branches")[2]
    assert (branch["observed"], branch["taken_false"], branch["taken_true"]) == (2, True, False)
    seeds = client("seeds", WORD, False)["seeds"]
    assert (f"unlock(word={value!r})", "dynamic") in [(s["call"], s["origin"]) for s in seeds]
    assert not os.path.exists(".branchseed/logs")


def tagged(tag, *parts):
    return [msgpack.ExtType(tag, b""), *parts]


@pytest.mark.parametrize(
    ("sent", "value"),
    [
        (tagged(3, 7, [1]), (7, [1])),
        (tagged(3), ()),
        (tagged(4, tagged(3, 1)), [(1,)]),
        (tagged(5, [1, 2]), {(1, 2)}),
        (tagged(6, "a"), frozenset("a")),
        ({1: tagged(2, b"ab")}, {1: bytearray(b"ab")}),
        (tagged(1, "-1" + "0" * 20), -(16**20)),
        (tagged(8, 1, 9, 2), range(1, 9, 2)),
        (tagged(13, {"x": 7, "y": 1}), (7, 1)),
    ],
    ids=range(9),
)
def test_a_pushed_operand_keeps_its_type(client, sent, value):
    client("observe", WORD, True, ["guess", sent], {"word": "guess"})
    seeds = [seed for seed in client("seeds", WORD, False)["seeds"] if seed["origin"] == "dynamic"]
    assert repr(value) in [repr(eval(seed["inputs"]["word"])) for seed in seeds]


def test_a_pushed_pattern_and_part_of_a_container(client, folder):
    code = "import rules\ndef f(a):\n    if rules.CODE.match(a): pass\n    if a in rules.ALL: pass"
    folder.write({"a.py": code})
    client("observe", "a.py:3", False, [tagged(9, "k-[7]x", 0), ""], {"a": ""})
    client("observe", "a.py:4", False, ["", tagged(10, tagged(5, "first"))], {"a": ""})
    assert "f(a='k-7x')" in client.calls("a.py:3")
    assert "f(a='first')" in client.calls("a.py:4")


def test_a_secret_in_a_pushed_named_tuple_is_withheld(client):
    client("observe", WORD, True, ["guess", tagged(13, {"password": "Zq81xNotReal"})])
    assert "Zq81x" not in str(client("seeds", WORD, False))


@pytest.mark.parametrize(
    "parts", [(1, "xyz"), (2, "a"), (8, 1, 2), (9, 1, 1), (10, 1), (13, {1: 2}), (13,)], ids=str
)
def test_a_pushed_value_with_the_wrong_parts_is_refused(client, parts):
    refusal = client.refusal("observe", WORD, True, [tagged(*parts)])
    assert refusal.startswith(f"usage: Ext {parts[0]} must be followed by ")


def test_the_global_pool_follows_what_is_pushed_in_another_function(client):
    def values():
        return [seed["value"] for seed in client("seeds", CODE, True, 99, None, "global")["seeds"]]

    assert "'sesame'" not in values()
    client("observe", WORD, True, ["guess", "sesame"])
    assert "'sesame'" in values()


def test_a_pushed_secret_is_withheld(client):
    client("observe", WORD, True, ["guess", "Bearer Zq81xNotReal7k2"], {"word": "guess"})
    reply = client("seeds", WORD, False)
    assert "Zq81x" not in str(reply)
    assert "looks like a secret" in str(reply)
    assert client("branches")[2]["taken_false"]


def test_pushed_operands_have_the_recorders_bounds(client):
    client("observe", WORD, True, ["x" * 1001, b"x" * 1001, msgpack.ExtType(1, b"x")])
    assert client("branches")[2]["observed"] == 0
    for number in range(100):
        client("observe", WORD, True, [[number, [[[[[]]]]], {(): 1}, *range(1000)]])
    assert client("branches")[2]["observed"] == 16


@pytest.mark.parametrize(
    ("method", "params", "error"),
    [
        ("seeds", [], "usage: 'target' is missing."),
        ("seeds", [CODE, "true"], "usage: 'outcome' must be true or false."),
        ("seeds", [CODE, True, 0], "usage: 'k' must be an integer from 1 up."),
        ("seeds", {"target": CODE, "pool": "x"}, "usage: 'pool' must be 'branch' or 'global'."),
        ("seeds", {"target": CODE, "quick": 1}, "usage: 'quick' must be true or false."),
        ("seeds", {"target": CODE, "starts": "f()"}, "usage: 'starts' must be an array."),
        ("seeds", {"target": CODE, "starts": [1]}, "usage: 'starts' must be an array of strings."),
        ("seeds", ["x" * 5000], "too_large: 'target' has 5000 bytes, and may have 4096."),
        ("seeds_batch", {"requests": [CODE], "k": -1}, "usage: 'k' must be an integer from 1 up."),
        ("goals", {"\x1b": 1}, "usage: There is no parameter '\\x1b'; the method takes file."),
        ("goals", {1: 1}, "usage: A parameter's name must be a string."),
        ("index", [1], "usage: There are too many parameters; the method takes none."),
        ("tried", [CODE, {}], "usage: 'call' is missing."),
        ("observe", {"target": CODE, "operands": []}, "usage: 'outcome' is missing."),
        ("observe", [CODE, True, [], {1: 2}], "usage: An argument's name must be a string."),
    ],
    ids=range(15),
)
def test_a_mistake_gets_one_sentence(client, method, params, error):
    client.send(msgpack.packb([0, 5, method, params]))
    assert client.response() == [1, 5, error, None]
    assert client("goals")


def test_only_the_source_is_served(servers, folder):
    folder.write({"src/a.py": ""})
    client = servers.piped("--source", "src")
    assert "outside the source" in client.refusal("branches", "../shop.py")
    assert client.refusal("branches", "a.py\0").startswith("usage: There is no file")


def test_a_name_that_is_not_utf8_does_not_break_the_stream(client, folder):
    folder.write({os.fsdecode(b"a\xff.py"): "def f(a):\n    if a == '\\ud800': pass"})
    branch = client("branches")[0]
    assert branch["file"] == "a\ufffd.py"
    assert client.calls(branch) == client.calls(b"a\xff.py:2") == ["f(a='\\ud800')"]


def test_the_very_next_request_sees_an_edit(client, folder):
    folder.write({"a.py": "from b import N\ndef f(x):\n    if x == N: pass\n"})
    for number in range(10, 20):
        folder.write({"b.py": f"N = {number}"})
        os.utime("b.py", (0, 0))
        assert client.calls("a.py:3", True, 1) == [f"f(x={number})"]
    stale = client("branches", "a.py")[0]
    folder.write({"a.py": "def f(x):\n    if x == 1: pass\n", "new.py": "def g(y): y or 1"})
    assert "No branch has the id" in client.refusal("seeds", stale)
    assert {goal["file"] for goal in client("goals")} == {"a.py", "new.py", "shop.py"}
    os.remove("new.py")
    assert {goal["file"] for goal in client("goals")} == {"a.py", "shop.py"}


def test_the_very_next_request_sees_a_new_log(client, folder):
    assert "unlock(word='sesame')" not in client.calls(WORD, False)
    record(folder)
    assert "unlock(word='sesame')" in client.calls(WORD, False)


def test_forgotten_operands_go_and_feedback_stays(client, folder):
    client("covered", CODE)
    record(folder, "--context", "door")
    assert "unlock(word='sesame')" in client.calls(WORD, False)
    for log in (folder.path / ".branchseed/logs").glob("*.log"):
        log.unlink()
    assert "unlock(word='sesame')" not in client.calls(WORD, False)
    assert client("branches")[0]["taken_true"]


def test_contexts_are_those_of_the_command(client, folder):
    assert client("contexts") == client("context_strings", "door") == []
    record(folder, "--context", "door")
    assert [context["name"] for context in client("contexts")] == ["door"]
    report = folder.json("contexts", "door", "-k", "2", "--goals", "1")
    assert report == {
        "name": "door",
        "files": client("context_lines", "door"),
        "strings": client("context_strings", "door"),
        "goals": client("context_seeds", "door", 2, 1),
    }
    assert {"kind": "FULL", "text": "sesame", "origin": "dynamic"} in report["strings"]
    assert "unlock(word='sesame')" in client.calls(report["goals"][0])


def test_the_manual_lists_every_method(client):
    assert client("version")["version"] == branchseed.__version__
    manual = (ROOT / "docs/rpc.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `(\w+)\((.*?)\)` \|", manual, re.MULTILINE)
    names = {name: re.findall(r"(?:^|, )(\w+)", parameters) for name, parameters in documented}
    assert names == client("methods")


def test_the_manuals_example_runs(program, tmp_path):
    manual = (ROOT / "docs/rpc.md").read_text(encoding="utf-8")
    code, output = re.findall(r"```(?:python|text)\n(.*?)```", manual, re.DOTALL)[:2]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = {"PATH": os.path.dirname(program)}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | path, text=True
    )
    # Which seed comes first for a goal is the solver's to change.
    assert re.sub(r"\(.*", "", printed) == re.sub(r"\(.*", "", output)


def test_a_seed_carries_its_surroundings(client):
    seeds = client("seeds", WORD, False)["seeds"]
    assert seeds[0]["surroundings"] == [{"kind": "variable", "name": "WORD", "value": None}]
    assert (seeds[0]["steps"], seeds[0]["ending"]) == (["unlock(word=None)"], "returns")
    client("tried", WORD, seeds[0], False)
    assert seeds[0]["setup"] not in [
        each["setup"] for each in client("seeds", WORD, False)["seeds"]
    ]


def test_a_crash_is_served_and_happens(client, folder):
    folder.write(
        {"codes.py": "def redeem(code: str):\n  if code[:2] == 'F-': return int(code[2:])"}
    )
    [seed] = client("crashes", "codes:redeem")["seeds"]
    with pytest.raises(ValueError, match="invalid literal"):
        eval(seed["call"], runpy.run_path("codes.py"))
