"""Whatever the code reads from outside is an input too."""

import os
import re
from pathlib import Path

import pytest

IMPORTS = """\
import configparser, csv, datetime, glob, json, os, pathlib, platform, random, re, shutil
import socket, subprocess, sys, urllib.request
"""


@pytest.mark.parametrize(
    ("condition", "arranged"),
    [
        ('os.environ.get("TILL_MODE") == "night"', '{"TILL_MODE": "night"}'),
        ('int(os.environ["TILL_LANES"]) > 40', '{"TILL_LANES": "41"}'),
        ('input().strip() == "open"', '"sys.stdin"'),
        ('"--quiet" in sys.argv', '"sys.argv"'),
        ('sys.platform.startswith("win")', '"sys.platform"'),
        ('platform.system() == "Darwin"', '"platform.system"'),
        ("random.random() < 0.0001", '"random.random"'),
        ("datetime.date.today().weekday() == 2", "_fixed_clock("),
        ('shutil.which("no-such-till")', '"shutil.which"'),
        ('os.path.isdir("spool/today")', 'Path("spool/today").mkdir('),
        ('os.path.exists("/etc/till/closed")', "_own_files("),
        ('len(glob.glob("/sys/class/net/*")) > 0', '"/sys/class/net/"'),
        ('"MemTotal" in open("/proc/meminfo").read()', '"/proc/meminfo": "'),
        ('glob.glob("spool/*.job")', '.job")'),
        ('any(name.endswith(".job") for name in os.listdir("spool"))', '.job")'),
        ('pathlib.Path.home().joinpath(".till").read_text() == "on"', ".expanduser().write_text("),
        ('json.loads(pathlib.Path("till.json").read_text()).get("lanes") == 3', '"lanes"'),
        ('[r for r in csv.DictReader(open("a.csv")) if r["lane"] == "fast"]', 'Path("a.csv")'),
        ('re.search(r"lanes=(\\d+)", open("/etc/till.conf").read())', "lanes="),
        ('subprocess.run(["till"], text=True).stdout.split()[2] == "busy"', '"subprocess.run"'),
        ('b"busy" in subprocess.check_output(["till"])', '"subprocess.check_output"'),
        ('json.load(urllib.request.urlopen("http://t.invalid"))["n"] > 7', "urlopen"),
        ('socket.create_connection(("t.invalid", 7)).recv(2) == b"OK"', 'b"OK"'),
    ],
)
def test_what_the_code_asks_for_is_arranged(generate, home, condition, arranged):
    report = generate("till", f"{IMPORTS}def till():\n    if {condition}:\n        return 1\n")
    assert not report.missed
    assert arranged in report.text
    assert os.listdir(home) == []
    assert sorted(os.listdir()) == ["test_written.py", "till.py"]


def test_a_settings_file_gets_the_keys_that_are_read(generate):
    text = """
        import configparser
        def lanes():
            parser = configparser.ConfigParser()
            parser.read("till.ini")
            if parser["shop"]["mode"] == "night":
                return 1
            return 4
    """
    report = generate("till", text)
    assert not report.missed
    assert re.search(r"\[shop\]\\nmode ?= ?night", report.text)


def test_time_passes_between_steps(generate):
    text = """
        import time
        class Lease:
            def __init__(self):
                self._end = time.time() + 3600
            def state(self):
                if time.time() > self._end:
                    return "over"
                return "running"
    """
    report = generate("lease", text)
    assert not report.missed
    assert "clock.shift(" in report.text


def test_a_library_that_would_connect_is_patched_and_can_fail(generate):
    pytest.importorskip("requests")
    text = """
        import requests
        def _fetch(name):
            return requests.get(f"https://stock.invalid/{name}", timeout=3)
        def level(name: str):
            try:
                reply = _fetch(name)
            except requests.ConnectionError:
                return "offline"
            if reply.json()["left"] < 3:
                return "low"
            return "fine"
    """
    report = generate("stock", text)
    assert not report.missed
    assert "side_effect=requests.ConnectionError(" in report.text
    assert "stock._fetch" not in report.text


