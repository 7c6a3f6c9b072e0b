"""Written tests run under plain pytest, among the user's real files and tests."""

import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from branchseed.explore import carried
from branchseed.explore.session import Options, explore
from branchseed.explore.writer import preamble

REMOVERS = """
    import atexit, glob, os, pathlib, shutil, tempfile

    def guarded():
        if os.path.exists("data/kept"):
            os.remove("data/kept")

    def quietly():
        shutil.rmtree("data", ignore_errors=True)

    def at_home():
        pathlib.Path("~/kept").expanduser().unlink(missing_ok=True)

    def temporary():
        for path in glob.glob(tempfile.gettempdir() + "/kep*"):
            os.remove(path)

    def at_exit():
        atexit.register(shutil.rmtree, "data", True)

    class Cleaner:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            shutil.rmtree("data", ignore_errors=True)
"""
FOUND_AT_IMPORT = {
    "folder": 'PATH = os.path.abspath("data/kept")',
    "home": 'PATH = os.path.expanduser("~/kept")',
    "temporary": 'PATH = os.path.join(tempfile.gettempdir(), "kept")',
    "variable": 'PATH = os.environ.get("APP_FILE", "kept")',
    "settings": 'PATH = open(os.path.dirname(__file__) + "/.env").read().strip().split("=")[1]',
}


@pytest.fixture
def precious(project, home, monkeypatch):
    """Real files. They must be whole when the test ends."""
    paths = [Path("data/kept").absolute(), home / "kept", home.parent / "tmp" / "kept"]
    os.mkdir("data")
    for path in paths:
        path.write_text("precious")
    monkeypatch.setenv("APP_FILE", str(paths[0]))
    Path(".env").write_text(f"APP_FILE={paths[0]}\n")
    yield
    assert [path.read_text() for path in paths] == ["precious"] * 3


@pytest.mark.usefixtures("precious")
def test_a_test_removes_nothing_real(generate):
    assert generate("removers", REMOVERS, pool="none", budget=30).tests >= 6


@pytest.mark.usefixtures("precious")
@pytest.mark.parametrize("line", FOUND_AT_IMPORT.values(), ids=FOUND_AT_IMPORT)
def test_a_path_that_was_found_at_import_is_the_test_s_own(generate, run_pytest, line):
    text = f"import os, tempfile\n{line}\ndef save():\n"
    text += "    os.makedirs(os.path.dirname(PATH) or '.', exist_ok=True)\n"
    text += "    with open(PATH, 'w') as file:\n        return file.write('new')"
    assert "assert save() == 3" in generate("app", text, pool="none", budget=5).text
    run_pytest(1, before="import app")


@pytest.mark.parametrize("place", ["'shop.db'", "os.path.dirname(__file__) + '/shop.db'"])
def test_a_database_that_was_opened_at_import_keeps_its_rows(generate, run_pytest, place):
    text = f"""
        import os, sqlite3

        database = sqlite3.connect({place})
        database.execute("create table if not exists orders(id)")

        def count():
            return database.execute("select count(*) from orders").fetchone()[0]

        def clear():
            database.execute("delete from orders")
            database.commit()
    """
    real = sqlite3.connect("shop.db", isolation_level=None)
    real.execute("create table orders as select 7 as id")
    written = generate("shop", text, pool="none", budget=5).text
    run_pytest(2, before="import shop")
    assert "assert count() == 0" in written
    assert real.execute("select id from orders").fetchall() == [(7,)]
    real.close()


def test_a_file_that_may_be_there_later_is_left_alone(generate, run_pytest, tmp_path):
    text = f"""
        import os, pathlib

        HERE = pathlib.Path(__file__).parent
        if (HERE / "stale.lock").exists():
            (HERE / "stale.lock").unlink()

        def beside():
            if (HERE / "cache").exists():
                (HERE / "cache").unlink()

        def pattern():
            for path in HERE.glob("*.part"):
                path.unlink()

        def elsewhere():
            if os.path.exists({str(tmp_path / "far")!r}):
                os.remove({str(tmp_path / "far")!r})

        def fine():
            return 1
    """
    report = generate("sweep", text, pool="none", budget=20)
    later = [Path("stale.lock"), Path("cache"), Path("a.part"), tmp_path / "far"]
    for path in later:
        path.touch()
    run_pytest(report.tests)
    assert all(path.exists() for path in later)
    assert list(report.lost) == ["looked for files that may differ when the test runs"]


