"""Watches one search, and after each generation runs the tests that are aimed at what is left."""

import ast
import logging
import sys
from typing import Any

from pynguin.ga.searchobserver import SearchObserver
from pynguin.ga.testcasechromosome import TestCaseChromosome
from pynguin.ga.testsuitechromosome import TestSuiteChromosome
from pynguin.instrumentation.tracer import InstrumentationExecutionTracer
from pynguin.testcase.execution import ExecutionObserver, ExecutionResult
from pynguin.testcase.testcase import TestCase

from branchseed import Engine, UsageError, _native
from branchseed.generation.inquiries import Inquiries
from branchseed.generation.supply import Served, Supply
from branchseed.pynguin import cases
from branchseed.pynguin.admission import Admission
from branchseed.pynguin.consuming import consuming
from branchseed.pynguin.output import crashing_tests
from branchseed.pynguin.predicates import find_sites, link_predicates
from branchseed.pynguin.progress import Progress, Start
from branchseed.pynguin.relay import Relay, RelayingTracer
from branchseed.pynguin.starts import starts_of
from branchseed.pynguin.steps import Step, StepObserver, take_steps
from branchseed.pynguin.subject import Subject
from branchseed.recorder.rewrite import Probe
from branchseed.results import Branch

_MEMORY = 50  # Executions over which Pynguin's own rate of success is averaged.
_logger = logging.getLogger(__name__)


class Seeder(SearchObserver):
    """Does nothing until the search starts: Pynguin also assembles some that it never runs."""

    def __init__(self, algorithm: Any, source: str, store: str) -> None:
        self._algorithm = algorithm
        self._source, self._store = source, store
        self._search: _SeededSearch | None = None

    def before_search_start(self, start_time_ns: int) -> None:
        subject = Subject(self._algorithm.test_cluster)
        try:
            file = subject.file()
            self._search = _SeededSearch(self._algorithm, subject, self._engine(file), file)
        except UsageError as error:
            _tell(f"Pynguin runs without seeds. {error}")

    def before_first_search_iteration(self, initial: TestSuiteChromosome) -> None:
        self.after_search_iteration(initial)

    def after_search_iteration(self, best: TestSuiteChromosome) -> None:
        if self._search:
            self._search.aim(best)

    def after_search_finish(self) -> None:
        if self._search:
            self._search.finish()

    def _engine(self, file: str) -> Engine:
        """The module may be an installed one, which the project's folder does not hold."""
        engine = Engine(self._source, self._store or None)
        if not engine._native.probes(file):
            engine = Engine(file, self._store or None)
        _native.withhold_secrets(engine._native)
        return engine


