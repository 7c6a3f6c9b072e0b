"""What each statement of a test did, as seen from the thread or process that ran it."""

from dataclasses import dataclass
from typing import Any

from pynguin.testcase.execution import ExecutionResult, RemoteExecutionObserver, TestCaseExecutor
from pynguin.testcase.testcase import Statement, TestCase
from pynguin.utils.typetracing import unwrap

from branchseed.generation.consumers import consumer_for
from branchseed.pynguin.relay import Relay

_CARRIER = "branchseed_steps"  # A result's attributes are all that a subprocess sends back.


@dataclass(frozen=True, slots=True)
class Step:
    distances: dict[int, tuple[float, float]]
    """To true and to false, for the predicates that it reached first or came nearer to."""
    records: bytes
    raises: bool
    consumer: str
    """What would make its result run, if that is a generator or the like."""


def take_steps(result: ExecutionResult) -> list[Step]:
    """One for each statement that ran. A test that timed out has none."""
    steps: list[Step] = vars(result).pop(_CARRIER, [])
    return steps


class StepObserver(RemoteExecutionObserver):
    def __init__(self) -> None:
        super().__init__()
        self._steps: list[Step] = []
        self._distances: dict[int, tuple[float, float]] = {}
        self.notes_globals = False

    def before_test_case_execution(self, test_case: TestCase) -> None:
        self._steps, self._distances = [], {}

    def before_statement_execution(
        self, statement: Statement, node: Any, namespace: dict[str, Any]
    ) -> Any:
        if Relay.current:
            Relay.current.begin()
        return node

    def after_statement_execution(
        self,
        statement: Statement,
        executor: TestCaseExecutor,
        namespace: dict[str, Any],
        exception: BaseException | None,
    ) -> None:
        trace = executor.subject_properties.instrumentation_tracer.get_trace()
        now = {n: (true, trace.false_distances[n]) for n, true in trace.true_distances.items()}
        changed = {n: pair for n, pair in now.items() if self._distances.get(n) != pair}
        self._distances = now
        records = b""
        if Relay.current:
            if self.notes_globals:
                Relay.current.note_globals()
            records = Relay.current.end()
        value = unwrap(namespace.get(statement.bound_variable or ""))
        self._steps.append(Step(changed, records, exception is not None, consumer_for(value)))

    def after_test_case_execution(
        self, executor: TestCaseExecutor, test_case: TestCase, result: ExecutionResult
    ) -> None:
        vars(result)[_CARRIER] = self._steps
