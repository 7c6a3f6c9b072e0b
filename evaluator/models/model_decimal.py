"""decimal.Decimal, under the default context.

A value is held twice: exactly, as digits and an exponent, and as the int or float through which
the solver works back to an input. What is infinite, not a number or huge has only the second.
"""

import decimal
import re
from collections.abc import Callable
from typing import Any

from _evaluator import (
    half_even,
    is_a,
    lacks,
    likely,
    plain,
    put_attribute,
    sealed,
    sort_of,
    traced_as,
    unknown,
)

_PRECISION = 28
_REACH = 80  # Of exponents, well inside a float's.
_NUMERAL = re.compile(r" *([+-]?)([0-9]{0,60})(?:\.([0-9]{0,60}))?(?:[eE]([+-]?[0-9]{1,2}))? *")
_NEVER_A_NUMERAL = re.compile(r"(?i)(?!.*nan)[ -^`-~]*")
_CONTEXT = {"is_default": True}


def getcontext() -> Any:
    _CONTEXT["is_default"] = False  # Whoever asks for it may change it.
    return unknown()


def setcontext(context: Any, /) -> Any:
    return getcontext()


def _fill(made: Any, rough: Any, exact: Any = None, is_spelled: bool = True) -> Any:
    """`exact` is the digits and the exponent. `is_spelled`: its zeros and sign are sure."""
    if exact is None or abs(exact[1]) > _REACH or abs(exact[0]) > 10**_REACH:
        exact, rough = None, likely(rough)
    else:
        digits, exponent = exact
        is_whole = exponent >= 0 and sort_of(rough) != "float"
        near = digits * 10**exponent if is_whole else float(f"{digits}e{exponent}")
        rough = traced_as(near, rough)
    put_attribute(made, "_model_rough", rough)
    put_attribute(made, "_model_exact", exact)
    put_attribute(made, "_model_is_spelled", is_spelled)
    return made


def _result(rough: Any, exact: Any = None, is_spelled: bool = True) -> Any:
    """Rounded as the context has it."""
    if exact is None or not _CONTEXT["is_default"]:
        unknown()
        return _fill(object.__new__(Decimal), rough)
    digits, exponent = exact
    excess = len(str(abs(digits))) - _PRECISION
    if excess > 0:
        exact, is_spelled = (half_even(digits, 10**excess), exponent + excess), False
    return _fill(object.__new__(Decimal), rough, exact, is_spelled)


def _exactly(number: Any) -> tuple[int, int] | None:
    if not is_a(number, float):
        return int(plain(number)), 0
    if not abs(plain(number)) < 1e60:
        return None
    numerator, denominator = plain(number).as_integer_ratio()
    places = denominator.bit_length() - 1
    return (numerator * 5**places, -places) if places <= _REACH else None


def _read(made: Any, text: str) -> Any:
    try:
        rough = int(text) if text.isdigit() else float(text)
    except ValueError:
        if not _NEVER_A_NUMERAL.fullmatch(plain(text)) or not _CONTEXT["is_default"]:
            unknown()
        raise decimal.InvalidOperation("not a numeral") from None
    found = _NUMERAL.fullmatch(plain(text))
    if not found:
        if plain(text).lower().lstrip("+-") not in ("nan", "inf", "infinity"):
            unknown()
        return _fill(made, rough)
    sign, whole, fraction, exponent = found.groups("")
    digits = int(sign + whole + fraction)
    exact = (digits, int(exponent or "0") - len(fraction))
    return _fill(made, rough, exact, digits != 0 or sign != "-")


def _aligned(left: Any, right: Any) -> tuple[int, int, int]:
    """The digits of both for one exponent, and that exponent."""
    exponent = min(left[1], right[1])
    return left[0] * 10 ** (left[1] - exponent), right[0] * 10 ** (right[1] - exponent), exponent


def _sum(left: Any, right: Any) -> tuple[int, int]:
    one, other, exponent = _aligned(left, right)
    return one + other, exponent


def _ratio(left: Any, right: Any) -> tuple[int, int]:
    shift = _PRECISION + 2 + len(str(right[0]))
    digits, rest = divmod(abs(left[0]) * 10**shift, abs(right[0]))
    # A last digit of 1 keeps a remainder from being taken for a tie.
    text = f"{digits}{1 if rest else 0}"
    kept = text.rstrip("0") or "0"
    sign = 1 if (left[0] < 0) == (right[0] < 0) else -1
    exponent = left[1] - right[1] - shift - 1 + len(text) - len(kept)
    return sign * int(kept), exponent if digits else 0


def _towards_zero(left: Any, right: Any) -> Any:
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def _quotient(left: Any, right: Any) -> tuple[int, int] | None:
    one, other, _ = _aligned(left, right)
    whole = _towards_zero(one, other)
    return (whole, 0) if abs(whole) < 10**_PRECISION else None


