import json
import os
import signal
import subprocess
import sys

import pytest

SUITE = ("--", sys.executable, "-m", "pytest", "-q")


def taken(report):
    tests = (test for file in report["files"] for test in file["tests"])
    return [{(j["file"], j["line"], j["outcome"]) for j in test["takes"]} for test in tests]


def test_it_writes_only_what_the_suite_misses_and_counts_as_coverage_py_does(shop):
    before = shop.coverage()
    report = shop.extend()
    assert (report["before"], report["branches"]) == before == (3, 10)
    assert (report["after"], report["branches"]) == shop.coverage() == (10, 10)
    assert list(shop.written()) == ["test_shop_fees_extended.py", "test_shop_stock_extended.py"]
    tests = taken(report)
    for index, test in enumerate(tests):
        assert test - set().union(*tests[:index], *tests[index + 1 :])
    assert "fee(0" not in shop.written()["test_shop_fees_extended.py"]
    text = shop.written()["test_shop_stock_extended.py"]
    assert "    # src/shop/stock.py:4: `elif count == 77:` is true.\n    assert level(" in text


@pytest.mark.parametrize("again", ["the whole suite", "the old tests", "the store"])
def test_a_second_run_adds_nothing_and_leaves_an_edited_file_alone(shop, again):
    shop.extend()
    edited = shop.folder / "tests/new/test_shop_stock_extended.py"
    edited.write_text(edited.read_text().replace("def test_", "def test_my_"))
    files = shop.written()
    suite = ("--", sys.executable, "-m", "pytest", "tests/test_shop.py")
    arguments = {"the old tests": {"suite": suite}, "the store": {"suite": ()}}.get(again, {})
    report = shop.extend(**arguments)
    assert (report["before"], report["tests"], shop.written()) == (10, 0, files)


def test_a_file_in_another_folder_keeps_its_name_to_itself(shop):
    shop.write("tests/old/test_shop_stock_extended.py", "def test_old():\n    assert 1\n")
    assert shop.extend("shop.stock")["tests"] > 0
    assert list(shop.written()) == ["test_shop_stock_extended_2.py"]


def test_a_new_branch_gets_a_file_beside_the_old_one(shop):
    shop.extend("shop.stock")
    files = shop.written()
    with (shop.folder / "src/shop/stock.py").open("a") as file:
        file.write(
            "\n\ndef rare(count: int):\n    if count == 5:\n        return 1\n    return 0\n"
        )
    assert shop.extend("shop.stock")["tests"] == 2
    assert shop.written().items() > files.items()
    assert "level(" not in shop.written()["test_shop_stock_extended_2.py"]


@pytest.mark.parametrize(
    ("target", "places"),
    [
        ("shop.stock", {"stock:2", "stock:4"}),
        ("src/shop/fees.py", {"fees:2", "fees:8", "fees:9"}),
        ("shop.fees:label", {"fees:8", "fees:9"}),
        ("src/shop/stock.py:4-5", {"stock:4"}),
    ],
)
def test_targets(shop, target, places):
    found = set().union(*taken(shop.extend(target)))
    assert {f"{os.path.basename(file)[:-3]}:{line}" for file, line, _ in found} == places


def test_shards_share_the_modules_out(shop):
    reports = [shop.extend("--shard", f"{number}/2") for number in (1, 2)]
    assert sorted(f["module"] for each in reports for f in each["files"]) == [
        "shop.fees",
        "shop.stock",
    ]
    assert sum(each["branches"] for each in reports) == 10


def test_diff_keeps_to_changed_lines_and_new_files(shop):
    shop.commit()
    stock = shop.folder / "src/shop/stock.py"
    stock.write_text(stock.read_text().replace('"odd"', '"strange"'))
    shop.write("src/shop/tax.py", "def tax(n: int):\n    if n > 3:\n        return 1\n")
    assert set().union(*taken(shop.extend("--diff", "main"))) == {
        ("src/shop/stock.py", 4, True),
        ("src/shop/tax.py", 2, True),
        ("src/shop/tax.py", 2, False),
    }


def test_a_red_suite_and_a_module_that_does_not_import_stop_nothing(shop):
    shop.write("tests/test_red.py", "def test_red():\n    assert 1 == 2\n")
    shop.write("src/shop/bad.py", "def f(x):\n    if x:\n        return 1\nimport absent_one\n")
    report = shop.extend()
    assert (report["suite_status"], report["after"], report["branches"]) == (1, 10, 12)
    assert report["warnings"][0].startswith("The suite ended with status 1")
    assert report["failures"]["shop.bad"].endswith("'absent_one' at shop/bad.py:4.")
    assert {each["cause"] for each in report["missed"]} == {"its module could not be searched"}


