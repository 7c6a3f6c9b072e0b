"""The engine's seeds for a subject, as recipes that make fresh arguments."""

import os
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from inspect import Parameter
from types import CodeType, FunctionType
from typing import Any

from branchseed import _native
from branchseed.engine import Engine
from branchseed.generation.cases import Call, Case, source
from branchseed.generation.supply import Served, Supply
from branchseed.hypothesis.subject import Subject

_REMEMBERED_FUNCTIONS = 256


class UnseededWarning(UserWarning):
    """A function or a parameter gets no seeds, so its examples are Hypothesis's alone."""


@dataclass(frozen=True)
class Recipe:
    """Python source for some of a call's arguments."""

    function: FunctionType
    statements: tuple[str, ...]
    expressions: tuple[tuple[str, str], ...]
    aimed: frozenset[str]
    """The parameters that lead to the goal. The others only complete the call."""

    def make(self, names: Collection[str]) -> dict[str, Any]:
        """New objects each time, since the test may change them."""
        statements, expressions = self._code
        namespace = dict(self.function.__globals__)
        exec(statements, namespace)
        return {name: eval(code, namespace) for name, code in expressions if name in names}

    def describe(self, names: Collection[str]) -> str:
        values = [f"{name} = {text}" for name, text in self.expressions if name in names]
        return "; ".join([*self.statements, *values])

    @cached_property
    def _code(self) -> tuple[CodeType, list[tuple[str, CodeType]]]:
        statements = compile("\n".join(self.statements), "<seed>", "exec")
        return statements, [(n, compile(text, "<seed>", "eval")) for n, text in self.expressions]


def existing_store() -> str | None:
    store = os.path.abspath(_native.default_store())
    return store if os.path.isdir(store) else None


def recipes_for(subject: Subject, engine: Engine | str | None) -> list[list[Recipe]]:
    """A list for each goal, the best recipe first. `engine` is one, or the store for a new one."""
    goals = []
    for function in subject.functions:
        code = function.__code__
        place = os.path.abspath(code.co_filename), code.co_name, code.co_firstlineno
        if not os.path.isfile(place[0]):
            found = None
        elif isinstance(engine, Engine):
            found = Supply(engine).function_seeds(*place)
        else:
            found = _ask_once(engine, *place)
        if found is None:
            _warn(subject, f"its source is not in {code.co_filename}")
        elif found and not any(found):
            _warn(subject, "no call was found that gets to its branches")
        goals += [[_recipe(seed, function, subject) for seed in seeds] for seeds in found or ()]
    return goals


@lru_cache(_REMEMBERED_FUNCTIONS)
def _ask_once(store: str | None, file: str, name: str, line: int) -> list[list[Served]] | None:
    """An engine of its own, so that the seeds do not depend on which tests ran earlier."""
    return Supply(Engine(file, store)).function_seeds(file, name, line)


def _warn(subject: Subject, reason: str) -> None:
    warnings.warn(f"{subject.name} gets no seeds: {reason}.", UnseededWarning, stacklevel=2)


def _recipe(served: Served, function: FunctionType, subject: Subject) -> Recipe:
    seed = served.seed
    inputs = dict(seed.inputs)
    receiver = inputs.pop("self", None)
    if receiver and seed.setup:
        receiver = seed.setup[0].partition(" = ")[0]
    if receiver and subject.receiver:
        inputs[subject.receiver] = receiver
    inputs = {name: text for name, text in inputs.items() if name in subject.parameters}
    expressions = _required_in(served.case, subject) | inputs
    ordered = tuple((name, expressions[name]) for name in subject.parameters if name in expressions)
    return Recipe(function, (*seed.imports, *seed.setup), ordered, frozenset(inputs))


def _required_in(case: Case, subject: Subject) -> dict[str, str]:
    """What the call passes for the required parameters. A seed's `inputs` may leave them out."""
    call = case.steps[-1]
    if not isinstance(call, Call) or call.name == "__call__":
        return {}
    required = {
        name for name, each in subject.parameters.items() if each.default is Parameter.empty
    }
    return {a.parameter: source(a.value) for a in call.arguments if a.parameter in required}
