// Names and their values, in the order of first binding.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "value/value.h"

namespace branchseed::evaluator {

class Namespace {
 public:
  using Entry = std::pair<std::string, Value>;

  const std::vector<Entry>& entries() const { return entries_; }
  Value as_dict() const;  // A new one, keyed by the names.
  const Value* find(std::string_view name) const;
  void reserve(std::size_t names) { entries_.reserve(names); }
  void set(std::string_view name, Value value);
  bool erase(std::string_view name);
  void clear();

 private:
  std::size_t position(std::string_view name) const;
  std::size_t slot_of(std::string_view name) const;  // Its own, or the free one that would be.
  void reindex();

  std::vector<Entry> entries_;
  // An open hash table of positions, counted from 1. Empty while there are few.
  std::vector<std::uint32_t> slots_;
};

}  // namespace branchseed::evaluator
