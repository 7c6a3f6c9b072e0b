"""That a written test has the objects, contents and answers which a caller would have."""

from pathlib import Path

import pytest

from branchseed.explore.session import Options, explore
from branchseed.explore.vocabulary import Vocabulary
from branchseed.explore.writer.anchors import Anchor
from branchseed.explore.writer.operators import with_operators
from branchseed.explore.writer.richer import told_apart
from branchseed.explore.writer.staging import with_folders_named
from branchseed.explore.writer.stand_ins import with_fewer_fields, with_mock_callbacks
from branchseed.generation.cases import (
    Argument,
    Arranged,
    Call,
    Case,
    Code,
    Const,
    Display,
    mock_of,
)
from branchseed.generation.scripts import Script, script_of

FORMS = """
    def choose(options):
        while answer := f"<{input()}>".encode()[1:-1]:
            print("Press Enter")
        return options[len(answer)]
"""


def test_a_prompt_is_answered_and_not_left_to_raise(generate, project, bodies):
    text = """
        from forms import choose

        def pick(verbose: bool):
            if verbose:
                print("Choose one")
            return choose(["red", "green"])
    """
    project("forms", FORMS)
    report = generate("prompts", text, pool="none")
    assert "EOFError" not in report.text
    assert not report.missed
    assert all("sys.stdin" in each for each in bodies(report))


def test_an_object_that_a_call_gives_is_called_for_the_function_inside(generate):
    text = """
        class Rule:
            def __init__(self, check):
                self._check = check

            def __call__(self, row: dict):
                return self._check(row)

        class Column:
            def __init__(self, name: str):
                self.name = name

            def filled(self) -> Rule:
                def check(row):
                    if self.name not in row:
                        return "absent"
                    return "filled" if row[self.name] else "blank"
                return Rule(check)

            def numeric(self) -> Rule:
                def check(row):
                    return "number" if isinstance(row[self.name], int) else "other"
                return Rule(check)
    """
    report = generate("rules", text, pool="none", budget=100)
    assert not report.missed


def test_a_constructor_gets_what_it_hands_on_to_its_base(generate, bodies):
    text = """
        import argparse

        class FromSetting(argparse.Action):
            def __init__(self, setting: str, required: bool = True, **kwargs):
                if setting:
                    required = False
                super().__init__(required=required, **kwargs)
    """
    report = generate("actions", text)
    assert not report.missed
    assert not report.suite.findings()
    assert all("option_strings=" in each for each in bodies(report))


def test_misuse_is_no_finding_and_a_slip_still_is(generate):
    text = """
        import zoneinfo

        class Job:
            def __init__(self, interval: int):
                self.interval = interval
                self.work = None

            def run(self):
                return self.work()

        def zone(name: str):
            return zoneinfo.ZoneInfo("Nowhere/" + "x" * min(len(name), 3) + "y")

        def join(head: str | bytes, tail: str | bytes):
            return head + tail if isinstance(head, bytes) else tail + head

        def share(total: int, people: int):
            return total // people
    """
    report = generate("jobs", text)
    assert [each.exception for each in report.suite.findings()] == ["ZeroDivisionError"]


def test_a_handler_of_anything_meets_a_failure_and_not_a_slip_of_the_test(generate, bodies):
    text = """
        def start(hooks):
            failed = []
            for name, hook in hooks.items():
                try:
                    hook()
                except Exception:
                    failed.append(name)
            return failed
    """
    failing = [each for each in bodies(generate("hooks", text)) if "== []" not in each]
    assert failing
    assert all("side_effect" in each for each in failing)


def test_a_container_that_turns_no_branch_has_an_item_that_shows(generate, bodies):
    text = """
        def complain(names: list[str], counts: list[int]):
            return f"Unknown: {', '.join(names)} {sum(counts)}"
    """
    (test,) = bodies(generate("complaints", text))
    assert "[]" not in test


def test_a_store_in_memory_is_preferred_and_named_for_its_change(generate, bodies):
    text = """
        import abc

        class Store(abc.ABC):
            @abc.abstractmethod
            def write(self, text): ...

        class Disk(Store):
            def __init__(self, path: str):
                self.path = path

            def write(self, text):
                with open(self.path, "w") as file:
                    file.write(text)

        class RememberingOnly(Store):
            def __init__(self):
                self.text = None

            def write(self, text):
                self.text = text

        class Table:
            def __init__(self, store: Store):
                self._store = store

            def truncate(self):
                self._store.write("{}")

            @property
            def store(self):
                return self._store
    """
    report = generate("tables", text)
    (getter,) = bodies(report, "table_store")
    assert "table.store is store" in getter
    assert not any("Disk(" in each or "Concrete" in each for each in bodies(report, "table"))


