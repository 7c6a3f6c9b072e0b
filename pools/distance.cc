#include "pools/distance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "value/capacity.h"

namespace branchseed::pools {
namespace {

constexpr double kNoHint = 1;
constexpr double kFarthest = 1e300;  // Leaves room for sums.

double bounded(double distance) {
  return std::isnan(distance) ? kFarthest : std::min(distance, kFarthest);
}

double positive(double distance) { return distance > 0 ? bounded(distance) : kNoHint; }

// Between a half and one, so that a nearer character is a gain but never outweighs a right one.
double substitution(char32_t a, char32_t b) {
  if (a == b) return 0;
  const double gap = a < b ? b - a : a - b;
  return 0.5 + 0.5 * gap / (gap + 1);
}

// Levenshtein's, with graded substitutions. With `anywhere`, to the nearest stretch of `text`.
double edit_distance(TextView wanted, TextView text, bool anywhere) {
  double beyond = 0;
  if (!anywhere) {
    const auto shared =
        static_cast<std::size_t>(std::ranges::mismatch(wanted, text).in1 - wanted.begin());
    wanted.remove_prefix(shared);
    text.remove_prefix(shared);
    const std::size_t longest = std::max(wanted.size(), text.size());
    beyond = static_cast<double>(longest - std::min(longest, capacity::kEditDistanceLength));
    text = text.substr(0, capacity::kEditDistanceLength);
  }
  wanted = wanted.substr(0, capacity::kEditDistanceLength);

  std::vector<double> row(text.size() + 1);
  if (!anywhere) std::iota(row.begin(), row.end(), 0.0);
  for (const char32_t character : wanted) {
    double diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const double replaced = diagonal + substitution(character, text[i - 1]);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return beyond + (anywhere ? std::ranges::min(row) : row.back());
}

bool comparable_texts(const Value& a, const Value& b) {
  return a.is_text() && b.is_text() && a.is(Kind::kStr) == b.is(Kind::kStr);
}

double gap_between_numbers(const Value& a, const Value& b) {
  const auto as_double = [](const Value& number) {
    return number.is_integral() ? number.as_int().to_double() : number.as_double();
  };
  // Large integers that are close to each other are one double.
  if (a.is_integral() && b.is_integral() && std::isfinite(as_double(a) - as_double(b))) {
    return bounded((a.as_int() - b.as_int()).abs().to_double());
  }
  return as_double(a) == as_double(b) ? 0 : bounded(std::abs(as_double(a) - as_double(b)));
}

double size_of(const Value& value) { return static_cast<double>(length_of(value)); }

// A value of the wrong type is farther than any of the right one.
double to_equal(const Value& a, const Value& b) {
  if (!a.known() || !b.known()) return kNoHint;
  if (a.is_number() && b.is_number()) return gap_between_numbers(a, b);
  if (comparable_texts(a, b)) return edit_distance(a.text(), b.text(), false);
  if (a.kind() != b.kind()) return kFarthest;
  double distance = std::abs(size_of(a) - size_of(b));
  if (!a.is_sequence()) return same(a, b) ? 0 : distance + 1;
  for (std::size_t i = 0; i < std::min(a.items().size(), b.items().size()); ++i) {
    const double apart = to_equal(a.items()[i], b.items()[i]);
    distance += apart / (apart + 1);
  }
  return distance;
}

// Texts and sequences are ordered by their first difference.
double to_swap_order(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return gap_between_numbers(a, b);
  if (comparable_texts(a, b)) {
    const auto [x, y] = std::ranges::mismatch(a.text(), b.text());
    if (x == a.text().end() || y == b.text().end()) return std::abs(size_of(a) - size_of(b));
    return *x < *y ? *y - *x : *x - *y;
  }
  if (!a.is_sequence() || !b.is_sequence()) return kNoHint;
  const auto [x, y] = std::ranges::mismatch(a.items(), b.items(), same);
  if (x == a.items().end() || y == b.items().end()) return std::abs(size_of(a) - size_of(b));
  return to_swap_order(*x, *y);
}

double to_member(const Value& item, const Value& container) {
  if (comparable_texts(item, container)) return edit_distance(item.text(), container.text(), true);
  double least = kFarthest;
  const auto consider = [&](const Value& member) {
    least = std::min(least, to_equal(item, member));
  };
  if (container.is_sequence()) {
    std::ranges::for_each(container.items(), consider);
  } else if (container.is_table()) {
    for (const auto& [key, value] : container.table().entries()) consider(key);
  } else if (container.is_text() && item.is_integral()) {
    for (const char32_t byte : container.text()) consider(Value::integer(byte));
  } else {
    return kNoHint;
  }
  return least;
}

double to_affix(const Value& whole, const Value& affix, bool at_start) {
  if (affix.is(Kind::kTuple)) {
    double least = kFarthest;
    for (const Value& one : affix.items()) least = std::min(least, to_affix(whole, one, at_start));
    return least;
  }
  if (!comparable_texts(whole, affix)) return kNoHint;
  const TextView text = whole.text();
  const std::size_t length = std::min(text.size(), affix.text().size());
  return edit_distance(affix.text(), text.substr(at_start ? 0 : text.size() - length, length),
                       false);
}

double flip(Relation relation, const Value& a, const Value& b, bool holds) {
  switch (relation) {
    case Relation::kEqual:
    case Relation::kNotEqual:
      return holds == (relation == Relation::kEqual) ? kNoHint : to_equal(a, b);
    case Relation::kLess:
    case Relation::kGreater:
      return to_swap_order(a, b) + (holds ? 0 : 1);
    case Relation::kLessEqual:
    case Relation::kGreaterEqual:
      return to_swap_order(a, b) + (holds ? 1 : 0);
    case Relation::kIn:
    case Relation::kNotIn:
      return holds == (relation == Relation::kIn) ? kNoHint : to_member(a, b);
    case Relation::kStartsWith:
    case Relation::kEndsWith:
      return holds ? kNoHint : to_affix(a, b, relation == Relation::kStartsWith);
    default:
      return kNoHint;
  }
}

}  // namespace

Relation relation_named(std::string_view name) {
  constexpr std::pair<std::string_view, Relation> kNames[] = {
      {"truth", Relation::kTruth},       {"Eq", Relation::kEqual},
      {"NotEq", Relation::kNotEqual},    {"Lt", Relation::kLess},
      {"LtE", Relation::kLessEqual},     {"Gt", Relation::kGreater},
      {"GtE", Relation::kGreaterEqual},  {"In", Relation::kIn},
      {"NotIn", Relation::kNotIn},       {"startswith", Relation::kStartsWith},
      {"endswith", Relation::kEndsWith},
  };
  for (const auto& [spelling, relation] : kNames) {
    if (name == spelling) return relation;
  }
  return Relation::kOther;
}

double distance_to_flip(std::span<const Relation> relations, std::span<const Value> operands,
                        bool outcome) {
  if (relations.empty() || operands.empty()) return kNoHint;
  if (relations.front() == Relation::kTruth) {
    const Value& value = operands.front();
    return positive(value.is_number() ? gap_between_numbers(value, Value::integer(0))
                                      : size_of(value));
  }
  const std::size_t links = std::min(relations.size(), operands.size() - 1);
  if (links == 0) return kNoHint;
  const auto flip_link = [&](std::size_t i) {
    return positive(flip(relations[i], operands[i], operands[i + 1], outcome));
  };
  // A false chain failed at its last evaluated link; a true one can be broken at any.
  if (!outcome) return flip_link(links - 1) + static_cast<double>(relations.size() - links);
  double least = kFarthest;
  for (std::size_t i = 0; i < links; ++i) least = std::min(least, flip_link(i));
  return least;
}

}  // namespace branchseed::pools
