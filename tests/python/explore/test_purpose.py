"""That a written test is about one thing, with inputs and assertions that show it."""

from branchseed.explore.search.pools import Pool
from branchseed.explore.session import Options, explore
from branchseed.explore.variant import Variant
from branchseed.generation.cases import Argument, Call, Case, Const


class Given(Pool, Variant):
    """The search runs these cases and no others."""

    uses_blanks = False

    def __init__(self, *cases):
        self.cases = list(cases)

    def pool(self, *_):
        return self

    def case(self, *_, **__):
        return self.cases.pop() if self.cases else None


def test_one_call_that_takes_unrelated_branches_becomes_a_test_for_each(project):
    text = """
        def words(quiet=False, force=False):
            found = ["run"]
            if quiet:
                found.append("-q")
            if force:
                found.append("-f")
            return found
    """
    project("options", text)
    both = tuple(Argument(name, Const(True), keyword=True) for name in ("quiet", "force"))
    calls = (Case((), (Call("words", each, action="words"),)) for each in ((), both))
    written = explore(Options("options", budget=2), variant=Given(*calls)).text
    assert 'words(quiet=True) == ["run", "-q"]' in written
    assert 'words(force=True) == ["run", "-f"]' in written


def test_a_field_of_a_namespace_that_stays_is_no_change(generate, bodies):
    text = """
        import argparse, threading

        class Parser:
            def __init__(self):
                self.args = argparse.Namespace(form=True, items=[])

            def finish(self):
                self.args.lock = threading.Lock()
                self.args.method = "POST"
    """
    (test,) = bodies(generate("parsers", text), "parser_finish")
    assert "args.method == 'POST'" in test
    assert "args.form" not in test


def test_an_abstract_method_that_is_only_run_into_is_not_pinned(generate, bodies):
    text = """
        class Source:
            def read(self):
                '''Subclasses give a text.'''
                raise NotImplementedError

            def shout(self):
                return self.read().upper()

        def describe(mode: str):
            return _sorted_out(mode)

        def _sorted_out(mode):
            if mode == "xml":
                raise NotImplementedError("XML is not supported")
            return mode
    """
    report = generate("sources", text)
    assert not any("NotImplementedError" in each for each in bodies(report, "source_shout"))
    assert any("NotImplementedError" in each for each in bodies(report, "source_read"))
    assert any("XML is not supported" in each for each in bodies(report, "describe"))
    assert not report.suite.findings()


def test_a_dict_that_cannot_be_spelt_is_known_by_its_keys(generate):
    text = """
        import collections, os

        def headers():
            return {"X-Process": os.getpid()}

        def disks():
            found = collections.defaultdict(dict)
            found["sda"]["size"] = 5
            return {"disks": found}

        def pairs():
            return {"a": 1}.items()
    """
    written = generate("tables", text).text
    assert 'set(result) == {"X-Process"}' in written
    assert '== {"disks": {"sda": {"size": 5}}}' in written
    assert 'list(result) == [("a", 1)]' in written


def test_a_result_with_only_private_fields_is_told_by_those(generate, bodies):
    text = """
        class Box:
            def __init__(self, size: int):
                self._size = size

            def doubled(self):
                return Box(self._size * 2 + 1)
    """
    (test,) = bodies(generate("boxes", text), "box_doubled")
    assert "result._size ==" in test


def test_an_object_gets_what_it_is_about_where_a_none_would_show(generate, bodies):
    text = """
        class Tag:
            def __init__(self, name=None, parent=None):
                self.name, self.parent = name, parent

            def markup(self):
                return f"<{self.name}>"
    """
    (test,) = bodies(generate("tags", text), "tag_markup")
    assert "None" not in test


def test_a_predicate_answers_true_or_false(generate, bodies):
    text = """
        def kept(items: list[int], predicate):
            for item in items:
                if predicate(item):
                    yield item
    """
    tests = "\n".join(bodies(generate("filters", text)))
    assert "True" in tests
    assert "False" in tests
    assert "None" not in tests


def test_a_flag_of_a_mock_is_set_where_a_reader_sees_it(generate, bodies):
    text = """
        def apply(module):
            if module.check_mode:
                return "skipped"
            module.run("apply")
            return "done"
    """
    skipping = [each for each in bodies(generate("modes", text)) if "'skipped'" in each]
    assert skipping
    assert all("check_mode=True" in each or "check_mode = True" in each for each in skipping)


def test_what_only_the_constructor_decides_is_asserted_in_no_test_of_a_method(generate, bodies):
    text = """
        class Field:
            def __init__(self, blank: bool = False):
                self.default = "" if blank else None

            def size(self, text: str):
                return len(text) + 1
    """
    tests = bodies(generate("fields", text), "field_size")
    assert tests
    assert not any(".default" in each for each in tests)


def test_an_example_of_the_docs_takes_the_place_of_a_made_up_text(generate):
    text = """
        import os

        def greet(name: str):
            ">>> greet('Ada Lovelace')"
            return "Dear " + name

        def settings_of(role_path: str):
            return os.path.join(role_path, "meta.yml")
    """
    written = generate("letters", text).text
    assert 'greet("Ada Lovelace")' in written
    assert '== "folder/meta.yml"' in written


def test_a_mock_that_is_assigned_has_its_orders_asserted(generate, bodies):
    text = """
        class Parser:
            inventory = None

            def add(self, name: str):
                self.inventory.add_child("all", self.inventory.add_group(name))
    """
    written = "".join(bodies(generate("parsers", text), "parser_add"))
    assert "add_child.assert_called_once_with('all', " in written


def test_cases_are_one_test_however_long_their_texts(generate, bodies):
    text = """
        def is_code(text: str):
            if len(text) > 80:
                return False
            return text.isdecimal()
    """
    assert len(bodies(generate("codes", text))) == 1


def test_an_entry_that_is_left_out_is_asserted_and_shared_ones_only_once(generate, bodies):
    text = """
        def describe(name: str, is_signed: bool = False, has_digest: bool = True):
            data = {"name": name, "title": name, "place": name, "a": 1, "b": 2, "e": 5, "f": 6}
            if is_signed:
                data["signature"] = "x"
            if has_digest:
                data["digest"] = "y"
            return data
    """
    tests = bodies(generate("packages", text))
    (without,) = (each for each in tests if "has_digest=False" in each)
    assert "'digest' not in result" in without
    assert "result['place']" in tests[0]
    assert "result['place']" not in tests[1]
