"""What a written test is called."""

import ast
import dataclasses
import re

import pytest

from branchseed.engine import Engine
from branchseed.explore.writer.columns import distinctions
from branchseed.explore.writer.phrases import condition
from branchseed.explore.writer.reasons import Reasons, Sway


def names(report):
    return re.findall(r"def (test_\w+)", report.text)


def test_a_refusal_is_named_after_the_input_and_passing_a_guard_is_no_news(generate):
    text = """
        def shout(word):
            if not isinstance(word, str):
                raise TypeError("Bad input, try again")
            return word.upper() + "!"
    """
    assert sorted(names(generate("shouts", text))) == [
        "test_shout",
        "test_shout_raises_type_error_when_word_is_not_str",
    ]


def test_a_message_is_not_glued_together_around_a_value(generate):
    text = """
        def fetch(page: str):
            hit = len(page) + 1
            if hit:
                raise LookupError(f"Unable to fetch {page!r} from cache")
    """
    assert names(generate("pages", text, budget=40)) == ["test_fetch_raises_unable_to_fetch"]


@pytest.mark.parametrize(
    ("text", "outcome", "expected"),
    [
        ("self.balance < 0", True, "balance_is_below_zero"),
        ("user is None", False, "user_is_given"),
        ("'@' in address", False, "address_lacks_at"),
        ("not line.startswith('#')", False, "line_starts_with_hash"),
        ("isinstance(value, (list, tuple))", True, "value_is_list_or_tuple"),
        ("options.get('dryRun')", True, "dry_run_is_set"),
        ("os.path.exists(path)", False, "path_is_missing"),
        ("'\u202e' == mark", True, "right_to_left_override_is_mark"),
        ("env.is_windows", False, "env_is_not_windows"),
        ("self.line_no == other.line_no", False, "line_no_differs"),
        ("year % 4 == 0", False, "year_is_no_multiple_of_four"),
        ("isinstance(impl, SQLiteImpl)", True, "impl_is_sqlite_impl"),
        ("self.is_open", True, "it_is_open"),
        ("templar.is_template(title)", True, "title_is_template"),
        ("hasattr(self, 'parent')", False, "it_has_no_parent"),
        ("words[0] == 'default'", True, "first_word_is_default"),
        ("isinstance(options[name], string_types)", True, "option_is_string"),
        ("'..' in head", True, "head_has_double_dot"),
        ("predicate(item)", False, "predicate_is_false"),
        ("re.search(PATTERN, text, re.MULTILINE)", True, "text_matches"),
        ("it.depth < self.depth", True, "depth_is_below_the_other"),
        ("b'\\0' in chunk", True, "chunk_has_null"),
        ("self.obj is self.NOT_LOADED", False, "obj_is_loaded"),
        ("isinstance(backend, DBusKeyring)", True, "backend_is_dbus_keyring"),
        ("isinstance(error, NotADirectoryError)", True, "error_is_not_a_directory_error"),
        ("country == 'T\xfcrkiye'", True, "country_is_turkiye"),
        ("os.path.islink(os.path.join(folder, name))", True, "path_is_link"),
    ],
)
def test_a_condition_in_words(text, outcome, expected):
    branch = type("Branch", (), {"text": text, "kind": "if"})
    assert condition(branch, outcome) == expected


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("Log config 'a.ini' not found", "log_config_not_found"),
        ("The range requires [start]:[end]", "lookup_error"),
        ("{0: 'Must be a valid date.'}", "must_be_a_valid_date"),
        (
            "We could not convert all of the documents into JSON as there was a fault",
            "lookup_error",
        ),
    ],
)
def test_a_name_holds_a_whole_clause_of_a_message_or_none(generate, message, name):
    text = f"def fetch():\n    raise LookupError({message!r})\n"
    assert names(generate("pages", text, budget=5)) == [f"test_fetch_raises_{name}"]


READER = """
def read(config, lines, strict):
    tsl = config.get("slug_length")
    if tsl is not None:
        return tsl
    for idx, ln in enumerate(lines):
        m = PATTERN.match(ln)
        if idx:
            print()
        if not m:
            raise ValueError(ln)
    n = len(lines) + 1
    if n:
        pass
    while True:
        if n % 4:
            break
"""


