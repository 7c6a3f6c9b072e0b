// Picks the records that some answer depends on, now or after any later merge or forgetting.
//
// That is what each context's own pools hold. The pool over any set of contexts follows from those:
// whatever outranks an observation within its context also outranks it among more of them.
// Any state of the code may be checked out again, so each stamp has pools of its own too.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "pools/log.h"

namespace branchseed::store {

class NeededRecords {
 public:
  // Returns false if the record makes no sense, in spite of its checksum.
  bool add(const pools::Record& record);

  // The same records in the same order, whatever order they came in and however often.
  void for_each(const std::function<void(std::string_view)>& visit) const;

 private:
  using Moment = std::pair<std::uint64_t, bool>;  // An observation's time and outcome.

  // As they were written, since decoding loses what it cannot represent.
  using Observations = std::map<Moment, std::set<std::string>>;
  struct Context {
    pools::DynamicPools pools;
    std::map<std::string, Observations, std::less<>> branches;
  };

  // By name, and by the stamp's file and code.
  std::map<std::tuple<std::string, std::string, std::uint64_t>, Context> contexts_;
  // By context and branch, the shortest few: each run of a suite makes its own.
  std::map<std::pair<std::string, std::string>, std::set<std::pair<std::size_t, std::string>>>
      calls_;
  std::set<std::string> verbatim_;
};

}  // namespace branchseed::store
