import os
import socket

import pytest

from branchseed.explore.conditions import Reset, Use
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.protocol import Stage
from branchseed.generation.scripts import Script

TOOLS = """
    import multiprocessing, os, pathlib, shutil, signal, socket, sqlite3, subprocess, sys
    import tempfile, threading, time

    SEEN = []

    def sign(number):
        if number > 10:
            return "big"
"""


def run(box, *lines, **how):
    return box.run(Script(lines), **how)


def value(box, *lines):
    return run(box, *lines, observe=True).checks[1].text


def test_distances_and_lines(sandbox):
    result = run(sandbox(TOOLS), "sign(4)")
    distances = {outcome: distance for (_, outcome), distance in result.distances.items()}
    assert distances[False] == 0 < distances[True]
    assert result.lines == {8}


def test_nothing_outside_the_scratch_folder_is_changed(sandbox, tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "kept").write_text("as it was")
    box = sandbox(TOOLS)
    kept, new = repr(str(folder / "kept")), repr(str(folder / "new"))
    opened = f"os.open({str(folder)!r}, os.O_RDONLY)"
    for lines in (
        [f"open({kept}, 'a')"],
        [f"pathlib.Path({new}).write_text('x')"],
        [f"open(os.path.relpath({new}), 'w')"],
        [f"os.remove({kept})"],
        [f"os.truncate({kept}, 0)"],
        [f"os.chmod({kept}, 0)"],
        [f"os.rename({kept}, 'mine')"],
        [f"os.mkdir({new})"],
        [f"os.mkfifo({new})"],
        [f"shutil.rmtree({str(folder)!r})"],
        [f"sqlite3.connect({new})"],
        [f"os.symlink({kept}, 'link')", "open('link', 'w')"],
        [f"os.link({kept}, 'link')"],
        [f"os.chdir({str(folder)!r})", "open('new', 'w')"],
        [f"os.open('new', os.O_WRONLY | os.O_CREAT, dir_fd={opened})"],
        [f"os.remove('kept', dir_fd={opened})"],
    ):
        assert run(box, *lines).unfit == "wrote outside the scratch folder", lines
    assert os.listdir(folder) == ["kept"]
    assert (folder / "kept").read_text() == "as it was"


def test_each_test_has_an_empty_folder_to_write_in(sandbox):
    box = sandbox(TOOLS)
    result = run(box, "os.mkdir('a')", "open('a/b', 'w').close()", "tempfile.mkstemp()")
    assert (result.unfit, result.raised, result.uses) == ("", None, Use.PLACE)
    assert value(box, "os.listdir()") == "result == []"


def test_the_network_is_refused(sandbox):
    box = sandbox(TOOLS)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = server.getsockname()
        for line in (f"socket.socket().connect({address})", f"socket.create_connection({address})"):
            assert run(box, line).unfit == "used the network"
        assert run(box, "socket.socket()").unfit == "used the network"
        with pytest.raises(BlockingIOError):
            server.accept()


def test_new_processes_are_refused(sandbox, tmp_path):
    box = sandbox(TOOLS)
    mark = str(tmp_path / "mark")
    for line in (
        f"subprocess.run(['touch', {mark!r}])",
        f"os.system('touch {mark}')",
        f"os.execvp('touch', ['touch', {mark!r}])",
        f"os.fork() or os._exit(os.mkdir({mark!r}) or 0)",
        f"multiprocessing.get_context('spawn').Process(target=os.mkdir, args=[{mark!r}]).start()",
    ):
        assert run(box, line).unfit == "started or signalled a process", line
    assert not os.path.exists(mark)


def test_the_next_test_runs_after_any_accident(sandbox):
    box = sandbox(TOOLS, seconds=0.05)
    for line, reason in {
        "while True: pass": "hung",
        "sum(range(10**12))": "hung",
        "threading.Event().wait()": "hung",
        "signal.alarm(30)": "left an alarm set",
        "sys.stdout.close()": "closed a standard stream",
        "time.sleep(60)": "slept too long",
        "os._exit(0)": "crashed",
        "os.abort()": "crashed",
        "bytearray(1 << 32)": "ran out of memory",
        "(lambda f: f(f))(lambda f: f(f))": "ran out of stack",
        "raise KeyboardInterrupt": "raised KeyboardInterrupt",
        "open(1, 'w').close()": "took a number for a file descriptor",
        "threading.Timer(60, print).start()": "left a thread running",
    }.items():
        assert run(box, line).unfit == reason, line
        assert value(box, "sign(11)") == "result == 'big'"


def test_input_is_empty_and_output_is_swallowed(sandbox, capfd):
    box = sandbox(TOOLS)
    assert run(box, "input()").raised.name == "EOFError"
    assert value(box, "print('noise', flush=True)", "os.write(2, b'noise')") == "result == 5"
    assert capfd.readouterr() == ("", "")


def test_changed_state_is_undone(sandbox):
    box = sandbox(TOOLS)
    assert not run(box, "sign(1)").uses
    assert run(box, "SEEN.append(1)").resets == {Reset("sample.SEEN", "[]")}
    assert value(box, "SEEN") == "result == []"


