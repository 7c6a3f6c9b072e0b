#include "solver/substitution.h"

#include <algorithm>

#include "evaluator/library/library.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

Text folded(Text text) {
  for (char32_t& c : text) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
  return text;
}

Text raw_bytes(const Int& number, std::size_t size, bool big_endian) {
  Text bytes;
  for (std::size_t i = 0; i < size; ++i) {
    bytes += static_cast<char32_t>(*((number >> (8 * i)) & 0xFF).small());
  }
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

// Pairs of how the present and the wanted value might both be written in a text of that kind.
std::vector<std::pair<Text, Text>> spellings(const Value& seen, const Value& wanted, Kind kind) {
  std::vector<std::pair<Text, Text>> pairs;
  const auto written = [&](const Value& value) {
    if (!value.is(Kind::kStr) || kind == Kind::kStr) return value.text();
    const std::string bytes = to_utf8(value.text());
    Text widened;
    for (const char c : bytes) widened += static_cast<unsigned char>(c);
    return widened;
  };
  if (seen.is_text() && wanted.is_text()) pairs.emplace_back(written(seen), written(wanted));
  if (seen.is_number() && wanted.is_number()) pairs.emplace_back(repr(seen), repr(wanted));
  if (!seen.is(Kind::kInt) || !wanted.is(Kind::kInt)) return pairs;
  pairs.emplace_back(from_utf8(seen.as_int().to_string(16)),
                     from_utf8(wanted.as_int().to_string(16)));
  for (const std::size_t size : {8, 4, 2, 1}) {
    if (kind == Kind::kStr ||
        std::max(seen.as_int().bit_length(), wanted.as_int().bit_length()) > 8 * size) {
      continue;
    }
    for (const bool big_endian : {true, false}) {
      pairs.emplace_back(raw_bytes(seen.as_int(), size, big_endian),
                         raw_bytes(wanted.as_int(), size, big_endian));
    }
  }
  return pairs;
}

void in_text(const Value& input, const Value& seen, const Value& wanted,
             std::vector<Value>& found) {
  const Text& text = input.text();
  for (const auto& [from, to] : spellings(seen, wanted, input.kind())) {
    const bool exact = text.find(from) != Text::npos;
    const Text haystack = exact ? text : folded(text);
    const Text needle = exact ? from : folded(from);
    const std::size_t first = haystack.find(needle);
    const std::size_t last = haystack.rfind(needle);
    for (const std::size_t at : {first, last != first ? last : Text::npos}) {
      if (at != Text::npos) {
        found.push_back(Value::text(input.kind(), Text(text).replace(at, from.size(), to)));
      }
    }
  }
}

void search(const Value& input, const Value& seen, const Value& wanted, int depth,
            std::vector<Value>& found) {
  if (same(input, seen)) {
    found.push_back(wanted);
  } else if (input.is_text()) {
    in_text(input, seen, wanted, found);
  } else if (input.is_number() && seen.is_text() && wanted.is_text() &&
             repr(input) == seen.text()) {
    if (const auto number = Int::parse(to_utf8(wanted.text()))) {
      found.push_back(Value::integer(*number));
    }
  } else if (input.is_sequence() && depth > 0) {
    for (std::size_t i = 0; i < input.items().size() && found.size() < kSubstitutions; ++i) {
      std::vector<Value> inner;
      search(input.items()[i], seen, wanted, depth - 1, inner);
      if (inner.empty()) continue;
      std::vector<Value> items = input.items();
      items[i] = inner.front();
      found.push_back(Value::collection(input.kind(), std::move(items)));
    }
  } else if (input.is(Kind::kDict) && depth > 0) {
    for (const auto& [key, item] : input.table().entries()) {
      std::vector<Value> inner;
      search(item, seen, wanted, depth - 1, inner);
      if (inner.empty() || found.size() >= kSubstitutions) continue;
      found.emplace_back(shallow_copy(input)).table().set(key, inner.front());
    }
  }
}

}  // namespace

std::vector<Value> substitutions(const Value& input, const Value& seen, const Value& wanted) {
  std::vector<Value> found;
  if (!seen.known() || !wanted.known() || seen.is(Kind::kBool)) return found;
  search(input, seen, wanted, kSubstitutionDepth, found);
  // Of two sequences, the items that differ may be found one by one.
  if (found.empty() && seen.is_sequence() && wanted.is_sequence() &&
      seen.items().size() == wanted.items().size()) {
    Value result = input;
    for (std::size_t i = 0; i < seen.items().size(); ++i) {
      if (same(seen.items()[i], wanted.items()[i])) continue;
      std::vector<Value> next;
      search(result, seen.items()[i], wanted.items()[i], kSubstitutionDepth, next);
      if (next.empty()) return {};
      result = next.back();
    }
    found.push_back(result);
  }
  found.resize(std::min(found.size(), kSubstitutions));
  return found;
}

}  // namespace branchseed::solver
