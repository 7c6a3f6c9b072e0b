"""Contexts: labels across threads and tasks, and the lines, strings and seeds of each."""

import asyncio
import json
import os
import shutil
import sys
import threading
from pathlib import Path

import pytest

import branchseed

SUBJECT = """
    import os

    ADMIN = "ad" + "min"
    MENU = {name: 1 for name in os.getenv("NO_SUCH_VARIABLE", "tea,cake").split(",")}
    STATE = {"code": os.getenv("NO_SUCH_VARIABLE", "first")}

    def route(path, user):
        if path.startswith("/staff"):
            return user == ADMIN
        number = int(path)
        return number

    def order(item):
        if item in MENU:
            return "ordered"
        return "unknown"

    def confirm(given):
        if given == STATE["code"]:
            return "confirmed"
"""
CONFIRM = 'given == STATE["code"]'


def lines(engine, context):
    return [line for _, line in engine.executed_lines(context)]


def given(project):
    return {(seen.context, seen.operands[0]) for seen in project.observations(CONFIRM)}


def test_names_nest_and_need_no_recorder():
    with branchseed.context("outer"):
        with branchseed.context("inner"):
            assert branchseed.current_context() == "inner"
            branchseed.set_context("switched")
            assert branchseed.current_context() == "switched"
        assert branchseed.current_context() == "outer"
    assert branchseed.current_context() == ""
    with pytest.raises(TypeError, match="is a string, not int"):
        branchseed.set_context(5)


@pytest.mark.parametrize("label", ["context", "recording"])
def test_threads_keep_their_own_context(project, load, label):
    module, engine = load(SUBJECT), project.engine()
    barrier = threading.Barrier(3, timeout=60)

    def work(name):
        with (branchseed.context if label == "context" else engine.recording)(name):
            barrier.wait()
            module.confirm(name)
            barrier.wait()

    threads = [threading.Thread(target=work, args=[name]) for name in "abc"]
    with engine.recording("default"):
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        unlabelled = threading.Thread(target=module.confirm, args=["none"])
        with branchseed.context("main"):
            unlabelled.start(), unlabelled.join()
    assert given(project) == {("a", "a"), ("b", "b"), ("c", "c"), ("default", "none")}


def test_a_name_for_the_process_reaches_other_threads(project, load):
    module = load(SUBJECT)
    with project.engine().recording():
        with branchseed.context("test", process=True):
            thread = threading.Thread(target=module.confirm, args=["inside"])
            thread.start(), thread.join()
        module.confirm("after")
    assert given(project) == {("test", "inside"), ("", "after")}


def test_tasks_that_take_turns_lose_nothing_and_repeat_nothing(project, load):
    module, engine = load(SUBJECT), project.engine()

    async def work(name):
        branchseed.set_context(name)
        for _ in range(1500):
            module.confirm(name)
            await asyncio.sleep(0)
        module.order(name)

    async def main():
        await asyncio.gather(*map(work, ["a", "b", "tea"]))

    with engine.recording():
        asyncio.run(main())
    assert given(project) == {("a", "a"), ("b", "b"), ("tea", "tea")}
    assert (lines(engine, "a"), lines(engine, "tea")) == ([14, 16, 19], [14, 15, 19])
    assert project.logs()[0].stat().st_size < 3000


