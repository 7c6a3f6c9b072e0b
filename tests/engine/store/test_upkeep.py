"""`merge`, `compact` and `forget`."""

import itertools
import random
import shutil
import stat

import pytest

import branchseed

CONTEXTS = ["", "cart", "login", "é\n=1"]


def busy_logs(shop, seed, stores=(".branchseed",)):
    """Far more than the pools hold, with operands and arguments that repeat across contexts."""
    rng = random.Random(seed)
    for store in stores * 3:
        records = []
        for _ in range(150):
            context, voucher = rng.choice(CONTEXTS), f"v{rng.randrange(rng.choice([2, 30]))}"
            operands, arguments = [voucher[:2], voucher], {"code": f"c{rng.randrange(6)}"}
            event = (shop.redeem, rng.random() < 0.3, context, rng.randrange(1, 10**6))
            records.append(shop.record(1, *event, operands, arguments))
        for context in CONTEXTS:
            records.append(shop.record(0, shop.ship, context == "cart", context))
            records.append(shop.record(2, "shop.py", rng.sample(range(50), 3), context))
        shop.log(*records, store=store)


def answers(shop, store=".branchseed"):
    engine = shop.engine(store)
    lines = {(p[3], key) for p in shop.payloads(store) if p[0] == 2 for key in p[2]}
    return (
        engine.branches(),
        engine.goals(),
        engine.global_pool("shop.py"),  # In the order of the pool over all contexts.
        [engine.seeds("shop.py:5", outcome) for outcome in (True, False)],
        engine.dump(),
        lines,
    )


@pytest.mark.parametrize("seed", range(4))
def test_compacting_changes_no_answer_now_or_after_forgetting(shop, seed):
    busy_logs(shop, seed)
    everything, before = shop.payloads(), answers(shop)
    report = shop.engine().compact()
    assert answers(shop) == before
    assert len(shop.logs()) == 1
    assert report.records_read == len(everything) > 2 * report.records_kept
    assert (report.records_kept, report.bytes_kept) == (
        len(shop.payloads()),
        shop.logs()[0].stat().st_size,
    )
    for count, context in enumerate(random.Random(seed).sample(CONTEXTS, 3)):
        everything = [payload for payload in everything if payload[3] != context]
        shop.log(*(shop.record(*payload) for payload in everything), store=f"never{count}")
        shop.engine().forget(context)
        assert answers(shop) == answers(shop, f"never{count}")


def test_a_compact_store_is_left_as_it_is(shop):
    busy_logs(shop, 0)
    shop.engine().compact()
    [log] = shop.logs()
    before = shop.files(), log.stat().st_ino
    shop.engine().compact()
    assert (shop.files(), log.stat().st_ino) == before
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_what_this_release_does_not_understand_is_kept(shop):
    strange = [
        shop.record(99, "x", {"new": 1}, "cart"),
        shop.record(98),
        shop.record(0, shop.ship, True, "cart", "a later field"),
        shop.seen("old", "cart", "V", "a later field"),
        shop.seen([77, "a later tag"], "cart"),
        shop.seen([4, [77, "and another"]], "cart"),
        shop.seen("of another git branch", "cart", branch="0123456789ab"),
        shop.record(3, shop.redeem, "password", "cart"),
    ]
    shop.log(*strange, *strange, *(shop.seen(n, "cart") for n in range(40)), shop.seen("plain"))
    shop.engine().compact()
    assert [shop.logs()[0].read_bytes().count(record) for record in strange] == [1] * len(strange)
    shop.engine().forget("cart", "")
    assert shop.payloads() == [[98]]


def test_merging_in_any_order_and_any_number_of_times_gives_the_same_bytes(shop):
    shards = ("a", "b", "c")
    busy_logs(shop, 1, shards)
    before = [shop.files(shard) for shard in shards]
    shop.folder.json("merge", *shards)
    for order in itertools.permutations(shards):
        for shard in (*order, order[0]):
            shop.engine("".join(order)).merge(shop.path / shard)
        assert shop.files("".join(order)) == shop.files()
    assert [shop.files(shard) for shard in shards] == before
    assert stat.S_IMODE(shop.store.stat().st_mode) == 0o700

    for shard in shards:
        shutil.copytree(shop.path / shard, shop.path / "copied", dirs_exist_ok=True)
    assert answers(shop) == answers(shop, "copied")


