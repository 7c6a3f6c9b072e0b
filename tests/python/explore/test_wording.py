"""The values, names and assertions by which a written test reads like a person's."""

import ast
import re

import pytest

from branchseed.engine import Engine
from branchseed.explore import made_up
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.host import Sandbox
from branchseed.explore.sandbox.protocol import Setup
from branchseed.explore.search.archive import Archive
from branchseed.explore.search.archive import Test as Found
from branchseed.explore.search.flaws import STAND_IN, defies_annotations
from branchseed.explore.session import import_path
from branchseed.explore.vocabulary import Vocabulary
from branchseed.explore.writer import idioms, layout
from branchseed.explore.writer.fillers import Fillers
from branchseed.explore.writer.genuine import Genuine
from branchseed.explore.writer.plausible import Plainer
from branchseed.explore.writer.polishing import Polisher
from branchseed.explore.writer.richer import told_apart
from branchseed.explore.writer.smaller import barer_cases, smaller_cases
from branchseed.explore.writer.staging import with_files_arranged
from branchseed.explore.writer.trials import Trials
from branchseed.generation.cases import (
    ABSENT,
    Argument,
    Arranged,
    Call,
    Case,
    Code,
    Const,
    Display,
    mock_of,
    object_at,
)
from branchseed.generation.scripts import script_of


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("thing.strip()", "str"),
        ("thing['a']", "dict"),
        ("[each for each in thing]", "list"),
        ("thing < 3", "int"),
        ("thing.send(1)", "object"),
        ("1 if thing else 2", "bool"),
        ("print(thing) if thing else 2", ""),
        ("isinstance(thing, str) and thing.strip()", ""),
        ("""\'\'\':type thing: dict\'\'\'""", "dict"),
    ],
)
def test_the_use_of_a_name_says_its_kind(project, code, kind):
    file = project("sample", f"def work(thing):\n    {code}\n")
    assert Vocabulary([str(file)]).kind("work", "thing") == kind


def test_a_value_that_does_not_matter_has_the_kind_that_the_code_uses(generate):
    text = """
        def deliver(parcel, courier, labels, hold):
            if hold:
                return "held"
            courier.take(parcel.strip(), [each for each in labels])
    """
    written = " ".join(generate("post", text).text.split())
    assert re.search(r'deliver\( ?parcel="parcel", courier=\S+ labels=\[.*?\], hold=True', written)


def test_examples_come_from_the_docs(generate):
    text = """
        def shout(word):
            \'\'\'
            >>> shout("good morning")
            \'\'\'
            return word.upper() if word else "?"
    """
    assert '"GOOD MORNING"' in generate("calls", text).text


def test_a_text_with_needed_parts_has_a_common_form(generate):
    text = """
        def is_release(source: str):
            if "://" in source and source.endswith(".zip"):
                return 1
            return 0
    """
    assert '"https://example.invalid/team/project.zip"' in generate("sources", text).text


def test_a_name_speaks_of_what_the_caller_gives_and_sees(generate):
    text = """
        def ship(weight: int, express=False):
            tmp = weight * 2
            if tmp > 90:
                raise ValueError(f"Parcel is too heavy: {weight}")
            r = int(express)
            if r:
                return [weight, "air"]
            return weight + 0.5
    """
    written = generate("ships", text).text
    assert "def test_ship_raises_parcel_is_too_heavy(" in written
    assert "with_express" in written
    assert "_r_is" not in written


def test_the_field_that_the_branch_sets_is_asserted_among_many(generate):
    fields = "".join(f"        self.f{number} = {number + 2}\n" for number in range(12))
    text = f"class Form:\n    def __init__(self):\n{fields}"
    text += "def make(big: bool):\n    form = Form()\n    if big:\n        form.f11 = 77\n"
    written = generate("forms", f"{text}    return form\n").text
    assert "result.f11 ==" in written
    assert written.count("result.f") <= 10


