"""How a written test keeps what a module holds apart from other tests."""

import pytest

from branchseed.engine import Engine
from branchseed.explore.sandbox.protocol import Stage

COUNTING = """
    SEEN = {}

    class Ticket:
        issued = 0

        def __init__(self, owner: str):
            Ticket.issued += 1
            self.number = Ticket.issued
            if owner in SEEN:
                raise ValueError("one each")
            SEEN[owner] = self.number
"""


def test_named_state_is_set_back_without_a_new_import(generate, run_pytest):
    report = generate("tickets", COUNTING)
    assert 'monkeypatch.setattr("tickets.Ticket.issued", 0)' in report.text
    assert 'monkeypatch.setattr("tickets.SEEN", {})' in report.text
    assert "_fresh_import" not in report.text
    before = """
import atexit, os, tickets
tickets.Ticket("alice")
atexit.register(lambda: (tickets.SEEN, tickets.Ticket.issued) == ({"alice": 1}, 1) or os._exit(9))
"""
    run_pytest(report.tests, "test_written.py", before=before)


def test_a_container_with_a_second_name_needs_a_new_import(generate):
    report = generate("tickets", COUNTING + "    ALSO = [SEEN]\n")
    assert 'setattr("tickets.SEEN"' not in report.text
    assert "_fresh_import" in report.text


def test_no_text_of_the_module_is_copied_but_a_plain_word(generate):
    text = """
        address = "postgres://db.example/shop"

        def move(to: str):
            global address
            address = to
            return len(address)
    """
    assert "postgres" not in generate("places", text).text


def test_only_a_test_that_leaves_an_object_with_a_finaliser_collects_it(generate):
    text = """
        class Handle:
            def __del__(self):
                pass

        def opened():
            return Handle()

        def double(n: int):
            return 2 * n
    """
    written = generate("handles", text).text
    assert "@_finalised()\ndef test_opened" in written
    assert "\n\n\ndef test_double" in written
    assert "_fresh_import" not in written


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("import dimmer", "pass"),
        ("from urllib.parse import urlsplit", "urlsplit('//a/b')"),
        ("import weakref; seen = weakref.WeakKeyDictionary()", "seen[int] = 1"),
        ("import threading; own = threading.local()", "vars(own).setdefault('stack', [])"),
        ("", "from lamps import shades"),
    ],
)
def test_what_no_other_test_could_notice_needs_no_new_import(
    generate, project, tmp_path, monkeypatch, head, line
):
    library = tmp_path / "site-packages"
    library.mkdir()
    (library / "dimmer.py").write_text("import logging\nlogging.getLogger('dimmer').setLevel(10)")
    monkeypatch.syspath_prepend(library)
    monkeypatch.setenv("PYTHONPATH", str(library))
    project("lamps/__init__", "")
    project("lamps/shades", "GREEN = 1")
    text = f"{head}\ndef switch(on: bool):\n    {line}\n    return 'lit' if on else 'dark'\n"
    report = generate("lamps/switches", text)
    assert (report.tests, "_fresh_import" in report.text) == (2, False)


def test_a_late_import_that_could_keep_a_patch_is_made_anew(generate, project):
    project("lamps/__init__", "")
    project("lamps/shell", "from subprocess import getoutput")
    text = """
        import subprocess

        def state():
            from lamps import shell
            return "lit" if subprocess.getoutput("lamp") == "on" else shell.__name__
    """
    assert "@_fresh_import()" in generate("lamps/switches", text).text


def test_python_s_cache_of_source_lines_is_no_state(generate):
    text = "import linecache\ndef double(number: int):\n    return number * 2"
    assert generate("tracer", text).tests == 1


def test_a_fixture_can_set_back_what_a_module_holds_that_is_not_imported_yet(project, sandbox):
    project("parts/__init__", "")
    project("parts/late", "CACHE = {'a': 1}")
    written = """
def test_it(monkeypatch):
    monkeypatch.setattr("parts.late.CACHE", {})
    from parts import late
    assert late.CACHE == {}
"""
    assert not sandbox("import parts", stage=Stage.REPLAY).replay("test_it", written).unfit


def test_a_context_variable_that_an_earlier_test_has_set_is_not_seen(project, generate, run_pytest):
    text = """
        import contextvars

        _user = contextvars.ContextVar("user", default="nobody")

        def log_in():
            _user.set("alice")

        def current(loud: bool):
            return _user.get().upper() if loud else _user.get()
    """
    goal = Engine(project("users", text), None).branches("users.py")[0].id, True
    report = generate("users", text, wanted=[[goal]])
    run_pytest(report.tests, "test_written.py", before="import users; users.log_in()")


def test_a_new_copy_does_not_hand_on_to_the_hook_of_the_old(generate, run_pytest):
    text = """
        import contextvars, sys

        muted = contextvars.ContextVar("muted", default=False)
        _usual = sys.displayhook

        def show(value: int):
            if not muted.get():
                _usual(value)

        sys.displayhook = show
    """
    report = generate("consoles", text)
    assert "capsys" in report.text
    run_pytest(report.tests, "test_written.py", before="import consoles; consoles.muted.set(True)")
