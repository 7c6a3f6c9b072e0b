#include "value/equality.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace branchseed {
namespace {

bool is_nan(const Value& value) { return value.is(Kind::kFloat) && std::isnan(value.as_double()); }

// `==` compares wide characters one by one, and this compares their memory.
bool same_text(const Text& a, const Text& b) {
  return a.size() == b.size() && std::equal(a.data(), a.data() + a.size(), b.data());
}

std::partial_ordering compare_mixed(const Int& whole, double real) {
  if (!std::isfinite(real)) return 0.0 <=> real;
  const double floor = std::floor(real);
  const auto order = whole <=> Int::truncate(floor);
  return std::is_eq(order) ? floor <=> real : std::partial_ordering(order);
}

bool equal_tables(const Table& a, const Table& b, Walk& walk) {
  return a.size() == b.size() && std::ranges::all_of(a.entries(), [&](const Table::Entry& entry) {
           const Value* other = b.find(entry.first);
           return other != nullptr && equal_elements(entry.second, *other, walk);
         });
}

bool equal(const Value& a, const Value& b, Walk& walk) {
  if (!a.known() || !b.known()) throw Unsupported{"== on a value that only a run can tell"};
  if (a.is(Kind::kObject)) return a.object().equals(b);
  if (b.is(Kind::kObject)) return b.object().equals(a);
  const Walk::Step step(walk, a);
  if (a.is_number() && b.is_number()) return std::is_eq(compare_numbers(a, b));
  if (a.is_text() && b.is_text()) {
    return a.is(Kind::kStr) == b.is(Kind::kStr) && same_text(a.text(), b.text());
  }
  if (a.is_set() && b.is_set()) return equal_tables(a.table(), b.table(), walk);
  if (a.kind() != b.kind()) return false;
  if (a.identity() == b.identity()) return true;
  if (a.is(Kind::kDict)) return equal_tables(a.table(), b.table(), walk);
  return std::ranges::equal(a.items(), b.items(), [&](const Value& x, const Value& y) {
    return equal_elements(x, y, walk);
  });
}

std::size_t mix(std::size_t code) {
  code = (code ^ (code >> 31)) * 0x9E3779B97F4A7C15;
  return code ^ (code >> 29);
}

std::size_t hash_integer(const Int& value) {
  constexpr std::int64_t kPrime = (std::int64_t{1} << 61) - 1;
  return static_cast<std::size_t>(*value.mod(kPrime).small());
}

std::size_t hash_value(const Value& value, Walk& walk) {
  const Walk::Step step(walk, value);
  std::size_t code = 0;
  switch (value.kind()) {
    case Kind::kUnknown:
      throw Unsupported{"hashing a value that only a run can tell"};
    case Kind::kNone:
      return mix(1);
    case Kind::kBool:
    case Kind::kInt:
      return hash_integer(value.as_int());
    case Kind::kFloat: {
      const double real = value.as_double();
      if (std::isnan(real)) return mix(2);
      const bool whole = std::isfinite(real) && real == std::floor(real);
      return whole ? hash_integer(Int::truncate(real)) : std::hash<double>()(real);
    }
    case Kind::kStr:
    case Kind::kBytes:
      return std::hash<Text>()(value.text());
    case Kind::kTuple:
      for (const Value& item : value.items()) code = mix(code + 3) + hash_value(item, walk);
      return code;
    case Kind::kFrozenSet:
      for (const auto& entry : value.table().entries()) code += mix(hash_value(entry.first, walk));
      return code;
    case Kind::kObject:
      return value.object().hash();
    default:
      throw Raised{"TypeError", type_name(value) + " is not hashable"};
  }
}

bool same_value(const Value& a, const Value& b, Walk& walk);

bool same_entries(const Value& a, const Value& b, Walk& walk) {
  const auto& ours = a.table().entries();
  const auto& theirs = b.table().entries();
  const auto match = [&](const Table::Entry& x, const Table::Entry& y) {
    walk.spend(1);
    return same_value(x.first, y.first, walk) && same_value(x.second, y.second, walk);
  };
  if (a.is(Kind::kDict)) return std::ranges::equal(ours, theirs, match);
  // Texts that are equal are the same, so they can be looked up.
  const auto is_str = [](const Table::Entry& entry) { return entry.first.is(Kind::kStr); };
  if (ours.size() == theirs.size() && std::ranges::all_of(ours, is_str) &&
      std::ranges::all_of(theirs, is_str)) {
    return std::ranges::all_of(
        ours, [&](const Table::Entry& entry) { return b.table().find(entry.first) != nullptr; });
  }
  return std::is_permutation(ours.begin(), ours.end(), theirs.begin(), theirs.end(), match);
}

bool same_value(const Value& a, const Value& b, Walk& walk) {
  if (a.kind() != b.kind()) return false;
  if (a.is_integral()) return a.as_int() == b.as_int();
  if (a.is(Kind::kFloat)) {
    if (is_nan(a) || is_nan(b)) return is_nan(a) && is_nan(b);
    return a.as_double() == b.as_double() &&
           std::signbit(a.as_double()) == std::signbit(b.as_double());
  }
  if (a.identity() == b.identity()) return true;
  if (a.is_text()) return same_text(a.text(), b.text());
  if (a.is(Kind::kObject)) {
    const auto source = a.object().source();
    return source && source == b.object().source();
  }
  const Walk::Step step(walk, a);
  if (a.is_table()) return same_entries(a, b, walk);
  return std::ranges::equal(a.items(), b.items(), [&](const Value& x, const Value& y) {
    walk.spend(1);
    return same_value(x, y, walk);
  });
}

}  // namespace

std::partial_ordering compare_numbers(const Value& a, const Value& b) {
  if (a.is_integral() && b.is_integral()) return a.as_int() <=> b.as_int();
  if (a.is_integral()) return compare_mixed(a.as_int(), b.as_double());
  if (b.is_integral()) return 0 <=> compare_mixed(b.as_int(), a.as_double());
  return a.as_double() <=> b.as_double();
}

bool equal_elements(const Value& a, const Value& b, Walk& walk) {
  if (a.identity() != nullptr && a.identity() == b.identity()) return true;
  if (is_nan(a) && is_nan(b)) throw Unsupported{"whether two NaNs are one object"};
  return equal(a, b, walk);
}

bool equal_elements(const Value& a, const Value& b) {
  Walk walk;
  return equal_elements(a, b, walk);
}

bool equals(const Value& a, const Value& b) {
  Walk walk;
  return equal(a, b, walk);
}

std::size_t hash(const Value& value) {
  Walk walk;
  return hash_value(value, walk);
}

bool same(const Value& a, const Value& b) {
  Walk walk;
  return or_default([&] { return same_value(a, b, walk); });
}

}  // namespace branchseed
