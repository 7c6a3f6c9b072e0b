#include "evaluator/namespace.h"

namespace branchseed::evaluator {
namespace {

constexpr std::size_t kScannedNames = 64;

}  // namespace

std::size_t Namespace::position(std::string_view name) const {
  if (!positions_.empty()) {
    const auto found = positions_.find(name);
    return found == positions_.end() ? entries_.size() : found->second;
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
  positions_.clear();
  if (entries_.size() <= kScannedNames) return;
  for (std::size_t at = 0; at < entries_.size(); ++at) positions_.emplace(entries_[at].first, at);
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
  if (positions_.empty()) {
    reindex();
  } else {
    positions_.emplace(name, at);
  }
}

bool Namespace::erase(std::string_view name) {
  const std::size_t at = position(name);
  if (at == entries_.size()) return false;
  if (at + 1 == entries_.size()) {
    positions_.erase(entries_[at].first);
    entries_.pop_back();
  } else {
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(at));
    reindex();
  }
  return true;
}

void Namespace::clear() {
  entries_.clear();
  positions_.clear();
}

}  // namespace branchseed::evaluator