def test_each_kind_of_state_is_noticed(sandbox, project):
    project("other", "TABLE = {'deep': [[[[[[0]]]]]]}")
    text = """
        import contextvars, functools, io, itertools, random, sqlite3, time, other

        numbers, ring, dice = itertools.count(), itertools.cycle("ab"), random.Random(1)
        letters, buffer, raw = (c for c in "abc"), io.StringIO(), bytearray(1)
        user, large = contextvars.ContextVar("user"), list(range(1000))
        database = sqlite3.connect(":memory:")

        class Plain:
            made = 0
        plain = Plain()

        @functools.cache
        def settings():
            return {}

        def counter():
            count = 0
            def tick():
                nonlocal count
                count += 1
            return tick
        tick = counter()

        def remember(seen=[], timer=time.monotonic, choose=random.choice):
            seen.append(1)
    """
    with sandbox(text).another(Stage.CHECK) as box:
        for line in (
            *("next(numbers)", "next(ring)", "dice.random()", "next(letters)", "tick()"),
            *("buffer.write('a')", "raw[0] = 1", "user.set(1)", "large[500] = 0", "remember()"),
            *("database.execute('create table t(x)')", "plain.x = 1"),
            *("settings()", "other.TABLE['deep'][0][0][0][0][0][0] = 1", "tick.calls = 1"),
        ):
            assert run(box, line).uses == Use.STATE, line
        assert run(box, "Plain.made += 1").resets == {Reset("sample.Plain.made", "0")}
        for line in (
            "Plain()",
            "counter()()",
            "vars(plain)",
            "sorted(large)",
            "plain.made",
            "time.monotonic()",
        ):
            assert not run(box, line).uses, line


def test_a_change_to_another_library_is_noticed(sandbox):
    text = """
        import json, mimetypes
        from copyreg import dispatch_table

        def patch():
            json.dumps = repr

        def patch_late():
            import textwrap
            textwrap.fill = repr
    """
    with sandbox(text).another(Stage.CHECK) as box:
        for line in (
            "patch()",
            "patch_late()",
            "mimetypes.add_type('text/x-odd', '.odd')",
            "dispatch_table[1] = 1",
        ):
            assert run(box, line).unfit == "changed the state of another library", line
        assert not run(box, "mimetypes.guess_type('a.txt')", "json.dumps({})").unfit


def test_waiting_for_the_clock_ends(sandbox):
    result = run(sandbox(TOOLS, seconds=20), "while time.time() < 2e9: pass")
    assert result.unfit == "waited for the clock"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "import absent_package",
            "it raised ModuleNotFoundError: No module named 'absent_package' at sample.py:1",
        ),
        ("raise SystemExit(2)", "it raised SystemExit: 2 at sample.py:1"),
        ("import os; os._exit(0)", "crashed"),
    ],
)
def test_a_module_that_cannot_be_imported(sandbox, text, reason):
    with pytest.raises(ExploreError) as caught:
        sandbox(text)
    assert str(caught.value) == f"Cannot import sample: {reason}."


def test_a_loop_that_has_been_seen_to_hang_is_cut_short(sandbox):
    box = sandbox("def spin(turns):\n    while turns:\n        turns -= 1\n    return 'done'")
    first, second = run(box, "spin(-1)"), run(box, "spin(-2)")
    assert (first.has_timed_out, second.unfit, second.has_timed_out) == (True, "hung", False)
    assert second.lines == {2, 3}


def test_a_long_loop_that_gets_somewhere_new_may_end(sandbox):
    box = sandbox("def spin(turns):\n    while turns:\n        turns -= 1\n    return 'done'")
    assert [run(box, f"spin({turns})").unfit for turns in (30_000, 60_000)] == ["", ""]


def test_a_search_puts_plain_state_back_and_keeps_its_process(sandbox):
    text = """
        import os
        SEEN = [object()]
        class Till:
            drawer = object()
        def use():
            SEEN.append(1)
            Till.drawer, Till.key = None, 1
            return os.getpid()
        def look():
            return os.getpid() if len(SEEN) == 1 and Till.drawer and not hasattr(Till, "key") else 0
    """
    box = sandbox(text)
    assert value(box, "use()") == value(box, "look()")


@pytest.mark.parametrize(
    ("change", "reading", "use"),
    [
        ("os.environ['MODE'] = 'a'", "os.environ.get('MODE')", Use.PLACE),
        ("os.chdir('..')", "os.path.basename(os.getcwd())", Use.PLACE),
        ("signal.signal(2, print)", "signal.getsignal(2) is print", Use.INTERPRETER),
        ("logging.basicConfig(level=5)", "logging.root.level", Use.LOGGING),
    ],
)
def test_a_search_puts_settings_back_without_a_new_fork(sandbox, change, reading, use):
    box = sandbox("import logging, os, signal")
    before = value(box, f"os.getpid(), {reading}")
    assert use in run(box, change).uses
    assert value(box, f"os.getpid(), {reading}") == before


def test_a_case_that_detaches_the_input_or_changes_a_handler_leaves_nothing(sandbox):
    box = sandbox("import io, logging, sys\nlogging.basicConfig()")
    assert not run(box, "sys.stdin = io.TextIOWrapper(sys.stdin.detach())").unfit
    assert value(box, "sys.stdin.read()") == "result == ''"
    run(box, "logging.root.setLevel(5)", "logging.root.handlers[0].setLevel(5)")
    assert value(box, "logging.root.handlers[0].level") == "result == 0"


def test_a_guarded_function_that_a_class_keeps_is_no_method(sandbox):
    box = sandbox("import os\nclass Pipe:\n    close = os.close")
    assert value(box, "Pipe().close(os.pipe()[0])") == "result is None"
