"""Pynguin's predicates and operands, against what the recorder sees of the same calls."""

import ast
import itertools
import runpy
import sys

import pytest
from bytecode.instr import InstrLocation
from pynguin.configuration import CoverageMetric, ToCoverConfiguration
from pynguin.instrumentation.machinery import build_transformer
from pynguin.instrumentation.tracer import SubjectProperties

from branchseed import Engine
from branchseed.pynguin.predicates import find_sites, link_predicates
from branchseed.pynguin.relay import UNKNOWN, Relay, RelayingTracer, peek
from branchseed.pynguin.repairs import repair_instrumentation
from branchseed.recorder.rewrite import Probe
from branchseed.recorder.watch import Watch

SHAPES = """
def f(a, b):
    if a is None: pass
    if not b is None and a is not None: pass
    if not a in (1, 2) or b not in (1, 5): pass
    if (a
        and
        not b): pass
    first = [a, b][0]
    if first: pass
    last = [a, b][1]
    if last is None: pass
    c = (not a and 0) if b else 0
    n = a or 0
    if 0 < n <= 2: pass
    while n > 1:
        n -= 1
    for _ in range(b or 0): pass
    kept = [x for x in (a, b) if str(x).isdigit()]
    try:
        int(a)
    except TypeError: pass
"""


class Instrumented:
    def __init__(self, path, columns=True):
        repair_instrumentation()
        source = path.read_text()
        self.engine = Engine(path, None)
        properties = SubjectProperties()
        transformer = build_transformer(properties, {CoverageMetric.BRANCH}, ToCoverConfiguration())
        code = transformer.instrument_code(compile(source, path, "exec"))
        for predicate in () if columns else properties.existing_predicates.values():
            for each in predicate.node.original_instructions:
                each.location = InstrLocation(each.lineno, each.lineno, None, None)
        probes = [Probe(*row) for row in self.engine._native.probes(str(path))]
        self.sites = find_sites(ast.parse(source), probes)
        self.links = link_predicates(properties, self.sites)
        self.tracer, self.namespace = properties.instrumentation_tracer, {}
        with self.tracer:
            exec(code, self.namespace)

    def call(self, *arguments):
        self.tracer.init_trace()
        with self.tracer:
            self.namespace["f"](*arguments)
        return self.tracer.get_trace()


@pytest.fixture
def module(tmp_path):
    return tmp_path / "sample.py"


@pytest.mark.parametrize("columns", [True, False], ids=["with columns", "as in Python 3.10"])
def test_predicates_take_the_outcomes_that_the_recorder_sees(module, columns):
    module.write_text(SHAPES)
    pynguin = Instrumented(module, columns)
    exact = {
        (number, link)
        for number, links in pynguin.links.items()
        for link in links
        if link.sense is not None
    }
    known = {link.site.probe.id for _, link in exact}
    assert len(known) >= (18 if columns and sys.version_info >= (3, 11) else 12)
    handlers = {site.probe.id for site in pynguin.sites if site.probe.site == "except"}
    watch = Watch(pynguin.engine, [module])
    try:
        recorded = runpy.run_path(str(module))["f"]
        for arguments in itertools.product((None, 0, 1, 3), repeat=2):
            watch.begin()
            recorded(*arguments)
            taken = {goal for goal, distance in watch.end().distances.items() if distance == 0}
            trace = pynguin.call(*arguments)
            said = {
                goal
                for number, link in exact
                for value, distances in (
                    (True, trace.true_distances),
                    (False, trace.false_distances),
                )
                if distances.get(number) == 0 and (link.is_last or not value)
                for goal in link.goals(value)
            }
            expected = {goal for goal in taken if goal[0] in known}
            assert said == expected - {(handler, False) for handler in handlers}, arguments
    finally:
        watch.close()


def test_the_relay_records_the_operands_that_the_recorder_does(module, monkeypatch):
    module.write_text(
        "import os\n"
        "def f(n, text, items):\n"
        "    mark = str(os.getpid())\n"
        "    if -os.getpid() < n < os.getpid() + 10: pass\n"
        "    if text.endswith(mark): pass\n"
        "    return [item for item in items if item == os.getpid() + 20]\n"
    )
    arguments = 90_000_000, "given", [-1_000_000_000]
    pynguin = Instrumented(module)
    unrecorded = set(pynguin.engine.global_pool(module))
    relay = Relay(pynguin.links, pynguin.sites, pynguin.namespace)
    monkeypatch.setattr(Relay, "current", relay)
    pynguin.tracer.__class__ = RelayingTracer
    relay.begin()
    pynguin.call(*arguments)
    pynguin.engine.observe(relay.end())

    engine = Engine(module, None)
    with engine.recording():
        runpy.run_path(str(module))["f"](*arguments)
    recorded = set(engine.global_pool(module))
    assert len(recorded - unrecorded) >= 7
    assert set(pynguin.engine.global_pool(module)) == recorded


def test_peeking_runs_none_of_the_modules_code():
    class Loud:
        __slots__ = ("slot", "unset")

        def __getattribute__(self, name):
            if name != "__class__":  # Pynguin's own `unwrap` asks for that one.
                pytest.fail(f"{name} was computed")
            return Loud

        @property
        def computed(self):
            pytest.fail("the property ran")

    loud = Loud()
    loud.slot = "stored"

    def value(text):
        return peek(ast.parse(text, mode="eval").body, {"loud": loud}, {"LIMIT": 3})

    assert value("(loud.slot, LIMIT, 'x')") == ("stored", 3, "x")
    assert all(value(text) is UNKNOWN for text in ("loud.unset", "loud.computed.x", "loud.slot[0]"))
