// Operands seen at each branch at run time, with the arguments of the call that led there.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "extractor/value.h"

namespace branchseed::pools {

// One evaluation of a branch. What could not be recorded is an unknown Value, and a container
// that lacks some of its items is marked as a guess. A module is not a call's receiver.
struct Observation {
  bool outcome = false;
  // A comparison: its operands from the left, as far as they were evaluated. A method call: the
  // receiver, then the positional arguments. Another call: the positional arguments. `for`: the
  // iterable. A pattern: the subject. `except`: none. Any other condition: its value.
  std::vector<Value> operands;
  // Of the branch's own function, by parameter name, as they were on entry.
  std::vector<std::pair<std::string, Value>> arguments;
  std::string context;
  // The test case that was running, if a generator said so; see SeedQuery::starts. Never stored.
  std::string start;
  // Nanoseconds since 1970. Zero means "newer than all that the pool holds".
  std::uint64_t time = 0;
};

// Bounded and deduplicated, for each branch and outcome. A pool prefers new operands to further
// arguments for old ones, and then the newest; of() lists it in that order. Observations that have
// a time give the same pool in whatever order they are added.
class DynamicPools {
 public:
  // Also marks the outcome as taken. Returns whether the pool changed.
  bool add(std::string_view branch, Observation observation);
  void mark_taken(std::string_view branch, bool outcome);

  std::span<const Observation> of(std::string_view branch) const;
  bool taken(std::string_view branch, bool outcome) const;
  std::size_t distinct_operands(std::string_view branch) const;
  // Grows whenever of(branch) changes.
  std::uint64_t version(std::string_view branch) const;

 private:
  struct Entry {
    std::vector<Observation> observations;
    bool taken[2] = {false, false};
    std::uint64_t version = 0;
  };
  std::unordered_map<std::string, Entry> entries_;
};

}  // namespace branchseed::pools
