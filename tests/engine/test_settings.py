"""The [tool.branchseed] table of pyproject.toml."""

import pytest

import branchseed

CODE = "def f(a):\n    if a: pass\n"


def table(*lines):
    return "\n".join(["[project]", "name = 'shop'", "[tool.branchseed]", *lines])


def files(folder, *options, **where):
    return [branch["file"] for branch in folder.json("branches", *options, **where)["branches"]]


def test_source_and_store_hold_from_any_folder_below_and_options_override_them(folder):
    settings = table("source = 'src'", "store = 'out/seeds'")
    folder.write({"pyproject.toml": settings, "src/a.py": CODE, "tests/b.py": CODE})
    assert files(folder) == files(folder, cwd=folder.path / "tests") == ["a.py"]
    assert (folder.path / "out/seeds/cache").is_dir()
    assert not list(folder.path.rglob(".branchseed"))
    assert files(folder, "--source", "tests", "--store", "other") == ["b.py"]
    assert (folder.path / "other/cache").is_dir()


def test_an_engine_has_the_same_defaults(folder, monkeypatch):
    folder.write({"pyproject.toml": table("source = 'src'", "store = 'out'"), "src/a.py": CODE})
    monkeypatch.chdir(folder.path)
    assert [branch.file for branch in branchseed.Engine().branches()] == ["a.py"]
    assert (folder.path / "out/cache").is_dir()
    assert [branch.file for branch in branchseed.Engine(".", None).branches()] == ["src/a.py"]


@pytest.mark.parametrize("repository", [{}, {".git/HEAD": ""}])
def test_exclude_is_read_like_a_gitignore_after_the_real_one(folder, repository):
    names = ["a.py", "a_pb2.py", "old/b.py", "deep/old/c.py", "made/d.py", "junk/e.py"]
    settings = table("exclude = ['*_pb2.py', '/src/old/', '!made/']")
    folder.write({"pyproject.toml": settings, ".gitignore": "made/\njunk/", **repository})
    folder.write({f"src/{name}": CODE for name in names})
    assert files(folder, "--source", "src") == ["a.py", "deep/old/c.py", "made/d.py"]
    assert files(folder, "--source", "src/old") == ["b.py"]


def test_a_table_outside_the_repository_does_not_count(folder):
    folder.write({"pyproject.toml": table("source = 'nil'"), "a/.git/HEAD": "", "a/a.py": CODE})
    assert files(folder, cwd=folder.path / "a") == ["a.py"]


@pytest.mark.parametrize("text", ["[broken", "dependencies = ['branchseed']", "\ufeff" + table()])
def test_a_file_without_settings_changes_nothing(folder, text):
    folder.write({"pyproject.toml": text, "a.py": CODE})
    assert files(folder) == ["a.py"]


WRONG = {
    "sources = 'a'": "There is no setting `sources`; use source, store, exclude or secrets.",
    "source = ['a']": "Give `source` a path in quotes.",
    "store = ''": "Give `store` a path in quotes.",
    "exclude = 'a'": 'Give `exclude` a list of strings, as in ["a", "b"].',
    "exclude = ['a', 1]": 'Give `exclude` a list of strings, as in ["a", "b"].',
    "source = src": "This is not valid TOML: ",
}


@pytest.mark.parametrize("line", WRONG)
def test_a_wrong_setting_is_named_with_its_line(folder, line):
    folder.write({"pyproject.toml": table(line), "a.py": CODE})
    assert folder.refusal("index").startswith(f"{folder.path}/pyproject.toml:4: {WRONG[line]}")


def test_a_source_that_is_missing_is_traced_to_its_setting(folder):
    folder.write({"pyproject.toml": table('source = "SRC"'), "src/a.py": CODE})
    assert folder.refusal("index").endswith(f"correct `source` in {folder.path}/pyproject.toml.")
