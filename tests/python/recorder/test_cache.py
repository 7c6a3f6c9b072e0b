"""Rewritten code in the store's cache: when it is used again, and when it must not be."""

import marshal
import os
import shutil
import subprocess
import sys
import zlib

import pytest

LIBRARY = """
    from limits import MOST

    def check(given):
        if given == MOST:
            return "in"
        return "out"
"""
# A template is compiled from a tree, and plain code from text.
MAIN = """
    import ast, sys

    def note(event, arguments):
        if event == "compile" and isinstance(arguments[0], ast.AST):
            print("rewritten")

    sys.addaudithook(note)
    sys.path.insert(0, "app")
    import library
    print(library.check(int(sys.argv[1])))
"""
COLD, WARM = (0, "rewritten\nout\n", ""), (0, "out\n", "")


@pytest.fixture
def project(project):
    project.write("app/library.py", LIBRARY)
    project.write("limits.py", "MOST = 7")
    project.write("main.py", MAIN)
    assert project.traced("main.py", "1") == COLD
    return project


def entry(project):
    [found] = [each for each in project.store.glob("cache/own-*") if not each.suffix]
    return found


def forged(project):
    """What someone who has seen the entry can make."""
    _, *rest = marshal.loads(zlib.decompress(entry(project).read_bytes()))
    return zlib.compress(marshal.dumps((compile("print('forged')", "library.py", "exec"), *rest)))


def test_kept_code_records_as_new_code_does(project):
    assert project.taken() == {"given == MOST": "F"}
    command = project.trace_command("--context", "again", "--", sys.executable, "main.py", "7")
    assert project.run(*command) == (0, "in\n", "")
    assert project.taken() == {"given == MOST": "TF"}
    assert [line for _, line in project.engine().executed_lines("again")] == [1, 3, 4, 5]
    assert entry(project).stat().st_mode & 0o077 == 0


def test_an_edit_replaces_the_entry(project):
    project.write("app/library.py", LIBRARY.replace('"out"', '"other"'))
    assert project.traced("main.py", "1") == (0, "rewritten\nother\n", "")
    assert project.traced("main.py", "1") == (0, "other\n", "")
    assert entry(project).exists()


def test_an_import_that_changes_the_probes_counts(project):
    project.write("app/limits.py", "MOST = 7")
    project.traced("main.py", "1")
    project.write("app/limits.py", "import os\nMOST = len(os.listdir('app')) + 9000")
    project.traced("main.py", "1")
    assert project.observations("given == MOST")[0].operands[1] > 9000


@pytest.mark.parametrize("option", [["-O"], ["-X", "no_debug_ranges"]], ids=" ".join)
def test_the_compilers_options_count(project, option):
    shutil.rmtree(project.source / "__pycache__")
    assert project.traced(*option, "main.py", "1") == COLD
    assert project.traced(*option, "main.py", "1") == WARM


def test_another_tools_code_is_left_alone_though_there_is_an_entry(project):
    [cached] = project.source.glob("__pycache__/library.*.pyc")
    code = compile("def check(_): return 'theirs'", str(project.source / "library.py"), "exec")
    cached.write_bytes(cached.read_bytes()[:16] + marshal.dumps(code))
    assert project.traced("main.py", "1") == (0, "theirs\n", "")


def test_a_copy_of_the_store_is_not_believed(project):
    project.store.rename(project.root / "artifact")
    shutil.copytree(project.root / "artifact", project.store)
    assert project.traced("main.py", "1") == COLD
    assert project.traced("main.py", "1") == WARM


def test_nor_are_the_same_bytes_unpacked_over_it(project):
    about = entry(project).stat()
    entry(project).write_bytes(entry(project).read_bytes())
    os.utime(entry(project), ns=(about.st_atime_ns, about.st_mtime_ns))
    assert project.traced("main.py", "1") == COLD


@pytest.mark.parametrize("harm", ["forged", "cut", "link", "pipe", "open to others", "no seal"])
def test_a_harmed_entry_is_made_again(project, harm):
    path, seal = entry(project), entry(project).with_suffix(".seal")
    if harm in ("forged", "cut"):
        path.write_bytes(forged(project) if harm == "forged" else path.read_bytes()[:40])
    elif harm == "link":
        path.symlink_to(path.rename(project.root / "elsewhere"))
    elif harm == "pipe":
        path.unlink()
        os.mkfifo(path)
    elif harm == "open to others":
        seal.chmod(0o666)
    else:
        seal.unlink()
    assert project.traced("main.py", "1") == COLD
    assert project.traced("main.py", "1") == WARM


def test_processes_that_fill_it_at_once_all_record(project):
    shutil.rmtree(project.store)
    command = project.trace_command("--", sys.executable, "main.py", "7")
    options = {"cwd": project.root, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    for process in [subprocess.Popen(command, **options) for _ in range(4)]:
        assert process.communicate()[0].removeprefix(b"rewritten\n") == b"in\n"
    assert len(project.logs()) == 4
    assert project.traced("main.py", "1") in (COLD, WARM)


def test_start_up_imports_neither_the_engines_classes_nor_what_they_need(project):
    code = "import sys; print(*sys.modules)"
    added = set(project.traced("-c", code)[1].split()) - set(project.plain("-c", code)[1].split())
    assert "branchseed.recorder.rewrite" in added
    assert added.isdisjoint({"branchseed.results", "dataclasses", "inspect", "pathlib"})


def test_what_is_secret_is_kept_too_and_follows_the_list(project):
    text = """
        def check(given):
            password = str(given)
            copy = password
            return copy == str(given * 2) or None
    """
    project.write("app/library.py", text)
    for options in ([], [], ["--secrets", "pin"]):
        shutil.rmtree(project.store / "logs")
        project.run(*project.trace_command(*options, "--", sys.executable, "main.py", "4321"))
        [seen] = project.observations("copy == str(given * 2)")
        assert seen.operands == (["4321", "8642"] if options else [..., ...])
