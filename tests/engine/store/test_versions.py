"""A store that the first release wrote always opens, and one from a later release never does.

Never write version1/store again: its worth is that no later code had a hand in it. It lacks only
its .gitignore files.
"""

import json
import shutil
import sys
from pathlib import Path

import pytest

import branchseed

SCALARS = [
    *("None", "True", "-7", str(2**63 - 1), str(-(2**70)), "1.0", "float('inf')"),
    *(r"'café \ud800'", r"b'\x00\xff'", "bytearray(b'ab')", "?"),
]
CONTAINERS = [
    *("(1, 'a')", "[1, [2.5, None]]", "{3}", "frozenset({'f'})", "{'k': (b'v',)}"),
    *("range(1, 9, 2)", "re.compile('a+b', 2)", str(list(range(64))).replace("]", ", ...]")),
]


def held(pools):
    """Oldest first."""
    seen = sorted(pools["dynamic"], key=lambda each: each["time"])
    return [(s["outcome"], s["context"], s["operands"], s["arguments"]) for s in seen]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("compacted", [False, True])
def test_a_version_1_store_opens_whole(tmp_path, compacted):
    shutil.copytree(Path(__file__).parent / "version1", tmp_path, dirs_exist_ok=True)
    engine = branchseed.Engine(tmp_path / "ledger.py", tmp_path / "store")
    if compacted:
        assert engine.compact().records_read == 28
    dump = json.loads(engine.dump())
    by_function = {pools["function"]: pools for pools in dump["branches"]}
    assert held(by_function["audit"]) == [
        *((False, "scalars", [v, "'other'"], {"entry": v, "expected": "'other'"}) for v in SCALARS),
        *((True, "containers é", [v, v], {"entry": v, "expected": v}) for v in CONTAINERS),
    ]
    assert held(by_function["redeem"]) == [
        (False, "", ["'guess'", "'X-4711'"], {"code": "'guess'"})
    ]
    assert by_function["redeem"]["dynamic"][0]["time"] == "2026-12-25T14:44:05.774700Z"
    assert [(pools["id"], held(pools)) for pools in dump["globals"]] == [
        ("ledger:SALT", [(True, "", ["'pepper'"], {})])
    ]
    assert dump["unmatched"] == []
    for context, outcomes in {"containers é": (True, False), "": (False, True)}.items():
        sign = json.loads(engine.dump(context=context))["branches"][-1]
        assert (sign["function"], sign["taken_true"], sign["taken_false"]) == ("sign", *outcomes)
    assert engine.seeds("ledger.py:19")[-1].call == "redeem(code='X-4711')"


@pytest.fixture
def newer(shop):
    """The sentence that refuses a store whose one newer record is in the middle of a log."""
    shop.log(shop.seen("a", "cart"))
    log = shop.log(shop.seen("b"), shop.record("who", "knows", version=2), shop.seen("c"))
    shop.log(shop.seen("d"), store="shard")
    before = shop.files(".")
    yield (
        f"{log} has log format 2 and this release reads up to 1; "
        "upgrade branchseed, or move the file away."
    )
    assert shop.files(".") == before


@pytest.mark.parametrize(
    "call",
    [
        "index",
        "branches",
        "branches shop.py",
        "seeds shop.py:5",
        "seeds ID",
        "trace -- PYTHON shop.py",
        "dump",
        "merge shard",
        "merge .branchseed --store shard",
        "merge shard .branchseed --store new",
        "compact",
        "forget cart",
        "export",
        "contexts",
        "serve",
        "show shop.py",
        "report -o report.html",
    ],
)
def test_every_command_refuses_a_newer_store_and_leaves_it_untouched(shop, newer, call):
    words = [{"ID": shop.redeem, "PYTHON": sys.executable}.get(w, w) for w in call.split()]
    assert shop.folder.refusal(*words) == newer


@pytest.mark.parametrize(
    "call",
    [
        "branchseed explore shop -o test_shop.py --store .branchseed",
        "branchseed pynguin --store .branchseed --module-name shop",
        "pytest -p no:cacheprovider --branchseed",
    ],
)
def test_so_do_the_commands_that_run_python(shop, newer, call):
    variables = {"PYTHONDONTWRITEBYTECODE": "1"}
    command = shop.start(sys.executable, "-m", *call.split(), variables=variables)
    assert newer in command.communicate(timeout=120)[1]
    assert command.returncode != 0


def test_so_does_an_engine(shop, newer):
    engine = shop.engine()
    for call in (engine.index, engine.goals, engine.branches, engine.recording().__enter__):
        with pytest.raises(branchseed.UsageError) as error:
            call()
        assert str(error.value) == newer


def test_an_engine_goes_on_once_the_newer_log_is_moved_away(shop):
    shop.log(shop.seen("a"))
    log = shop.log(shop.record(0, version=2))
    engine = shop.engine()
    with pytest.raises(branchseed.UsageError):
        engine.branches()
    log.unlink()
    assert engine.branches()[0].observed == 2
