#include "evaluator/library/characters.h"

#include <algorithm>

namespace branchseed::library {

bool ascii::holds_all(TextView text) {
  return std::ranges::all_of(text, [](char32_t c) { return c < 0x80; });
}

Text ascii::upper(Text text) {
  for (char32_t& c : text) c = upper(c);
  return text;
}

std::optional<char32_t> read_hex(TextView text, std::size_t count) {
  if (text.size() < count) return std::nullopt;
  char32_t value = 0;
  for (const char32_t c : text.substr(0, count)) {
    const int digit = ascii::digit_value(c);
    if (digit >= 16) return std::nullopt;
    value = value * 16 + static_cast<char32_t>(digit);
  }
  return value;
}

}  // namespace branchseed::library