@pytest.mark.parametrize(
    ("line", "kind", "text", "outcome", "phrase", "sway"),
    [
        (4, "if", "tsl is not None", True, "when_slug_length_is_given", Sway.DECIDES),
        (4, "if", "tsl is not None", False, "when_slug_length_is_none", Sway.SKIPS),
        (6, "for", "enumerate(lines)", True, "with_lines", Sway.ACTS),
        (6, "for", "enumerate(lines)", False, "with_no_lines", Sway.SKIPS),
        (8, "if", "idx", True, "with_several_lines", Sway.ACTS),
        (10, "if", "m", False, "when_ln_does_not_match", Sway.DECIDES),
        (13, "if", "n", True, "", Sway.ACTS),
        (15, "while", "True", True, "", Sway.ACTS),
    ],
)
def test_an_outcome_is_read_in_its_function(project, line, kind, text, outcome, phrase, sway):
    file = project("reader", READER)
    branches = Engine(file, None).branches(file)
    branch = dataclasses.replace(branches[0], line=line, kind=kind, text=text)
    reason = Reasons(str(file)).of(branch, outcome, is_both_ways=False)
    assert (reason.phrase, reason.sway) == (phrase, sway)


def test_what_flows_into_a_condition_is_known(project):
    file = project("reader", READER)
    (branch,) = (each for each in Engine(file, None).branches(file) if each.line == 10)
    sources = Reasons(str(file)).of(branch, False, is_both_ways=False).sources
    assert "lines" in sources
    assert sources.isdisjoint({"config", "strict"})


def test_an_argument_that_has_no_part_in_the_outcome_is_not_named(generate):
    text = """
        class Store:
            def __init__(self, offline: bool, tags: list[str]):
                self.offline, self.tags = offline, tags

            def describe(self, code: str):
                family = code.partition("-")[0]
                if family == "EU":
                    return "Europe " + code
                print(code)
    """
    written = generate("stores", text).text.partition("def test_store_describe")[2]
    assert "family_is_eu" in written
    assert not re.search(r"def test_store_describe\w*(offline|tags)", written)


def test_an_id_is_true_of_its_own_case_alone(generate):
    text = """
        def is_filled(text):
            return text.strip() != "" and len(text) < 99

        def is_address(text: str):
            if not is_filled(text) or not text.replace(".", "").isdecimal():
                return False
            for octet in text.split("."):
                if not 0 <= int(octet or "0") <= 255:
                    return False
            return True
    """
    written = ast.parse(generate("addresses", text).text)
    tests = (each for each in written.body if getattr(each, "name", "").startswith("test_is_addr"))
    calls = (node for each in tests for node in ast.walk(each) if isinstance(node, ast.Call))
    cases = {
        each.keywords[0].value.value: eval(ast.unparse(each.args[0]))
        for each in calls
        if ast.unparse(each.func) == "pytest.param"
    }
    too_large = {
        label
        for label, given in cases.items()
        if len(given) < 99 and re.fullmatch(r"[\d.]+", given)
        if any(int(each) > 255 for each in re.findall(r"\d+", given))
    }
    assert len(cases) > 2
    assert too_large == {"octet_is_out_of_range"}


def test_a_refusal_is_not_blamed_on_a_condition_that_only_led_there(generate):
    text = """
        def load(settings):
            def keys():
                return [int(key) for key in settings]

            try:
                if isinstance(settings, dict):
                    return keys()
                return []
            except ValueError:
                raise LookupError("Invalid variable name") from None
    """
    raising = [each for each in names(generate("loads", text)) if "load_raises" in each]
    assert raising == ["test_load_raises_invalid_variable_name"]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("'((a', 'a. b', 'a , b'", ["x_has_parenthesis", "x_has_dot", "x_has_comma"]),
        ("'ab', 'a b', 'a1'", ["x_is_one_word", "x_has_space", "x_has_digit"]),
        ("[1], [1, 2], [3, 4]", ["x_has_one_item", "", ""]),
        ("6, -2, None", ["x_is_six", "x_is_minus_two", "x_is_none"]),
    ],
)
def test_where_no_condition_tells_cases_apart_their_data_does(column, expected):
    found = distinctions("x", ast.parse(column, mode="eval").body.elts)
    assert ["".join(each[:1]) for each in found] == expected