def test_of_a_long_log_message_the_start_is_asserted(generate, bodies):
    text = """
        import logging

        def check(revision: str):
            logging.getLogger(__name__).warning(
                f"The revision {revision} can move. Moving revisions are never fetched again once"
                " they have been installed, so name a commit or run the update command."
            )
    """
    (test,) = bodies(generate("revisions", text))
    assert "can move." in test
    assert "in caplog.text" in test
    assert "update command" not in test


def test_the_fields_of_a_callable_object_are_asserted(generate, bodies):
    text = """
        class Login:
            def __init__(self, user):
                self.user = user

            def __call__(self, request):
                return request

        class Client:
            auth = None

            def log_in(self, user: str):
                self.auth = Login(user.upper())
    """
    (test,) = bodies(generate("clients", text), "log_in")
    assert "client.auth.user == 'ALICE'" in test


def test_a_file_above_the_code_is_named_from_the_code(generate, run_pytest, tmp_path, monkeypatch):
    library = tmp_path / "tool" / "site-packages"
    library.mkdir(parents=True)
    (library / "origins.py").write_text(
        "import os\n"
        "def origin():\n"
        "    mark = os.path.join(os.path.dirname(os.path.dirname(__file__)), '.git')\n"
        "    return 'checkout' if os.path.exists(mark) else 'release'\n"
    )
    monkeypatch.syspath_prepend(library)
    report = explore(Options("origins"))
    assert not report.missed
    assert str(tmp_path) not in report.text
    Path("test_origins.py").write_text(report.text)
    moved = library.parent.rename(tmp_path / "moved")
    (moved / ".git").mkdir()
    run_pytest(2, PYTHONPATH=str(moved / "site-packages"))


def test_a_path_that_the_code_spells_stays_where_it_is(tmp_path):
    source = tmp_path / "settings.py"
    source.write_text('CACHE = "/srv/app/cache"')
    anchor = Anchor("/srv/app/src", (str(source),), "/srv/app")
    assert anchor.spelt("/srv/app/cache/a") == "/srv/app/cache/a"
    assert anchor.spelt("/srv/app/.git") == "../.git"


def test_the_current_folder_is_not_named_for_code_that_lies_elsewhere(
    generate, run_pytest, tmp_path, monkeypatch
):
    library = tmp_path / "opt" / "tool" / "lib" / "site-packages"
    library.mkdir(parents=True)
    (library / "stamps.py").write_text(
        "import os, sys\n"
        "with open(os.path.join(sys.path[0], 'stamp'), 'w') as file:\n"
        "    file.write('imported')\n"
        "def sign(number):\n"
        "    return '-' if number < 0 else '+'\n"
    )
    monkeypatch.syspath_prepend(library)
    current = tmp_path / "home" / "project"
    current.mkdir(parents=True)
    monkeypatch.chdir(current)
    report = explore(Options("stamps"))
    assert str(tmp_path) not in report.text
    Path("test_stamps.py").write_text(report.text)
    monkeypatch.chdir(current.rename(current.with_name("moved")))
    run_pytest(2, PYTHONPATH=str(library))
    assert not Path("stamp").exists()


@pytest.mark.parametrize(
    "statement",
    ["return TEXT", "return TEXT.encode()", "print(TEXT)", "raise ValueError(TEXT)"],
)
def test_a_text_is_not_cut_inside_a_path_of_this_machine(generate, bodies, tmp_path, statement):
    text = f"""
        TEXT = "The settings could not be read from " + __file__ + ", sorry." * 50

        def complain():
            {statement}
    """
    (test,) = bodies(generate("complaints", text))
    assert "The settings could not be read from" in test
    assert str(tmp_path)[:5] not in test


def test_help_is_not_asserted_by_its_layout(generate, bodies):
    text = """
        import argparse

        def show():
            parser = argparse.ArgumentParser("tool")
            parser.add_argument("--mode", help="a word " * 30)
            parser.print_help()
    """
    (test,) = bodies(generate("helps", text))
    assert "assert 'usage: ' in capsys" in test