def test_a_call_that_does_nothing_has_not_done_what_the_others_do(generate):
    text = "def alert(level: int, pager):\n    if level > 3:\n        pager.send(level)\n"
    assert "pager.send.assert_not_called()" in generate("alerts", text).text


def test_a_result_that_its_repr_makes_again_is_compared_whole(generate):
    text = """
        import dataclasses

        @dataclasses.dataclass
        class Size:
            width: int
            height: int

        def square():
            return Size(3, 3)
    """
    assert "== Size(width=3, height=3)" in generate("sizes", text).text


def test_the_status_of_an_exit_is_asserted(generate):
    written = generate("stops", "import sys\ndef stop():\n    sys.exit(3)\n").text
    assert "def test_stop_exits_with_3(" in written
    assert "raised.value.code == 3" in written


def test_a_bare_assert_is_not_expected_to_fail(generate):
    text = "def half(n: int):\n    assert n > 0\n    return n / 2\n"
    assert "AssertionError" not in generate("halves", text).text


def test_a_long_run_of_one_character_is_a_product():
    (statement,) = ast.parse(f"x = {'a' * 300 + '@b'!r}").body
    assert layout.statement(statement, 0) == 'x = "a" * 300 + "@b"'


def test_a_patch_that_only_replies_makes_its_own_mock(generate):
    text = """
        import subprocess

        def is_clean():
            if subprocess.getoutput("git status --short") == "M a":
                return False
            return True
    """
    written = generate("trees", text).text
    assert 'mock.patch("subprocess.getoutput", return_value=reply)' in written
    assert "mock.Mock(" not in written


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("a = mock.Mock(); a.size = 3", "a = mock.Mock(size=3)"),
        ("a = mock.Mock(); a.name = 'x'", None),
        ("a = mock.Mock(); a.b.size = 3", None),
        ("b = mock.Mock(); a = mock.Mock(); a.return_value = b", None),
    ],
)
def test_a_mock_takes_only_plain_fields_as_keywords(lines, expected):
    folded = idioms.with_keywords(ast.parse(lines).body)
    assert "; ".join(map(ast.unparse, folded)) == (expected or lines)


def test_a_field_that_the_code_sets_on_a_mock_is_asserted(generate):
    text = """
        def close(ticket):
            if ticket.is_open():
                ticket.state = "closed"
    """
    assert 'assert ticket.state == "closed"' in generate("desk", text).text


def test_a_list_is_not_put_in_lists(generate):
    text = """
        def count(include, deep):
            if deep:
                return len(include)
            return [each for each in include]
    """
    assert "[[[" not in "".join(generate("nests", text).text.split())


def test_an_inherited_constructor_has_the_types_that_its_module_names_for_checkers(
    project, sandbox
):
    base = """
        from __future__ import annotations
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from decimal import Decimal

        class Base:
            def __init__(self, rate: Decimal):
                self.rate = rate
    """
    project("bases", base)
    text = "import decimal, bases\nclass Tax(bases.Base):\n    def of(self, n): return n"
    (rate,) = sandbox(text).catalog().actions["Tax"].parameters
    assert rate.hint.kind == "decimal.Decimal"


def test_a_none_that_is_passed_on_becomes_a_text(generate):
    text = """
        def pick(first, second, swap: bool):
            return second if swap else first
    """
    assert "is None" not in generate("pairs", text).text


def test_the_projects_version_is_not_pinned(generate):
    text = """
        __version__ = "7.31.4"

        def agent(short: bool):
            return "tool" if short else f"tool/{__version__}"
    """
    written = generate("agents", text).text
    assert ('"tool"' in written, "7.31.4" in written) == (True, False)


def test_names_that_an_import_makes_anew_each_time_are_not_written(generate, tmp_path):
    (tmp_path / "spool").mkdir()
    text = f"""
        import os, tempfile
        handle, name = tempfile.mkstemp(prefix="passing-", dir={str(tmp_path / "spool")!r})
        os.close(handle)
        os.remove(name)
        open({str(tmp_path / "spool" / "steady.log")!r}, "w").close()

        def double(number: int):
            return number * 2
    """
    written = generate("spools", text).text
    assert ("steady.log" in written, "passing-" in written) == (True, False)
    assert not list((tmp_path / "spool").iterdir())