def _remainder(left: Any, right: Any) -> tuple[int, int] | None:
    one, other, exponent = _aligned(left, right)
    whole = _quotient(left, right)
    return whole and (one - other * whole[0], exponent)


def _power(left: Any, right: Any) -> tuple[int, int] | None:
    if right[1] != 0 or not 0 < right[0] <= _PRECISION:
        return None
    digits = left[0] ** right[0]
    return (digits, left[1] * right[0]) if abs(digits) < 10**_PRECISION else None


def _operators(rough: Any, exact: Any, at_zero: Any = None) -> tuple[Any, Any]:
    """An operator's method, and its reflection. `at_zero` is what dividing by zero raises."""

    def apply(left: Any, right: Any) -> Any:
        if at_zero is not None and right._model_rough == 0:
            if left._model_exact is None or not _CONTEXT["is_default"]:
                unknown()
            if plain(left._model_rough) == 0:
                raise decimal.InvalidOperation("zero by zero")
            raise at_zero("division by zero")
        one, other = left._model_exact, right._model_exact
        digits = exact(one, other) if one and other else None
        if digits is None:
            unknown()
        near = rough(left._model_rough, right._model_rough)
        is_spelled = left._model_is_spelled and right._model_is_spelled and exact is not _ratio
        if digits and digits[0] == 0 and (one[0] < 0 or other[0] < 0):
            is_spelled = False  # This zero may have a sign.
        return _result(near, digits, is_spelled)

    def forward(self: Any, other: Any, /) -> Any:
        return apply(self, Decimal(other)) if isinstance(other, (Decimal, int)) else NotImplemented

    def reflected(self: Any, other: Any, /) -> Any:
        return apply(Decimal(other), self) if isinstance(other, (Decimal, int)) else NotImplemented

    return forward, reflected


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if isinstance(other, Decimal):
            rough, exact = other._model_rough, other._model_exact
        elif isinstance(other, (int, float)):
            rough, exact = other, _exactly(other)
        else:
            return unknown() if sort_of(other) == "<Fraction>" else NotImplemented
        answer = compare(self._model_rough, rough)
        if self._model_exact is None or exact is None:
            unknown()  # It raises if either is not a number.
            return likely(answer)
        one, two, _ = _aligned(self._model_exact, exact)
        return traced_as(compare(one, two), answer)

    return method


def _rounded(value: Any, exponent: int, rounding: Any) -> Any:
    if value._model_exact is None or (rounding is None and not _CONTEXT["is_default"]):
        return _result(value._model_rough)
    digits, unit, _ = _aligned(value._model_exact, (1, exponent))
    whole, rest = divmod(abs(digits), unit)
    goes_up = {
        "ROUND_CEILING": digits > 0,
        "ROUND_DOWN": False,
        "ROUND_FLOOR": digits < 0,
        "ROUND_HALF_DOWN": 2 * rest > unit,
        "ROUND_HALF_EVEN": 2 * rest + whole % 2 > unit,
        "ROUND_HALF_UP": 2 * rest >= unit,
        "ROUND_UP": True,
    }
    mode = "ROUND_HALF_EVEN" if rounding is None else rounding
    if mode not in goes_up or whole + 1 >= 10**_PRECISION:
        return _result(value._model_rough)
    whole += 1 if rest and goes_up[mode] else 0
    is_spelled = whole != 0 or (digits >= 0 and value._model_is_spelled)
    return _result(value._model_rough, (-whole if digits < 0 else whole, exponent), is_spelled)


def _whole(value: Any, rounding: str) -> int:
    exact = _rounded(value, 0, rounding)._model_exact
    rough = int(value._model_rough)
    return likely(rough) if exact is None else traced_as(exact[0], rough)


