#include "value/characters.h"

#include <algorithm>

namespace branchseed {

bool ascii::holds_all(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

bool ascii::holds_all(std::u32string_view text) {
  return std::ranges::all_of(text, [](char32_t c) { return c < 0x80; });
}

std::string ascii::upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = upper(c);
  return result;
}

std::u32string ascii::upper(std::u32string text) {
  for (char32_t& c : text) c = upper(c);
  return text;
}

std::optional<char32_t> read_hex(std::u32string_view text, std::size_t count) {
  if (text.size() < count) return std::nullopt;
  char32_t value = 0;
  for (const char32_t c : text.substr(0, count)) {
    const int digit = ascii::digit_value(c);
    if (digit >= 16) return std::nullopt;
    value = value * 16 + static_cast<char32_t>(digit);
  }
  return value;
}

}  // namespace branchseed
