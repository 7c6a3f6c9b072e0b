"""Draws one call's arguments from seeds and strategies.

Every example makes the same choices in the same order:

    mode, seed, then for each parameter: is it seeded, and its strategy's own choices

A seed repeats the choices from which the strategy would have made it. So when the shrinker lowers
`mode` to 0, the example stays the same but no longer needs its seed: it shrinks like any other, and
replays whatever the seeds have become. The choices that a mode fixes are forced, so Hypothesis
knows when it has run a whole seed, and does not run it again.
"""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any

from hypothesis import event, note, reject
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from branchseed.hypothesis import choices
from branchseed.hypothesis.domains import (
    OMITTED,
    Domain,
    Widened,
    given_domain,
    inferred_domain,
)
from branchseed.hypothesis.inference import Strategy
from branchseed.hypothesis.seeds import Recipe, UnseededWarning
from branchseed.hypothesis.subject import Arguments, Subject


class _Mode(Enum):
    PLAIN = "no seed"
    PART = "part of a seed"
    FILLED = "a seed, with the other arguments drawn"
    WHOLE = "a whole seed"


_FIRST_MODES = _Mode.PLAIN, _Mode.PART, _Mode.FILLED
_FURTHER_MODES = _Mode.PLAIN, _Mode.PLAIN, _Mode.FILLED
_SEEDS_PER_FURTHER_MODE = 4
_ATTEMPTS = 4  # At an object, where no seed can stand in.


@dataclass(frozen=True)
class _Admitted:
    recipe: Recipe
    choices: Mapping[str, Sequence[Any]]
    """For each parameter whose domain admits the recipe's value."""


class Mixture:
    """`given` has each parameter to draw, with None where its strategy is to be inferred."""

    def __init__(
        self,
        subject: Subject,
        goals: Sequence[Sequence[Recipe]],
        given: Mapping[str, Strategy | Widened | None],
    ) -> None:
        self._subject = subject
        samples: dict[Recipe, dict[str, Any]] = {}
        for recipe in dict.fromkeys(recipe for recipes in goals for recipe in recipes):
            with suppress(Exception):  # An unchecked seed's constructor may refuse it.
                samples[recipe] = recipe.make(given)
        self._domains: dict[str, Domain] = {}
        for name, own in given.items():
            values = [sample[name] for sample in samples.values() if name in sample]
            domain = inferred_domain(subject, name, values) if own is None else given_domain(own)
            domain.strategy.validate()
            self._domains[name] = domain
        self._omissions = {
            name: choices.find(domain.strategy, OMITTED).choices or ()
            for name, domain in self._domains.items()
            if domain.is_inferred and subject.is_optional(name)
        }
        admitted = {recipe: self._admit(recipe, sample) for recipe, sample in samples.items()}
        self._seeds, self._whole = self._arrange(goals, admitted)
        further = range(self._whole // _SEEDS_PER_FURTHER_MODE)
        self._modes = [*_FIRST_MODES, *(_FURTHER_MODES[i % len(_FURTHER_MODES)] for i in further)]
        if not self._seeds:
            self._modes = [_Mode.PLAIN]
        self._warn_of_closed_domains()

    def draw(self, draw: st.DrawFn) -> Arguments:
        pick = choices.below(len(self._modes) + self._whole)
        mode = self._modes[pick] if pick < len(self._modes) else _Mode.WHOLE
        if mode in (_Mode.PART, _Mode.FILLED):
            index = choices.below(len(self._seeds))
        else:
            index = choices.fixed(max(0, pick - len(self._modes)))
        if mode is _Mode.FILLED and self._would_repeat(index):
            mode = _Mode.PLAIN
        seed = None if mode is _Mode.PLAIN else self._seeds[index]
        event("branchseed", mode.value)
        values: dict[str, Any] = {}
        seeded: list[str] = []
        for name, domain in self._domains.items():
            is_aimed = seed is not None and name in seed.recipe.aimed
            if seed is not None and name in seed.choices and (is_aimed or mode is _Mode.WHOLE):
                if choices.below(2) if mode is _Mode.PART else choices.fixed(1):
                    choices.repeat(seed.choices[name])
                    seeded.append(name)
                    continue
            else:
                choices.fixed(0)
                if mode is _Mode.WHOLE and not is_aimed and name in self._omissions:
                    choices.repeat(self._omissions[name])
                    continue
            values[name] = self._draw_plain(draw, name, domain)
        if seed is not None and seeded:
            values |= self._make(seed, seeded)
        ordered = {n: values[n] for n in self._domains if values.get(n, OMITTED) is not OMITTED}
        return Arguments(self._subject.parameters, ordered)

    def _would_repeat(self, index: int) -> bool:
        """Whether the seed is also run whole, and leaves nothing to draw."""
        return index < self._whole and self._seeds[index].recipe.aimed >= self._domains.keys()

    def _draw_plain(self, draw: st.DrawFn, name: str, domain: Domain) -> Any:
        """Where no object can be built from the type alone, one of the seeds stands in."""
        spares = [seed for seed in self._seeds if name in seed.choices]
        if not domain.is_inferred or (domain.strategy.is_empty and not spares):
            return draw(domain.strategy)
        for _ in range(0 if domain.strategy.is_empty else 1 if spares else _ATTEMPTS):
            try:
                return draw(domain.strategy)
            except UnsatisfiedAssumption:
                raise
            except Exception as error:
                event(
                    f"branchseed: a constructor refused the draw for {name!r}", type(error).__name__
                )
        if not spares:
            reject()
        return self._make(spares[choices.below(len(spares))], [name])[name]

    def _make(self, seed: _Admitted, names: Sequence[str]) -> dict[str, Any]:
        try:
            values = seed.recipe.make(names)
        except Exception:
            reject()
        # An object's repr seldom shows how to make it again.
        if any(type(value).__module__ != "builtins" for value in values.values()):
            note(f"From a seed: {seed.recipe.describe(names)}")
        return values

    def _admit(self, recipe: Recipe, sample: Mapping[str, Any]) -> _Admitted:
        found = {name: self._domains[name].admit(value) for name, value in sample.items()}
        return _Admitted(recipe, {name: made for name, made in found.items() if made is not None})

    def _arrange(
        self, goals: Sequence[Sequence[Recipe]], admitted: Mapping[Recipe, _Admitted]
    ) -> tuple[list[_Admitted], int]:
        """The seeds, and how many of the first are some goal's best that is admitted whole."""

        def aimed(recipe: Recipe) -> frozenset[str]:
            return recipe.aimed & self._domains.keys()

        useful = {r: seed for r, seed in admitted.items() if aimed(r) & seed.choices.keys()}
        best = {}
        for recipes in goals:
            whole = [r for r in recipes if r in useful and aimed(r) <= useful[r].choices.keys()]
            best.update({recipe: useful[recipe] for recipe in whole[:1]})
        return list((best | useful).values()), len(best)

    def _warn_of_closed_domains(self) -> None:
        for name, domain in self._domains.items():
            if domain.doubted and not any(name in seed.choices for seed in self._seeds):
                warnings.warn(
                    f"{name!r} of {self._subject.name} gets no seeds, since none can be shown to "
                    f"lie in its strategy; pass {name}=widen(strategy, where=...) to admit some.",
                    UnseededWarning,
                    stacklevel=2,
                )