def test_merging_keeps_the_stores_own_records_and_takes_odd_shards(shop):
    shop.log(shop.seen("own"))
    damaged = shop.log(b"rubbish", shop.seen("theirs"), shop.seen("cut")[:-3], store="shard")
    shop.folder.json("index", "--store", "idle")
    result = shop.folder.run("merge", "shard/", "idle", ".branchseed")
    assert shop.codes() == {("", "own"), ("", "theirs")}
    assert result.stderr.splitlines() == [
        f"branchseed: warning: {damaged} is damaged; its sound records were merged.",
        f"branchseed: warning: Nothing was recorded in {shop.path}/idle.",
    ]
    size = shop.logs()[0].stat().st_size
    assert result.stdout.startswith("Read 2 records (")
    assert result.stdout.endswith(f" from 2 logs; the store now holds 2 ({size} bytes).\n")


def test_a_forgotten_context_leaves_every_file(shop):
    shop.log(shop.seen("hunter2", "login"), shop.seen("apple", "cart"))
    shop.engine().compact()
    shutil.copy(shop.logs()[0], shop.store / "logs" / "new-abcdef.branchseed-draft")
    shop.log(shop.record(2, "shop.py", [1], "login"), shop.seen("hunter2", "login", "W"))
    shop.log(shop.seen("pear", "login2"))
    assert shop.folder.json("forget", "login")["records_forgotten"] == 3
    assert not shop.on_disk("hunter2")
    assert shop.codes() == {("cart", "apple"), ("login2", "pear")}
    assert shop.folder.run("forget", "cart", "login2").stdout.startswith("Forgot 2 records. ")
    assert shop.logs() == []


def test_what_has_no_label_is_forgotten_by_a_flag(shop):
    shop.log(shop.seen("plain"), shop.seen("apple", "cart"))
    shop.folder.json("forget", "--unlabelled")
    assert shop.codes() == {("cart", "apple")}


def test_damaged_bytes_are_set_aside_and_named(shop):
    flipped = shop.seen("mangled").replace(b"mangled", b"mAngled", 1)
    senseless = shop.record(1, shop.redeem, False, "", 1, "no list", {})
    bad = [b"rubbish", flipped, senseless, shop.seen("cut short")[:-2]]
    log = shop.log(*itertools.chain(*((shop.seen(n), part) for n, part in enumerate(bad))))
    result = shop.folder.run("compact")
    [kept] = shop.store.glob("damaged/*.bin")
    assert kept.read_bytes() == b"".join(bad)
    assert result.stderr == (
        f"branchseed: warning: {kept.stat().st_size} bytes of {log} were no sound records, "
        f"and were moved to {kept}.\n"
    )
    assert shop.codes() == {("", n) for n in range(4)}
    assert shop.folder.run("branches").stderr == ""


def test_a_damaged_compact_log_is_not_taken_for_its_replacement(shop):
    shop.log(shop.seen("apple"), shop.seen("pear"), store="shard")
    shop.folder.json("merge", "shard")
    [log] = shop.logs()
    log.write_bytes(log.read_bytes().replace(b"apple", b"APPLE"))
    shop.folder.json("merge", "shard")
    assert shop.codes() == {("", "apple"), ("", "pear")}
    assert shop.on_disk("APPLE")


@pytest.mark.parametrize("compacted", [False, True])
def test_forgetting_reaches_into_damage_and_says_what_it_cannot_tell(shop, compacted):
    secret, other = shop.seen("hunter2", "login")[:-1], shop.seen("apple", "cart")[:-1]
    shop.log(secret, other, shop.seen("sound"))
    if compacted:
        shop.folder.json("compact")
    result = shop.folder.run("forget", "login")
    assert not shop.on_disk("hunter2")
    assert [path.read_bytes() for path in shop.store.glob("damaged/*.bin")] == [other]
    assert f"{len(secret)} damaged bytes of " in result.stderr
    assert "delete that folder to be sure" in result.stderr


