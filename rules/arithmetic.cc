// Arithmetic, bits, and the functions of `math`.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

using Solve = void (*)(Attempt& a, std::size_t side, const Value& other, const Value& wanted);

// A rule for an operator on two numbers, from one that solves for one side.
template <Solve kSolve>
void binary(Attempt& a, const Value& wanted) {
  if (!wanted.is_number()) return;
  each_side(a, [&](std::size_t side, std::size_t other) {
    if (a[other].is_number()) kSolve(a, side, a[other], wanted);
  });
  // With two inputs at zero, neither alone can move a product, a quotient or a mask.
  if (!a.solved() && a.movable(0) && a.movable(1)) {
    const auto n = whole(wanted);
    const Value above = n ? Value::integer(*n + (n->sign() < 0 ? -1 : 1)) : Value();
    for (const Value& other : {Value::integer(1), Value::integer(0), wanted, above}) {
      a.guess({{0, wanted}, {1, other}});
    }
  }
}

// Offers a real solution in the argument's own type. Where that is int and the solution is not
// whole, the integers on either side come first: one of them overshoots, as an inequality needs.
void offer_solution(Attempt& a, std::size_t side, const Value& solution) {
  if (!solution.is_number()) return;
  const double x = solution.as_double();
  if (const auto n = whole(solution); n && !a[side].is(Kind::kFloat)) {
    if (a.offer(side, Value::integer(*n))) return;
  } else if (a[side].is_integral() && std::isfinite(x)) {
    const bool rising = x > a[side].as_double();
    a.approach(side, Value::integer(Int::truncate(rising ? std::ceil(x) : std::floor(x))));
  }
  if (a.offer(side, Value::real(x)) || !std::isfinite(x)) return;
  // Rounding may be all that is in the way.
  const double onwards = a[side].is_number() && x < a[side].as_double() ? -HUGE_VAL : HUGE_VAL;
  if (a.offer(side, Value::real(std::nextafter(x, -onwards)))) return;
  a.approach(side, Value::real(std::nextafter(x, onwards)));
}

// Exact for integers of any size that divide.
Value quotient(const Value& x, const Value& y) {
  const bool exact = x.is_integral() && y.is_integral() && y.as_int().sign() != 0 &&
                     x.as_int().mod(y.as_int()).sign() == 0;
  return compute(exact ? "floordiv" : "truediv", {x, y});
}

void sum(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  offer_solution(a, side, compute("sub", {wanted, other}));
}

void difference(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  offer_solution(a, side, compute(side == 0 ? "add" : "sub", {other, wanted}));
}

void product(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  offer_solution(a, side, quotient(wanted, other));
}

// A product of two inputs, neither of which is 1.
void factors(Attempt& a, const Value& wanted) {
  const auto n = whole(wanted);
  if (!n || !a.movable(0) || !a.movable(1) || !a[0].is_integral() || !a[1].is_integral()) return;
  constexpr std::int64_t kLargestDivisor = 1'000;
  for (std::int64_t d = 2; d <= kLargestDivisor && n->abs() >= d * d && !a.full(); ++d) {
    if (n->mod(d).sign() != 0) continue;
    a.offer({{0, Value::integer(d)}, {1, Value::integer(n->floor_div(d))}});
  }
}

void ratio(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  offer_solution(a, side, side == 0 ? compute("mul", {wanted, other}) : quotient(other, wanted));
}

void floor_ratio(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  if (side == 1) {
    const Value divisor = compute("floordiv", {other, wanted});
    a.offer_each(1, {divisor, compute("add", {divisor, Value::integer(1)}),
                     compute("add", {other, Value::integer(1)})});
    return;
  }
  const Value lowest = compute("mul", {wanted, other});
  a.offer_each(0, {compute("add", {lowest, compute("mod", {a[0], other})}), lowest});
}

