"""The form of a written test: its values, assertions, name and shape."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from branchseed.explore.cli import main
from branchseed.explore.session import Options, explore


def kills(module, old, new):
    """Whether the written tests fail after that edit."""
    path = Path(f"{module}.py")
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    status = subprocess.run([*command, "test_written.py"], capture_output=True).returncode
    path.write_text(text)
    return status == 1


@pytest.mark.parametrize(
    ("effect", "edit", "asserted"),
    [
        ("print('over', 5)", "print('over', 6)", "capsys.readouterr().out"),
        ("logging.warning('over %d', 5)", "logging.warning('over')", '"over 5" in caplog.messages'),
        ("warnings.warn('over', UserWarning)", "pass", "pytest.warns(UserWarning)"),
        ("rows.append(5)", "rows.append(6)", "assert rows == expected"),
        ("pager.send('over', level=5)", "pager.send('over')", 'once_with("over", level=5)'),
        ("pathlib.Path('o').write_text('5')", "pathlib.Path('o').touch()", '.read_text() == "5"'),
        ("return 1 / 3", "return 1 / 4", "pytest.approx(0.33"),
    ],
)
def test_what_a_branch_does_is_asserted(generate, effect, edit, asserted):
    head = "import logging, pathlib, warnings\ndef alarm(load: int, rows: list[int], pager):\n"
    report = generate("alarm", f"{head}    if load > 90:\n        {effect}\n")
    assert asserted in report.text
    assert kills("alarm", effect, edit)


def test_both_sides_of_an_edge_are_tested_in_one_function(generate):
    text = "def fee(age: int):\n    if age < 18:\n        return 5\n    return 9\n"
    report = generate("fees", text)
    assert 'pytest.param(17, 5, id="age_is_below_18")' in report.text
    assert 'pytest.param(18, 9, id="age_is_at_least_18")' in report.text
    assert report.text.count("def ") == 1
    assert kills("fees", "< 18", "<= 18")
    assert kills("fees", "< 18", "< 17")


def test_a_sound_call_that_crashes_is_a_finding(project):
    text = """
        def mean(values: list[int], rounded: bool) -> float:
            if rounded:
                return sum(values) // len(values)
            return 0
    """
    project("means", text)
    report = explore(Options("means"))
    (finding,) = report.suite.findings()
    assert (finding.exception, finding.place) == ("ZeroDivisionError", "means.py:4")
    assert finding.call == "mean([], rounded=True)"
    assert "strict=True" in report.text
    assert "pytest.raises" not in report.text
    Path("test_written.py").write_text(report.text)
    assert not kills("means", "return 0", "return 0  # The same.")
    assert kills("means", "// len(values)", "// (len(values) or 1)")


def test_an_ill_formed_call_is_no_test(generate):
    text = """
        def label(code):
            if code is None:
                return code.upper()
            if not isinstance(code, str):
                raise TypeError("a code is text")
            return code
    """
    report = generate("labels", text, budget=200)
    assert [(each.branch.line, each.cause) for each in report.missed] == [
        (3, "only ill-formed calls")
    ]
    assert re.findall(r"pytest.raises\((\w+)", report.text) == ["TypeError"]


def test_values_suit_their_names_and_shared_set_up_is_a_fixture(generate):
    text = """
        class Account:
            def __init__(self, owner, plan, email):
                self.owner, self.plan, self.email = owner, plan, email
            def greeting(self):
                return f"Hello {self.owner}"
            def footer(self):
                return f"Sent to {self.email}"
            def badge(self):
                return f"[{self.plan}]"
    """
    report = generate("accounts", text)
    made = 'return Account("alice", "basic", "someone@example.invalid")'
    assert f"@pytest.fixture\ndef account():\n    {made}" in report.text
    assert (
        'def test_account_badge(account):\n    assert account.badge() == "[basic]"' in report.text
    )


def test_code_that_uses_nothing_around_it_gets_no_helpers(generate):
    report = generate("signs", "def sign(n: int):\n    return '-' if n < 0 else '+'\n")
    functions = [n.name for n in ast.parse(report.text).body if isinstance(n, ast.FunctionDef)]
    assert all(name.startswith("test_sign") for name in functions)


@pytest.mark.parametrize(
    "expression",
    ["os.environ.get('TILL', '')", "len(sys.argv)", "datetime.datetime.fromtimestamp(0).hour"],
)
def test_code_that_only_reads_its_surroundings_keeps_its_own(generate, expression):
    text = f"import datetime, os, sys\ndef till():\n    return {expression}\n"
    assert "with _own_place():" in generate("till", text).text


def test_the_file_follows_the_projects_formatter(project):
    pytest.importorskip("black")
    project("fees", "def fee(plan: str):\n    return 5 if plan == 'basic' else 9\n")
    Path("pyproject.toml").write_text("[tool.black]\nline-length = 40\n")
    assert main(["fees", "-o", "test_fees.py"]) == 0
    subprocess.run([sys.executable, "-m", "black", "--check", "test_fees.py"], check=True)
    assert main(["fees", "-o", "test_fees.py"]) == 0  # Its seal is whole.


def test_a_value_against_its_annotation_is_no_finding(generate):
    text = """
        import datetime
        def age(day: datetime.date, kind: type):
            if day.year > 2030 and kind is int:
                return 0
            return day.year
    """
    assert generate("ages", text, pool="none", budget=400).suite.findings() == []


def test_nothing_rests_on_a_short_process_id_or_on_a_test_having_no_source(generate):
    text = """
        import collections.abc, inspect, os
        def lock(name: str):
            return f"{name}.{os.getpid()}".ljust(2) * 300
        def size(function: collections.abc.Callable[[], int]):
            return inspect.getsource(function).count("\\0")
    """
    report = generate("probes", text, pool="none", budget=40)
    assert "len(result)" not in report.text
    assert "OSError" not in report.text


def test_a_log_record_is_seen_after_a_test_that_cuts_its_logger_off(generate, project, run_pytest):
    text = "import logging\nlog = logging.getLogger('till')\ndef close():\n    log.error('shut')\n"
    report = generate("till", text)
    assert "caplog" in report.text
    project("test_a", "import till\ndef test_cut():\n    till.log.propagate = False\n")
    run_pytest(report.tests + 1)


@pytest.mark.parametrize("pool", ["none", "branch"])
def test_an_edge_is_met_though_another_goal_cannot_be_taken(generate, pool):
    text = """
        def level(number: int):
            if number < 4321:
                return "low"
            if number < -5:
                return "never"
            return "high"
    """
    generate("levels", text, pool=pool, budget=400)
    assert kills("levels", "< 4321", "<= 4321")
    assert kills("levels", "< 4321", "< 4320")


@pytest.mark.parametrize(
    ("code", "edit"),
    [
        (
            """
            def query(pairs: dict, sort: bool = False):
                keys = list(pairs)
                if sort:
                    keys = sorted(keys)
                return keys
            """,
            ("sorted(keys)", "keys"),
        ),
        (
            """
            class Tags:
                def __init__(self, strong: list[str], weak: list[str]):
                    self._strong, self._weak = strong, weak

                def names(self, with_weak: bool = False):
                    if with_weak:
                        return [*self._strong, *self._weak]
                    return [*self._strong]
            """,
            ("*self._strong, *self._weak", "*self._strong"),
        ),
    ],
    ids=["argument", "object"],
)
def test_an_input_is_one_on_which_the_condition_makes_a_difference(generate, code, edit):
    generate("sample", code)
    assert kills("sample", *edit)
