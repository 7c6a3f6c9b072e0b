"""Kills, full disks, read-only folders, flipped bytes, and processes that meet at any moment."""

import contextlib
import ctypes
import itertools
import os
import resource
import shutil
import signal
import subprocess
import warnings

import pytest

UPKEEP = [["compact"], ["forget", "login"], ["merge", "shard"]]
THREE_CALLS = "for n in range(3): print(n, shop.redeem(n))"
PRINTED = "0 refused\n1 refused\n2 refused\n"
RECORD_LINES = "for line in sys.stdin: print(shop.redeem(line.strip()))"


def fill(shop):
    """Makes a store and a shard, and returns the values of the store."""
    shutil.rmtree(shop.store, ignore_errors=True)
    shop.log(shop.seen("apple", "cart"), shop.seen("hunter2", "login"))
    shop.log(shop.seen("hunter2", "login"), b"rubbish", shop.seen("plain"))
    if not shop.logs("shard"):
        shop.log(shop.seen("pear", "cart"), store="shard")
    return {("cart", "apple"), ("login", "hunter2"), ("", "plain")}


def finish(process):
    """Its status and its two streams."""
    streams = process.communicate(timeout=120)
    return process.returncode, *streams


def has_stopped(process):
    """Waits until it stops or ends."""
    event = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    return event.si_code == os.CLD_STOPPED


def record(recorder, code):
    print(code, file=recorder.stdin, flush=True)
    assert recorder.stdout.readline() == "refused\n"


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("words", UPKEEP, ids=" ".join)
def test_upkeep_that_breaks_off_at_any_step_loses_nothing(shop, words, fault):
    gone = {("login", "hunter2")} if "forget" in words else set()
    added = {("cart", "pear")} if "merge" in words else set()
    for step in itertools.count(1):
        before = fill(shop)
        command = shop.start(shop.folder.program, *words, variables=shop.fault(fault, step))
        status, _, errors = finish(command)
        assert before - gone <= shop.codes() <= before | added
        assert shop.on_disk("rubbish")
        if status == 0:
            break
        if fault == "full":
            assert status == 1
            assert errors.endswith(": No space left on device\n")
            assert not list(shop.store.rglob("*draft"))
        else:
            assert status == -signal.SIGKILL
        shop.folder.run(*words)
        assert shop.codes() == (before | added) - gone
        assert shop.on_disk("hunter2") != bool(gone)
        assert len(shop.logs()) == 1
        assert not list(shop.store.rglob("*draft"))
    assert step > 15


@pytest.mark.filterwarnings("ignore:.*were no sound records")
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_recorder_that_breaks_off_at_any_step_keeps_what_it_wrote(shop, fault):
    for step in itertools.count(1):
        shutil.rmtree(shop.store, ignore_errors=True)
        recorder = shop.start_recorder(THREE_CALLS, variables=shop.fault(fault, step))
        status, printed, errors = finish(recorder)
        codes = sorted(code for _, code in shop.codes())
        assert codes == list(range(len(codes)))
        if fault == "kill":
            assert len(codes) >= printed.count("refused")
        else:
            assert (status, printed) == (0, PRINTED)
            assert errors.count("\n") == errors.count("cannot write") == (len(codes) < 3)
        # Whatever was half made, the next writer leaves nothing for git to see.
        shop.engine().merge(shop.log(shop.seen("later"), store="shard").parent.parent)
        for part in ("logs", "cache"):
            assert (shop.store / part / ".gitignore").read_text().strip() == "*"
        if status == 0 and not errors:
            break
    assert step > 15


def test_an_index_that_is_killed_at_any_step_leaves_no_wrong_cache(shop):
    expected = shop.engine(None).branches()
    for step in itertools.count(1):
        shutil.rmtree(shop.store, ignore_errors=True)
        command = shop.start(shop.folder.program, "index", variables=shop.fault("kill", step))
        status = finish(command)[0]
        assert shop.engine().branches() == expected
        if status == 0:
            break
    assert step > 5


