// Operands seen at each branch at run time, with the arguments of the call that led there.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "value/value.h"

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
  bool stale = false;     // The code that made it has changed, so it is a hint and no more.
  bool screened = false;  // For the filter in engine/screen.h. Never stored.
};

// Values from a ValueWriter, end to end; see log.h.
struct Packed {
  std::string bytes;
  std::uint32_t count = 0;
};

// A call that was running when a branch first had one of its outcomes. Its arguments hold objects,
// and are large, so they stay packed until they are used.
struct Call {
  std::string module;
  std::string function;   // Qualified, from Python 3.11 on.
  Packed arguments;       // Each is a name and then a value, and counts once.
  bool screened = false;  // As in an Observation.
};

// Names a line of a file in a way that survives edits elsewhere; see line_keys.h.
using LineKey = std::uint32_t;
// By the file's path as branch ids spell it. The keys are sorted.
using LinesByFile = std::map<std::string, std::vector<LineKey>, std::less<>>;

inline constexpr std::size_t kCallsPerBranch = 8;

// Bounded and deduplicated, for each branch and outcome. A pool prefers new operands to further
// arguments for old ones, and then the newest; of() lists it in that order. Observations that have
// a time give the same pool in whatever order they are added.
//
// Each context also has a pool of its own at each branch, with the same bounds, so that a busy
// context crowds out nothing of another's. The empty context is what was recorded without a label.
//
// What is stale has pools of the same kind, apart. Only of(branch) falls back on them.
class DynamicPools {
 public:
  // Also marks the outcome as taken, unless it is stale. Returns whether of(branch) changed.
  bool add(std::string_view branch, Observation observation);
  void mark_taken(std::string_view branch, bool outcome, std::string_view context = {});
  void mark_stale(std::string_view branch, bool outcome, std::string_view context);
  // Keeps the shortest few. A call is only ever a place to start from, so it is never stale.
  void add(std::string_view branch, Call call);
  // Makes all that is known of the branch stale.
  void set_aside(std::string_view branch);
  void mark_executed(std::string_view file, std::span<const LineKey> lines,
                     std::string_view context);
  // A value was kept out of the branch's pool because `name` looks like a secret's.
  void mark_withheld(std::string_view branch, std::string_view name);
  // Visits every copy of the branch's observations. `change` returns whether it has changed a
  // value.
  void edit(std::string_view branch, const std::function<bool(Observation&)>& change);
  void edit_calls(std::string_view branch, const std::function<void(Call&)>& change);

  // Over all contexts. The stale observations if there is no other.
  std::span<const Observation> of(std::string_view branch) const;
  std::span<const Call> calls(std::string_view branch) const;
  bool taken(std::string_view branch, bool outcome) const;
  std::size_t distinct_operands(std::string_view branch) const;
  // Grows whenever of(branch) changes.
  std::uint64_t version(std::string_view branch) const;
  // Sorted.
  std::vector<std::string> withheld(std::string_view branch) const;
  // The branch ids and globals' keys of which anything is known, sorted.
  std::vector<std::string> keys() const;

  // Lists of contexts are sorted, and hold the empty one if it applies.
  std::vector<std::string> contexts() const;
  bool has_context(std::string_view context) const;
  std::vector<std::string> contexts_that_took(std::string_view branch, bool outcome) const;
  std::span<const Observation> of(std::string_view branch, std::string_view context) const;
  bool taken(std::string_view branch, bool outcome, std::string_view context) const;
  std::vector<std::string> stale_contexts(std::string_view branch, bool outcome) const;
  std::span<const Observation> stale_of(std::string_view branch, std::string_view context) const;
  const LinesByFile& lines(std::string_view context) const;
  // As if no other context had been recorded, and nothing stale.
  DynamicPools only(std::string_view context) const;

 private:
  // One context's part of an entry. While it is the only one, the entry's pool is its pool.
  struct Share {
    std::vector<Observation> observations;
    bool taken[2] = {false, false};
  };
  struct Entry {
    std::vector<Observation> observations;
    bool taken[2] = {false, false};
    std::uint64_t version = 0;
    std::map<std::string, Share, std::less<>> shares;
    std::set<std::string> withheld;
  };

  using Entries = std::unordered_map<std::string, Entry>;

  static const Entry* find(const Entries& entries, std::string_view branch);
  static std::vector<std::string> takers(const Entry* entry, bool outcome);
  static std::span<const Observation> share_of(const Entry* entry, std::string_view context);
  Share& take(Entry& entry, bool outcome, std::string_view context);

  Entries entries_;
  Entries stale_;
  std::unordered_map<std::string, std::vector<Call>> calls_;
  std::map<std::string, LinesByFile, std::less<>> contexts_;
};

}  // namespace branchseed::pools
