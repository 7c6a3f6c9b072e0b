// Lists of names that are written as one string, with single blanks between them.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace branchseed::library {

inline constexpr std::string_view kKeywords =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield";

inline std::vector<std::string_view> words(std::string_view list) {
  std::vector<std::string_view> all;
  while (!list.empty()) {
    all.push_back(list.substr(0, list.find(' ')));
    list.remove_prefix(std::min(all.back().size() + 1, list.size()));
  }
  return all;
}

inline bool has_word(std::string_view list, std::string_view word) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace branchseed::library