def test_an_applications_own_logs_are_left_alone(shop):
    shop.folder.write({"logs/server.log": "GET /\n", "logs/2026-01-02-errors.log": ""})
    shop.log(shop.seen("apple"), store=".")
    assert shop.folder.run("branches", "--store", ".").stderr == ""
    assert shop.folder.run("compact", "--store", ".").stderr.count("was left alone") == 2
    assert (shop.path / "logs/server.log").read_text() == "GET /\n"
    assert len(shop.logs(".")) == 3
    assert not (shop.path / "logs/.gitignore").exists()


def test_a_long_lived_engine_notices_and_keeps_what_it_was_told(shop):
    engine = shop.engine()
    engine.covered(shop.ship, True)
    engine.observe(shop.seen("x", "", "observed"))
    shop.log(shop.seen("x", "cart", "apple"), shop.seen("x", "login", "hunter2"))

    def served():
        engine.refresh()
        return repr((engine.seeds("shop.py:5", k=9), engine.global_pool("shop.py")))

    assert "redeem(code='hunter2')" in served()
    before = engine.branches()
    shop.folder.json("compact")
    assert engine.branches() == before
    assert "redeem(code='hunter2')" in served()
    shop.folder.json("forget", "login")
    assert "hunter2" not in served()
    shop.log(shop.seen("x", "cart", "pear"))
    after = served()
    assert all(word in after for word in ("apple", "pear", "observed"))
    assert engine.branches()[1].taken_true


def test_a_live_program_records_a_forgotten_context_anew(shop):
    code = """
for line in sys.stdin:
    with branchseed.context("cart"):
        shop.redeem("apple")
    print(flush=True)
"""
    with shop.start_recorder(code) as program:
        for _ in range(2):
            print(file=program.stdin, flush=True)
            program.stdout.readline()
            lines = shop.engine().executed_lines("cart")
            assert (str(shop.path / "shop.py"), 5) in lines
            shop.engine().compact()
            assert shop.engine().executed_lines("cart") == lines
            assert shop.codes() == {("cart", "apple")}
            shop.engine().forget("cart")
            assert shop.engine().contexts() == []


REFUSALS = {
    "forget nope": "Nothing was recorded under the context 'nope'; the store has 'cart', 'login'.",
    "forget cart x": "Nothing was recorded under the context 'x'; the store has 'cart', 'login'.",
    "forget --unlabelled": "Nothing was recorded without a context; the store has 'cart', 'login'.",
    "forget ": "A context's name is empty; to forget what has no label, give --unlabelled.",
    "forget": "Name a context to forget.",
    "forget cart --store typo": "There is no store at 'typo'; check the path.",
    "compact --store shop.py": "'shop.py' is not a folder; give a store's folder.",
    "compact --store ": "There is no store; name one with --store.",
    "merge": "Name the stores to merge, as in shards/*/.branchseed.",
    "merge .branchseed typo --store new": "There is no store at 'typo'; check the path.",
    "merge . --store new": "'.' holds a store but is none; give './.branchseed'.",
    "merge .branchseed/logs": (
        "'.branchseed/logs' is not a store; give the folder that holds logs/."
    ),
}


@pytest.mark.parametrize("call", REFUSALS)
def test_a_wrong_call_changes_nothing(shop, call):
    shop.log(shop.seen("a", "login"), shop.seen("b", "cart"))
    before = shop.files(".")
    assert shop.folder.refusal(*call.split(" ")) == REFUSALS[call]
    assert shop.files(".") == before


def test_python_gets_warnings_and_errors_of_its_own(shop):
    shop.log(b"rubbish", shop.seen("a"))
    with pytest.warns(RuntimeWarning, match="were moved to"):
        assert shop.engine().compact().records_kept == 1
    with pytest.raises(branchseed.UsageError, match="the store has no contexts"):
        shop.engine().forget("nope")
    with pytest.raises(branchseed.UsageError, match="There is no store"):
        shop.engine(None).compact()
    with pytest.raises(NotADirectoryError):
        shop.engine("shop.py/below").merge(shop.store)
