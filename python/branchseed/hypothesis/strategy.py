"""The strategy for a function's arguments, and the decorator that hands them to a test."""

import inspect
from collections.abc import Callable, Collection, Mapping
from operator import itemgetter
from typing import Any

from hypothesis import given
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from branchseed.engine import Engine
from branchseed.hypothesis.domains import Widened
from branchseed.hypothesis.inference import Strategy
from branchseed.hypothesis.mixture import Mixture
from branchseed.hypothesis.seeds import existing_store, recipes_for
from branchseed.hypothesis.subject import Arguments, Subject

Target = Callable[..., Any] | property


def arguments(
    function: Target, engine: Engine | None = None, /, **strategies: Strategy | Widened
) -> st.SearchStrategy[Arguments]:
    """A strategy for the arguments of a function, method or class, with seeds for its branches.

    A parameter is drawn from its strategy in `strategies`, else from an inferred one. It takes only
    the seeds that its own strategy is seen to make, unless that is wrapped in `widen`. Without an
    `engine`, recorded operands come from the default store if there is one; nothing is written.
    """
    subject = Subject(function)
    return _strategy(subject, engine, strategies, subject.parameters)


def given_arguments(
    function: Target, engine: Engine | None = None, /, **strategies: Strategy | Widened
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`@given`, where the test's parameters that `function` also has come from `arguments`."""
    subject = Subject(function)

    def decorate(test: Callable[..., Any]) -> Callable[..., Any]:
        taken = inspect.signature(test).parameters
        # A test's `self` is its own class's.
        names = [name for name in subject.parameters if name in taken and name != "self"]
        if not names:
            raise InvalidArgument(
                f"{test.__name__} names no parameter of {subject.name}; give it those to draw."
            )
        own = {name: strategy for name, strategy in strategies.items() if name in names}
        call = st.shared(_strategy(subject, engine, own, names))
        drawn: dict[str, Any] = {name: call.map(itemgetter(name)) for name in names}
        return given(**{**strategies, **drawn})(test)

    return decorate


def _strategy(
    subject: Subject,
    engine: Engine | None,
    strategies: Mapping[str, Strategy | Widened],
    names: Collection[str],
) -> st.SearchStrategy[Arguments]:
    if engine is not None and not isinstance(engine, Engine):
        raise InvalidArgument(f"{engine!r} is no branchseed.Engine; pass strategies by name.")
    for name, strategy in strategies.items():
        if name not in names:
            raise InvalidArgument(
                f"{subject.name} has no parameter {name!r}; it takes {', '.join(names) or 'none'}."
            )
        inner = strategy.strategy if isinstance(strategy, Widened) else strategy
        if not isinstance(inner, st.SearchStrategy):
            raise InvalidArgument(f"{name}={inner!r} is no strategy; for one value use st.just().")
    source = engine or existing_store()  # Now, since a test may change the current folder.

    # Deferred, so that collecting a test solves nothing. `@given` resolves it before the first
    # example, where no health check counts the time.
    def seeded() -> st.SearchStrategy[Arguments]:
        mixture = Mixture(
            subject, recipes_for(subject, source), {n: strategies.get(n) for n in names}
        )

        @st.composite
        def seeded_arguments(draw: st.DrawFn) -> Arguments:
            return mixture.draw(draw)

        return seeded_arguments()

    return st.deferred(seeded)