def test_what_is_written_to_a_stream_is_asserted(generate):
    text = """
        import io

        def note(stream: io.StringIO, quiet: bool):
            if not quiet:
                stream.write("done")
    """
    written = generate("notes", text).text
    assert "assert stream.getvalue() == expected" in written
    assert set(re.findall(r'param\((\w+), "(\w*)"', written)) == {("False", "done"), ("True", "")}


def test_a_call_that_does_not_print_is_seen_to_be_silent(generate):
    text = """
        def greet(quiet: bool):
            if not quiet:
                print("hello")
    """
    written = generate("greeting", text).text
    assert "assert capsys.readouterr().out == expected_out" in written
    assert 'pytest.param(True, "",' in written


def test_a_file_that_is_spared_is_seen_to_be_there(generate):
    text = """
        import os

        def sweep(force: bool):
            if os.path.isfile("lock.txt") and force:
                os.remove("lock.txt")
    """
    written = generate("sweeper", text).text
    assert re.search(r'keeps_files.*\n(.+\n)+ +assert \S+"lock.txt"\).read_text\(\) ==', written)


SHOP = """
    class Till:
        def __init__(self, rate: int):
            self.rate = rate

    class Shop:
        def __init__(self, till: Till, name: str, tags: list[str], owner: Till | None):
            self._till, self._name, self._tags, self._owner = till, name, tags, owner
"""


@pytest.fixture
def shop(project):
    project("shop", SHOP)
    with Sandbox(Setup("shop", import_path())) as sandbox:
        catalog = sandbox.catalog()

    def case(**given):
        usual = {"till": Const(None), "name": Const("a"), "tags": Display("list", ())}
        values = usual | {"owner": Const(None)} | given
        return Case((catalog.actions["Shop"].call(values.items()),), (Code("len('a')"),))

    return Fillers(catalog), case


@pytest.mark.parametrize(
    ("given", "plainer"),
    [
        ({"owner": Const(3)}, {}),
        ({"till": Const("till")}, {}),
        ({"till": mock_of([("rate", Const(3))])}, {"till": mock_of(())}),
        ({"tags": Display("list", (Const("x"),))}, {}),
        ({"name": mock_of(())}, {"name": Const(made_up.text("name"))}),
    ],
)
def test_a_part_of_the_set_up_may_give_way_to_the_plainest_of_its_type(shop, given, plainer):
    fillers, case = shop
    assert next(fillers.plainer(case(**given), raises=False)) == case(**plainer)
    assert not list(fillers.plainer(case(**plainer), raises=False))


def test_an_earlier_set_up_is_offered_unless_it_has_more_mocks(shop):
    fillers, case = shop
    fillers.note(case(till=mock_of(())))
    fillers.note(case(name=Const("b")))
    assert list(fillers.familiar(case())) == [case(name=Const("b"))]
    assert not list(fillers.familiar(case(name=Const("b"))))


def test_a_hoisted_part_is_built_before_its_object():
    first, second, third = map(object_at, range(3))
    held = Display("list", (Const(1), first))
    case = Case((Const(0), held), (Display("tuple", (first, second)),))
    assert case.hoisted(1, 0) == Case(
        (Const(0), Const(1), Display("list", (second, first))),
        (Display("tuple", (first, third)),),
    )


def test_a_folder_is_real_where_the_code_only_asks_for_one(generate):
    text = """
        import os

        def open_store(folder):
            if not os.access(folder, os.F_OK):
                raise ValueError("There is no store")
            return "open"
    """
    written = generate("stores", text).text.partition("def test_")[2]
    assert '"folder").mkdir(' in written
    assert "write_text" not in written
    assert "mock.patch" not in written


