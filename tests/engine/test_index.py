"""The index: its counts, its cache, and what it does with files that it cannot read."""

import os
import shutil
import subprocess

import pytest

CODE = "def f(a):\n    if a:\n        return 1\n"


def test_counts(folder):
    folder.write({"a.py": "class A:\n  def f(s, a): return lambda: a or s\n", "b.py": CODE})
    report = folder.json("index")
    assert sum(report.pop("pools").values()) == 3
    counts = {"files": 2, "reused": 0, "functions": 3, "decisions": 2, "branches": 3}
    assert report == counts | {"problems": []}


def test_only_changed_content_is_indexed_again(folder):
    folder.write({"a.py": CODE, "b.py": CODE, "c.py": CODE})
    first = folder.branches()
    (folder.path / "a.py").touch()
    assert folder.json("index")["reused"] == 3
    assert folder.branches() == first

    before = (folder.path / "b.py").stat()
    folder.write({"b.py": CODE.replace("if a", "if b"), "d.py": CODE})
    os.utime(folder.path / "b.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder.path / "c.py").unlink()
    assert folder.json("index")["reused"] == 1
    texts = {branch["file"]: branch["text"] for branch in folder.branches()}
    assert texts == {"a.py": "a", "b.py": "b", "d.py": "a"}


def test_a_file_is_indexed_again_when_what_it_imports_changes(folder):
    folder.write({"a.py": "from b import KEY\ndef f(a):\n    if a == KEY: return 1\n"})
    for content in ["KEY = 'fixed'", "import os\nKEY = os.urandom(4)", None]:
        folder.json("index")
        if content:
            folder.write({"b.py": content})
        else:
            (folder.path / "b.py").unlink()
        assert folder.json("index")["reused"] == 0
        assert folder.branches() == folder.branches("--store", "")


def test_one_file_is_indexed_alone(folder):
    folder.write({"a.py": CODE, "b.py": CODE, "c.py": CODE})
    [branch] = folder.branches("b.py")
    folder.json("seeds", branch["id"])
    folder.json("seeds", "c.py:2")
    assert folder.json("index")["reused"] == 2


def test_a_damaged_cache_is_rebuilt(folder):
    folder.write({"a.py": CODE})
    expected = folder.branches()
    [cache] = (folder.path / ".branchseed/cache").glob("index-*")
    sound = cache.read_bytes()
    for at in range(0, len(sound), 7):
        for damaged in [sound[:at], sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]]:
            cache.write_bytes(damaged)
            assert folder.branches() == expected
            assert cache.read_bytes() == sound


def test_a_store_that_cannot_be_written_is_no_failure(folder):
    folder.write({"a.py": CODE, "store/cache": "a file, which stops even root"})
    result = folder.run("index", "--store", "store")
    assert (result.returncode, result.stderr) == (0, "")
    assert len(folder.branches("--store", "store")) == 1


def test_processes_can_share_a_store(folder):
    folder.write({f"m{i}.py": CODE for i in range(30)})
    command = [folder.program, "branches", "--json"]
    runs = [subprocess.Popen(command, cwd=folder.path, stdout=subprocess.PIPE) for _ in range(4)]
    assert len({run.communicate()[0] for run in runs}) == 1
    assert folder.json("index")["reused"] == 30


def test_the_cache_moves_with_the_project(folder):
    folder.write({"old/pkg/__init__.py": CODE})
    folder.json("index", "--source", "old", "--store", "old/.branchseed")
    shutil.move(folder.path / "old", folder.path / "new")
    assert folder.json("index", "--source", "new", "--store", "new/.branchseed")["reused"] == 1