@pytest.mark.parametrize(
    ("line", "spelt"),
    [
        ("subject = Query().__getattr__('age').any([1])", "subject = Query().age.any([1])"),
        ("subject = a().__and__(b().__invert__())", "subject = a() & ~b()"),
        ("subject.__getattr__('two words')", "getattr(subject, 'two words')"),
        ("subject.__setitem__('a', other.__len__())", "subject['a'] = len(other)"),
        ("print(subject.__setitem__('a', 1))", "print(subject.__setitem__('a', 1))"),
        ("subject.__add__(1).__neg__()", "-(subject + 1)"),
    ],
)
def test_special_methods_are_spelt_as_operators_anywhere_in_a_line(line, spelt):
    assert with_operators(Script((line,)), ()).lines == (spelt,)


def test_a_folder_is_not_named_as_a_file():
    call = Call("find", (Argument("path", Const("data.txt")),))
    case = Case((), (call,), (Arranged("folder", "data.txt/meta"),))
    (renamed,) = with_folders_named(case)
    assert "data.txt" not in script_of(renamed).text
    assert renamed.surroundings[0].name == "folder/meta"


def test_the_items_of_a_row_differ():
    row = Display("tuple", (Const("example"), Const(""), Const("example")))
    (case,) = told_apart(Case((), (Call("save", (Argument("row", row),)),)))
    assert script_of(case).text == "save(('first', '', 'second'))"


def test_a_drawn_id_is_named_by_the_field_that_holds_it(generate, bodies):
    text = """
        import uuid

        class Job:
            def __init__(self, scheduler):
                self.id = uuid.uuid4().hex
                self._scheduler = scheduler

            def pause(self):
                self._scheduler.pause_job(self.id)
    """
    (test,) = bodies(generate("jobs", text), "job_pause")
    assert "pause_job.assert_called_once_with(job.id)" in test


def test_the_layout_of_a_usage_message_is_not_pinned(generate):
    text = """
        import argparse

        def refuse():
            argparse.ArgumentParser(prog="tool").error("no operation")
    """
    written = generate("tools", text).text
    assert '"tool: error: no operation" in capsys' in written
    assert "usage:" not in written


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("object_list", "list"),
        ("key_to_set", ""),
        ("per_page", "int"),
        ("max_instances", "int"),
        ("disable_noqa", "bool"),
        ("backoff", "int"),
        ("transaction", "bool"),
        ("extension", "list"),
    ],
)
def test_a_name_gets_its_kind_from_its_shape_its_use_or_an_annotation(project, name, kind):
    text = """
        def wait(self, transaction: bool | None):
            self.pause *= self.backoff
            return (*self.extension,)
    """
    assert Vocabulary([str(project("uses", text))]).kind("", name) == kind


def test_a_look_up_shows_its_default_and_a_close_its_stream(generate, bodies):
    text = """
        import io

        class Reader:
            def __init__(self, file: io.BytesIO):
                self._file = file

            def option(self, key: str, default=None):
                return {}.get(key, default)

            def close(self):
                self._file.close()
    """
    report = generate("readers", text)
    assert all("is None" not in each for each in bodies(report, "reader_option"))
    assert any("file.closed is True" in each for each in bodies(report, "reader_close"))


def test_a_pipe_is_named_and_a_bare_raise_without_an_error_is_not_pinned(generate):
    text = """
        import subprocess

        def start(runner):
            runner.spawn("ls", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

        def pass_on(wanted: bool):
            if wanted:
                raise
            return "kept"
    """
    written = generate("runners", text).text
    assert "stdout=subprocess.PIPE, stderr=subprocess.STDOUT" in written
    assert "No active exception" not in written


def test_a_callback_is_a_mock_and_no_built_in():
    call = Call("Names", (Argument("kind", Code("str")), Argument("on_update", Code("str"))))
    (case,) = with_mock_callbacks(Case((), (call,)))
    assert script_of(case).text == "Names(str, mock.Mock())"


def test_an_object_is_built_whose_constructor_hashes_a_file_and_reads_a_field(generate):
    text = """
        import hashlib, urllib.request

        class Package:
            def __init__(self, filename: str, metadata: urllib.request.OpenerDirector):
                self.name = metadata.name.lower()
                digest = hashlib.sha256()
                with open(filename, "rb") as file:
                    for block in iter(lambda: file.read(512), b""):
                        digest.update(block)
                self.digest = digest.hexdigest()

            def label(self, is_short: bool):
                return self.name if is_short else f"{self.name} {self.digest}"
    """
    assert not generate("packages", text, pool="none", budget=300).missed


