"""Which files make up a source, and what their imports find."""

import os
import shutil
import subprocess

import pytest

CODE = "def f(a):\n    if a:\n        return 1\n"


def listed(folder, *words):
    return [branch["file"] for branch in folder.branches(*words)]


def test_tools_copies_and_environments_are_left_out(folder):
    kept = ["a.py", "env/b.py", "pkg/build/c.py", "tools/dist/d.py"]
    left_out = [
        ".hidden.py",
        ".tox/a.py",
        "__pycache__/a.py",
        "a.pyi",
        "anything/lib/a.py",
        "build/lib/a.py",
        "conda/lib/a.py",
        "dist/a.py",
        "lib/site-packages/a.py",
        "node_modules/a.py",
    ]
    folder.write(dict.fromkeys(kept + left_out, CODE))
    marks = ["anything/pyvenv.cfg", "conda/conda-meta/history"]
    folder.write(dict.fromkeys([*marks, "pkg/__init__.py", "tools/dist/__init__.py"], ""))
    assert listed(folder) == kept


def test_what_is_left_out_can_still_be_named(folder):
    folder.write({".git/HEAD": "", ".gitignore": "build/\n*_pb2.py\n", "build/a_pb2.py": CODE})
    assert listed(folder) == []
    assert listed(folder, "--source", "build") == ["a_pb2.py"]
    assert listed(folder, "build/a_pb2.py") == ["build/a_pb2.py"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")
@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("a.py", ""),
        ("/a.py\nx/b.py", ""),
        ("y/\n!x/y/a.py", ""),
        ("*.py\n!b.py", ""),
        ("x/**\n!x/a.py", ""),
        ("**/y/a.py\nx/**/b.py", ""),
        ("x/*.py", "!b.py"),
        ("[a-b].py   \r\n# c.py\n\\#c.py", "!/a.py"),
        ("a.py/\n?", ""),
        ("*\n!*/\n!a*", "y"),
    ],
)
def test_gitignore_is_read_as_git_reads_it(folder, outer, inner):
    places = ["", "x/", "x/y/", "x/y/z/", "y/", "long/x/"]
    folder.write({f"{place}{name}.py": CODE for place in places for name in ["a", "b", "#c"]})
    folder.write({".gitignore": outer.encode(), "x/.gitignore": inner.encode()})
    subprocess.run(["git", "init", "-q"], cwd=folder.path, check=True)
    ask = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.py"]
    expected = subprocess.check_output(ask, cwd=folder.path, text=True).split()
    assert listed(folder) == sorted(expected)


def test_a_subfolder_inherits_the_repositorys_ignore_rules(folder):
    folder.write({".git/HEAD": "", ".gitignore": "b.py", "src/a.py": CODE, "src/b.py": CODE})
    assert listed(folder, "--source", "src") == ["a.py"]


def test_links_are_followed_once_and_loops_end(folder):
    folder.write({"code/real/a.py": CODE, "elsewhere/b.py": CODE, "beside.py": CODE})
    links = {
        "code/alias": "real",
        "code/alias.py": "real/a.py",
        "code/out": "../elsewhere",
        "code/real/loop": ".",
        "code/self": "self",
        "code/up": "..",
        "elsewhere/back": "../code",
        "entrance": "code",
    }
    for name, target in links.items():
        (folder.path / name).symlink_to(target)
    assert listed(folder, "--source", "code") == ["out/b.py", "real/a.py"]
    assert listed(folder, "--source", "entrance", "entrance/alias/a.py") == ["real/a.py"]
    assert listed(folder, "--source", "entrance", "entrance/out/b.py") == ["out/b.py"]


def test_a_file_is_tried_against_the_current_folder_then_the_source(folder):
    folder.write({"src/a.py": CODE, "src/src/a.py": CODE, "b.py": CODE, "src/b.py": CODE})
    assert listed(folder, "--source", "src", "src/a.py") == ["a.py"]
    assert listed(folder, "--source", "src", "a.py") == ["a.py"]
    assert listed(folder, "--source", "src", "b.py") == ["b.py"]
    assert listed(folder, "--source", "src", os.fspath(folder.path / "src/../src/a.py")) == ["a.py"]


def test_a_script_without_a_suffix_can_be_the_source(folder):
    folder.write({"bin/tool": CODE, "bin/other.py": CODE})
    assert listed(folder, "--source", "bin/tool") == ["tool"]


@pytest.fixture
def imports(folder, driver):
    def ask(source, file, *names):
        command = [driver("engine_imports"), source, file, *names]
        return subprocess.check_output(command, cwd=folder.path, text=True).split()

    return ask


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (".", "src/shop/settings.py"),
        ("src", "shop/settings.py"),
        ("src/shop", "settings.py"),
        ("src/shop/cart", "../settings.py"),
        ("src/shop/cart/items.py", "../settings.py"),
    ],
)
def test_imports_resolve_from_the_top_packages_parent(folder, imports, source, found):
    names = ["__init__", "settings", "cart/__init__", "cart/items"]
    folder.write({f"src/shop/{name}.py": "" for name in names})
    answers = imports(source, "src/shop/cart/items.py", "shop.settings", "settings", "shop.nil")
    assert answers == ["shop.cart.items", found, "nothing", "nothing"]


def test_tests_and_scripts_see_their_siblings_and_the_project(folder, imports):
    files = ["pyproject.toml", "src/shop/__init__.py", "tests/test_a.py", "tests/helper.py"]
    folder.write(dict.fromkeys([*files, "scripts/helper.py", "scripts/other.py"], ""))
    assert imports("tests", "test_a.py", "helper", "shop", "other") == [
        "test_a",
        "helper.py",
        "../src/shop/__init__.py",
        "nothing",
    ]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"acme/__init__.py": "", "acme/pay/card.py": ""}, "acme.pay.card"),
        ({"pyproject.toml": "", "src/acme/pay/card.py": ""}, "acme.pay.card"),
        ({"site-packages/acme/pay/card.py": ""}, "acme.pay.card"),
        ({"acme/pay/__init__.py": "", "acme/pay/card.py": "import acme.pay"}, "acme.pay.card"),
        ({"acme/pay/__init__.py": "", "acme/pay/card.py": "from .. import x"}, "acme.pay.card"),
        ({"acme/x.py": "", "acme/card.py": "from acme import x"}, "acme.card"),
        ({"lib/pay/__init__.py": "", "lib/pay/card.py": "import pay.x"}, "pay.card"),
        ({"pay/pay/__init__.py": "", "pay/pay/card.py": "import pay.pay"}, "pay.card"),
        ({"src/app/card.py": ""}, "card"),
    ],
)
def test_namespace_packages_are_told_from_plain_folders(folder, imports, files, name):
    folder.write(files)
    file = list(files)[-1]
    assert imports(file, file, name) == [name, "card.py"]


def test_imports_have_pythons_precedence(folder, imports):
    files = ["main.py", "a.py", "a/__init__.py", "b.py", "b/x.py", "c/x.py", "json/x.py"]
    folder.write(dict.fromkeys(files, ""))
    assert imports(".", "main.py", "a", "b", "b.x", "c", "c.x", "json")[1:] == [
        "a/__init__.py",
        "b.py",
        "nothing",
        "namespace",
        "c/x.py",
        "nothing",
    ]