def test_bad_files_are_named_and_stop_nothing(folder):
    broken = CODE + "def g(:\n    pass\n" + CODE.replace("f(", "h(")
    folder.write({"binary.py": bytes(range(256)), "broken.py": broken, "good.py": CODE})
    (folder.path / "gone.py").symlink_to("nowhere")
    os.mkfifo(folder.path / "pipe.py")
    for _ in ["fresh", "cached"]:
        problems = {problem["file"]: problem for problem in folder.json("index")["problems"]}
        assert list(problems) == ["binary.py", "broken.py", "gone.py", "pipe.py"]
        assert problems["broken.py"]["line"] == 4
    assert [(branch["file"], branch["function"]) for branch in folder.branches()] == [
        ("broken.py", "f"),
        ("broken.py", "h"),
        ("good.py", "f"),
    ]
    assert "\n  pipe.py: It cannot be read: Not a regular file.\n" in folder.run("index").stdout
    assert folder.refusal("seeds", "pipe.py:1").endswith("It cannot be read: Not a regular file.")
    assert folder.run("branches", "gone.py").returncode == 2
    assert folder.run("branches", "broken.py").stderr.startswith(
        "branchseed: warning: broken.py:4:"
    )


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read anything")
def test_an_unreadable_folder_is_named(folder):
    folder.write({"a.py": CODE})
    (folder.path / "locked").mkdir(0)
    problems = folder.json("index")["problems"]
    (folder.path / "locked").rmdir()
    assert problems == [
        {"file": "locked/", "line": 0, "message": "It cannot be read: Permission denied."}
    ]


def test_indexing_runs_none_of_the_code(folder):
    folder.write({"a.py": "open('ran', 'w').close()\n" + CODE})
    assert folder.json("index")["branches"] == 1
    assert not (folder.path / "ran").exists()


def test_generated_code_does_not_overflow_the_stack(folder):
    arms = "".join(f"    elif a == {n}: return {n}\n" for n in range(1500))
    folder.write({"arms.py": CODE + arms, "deep.py": "x = " + "(" * 5000 + "1" + ")" * 5000})
    report = folder.json("index")
    assert report["branches"] == 1501
    assert [problem["file"] for problem in report["problems"]] == ["deep.py"]


def test_a_module_may_iterate_over_what_differs_between_pythons(folder):
    head = "import sys\nTAG = '.'.join(map(str, sys.version_info))\n"
    folder.write({"a.py": head + CODE.replace("if a", "if a == TAG")})
    assert folder.json("index")["problems"] == []


PADDING = "\n# " + "Too long to be run for its definitions. " * 500 + "\n"
LARGE_PACKAGE = {
    "big/__init__.py": "from big.kinds import *\nfrom big.limits import MOST, SEED\n",
    "big/kinds.py": "from big.base import Base\nclass Kind(Base):\n    TAG = 'k'\n    uses = 0\n"
    "    @classmethod\n    def use(cls): cls.uses += 1\n",
    "big/base.py": "class Base: pass\n",
    "big/limits.py": "import os\nMOST = 3 * 7\nSEED = os.urandom(4)\n",
}


def test_pools_are_the_same_where_imports_are_too_large_to_run(folder):
    tests = ["isinstance(a, Kind)", "a == MOST", "a == SEED", "a == Kind.TAG", "a == Kind.uses"]
    lines = "".join(f"    if {test}: return 1\n" for test in tests)
    folder.write({"a.py": f"from big import MOST, SEED, Kind\ndef f(a):\n{lines}"})
    for padding in ("", PADDING):
        folder.write({name: text + padding for name, text in LARGE_PACKAGE.items()})
        pools = [branch["pool"] for branch in folder.branches("a.py")]
        assert pools == ["static", "static", "dynamic", "static", "dynamic"]


def test_a_file_does_not_depend_on_what_lies_behind_a_large_imports_classes(folder):
    folder.write({name: text + PADDING for name, text in LARGE_PACKAGE.items()})
    folder.write(
        {"a.py": "from big import Kind\ndef f(a):\n    if isinstance(a, Kind): return 1\n"}
    )
    files = folder.json("index")["files"]
    folder.write({"big/base.py": "class Base: edited = True\n" + PADDING})
    assert folder.json("index")["reused"] == files - 1
