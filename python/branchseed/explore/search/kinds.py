"""Chooses the kind of value for a parameter, by its annotation, default and name, and by runs."""

import collections.abc
import random
import re
import types

from branchseed.explore.catalog import ANY, Catalog, Hint, Parameter
from branchseed.explore.search.experience import Experience, Slot

# For a parameter of which nothing is known.
_PRIORS = {
    "str": 6.0,
    "int": 2.0,
    "list": 1.0,
    "dict": 1.0,
    "NoneType": 0.6,
    "bool": 0.6,
    "bytes": 0.6,
    "tuple": 0.5,
    "float": 0.4,
    "callable": 0.3,
    "set": 0.1,
    "iterator": 0.1,
    "type": 0.1,
    "bytearray": 0.05,
}
_CLASSES_PRIOR = 3.0  # Shared among them.
_BY_NAME = {
    re.compile(r"^(fp|fh|fd|f|file(obj)?|stream|buf(fer)?|reader|writer)$"): (
        "_io.StringIO",
        "_io.BytesIO",
    ),
    re.compile(r"func|^fn$|callback|factory|hook|handler|predicate|^on_|^get"): ("callable",),
    re.compile(r"size|count|index|length|limit|width|^(n|i|idx|pos|num|start|end)$"): ("int",),
    re.compile(r"^(is|has|allow|use)_"): ("bool",),
    re.compile(r"dict|map|kwargs|options|config|headers"): ("dict",),
    re.compile(r"list|iterable|seq|[^su]s$"): ("list",),
    re.compile(r"^(cls|klass|type)$|_(cls|class)$"): ("type",),
}
_TYPES: dict[str, type] = {
    **{cls.__name__: cls for cls in (str, int, list, dict, bool, bytes, tuple, float, set)},
    **{cls.__name__: cls for cls in (type, bytearray, types.NoneType)},
    "callable": types.FunctionType,
    "iterator": collections.abc.Iterator,
}
_WRONG_TYPE = 0.04  # Code that checks its arguments' types has branches for the others.


class Kinds:
    def __init__(self, catalog: Catalog, experience: Experience, rng: random.Random) -> None:
        self._catalog = catalog
        self._experience = experience
        self._rng = rng
        affinities = {key: cls.affinity for key, cls in catalog.classes.items() if cls.affinity}
        scale = min(1.0, _CLASSES_PRIOR / sum(affinities.values())) if affinities else 0
        self._priors = _PRIORS | {key: affinity * scale for key, affinity in affinities.items()}

    def choose(self, parameter: Parameter, slot: Slot, *, plain: bool) -> Hint:
        """Never "any" or "union". A plain choice keeps closer to the likeliest."""
        hint = parameter.hint
        honoured = plain or self._rng.random() > _WRONG_TYPE
        if hint.kind == "range" or (parameter.annotated and honoured):
            if hint.kind == "union":
                weights = [
                    self._experience.fitness(slot, part.kind)
                    * (0.3 if part.kind == "NoneType" else 1)
                    for part in hint.parts
                ]
                (hint,) = self._rng.choices(hint.parts, weights)
            if hint != ANY:
                return hint
        priors = self._guesses(hint if not parameter.annotated else ANY, slot)
        weights = [prior * self._experience.fitness(slot, kind) for kind, prior in priors.items()]
        weights = [each**3 for each in weights] if plain else weights
        (kind,) = self._rng.choices(list(priors), weights)
        return hint if kind == hint.kind else Hint(kind)

    def _guesses(self, default: Hint, slot: Slot) -> dict[str, float]:
        priors = dict(self._priors)
        action = self._catalog.actions.get(slot[0])
        if default != ANY and default.kind != "union":
            priors[default.kind] = 60.0
        elif action and action.owner and slot[1] == "other":
            priors[action.owner] = 30.0
        elif slot[1].endswith("{}"):
            priors["str"] = 60.0
        for pattern, kinds in _BY_NAME.items():
            if pattern.search(slot[1]):
                priors.update({kind: priors.get(kind, 0) + 6 for kind in kinds})
        word = slot[1].replace("_", "").lower()
        for key, cls in self._catalog.classes.items():
            if len(word) > 2 and cls.name.lower().endswith(word) and cls.affinity >= 0.1:
                priors[key] += 8
        if action and action.gives in priors:  # A wrapper rarely wraps its own kind.
            priors[action.gives] = min(priors[action.gives], 0.5)
        if wanted := self._experience.wanted(slot):
            fitting = [kind for kind in priors if all(self._has(kind, name) for name in wanted)]
            total = sum(priors[kind] for kind in fitting)
            priors.update({kind: priors[kind] * (1 + 40 / total) for kind in fitting})
            priors["namespace"] = 2.0 if fitting else 30.0
        return priors

    def _has(self, kind: str, attribute: str) -> bool:
        if kind in _TYPES:
            return any(attribute in vars(base) for base in _TYPES[kind].__mro__)
        cls = self._catalog.classes.get(kind)
        is_field = self._catalog.member(kind, attribute, "set") is not None
        return is_field or (cls is not None and attribute in cls.attributes)
