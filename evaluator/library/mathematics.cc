// The math and calendar modules.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include "evaluator/library/arguments.h"
#include "evaluator/library/arithmetic.h"
#include "evaluator/library/operators.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

using RealFunction = double (*)(double);

[[noreturn]] void outside_domain() { fail("ValueError", "the value is outside the domain"); }
[[noreturn]] void overflow() { fail("OverflowError", "the result is too large for a float"); }

// An infinity from a finite argument is an overflow if the function `Grows`, and else a pole.
template <RealFunction F, bool Grows = false>
Value real(const Value& value) {
  const double x = float_argument(value);
  const double result = F(x);
  if (std::isnan(result) && !std::isnan(x)) outside_domain();
  if (std::isinf(result) && std::isfinite(x)) Grows ? overflow() : outside_domain();
  return Value::real(result);
}

template <RealFunction F>
Value whole(const Value& value) {
  if (value.is_integral()) return Value::integer(value.as_int());
  return Value::integer(arithmetic::to_int(F(float_argument(value))));
}

template <RealFunction F>
Value logarithm(const Value& value) {
  if (value.is_integral() && std::isinf(value.as_double())) unsupported("such a logarithm");
  return real<F>(value);
}

Value log(const Arguments& arguments) {
  const auto [value, base] = positional<1, 2>(arguments);
  const Value natural = logarithm<std::log>(value);
  return base.known() ? arithmetic::true_divide(natural, logarithm<std::log>(base)) : natural;
}

template <double (*F)(double, double)>
Value real_pair(const Value& a, const Value& b) {
  const double x = float_argument(a);
  const double y = float_argument(b);
  const double result = F(x, y);
  if (std::isnan(result) && !std::isnan(x) && !std::isnan(y)) outside_domain();
  return Value::real(result);
}

Value power(const Value& a, const Value& b) {
  const Value result = real_pair<std::pow>(a, b);
  if (!std::isinf(result.as_double()) || std::isinf(a.as_double())) return result;
  if (std::isfinite(b.as_double())) truth(a) ? overflow() : outside_domain();
  if (!truth(a)) unsupported("a power on which versions differ");
  return result;
}

Value is_nan(const Value& x) { return Value::boolean(std::isnan(float_argument(x))); }
Value is_infinite(const Value& x) { return Value::boolean(std::isinf(float_argument(x))); }
Value is_finite(const Value& x) { return Value::boolean(std::isfinite(float_argument(x))); }
Value degrees(const Value& x) { return Value::real(float_argument(x) * (180 / std::numbers::pi)); }
Value radians(const Value& x) { return Value::real(float_argument(x) * (std::numbers::pi / 180)); }

Value split_fraction(const Value& x) {
  double whole_part = 0;
  const double fraction = std::modf(float_argument(x), &whole_part);
  return Value::tuple({Value::real(fraction), Value::real(whole_part)});
}

Value split_exponent(const Value& x) {
  int exponent = 0;
  const double mantissa = std::frexp(float_argument(x), &exponent);
  return Value::tuple(
      {Value::real(mantissa), Value::integer(std::isfinite(mantissa) ? exponent : 0)});
}

Value scale(const Value& x, const Value& exponent) {
  constexpr std::int64_t kEnough = 10'000;  // To take any float to zero or to infinity.
  const double mantissa = float_argument(x);
  int_argument(exponent);
  const double result = std::ldexp(
      mantissa, static_cast<int>(std::clamp(bound_argument(exponent, 0), -kEnough, kEnough)));
  if (std::isinf(result) && std::isfinite(mantissa)) overflow();
  return Value::real(result);
}

// Python's own method is a little more accurate than the C library's.
Value hypotenuse(const Arguments& arguments) {
  double length = 0;
  for (const Value& side : variadic(arguments, 0)) {
    length = std::hypot(length, float_argument(side));
  }
  return guessed(Value::real(length), arguments.positional.size() > 1);
}

Value is_close(const Arguments& arguments) {
  const auto [first, second, relative, absolute] =
      parameters<2>(arguments, {"a", "b", "*rel_tol", "*abs_tol"});
  const double a = float_argument(first);
  const double b = float_argument(second);
  const double share = relative.known() ? float_argument(relative) : 1e-9;
  const double margin = absolute.known() ? float_argument(absolute) : 0;
  if (share < 0 || margin < 0) fail("ValueError", "a tolerance is negative");
  if (a == b || std::isinf(a) || std::isinf(b)) return Value::boolean(a == b);
  const double gap = std::abs(a - b);
  return Value::boolean(gap <= std::abs(share * a) || gap <= std::abs(share * b) || gap <= margin);
}

Int common_divisor(Int a, Int b) {
  for (; b != 0; std::swap(a, b)) a = a.mod(b);
  return a.abs();
}

Value gcd(const Arguments& arguments) {
  Int result = 0;
  for (const Value& value : variadic(arguments, 0)) {
    result = common_divisor(result, int_argument(value));
  }
  return Value::integer(result);
}