def test_a_reply_is_a_mock_with_only_what_is_read(generate):
    text = """
        import requests

        def newest(url):
            reply = requests.get(url, timeout=5)
            if reply.status_code != 200:
                return "down"
            return "old" if reply.json().get("yanked") else "new"
    """
    written = generate("releases", text).text.partition("def test_")[2]
    assert "build_response" not in written
    assert "get.return_value.json.return_value" in written
    assert ".headers" not in written


def test_a_file_is_arranged_and_not_written_by_a_step():
    path = Call("Path", (Argument("", Const("notes.txt")),))
    step = Call("write_text", (Argument("", Const("hi")), Argument("", Const("utf"))), path)
    file = Arranged("file", "notes.txt", Const("hi"))
    assert list(with_files_arranged(Case((), (step, Const(1))))) == [Case((), (Const(1),), (file,))]


@pytest.mark.parametrize(
    ("name", "codes"),
    [("status_code", (200, 404, 500)), ("exit_status", (0, 1, 2)), ("postcode", ())],
)
def test_a_status_has_its_usual_numbers(name, codes):
    assert made_up.codes(name) == codes


def test_a_client_is_no_dict(generate):
    text = """
        def is_up(client, url: str):
            return "up" if client.get(url).status_code == 200 else "down"
    """
    assert "client.get.return_value" in generate("health", text).text


def test_numbers_that_meet_leave_zero_together(generate):
    text = """
        def reserve(stock: dict[str, int], sku: str, wanted: int):
            if sku in stock and stock[sku] < wanted:
                return "short"
            return "fine"
    """
    written = generate("depot", text).text.partition("import reserve")[2]
    assert not re.search(r"-\d", written)


def test_a_table_loses_a_column_and_a_mock_its_idle_replies():
    table = Case((), (Const("a,sku\n1,x"),))
    assert Case((), (Const("sku\nx\n"),)) in smaller_cases(table, Catalog())
    failing = mock_of([("side_effect", Code("OSError"))])
    both = mock_of([("return_value", Const("a")), ("side_effect", Code("OSError"))])
    assert Case((), (failing,)) in barer_cases(Case((), (both,)))


def test_an_order_to_a_collaborator_of_the_constructor_is_asserted(generate):
    text = """
        class Alarm:
            def __init__(self, pager):
                self._pager = pager

            def check(self, level: int) -> bool:
                if level > 5:
                    self._pager.send("too high")
                return level > 5
    """
    assert 'pager.send.assert_called_once_with("too high")' in generate("alarms", text).text


def test_the_items_of_a_deque_are_asserted(generate):
    text = """
        import collections

        def last(count: int):
            return collections.deque("abc", maxlen=2 if count else 1)
    """
    assert "assert list(result) == " in generate("tails", text).text


def test_none_is_no_id_nor_a_part_of_a_key():
    def case(user_id):
        cache = Display("dict", (Const(f"user:{user_id}"), Const(3)))
        return Case((), (Call("find", (Argument("c", cache), Argument("id", Const(user_id)))),))

    assert case("a1b2c3") in Plainer(Catalog(), set()).cases(case(None))


def test_a_pattern_finds_several_files(generate):
    text = """
        from pathlib import Path

        def stale(folder):
            for each in sorted(Path(folder).glob("*.log"))[:-2]:
                return each.name
    """
    written = generate("rotation", text).text
    assert '== "data.log"' in written
    assert written.count('Path("folder").mkdir(') == 1


def test_a_librarys_error_keeps_its_own_parts(generate):
    text = """
        import urllib.error
        import urllib.request

        def size(url):
            try:
                with urllib.request.urlopen(url) as reply:
                    return "some" if reply.read() else "none"
            except urllib.error.HTTPError as error:
                return "gone" if error.code == 404 else "broken"
    """
    written = generate("sizes", text).text
    assert "HTTPError(" in written
    assert '"urlopen"' not in written
    assert "addinfourl" not in written


