"""Puts a seed's values into a recorded call: the engine knows the edit, and the run the objects."""

import collections
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from branchseed.explore import limits
from branchseed.explore.search.archive import Test
from branchseed.explore.search.flaws import STAND_IN, is_stand_in
from branchseed.generation.cases import (
    SUBJECT,
    Argument,
    Call,
    Case,
    Const,
    Node,
    is_object,
    walk,
)


class Stocks:
    """The tests whose objects or surroundings are worth keeping under a seed's values."""

    def __init__(self, recorded: Iterable[Case]) -> None:
        self.waiting = collections.deque(recorded)
        """Recorded calls and their variants, which run before all else."""
        self._by_name: dict[str, list[Test]] = collections.defaultdict(list)

    def add(self, test: Test) -> None:
        self._by_name[_last_called(test.case)].append(test)

    def graft(self, seed: Test) -> None:
        """Onto the one that went most like it."""
        if tests := self._by_name.get(_last_called(seed.case)):
            stock = min(tests, key=lambda t: (t.flaws >= STAND_IN, len(t.covers ^ seed.covers)))
            self.waiting += itertools.islice(_grafted(seed.case, stock.case), limits.GRAFTS)


def _last_called(case: Case) -> str:
    return case.steps[-1].name if isinstance(case.steps[-1], Call) else ""


def _grafted(seed: Case, real: Case) -> Iterator[Case]:
    """With all that the seed gives in the last call, then its steps too, and then each alone."""
    ours, theirs = seed.steps[-1], real.steps[-1]
    if not isinstance(ours, Call) or not isinstance(theirs, Call):
        return
    given = [each for each in ours.arguments if _says_something(each)]
    whole = real.with_last(_with(theirs, given))
    known = {(each.kind, each.name): each for each in (*real.surroundings, *seed.surroundings)}
    whole = replace(whole, surroundings=tuple(known.values()))
    yield whole
    if steps := [each for each in seed.steps[:-1] if _is_real(each) and real.objects]:
        yield replace(whole, steps=(*whole.steps[:-1], *steps, whole.steps[-1]))
    if isinstance(seed.subject, Call) and isinstance(real.subject, Call):
        built = [each for each in seed.subject.arguments if _says_something(each)]
        yield whole.with_statement(0, _with(real.subject, built))
    for argument in given:
        yield real.with_last(_with(theirs, [argument]))


def _says_something(argument: Argument) -> bool:
    """None is also what a seed passes where anything will do."""
    has_name = argument.parameter.isidentifier()
    return has_name and argument.value != Const(None) and _is_real(argument.value)


def _is_real(node: Node) -> bool:
    return not any(is_stand_in(p) or (is_object(p) and p != SUBJECT) for p in walk(node))


def _with(call: Call, given: list[Argument]) -> Call:
    values = {each.parameter: each.value for each in given}
    kept = [replace(a, value=values.pop(a.parameter, a.value)) for a in call.arguments]
    added = (Argument(name, value, keyword=True) for name, value in values.items())
    return replace(call, arguments=(*kept, *added))
