"""decimal.Decimal. Small whole numbers are exact; any other is a float, and so only likely."""

from collections.abc import Callable
from decimal import InvalidOperation
from typing import Any

from _evaluator import likely, unknown


def _number(value: Any) -> Any:
    if isinstance(value, Decimal):
        return value._value
    return value if isinstance(value, int) else None


def _arithmetic(compute: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        number = _number(other)
        return NotImplemented if number is None else Decimal(compute(self._value, number))

    return method


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        number = other if isinstance(other, float) else _number(other)
        return NotImplemented if number is None else compare(self._value, number)

    return method


def _quotient(left: Any, right: Any) -> Any:
    """Rounds towards zero, unlike an int's."""
    return left // right if (left < 0) == (right < 0) else -(-left // right)


class Decimal:
    def __init__(self, value: Any = 0) -> None:
        if isinstance(value, Decimal):
            value = value._value
        elif isinstance(value, str):
            try:
                value = int(value) if value.isdigit() else float(value)
            except ValueError:
                raise InvalidOperation(value) from None
        elif not isinstance(value, (int, float)):
            raise TypeError("not a number")
        is_exact = isinstance(value, int) and abs(value) < 10**14
        self._value = value if is_exact else likely(value)

    __add__ = __radd__ = _arithmetic(lambda a, b: a + b)
    __mul__ = __rmul__ = _arithmetic(lambda a, b: a * b)
    __sub__ = _arithmetic(lambda a, b: a - b)
    __rsub__ = _arithmetic(lambda a, b: b - a)
    __truediv__ = _arithmetic(lambda a, b: a / b)
    __rtruediv__ = _arithmetic(lambda a, b: b / a)
    __floordiv__ = _arithmetic(_quotient)
    __mod__ = _arithmetic(lambda a, b: a - b * _quotient(a, b))
    __pow__ = _arithmetic(lambda a, b: a**b)
    __eq__ = _comparison(lambda a, b: a == b)
    __lt__ = _comparison(lambda a, b: a < b)
    __le__ = _comparison(lambda a, b: a <= b)
    __gt__ = _comparison(lambda a, b: a > b)
    __ge__ = _comparison(lambda a, b: a >= b)

    def __neg__(self) -> Any:
        return Decimal(-self._value)

    def __abs__(self) -> Any:
        return Decimal(abs(self._value))

    def __bool__(self) -> bool:
        return self._value != 0

    def __int__(self) -> int:
        return int(self._value)

    def __float__(self) -> float:
        return float(self._value)

    def __hash__(self) -> int:
        return likely(0)

    def __str__(self) -> str:
        return likely(str(self._value))

    def __format__(self, spec: str) -> str:
        return likely(format(self._value, spec))

    def __round__(self, places: int | None = None) -> Any:
        return round(self._value) if places is None else Decimal(round(self._value, places))

    def _rounded(self, *_precision: Any, **_options: Any) -> Any:
        return Decimal(likely(self._value))

    def to_integral_value(self, rounding: Any = None) -> Any:
        return Decimal(self._value if isinstance(self._value, int) else int(self._value // 1))

    def _unknown(self, *arguments: Any, **_options: Any) -> Any:
        return unknown(*arguments)

    quantize = normalize = _rounded
    to_integral = to_integral_value
    as_tuple = is_nan = is_finite = is_infinite = is_zero = is_signed = scaleb = _unknown
    adjusted = sqrt = copy_abs = compare = __divmod__ = __rmod__ = __rpow__ = __pos__ = _unknown
