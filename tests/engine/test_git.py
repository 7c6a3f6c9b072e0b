"""A source is what git tracks, or would add. Git itself is the oracle."""

import os
import shutil
import subprocess
import sys

import pytest

import branchseed

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")

CODE = "def f(a):\n    if a:\n        return 1\n"
FILES = ["a.py", "b.py", "x/a.py", "x/b.py", "x.y/a.py", "x/y/a.py", "x/y/b.py", "x/é \n.py"]


def git(where, *words):
    settings = ["user.name=n", "user.email=n@example.org", "protocol.file.allow=always"]
    command = ["git", *(word for each in settings for word in ("-c", each)), *words]
    return subprocess.run(command, cwd=where, check=True, capture_output=True, text=True).stdout


def by_git(where):
    found = git(where, "ls-files", "-zco", "--exclude-per-directory=.gitignore", "*.py")
    return sorted(found.split("\0")[:-1])


def listed(folder, *words, **options):
    return sorted(each["file"] for each in folder.json("branches", *words, **options)["branches"])


def repository(folder, ignored, tracked, place="."):
    folder.write({f"{place}/{name}": CODE for name in FILES} | {f"{place}/.gitignore": ignored})
    git(folder.path / place, "init", "-q")
    git(folder.path / place, "add", "-f", ".gitignore", *tracked)


@pytest.mark.parametrize("ignored", ["*", "*.py", "x/\n!x/b.py", "x*/", "y/\n/b.py", "x/**/a.py"])
@pytest.mark.parametrize("tracked", [["b.py"], ["x/y/a.py", "x/é \n.py"], ["x.y/a.py"]])
def test_a_tracked_file_counts_whatever_the_patterns(folder, ignored, tracked):
    repository(folder, ignored, tracked)
    assert listed(folder) == by_git(folder.path)


def test_a_source_below_the_top(folder):
    repository(folder, "*.py", ["x/y/b.py"])
    assert listed(folder, "--source", "x") == by_git(folder.path / "x") == ["y/b.py"]


def test_tracked_code_in_a_build_folder_counts(folder):
    folder.write({"build/tool.py": CODE, "build/lib/copy.py": CODE})
    repository(folder, "build/", ["build/tool.py"])
    assert listed(folder) == by_git(folder.path)


def test_exclude_holds_for_tracked_files_and_nested_repositories(folder):
    folder.write({"pyproject.toml": "[tool.branchseed]\nexclude = ['a.py', 'x/']"})
    folder.write({"x.y/.gitignore": "a.py"})
    repository(folder, "*.py", ["."])
    repository(folder, "", ["."], "inner")
    assert listed(folder) == ["b.py", "inner/b.py"]


@pytest.mark.parametrize("way", ["clone", "submodule", "worktree"])
def test_a_nested_repository_has_its_own_rules(folder, way):
    repository(folder, "b.py", ["a.py", "x/b.py"], "origin")
    git(folder.path / "origin", "commit", "-qm", "Start")
    repository(folder, "a.py\nx/" + "\ninner/" * (way == "submodule"), [], "outer")
    outer, inner = folder.path / "outer", folder.path / "outer/inner"
    if way == "worktree":
        git(folder.path / "origin", "worktree", "add", inner)
    else:
        words = ["submodule", "add", "-f"] if way == "submodule" else ["clone"]
        git(outer, *words, folder.path / "origin", "inner")
    folder.write({f"outer/inner/{name}": CODE for name in FILES})
    expected = by_git(outer) + [f"inner/{name}" for name in by_git(inner)]
    assert {"inner/x/a.py", "inner/x/b.py"} < set(expected)
    hook = os.environ | {"GIT_DIR": str(outer / ".git"), "GIT_INDEX_FILE": f"{outer}/.git/index"}
    assert listed(folder, "--source", "outer", env=hook) == sorted(expected)


def test_an_ignored_clone_stays_out(folder):
    repository(folder, "inner/", [])
    repository(folder, "", ["."], "inner")
    assert listed(folder) == by_git(folder.path)


def test_an_engine_notices_what_is_added(folder):
    repository(folder, "*.py", ["a.py"])
    engine = branchseed.Engine(folder.path, None)
    assert [branch.file for branch in engine.branches()] == ["a.py"]
    git(folder.path, "add", "-f", "b.py")
    engine.refresh()
    assert [branch.file for branch in engine.branches()] == ["a.py", "b.py"]


def test_the_recorder_has_the_same_rules(folder):
    repository(folder, "*.py", ["a.py"])
    folder.run("trace", sys.executable, "-c", "import a, b; a.f(1); b.f(1)", check=True)
    taken = [folder.json("dump", name)["branches"][0]["taken_true"] for name in ("a.py", "b.py")]
    assert taken == [True, False]


def test_the_repositorys_file_monitor_is_not_run(folder):
    repository(folder, "*.py", ["a.py"])
    git(folder.path, "config", "core.fsmonitor", f"touch {folder.path}/ran; false")
    assert listed(folder) == ["a.py"]
    assert not (folder.path / "ran").exists()
    by_git(folder.path)
    assert (folder.path / "ran").exists()


def test_without_git_the_patterns_decide_and_index_says_so(folder):
    repository(folder, "b.py", ["."])
    [problem] = folder.json("index", env={"PATH": str(folder.path)})["problems"]
    assert problem["file"] == ".git/"
    assert "git cannot be run" in problem["message"]