def test_a_modules_setting_is_put_back(generate):
    text = """
        STRICT = False
        def grade(score: int):
            if STRICT:
                return score - 1
            return score
    """
    report = generate("grading", text)
    assert not report.missed
    assert 'mock.patch("grading.STRICT", True)' in report.text


def test_the_projects_own_functions_are_never_patched(generate):
    text = """
        import hashlib
        def is_sealed(text):
            return hashlib.sha256(text.encode()).hexdigest().startswith("0" * 20)
        def state(text: str):
            if is_sealed(text):
                return "sealed"
            return "open"
    """
    report = generate("seals", text, budget=300)
    assert [each.outcome for each in report.missed] == [True]
    assert "patch" not in report.text


def test_argparse_is_worked_back_to_the_words(generate):
    text = """
        import argparse
        def main(argv=None):
            parser = argparse.ArgumentParser()
            run = parser.add_subparsers(dest="command").add_parser("run")
            run.add_argument("--jobs", type=int, default=1)
            run.add_argument("--mode", choices=["fast", "safe"], default="fast")
            options = parser.parse_args(argv)
            if options.command == "run" and options.mode == "safe" and options.jobs > 30:
                return "refused"
            return "fine"
    """
    report = generate("tool", text)
    assert not report.missed
    assert '"--mode"' in report.text


def test_a_click_group_is_run_with_words(generate):
    text = """
        import click
        @click.group()
        def tool():
            pass
        @tool.command()
        @click.argument("lane")
        @click.option("--wide/--narrow", default=False)
        def close(lane, wide):
            if lane == "express" and wide:
                click.echo("closed")
    """
    report = generate("tool", text)
    assert not report.missed
    assert '"--wide", "express"]' in report.text
    assert '"closed\\n"' in report.text


def test_a_typer_application_is_run_with_words(generate):
    pytest.importorskip("typer", reason="typer needs Python 3.11")
    text = """
        import typer
        app = typer.Typer()
        @app.command()
        def close(lane: str, wide: bool = False):
            if lane == "express" and wide:
                print("closed")
        del close
    """
    report = generate("tool", text)
    assert not report.missed
    assert "CliRunner().invoke(" in report.text
    assert '"closed\\n"' in report.text


def test_no_assertion_rests_on_the_systems_settings(generate):
    text = """
        import os
        def accounts():
            return len(open("/etc/passwd").read()) if os.path.exists("/etc/passwd") else 0
    """
    assert f"== {len(Path('/etc/passwd').read_text())}" not in generate("users", text).text


def test_no_test_rests_on_there_being_no_terminal(generate):
    text = """
        import os
        def ask(loudly: bool):
            if loudly:
                return os.path.exists("/dev/tty")
            return os.path.exists("/dev/null")
    """
    assert [each.outcome for each in generate("asker", text, budget=30).missed] == [True]


def test_a_library_s_function_fails_where_only_that_reaches_a_handler(generate):
    text = """
        import errno
        import shutil
        def tidy(folder: str):
            try:
                shutil.rmtree(folder, ignore_errors=True)
            except OSError as error:
                if error.errno == errno.EBUSY:
                    return "busy"
                return "failed"
            except KeyboardInterrupt:
                return "stopped"
            return "done"
    """
    report = generate("tidying", text)
    assert not [each for each in report.missed if each.outcome or each.branch.kind != "except"]
    assert '"shutil.rmtree", side_effect=OSError(' in report.text
    assert '16, "Device or resource busy", "busy"' in report.text
    assert "side_effect=KeyboardInterrupt(" in report.text


def test_an_error_is_raised_inside_a_context_manager_that_handles_it(generate):
    text = """
        import contextlib
        @contextlib.contextmanager
        def transaction(connection):
            try:
                yield connection
            except Exception:
                connection.rollback()
                raise
            connection.commit()
    """
    report = generate("transactions", text)
    assert not report.missed
    assert "with pytest.raises(RuntimeError), transaction(connection):" in report.text
    assert "connection.rollback.assert_called_once_with()" in report.text
    assert "with transaction(connection) as result:" in report.text
    assert "def enter" not in report.text