@sealed()
@lacks(
    "adjusted as_integer_ratio as_tuple canonical compare compare_signal compare_total conjugate",
    "compare_total_mag copy_abs copy_negate copy_sign exp fma from_float from_number imag ln log10",
    "is_canonical is_normal is_qnan is_signed is_snan is_subnormal logb logical_and logical_invert",
    "logical_or logical_xor max max_mag min min_mag next_minus next_plus next_toward number_class",
    "radix real remainder_near rotate same_quantum scaleb shift sqrt to_eng_string",
    "to_integral_exact __complex__ __divmod__ __hash__ __rdivmod__",
)
class Decimal:
    def __new__(cls, value: Any = 0) -> Any:
        if cls is Decimal and sort_of(value) == "<Decimal>":
            return value
        made = object.__new__(cls)
        if isinstance(value, Decimal):
            return _fill(made, value._model_rough, value._model_exact, value._model_is_spelled)
        if isinstance(value, str):
            return _read(made, value)
        if isinstance(value, (int, float)):
            rough = value if sort_of(value) in ("int", "float") else value + 0
            return _fill(made, rough, _exactly(value), str(plain(rough))[:4] != "-0.0")
        if is_a(value, (list, tuple)):
            unknown()
        raise TypeError("not a number")

    __add__, __radd__ = _operators(lambda a, b: a + b, _sum)
    __sub__, __rsub__ = _operators(lambda a, b: a - b, lambda a, b: _sum(a, (-b[0], b[1])))
    __mul__, __rmul__ = _operators(lambda a, b: a * b, lambda a, b: (a[0] * b[0], a[1] + b[1]))
    __truediv__, __rtruediv__ = _operators(lambda a, b: a / b, _ratio, decimal.DivisionByZero)
    __floordiv__, __rfloordiv__ = _operators(_towards_zero, _quotient, decimal.DivisionByZero)
    __mod__, __rmod__ = _operators(
        lambda a, b: a - b * _towards_zero(a, b), _remainder, decimal.InvalidOperation
    )
    __pow__, __rpow__ = _operators(lambda a, b: a**b, _power)
    __eq__ = _comparison(lambda a, b: a == b)
    __lt__ = _comparison(lambda a, b: a < b)
    __le__ = _comparison(lambda a, b: a <= b)
    __gt__ = _comparison(lambda a, b: a > b)
    __ge__ = _comparison(lambda a, b: a >= b)

    def __pos__(self) -> Any:
        return _result(self._model_rough, self._model_exact, self._model_is_spelled)

    def __neg__(self) -> Any:
        exact = self._model_exact
        return _result(-self._model_rough, exact and (-exact[0], exact[1]), self._model_is_spelled)

    def __abs__(self) -> Any:
        exact = self._model_exact
        rough = abs(self._model_rough)
        return _result(rough, exact and (abs(exact[0]), exact[1]), self._model_is_spelled)

    def __bool__(self) -> bool:
        return self._model_rough != 0

    def __int__(self) -> int:
        return _whole(self, "ROUND_DOWN")

    __trunc__ = __int__

    def __floor__(self) -> int:
        return _whole(self, "ROUND_FLOOR")

    def __ceil__(self) -> int:
        return _whole(self, "ROUND_CEILING")

    def __round__(self, places: int | None = None, /) -> Any:
        if places is None:
            return _whole(self, "ROUND_HALF_EVEN")
        if sort_of(places) != "int" or abs(plain(places)) > _REACH:
            return unknown(places)
        return _rounded(self, -plain(places), None)

    def __float__(self) -> float:
        number = float(self._model_rough)
        return number if self._model_is_spelled or plain(number) else likely(number)

    def __str__(self) -> str:
        rough, exact = str(self._model_rough), self._model_exact
        if exact is None or not -6 <= exact[1] <= 0:
            return likely(rough)
        whole, fraction = divmod(abs(exact[0]), 10 ** -exact[1])
        text = ("-" if exact[0] < 0 else "") + str(whole)
        text += "." + str(fraction).zfill(-exact[1]) if exact[1] else ""
        return traced_as(text if self._model_is_spelled else likely(text), rough)

    def __repr__(self) -> str:
        return f"Decimal('{Decimal.__str__(self)}')"

    def __format__(self, spec: str, /) -> str:
        if spec == "":
            return Decimal.__str__(self)
        if not re.fullmatch(r"[<>^]?\+?0?(?:[1-9][0-9]?)?,?(?:\.[0-9])?[f%]?", spec):
            unknown()
        return likely(format(float(self._model_rough), spec))

    def __copy__(self) -> Any:
        return self if sort_of(self) == "<Decimal>" else unknown()

    def __deepcopy__(self, _memo: Any, /) -> Any:
        return Decimal.__copy__(self)

    def quantize(self, exp: Any, rounding: Any = None) -> Any:
        if not is_a(exp, (Decimal, int)):
            raise TypeError("not a number")
        unit = Decimal(exp)
        if unit._model_exact is None or not unit._model_is_spelled:
            return _result(self._model_rough)
        return _rounded(self, unit._model_exact[1], rounding)

    def to_integral_value(self, rounding: Any = None) -> Any:
        whole = _rounded(self, 0, rounding)
        # It keeps a positive exponent.
        is_kept = self._model_is_spelled and self._model_exact and self._model_exact[1] <= 0
        return whole if is_kept else _result(whole._model_rough, whole._model_exact, False)

    to_integral = to_integral_value

    def normalize(self) -> Any:
        return _result(self._model_rough, self._model_exact, False)

    def is_zero(self) -> bool:
        return self._model_rough == 0

    def is_finite(self) -> bool:
        return self._model_exact is not None or likely(abs(self._model_rough) < float("inf"))

    def is_infinite(self) -> bool:
        return self._model_exact is None and likely(abs(self._model_rough) == float("inf"))

    def is_nan(self) -> bool:
        return self._model_exact is None and likely(self._model_rough != self._model_rough)
