// Equality, order, identity, truth, and tests on floats.
#include <cmath>
#include <limits>

#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool compares_with_itself(const Attempt& a) {
  return a[0].origin != nullptr && a[0].origin == a[1].origin;
}

void equality(Attempt& a, bool wanted) {
  const bool equal = wanted == (a.name() == "eq");
  if (compares_with_itself(a)) {
    const Value value = Value::real(equal ? 0 : kNan);
    a.offer({{0, value}, {1, value}}, "other");
    return;
  }
  each_side(a, [&](std::size_t side, std::size_t other) {
    if (!a[other].known()) return;
    if (equal) {
      a.offer(side, a[other], "full");
    } else {
      a.offer_each(side, neighbours(a[other]), "other");
    }
  });
  // Two inputs that must agree may both be held away from their present values.
  if (equal && a.movable(0) && a.movable(1) && !is_vague(a[0])) {
    const Value value = neighbours(a[0]).front();
    a.offer({{0, value}, {1, value}}, "full");
  }
}

// Each of these gives values at a bound and beyond it, upwards if `sign` is 1 and else downwards.
// The check drops the bound itself where the comparison is strict.
Values beyond(const Value& bound, const Value& present, int sign, std::size_t depth = 0);

Values integers_beyond(const Int& bound, int sign) {
  Values found;
  for (const Int& step : {Int(0), Int(1), Int(2), Int(10), bound.abs() + 100}) {
    found.push_back(Value::integer(bound + step * sign));
  }
  return found;
}

Values floats_beyond(double bound, int sign) {
  const double round = sign > 0 ? std::floor(bound) + 1 : std::ceil(bound) - 1;
  Values found;
  for (const double x : {bound, round, std::nextafter(bound, sign * kInfinity), (bound + round) / 2,
                         bound + sign * (std::abs(bound) + 10), sign * kInfinity}) {
    found.push_back(Value::real(x));
  }
  return found;
}

Values numbers_beyond(const Value& bound, const Value& present, int sign) {
  const double real = bound.as_double();
  if (bound.is(Kind::kFloat) && !std::isfinite(real)) return {bound, Value::real(0)};
  if (present.is(Kind::kFloat) && std::isfinite(real)) return floats_beyond(real, sign);
  if (bound.is_integral()) {
    Values found = integers_beyond(bound.as_int(), sign);
    found.push_back(Value::real(real + sign * 0.5));  // For `0 < x < 1`.
    return found;
  }
  Values found = floats_beyond(real, sign);
  if (present.is_integral()) {
    const Values ints = integers_beyond(Int::truncate(real), sign);
    found.insert(found.begin(), ints.begin(), ints.begin() + 2);
  }
  return found;
}

Values texts_beyond(const Value& bound, int sign) {
  const Text& text = bound.text();
  const char32_t highest = bound.is(Kind::kStr) ? 0x10FFFF : 0xFF;
  Texts texts = {text};
  for (const std::size_t at : {text.size() - 1, std::size_t{0}}) {
    if (text.empty() || text[at] == (sign > 0 ? highest : 0)) continue;
    texts.push_back(text);
    texts.back()[at] += sign;
  }
  texts.push_back(sign > 0 ? text + kFiller : text.substr(0, text.size() - 1));
  texts.insert(texts.end(), {sign > 0 ? U"~" : U" ", Text()});
  Values found;
  for (Text& each : texts) found.push_back(Value::text(bound.kind(), std::move(each)));
  return found;
}

Values sequences_beyond(const Value& bound, const Value& present, int sign, std::size_t depth) {
  // A version of three parts keeps its third when it is compared with one of two.
  Values base = bound.items();
  const Values old = present.is_sequence() ? present.items() : Values();
  for (std::size_t i = base.size(); i < old.size(); ++i) base.push_back(old[i]);
  Values found = {rebuilt(bound, base)};
  const std::size_t size = bound.items().size();
  for (std::size_t i = size; i-- > 0 && found.size() < capacity::kRewritesPerRule;) {
    const Values moved = beyond(base[i], base[i], sign, depth + 1);
    if (moved.size() < 2) continue;
    Values items = base;
    items[i] = moved[1];
    found.push_back(rebuilt(bound, std::move(items)));
  }
  found.push_back(bound);
  if (sign > 0 || size > 0) found.push_back(resized(bound, size + sign).front());
  return found;
}

