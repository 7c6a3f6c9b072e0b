"""Collaborators take shape from their use. The engine is left out, so blanks alone do the work."""

from pathlib import Path

import pytest

from branchseed.explore.catalog import Catalog
from branchseed.explore.search.pools import Pool
from branchseed.explore.search.sketches import Sketcher
from branchseed.explore.session import Options, explore
from branchseed.explore.variant import Variant
from branchseed.explore.wishes import blank
from branchseed.generation.cases import Argument, Call, Case, Const, mock_of


class BlanksAlone(Variant):
    def __init__(self, puts_operands_back=True):
        self._pool = Pool()
        self._pool.puts_operands_back = puts_operands_back

    def pool(self, name, file, parts):
        return self._pool


SUBJECTS = {
    "object as a key": """
        def urgency(task):
            seen = {task: task.priority}
            if getattr(task, "owner", None) is None:
                return 0
            return 2 if seen[task] > 7 else 1
    """,
    "a command's output, line by line": """
        def addresses(host):
            status, out, _ = host.run(["ifconfig"])
            found, device = {}, None
            for line in out.splitlines():
                words = line.split()
                if line.startswith("dev "):
                    device = words[1]
                elif device and words[0] == "inet6":
                    found[device] = words[3]
            return status, found
    """,
    "a match and its groups": r"""
        import re
        HEAD = re.compile(r"^HTTP/(\d)\.\d (\w+)")
        def greet(peer):
            head = HEAD.match(peer.banner())
            if head and head.group(2) == "Teapot":
                return head.group(1)
            return None
    """,
    "nested data, also after a copy": """
        def route(event):
            event = dict(event)
            if event.get("kind") in {"refund", "chargeback"}:
                for item in event["order"]["items"]:
                    if item["price"] > 9000 and item.get("gift") is None:
                        return "review"
            return "accept"
    """,
    "a failure, a context manager and a missing attribute": """
        def store(pool, row):
            try:
                with pool.connect() as connection:
                    if connection.insert(row).inserted == 0:
                        return "known"
            except TimeoutError:
                return "later"
            if hasattr(pool, "flush_all"):
                pool.flush_all()
            return "stored"
    """,
    "coroutines and an async iterator": """
        async def drain(queue):
            if await queue.depth() > 77:
                return "full"
            async for message in queue.stream():
                if message.topic == "halt":
                    return "halted"
            return "done"
    """,
    "a field that nothing sets": """
        class Job:
            def __init__(self):
                self.runner = None
            def state(self):
                if self.runner is not None and self.runner.poll() == 137:
                    return "killed"
                return "fine"
    """,
    "keywords, and a class as an argument": """
        def pick(base, **options):
            for each in base.__subclasses__():
                if each.platform == "plan9" and options.get("level") == 512:
                    return each.__name__
            return "none"
    """,
}


@pytest.mark.parametrize("text", SUBJECTS.values(), ids=SUBJECTS)
def test_every_goal_is_taken_by_a_test_that_passes(project, run_pytest, text):
    project("sample", text)
    report = explore(Options("sample", budget=600), variant=BlanksAlone())
    assert not report.errors
    assert [(each.branch.text, each.outcome) for each in report.missed] == []
    assert "xfail" not in report.text
    Path("test_written.py").write_text(report.text)
    run_pytest(report.tests, "test_written.py")


def test_without_operands_a_blank_gets_only_its_shape(project):
    project("sample", "def f(peer):\n    if peer.name().lower() == 'zanzibar':\n        return 1\n")
    report = explore(Options("sample", budget=200), variant=BlanksAlone(puts_operands_back=False))
    assert [(each.outcome, each.cause) for each in report.missed] == [(True, "not taken")]


def test_arrays_have_the_wanted_shape(generate):
    pytest.importorskip("numpy")
    text = """
        import numpy as np
        def trace(table: np.ndarray):
            if table.ndim == 2 and table.shape[0] == table.shape[1] > 1:
                return table.diagonal() / 3
            return None
    """
    assert not generate("tables", text).missed


def test_a_module_that_no_import_statement_can_name(generate):
    report = generate("checks/assert", "def holds(n: int):\n    if n > 4:\n        return 1\n")
    assert not report.missed
    assert 'importlib.import_module("checks.assert").holds' in report.text


def test_a_metaclass_is_given_a_class(generate):
    text = """
        class Registry(type):
            def __new__(cls, name, bases, members, table=None):
                if table is not None and "key" in members:
                    table[name] = members["key"]
                return super().__new__(cls, name, bases, members)
    """
    report = generate("registry", text)
    assert not report.missed
    assert 'Registry("Sample"' in report.text


def test_a_value_that_a_type_error_names_gives_way_to_a_blank():
    def case(reply):
        finder = mock_of([("find", mock_of([("return_value", reply)])), ("size", Const(3))])
        return Case((), (Call("convert", (Argument("finder", finder),)),))

    opened = Sketcher(Catalog(), None, None).opened(case(Const(True)), "'bool' object has no x")
    assert list(opened) == [case(blank("opened", "find"))]