def test_a_library_s_own_idea_of_the_home_folder_is_not_followed(generate, home, monkeypatch):
    library = home.parent / "site-packages"
    library.mkdir()
    text = "import os\nPATH = os.path.expanduser('~/kept')\ndef reset(): open(PATH, 'w').close()"
    (library / "keeper.py").write_text(text)
    (home / "kept").write_text("precious")
    monkeypatch.syspath_prepend(library)
    monkeypatch.setenv("PYTHONPATH", str(library))
    text = "import keeper\ndef reset():\n    keeper.reset()\ndef fine():\n    return 1"
    assert generate("app", text, pool="none", budget=9).lost == {
        "wrote outside the scratch folder": 1
    }
    assert (home / "kept").read_text() == "precious"


SETTERS = """
    import decimal, gc, itertools, locale, logging, os, random, signal, socket, sys, warnings

    RATES = {"vat": 20}
    _ids = itertools.count(1)

    def rate(): RATES["vat"] = 99
    def next_id(): return next(_ids)
    def debug(): os.environ["APP_MODE"] = "debug"
    def quiet(): logging.disable(logging.CRITICAL)
    def loud(): logging.getLogger("shop").setLevel(logging.DEBUG)
    def coarse(): decimal.getcontext().prec = 2
    def leave(): os.chdir("..")
    def private(): os.umask(0o077)
    def shallow(): sys.setrecursionlimit(400)
    def impatient(): socket.setdefaulttimeout(3)
    def deaf(): signal.signal(signal.SIGTERM, signal.SIG_IGN)
    def messy(): gc.disable()
    def seeded(): random.seed(1)
    def extend(): sys.path.append("more")
    def old(): warnings.warn("old", DeprecationWarning)
"""
THEIRS = """
    import decimal, gc, logging, os, random, signal, socket, sys

    def reading():
        os.umask(mask := os.umask(0))
        variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
        return (
            variables, os.getcwd(), mask, decimal.getcontext().prec, gc.isenabled(),
            logging.root.manager.disable, logging.getLogger("shop").level, random.getstate(),
            sys.getrecursionlimit(), socket.getdefaulttimeout(), signal.getsignal(15), sys.path[:],
        )

    BEFORE = reading()

    def test_nothing_has_changed():
        assert reading() == BEFORE
        import app
        assert app.RATES == {"vat": 20}
        assert app.next_id() == 1
"""


@pytest.mark.parametrize("at_import", ["", "    debug(); coarse(); loud(); private()\n"])
def test_the_user_s_tests_meet_nothing_changed(generate, project, run_pytest, at_import):
    report = generate("app", SETTERS + at_import, pool="none", budget=60)
    assert not report.lost
    project("test_zz", THEIRS)
    run_pytest(report.tests + 1, "-W", "error")
    for name in ("rate", "next_id", "quiet", "shallow", "impatient", "deaf", "messy"):
        assert f"assert {name}()" in report.text
    assert "pytest.warns(DeprecationWarning)" in report.text


def test_state_of_the_user_s_tests_is_neither_met_nor_cleared(generate, project, run_pytest):
    text = "USERS = {}\ndef size():\n    return len(USERS)\ndef clear():\n    USERS.clear()"
    generate("app", text, pool="none", budget=9)
    project("test_zz", "import app\napp.USERS['ann'] = 1\ndef test_ann():\n    assert app.USERS")
    run_pytest(3)


def test_a_module_that_cannot_be_imported_twice_shares_its_copy(generate, run_pytest):
    text = """
        import builtins

        assert not hasattr(builtins, "imported_once")
        builtins.imported_once = True
        SEEN = [object()]

        def add():
            SEEN.append(1)

        def double(n: int):
            return 2 * n
    """
    report = generate("once", text, pool="none", budget=9)
    assert "double(" in report.text
    assert "add(" not in report.text.partition("def test_")[2]
    run_pytest(1, before="import once")