def test_a_test_that_fails_under_the_projects_fixtures_is_taken_out(shop):
    shop.write(
        "tests/new/conftest.py",
        """
        import pytest
        from shop import stock

        @pytest.fixture(autouse=True)
        def other_level(monkeypatch):
            monkeypatch.setattr(stock, "ValueError", KeyError, raising=False)
        """,
    )
    report = shop.extend("shop.stock")
    assert [(each["line"], each["cause"]) for each in report["missed"]] == [
        (2, "its test failed under the project's pytest")
    ]
    assert shop.coverage()[0] == 4


def test_a_module_that_needs_conftest_py_to_be_imported(shop):
    shop.write("vendor/helper.py", "LIMIT = 4\n")
    shop.write(
        "conftest.py", "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/vendor')"
    )
    shop.write(
        "src/shop/late.py", "import helper\ndef f(n: int):\n    if n > 9:\n        return 1\n"
    )
    assert shop.extend("shop.late")["after"] == 2
    assert shop.coverage() == (5, 12)


def test_django_is_set_up_before_its_models_are_imported(project):
    project.write("src/shop/settings.py", 'INSTALLED_APPS = ["shop"]\n')
    project.write(
        "conftest.py",
        """
        import os
        import django

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")
        django.setup()
        """,
    )
    project.write(
        "src/shop/models.py",
        """
        from django.db import models

        class Shelf(models.Model):
            boxes = models.IntegerField(default=1)

            def size(self):
                if self.boxes >= 6:
                    return "large"
                return "small"
        """,
    )
    project.write(
        "tests/test_it.py", "from shop.models import Shelf\ndef test_it(): Shelf().size()"
    )
    report = project.extend()
    assert (report["before"], report["after"], report["warnings"]) == (1, 2, [])
    assert project.coverage() == (2, 2)


def test_ctrl_c_keeps_what_was_found(shop):
    shop.write(
        "src/shop/hard.py",
        """
        import hashlib
        def f(text: str):
            if text == "a":
                return 1
            if hashlib.sha256(text.encode()).hexdigest() == "0":
                return 2
        """,
    )
    process = subprocess.Popen(
        shop.command("-j", "1", "shop.fees", "shop.hard", "shop.stock"),
        cwd=shop.folder,
        env=os.environ | shop.variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    next(line for line in process.stderr if line.startswith("[1/3]"))
    os.killpg(process.pid, signal.SIGINT)
    output, errors = process.communicate()
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert "(not searched)" in output
    assert "test_shop_fees_extended.py" in shop.written()
    assert shop.coverage()[0] > 3


def test_the_projects_text_stays_text_in_every_format(shop):
    line = "    if x != x + '\x1b[2J | <b>@ann</b> %0A' and not x == x:"
    shop.write("src/shop/a,b/odd.py", f"def f(x: str):\n{line}\n        return 1\n")
    shop.extend("src/shop/a,b", "--budget", "5")
    shown = {
        name: shop.run(*shop.command("odd", "--budget", "5", "--format", name, suite=())).stdout
        for name in ("text", "markdown", "github")
    }
    assert not any("\x1b" in text for text in (*shown.values(), *shop.written().values()))
    assert (
        "| `if x != x + '\\x1b[2J \\| <b>@ann</b> %0A' and not x == x: is true` |"
        in shown["markdown"]
    )
    assert shown["github"].startswith("::warning file=src/shop/a%2Cb/odd.py,line=2,title=")
    assert "%250A" in shown["github"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Nothing is recorded in"),
        ("shop.absent", "shop.absent is no module, package, file or folder"),
        ("shop.fees:absent", "shop.fees has no function or class absent"),
        ("src/shop/fees.py:9-2", "9-2 is no range of lines"),
        ("--shard 3/2", "'3/2' is not a shard"),
        ("--diff main", "Cannot compare with main"),
        ("-o tests/test_shop.py", "tests/test_shop.py is not a folder"),
    ],
)
def test_a_mistake_gets_one_sentence(shop, arguments, words):
    ran = shop.run(*shop.command(*arguments.split(), suite=()), status=2)
    assert (ran.stdout, ran.stderr.count("\n"), shop.written()) == ("", 1, {})
    assert words in ran.stderr


def test_a_store_of_older_code_is_refused(shop):
    shop.extend("shop.fees")
    stock = shop.folder / "src/shop/stock.py"
    stock.write_text(stock.read_text().replace('"fine"', '"good"'))
    ran = shop.run(*shop.command(suite=()), status=2)
    assert "level in src/shop/stock.py has changed since it was recorded" in ran.stderr


