#include "evaluator/namespace.h"

#include <bit>
#include <functional>

namespace branchseed::evaluator {
namespace {

constexpr std::size_t kScannedNames = 16;

}  // namespace

std::size_t Namespace::slot_of(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].first != name) slot = (slot + 1) & mask;
  return slot;
}

std::size_t Namespace::position(std::string_view name) const {
  if (!slots_.empty()) {
    const std::uint32_t found = slots_[slot_of(name)];
    return found == 0 ? entries_.size() : found - 1;
  }
  // Many names share a length, and in `__init__` and its kin the ends too.
  const std::size_t middle = name.size() / 2;
  const auto is_it = [&](const std::string& own) {
    return own.size() == name.size() && (name.empty() || own[middle] == name[middle]) &&
           own == name;
  };
  std::size_t at = 0;
  while (at < entries_.size() && !is_it(entries_[at].first)) ++at;
  return at;
}

Value Namespace::as_dict() const {
  Value dict = Value::dict();
  for (const auto& [name, value] : entries_) dict.table().set(Value::str(name), value);
  return dict;
}

void Namespace::reindex() {
  slots_.assign(entries_.size() <= kScannedNames ? 0 : std::bit_ceil(4 * entries_.size()), 0);
  for (std::uint32_t at = 0; !slots_.empty() && at < entries_.size(); ++at) {
    slots_[slot_of(entries_[at].first)] = at + 1;
  }
}

const Value* Namespace::find(std::string_view name) const {
  const std::size_t at = position(name);
  return at < entries_.size() ? &entries_[at].second : nullptr;
}

void Namespace::set(std::string_view name, Value value) {
  const std::size_t at = position(name);
  if (at < entries_.size()) {
    entries_[at].second = std::move(value);
    return;
  }
  entries_.emplace_back(name, std::move(value));
  if (2 * entries_.size() <= slots_.size()) {
    slots_[slot_of(entries_.back().first)] = static_cast<std::uint32_t>(entries_.size());
  } else if (entries_.size() > kScannedNames) {
    reindex();
  }
}

bool Namespace::erase(std::string_view name) {
  const std::size_t at = position(name);
  if (at == entries_.size()) return false;
  if (at + 1 == entries_.size()) {
    // No other name has had to probe past the newest.
    if (!slots_.empty()) slots_[slot_of(name)] = 0;
    entries_.pop_back();
  } else {
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(at));
    reindex();
  }
  return true;
}

void Namespace::clear() {
  entries_.clear();
  slots_.clear();
}

}  // namespace branchseed::evaluator