@pytest.mark.parametrize("words", UPKEEP[:2], ids=" ".join)
def test_a_recorder_and_a_reader_go_on_at_any_step_of_upkeep(shop, words):
    recorder = shop.start_recorder(RECORD_LINES, "live")
    engine = shop.engine()
    for step in itertools.count(1):
        if step % 8 == 0:  # Before it backs off.
            finish(recorder)
            recorder = shop.start_recorder(RECORD_LINES, "live")
        expected = fill(shop) - {("login", "hunter2")}
        record(recorder, f"before {step}")
        command = shop.start(shop.folder.program, *words, variables=shop.fault("stop", step))
        stopped = has_stopped(command)
        record(recorder, f"during {step}")
        expected |= {("live", f"before {step}"), ("live", f"during {step}")}
        assert shop.codes() >= expected
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            engine.refresh()
        command.send_signal(signal.SIGCONT)
        assert finish(command)[0] == 0
        record(recorder, f"after {step}")
        assert shop.codes() >= expected | {("live", f"after {step}")}
        assert engine.dump() == shop.engine().dump()
        if not stopped:
            break
    assert finish(recorder) == (0, "", "")
    assert step > 15


def test_compacting_at_any_step_of_a_recorder_loses_nothing(shop):
    shop.log(shop.seen("old"))
    shop.engine().index()
    for step in itertools.count(1):
        recorder = shop.start_recorder(THREE_CALLS, str(step), variables=shop.fault("stop", step))
        stopped = has_stopped(recorder)
        command = shop.start(shop.folder.program, "compact")
        with contextlib.suppress(subprocess.TimeoutExpired):  # It waits for a record in the making.
            command.wait(timeout=0.5)
        recorder.send_signal(signal.SIGCONT)
        assert finish(recorder) == (0, PRINTED, "")
        assert finish(command)[::2] == (0, "")
        assert shop.codes() >= {(str(step), n) for n in range(3)}
        if not stopped:
            break
    assert step > 10


@pytest.mark.parametrize("words", [["dump"], ["merge", ".branchseed", "--store", "new"]], ids=str)
def test_compacting_at_any_step_of_a_reader_hides_nothing(shop, words):
    for step in itertools.count(1):
        shutil.rmtree(shop.path / "new", ignore_errors=True)
        expected = fill(shop)
        reader = shop.start(shop.folder.program, *words, variables=shop.fault("stop", step))
        stopped = has_stopped(reader)
        shop.folder.json("compact")
        reader.send_signal(signal.SIGCONT)
        status, printed, _ = finish(reader)
        found = printed if "dump" in words else repr(shop.codes("new"))
        assert status == 0
        assert all(code in found for _, code in expected)
        if not stopped:
            break
    assert step > 2


def test_many_writers_and_compactions_at_once(shop):
    shop.log(shop.seen("old"))
    code = """
import os, time
def work(name):
    for n in range(8):
        shop.redeem(f"{name} {n}")
        time.sleep(0.02)
child = os.fork()
work(bool(child))
if child: os.wait()
"""
    writers = [shop.start_recorder(code, str(number)) for number in range(8)]
    while any(writer.poll() is None for writer in writers):
        pair = [shop.start(shop.folder.program, "compact") for _ in range(2)]
        assert [finish(command)[::2] for command in pair] == [(0, "")] * 2
    assert [finish(writer) for writer in writers] == [(0, "", "")] * 8
    assert shop.codes() - {("", "old")} == {
        (str(number), f"{name} {n}")
        for number in range(8)
        for name in (True, False)
        for n in range(8)
    }


