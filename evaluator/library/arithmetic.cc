#include "evaluator/library/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "evaluator/library/arguments.h"
#include "evaluator/library/numerals.h"
#include "value/capacity.h"

namespace branchseed::library::arithmetic {
namespace {

using Float = std::numeric_limits<double>;

bool integral(const Value& a, const Value& b) { return a.is_integral() && b.is_integral(); }

void check_divisor(const Value& divisor) {
  if (!truth(divisor)) fail("ZeroDivisionError", "division by zero");
}

// Rounds once, which dividing two rounded floats would not.
double divide_ints(const Int& a, const Int& b) {
  if (a == 0) return b < 0 ? -0.0 : 0.0;
  if (std::max(a.bit_length(), b.bit_length()) <= Float::digits) {
    return a.to_double() / b.to_double();
  }
  const int scale = 64 + static_cast<int>(b.bit_length()) - static_cast<int>(a.bit_length());
  const Int top = a.abs() << static_cast<std::size_t>(std::max(scale, 0));
  const Int bottom = b.abs() << static_cast<std::size_t>(std::max(-scale, 0));
  const Int quotient = top.floor_div(bottom) | (top.mod(bottom) == 0 ? 0 : 1);
  const double size = std::ldexp(quotient.to_double(), -scale);
  if (std::isinf(size)) fail("OverflowError", "the quotient is too large for a float");
  if (size <= Float::min()) unsupported("a quotient that small");
  return a.sign() * b.sign() * size;
}

std::pair<double, double> divide_floats(const Value& a, const Value& b) {
  const double x = float_argument(a);
  const double y = float_argument(b);
  check_divisor(b);
  double rest = std::fmod(x, y);
  double quotient = (x - rest) / y;
  if (rest == 0) {
    rest = std::copysign(0.0, y);
  } else if ((y < 0) != (rest < 0)) {
    rest += y;
    quotient -= 1;
  }
  if (quotient == 0) return {std::copysign(0.0, x / y), rest};
  const double floor = std::floor(quotient);
  return {quotient - floor > 0.5 ? floor + 1 : floor, rest};
}

Int int_power(const Int& base, const Int& exponent) {
  if (exponent == 0) return 1;
  if (base.abs() <= 1) return exponent.mod(2) == 0 ? base.abs() : base;
  if (exponent > std::int64_t{capacity::kIntBits}) unsupported("an integer that large");
  return base.pow(static_cast<std::uint64_t>(*exponent.small()));
}

std::size_t shift_count(const Value& count) {
  if (count.as_int() < 0) fail("ValueError", "the shift count is negative");
  return static_cast<std::size_t>(bound_argument(count, 0));
}

Int modular_inverse(const Int& value, const Int& modulus) {
  std::pair<Int, Int> previous{modulus, 0};
  std::pair<Int, Int> current{value.mod(modulus), 1};
  while (current.first != 0) {
    const Int times = previous.first.floor_div(current.first);
    previous = {previous.first - times * current.first, previous.second - times * current.second};
    std::swap(previous, current);
  }
  if (previous.first != 1) fail("ValueError", "the base has no inverse");
  return previous.second;
}

// To a multiple of 10 ** zeros, with ties to even. `above` stands for a fraction past `size`.
Int round_size(const Int& size, bool above, std::int64_t zeros) {
  const Int unit = int_power(10, zeros);
  const Int count = size.floor_div(unit);
  const Int twice = size.mod(unit) * 2;
  const bool up = twice > unit || (twice == unit && (above || count.mod(2) == 1));
  return (up ? count + 1 : count) * unit;
}

}  // namespace

Value true_divide(const Value& a, const Value& b) {
  if (integral(a, b)) {
    check_divisor(b);
    return Value::real(divide_ints(a.as_int(), b.as_int()));
  }
  const double x = float_argument(a);
  check_divisor(b);
  return Value::real(x / float_argument(b));
}

Value floor_divide(const Value& a, const Value& b) {
  if (!integral(a, b)) return Value::real(divide_floats(a, b).first);
  check_divisor(b);
  return Value::integer(a.as_int().floor_div(b.as_int()));
}

Value modulo(const Value& a, const Value& b) {
  if (!integral(a, b)) return Value::real(divide_floats(a, b).second);
  check_divisor(b);
  return Value::integer(a.as_int().mod(b.as_int()));
}

Value power(const Value& base, const Value& exponent) {
  if (integral(base, exponent) && exponent.as_int() >= 0) {
    return Value::integer(int_power(base.as_int(), exponent.as_int()));
  }
  const double x = float_argument(base);
  const double y = float_argument(exponent);
  const double result = std::pow(x, y);
  if (std::isfinite(x) && std::isfinite(y)) {
    if (y < 0) check_divisor(base);
    if (std::isnan(result)) unsupported("a complex number");
    if (std::isinf(result)) fail("OverflowError", "the power is too large for a float");
  }
  return Value::real(result);
}

Value shift_left(const Value& a, const Value& count) {
  return Value::integer(a.as_int() << shift_count(count));
}

Value shift_right(const Value& a, const Value& count) {
  return Value::integer(a.as_int() >> shift_count(count));
}

Int modular_power(const Int& base, const Int& exponent, const Int& modulus) {
  if (modulus == 0) fail("ValueError", "the modulus is zero");
  if (std::max(exponent.bit_length(), modulus.bit_length()) > capacity::kModularPowerBits) {
    unsupported("a power that large");
  }
  const Int size = modulus.abs();
  Int square = (exponent < 0 ? modular_inverse(base, size) : base).mod(size);
  Int result = 1;
  for (Int rest = exponent.abs(); rest != 0; rest = rest >> 1) {
    if ((rest & 1) == 1) result = (result * square).mod(size);
    square = (square * square).mod(size);
  }
  return result.mod(modulus);
}

Int to_int(double value) {
  if (std::isnan(value)) fail("ValueError", "NaN is no integer");
  if (std::isinf(value)) fail("OverflowError", "infinity is no integer");
  return Int::truncate(value);
}

Value round(const Value& number, std::int64_t digits) {
  const std::int64_t zeros = -std::max(digits, -std::int64_t{capacity::kIntBits});
  if (number.is_integral()) {
    const Int whole = number.as_int();
    return Value::integer(digits >= 0 ? whole
                                      : round_size(whole.abs(), false, zeros) * whole.sign());
  }
  constexpr std::int64_t kAllDigits = 323;  // Rounding to more changes no float.
  const double real = number.as_double();
  if (!std::isfinite(real) || digits > kAllDigits) return Value::real(real);
  const double size = std::abs(real);
  const double rounded = digits >= 0 ? read_float(write_float(size, 'f', static_cast<int>(digits)))
                                     : round_size(Int::truncate(size), size != std::floor(size),
                                                  std::min(zeros, kAllDigits))
                                           .to_double();
  if (std::isinf(rounded)) fail("OverflowError", "the rounded value is too large for a float");
  return Value::real(std::copysign(rounded, real));
}

}  // namespace branchseed::library::arithmetic
