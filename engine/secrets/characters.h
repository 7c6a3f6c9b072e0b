// Words and runs of ASCII, whatever locale the traced program has set.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "value/characters.h"

namespace branchseed::secrets {

inline constexpr auto kNowhere = std::string_view::npos;
inline constexpr std::string_view kSpaces = " \t\r\n";

using ascii::is_alnum, ascii::is_alpha, ascii::is_digit, ascii::is_lower, ascii::is_upper;

// Any byte outside ASCII may be part of a letter.
inline bool is_alphabetic(char c) { return is_alpha(c) || static_cast<unsigned char>(c) > 127; }

inline std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = ascii::lower(c);
  return result;
}

// The letters, digits and `also` from `at` on.
inline std::string_view run_from(std::string_view text, std::size_t at,
                                 std::string_view also = {}) {
  std::size_t end = at = std::min(at, text.size());
  while (end < text.size() && (is_alnum(text[end]) || also.find(text[end]) != kNowhere)) ++end;
  return text.substr(at, end - at);
}

// Those that end just before `end`.
inline std::string_view run_before(std::string_view text, std::size_t end,
                                   std::string_view also = {}) {
  std::size_t at = end;
  while (at > 0 && (is_alnum(text[at - 1]) || also.find(text[at - 1]) != kNowhere)) --at;
  return text.substr(at, end - at);
}

inline bool starts_word(std::string_view text, std::size_t at) {
  if (!is_alnum(text[at]) && text[at] != '$') return false;
  // Or it follows an escape that is spelled out, as in JSON.
  return at == 0 || !is_alnum(text[at - 1]) || (at > 1 && text[at - 2] == '\\');
}

// Whether the word is in a list that has a space before and after each of its words.
inline bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (std::size_t at = list.find(word, 1); at != kNowhere; at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

}  // namespace branchseed::secrets