Value lcm(const Arguments& arguments) {
  Int result = 1;
  for (const Value& value : variadic(arguments, 0)) {
    const Int next = int_argument(value).abs();
    result = next == 0 ? 0 : result.floor_div(common_divisor(result, next)) * next;
  }
  return Value::integer(result);
}

Int natural_argument(const Value& value) {
  if (int_argument(value) < 0) outside_domain();
  return value.as_int();
}

Value integer_root(const Value& value) {
  const Int square = natural_argument(value);
  Int root = Int(1) << (square.bit_length() + 1) / 2;
  while (root * root > square) root = (root + square.floor_div(root)) >> 1;
  return Value::integer(root);
}

// The loop is short, since the product soon passes capacity::kIntBits.
template <bool Ordered>
Value selections(const Value& from, const Value& taken) {
  int_argument(from);
  const Int k = natural_argument(taken);
  const Int n = natural_argument(from);
  if (k > n) return Value::integer(0);
  const Int steps = Ordered ? k : std::min(k, n - k);
  Int result = 1;
  for (Int i = 0; i < steps; i = i + 1) result = (result * (n - i)).floor_div(Ordered ? 1 : i + 1);
  return Value::integer(result);
}

Value factorial(const Value& value) { return selections<true>(value, value); }

Value permutations(const Arguments& arguments) {
  const auto [from, taken] = positional<1, 2>(arguments);
  return selections<true>(from, given(taken) ? taken : from);
}

Value product(const Arguments& arguments) {
  const auto [iterable, start] = parameters<1>(arguments, {"", "*start"});
  Value result = start.known() ? start : Value::integer(1);
  for (const Value& item : consume(iterable)) result = multiply(result, item);
  return guessed(result, is_unordered(iterable) && !result.is_integral());
}

// A year with the same calendar, which repeats every 400.
std::chrono::year year_argument(const Value& year) {
  if (!year.is_integral()) unsupported("a year that is not an int");
  return std::chrono::year(2000 + static_cast<int>(*year.as_int().mod(400).small()));
}

Value is_leap(const Arguments& arguments) {
  return Value::boolean(year_argument(parameters<1>(arguments, {"year"})[0]).is_leap());
}

// From Python 3.12 the weekday is a member of an IntEnum, which equals this int.
Value month_range(const Arguments& arguments) {
  const auto [year, month] = parameters<2>(arguments, {"year", "month"});
  if (!month.is_integral()) unsupported("a month that is not an int");
  if (month.as_int() < 1 || month.as_int() > 12) {
    fail("calendar.IllegalMonthError", "no such month");
  }
  const auto which = year_argument(year) / c_int_argument(month);
  const unsigned weekday = std::chrono::weekday(which / 1).iso_encoding() - 1;
  const auto days = static_cast<unsigned>((which / std::chrono::last).day());
  return Value::tuple({Value::integer(weekday), Value::integer(days)});
}

constexpr Primitive kPrimitives[] = {
    {"math.floor", unary<whole<std::floor>>},
    {"math.ceil", unary<whole<std::ceil>>},
    {"math.trunc", unary<whole<std::trunc>>},
    {"math.fabs", unary<real<std::fabs>>},
    {"math.sqrt", unary<real<std::sqrt>>},
    {"math.exp", unary<real<std::exp, true>>},
    {"math.expm1", unary<real<std::expm1, true>>},
    {"math.sin", unary<real<std::sin>>},
    {"math.cos", unary<real<std::cos>>},
    {"math.tan", unary<real<std::tan>>},
    {"math.asin", unary<real<std::asin>>},
    {"math.acos", unary<real<std::acos>>},
    {"math.atan", unary<real<std::atan>>},
    {"math.sinh", unary<real<std::sinh, true>>},
    {"math.cosh", unary<real<std::cosh, true>>},
    {"math.tanh", unary<real<std::tanh>>},
    {"math.log1p", unary<real<std::log1p>>},
    {"math.log2", unary<logarithm<std::log2>>},
    {"math.log10", unary<logarithm<std::log10>>},
    {"math.log", log},
    {"math.pow", binary<power>},
    {"math.atan2", binary<real_pair<std::atan2>>},
    {"math.fmod", binary<real_pair<std::fmod>>},
    {"math.copysign", binary<real_pair<std::copysign>>},
    {"math.isnan", unary<is_nan>},
    {"math.isinf", unary<is_infinite>},
    {"math.isfinite", unary<is_finite>},
    {"math.isclose", is_close},
    {"math.degrees", unary<degrees>},
    {"math.radians", unary<radians>},
    {"math.modf", unary<split_fraction>},
    {"math.frexp", unary<split_exponent>},
    {"math.ldexp", binary<scale>},
    {"math.hypot", hypotenuse},
    {"math.gcd", gcd},
    {"math.lcm", lcm},
    {"math.isqrt", unary<integer_root>},
    {"math.factorial", unary<factorial>},
    {"math.comb", binary<selections<false>>},
    {"math.perm", permutations},
    {"math.prod", product},
    {"calendar.isleap", is_leap},
    {"calendar.monthrange", month_range},
};

}  // namespace

Primitives math_primitives() { return kPrimitives; }

}  // namespace branchseed::library
