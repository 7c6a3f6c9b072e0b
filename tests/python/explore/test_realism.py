"""Real objects in the place of stand-ins, and tests that show something."""

import re

import pytest

from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Setup
from branchseed.explore.session import import_path
from branchseed.explore.writer.lookalikes import Lookalikes
from branchseed.explore.writer.plausible import Plainer
from branchseed.explore.writer.smaller import barer_cases
from branchseed.explore.writer.syntax import with_real_nodes
from branchseed.explore.writer.texts import Texts
from branchseed.generation.cases import Argument, Call, Case, Code, Const, Display, mock_of
from branchseed.generation.scripts import script_of

PARCELS = """
    class Parcel:
        def __init__(self, label: str, weight: int = 1):
            self.label, self.weight, self.fragile = label, weight, False

    def fee(parcel):
        return parcel.weight * 2
"""


def namespace(**fields):
    arguments = tuple(Argument(name, value, keyword=True) for name, value in fields.items())
    return Call("types.SimpleNamespace", arguments, kind="namespace")


@pytest.fixture
def instead(project):
    project("parcels", PARCELS)
    with Sandbox(Setup("parcels", import_path())) as sandbox:
        catalog = sandbox.catalog()

    def texts(stand_in):
        case = Case((), (catalog.actions["fee"].call([("parcel", stand_in)]),))
        return [script_of(each).text for each in Lookalikes(catalog, ()).cases(case)]

    return texts


def test_a_namespace_becomes_the_class_that_has_its_name_and_its_fields(instead):
    assert instead(namespace(weight=Const(7)))[0] == "fee(Parcel('A short note', weight=7))"


def test_a_field_that_no_argument_sets_is_assigned(instead):
    assigning = "subject = Parcel('A short note')\nsubject.fragile = True\nfee(subject)"
    assert assigning in instead(namespace(fragile=Const(True)))


def test_a_stand_in_with_other_fields_or_with_replies_stays(instead):
    assert not instead(namespace(colour=Const("red")))
    assert not instead(mock_of([("weight", mock_of([("return_value", Const(3))]))]))


def test_stand_ins_for_a_syntax_tree_become_one():
    leaf = namespace(_fields=Display("list", ()))
    node = namespace(targets=Display("list", (leaf,)), value=Const(3))
    (real, *_) = with_real_nodes(Case((), (Call("visit_Assign", (Argument("node", node),)),)))
    assert script_of(real).text == (
        "visit_Assign(ast.Assign(targets=[ast.Name(id='a', ctx=ast.Load())], "
        "value=ast.Name(id='b', ctx=ast.Load())))"
    )


def test_a_word_that_only_misses_a_keyword_is_no_typo():
    assert next(Texts({"with"}, ()).instead_of("witx a:", "hello", [])) == "unknown a:"


def test_a_list_that_the_code_could_change_is_seen_to_stay(generate):
    text = """
        def prune(jobs: list[str], force: bool):
            if force and "old" in jobs:
                jobs.remove("old")
    """
    assert "is None" not in generate("queues", text).text


def test_a_note_in_the_log_is_asserted_where_nothing_else_happens(generate):
    text = """
        import logging

        log = logging.getLogger("jobs")

        def report(count: int):
            if count > 3:
                log.info("%d jobs wait", count)
    """
    written = generate("jobs", text).text
    assert 'caplog.set_level("INFO", logger="jobs")' in written
    assert re.search(r'assert "\d+ jobs wait" in caplog.messages', written)


def test_an_item_is_asserted_only_as_its_class_gives_it(generate):
    text = """
        class Box:
            def __init__(self, value):
                self.value = value

        class Cache(dict):
            def __getitem__(self, key):
                return super().__getitem__(key).value

            def put(self, key: str, value: int):
                if value > 3:
                    dict.__setitem__(self, key, Box(value))
    """
    report = generate("caches", text)
    assert not report.missed
    assert not report.lost


