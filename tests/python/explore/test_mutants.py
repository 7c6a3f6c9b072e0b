"""Written tests notice small faults in the code that they cover."""

import subprocess
import sys
import textwrap

import pytest

from branchseed.explore.mutants import Mutants
from branchseed.generation.scripts import Script

PRICES = """
    def price(count: int, each: int, member: bool) -> int:
        total = count * each
        if member and total > 100:
            total = total - total // 10
        return total + 5
"""


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("count * each", "count // each"), ("> 100", ">= 100"), ("total - ", "total + ")],
)
def test_the_written_tests_fail_on_a_changed_operator(generate, project, right, wrong):
    generate("prices", PRICES)
    project("prices", PRICES.replace(right, wrong))
    command = sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"
    assert subprocess.run(command, capture_output=True).returncode == 1


def test_a_mutant_is_its_function_with_one_change(project):
    text = """
        class Gate:
            def opens(self, size):
                return "yes" if size < 3 else "no"
    """
    file = project("gates", text)
    mutants, names = Mutants(str(file)), {}
    exec(textwrap.dedent(text), names)
    answers = []
    for number in range(len(mutants.all)):
        names["Gate"].opens.__code__ = mutants.code(number)
        answers.append([names["Gate"]().opens(size) for size in (2, 3, 4)])
    assert answers == [["no", "yes", "yes"], ["yes", "yes", "no"], ["yes", "no", "yes"]]


def test_a_mutant_lasts_for_one_case(sandbox):
    box = sandbox("def sign(n):\n    return 'minus' if n < 0 else 'plus'\n")
    script = Script(("sign(1)",), ("from sample import sign",))
    results = (box.run(script, observe=True, mutant=number) for number in (None, 0, None))
    told = [each.text for result in results for each in result.checks if "result == " in each.text]
    assert told == ["result == 'plus'", "result == 'minus'", "result == 'plus'"]
