"""What a written test is called."""

import re

import pytest

from branchseed.explore.writer.phrases import condition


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
        ("self.is_open", True, "it_is_open"),
        ("templar.is_template(title)", True, "title_is_template"),
        ("hasattr(self, 'parent')", False, "it_has_no_parent"),
    ],
)
def test_a_condition_in_words(text, outcome, expected):
    branch = type("Branch", (), {"text": text, "kind": "if"})
    assert condition(branch, outcome) == expected


@pytest.mark.parametrize(
    ("message", "name"),
    [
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
