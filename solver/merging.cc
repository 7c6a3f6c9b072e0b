#include "solver/merging.h"

#include <algorithm>

namespace branchseed::solver {
namespace {

bool alike(char32_t a, char32_t b) { return a == b; }
bool alike(const Value& a, const Value& b) { return same(a, b); }

char32_t merged_item(char32_t base, char32_t first, char32_t second) {
  return second == base ? first : second;
}
Value merged_item(const Value& base, const Value& first, const Value& second) {
  return merged(base, first, second);
}

// How much of a changed copy is as in the base, at its start and at its end.
struct Kept {
  std::ptrdiff_t head = 0;
  std::ptrdiff_t tail = 0;
};

template <class Items>
Kept kept_in(const Items& base, const Items& copy) {
  const std::ptrdiff_t most = std::min(std::ssize(base), std::ssize(copy));
  Kept kept;
  while (kept.head < most && alike(base[kept.head], copy[kept.head])) ++kept.head;
  while (kept.head + kept.tail < most &&
         alike(base.rbegin()[kept.tail], copy.rbegin()[kept.tail])) {
    ++kept.tail;
  }
  return kept;
}

template <class Items>
Items merged_items(const Items& base, const Items& first, const Items& second) {
  Items result = second;
  if (first.size() == base.size() && second.size() == base.size()) {
    for (std::size_t i = 0; i < base.size(); ++i) {
      result[i] = merged_item(base[i], first[i], second[i]);
    }
    return result;
  }
  for (const auto& [left, right] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    const std::ptrdiff_t end = std::ssize(base) - kept_in(base, *left).tail;
    if (end > kept_in(base, *right).head) continue;
    result.assign(left->begin(), left->end() - (std::ssize(base) - end));
    result.insert(result.end(), right->begin() + end, right->end());
    break;
  }
  return result;
}

}  // namespace

Value merged(const Value& base, const Value& first, const Value& second) {
  if (same(base, second)) return first;
  if (first.kind() != base.kind() || second.kind() != base.kind() || same(first, second)) {
    return second;
  }
  if (base.is_text()) {
    return Value::text(base.kind(), merged_items(base.text(), first.text(), second.text()));
  }
  if (base.is_sequence()) {
    return Value::collection(base.kind(),
                             merged_items(base.items(), first.items(), second.items()));
  }
  if (!base.is(Kind::kDict)) return second;
  Value result = shallow_copy(second);
  for (const auto& [key, item] : first.table().entries()) {
    const Value* before = base.table().find(key);
    const Value* other = second.table().find(key);
    if (before == nullptr && other == nullptr) result.table().set(key, item);
    if (before != nullptr && other != nullptr) {
      result.table().set(key, merged(*before, item, *other));
    }
  }
  return result;
}

}  // namespace branchseed::solver
