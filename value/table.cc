#include "value/equality.h"
#include "value/value.h"

namespace branchseed {
namespace {

constexpr std::size_t kScannedEntries = 8;  // Up to here a scan beats building an index.

}  // namespace

std::optional<std::size_t> Table::position(const Value& key) const {
  if (positions_.empty()) {
    // Any other key is hashed at once, since that may raise.
    std::optional<std::size_t> code;
    if (!key.is(Kind::kStr)) code = hash(key);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const Value& held = entries_[i].first;
      // Python compares only keys of one hash, which matters where == is not plain.
      const bool plain = key.is_text() && held.is_text();
      if (!plain && !code) code = hash(key);
      if ((plain || hash(held) == code) && equal_elements(held, key)) return i;
    }
    return std::nullopt;
  }
  for (auto [it, end] = positions_.equal_range(hash(key)); it != end; ++it) {
    if (equal_elements(entries_[it->second].first, key)) return it->second;
  }
  return std::nullopt;
}

const Value* Table::find(const Value& key) const {
  const auto at = position(key);
  return at ? &entries_[*at].second : nullptr;
}

Value* Table::find(const Value& key) {
  const auto at = position(key);
  return at ? &entries_[*at].second : nullptr;
}

void Table::set(const Value& key, Value value) {
  if (Value* held = find(key)) {
    *held = std::move(value);
    return;
  }
  entries_.emplace_back(key, std::move(value));
  if (positions_.empty() && entries_.size() <= kScannedEntries) return;
  for (std::size_t i = positions_.size(); i < entries_.size(); ++i) {
    positions_.emplace(hash(entries_[i].first), i);
  }
}

bool Table::erase(const Value& key) {
  const auto at = position(key);
  if (!at) return false;
  for (auto [it, end] = positions_.equal_range(hash(key)); it != end; ++it) {
    if (it->second != *at) continue;
    positions_.erase(it);
    break;
  }
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(*at));
  if (*at == entries_.size()) return true;
  for (auto& [code, index] : positions_) {
    if (index > *at) --index;
  }
  return true;
}

void Table::clear() {
  entries_.clear();
  positions_.clear();
}

}  // namespace branchseed