def test_the_users_home_is_asked_for_and_not_spelt(monkeypatch):
    monkeypatch.setattr("branchseed.explore.writer.anchors.own_home", lambda: "/home/alice")
    source = Anchor("/srv/app/src", (), "/srv/app").source("/home/alice/.tool/state")
    assert source == "pwd.getpwuid(os.getuid()).pw_dir + '/.tool/state'"


def test_a_message_is_matched_up_to_a_local_path_with_a_space(generate, tmp_path, monkeypatch):
    library = tmp_path / "My Code" / "site-packages"
    library.mkdir(parents=True)
    (library / "locks.py").write_text(
        "def lock():\n    raise RuntimeError(f'Refusing to overwrite {__file__} again')"
    )
    monkeypatch.syspath_prepend(library)
    text = explore(Options("locks", budget=10)).text
    assert 'match="Refusing to overwrite")' in text


def test_a_message_is_matched_up_to_a_mock(sandbox):
    started = sandbox("def check(value):\n    raise ValueError(f'Not a dict: {value!r}')")
    script = Script(("check(mock.Mock(name='options'))",), ("from unittest import mock",))
    assert started.run(script).raised.message == "Not a dict:"


def test_code_that_asks_for_the_name_of_its_output_goes_without_capsys(generate):
    text = (
        "import sys\ndef is_output(name: str):\n    if name == sys.stdout.name:\n        return 1"
    )
    assert "is_output(" in generate("streams", text + "\n    return 2", budget=30).text


def test_a_sentinel_is_asserted_by_its_name(generate):
    text = "MISSING = object()\ndef first(items: list):\n    return items[0] if items else MISSING"
    assert "assert first([]) is MISSING" in generate("firsts", text, budget=30).text


def test_an_entry_that_is_still_as_it_was_given_is_not_asserted(generate):
    text = """
        def complete(settings):
            settings["total"] = sum(settings[key] for key in ("aa", "bb", "cc", "dd", "ee", "ff"))
            return settings
    """
    text = generate("totals", text, budget=150).text
    assert 'settings["total"] ==' in text
    assert 'settings["bb"] ==' not in text


def test_looking_at_an_object_adds_no_call_to_a_mock(sandbox):
    started = sandbox(
        """
        class Link:
            def __init__(self, bus):
                self.bus = bus
            def __str__(self):
                return "up" if self.bus.ping() else "down"
            def check(self):
                self.bus.ping()
        """
    )
    lines = "subject = Link(bus)", "subject.check()"
    script = Script(lines, ("from unittest import mock",), ("bus = mock.Mock()",))
    checks = [each.text for each in started.run(script, observe=True).checks]
    assert "bus.ping.assert_called_once_with()" in checks


def test_a_mocks_constants_need_no_set_up():
    flags = mock_of([("UNLOCK", Const("unlock")), ("size", Const(3))])
    barer = with_fewer_fields(Case((), (Call("search", (Argument("flags", flags),)),)))
    assert [script_of(each).before for each in barer] == [("flags = mock.Mock()", "flags.size = 3")]


def test_an_exit_is_matched_by_its_message(generate):
    text = "import sys\ndef check(n: int):\n    if n < 0:\n        sys.exit('Give a count')"
    assert 'raises(SystemExit, match="Give a count")' in generate("counts", text, budget=30).text


def test_many_references_to_one_object_are_asserted_once(generate):
    text = """
        class Part:
            def __init__(self, owner):
                self.owner = owner

        def parts(owner: Part):
            return {name: Part(owner) for name in ("head", "body", "foot")}
    """
    assert generate("machines", text, budget=30).text.count("].owner is ") == 1


def test_an_object_that_a_collaborator_gets_is_asserted_by_its_fields(generate):
    text = """
        class Entry:
            def __init__(self, status):
                self.status = status

        def finish(journal, is_ignored: bool):
            status = "failed"
            if is_ignored:
                status = "ok"
            journal.record(Entry(status))
    """
    text = generate("runs", text, budget=100).text
    assert "journal.record.call_args.args[0].status ==" in text
    assert '"failed"' in text
    assert '"ok"' in text