def test_a_command_that_records_nothing_is_an_error(shop):
    ran = shop.run(*shop.command(suite=("--", "true")), status=1)
    assert "The command recorded nothing" in ran.stderr
    assert shop.written() == {}


@pytest.mark.parametrize("folder", ["src/acme/util", "scripts"])
def test_a_folder_without_init_py_is_part_of_the_modules_name(shop, folder):
    shop.write(f"{folder}/calc.py", "def f(n: int):\n    if n > 9:\n        return 1\n")
    shop.write(f"{folder}/my-script.py", "def f(n: int):\n    if n > 9:\n        return 1\n")
    command = shop.program, "extend", folder, "-o", "tests/new", "--json", *SUITE
    report = json.loads(shop.run(*command).stdout)
    name = folder.removeprefix("src/").replace("/", ".")
    assert [file["module"] for file in report["files"]] == [f"{name}.calc", f"{name}.my-script"]
    assert not report["failures"]
    assert "6 passed" in shop.run(*SUITE[1:]).stdout


def test_a_file_that_pytest_cannot_import_is_taken_out(shop):
    shop.write("pyproject.toml", "")
    suite = shop.folder / "tests/test_shop.py"
    suite.write_text("import sys\nsys.path.append('src')\n" + suite.read_text())
    report = shop.extend("shop.stock")
    assert (report["tests"], shop.written()) == (0, {})
    assert report["failures"]["shop.stock"].endswith("add src to its `pythonpath`.")


@pytest.mark.parametrize("body", ["assert False; yield", "yield; assert False"])
def test_a_test_whose_fixture_fails_is_taken_out(shop, body):
    shop.write(
        "tests/new/conftest.py", f"import pytest\n@pytest.fixture(autouse=True)\ndef f(): {body}"
    )
    assert shop.extend("shop.stock")["tests"] == 0
    assert list(shop.written()) == ["conftest.py"]


def test_tests_whose_fixture_needs_a_service_are_kept_and_not_written_twice(shop):
    fixture = "def database(): raise ConnectionError('cannot connect')"
    shop.write("tests/new/conftest.py", f"import pytest\n@pytest.fixture(autouse=True)\n{fixture}")
    report = shop.extend("shop.stock")
    assert report["warnings"][0].startswith("pytest did not run 2 written tests here")
    assert (report["tests"], shop.extend("shop.stock")["tests"]) == (2, 0)


def test_files_are_named_as_the_project_collects_them(shop):
    with (shop.folder / "pyproject.toml").open("a") as file:
        file.write('python_files = ["*shop.py", "check_*.py"]\n')
    shop.extend("shop.stock")
    assert "4 passed" in shop.run(*SUITE[1:]).stdout


def test_what_can_go_only_one_way_is_no_branch(project):
    project.write(
        "src/shop/loop.py",
        """
        def f(n: int):
            if n > 5: n -= 1
            while True:
                match n:
                    case 1:
                        return "one"
                    case _:
                        return "other"
        """,
    )
    project.write("tests/test_it.py", "from shop.loop import f\ndef test_it(): f(1)")
    report = project.extend()
    assert (report["after"], report["branches"]) == project.coverage() == (2, 2)


def test_what_importing_the_suite_changes_counts_for_the_written_tests(shop):
    shop.write("tests/test_patch.py", "from shop import stock\nstock.ValueError = KeyError\n")
    assert [each["line"] for each in shop.extend("shop.stock")["missed"]] == [2]
    assert "3 passed" in shop.run(*SUITE[1:]).stdout


def test_ctrl_c_at_the_start_of_a_fork_counts_once():
    script = """
import os, signal
from branchseed.explore.jobs import Jobs
from branchseed.explore.session import Options

os.register_at_fork(after_in_child=lambda: signal.raise_signal(signal.SIGINT))
jobs = Jobs(lambda options, _: options.module, 1)
print(list(jobs.run([Options("a"), Options("b")])), jobs.is_interrupted)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("[(0, 'a'), (1, 'b')] False\n", "")


def test_a_copy_of_another_project_is_searched_only_by_name(shop):
    shop.write("src/shop/_vendor/__init__.py", "")
    shop.write("src/shop/_vendor/sign.py", "def sign(n: int):\n    if n < 0:\n        return -1")
    assert "shop._vendor.sign" not in [each["module"] for each in shop.extend()["files"]]
    assert [each["module"] for each in shop.extend("shop._vendor")["files"]] == [
        "shop._vendor.sign"
    ]
