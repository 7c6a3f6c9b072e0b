"""What the models share, beside the intrinsics of the same module."""

from collections.abc import Callable
from typing import Any

import _evaluator as intrinsic


class _Lacking:
    def __get__(self, instance: Any, _owner: Any = None) -> Any:
        if instance is None:
            return intrinsic.unknown()
        return intrinsic.unknown(instance, *intrinsic.own_attributes(instance).values())


_LACKING = _Lacking()

# These cannot fail, so a run stays sure until it looks at the result.
_HARMLESS = {
    "__repr__": lambda _self: intrinsic.likely("<object>"),
    "__hash__": lambda _self: intrinsic.likely(0),
}


def lacks(*names: str) -> Callable[[Any], Any]:
    """Names what the real class has and its model has not. To use any of it gives an unknown."""

    def mark(cls: Any) -> Any:
        for name in " ".join(names).split():
            setattr(cls, name, _HARMLESS.get(name, _LACKING))
        return cls

    return mark


def sealed(read_only: str = "", writable: str = "") -> Callable[[Any], Any]:
    """For a class without a __dict__. Its model sets its own state with put_attribute()."""

    def mark(cls: Any) -> Any:
        own_sort, fixed, free = f"<{cls.__name__}>", read_only.split(), writable.split()

        def assign(self: Any, name: str, value: Any) -> None:
            if name in fixed or (intrinsic.sort_of(self) == own_sort and name not in free):
                intrinsic.unknown()
            object.__setattr__(self, name, value)

        cls.__setattr__ = assign
        cls.__delattr__ = cls.__dict__ = _LACKING
        return cls

    return mark


def plain(value: Any) -> Any:
    """The value, where the solver should not try to change it. A guess stays one."""
    return intrinsic.traced_as(value, None)


def is_a(value: Any, kind: Any) -> bool:
    return isinstance(intrinsic.traced_as(value, None), kind)


def matches(item: Any, wanted: Any) -> Any:
    """Equality as containers see it: an object is always equal to itself."""
    own = intrinsic.identity(item)
    return (own is not None and own == intrinsic.identity(wanted)) or item == wanted


def half_even(numerator: int, denominator: int) -> int:
    """The nearest whole number to a fraction, and the even one of two."""
    if denominator < 0:
        numerator, denominator = -numerator, -denominator
    whole, rest = divmod(numerator, denominator)
    return whole + 1 if 2 * rest + whole % 2 > denominator else whole


def regrettably(condition: Any) -> bool:
    """For a test behind which a model stops: the search can lead away from there, and not to it."""
    return plain(not (not plain(condition) or not condition))


def in_part(cls: Any) -> Any:
    """For a class of which only the named attributes are modelled, and not its ancestry."""
    cls._stands_for = intrinsic.unsaid()
    cls.__repr__ = _HARMLESS["__repr__"]
    cls.__dict__ = _LACKING
    cls.__getattr__ = lambda self, _name: intrinsic.unknown(self)
    return cls