Values beyond(const Value& bound, const Value& present, int sign, std::size_t depth) {
  if (bound.is_number()) return numbers_beyond(bound, present, sign);
  if (bound.is_text()) return texts_beyond(bound, sign);
  if (bound.is_sequence() && depth < 3) return sequences_beyond(bound, present, sign, depth);
  return {};
}

void order(Attempt& a, bool wanted) {
  const int left_sign = a.name().starts_with('g') == wanted ? 1 : -1;
  each_side(a, [&](std::size_t side, std::size_t other) {
    const int sign = side == 0 ? left_sign : -left_sign;
    Values candidates = beyond(a[other], a[side], sign);
    a.offer_each(side, candidates, "boundary");
    // NaN alone fails a comparison and its opposite.
    if (!wanted && a[side].is(Kind::kFloat)) a.offer(side, Value::real(kNan), "other");
  });
}

void identity(Attempt& a, bool wanted) {
  each_side(a, [&](std::size_t side, std::size_t other) {
    const Value& fixed = a[other];
    if (!fixed.known()) return;
    if (wanted) {
      a.offer(side, fixed, "full");
      return;
    }
    if (fixed.is(Kind::kBool)) a.offer(side, Value::boolean(!fixed.as_bool()), "other");
    if (!fixed.is(Kind::kNone)) a.offer(side, Value::none(), "other");
    a.offer_each(side, filled_of_each_type(), "other");
  });
}

void truthiness(Attempt& a, bool wanted) {
  const Value& present = a[0];
  if (!wanted) {
    a.offer(0, blank_like(present), "truth");
    if (present.is(Kind::kObject)) a.offer(0, Value::list({}), "truth");
    a.offer(0, Value::none(), "truth");
    if (!present.known()) a.offer_each(0, blank_of_each_type(), "truth");
  } else if (is_vague(present)) {
    a.offer(0, Value::boolean(true), "truth");
    a.offer_each(0, filled_of_each_type(), "truth");
  } else if (present.is_number()) {
    a.offer(0, filled_like(present), "truth");
    a.offer_each(0, neighbours(present), "truth");
  } else {
    a.offer_each(0, resized(present, 1), "truth");
  }
}

void float_class(Attempt& a, bool wanted) {
  const double x = a[0].is_number() ? a[0].as_double() : 0;
  const auto fits = [&](double y) {
    if (a.method() == "isnan") return std::isnan(y);
    if (a.method() == "isinf") return std::isinf(y);
    return std::isfinite(y) && (a.method() == "isfinite" || y == std::floor(y));
  };
  for (const double y : {std::floor(x), std::floor(x) + 0.5, std::floor(x) + 1, 0.0, 0.5, kInfinity,
                         -kInfinity, kNan}) {
    if (fits(y) == wanted) a.offer(0, Value::real(y), "class");
  }
}

void closeness(Attempt& a, bool wanted) {
  each_side(a, [&](std::size_t side, std::size_t other) {
    if (!a[other].is_number()) return;
    const double x = a[other].as_double();
    for (const double y : wanted ? std::vector{x} : std::vector{x + 1, x - 1, 2 * x + 1000, 0.0}) {
      a.offer(side, Value::real(y), wanted ? "full" : "other");
    }
  });
}

constexpr Rule kRules[] = {
    {"eq ne", condition<equality>},
    {"lt le gt ge", condition<order>},
    {"is", condition<identity>},
    {"truth bool", condition<truthiness>},
    {"math.isnan math.isinf math.isfinite float.is_integer", condition<float_class>},
    {"math.isclose", condition<closeness>},
};

}  // namespace

Rules comparison_rules() { return kRules; }

}  // namespace branchseed::rules
