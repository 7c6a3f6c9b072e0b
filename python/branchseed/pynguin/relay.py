"""Passes the operands that Pynguin's tracer is given on to the recorder's taps.

The module's bytecode stays as Pynguin made it, so its goals and distances are the stock ones. What
the tracer is not given, such as a call's arguments, is read from the running frame, and only where
that runs none of the module's code.
"""

import ast
import builtins
import collections
import inspect
import itertools
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import FrameType, MemberDescriptorType
from typing import Any, ClassVar

from pynguin.instrumentation.tracer import InstrumentationExecutionTracer
from pynguin.utils.typetracing import unwrap

from branchseed import _native
from branchseed.pynguin.predicates import Link, Site

_EVALUATIONS = 16  # Per predicate and statement; a loop's later turns say little that is new.
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
UNKNOWN: Any = object()  # The taps record any object that is not plain data as unknown.


@dataclass(frozen=True, slots=True)
class _Taps:
    link: Link
    branch: Any
    first: Any
    later: Any
    function: Any
    parameters: Sequence[str]


class Relay:
    """Hears the branches with a dynamic pool, until both their outcomes are covered."""

    current: ClassVar["Relay | None"] = None
    """A forked process inherits it. A spawned one has none, and records nothing."""

    def __init__(
        self, links: Mapping[int, list[Link]], sites: list[Site], namespace: dict[str, Any]
    ) -> None:
        self._session = _native.WatchSession(False)
        self._namespace = namespace
        self._globals = [
            (site.node, _native.global_tap(self._session, site.probe.id))
            for site in sites
            if site.probe.site == "global"
        ]
        self.taps = {
            number: self._make_taps(found[0])
            for number, found in links.items()
            if len(found) == 1 and found[0].site.probe.records_operands
        }
        self._evaluations: collections.Counter[int] = collections.Counter()
        self._chain: list[object] = []

    def begin(self) -> None:
        self._evaluations.clear()
        self._session.begin(None, 0)

    def end(self) -> bytes:
        """The records since `begin`, for `Engine.observe`."""
        return self._session.end()[1]

    def note_globals(self) -> None:
        """Those whose values only a run can tell."""
        tap: Any
        for node, tap in self._globals:
            if (value := peek(node, {}, self._namespace)) is not UNKNOWN:
                tap[value]

    def close(self, branch: str) -> None:
        self.taps = {n: taps for n, taps in self.taps.items() if taps.link.site.probe.id != branch}

    def hear(self, predicate: int, value: bool, given: list[object], frame: FrameType) -> None:
        taps = self.taps[predicate]
        link, node = taps.link, taps.link.site.node
        outcome = value == link.sense
        if isinstance(node, ast.Compare):
            given = self._chain = [*self._chain, *given[1:]] if link.position else given
            if outcome and not link.is_last:
                return
        self._evaluations[predicate] += 1
        if self._evaluations[predicate] > _EVALUATIONS or link.sense is None:
            return
        if isinstance(node, ast.Call | ast.For):
            given = _operands(node, frame)
        # The taps tell evaluations apart by frame, so all of one must be reported from this one.
        if taps.function:
            variables = _owner(frame).f_locals
            taps.function.enter(*(unwrap(variables.get(n, UNKNOWN)) for n in taps.parameters))
        for position, operand in enumerate(given):
            (taps.later if position else taps.first)[unwrap(operand)]
        (taps.branch.yes if outcome else taps.branch.no)()

    def _make_taps(self, link: Link) -> _Taps:
        site = link.site
        name, node = site.probe.id, site.node
        parameters = site.function.parameters if site.function else []
        function = None
        if parameters:
            passed = [False] * len(parameters)
            function = _native.function_tap(
                self._session, f"{name} entry", parameters, passed, False
            )
        branch = _native.branch_tap(self._session, function, name, [], True, [False])
        has_receiver = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        first = _native.operand_tap(branch, 0, has_receiver)
        return _Taps(
            link, branch, first, _native.operand_tap(branch, 1, False), function, parameters
        )


class RelayingTracer(InstrumentationExecutionTracer):
    """The instrumented code holds the tracer as a constant, so it is given this class in place."""

    def executed_compare_predicate(
        self, value1: Any, value2: Any, predicate: int, cmp_op: Any
    ) -> None:
        self._tracer.executed_compare_predicate(value1, value2, predicate, cmp_op)
        if (relay := Relay.current) and predicate in relay.taps:
            self._relay(relay, predicate, [value1, value2])

    def executed_bool_predicate(self, value: Any, predicate: int) -> None:
        self._tracer.executed_bool_predicate(value, predicate)
        if (relay := Relay.current) and predicate in relay.taps:
            self._relay(relay, predicate, [value])

    def _relay(self, relay: Relay, predicate: int, operands: list[object]) -> None:
        trace = self.get_trace()
        true = trace.true_distances.get(predicate) == 0
        false = trace.false_distances.get(predicate) == 0
        # Once a test has taken both, the trace no longer tells which was last.
        if true != false and not self.is_disabled():
            relay.hear(predicate, true, operands, sys._getframe(2))


def peek(node: ast.AST, variables: Mapping[str, Any], namespace: Mapping[str, Any]) -> Any:
    """The value of a constant, a dotted name or a tuple of those, or UNKNOWN. It runs no code."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            scopes = variables, namespace, vars(builtins)
            return next((unwrap(scope[name]) for scope in scopes if name in scope), UNKNOWN)
        case ast.Tuple(elts=items):
            return tuple(peek(item, variables, namespace) for item in items)
        case ast.Attribute(value=owner, attr=name):
            return member(peek(owner, variables, namespace), name)
    return UNKNOWN


def member(owner: object, name: str) -> Any:
    """An attribute as it is stored: a property is not computed, nor a method bound."""
    found = UNKNOWN if owner is UNKNOWN else inspect.getattr_static(owner, name, UNKNOWN)
    if type(found) is MemberDescriptorType:
        try:
            return found.__get__(owner)
        except (AttributeError, TypeError):
            return UNKNOWN
    return found


def _operands(node: ast.Call | ast.For, frame: FrameType) -> list[object]:
    """In the recorder's order: the receiver, then the arguments up to a starred one."""
    if isinstance(node, ast.For):
        nodes = [node.iter]
    else:
        nodes = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        nodes += itertools.takewhile(lambda each: not isinstance(each, ast.Starred), node.args)
    variables = frame.f_locals
    return [peek(each, variables, frame.f_globals) for each in nodes]


def _owner(frame: FrameType) -> FrameType:
    while frame.f_code.co_name in _COMPREHENSIONS and frame.f_back:
        frame = frame.f_back
    return frame