def test_a_limit_on_file_size_kills_nothing(shop):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    code = "import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n" + THREE_CALLS
    status, printed, errors = finish(shop.start_recorder(code, "c" * 30, preexec_fn=limit))
    assert (status, printed) == (0, PRINTED)
    [warning] = errors.splitlines()
    assert warning.endswith("File too large; this process goes on unrecorded.")
    assert ("c" * 30, 0) in shop.codes()

    before = fill(shop)
    assert shop.folder.run("branches", preexec_fn=limit).returncode == 0
    assert shop.folder.run("merge", "shard", preexec_fn=limit).returncode == 1
    assert shop.codes() == before


def obey_permissions():
    """Root stays the owner of the test's files, but loses its right to ignore their modes."""
    drop_from_bounding_set, override, read_and_search = 24, 1, 2
    if os.geteuid() == 0:
        for capability in (override, read_and_search):
            assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0


def test_a_read_only_store(shop):
    shop.log(shop.seen("apple", "cart"))
    shop.log(shop.seen("pear", "cart"))
    for path in [shop.store, *shop.store.rglob("*")]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    before = shop.files()

    def run(*words):
        return shop.folder.run(*words, preexec_fn=obey_permissions)

    status, printed, errors = finish(shop.start_recorder(THREE_CALLS, preexec_fn=obey_permissions))
    assert (status, printed) == (0, PRINTED)
    assert errors == (
        f"branchseed: cannot write {shop.store}/logs: Permission denied; "
        "this process goes on unrecorded.\n"
    )
    dump = run("dump")
    assert (dump.stderr, "apple" in dump.stdout) == ("", True)
    for words in (["compact"], ["forget", "cart"]):
        result = run(*words)
        assert (result.returncode, result.stdout) == (1, "")
        assert result.stderr.endswith(": Permission denied\n")
    assert run("merge", ".branchseed", "--store", "new").returncode == 0
    assert shop.files() == before
    assert shop.codes("new") == {("cart", "apple"), ("cart", "pear")}


def test_a_log_that_cannot_be_read_is_named_and_never_removed(shop):
    shop.log(shop.seen("apple", "cart"))
    locked = shop.log(shop.seen("pear", "cart"))
    locked.chmod(0)
    dump = shop.folder.run("dump", preexec_fn=obey_permissions)
    assert "apple" in dump.stdout
    assert dump.stderr == f"branchseed: warning: {locked} cannot be read: Permission denied.\n"
    result = shop.folder.run("forget", "cart", preexec_fn=obey_permissions)
    assert (result.returncode, len(shop.logs())) == (1, 2)
    assert str(locked) in result.stderr


def test_any_flipped_byte_of_a_log_costs_one_record_and_is_kept(shop):
    records = [shop.seen(n) for n in range(3)]
    whole = b"".join(records)
    for at in range(len(whole)):
        hit = at // len(records[0])
        shutil.rmtree(shop.store, ignore_errors=True)
        flipped = whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]
        shop.log(flipped)
        expected = {("", n) for n in range(3) if n != hit}
        assert shop.codes() == expected
        with pytest.warns(RuntimeWarning, match="were moved to"):
            shop.engine().compact()
        assert shop.codes() == expected
        [kept] = shop.store.glob("damaged/*.bin")
        assert kept.read_bytes() == flipped[hit * len(records[0]) :][: len(records[0])]


def test_damage_at_the_end_of_a_log_is_named_but_an_unfinished_record_is_not(shop):
    log = shop.log(shop.seen("apple"), shop.seen("pear")[:-1])
    assert shop.folder.run("branches").stderr == ""
    log.write_bytes(log.read_bytes() + b"?")
    assert f"{log} is damaged" in shop.folder.run("branches").stderr


def test_any_flipped_byte_or_cut_of_the_cache_is_mended(shop):
    expected = shop.engine().branches()
    [cache] = shop.store.glob("cache/index-*")
    whole = cache.read_bytes()
    for at in range(len(whole)):
        for wrong in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]):
            cache.write_bytes(wrong)
            assert shop.engine().branches() == expected
            assert cache.read_bytes() == whole