// A solution that leaves the remainders by other common moduli as they are, if they are coprime.
Value keeping_other_remainders(const Value& present, const Value& modulus, const Value& wanted) {
  const auto m = amount(modulus);
  const auto goal = whole(wanted);
  if (!present.is_integral() || !m || *m < 2 || !goal) return {};
  const auto divisor = static_cast<std::int64_t>(*m);
  std::int64_t stride = 3'603'600;  // A multiple of 1 to 16, and of 100.
  while (std::gcd(stride, divisor) > 1) stride /= std::gcd(stride, divisor);
  const std::int64_t gap = *(*goal - present.as_int()).mod(divisor).small();
  std::int64_t turns = 0;
  while (turns * stride % divisor != gap) ++turns;
  return Value::integer(present.as_int() + turns * stride);
}

void remainder(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  if (side == 1) {
    const Value gap = compute("sub", {other, wanted});
    a.offer_each(1, {gap, compute("add", {wanted, Value::integer(1)})});
    return;
  }
  // The solutions around the present value, since an earlier condition may bound it either way.
  const Value present = a[0].is_number() ? a[0] : Value::integer(0);
  const Value above =
      compute("add", {present, compute("mod", {compute("sub", {wanted, present}), other})});
  for (const int turns : {0, -1, 1, 2, 3}) {
    a.offer(0, compute("add", {above, compute("mul", {other, Value::integer(turns)})}));
  }
  a.offer(0, wanted);
  a.offer(0, keeping_other_remainders(present, other, wanted));
}

void power(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  const double goal = wanted.as_double();
  const double known = other.as_double();
  double x = side == 0 ? std::copysign(std::pow(std::abs(goal), 1 / known), goal)
                       : std::log(std::abs(goal)) / std::log(std::abs(known));
  if (!std::isfinite(x) || (side == 0 && goal < 0 && std::fmod(known, 2) == 0)) return;
  if (std::abs(x - std::round(x)) < 1e-9) x = std::round(x);
  offer_solution(a, side, Value::real(x));
  if (const auto n = whole(Value::real(-x)); n && side == 0) a.offer(0, Value::integer(*n));
}

void quotient_and_remainder(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence() || wanted.items().size() != 2 || !a[1].is_number()) return;
  const Values& parts = wanted.items();
  if (!parts[0].is_number() || !parts[1].is_number()) return;
  a.offer(0, compute("add", {compute("mul", {parts[0], a[1]}), parts[1]}));
}

using SolveBits = void (*)(Attempt& a, std::size_t side, const Int& present, const Int& other,
                           const Int& wanted);

template <SolveBits kSolve>
void on_integers(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  const auto goal = whole(wanted);
  if (goal && other.is_integral()) {
    kSolve(a, side, whole(a[side]).value_or(0), other.as_int(), *goal);
  }
}

void mask(Attempt& a, std::size_t side, const Int& present, const Int& other, const Int& wanted) {
  const Int kept = present & ~other;
  if (a.offer(side, Value::integer(kept | wanted))) {
    a.offer(side, Value::integer(wanted));
  } else if ((wanted & ~other).sign() != 0) {
    // `if flags & 8` asks for 1, and means any bit of the mask.
    a.approach(side, Value::integer(present | (other & -other)));
    a.approach(side, Value::integer(present | other));
  }
}

void merge(Attempt& a, std::size_t side, const Int& present, const Int& other, const Int& wanted) {
  a.approach(side, Value::integer((present & other) | (wanted & ~other)));
}

void toggle(Attempt& a, std::size_t side, const Int&, const Int& other, const Int& wanted) {
  a.offer(side, Value::integer(wanted ^ other));
}

void shift_count(Attempt& a, const Int& smaller, const Int& larger) {
  if (larger.bit_length() >= smaller.bit_length()) {
    a.approach(1, integer(larger.bit_length() - smaller.bit_length()));
  }
}

void shift_left(Attempt& a, std::size_t side, const Int& present, const Int& other,
                const Int& wanted) {
  if (side == 1) return shift_count(a, other, wanted);
  const auto count = amount(Value::integer(other));
  if (!count) return;
  const Int below = wanted >> *count;
  const bool rising = (below << *count) != wanted && below >= present;
  a.approach(0, Value::integer(rising ? below + 1 : below));
}

