#include "value/regex/tree.h"

#include <unicase.h>
#include <unictype.h>

#include <algorithm>
#include <map>

#include "value/characters.h"
#include "value/unicode.h"

namespace branchseed::regex {
namespace {

constexpr char32_t kLastCased = 0x1E943;

bool in_class(char32_t letter, char32_t c, bool unicode) {
  if (letter < 'a') return !in_class(letter + ('a' - 'A'), c, unicode);
  if (letter == 's') return unicode ? unicode::is_space(c) : ascii::is_space(c);
  if (!unicode && c > 0x7F) return false;
  if (letter == 'd') return uc_is_general_category(c, UC_DECIMAL_DIGIT_NUMBER);
  return c == '_' || uc_is_general_category(c, UC_LETTER) || uc_is_general_category(c, UC_NUMBER);
}

// Characters that are equal when case is ignored, such as k, K and the Kelvin sign.
std::vector<Text> case_families() {
  std::map<char32_t, Text> others;
  for (char32_t c = 0; c <= kLastCased; ++c) {
    const char32_t folded = uc_tolower(uc_toupper(c));
    if (folded != c) others[folded] += c;
  }
  // These pairs share an upper case of several characters, which the simple mappings miss.
  std::vector<Text> families = {U"\u0390\u1FD3", U"\u03B0\u1FE3", U"\uFB05\uFB06"};
  for (const auto& [folded, rest] : others) families.push_back(folded + rest);
  return families;
}

std::vector<Text> ascii_families(bool unicode) {
  std::vector<Text> families;
  for (char32_t c = 'a'; c <= 'z'; ++c) families.push_back({c, static_cast<char32_t>(c - 0x20)});
  if (unicode) {
    families['i' - 'a'] += U"\u0130\u0131";
    families['k' - 'a'] += U'\u212A';
    families['s' - 'a'] += U'\u017F';
  }
  return families;
}

const std::vector<Text>& families_for(const CharSet& set) {
  static const std::vector<Text> kPlain = ascii_families(false);
  static const std::vector<Text> kLatin = ascii_families(true);
  if (!set.unicode) return kPlain;
  if (std::ranges::all_of(set.ranges, [](auto range) { return range.second < 0x80; })) {
    return kLatin;
  }
  static const std::vector<Text> kAll = case_families();
  return kAll;
}

bool in_ranges(const CharSet& set, char32_t c) {
  return std::ranges::any_of(set.ranges, [c](auto r) { return r.first <= c && c <= r.second; });
}

}  // namespace

bool CharSet::contains(char32_t c) const {
  const auto has = [&](char32_t letter) { return in_class(letter, c, unicode); };
  return (in_ranges(*this, c) || std::ranges::any_of(classes, has)) != negated;
}

void CharSet::add_other_cases() {
  const auto listed = [this](char32_t c) { return in_ranges(*this, c); };
  Text added;
  for (const Text& family : families_for(*this)) {
    if (std::ranges::any_of(family, listed)) added += family;
  }
  for (const char32_t c : added) {
    if (!listed(c)) ranges.emplace_back(c, c);
  }
}

std::optional<std::size_t> Tree::group_named(TextView name) const {
  const auto found = std::ranges::find(names, name);
  if (name.empty() || found == names.end()) return std::nullopt;
  return found - names.begin();
}

}  // namespace branchseed::regex