def test_a_mistyped_argument_defies_its_annotation(shop):
    fillers, case = shop
    assert defies_annotations(case(till=mock_of(()), name=Const(3)), fillers._catalog)
    assert not defies_annotations(case(till=mock_of(())), fillers._catalog)


def test_a_field_whose_absence_takes_the_branch_stays_absent(project):
    text = """
        def close(link):
            try:
                link.shut()
            except AttributeError:
                return "failed"
    """
    file = project("links", text)
    with Sandbox(Setup("links", import_path())) as sandbox:
        catalog = sandbox.catalog()
        archive = Archive(Engine(file, None).branches(), ())
        case = Case((), (catalog.actions["close"].call([("link", mock_of([("shut", ABSENT)]))]),))
        result = sandbox.run(script := script_of(case))
        found = Found(case, script.text, frozenset(archive.objectives(result)), None, (), STAND_IN)
        archive.add(found, result)
        polisher = Polisher(archive, catalog, Trials(sandbox), set(), lambda: False)
        _, polished = polisher.polished(found, set(found.covers))
        assert sandbox.run(polished).lines == result.lines


def test_a_patch_of_standard_output_holds_while_output_is_captured(generate):
    text = """
        import sys

        def clear():
            if sys.stdout.isatty():
                print("cleared")
    """
    assert "cleared" in generate("screen", text).text


def test_a_flag_whose_name_could_be_a_text_s_stays_a_flag(generate):
    text = "def plan(module):\n    return 'dry' if module.check_mode else 'real'\n"
    written = generate("plans", text).text
    assert ("True" in written, '"basic"' in written) == (True, False)


def test_of_a_long_table_only_the_entries_that_tell_are_asserted(generate):
    text = """
        def complete(options: dict):
            options.update(dict.fromkeys("abcdefgh", False))
            options["width"] = 8 if options.get("tabs") else 2
            return options
    """
    written = generate("tables", text).text
    assert 'options["width"] ==' in written
    assert "is options" in written
    assert '"h"' not in written


def test_a_path_in_the_test_s_own_home_is_asserted(generate):
    text = "import os\ndef place(app: str):\n    return os.path.expanduser(f'~/.config/{app}')\n"
    assert '== os.path.expanduser("~/.config/' in generate("places", text).text


def test_a_getter_is_given_something_to_get(generate):
    text = """
        class Group:
            def __init__(self, title=None):
                self.title, self.owner = title, None
            def set_owner(self, owner):
                self.owner = owner
            def get_owner(self):
                return self.owner
            def get_title(self):
                return self.title
    """
    assert "is None" not in generate("groups", text).text


def test_two_arguments_do_not_get_one_made_up_text():
    def case(second):
        given = Argument("table_name", Const("example")), Argument("name", Const(second))
        return Case((), (Call("rename", given),))

    assert list(told_apart(case("example"))) == [case("my_name")]


@pytest.mark.parametrize(
    ("between", "is_named"), [("", True), ("link.get_transport.return_value = other;", False)]
)
def test_a_long_way_through_a_mock_gets_a_name(between, is_named):
    way = "link.get_transport.return_value.open_session.return_value"
    tree = ast.parse(f"{way}.code = 3; {between} {way}.close.assert_called_once()")
    idioms.with_named_replies(tree)
    assert ast.unparse(tree).startswith(f"session = {way}\nsession.code = 3") is is_named


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a == b) is True", "a == b"),
        ("(a in b) is False", "a not in b"),
        ("(a == b) is False", "(a == b) is False"),
    ],
)
def test_a_comparison_is_not_compared_again(text, expected):
    assert ast.unparse(idioms.plain_truth(ast.parse(text, mode="eval").body)) == expected


def test_a_method_of_a_mock_echoes_where_its_reply_would_be_its_name(generate):
    text = "def alter(table, dialect):\n    return 'ALTER ' + dialect.quote(table.strip())\n"
    assert '== "ALTER orders"' in generate("dialects", text).text


