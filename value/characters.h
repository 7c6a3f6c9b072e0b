// Classes of ASCII characters, whatever the locale; surrogates; and digits.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace branchseed {
namespace ascii {

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char32_t c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char32_t c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_alpha(char32_t c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alnum(char32_t c) { return is_alpha(c) || is_digit(c); }
constexpr bool is_space(char32_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
template <std::integral Char>
constexpr Char lower(Char c) {
  return is_upper(c) ? static_cast<Char>(c + ('a' - 'A')) : c;
}
template <std::integral Char>
constexpr Char upper(Char c) {
  return is_lower(c) ? static_cast<Char>(c - ('a' - 'A')) : c;
}

// As a digit of base 36. Anything else gives 36, which no base allows.
constexpr int digit_value(char32_t c) {
  if (is_digit(c)) return static_cast<int>(c - '0');
  return is_alpha(c) ? static_cast<int>(lower(c) - 'a') + 10 : 36;
}

bool holds_all(std::string_view text);
bool holds_all(std::u32string_view text);
std::string upper(std::string_view text);
std::u32string upper(std::u32string text);

}  // namespace ascii

inline bool is_one_of(char32_t c, std::u32string_view choices) {
  return choices.find(c) != choices.npos;
}
constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }

// The two halves of a character past U+FFFF in UTF-16, and back.
constexpr char32_t high_surrogate(char32_t c) { return 0xD800 + ((c - 0x10000) >> 10); }
constexpr char32_t low_surrogate(char32_t c) { return 0xDC00 + (c & 0x3FF); }
constexpr bool is_surrogate_pair(char32_t high, char32_t low) {
  return (high >> 10) == (0xD800 >> 10) && (low >> 10) == (0xDC00 >> 10);
}
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

// The value of exactly `count` hexadecimal digits at the start of the text.
std::optional<char32_t> read_hex(std::u32string_view text, std::size_t count);

// Nothing unless the whole text is a number, and one that fits.
template <std::integral Number>
std::optional<Number> read_number(std::string_view text, int base = 10) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace branchseed