void shift_right(Attempt& a, std::size_t side, const Int& present, const Int& other,
                 const Int& wanted) {
  if (side == 1) return shift_count(a, wanted, other);
  const auto count = amount(Value::integer(other));
  if (!count) return;
  const Int low = present & ((Int(1) << *count) - 1);
  a.offer_each(0, {Value::integer((wanted << *count) | low), Value::integer(wanted << *count)});
}

// neg, pos and invert undo themselves.
void involution(Attempt& a, const Value& wanted) {
  if (wanted.is_number()) a.offer(0, compute(a.name(), {wanted}));
}

void magnitude(Attempt& a, const Value& wanted) {
  if (!wanted.is_number()) return;
  const Value negative = compute("neg", {wanted});
  const bool below = a[0].is_number() && a[0].as_double() < 0;
  a.offer_each(0, below ? Values{negative, wanted} : Values{wanted, negative});
}

void bit_measure(Attempt& a, const Value& wanted) {
  const auto bits = amount(wanted);
  if (!bits) return;
  if (*bits > 0) a.offer(0, Value::integer(Int(1) << (*bits - 1)));
  a.offer(0, Value::integer((Int(1) << *bits) - 1));
}

void undo_function(Attempt& a, const Value& wanted) {
  static const std::map<std::string_view, double (*)(double)> kInverses = {
      {"sqrt", [](double y) { return y < 0 ? NAN : y * y; }},
      {"isqrt", [](double y) { return y < 0 ? NAN : y * y; }},
      {"exp", [](double y) { return std::log(y); }},
      {"log", [](double y) { return std::exp(y); }},
      {"log2", [](double y) { return std::exp2(y); }},
      {"log10", [](double y) { return std::pow(10, y); }},
      {"sin", [](double y) { return std::asin(y); }},
      {"cos", [](double y) { return std::acos(y); }},
      {"tan", [](double y) { return std::atan(y); }},
      {"asin", [](double y) { return std::sin(y); }},
      {"acos", [](double y) { return std::cos(y); }},
      {"atan", [](double y) { return std::tan(y); }},
      {"degrees", [](double y) { return y / 180 * std::numbers::pi; }},
      {"radians", [](double y) { return y / std::numbers::pi * 180; }},
  };
  if (!wanted.is_number()) return;
  const double y = wanted.as_double();
  const double x = a[1].is_number() ? std::pow(a[1].as_double(), y) : kInverses.at(a.method())(y);
  if (std::isfinite(x)) offer_solution(a, 0, Value::real(x));
}

void leg(Attempt& a, std::size_t side, const Value& other, const Value& wanted) {
  const double square = std::pow(wanted.as_double(), 2) - std::pow(other.as_double(), 2);
  if (square >= 0) offer_solution(a, side, Value::real(std::sqrt(square)));
}

void sign_of(Attempt& a, const Value& wanted) {
  if (!wanted.is_number()) return;
  const double sign = std::copysign(1, wanted.as_double());
  a.offer_each(1, {Value::real(sign), Value::real(sign * 0.0)});
  a.offer(0, wanted);
}

constexpr Rule kRules[] = {
    {"add iadd", binary<sum>},
    {"sub isub", binary<difference>},
    {"mul imul", binary<product>},
    {"mul", factors},
    {"truediv", binary<ratio>},
    {"floordiv", binary<floor_ratio>},
    {"mod math.fmod", binary<remainder>},
    {"pow math.pow", binary<power>},
    {"divmod", quotient_and_remainder},
    {"and iand", binary<on_integers<mask>>},
    {"or ior", binary<on_integers<merge>>},
    {"xor ixor", binary<on_integers<toggle>>},
    {"lshift", binary<on_integers<shift_left>>},
    {"rshift", binary<on_integers<shift_right>>},
    {"neg pos invert", involution},
    {"abs math.fabs", magnitude},
    {"int.bit_length int.bit_count", bit_measure},
    {"math.sqrt math.isqrt math.exp math.log math.log2 math.log10 math.sin math.cos "
     "math.tan math.asin math.acos math.atan math.degrees math.radians",
     undo_function},
    {"math.hypot", binary<leg>},
    {"math.copysign", sign_of},
};

}  // namespace

Rules arithmetic_rules() { return kRules; }

}  // namespace branchseed::rules