def test_hot_code_reports_again_to_the_next_context(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording():
        for name in ("first", "second"):
            with branchseed.context(name):
                for _ in range(20_000):
                    module.order("x"), module.confirm("x")
        module.confirm("x")
    assert lines(engine, "first") == lines(engine, "second") == [14, 16, 19]
    assert [(each.name, each.branches) for each in engine.contexts()] == [
        ("first", 2),
        ("second", 2),
    ]
    assert given(project) == {("", "x")}


def test_memory_is_bounded_over_many_contexts(project):
    tests = "".join(f"    if n == limit + {i}: pass\n" for i in range(20))
    project.write("app/wide.py", f"def f(n, limit):\n{tests}")
    project.write(
        "app/main.py",
        """
        import branchseed, resource, wide
        for batch in range(2):
            for n in range(3000):
                with branchseed.context(f"{batch} {n}"):
                    wide.f(n, -50)
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        """,
    )
    status, output, errors = project.traced("app/main.py")
    assert status == 0, errors
    first, second = map(int, output.split())
    assert second - first < 4000  # Kilobytes. Without a bound it is over 20,000.


@pytest.mark.parametrize("name", ["control", "failures", "operations"])
def test_lines_are_those_that_coverage_sees(project, request, name):
    text = (request.path.parent / "programs" / f"{name}.py").read_text(encoding="utf-8")
    project.write("app/main.py", text.replace("sys.settrace(", "id("))
    measure = ("-m", "coverage", "run", "--include=app/*", "app/main.py")
    command = project.trace_command("--context", "run", "--", sys.executable, *measure)
    assert project.run(*command)[0] == 0
    project.plain("-m", "coverage", "json", "-qo", "report.json")
    report = json.loads((project.root / "report.json").read_text())["files"]["app/main.py"]
    assert lines(project.engine(), "run") == [n for n in report["executed_lines"] if n > 1]


def test_lines_stop_where_an_exception_is_raised_and_feed_the_extractor(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording("bad"), pytest.raises(ValueError, match="invalid literal"):
        module.route("/x", "guest")
    executed = engine.executed_lines("bad")
    assert executed == [(str(project.source / "subject.py"), line) for line in (8, 10)]
    assert branchseed.StringExtractor().get_batch(executed, True) == [("PREFIX", "/staff")]
    assert engine.executed_lines("unknown") == []


def test_lines_follow_edits_and_other_checkouts(project, load, tmp_path):
    module = load(SUBJECT)
    with project.engine().recording("run"):
        module.route("5", ""), module.order("x")
    copy = Path(shutil.copytree(project.source, tmp_path / "elsewhere" / "app"))
    text = (copy / "subject.py").read_text().replace("int(path)", "float(path)")
    (copy / "subject.py").write_text("# Two more\n# lines.\n" + text, newline="\r\n")
    for source in (copy, copy / "subject.py"):
        assert lines(branchseed.Engine(source, project.store), "run") == [16, 18]


def test_a_child_that_never_leaves_the_block_loses_no_line(project, load):
    module, engine = load(SUBJECT), project.engine()
    with engine.recording("forked"):
        if (child := os.fork()) == 0:
            module.order("x")
            os._exit(0)
        os.waitpid(child, 0)
    assert lines(engine, "forked") == [14, 16]


@pytest.mark.parametrize("store", ["store", None])
def test_strings_and_seeds_are_the_contexts_own(project, load, store):
    module = load(SUBJECT)
    engine = branchseed.Engine(project.source, store and project.store)
    with engine.recording():
        for name in ("one", "two"):
            module.STATE["code"] = f"code of {name}"
            with branchseed.context(name):
                module.confirm("typed")
        with branchseed.context("busy"):
            for n in range(30):
                module.STATE["code"] = str(n)
                module.confirm("typed")
            module.route("/staff", "guest"), module.order("typed")
    assert engine.context_strings("one") == [("FULL", "code of one")]
    wanted = {("PREFIX", "/staff"), ("FULL", "admin"), ("FULL", "tea"), ("FULL", "cake")}
    assert {pair for pair in engine.context_strings("busy") if not pair[1].isdigit()} == wanted
    [(goal, [seed])] = engine.context_seeds("two").items()
    assert (goal.line, goal.outcome) == (19, True)
    module.STATE["code"] = "code of two"
    assert eval(seed.call, vars(module)) == "confirmed"


def test_the_command(project, program):
    project.write("app/subject.py", SUBJECT)
    code = "import branchseed, subject; branchseed.set_context('a\\x1b'); subject.confirm('x')"
    project.run(*project.trace_command("--", sys.executable, "-c", code), PYTHONPATH="app")
    command = (program, "contexts", "--source", "app", "--store", "store")
    assert project.run(*command)[1].splitlines()[1].split() == ["1", "1", "1", "a\\x1b"]
    assert json.loads(project.run(*command, "--json")[1]) == {
        "contexts": [{"name": "a\x1b", "lines": 1, "branches": 1, "observations": 1}]
    }
    report = json.loads(project.run(*command, "--json", "a\x1b")[1])
    assert report["files"] == [{"file": "subject.py", "lines": [19]}]
    assert report["strings"] == [{"kind": "FULL", "text": "first", "origin": "dynamic"}]
    assert [goal["seeds"][0]["call"] for goal in report["goals"]] == ["confirm(given='first')"]
    assert "  FULL      'first'  (recorded)\n" in project.run(*command, "a\x1b")[1]
    status, output, errors = project.run(*command, "b")
    assert (status, output) == (2, "")
    assert "Nothing was recorded under the context 'b'" in errors


def test_a_function_for_a_bytecode_compiler_keeps_its_code(project, load):
    module = load("njit = lambda f: f\n@njit\ndef double(n):\n    return 2 * n")
    plain = module.double.__code__.co_code
    with project.engine().recording("run"):
        assert module.double.__code__.co_code == plain