def test_a_recorded_object_takes_the_place_of_a_mock_or_a_number(shop):
    fillers, case = shop
    catalog = fillers._catalog
    till = catalog.actions["Till"].call([("rate", Const(19))])
    catalog.recorded.append(("till", till))
    for makeshift in (mock_of([("rate", Const(3))]), Const(3)):
        assert next(Genuine(catalog, ()).cases(case(till=makeshift))) == case(till=till)
    assert not list(Genuine(catalog, ()).cases(case(till=till)))


def test_a_getter_of_a_mock_answers_by_key(generate):
    text = """
        def address(config):
            host, port = config.get_option("host"), config.get_option("port")
            if host.startswith("db.") and port > 1024:
                return f"{host}:{port}"
            return "local"
    """
    written = generate("addresses", text, budget=200).text
    assert "config.get_option.side_effect = settings.get" in written
    assert '{"host": "db.example.invalid", "port": 1025}' in written


def test_what_a_property_remembers_is_no_change(generate):
    text = """
        import functools
        class Page:
            def __init__(self, title: str):
                self.title = title
            @functools.cached_property
            def slug(self):
                return self.title.upper()
            def link(self):
                return "/" + self.slug
    """
    link = generate("pages", text).text.partition("def test_page_link")[2].partition("def ")[0]
    assert link.count("assert ") == 1


def test_data_that_is_changed_is_itself_the_parameter(generate):
    text = """
        def tidy(data: dict[str, int]):
            if "old" in data:
                data.pop("old")
            else:
                data["new"] = 1
    """
    assert "(data, expected):\n    tidy(data)\n" in generate("tidying", text).text


def test_a_reply_that_nothing_uses_goes_though_another_is_used(generate):
    text = """
        def stop(module):
            if module.find().startswith("x"):
                reply = module.fail("no")
                del reply
    """
    assert "fail.return_value" not in generate("stops", text).text


def test_a_call_that_would_show_nothing_follows_a_step_that_gives_it_work(generate):
    text = """
        class Basket:
            def __init__(self):
                self.items = []

            def add(self, item: str):
                self.items.append(item)

            def clear(self):
                self.items.clear()
    """
    written = generate("baskets", text).text
    assert re.search(
        r"basket.add\(.*\)\n +basket.clear\(\)\n +assert basket.items == \[\]", written
    )


def test_a_hash_is_compared_with_that_of_an_equal_object(generate):
    text = """
        class Code:
            def __init__(self, number: int):
                self.number = number

            def __hash__(self):
                return hash((self.number, 7))
    """
    written = generate("codes", text).text
    assert "def test_code_hash_is_alike_for_equal_objects" in written
    assert re.search(r"code = (Code\(\d+\))\n +assert hash\(code\) == hash\(\1\)", written)


def test_a_text_with_an_address_is_asserted_around_it(generate):
    text = """
        class Node:
            def __repr__(self):
                return f"<Node root at {id(self):#x}> in tree"
    """
    written = generate("nodes", text).text
    assert 'startswith("<Node root ")' in written
    assert "0x" not in written


def test_a_collaborator_fails_by_raising_and_not_by_lacking_its_method(generate):
    text = """
        def read(loader):
            try:
                return loader.locate("plugin")
            except Exception as error:
                raise LookupError(f"Failed to read: {error}") from None
    """
    written = generate("plugins", text).text
    assert "loader.locate.side_effect" in written
    assert "no attribute" not in written


def test_what_a_callback_is_given_is_asserted(generate):
    text = """
        def apply(function, number: int):
            if function(number + 1) == "done":
                return "yes"
            return "no"
    """
    written = generate("callbacks", text).text
    assert re.search(r"function.assert_called_once_with\(\w+\)", written)


def test_a_class_is_not_spelt_by_a_special_name_of_the_module(generate):
    text = """
        __metaclass__ = type

        def made():
            return type("Made", (), {})
    """
    assert "__metaclass__" not in generate("classes", text).text