def test_any_order_folder_checkout_and_day(generate, project, run_pytest, tmp_path):
    text = """
        import datetime, itertools, os, pathlib, random, time

        STARTED = datetime.date.today()
        _ids = itertools.count(1)

        def next_id(big: bool):
            return next(_ids) * (10 if big else 1)

        def weekend():
            return datetime.date.today().weekday() >= 5

        def morning():
            return datetime.datetime.now().hour < 12

        def started():
            return str(STARTED)

        def zone():
            return str(datetime.datetime.fromtimestamp(0)), time.strftime("%Z")

        def lucky():
            return "yes" if random.random() < 0.5 else "no"

        def configured():
            return os.path.exists("words.txt"), os.environ.get("STAGE")

        def here():
            return str(pathlib.Path(__file__).resolve().parent)

        def words():
            return (pathlib.Path(__file__).parent / "words.txt").read_text()
    """
    project("pkg/__init__", "")
    for name in ("words.txt", "pkg/words.txt"):
        Path(name).write_text("elm")
    report = generate("pkg/days", text, pool="none", budget=40)
    assert report.tests >= 10
    assert report.needs == ("time-machine",)
    assert 'assert words() == "elm"' in report.text
    project("conftest", "def pytest_collection_modifyitems(items):\n    items.reverse()")
    moved = shutil.copytree(".", tmp_path / "moved")
    for moment, zone in (("2031-03-02 01:00", "Asia/Tokyo"), ("2040-02-29 17:00", "UTC")):
        before = f"import time_machine; time_machine.travel('{moment}+00:00').start()"
        run_pytest(report.tests, str(moved), before=before, cwd=tmp_path, TZ=zone, STAGE="live")


def test_an_import_that_finds_no_service_finds_none_in_the_test(project, run_pytest):
    import socket

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        text = f"""
            import socket

            try:
                cache = socket.create_connection({server.getsockname()})
            except OSError:
                cache = None

            def flush():
                return cache and cache.send(b"FLUSH")
        """
        project("cached", text)
        Path("test_written.py").write_text(explore(Options("cached", "none", budget=3)).text)
        run_pytest(1)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_every_helper_fits_a_written_file(tmp_path):
    names = [name for name, value in vars(carried).items() if hasattr(value, "__wrapped__")]
    text = "\n\n\n".join(map(preamble._helper, names))
    assert len(names) >= 10
    assert max(map(len, text.splitlines())) <= 88
    assert "->" not in text


def test_a_file_that_is_left_open_warns_in_no_later_test(generate, project, run_pytest):
    text = "def start():\n    held = [open('log', 'w')]\n    held.append(held)\n    return 1\n"
    report = generate("journal", text, pool="none", budget=3)
    project("test_zz", "import gc\ndef test_later():\n    gc.collect()")
    run_pytest(report.tests + 1, "-W", "error")


def test_a_thread_s_number_is_not_pinned(generate, run_pytest):
    text = "import threading\ndef make():\n    return threading.Thread().name, 'made'\n"
    report = generate("threads", text, pool="none", budget=3)
    run_pytest(report.tests, before="import threading; [threading.Thread() for _ in range(50)]")


@pytest.mark.parametrize(
    "call", ["os.setuid(number)", "os.dup2(0, number)", "os.close(number)", "os.waitpid(-1, 0)"]
)
def test_what_would_act_on_pytest_s_own_process_is_patched(generate, call):
    text = f"import os\ndef act(number: int):\n    if number > 0:\n        {call}\n        return 1"
    report = generate("daemon", text)
    assert f'mock.patch("{call.partition("(")[0]}"' in report.text
    assert not report.missed


def test_code_that_asks_for_a_stream_s_descriptor_is_tested_without_capsys(generate):
    text = "import sys\ndef check():\n    print('a')\n    return sys.stdout.fileno() > 0"
    written = generate("streams", text).text
    assert "assert check() is True" in written
    assert "capsys" not in written


def test_no_real_folder_is_passed_to_a_module_that_removes_trees(generate):
    text = """
        import os, shutil

        def remove(name: str):
            if name == "/":
                return "refused"
            if name == "../..":
                return "refused too"
            shutil.rmtree(os.path.join("themes", name), ignore_errors=True)
            return "removed"
    """
    report = generate("themes", text, budget=100)
    assert "removed" in report.text
    assert "refused" not in report.text
    assert [each.cause for each in report.missed] == ["only ill-formed calls"] * 2
