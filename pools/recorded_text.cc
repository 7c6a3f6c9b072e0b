#include "pools/recorded_text.h"

namespace branchseed::pools {

// The log bounds a value's depth, and cannot hold a cycle.
std::string recorded_text(const Value& value) {
  if (!value.is_sequence() && !value.is_table()) return to_source(value).value_or("?");
  std::vector<std::string> parts;
  if (value.is(Kind::kDict)) {
    for (const auto& [key, item] : value.table().entries()) {
      parts.push_back(recorded_text(key) + ": " + recorded_text(item));
    }
  } else {
    for (const Value& item : elements(value)) parts.push_back(recorded_text(item));
  }
  if (value.guess) parts.emplace_back("...");
  if (parts.empty()) return *to_source(value);

  std::string inside;
  for (const std::string& part : parts) inside += (inside.empty() ? "" : ", ") + part;
  if (value.is(Kind::kList)) return '[' + inside + ']';
  if (value.is(Kind::kTuple)) return '(' + inside + (parts.size() == 1 ? ",)" : ")");
  return value.is(Kind::kFrozenSet) ? "frozenset({" + inside + "})" : '{' + inside + '}';
}

}  // namespace branchseed::pools