class _SeededSearch(ExecutionObserver):
    def __init__(self, algorithm: Any, subject: Subject, engine: Engine, file: str) -> None:
        self._algorithm, self._subject, self._engine = algorithm, subject, engine
        properties = algorithm.executor.subject_properties
        branches = engine.branches(file)
        with open(file, "rb") as stream:
            tree = ast.parse(stream.read(), file)
        sites = find_sites(tree, (Probe(*row) for row in engine._native.probes(file) or ()))
        links = link_predicates(properties, sites)
        self._progress = Progress(branches, links, algorithm.branch_goal_pool.branch_goals)
        self._goals = len(self._progress.uncovered)
        self._tracer = properties.instrumentation_tracer
        self._progress.cover(self._tracer.import_trace)
        targets = self._progress.targets.values()
        supply = Supply(engine, arranges=False)
        self._inquiries = Inquiries(supply, targets, self._build, subject.may_call)
        self._admission = Admission(algorithm)
        self._observer = StepObserver()
        self._pioneers: list[TestCaseChromosome] = []
        self._last: list[Step] = []
        self._aiming = False
        self._executions = self._aimed = self._won = 0
        self._rival = 0.0
        self._relay = Relay.current = Relay(links, sites, subject.namespace)
        self._relay.begin()
        self._relay.note_globals()
        engine.observe(self._relay.end())
        self._tracer.__class__ = RelayingTracer
        algorithm.executor.add_observer(self)

    @property
    def remote_observer(self) -> StepObserver:
        return self._observer

    def before_remote_test_case_execution(self, test_case: TestCase) -> None:
        self._executions += 1
        self._aimed += self._aiming
        self._observer.notes_globals = self._executions.bit_count() == 1

    def after_remote_test_case_execution(
        self, test_case: TestCase, result: ExecutionResult
    ) -> None:
        self._last = take_steps(result)
        new, done = self._progress.cover(result.execution_trace)
        if new:
            # Also for Pynguin's own tests: it drops some, and their goals are not asked for again.
            self._pioneers.append(self._chromosome(test_case, result))
        if self._aiming:
            self._won += len(new)
        else:
            self._rival += (bool(new) - self._rival) / _MEMORY
        self._learn_from(test_case, self._last)
        self._inquiries.learn(test_case.to_code(), done)
        for branch, outcome in done:
            if (branch, not outcome) not in self._progress.targets:
                self._relay.close(branch)

    def aim(self, best: TestSuiteChromosome) -> None:
        """Runs seeds for as long as they promise more than Pynguin's own tests have lately."""
        others = []
        self._aiming = True
        while self._algorithm.resources_left() and (test := self._inquiries.next(self._rival)):
            others += self._run(test)
            consumer = self._last[-1].consumer if len(self._last) == test.size() else ""
            if consumer and self._algorithm.resources_left():
                others += self._run(consuming(test, consumer))
        while self._algorithm.resources_left() and (test := self._inquiries.next_crash()):
            result = self._algorithm.executor.execute(test)
            if result.get_first_position_of_thrown_exception() == test.size() - 1:
                crashing_tests.append(self._chromosome(test, result))
        self._aiming = False
        self._inquiries.rest()
        pioneers, self._pioneers = self._pioneers, []
        self._admission.admit(pioneers, others, best)

    def finish(self) -> None:
        Relay.current = None
        self._tracer.__class__ = InstrumentationExecutionTracer
        covered = self._goals - len(self._progress.uncovered)
        _tell(
            f"{self._aimed} of {self._executions} executions were aimed, and were the first to "
            f"take {self._won} goals; {covered} of {self._goals} are covered."
        )

    def _run(self, test: TestCase) -> list[TestCaseChromosome]:
        """On Pynguin's executor, which counts it. Returns the test if it is no pioneer."""
        _logger.debug("Aimed test:\n%s", test.to_code())
        known = len(self._pioneers)
        result = self._algorithm.executor.execute(test)
        if result.timeout or len(self._pioneers) > known:
            return []
        return [self._chromosome(test, result)]

    def _chromosome(self, test: TestCase, result: ExecutionResult) -> TestCaseChromosome:
        chromosome = TestCaseChromosome(test.clone(), self._algorithm.test_factory)
        for function in self._algorithm.test_case_fitness_functions:
            chromosome.add_fitness_function(function)
        chromosome.set_last_execution_result(result)
        chromosome.changed = False
        return chromosome

    def _learn_from(self, test: TestCase, steps: list[Step]) -> None:
        concerns = [self._progress.concerns(step) for step in steps]
        if not any(concerns) and not any(step.records for step in steps):
            return
        starts = starts_of(test.to_code(), self._subject.alias)
        for step, functions, start in zip(steps, concerns, starts, strict=False):
            if step.records:
                self._engine.observe(step.records, start)
            if start:
                self._progress.offer(Start(start, step.raises), step, functions)

    def _build(self, branch: Branch, served: Served) -> tuple[str, TestCase] | None:
        try:
            test = cases.build(served.case, self._subject)
        except (SyntaxError, ValueError, RecursionError) as error:
            _logger.debug("Not run: %s (%r)", served.seed.call, error)
            return None
        return test.to_code(), test


def _tell(message: str) -> None:
    print(f"branchseed: {message}", file=sys.stderr, flush=True)