def test_tests_share_a_stand_in_and_keep_what_differs(generate):
    reading = "    facts = request.cfg.timeout, request.cfg.address, request.cfg.backlog\n"
    text = "".join(
        f"def {name}(request):\n{reading}    request.{name}()\n    return request.cfg.workers + 1\n"
        for name in ("start", "stop", "reload")
    )
    written = generate("servers", text).text
    assert "@pytest.fixture\ndef fake_request():" in written
    assert written.count("backlog") == 1
    assert "def test_stop(fake_request):" in written


def test_a_class_whose_methods_are_left_to_subclasses_gets_one(generate):
    text = """
        class Job:
            def __init__(self):
                self.prepare()

            def prepare(self):
                raise NotImplementedError

            def label(self, short: bool):
                return "job" if short else "a long job"
    """
    report = generate("jobs", text)
    assert "class ConcreteJob(Job):" in report.text
    assert not report.missed


def test_a_property_that_raises_is_read_into_a_name(generate):
    text = "class Door:\n    @property\n    def key(self):\n        raise ValueError('lost')"
    assert "_ = door.key" in generate("doors", text).text


def test_a_system_s_error_has_its_usual_text():
    error = Call("OSError", (Argument("", Const(2)), Argument("", Const("No sufile"))))
    cases = Plainer(Catalog(), set()).cases(Case((), (error,)))
    texts = {script_of(each).text for each in cases} - {"OSError(2, 'No sufile')"}
    assert texts == {"OSError(2, 'No such file or directory')"}


def test_replies_in_turn_may_become_one():
    replies = Display("list", (mock_of([("code", Const(0))]), mock_of([("text", Const("a"))])))
    joint = mock_of([("return_value", mock_of([("code", Const(0)), ("text", Const("a"))]))])
    assert Case((), (joint,)) in barer_cases(Case((), (mock_of([("side_effect", replies)]),)))


def test_a_call_that_writes_to_its_default_stream_is_not_taken_for_silent(generate):
    text = """
        import sys

        def show(name: str, out=sys.stdout):
            out.write("Node " + name)
            if not name:
                print("nameless")
    """
    written = generate("nodes", text).text
    assert 'out.getvalue() == "Node example"' in written
    assert "prints_nothing" not in written


def test_a_method_that_a_spec_has_anyway_is_not_assigned():
    spec = "spec", Code("Till")
    assert Case((), (mock_of([spec]),)) in barer_cases(
        Case((), (mock_of([spec, ("open", mock_of(()))]),))
    )


def test_an_object_whose_output_is_asserted_is_made_in_its_test(generate):
    methods = "".join(
        f"    def {name}(self):\n        print('{name}', file=self._out)\n"
        for name in ("start", "pause", "finish")
    )
    text = "import sys\nclass ProgressOfTheNightlyExportReporter:\n"
    text += f"    def __init__(self):\n        self._out = sys.stdout\n{methods}"
    assert generate("reports", text).text.count("reporter = Progress") == 3


def test_a_bare_exception_is_told_from_any_other(generate):
    text = """
        def stop(hard: bool):
            class Stop(Exception):
                pass

            raise Exception if hard else Stop
    """
    report = generate("stops", text)
    assert report.text.count("assert raised.type is Exception") == 1
    assert not report.missed


def test_an_input_is_one_that_the_call_does_something_to(generate):
    text = """
        class Task:
            loader = None

            def set_loader(self, loader):
                self.loader = loader

        def squeeze(text: str):
            return text.replace(" ", "")
    """
    written = generate("texts", text, budget=4).text
    assert "set_loader(None)" not in written
    assert "unchanged" not in written


def test_a_stream_that_an_object_is_built_with_is_asserted(generate):
    code = """
        import io

        class Errors:
            def __init__(self, stream: io.StringIO):
                self._stream = stream

            def _write(self, line):
                self._stream.write(line)

            def writelines(self, lines: list[str]):
                for line in lines:
                    self._write(line)
    """
    assert "assert stream.getvalue() == " in generate("errors", code).text
